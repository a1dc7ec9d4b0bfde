// Deciding whether a driver's event times can be believed, by holding them against the host's clock.
#pragma once

#include "measure/workload.h"
#include <stddef.h>

typedef enum {
    EVENTS_GOOD,
    EVENTS_UNCONFIRMED, // the launches were too short for the host's clock to vouch for them
    EVENTS_ABSENT,
    EVENTS_REVERSED,
    EVENTS_COARSE,
    EVENTS_TOO_LONG,
    EVENTS_TOO_SHORT,
} EventVerdict;

// `tick` is the step, in seconds, by which the event times were seen to advance.
EventVerdict timer_judge(const Timing *timings, size_t count, double tick);

// What is wrong with them, such as "the driver's event times run backwards"; NULL if nothing is known to be.
const char *timer_complaint(EventVerdict verdict);
