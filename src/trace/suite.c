#include "trace/suite.h"

#include "base/text.h"
#include "os/file.h"
#include <string.h>

static void program_free(void *data) {
    Program *program = data;
    g_free(program->name);
    g_free(program->directory);
    g_strfreev(program->command);
    g_ptr_array_unref(program->metrics);
    g_free(program);
}

static Program *add_program(GPtrArray *suite, char *name) {
    Program *program = g_new(Program, 1);
    *program = (Program){name, .metrics = g_ptr_array_new_with_free_func(metric_free)};
    g_ptr_array_add(suite, program);
    return program;
}

static bool add_metric(Program *program, const char *text, GError **error) {
    Metric *metric = metric_parse(text, error);
    if (!metric)
        return false;
    g_ptr_array_add(program->metrics, metric);
    for (unsigned i = 0; i + 1 < program->metrics->len; i++)
        if (strcmp(((const Metric *)program->metrics->pdata[i])->name, metric->name) == 0)
            return fail(error, ERROR_INPUT, "two metrics are called '%s'", metric->name);
    return true;
}

GPtrArray *suite_of_command(char *const *command, char *const *metrics, GError **error) {
    g_autoptr(GPtrArray) suite = g_ptr_array_new_with_free_func(program_free);
    Program *program = add_program(suite, g_filename_display_basename(command[0]));
    program->command = g_strdupv((char **)command);
    for (char *const *metric = metrics; metric && *metric; metric++)
        if (!add_metric(program, *metric, error))
            return NULL;
    return g_steal_pointer(&suite);
}

static bool read_key(Program *program, const char *folder, const char *key, const char *value,
                     GError **error) {
    static const char metric[] = "metric ";
    if (g_ascii_strncasecmp(key, metric, strlen(metric)) == 0) {
        g_autofree char *text = g_strconcat(key + strlen(metric), "=", value, NULL);
        return add_metric(program, text, error);
    }
    const bool is_command = g_ascii_strcasecmp(key, "command") == 0;
    if (!is_command && g_ascii_strcasecmp(key, "directory") != 0)
        return fail(error, ERROR_INPUT, "'%s' is none of `command`, `directory` and `metric NAME`", key);
    if (is_command ? program->command != NULL : program->directory != NULL)
        return fail(error, ERROR_INPUT, "'%s' is given twice, or two programs have this name", key);
    if (is_command)
        return g_shell_parse_argv(value, NULL, &program->command, error);
    program->directory = g_canonicalize_filename(value, folder);
    return true;
}

static bool read_program(GPtrArray *suite, GKeyFile *file, const char *name, const char *folder,
                         GError **error) {
    Program *program = add_program(suite, g_strdup(name));
    g_auto(GStrv) keys = g_key_file_get_keys(file, name, NULL, NULL);
    for (char **key = keys; *key; key++) {
        g_autofree char *value = g_key_file_get_value(file, name, *key, NULL);
        if (!read_key(program, folder, *key, g_strstrip(value), error))
            return false;
    }
    program->directory = program->directory ? program->directory : g_strdup(folder);
    return program->command || fail(error, ERROR_INPUT, "it has no `command = ...`");
}

static bool read_suite(GPtrArray *suite, const char *path, GError **error) {
    g_autoptr(GString) text = file_read(path, MIB, error);
    g_autoptr(GKeyFile) file = g_key_file_new();
    if (text && !g_utf8_validate_len(text->str, text->len, NULL))
        return fail(error, ERROR_INPUT, "it isn't UTF-8 text; save it as UTF-8");
    if (!text || !g_key_file_load_from_data(file, text->str, text->len, G_KEY_FILE_KEEP_TRANSLATIONS, error))
        return false;
    g_autofree char *absolute = g_canonicalize_filename(path, NULL), *folder = g_path_get_dirname(absolute);
    g_auto(GStrv) names = g_key_file_get_groups(file, NULL);
    for (char **name = names; *name; name++) {
        if (!read_program(suite, file, *name, folder, error)) {
            g_prefix_error(error, "[%s]: ", *name);
            return false;
        }
    }
    return suite->len > 0 || fail(error, ERROR_INPUT,
                                  "it lists no program; each is a line `[name]` and a line `command = ...`");
}

GPtrArray *suite_load(const char *path, GError **error) {
    g_autoptr(GPtrArray) suite = g_ptr_array_new_with_free_func(program_free);
    if (read_suite(suite, path, error))
        return g_steal_pointer(&suite);
    g_prefix_error(error, "can't read the suite %s: ", path);
    return NULL;
}
