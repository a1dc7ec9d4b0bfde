// The callbacks of the benchmarks that make one pass over global memory; stream.cl is their kernels' side.
// An item is one word of the sequence that the kernel goes through.
#pragma once

#include "bench/pattern.h"

// The first member of such a benchmark's state.
typedef struct {
    // Set before stream_prepare.
    int inputs;
    bool sums;          // each group writes the sum of its elements, not the elements
    uint64_t spread;    // words of input for each item, if more than one
    uint32_t parameter; // the kernel's argument of that name

    cl_mem arrays[2], out;
    cl_kernel kernel;
    uint64_t most_words, tile_words, trips;
    const uint32_t *elements; // one period of them, or if they are summed, their pattern_totals
} StreamState;

// `tables` hold one period of each input, and `elements` of what the kernel makes of them.
void stream_prepare(Trial *trial, const uint32_t *const *tables, const uint32_t *elements);
void stream_configure(Trial *trial, const char *options);
void stream_launch(Trial *trial);
void stream_outputs(Trial *trial, Output outputs[MOST_OUTPUTS]);

// clang-format off
#define STREAM_AXES(group_on_gpu, unroll_on_gpu, unroll_on_cpu) \
    GROUP_AXIS(group_on_gpu, 1), \
    {"width", VALUES(1, 2, 4, 8, 16), .gpu = 4, .cpu = 16}, \
    {"unroll", VALUES(1, 2, 4, 8, 16), .gpu = (unroll_on_gpu), .cpu = (unroll_on_cpu)}, \
    {"trips", VALUES(1, 4, 16, 256, 4096), .gpu = 1, .cpu = 4096, .at_launch = true}

#define STREAM_CALLBACKS .state_size = sizeof(StreamState), .launch = stream_launch, .outputs = stream_outputs
// clang-format on
