#include "run/plan.h"

#include "base/text.h"
#include <math.h>
#include <string.h>

static const char SOAK[] = "soak";

static bool matches(const char *selector, const Registration *entry) {
    g_autofree char *pattern = g_ascii_strdown(selector, -1);
    g_autofree char *as_family = g_strconcat(pattern, ".*", NULL);
    const char *id = entry->benchmark->id;
    return (strcmp(pattern, "all") == 0 && entry->membership != BY_NAME) ||
           g_pattern_match_simple(pattern, id) || g_pattern_match_simple(as_family, id);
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
        bool wanted = !*selectors && entry->membership == IN_DEFAULT;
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

json_t *plan_parameters(const Benchmark *benchmark) {
    json_t *all = json_object();
    for (int i = 0; i < MOST_PARAMETERS && benchmark->parameters[i].name; i++) {
        const Parameter *parameter = &benchmark->parameters[i];
        json_t *values = json_array();
        for (const char *const *word = parameter->words; word && *word; word++)
            json_array_append_new(values, json_string(*word));
        for (const double *number = parameter->numbers; number && *number >= 0; number++)
            json_array_append_new(values, *number == floor(*number) ? json_integer((json_int_t)*number)
                                                                    : json_real(*number));
        json_object_set_new(all, parameter->name, values);
    }
    return all;
}

// Each of the `combinations`, with each of one more parameter's `values`.
static json_t *extend(const json_t *combinations, const char *name, const json_t *values, bool tiny) {
    enum { TINY_POINTS = 2 };
    json_t *extended = json_array();
    size_t c, v;
    json_t *params, *value;
    json_array_foreach (combinations, c, params) {
        json_array_foreach (values, v, value) {
            if (tiny && json_is_number(value) && v >= TINY_POINTS)
                break;
            json_t *more = json_copy(params);
            json_object_set(more, name, value);
            json_array_append_new(extended, more);
        }
    }
    return extended;
}

static void add_cases(GArray *cases, const Benchmark *benchmark, bool tiny, bool soak) {
    g_autoptr(json_t) parameters = plan_parameters(benchmark);
    g_autoptr(json_t) combinations = json_pack("[{}]");
    const char *name;
    json_t *values;
    json_object_foreach (parameters, name, values) {
        g_autoptr(json_t) fewer = combinations;
        combinations = extend(fewer, name, values, tiny);
    }
    for (size_t i = 0; i < json_array_size(combinations); i++)
        g_array_append_vals(cases, &(Case){benchmark, json_incref(json_array_get(combinations, i)), soak}, 1);
}

static const Benchmark *benchmark_at(const GPtrArray *selected, unsigned index) {
    return ((const Registration *)selected->pdata[index])->benchmark;
}

static bool add_loads(GArray *cases, char *const *selectors, bool tiny, GError **error) {
    g_autoptr(GPtrArray) loads =
        plan_select(selectors ? selectors : (char *const[]){"compute.fp32", NULL}, error);
    for (unsigned i = 0; loads && i < loads->len; i++) {
        if (!benchmark_at(loads, i)->launch)
            return fail(error, ERROR_INPUT, "%s can't be a load; try --load compute.fp32",
                        benchmark_at(loads, i)->id);
        add_cases(cases, benchmark_at(loads, i), tiny, true);
    }
    return loads;
}

GArray *plan_cases(const GPtrArray *selected, char *const *loads, bool tiny, GError **error) {
    g_autoptr(GArray) cases = g_array_new(FALSE, FALSE, sizeof(Case));
    g_array_set_clear_func(cases, clear_case);
    bool soaks = false;
    for (unsigned i = 0; i < selected->len; i++) {
        if (strcmp(benchmark_at(selected, i)->id, SOAK) == 0)
            soaks = true;
        else
            add_cases(cases, benchmark_at(selected, i), tiny, false);
    }
    if (loads && !soaks) {
        fail(error, ERROR_INPUT, "--load is for soak; try `cldyno soak --load %s`", loads[0]);
        return NULL;
    }
    return !soaks || add_loads(cases, loads, tiny, error) ? g_steal_pointer(&cases) : NULL;
}

void plan_name_result(const Case *job, json_t *result) {
    if (!job->soak)
        return;
    json_t *params = json_pack("{ss}", "load", job->benchmark->id);
    json_object_update(params, job->params);
    json_object_update_new(result, json_pack("{ss so}", "id", SOAK, "params", params));
}
