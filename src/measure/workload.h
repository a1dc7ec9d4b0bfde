// What calibration and sampling need of the thing that they measure. Neither knows OpenCL, and both take
// their clock from here, so their tests need no device.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// How much one launch does. Time grows with both once the device is full; `items` is what fills it.
typedef struct {
    uint64_t items, iterations;
} Size;

static inline bool size_equal(Size a, Size b) {
    return a.items == b.items && a.iterations == b.iterations;
}

// One launch, in seconds. The event times are 0 where there are none, and may be nonsense.
typedef struct {
    double host;     // from before the first command was enqueued until after the last had finished
    double device;   // by event times, from the first command's start to the last one's end
    double delay;    // by event times, the sum over the commands of the wait from queued to started
    double checking; // what it took afterwards to check the answer
} Timing;

typedef struct {
    // Runs once and checks the answer. False if it failed or was wrong, and then the caller stops.
    bool (*launch)(void *self, Size size, Timing *timing);
    double (*now)(void);
    void *self;
} Workload;
