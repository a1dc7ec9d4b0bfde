// What differed between two sides, besides their figures.
#pragma once

#include "analysis/sides.h"

// Adds to a comparison's summary its "devices", "unpaired", "differences" and "builds", and to its "notes".
void setups_summarise(const json_t *document, const Matching *matching, json_t *summary);
