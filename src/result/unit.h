// The units of results. The unit alone decides whether more is better.
#pragma once

#include <stdbool.h>

typedef enum {
    UNIT_GFLOPS,
    UNIT_GOPS,
    UNIT_GBPS,
    UNIT_GSAMPLES,
    UNIT_LAUNCHES_PER_SECOND,
    UNIT_NS,
    UNIT_US,
    UNIT_MS,
} Unit;

const char *unit_name(Unit unit);
bool unit_more_is_better(Unit unit);

// The figure for `work` (operations, bytes, launches) done in `seconds`: a rate, or a time for each one.
double unit_value(Unit unit, double work, double seconds);
