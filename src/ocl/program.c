#include "ocl/program.h"

#include "ocl/embedded.h"
#include <string.h>

enum { LONGEST_LOG_IN_REASON = 4000 };

static const char *embedded_text(const char *path) {
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (strcmp(file->path, path) == 0)
            return file->text;
    g_error("no kernel source %s is embedded", path);
}

// Drivers get one self-contained text, which is also what a bug report needs.
static void append_source(GString *out, const char *path) { // NOLINT(misc-no-recursion): includes nest
    static const char directive[] = "#include \"";
    g_auto(GStrv) lines = g_strsplit(embedded_text(path), "\n", -1);
    for (char **line = lines; *line; line++) {
        if (g_str_has_prefix(*line, directive))
            append_source(out, g_strdelimit(*line + strlen(directive), "\"", '\0'));
        else
            g_string_append_printf(out, "%s\n", *line);
    }
}

static void dump(Scope *scope, const char *stem, const char *extension, const char *bytes, gssize length) {
    g_autofree char *path = g_strconcat(stem, extension, NULL);
    g_autoptr(GError) error = NULL;
    if (!g_file_set_contents(path, bytes, length, &error))
        scope_fail(scope, ERROR_SYSTEM, "--dump: %s", error->message);
}

static char *build_log(const Scope *scope, cl_program program) {
    size_t size = 0;
    cl.GetProgramBuildInfo(program, scope->device->handle, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = g_try_malloc0(size + 1);
    if (!log)
        return g_strdup("");
    cl.GetProgramBuildInfo(program, scope->device->handle, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    return g_strstrip(log);
}

static void dump_binary(Scope *scope, cl_program program, const char *stem) {
    size_t size = 0;
    ocl_announce("saving a binary");
    cl.GetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    g_autofree char *binary = g_try_malloc(size);
    if (binary && cl.GetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL) == CL_SUCCESS)
        dump(scope, stem, ".bin", binary, (gssize)size);
}

static void release_program(void *program) {
    cl.ReleaseProgram(program);
}

static void release_kernel(void *kernel) {
    cl.ReleaseKernel(kernel);
}

cl_program program_build(Scope *scope, const ProgramSpec *spec) {
    g_autoptr(GString) source = g_string_new(NULL);
    append_source(source, spec->path);
    g_autofree char *stem = NULL;
    if (spec->dump_prefix && !scope->error) {
        // Saved before the build, which may be what crashes.
        stem =
            g_strdup_printf("%s-%08x", spec->dump_prefix, g_str_hash(spec->path) ^ g_str_hash(spec->options));
        dump(scope, stem, ".cl", source->str, -1);
        dump(scope, stem, ".options", spec->options, -1);
    }
    if (scope->error)
        return NULL;

    cl_int status = CL_SUCCESS;
    ocl_announce("building");
    cl_program program =
        cl.CreateProgramWithSource(scope->context, 1, (const char **)&source->str, NULL, &status);
    if (!scope_check(scope, "clCreateProgramWithSource", status))
        return NULL;
    scope_own(scope, program, release_program);
    status = cl.BuildProgram(program, 1, &scope->device->handle, spec->options, NULL, NULL);

    g_autofree char *log = build_log(scope, program);
    if (stem)
        dump(scope, stem, ".log", log, -1);
    if (status != CL_SUCCESS)
        scope_fail(scope, ERROR_BUILD, "the build failed with %s (%d)%s%.*s", ocl_status_name(status), status,
                   *log ? "\n" : "", LONGEST_LOG_IN_REASON, log);
    else if (stem)
        dump_binary(scope, program, stem);
    return scope->error ? NULL : program;
}

cl_kernel program_kernel(Scope *scope, cl_program program, const char *name) {
    if (scope->error)
        return NULL;
    cl_int status = CL_SUCCESS;
    ocl_announce("building");
    cl_kernel kernel = cl.CreateKernel(program, name, &status);
    return scope_check(scope, "clCreateKernel", status) ? scope_own(scope, kernel, release_kernel) : NULL;
}
