#include "cli/options.h"

#include "base/text.h"
#include <string.h>

typedef struct {
    const char *flag;
    char letter;
    OptionSets set;
    GOptionArg kind;
    size_t offset;
    const char *placeholder, *help;
} OptionRow;

// GLib would convert a STRING from the locale's encoding, and leaves a FILENAME alone.
#define SWITCH(field) G_OPTION_ARG_NONE, offsetof(Options, field), NULL
#define VALUE(field, placeholder) G_OPTION_ARG_FILENAME, offsetof(Options, field), placeholder
#define LIST(field, placeholder) G_OPTION_ARG_FILENAME_ARRAY, offsetof(Options, field), placeholder

static const OptionRow rows[] = {
    {"--device", 'd', OPTIONS_DEVICE, LIST(devices, "DEVICE"),
     "PLATFORM:DEVICE, gpu, cpu or part of a name; may be repeated"},
    {"--output", 'o', OPTIONS_OUTPUT, LIST(outputs, "FILE"), "Save as .json, .csv or .txt; may be repeated"},
    {"--format", 0, OPTIONS_OUTPUT, VALUE(format, "NAME"),
     "json, csv or text: for -o where the extension doesn't say, else for printing"},
    {"--json", 0, OPTIONS_JSON, SWITCH(json), "Print JSON in place of text"},
    {"--time", 0, OPTIONS_MEASURE, VALUE(time, "SECONDS"), "The whole command's budget"},
    {"--timeout", 0, OPTIONS_DEVICE, VALUE(timeout, "SECONDS"),
     "How long one driver call may take before it is a hang (default 60)"},
    {"--size", 0, OPTIONS_MEASURE, VALUE(size, "SIZE"),
     "normal, or tiny: the least work that still verifies"},
    {"--search", 0, OPTIONS_MEASURE, VALUE(search, "HOW"),
     "quick, or full: try every shape, which takes minutes"},
    {"--shapes-from", 0, OPTIONS_MEASURE, VALUE(shapes_from, "FILE"),
     "Use a saved result's shapes in place of a search"},
    {"--build-options", 0, OPTIONS_MEASURE, VALUE(build_options, "TEXT"),
     "Pass these to the OpenCL compiler"},
    {"--load", 0, OPTIONS_MEASURE, LIST(loads, "SELECTOR"),
     "What soak keeps up (default compute.fp32); may be repeated"},
    {"--dump", 0, OPTIONS_MEASURE, VALUE(dump, "DIR"),
     "Save each program's source, options, build log and binary"},
    {"--verbose", 'v', OPTIONS_MEASURE, SWITCH(verbose), "Show each shape that is tried"},
    {"--help", 'h', OPTIONS_GENERAL, SWITCH(help), "Show this help"},
    {"--version", 0, OPTIONS_GENERAL, SWITCH(version), "Show the version"},
};

static void *field_of(Options *options, const OptionRow *row) {
    return (char *)options + row->offset;
}

static bool refuse_option(const char *argument, const char *command, OptionSets sets, GError **error) {
    g_autofree char *flag = g_strndup(argument, strcspn(argument, "="));
    const char *known[G_N_ELEMENTS(rows) + 1] = {NULL};
    size_t count = 0;
    for (const OptionRow *row = rows; row < rows + G_N_ELEMENTS(rows); row++) {
        const bool is_row =
            strcmp(flag, row->flag) == 0 || (row->letter && flag[1] == row->letter && !flag[2]);
        if (is_row && !(row->set & sets))
            return fail(error, ERROR_INPUT, "`cldyno %s` doesn't take %s; see `cldyno %s --help`", command,
                        flag, command);
        if (row->set & sets)
            known[count++] = row->flag;
    }
    return fail(error, ERROR_INPUT, "unknown option '%s'; did you mean '%s'? `cldyno --help` shows them all",
                flag, text_nearest(flag, known));
}

