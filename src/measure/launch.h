// One timed, checked launch of a trial. Every launch of every benchmark goes through here.
#pragma once

#include "measure/timer.h"
#include "measure/trial.h"

Workload launch_workload(Trial *trial);

// The benchmark's values for launches at trial->size, by the best clock that can be trusted.
EventVerdict launch_values(const Trial *trial, const Timing *timings, size_t count, double *values);
