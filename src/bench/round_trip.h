// For data that the host can check only after it has gone somewhere and come back. Both legs are made in
// every launch, and a parameter says which of them is timed.
#pragma once

#include "measure/trial.h"

// Such a benchmark's `variant`.
typedef struct {
    const char *parameter, *outward; // the value that times the first leg
    void (*copy)(Trial *trial, bool outward);
} RoundTrip;

void round_trip_stage(Trial *trial);
void round_trip_launch(Trial *trial);
void round_trip_collect(Trial *trial);

#define ROUND_TRIP_CALLBACKS                                                                                 \
    .stage = round_trip_stage, .launch = round_trip_launch, .collect = round_trip_collect
