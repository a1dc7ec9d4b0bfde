// An experiment on cldyno's own benchmarks.
#pragma once

#include "run/experiment.h"
#include "run/run.h"

typedef struct {
    const Setup *setups;
    const GArray *cases;
    Supervisor supervisor; // its settings
    RunOptions options;    // its deadline is the experiment's

    GPtrArray *targets[SIDES];
    json_t *tuned[SIDES];
} BenchmarkObserver;

// Finds both sides' devices, so that a mistake in either costs no measuring.
bool benchmark_observer_open(BenchmarkObserver *observer, GError **error);
void benchmark_observer_clear(BenchmarkObserver *observer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BenchmarkObserver, benchmark_observer_clear)

bool benchmark_observer_observe(void *self, Side side, int round, const json_t *comparison, json_t *run,
                                GError **error);
