// Where the change in a traced program's wall time came from.
#pragma once

#include "analysis/sides.h"

// For each traced pair: the "change_ms" of the whole and of its parts, and a "text". `summary` has its
// "builds".
json_t *wall_time_changes(const Matching *matching, const json_t *entries, const json_t *summary,
                          unsigned first_run);
