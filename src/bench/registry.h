// Every benchmark, in the order in which they run.
#pragma once

#include "measure/benchmark.h"

typedef struct {
    const Benchmark *benchmark;
    bool by_default;
} Registration;

// Ends with a NULL benchmark.
extern const Registration registry[];

// The benchmark with that id, or NULL.
const Benchmark *registry_find(const char *id);
