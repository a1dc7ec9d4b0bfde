// From selectors to the list of results to measure.
#pragma once

#include "base/error.h"
#include "bench/registry.h"

typedef struct {
    const Benchmark *benchmark;
    json_t *params;
} Case;

// The Registrations that the selectors match, in the registry's order. No selector is the default set.
GPtrArray *plan_select(char *const *selectors, GError **error);

// Every family and id, and "all"; then NULL.
GPtrArray *plan_selector_names(void);

// A Case for each of them and each value of its parameter.
GArray *plan_cases(const GPtrArray *selected);
