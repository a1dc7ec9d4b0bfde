#include "cli/commands.h"
#include "cli/print.h"
#include "run/plan.h"

static json_t *describe(const Registration *entry) {
    const Benchmark *benchmark = entry->benchmark;
    json_t *params = json_object();
    if (benchmark->parameter.name) {
        json_t *values = json_array();
        for (const char *const *value = benchmark->parameter.values; *value; value++)
            json_array_append_new(values, json_string(*value));
        json_object_set_new(params, benchmark->parameter.name, values);
    }
    return json_pack("{ss si ss sb sb so ss}", "id", benchmark->id, "revision", benchmark->revision, "unit",
                     unit_name(benchmark->unit), "more_is_better", unit_more_is_better(benchmark->unit),
                     "default", entry->by_default, "params", params, "summary", benchmark->summary);
}

static char *line_for(const Registration *entry) {
    const Benchmark *benchmark = entry->benchmark;
    GString *out = g_string_new(NULL);
    g_string_printf(out, "%-17s %-11s %s", benchmark->id, unit_name(benchmark->unit), benchmark->summary);
    if (benchmark->parameter.name) {
        g_autofree char *values = g_strjoinv(", ", (char **)benchmark->parameter.values);
        g_string_append_printf(out, " (%s: %s)", benchmark->parameter.name, values);
    }
    g_string_append(out, entry->by_default ? "\n" : "; not in the default set\n");
    return g_string_free(out, FALSE);
}

int command_list(const Options *options, GError **error) {
    char *const everything[] = {"*", NULL};
    g_autoptr(GPtrArray) selected = plan_select(options->operands[0] ? options->operands : everything, error);
    if (!selected)
        return EXIT_UNABLE;
    g_autoptr(json_t) listing = json_pack("{s[]}", "benchmarks");
    for (unsigned i = 0; i < selected->len; i++) {
        if (options->json)
            json_array_append_new(json_object_get(listing, "benchmarks"), describe(selected->pdata[i]));
        else
            print_text(line_for(selected->pdata[i]));
    }
    if (options->json)
        print_json(listing);
    return EXIT_DONE;
}
