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
// that, they have warmed the device, and the share of `seconds` for doing so is saved. The samples that
// there are already then stay too.
bool sampler_run_after(const Workload *workload, Size size, double seconds, double best, Samples *samples);

// Notes a workload's first launches, so that those which found its size needn't be made again as samples.
enum { MOST_RECORDED_LAUNCHES = 32 };
typedef struct {
    const Workload *workload;
    Size sizes[MOST_RECORDED_LAUNCHES];
    Timing timings[MOST_RECORDED_LAUNCHES];
    size_t count;
} Recorder;

Workload sampler_recording(Recorder *recorder);

// Gives every launch of that size but the first, however long each took.
void sampler_keep_repeats(const Recorder *recorder, Size size, Samples *samples);
