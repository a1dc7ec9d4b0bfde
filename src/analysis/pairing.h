// Which device of one side is which of the other, when a driver update may rename or renumber them.
#pragma once

#include "analysis/sides.h"

// Moves devices from `loose` into `pairs`, as DevicePairs. Those left have no counterpart.
bool pairing_pair(GPtrArray *loose[SIDES], char *const *choices, GPtrArray *pairs, GError **error);
