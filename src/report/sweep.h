// A sweep as a small table or, if it is long, a chart; and a soak's timeline.
#pragma once

#include "report/page.h"

// Appends the sweep that begins at results[first], and returns how many results that took: 0 if none does.
size_t sweep_append(Page *page, const json_t *results, size_t first);

// Appends the result's timeline, if it has one.
void timeline_append(Page *page, const json_t *result);
