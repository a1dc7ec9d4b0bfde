// Finding, by trying, the size at which a launch takes a given time.
#pragma once

#include "measure/workload.h"

typedef struct {
    uint64_t granule; // items come in multiples of this
    Size most;
} SizeLimits;

// Grows *size, from at least one granule and one iteration, until a launch takes about `seconds` or the
// limits are reached. *timing is the quickest launch at the size found.
bool calibrate(const Workload *workload, SizeLimits limits, double seconds, Size *size, Timing *timing);

// The same, after a calibration for a shorter time has left *size and *timing. A size that can't grow needs
// no further launch.
bool calibrate_further(const Workload *workload, SizeLimits limits, double seconds, Size *size,
                       Timing *timing);

// Launches once more, and keeps in *timing whichever launch was quicker.
bool calibrate_repeat(const Workload *workload, Size size, Timing *timing);

// Sets *scales to whether a launch gets quicker with an eighth of the iterations, as it must unless the
// compiler has replaced the loop by its answer. `timing` is of a launch at `size`.
bool calibrate_check_scaling(const Workload *workload, SizeLimits limits, Size size, Timing timing,
                             bool *scales);
