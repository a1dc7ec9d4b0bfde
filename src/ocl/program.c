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

// Drivers get one self-contained text, which is also what a bug report needs. A file is included once.
// NOLINTNEXTLINE(misc-no-recursion): includes nest
static void append_source(GString *out, const char *path, GHashTable *included) {
    if (!g_hash_table_add(included, g_strdup(path)))
        return;
    static const char directive[] = "#include \"";
    g_auto(GStrv) lines = g_strsplit(embedded_text(path), "\n", -1);
    for (char **line = lines; *line; line++) {
        if (g_str_has_prefix(*line, directive))
            append_source(out, g_strdelimit(*line + strlen(directive), "\"", '\0'), included);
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

// Empty if the driver gives none.
static GString *binary_of(cl_program program) {
    size_t size = 0;
    ocl_announce("saving a binary");
    cl.GetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    g_autofree char *bytes = g_try_malloc(size);
    const bool given =
        bytes && cl.GetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL) == CL_SUCCESS;
    return g_string_new_len(bytes, given ? (gssize)size : 0);
}

static void release_program(void *program) {
    cl.ReleaseProgram(program);
}

static void release_kernel(void *kernel) {
    cl.ReleaseKernel(kernel);
}

static void build(Scope *scope, cl_program program, const char *options, const char *stem) {
    scope_own(scope, program, release_program);
    ocl_announce("building");
    const cl_int status = cl.BuildProgram(program, 1, &scope->device->handle, options, NULL, NULL);
    g_autofree char *log = build_log(scope, program);
    if (stem)
        dump(scope, stem, ".log", log, -1);
    if (status != CL_SUCCESS) {
        scope_fail(scope, ERROR_BUILD, "the build failed with %s (%d)%s%.*s", ocl_status_name(status), status,
                   *log ? "\n" : "", LONGEST_LOG_IN_REASON, log);
    } else if (stem) {
        g_autoptr(GString) binary = binary_of(program);
        dump(scope, stem, ".bin", binary->str, (gssize)binary->len);
    }
}

static cl_program build_rewritten(Scope *scope, cl_program original, const ProgramSpec *spec,
                                  const char *stem) {
    g_autoptr(GString) binary = binary_of(original);
    spec->rewrite(binary);
    cl_int status = CL_SUCCESS;
    cl_program program = cl.CreateProgramWithBinary(scope->context, 1, &scope->device->handle, &binary->len,
                                                    (const unsigned char **)&binary->str, NULL, &status);
    if (status == CL_SUCCESS)
        build(scope, program, "", stem);
    else
        scope_fail(scope, ERROR_BUILD, "the driver refused a rewritten binary with %s",
                   ocl_status_name(status));
    return program;
}

cl_program program_build(Scope *scope, const ProgramSpec *spec) {
    g_autoptr(GString) source = g_string_new(NULL);
    g_autoptr(GHashTable) included = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    append_source(source, spec->path, included);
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
    if (scope_check(scope, "clCreateProgramWithSource", status))
        build(scope, program, spec->options, stem);
    if (spec->rewrite && !scope->error)
        program = build_rewritten(scope, program, spec, stem);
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
