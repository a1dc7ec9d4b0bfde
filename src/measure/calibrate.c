#include "measure/calibrate.h"

#include <glib.h>
#include <math.h>

// A step multiplies the work by at most this, so that a poor estimate can't trip a display watchdog.
static const double MOST_GROWTH = 16;

// A launch between these multiples of the target is near enough.
static const double SHORTEST = 0.7, LONGEST = 2.5;

// In seconds: well within any display watchdog's limit.
static const double LONGEST_SCALING_LAUNCH = 0.2;

static uint64_t clamped(double wanted, uint64_t granule, uint64_t most) {
    const uint64_t granules = (uint64_t)fmax(round(fmin(wanted, (double)most) / (double)granule), 1);
    return MIN(granules, most / granule) * granule;
}

// Iterations grow first and shrink last: the longer a work-item runs, the less its start and end weigh.
static Size scaled(Size size, double factor, SizeLimits limits) {
    const double work = (double)size.items * (double)size.iterations * factor;
    if (factor >= 1) {
        size.iterations = clamped(work / (double)size.items, 1, limits.most.iterations);
        if (size.iterations == limits.most.iterations)
            size.items = clamped(work / (double)size.iterations, limits.granule, limits.most.items);
    } else {
        size.items = clamped(work / (double)size.iterations, limits.granule, limits.most.items);
        if (size.items == limits.granule)
            size.iterations = clamped(work / (double)size.items, 1, size.iterations);
    }
    return size;
}

bool calibrate_repeat(const Workload *workload, Size size, Timing *timing) {
    Timing again;
    if (!workload->launch(workload->self, size, &again))
        return false;
    if (again.host < timing->host)
        *timing = again;
    return true;
}

// If one granule takes long enough by iterations alone, most of the device may still be idle: then twice
// the items take no longer.
static bool fill_device(const Workload *workload, SizeLimits limits, Size *size, Timing *timing) {
    const double longest = 1.5 * timing->host;
    while (2 * size->items <= limits.most.items) {
        const Size wider = {2 * size->items, size->iterations};
        Timing wider_timing;
        if (!workload->launch(workload->self, wider, &wider_timing))
            return false;
        if (wider_timing.host > longest)
            break;
        *size = wider;
        *timing = wider_timing;
    }
    return true;
}

bool calibrate(const Workload *workload, SizeLimits limits, double seconds, Size *size, Timing *timing) {
    *size = (Size){clamped((double)size->items, limits.granule, limits.most.items),
                   clamped((double)size->iterations, 1, limits.most.iterations)};
    for (;;) {
        if (!workload->launch(workload->self, *size, timing))
            return false;
        Size next = scaled(*size, fmin(seconds / timing->host, MOST_GROWTH), limits);
        if (timing->host >= SHORTEST * seconds || size_equal(next, *size)) {
            // A first launch may include lazy compiling and page faults, so it never ends the search alone.
            if (!calibrate_repeat(workload, *size, timing))
                return false;
            next = scaled(*size, fmin(seconds / timing->host, MOST_GROWTH), limits);
        }
        if (size_equal(next, *size) ||
            (timing->host >= SHORTEST * seconds && timing->host <= LONGEST * seconds))
            break;
        // Having overshot, as when the data has outgrown a cache, never come up as far again.
        if (timing->host > seconds)
            limits.most = next;
        *size = next;
    }
    return size->items > limits.granule || fill_device(workload, limits, size, timing);
}

bool calibrate_further(const Workload *workload, SizeLimits limits, double seconds, Size *size,
                       Timing *timing) {
    const Size next = scaled(*size, fmin(seconds / timing->host, MOST_GROWTH), limits);
    if (size_equal(next, *size))
        return true;
    *size = next;
    return calibrate(workload, limits, seconds, size, timing);
}

bool calibrate_check_scaling(const Workload *workload, SizeLimits limits, Size size, Timing timing,
                             bool *scales) {
    enum { FRACTION = 8, TRIES = 5, LOOKS = 6, GROWTH = 4 };
    // Launch overhead would hide the difference in a loop of a few iterations.
    *scales = size.iterations < FRACTION;
    // Noise only ever lengthens a launch, so one quick launch acquits, and only several slow ones convict.
    for (int attempt = 0; attempt < TRIES && !*scales; attempt++) {
        // On a device that other programs share, most of a launch may be the wait for its turn. More
        // iterations, or else more items, make the loop count for more.
        const bool can_lengthen = GROWTH * size.iterations <= limits.most.iterations;
        if (attempt > 0 && (can_lengthen || GROWTH * size.items <= limits.most.items) &&
            GROWTH * timing.host <= LONGEST_SCALING_LAUNCH) {
            *(can_lengthen ? &size.iterations : &size.items) *= GROWTH;
            if (!workload->launch(workload->self, size, &timing))
                return false;
        }
        Timing short_timing;
        if (!workload->launch(workload->self, (Size){size.items, size.iterations / FRACTION}, &short_timing))
            return false;
        // The long launch may be the one that was disturbed. A lost core only doubles its time, and can do
        // so several times running, so a narrow gap gets more looks than a wide one.
        for (int look = 0; look < LOOKS && short_timing.host < 0.6 * timing.host; look++) {
            if (!calibrate_repeat(workload, size, &timing))
                return false;
            if (short_timing.host < 0.3 * timing.host)
                break;
        }
        *scales = short_timing.host < 0.6 * timing.host;
    }
    return true;
}
