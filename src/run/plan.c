#include "run/plan.h"

#include "base/text.h"
#include <string.h>

static bool matches(const char *selector, const Registration *entry) {
    g_autofree char *pattern = g_ascii_strdown(selector, -1);
    g_autofree char *as_family = g_strconcat(pattern, ".*", NULL);
    const char *id = entry->benchmark->id;
    return strcmp(pattern, "all") == 0 || g_pattern_match_simple(pattern, id) ||
           g_pattern_match_simple(as_family, id);
}

GPtrArray *plan_selector_names(void) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (const Registration *entry = registry; entry->benchmark; entry++) {
        const char *id = entry->benchmark->id;
        g_ptr_array_add(names, g_strndup(id, strcspn(id, ".")));
        g_ptr_array_add(names, g_strdup(id));
    }
    g_ptr_array_add(names, g_strdup("all"));
    g_ptr_array_add(names, NULL);
    return names;
}

static bool check_selector(const char *selector, GError **error) {
    for (const Registration *entry = registry; entry->benchmark; entry++)
        if (matches(selector, entry))
            return true;
    g_autoptr(GPtrArray) names = plan_selector_names();
    return fail(error, ERROR_INPUT,
                "no benchmark matches '%s'; did you mean '%s'? `cldyno list` shows them all", selector,
                text_nearest(selector, (const char *const *)names->pdata));
}

GPtrArray *plan_select(char *const *selectors, GError **error) {
    for (char *const *selector = selectors; *selector; selector++)
        if (!check_selector(*selector, error))
            return NULL;
    GPtrArray *selected = g_ptr_array_new();
    for (const Registration *entry = registry; entry->benchmark; entry++) {
        bool wanted = !*selectors && entry->by_default;
        for (char *const *selector = selectors; *selector; selector++)
            wanted = wanted || matches(*selector, entry);
        if (wanted)
            g_ptr_array_add(selected, (void *)entry);
    }
    return selected;
}

static void clear_case(void *data) {
    json_decref(((Case *)data)->params);
}

GArray *plan_cases(const GPtrArray *selected) {
    GArray *cases = g_array_new(FALSE, FALSE, sizeof(Case));
    g_array_set_clear_func(cases, clear_case);
    for (unsigned i = 0; i < selected->len; i++) {
        const Benchmark *benchmark = ((const Registration *)selected->pdata[i])->benchmark;
        const Parameter *parameter = &benchmark->parameter;
        if (!parameter->name)
            g_array_append_vals(cases, &(Case){benchmark, json_object()}, 1);
        for (const char *const *value = parameter->values; value && *value; value++)
            g_array_append_vals(cases, &(Case){benchmark, json_pack("{ss}", parameter->name, *value)}, 1);
    }
    return cases;
}
