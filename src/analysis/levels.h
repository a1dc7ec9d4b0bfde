// The levels of a memory hierarchy, from a curve of cost over working set.
#pragma once

#include "analysis/series.h"

typedef struct {
    double first, last; // the working sets between which the curve is flat
    double size;        // the largest working set that it mostly holds; 0 for the last level
} Level;

// `costs` rise with the level: latencies, or one over bandwidths.
GArray *levels_find(const GArray *costs);
