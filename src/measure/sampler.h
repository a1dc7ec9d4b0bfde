// Warming up, then sampling until the median is known well enough.
#pragma once

#include "measure/workload.h"
#include <stddef.h>

enum { SAMPLER_MOST_SAMPLES = 200 };

typedef struct {
    Timing timings[SAMPLER_MOST_SAMPLES];
    size_t count;
} Samples;

// For a workload that is warm already.
bool sampler_take(const Workload *workload, Size size, size_t count, Samples *samples);

// Spends about `seconds` at the most, and as much again on checking answers, but always takes
// SUMMARY_MIN_SAMPLES.
bool sampler_run(const Workload *workload, Size size, double seconds, Samples *samples);

// The same after launches of this size, of which the quickest took `best` seconds. Unless the next beats
// that, they have warmed the device, and the share of `seconds` for doing so is saved.
bool sampler_run_after(const Workload *workload, Size size, double seconds, double best, Samples *samples);
