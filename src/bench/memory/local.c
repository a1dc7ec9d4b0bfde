#include "base/text.h"
#include "bench/pattern.h"

enum {
    ROWS = 128,
    GAP = 8, // vectors between the loads of one trip
    ITEM_LOADS = 1 << 13,
};

typedef struct {
    cl_mem out;
    cl_kernel kernel;
    uint64_t most_items;
    uint32_t by_row[ROWS]; // what a work-item that starts in that row sums to
} LocalState;

static const char *unsupported(const Trial *trial) {
    return trial->device->local_bytes < KIB ? "no local memory" : NULL;
}

static void prepare(Trial *trial) {
    LocalState *state = trial->state;
    const uint64_t bytes = trial_grant(trial, trial->settings->tiny ? 64 * KIB : 64 * MIB, 1, 0);
    state->most_items = bytes / sizeof(uint32_t);
    state->out = scope_buffer(trial->scope, CL_MEM_WRITE_ONLY, bytes);
    if (device_is_cpu(trial->device))
        space_start_at(&trial->space, "width", (int)MIN(trial->device->float_lanes, 16));
}

static void configure(Trial *trial) {
    LocalState *state = trial->state;
    const uint64_t unroll = (uint64_t)trial_axis(trial, "unroll");
    if ((ROWS + unroll * GAP) * trial_axis(trial, "width") * sizeof(uint32_t) > trial->device->local_bytes)
        scope_fail(trial->scope, ERROR_SHAPE, "the tile doesn't fit in local memory");
    state->kernel = trial_kernel(trial, "read_local", "-DROWS=%d -DGAP=%d", ROWS, GAP);
    trial->limits =
        (SizeLimits){(uint64_t)trial_axis(trial, "group"), {state->most_items, ITEM_LOADS / unroll}};
}

static void launch(Trial *trial) {
    const LocalState *state = trial->state;
    trial_enqueue(trial, state->kernel, trial->size.items,
                  ARGUMENTS(ARG_BUFFER(state->out), ARG_UINT(trial->seed), ARG_UINT(trial->size.iterations)));
}

static double work(const Trial *trial) {
    return (double)(trial->size.items * trial->size.iterations * sizeof(uint32_t)) *
           trial_axis(trial, "unroll") * trial_axis(trial, "width");
}

static uint32_t expected(const Trial *trial, uint64_t item) {
    const LocalState *state = trial->state;
    return state->by_row[item % ROWS] + (uint32_t)item;
}

static void outputs(Trial *trial, Output outputs[MOST_OUTPUTS]) {
    LocalState *state = trial->state;
    const uint32_t width = (uint32_t)trial_axis(trial, "width"),
                   unroll = (uint32_t)trial_axis(trial, "unroll");
    uint32_t one_trip[ROWS] = {0};
    for (uint32_t row = 0; row < ROWS; row++)
        for (uint32_t load = 0; load < unroll; load++)
            for (uint32_t lane = 0; lane < width; lane++)
                one_trip[row] += pattern_hash(trial->seed + (row + load * GAP) * width + lane);
    for (uint32_t row = 0; row < ROWS; row++) {
        state->by_row[row] = 0;
        for (uint64_t trip = 0; trip < trial->size.iterations; trip++)
            state->by_row[row] += one_trip[(row + trip) % ROWS];
    }
    outputs[0] = (Output){"sums", state->out, .words = trial->size.items, .expected = expected};
}

const Benchmark memory_local = {
    .id = "memory.local",
    .revision = 1,
    .unit = UNIT_GBPS,
    .summary = "local memory: reading without bank conflicts",
    .measures =
        "The bandwidth of reading local memory, neighbouring work-items reading neighbouring vectors. "
        "On a CPU that is its first-level cache.",
    .counts = "The bytes loaded in the loop. Filling the tile beforehand isn't counted.",
    .checks = "The tile is filled from the seed. Each work-item sums what it reads along a path of its own, "
              "and the host works out the same sums.",
    .source = "bench/memory/local.cl",
    .axes = (const Axis[]){GROUP_AXIS(256, 64),
                           {"width", VALUES(1, 2, 4, 8, 16), .gpu = 4},
                           {"unroll", VALUES(8, 16, 32), .gpu = 16, .cpu = 16},
                           {0}},
    .bound = RESOURCE_LOCAL_MEMORY,
    .loops = true,
    .state_size = sizeof(LocalState),
    .unsupported = unsupported,
    .prepare = prepare,
    .configure = configure,
    .launch = launch,
    .work = work,
    .outputs = outputs,
};