// What GLib leaves is the program's name, the operands, and the options that it doesn't know.
static bool collect_operands(char **left, const char *command, OptionSets sets, Options *options,
                             GError **error) {
    g_autoptr(GStrvBuilder) operands = g_strv_builder_new();
    bool options_ended = false;
    for (char **argument = left + 1; *argument; argument++) {
        if (!options_ended && strcmp(*argument, "--") == 0)
            options_ended = true;
        else if (!options_ended && (*argument)[0] == '-' && (*argument)[1])
            return refuse_option(*argument, command, sets, error);
        else
            g_strv_builder_add(operands, *argument);
    }
    options->operands = g_strv_builder_end(operands);
    return true;
}

// GLib would take "-json" for the letters j, s, o and n, and blame -o.
static bool check_single_dashes(char *const *arguments, const char *command, OptionSets sets,
                                GError **error) {
    for (size_t i = 1; arguments[i] && strcmp(arguments[i], "--") != 0; i++) {
        const char *word = arguments[i];
        if (word[0] == '-' && word[1] != '-' && strlen(word) > 2)
            return refuse_option(word, command, sets, error);
        for (const OptionRow *row = rows; row < rows + G_N_ELEMENTS(rows); row++)
            if (row->placeholder && arguments[i + 1] &&
                (strcmp(word, row->flag) == 0 || (row->letter && word[0] == '-' && word[1] == row->letter)))
                i++; // its value, which may begin with a dash
    }
    return true;
}

bool options_parse(char *const *arguments, const char *command, OptionSets sets, Options *options,
                   GError **error) {
    GOptionEntry entries[G_N_ELEMENTS(rows) + 1] = {{0}};
    size_t count = 0;
    for (const OptionRow *row = rows; row < rows + G_N_ELEMENTS(rows); row++)
        if (row->set & sets)
            entries[count++] = (GOptionEntry){row->flag + strlen("--"), row->letter, .arg = row->kind,
                                              .arg_data = field_of(options, row)};
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_set_ignore_unknown_options(context, TRUE);
    g_option_context_add_main_entries(context, entries, NULL);
    g_auto(GStrv) left = g_strdupv((char **)arguments);
    options->command_line = arguments;
    return check_single_dashes(arguments, command, sets, error) &&
           g_option_context_parse_strv(context, &left, error) &&
           collect_operands(left, command, sets, options, error);
}

void options_clear(Options *options) {
    for (const OptionRow *row = rows; row < rows + G_N_ELEMENTS(rows); row++) {
        if (row->kind == G_OPTION_ARG_FILENAME)
            g_free(*(char **)field_of(options, row));
        else if (row->kind == G_OPTION_ARG_FILENAME_ARRAY)
            g_strfreev(*(char ***)field_of(options, row));
    }
    g_strfreev(options->operands);
}

void options_append_help(GString *out, OptionSets sets) {
    for (const OptionRow *row = rows; row < rows + G_N_ELEMENTS(rows); row++) {
        if (!(row->set & sets))
            continue;
        const char letter[] = {'-', row->letter, ',', '\0'};
        g_autofree char *usage = g_strjoin(" ", row->flag, row->placeholder, NULL);
        g_string_append_printf(out, "  %-3s %-21s %s\n", row->letter ? letter : "", usage, row->help);
    }
}

bool options_seconds(const char *flag, const char *text, double *seconds, GError **error) {
    enum { MOST_SECONDS = 1000000 };
    if (!text)
        return true;
    char *rest;
    *seconds = g_ascii_strtod(text, &rest);
    if ((*rest == '\0' || strcmp(rest, "s") == 0) && *seconds > 0 && *seconds <= MOST_SECONDS)
        return true;
    return fail(error, ERROR_INPUT, "%s takes seconds, above 0 and up to %s, such as 30 or 2.5; not '%s'",
                flag, text_count(MOST_SECONDS).text, text);
}

bool options_either(const char *flag, const char *text, const char *usual, const char *other, bool *is_other,
                    GError **error) {
    *is_other = text && g_ascii_strcasecmp(text, other) == 0;
    if (!text || *is_other || g_ascii_strcasecmp(text, usual) == 0)
        return true;
    return fail(error, ERROR_INPUT, "%s takes '%s' or '%s', not '%s'", flag, usual, other, text);
}
