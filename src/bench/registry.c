#include "bench/registry.h"

#include <string.h>

// Each line: a descriptor, and whether it is in the default set.
#define BENCHMARKS(X)                                                                                        \
    X(compute_fp64, true)                                                                                    \
    X(compute_fp32, true)                                                                                    \
    X(compute_fp16, true)                                                                                    \
    X(compute_mixed, true)                                                                                   \
    X(compute_int64, true)                                                                                   \
    X(compute_int32, true)                                                                                   \
    X(compute_int24, true)                                                                                   \
    X(compute_int16, true)                                                                                   \
    X(compute_int8, true)                                                                                    \
    X(compute_dot8, true)                                                                                    \
    X(memory_read, true)                                                                                     \
    X(memory_write, true)                                                                                    \
    X(memory_copy, true)                                                                                     \
    X(memory_scale, true)                                                                                    \
    X(memory_add, true)                                                                                      \
    X(memory_triad, true)                                                                                    \
    X(memory_dot, true)                                                                                      \
    X(memory_local, true)                                                                                    \
    X(transfer_write, true)                                                                                  \
    X(transfer_read, true)                                                                                   \
    X(transfer_duplex, true)                                                                                 \
    X(transfer_map, true)                                                                                    \
    X(launch_dispatch, true)                                                                                 \
    X(launch_roundtrip, true)                                                                                \
    X(launch_rate, true)

#define DECLARE(descriptor, by_default) extern const Benchmark descriptor;
BENCHMARKS(DECLARE)

#define REGISTER(descriptor, by_default) {&(descriptor), by_default},
const Registration registry[] = {BENCHMARKS(REGISTER){NULL, false}};

const Benchmark *registry_find(const char *id) {
    for (const Registration *entry = registry; entry->benchmark; entry++)
        if (strcmp(entry->benchmark->id, id) == 0)
            return entry->benchmark;
    return NULL;
}
