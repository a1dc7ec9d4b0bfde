#include "bench/round_trip.h"

static const RoundTrip *trip_of(const Trial *trial) {
    return trial->benchmark->variant;
}

static bool times_outward(const Trial *trial) {
    return trial_is(trial, trip_of(trial)->parameter, trip_of(trial)->outward);
}

void round_trip_stage(Trial *trial) {
    if (!times_outward(trial))
        trip_of(trial)->copy(trial, true);
}

void round_trip_launch(Trial *trial) {
    trip_of(trial)->copy(trial, times_outward(trial));
}

void round_trip_collect(Trial *trial) {
    if (times_outward(trial))
        trip_of(trial)->copy(trial, false);
}
