#include "measure/sampler.h"

#include "stats/summary.h"
#include <glib.h>
#include <math.h>

// Sampling stops early once the median's interval is within this share of it.
static const double TIGHT_MARGIN = 0.005;

// A few samples can agree by luck, so stopping with fewer than this many takes a much closer agreement.
enum { SAMPLES_BEFORE_STOPPING = 8 };
static const double TIGHT_MARGIN_OF_FEW = 0.001;

// The rate has settled when this many launches in a row fail to beat the best by TIGHT_MARGIN.
enum { SETTLED_LAUNCHES = 2 };

// The time that sampling has used. Checking answers is left out of it, so that a large output doesn't cost
// samples, but only up to an allowance, so that a slow check can't prolong a run without bound.
typedef struct {
    const Workload *workload;
    double start, checking, most_checking;
} Stopwatch;

static double seconds_used(const Stopwatch *watch) {
    return watch->workload->now() - watch->start - fmin(watch->checking, watch->most_checking);
}

static bool launch(Stopwatch *watch, Size size, Timing *timing) {
    if (!watch->workload->launch(watch->workload->self, size, timing))
        return false;
    watch->checking += timing->checking;
    return true;
}

static bool is_quicker(Timing timing, double best) {
    return timing.host < best * (1 - TIGHT_MARGIN);
}

// `best` is the time of the quickest launch so far, or infinity.
static bool warm_up(Stopwatch *watch, Size size, double seconds, double best) {
    // The first launch, which may compile or fault pages in, is never a sample, whatever the budget.
    for (int settled = 0; settled < SETTLED_LAUNCHES && (isinf(best) || seconds_used(watch) < seconds);) {
        Timing timing;
        if (!launch(watch, size, &timing))
            return false;
        settled = is_quicker(timing, best) ? 0 : settled + 1;
        best = fmin(best, timing.host);
    }
    return true;
}

bool sampler_take(const Workload *workload, Size size, size_t count, Samples *samples) {
    for (samples->count = 0; samples->count < MIN(count, SAMPLER_MOST_SAMPLES); samples->count++)
        if (!workload->launch(workload->self, size, &samples->timings[samples->count]))
            return false;
    return true;
}

// Adds to the samples that there are.
static bool sample_until_tight(Stopwatch *watch, Size size, double seconds, Samples *samples) {
    double durations[SAMPLER_MOST_SAMPLES];
    for (size_t i = 0; i < samples->count; i++)
        durations[i] = samples->timings[i].host;
    while (samples->count < SAMPLER_MOST_SAMPLES) {
        Timing *timing = &samples->timings[samples->count];
        if (!launch(watch, size, timing))
            return false;
        durations[samples->count++] = timing->host;
        const double wanted = samples->count < SAMPLES_BEFORE_STOPPING ? TIGHT_MARGIN_OF_FEW : TIGHT_MARGIN;
        if (samples->count >= SUMMARY_MIN_SAMPLES &&
            (seconds_used(watch) >= seconds ||
             summary_margin(summarise(durations, samples->count)) <= wanted))
            break;
    }
    return true;
}

static bool warm_up_and_sample(Stopwatch *watch, Size size, double seconds, double best, Samples *samples) {
    samples->count = 0;
    return warm_up(watch, size, seconds / 3, best) && sample_until_tight(watch, size, seconds, samples);
}

bool sampler_run(const Workload *workload, Size size, double seconds, Samples *samples) {
    Stopwatch watch = {workload, workload->now(), .most_checking = seconds};
    return warm_up_and_sample(&watch, size, seconds, INFINITY, samples);
}

bool sampler_run_after(const Workload *workload, Size size, double seconds, double best, Samples *samples) {
    // Warming up seldom takes less than this, so as many samples are taken.
    static const double WARM_UP_SHARE = 0.2;
    Stopwatch watch = {workload, workload->now(), .most_checking = seconds};
    Timing *first = &samples->timings[samples->count];
    if (!launch(&watch, size, first))
        return false;
    if (is_quicker(*first, best))
        return warm_up_and_sample(&watch, size, seconds, first->host, samples);
    samples->count++;
    return sample_until_tight(&watch, size, seconds * (1 - WARM_UP_SHARE), samples);
}

static bool launch_and_record(void *self, Size size, Timing *timing) {
    Recorder *recorder = self;
    if (!recorder->workload->launch(recorder->workload->self, size, timing))
        return false;
    if (recorder->count < MOST_RECORDED_LAUNCHES) {
        recorder->sizes[recorder->count] = size;
        recorder->timings[recorder->count++] = *timing;
    }
    return true;
}

Workload sampler_recording(Recorder *recorder) {
    return (Workload){launch_and_record, recorder->workload->now, recorder};
}

void sampler_keep_repeats(const Recorder *recorder, Size size, Samples *samples) {
    samples->count = 0;
    bool is_repeat = false;
    for (size_t i = 0; i < recorder->count; i++) {
        if (!size_equal(recorder->sizes[i], size))
            continue;
        if (is_repeat)
            samples->timings[samples->count++] = recorder->timings[i];
        is_repeat = true;
    }
}
