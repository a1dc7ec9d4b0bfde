// transfer.overlap: a pipeline that uploads chunks and works on each, in one queue or in two.
#include "base/text.h"
#include "bench/compute/multiply_add.h"
#include "bench/pattern.h"

enum { LANES = 2, CHUNKS_IN_LANE = 4, KEPT_BITS = 10 };

// Lanes share no buffer, for a driver may put commands on one buffer in order.
typedef struct {
    cl_command_queue queues[LANES];
    cl_mem in[LANES], out[LANES];
    cl_kernel kernel;
    uint64_t lane_words;
    uint32_t *source, *processed;
} OverlapState;

// Of multiply-adds, for each word of four bytes.
static uint32_t pairs_of(const Trial *trial) {
    return (uint32_t)trial_number(trial, "ops_per_byte");
}

static void prepare(Trial *trial) {
    OverlapState *state = trial->state;
    const uint64_t words = pattern_grant(trial, 64 * MIB, 2, 1);
    const uint32_t *table = pattern_table(trial, 0);
    state->lane_words = words / LANES;
    state->source = trial_pinned(trial, (words + PATTERN_SLACK_WORDS) * sizeof(uint32_t));
    pattern_fill_host(state->source, table, words);
    state->processed = pattern_blank_table(trial);
    for (uint32_t i = 0, added = pairs_of(trial) << KEPT_BITS; i < PATTERN_PERIOD; i++)
        state->processed[i] = table[i] + added;
    for (int lane = 0; lane < LANES; lane++) {
        state->queues[lane] =
            lane > 0 && trial_number(trial, "queues") > 1 ? scope_queue(trial->scope, 0) : trial->queue;
        state->in[lane] = scope_buffer(trial->scope, CL_MEM_READ_ONLY, state->lane_words * sizeof(uint32_t));
        state->out[lane] =
            scope_buffer(trial->scope, CL_MEM_READ_WRITE, state->lane_words * sizeof(uint32_t));
    }
    trial->bytes_per_item = sizeof(uint32_t);
    multiply_add_choose(trial, &compute_fp32);
    trial_assume_start_is_best(trial);
}

static void configure(Trial *trial) {
    OverlapState *state = trial->state;
    state->kernel = trial_kernel(trial, "process", "-DKEPT_BITS=%d", KEPT_BITS);
    const uint64_t group_words = (uint64_t)trial_axis(trial, "group") * (uint64_t)trial_axis(trial, "width");
    trial->limits = (SizeLimits){group_words * LANES * CHUNKS_IN_LANE, {state->lane_words * LANES, 1}};
}

static void launch(Trial *trial) {
    const OverlapState *state = trial->state;
    const uint64_t words = trial->size.items / LANES / CHUNKS_IN_LANE,
                   width = (uint64_t)trial_axis(trial, "width");
    for (uint64_t chunk = 0; chunk < CHUNKS_IN_LANE; chunk++) {
        for (uint64_t lane = 0; lane < LANES; lane++) {
            cl_command_queue queue = state->queues[lane];
            command_write(trial->scope, queue, state->in[lane], chunk * words * sizeof(uint32_t),
                          words * sizeof(uint32_t),
                          state->source + pattern_shift(trial) + (lane * CHUNKS_IN_LANE + chunk) * words);
            command_kernel(trial->scope, queue, state->kernel,
                           ARGUMENTS(ARG_BUFFER(state->out[lane]), ARG_BUFFER(state->in[lane]),
                                     ARG_UINT(chunk * words / width), ARG_UINT(pairs_of(trial)),
                                     ARG_FLOAT(1)),
                           words / width, (size_t)trial_axis(trial, "group"), NULL);
            command_flush(trial->scope, queue);
        }
    }
}

static void outputs(Trial *trial, Output outputs[MOST_OUTPUTS]) {
    const OverlapState *state = trial->state;
    for (uint64_t lane = 0; lane < LANES; lane++) {
        outputs[lane] =
            pattern_output(trial, lane ? "second" : "first", state->out[lane], NULL, state->processed);
        outputs[lane].words /= LANES;
        outputs[lane].phase += lane * outputs[lane].words;
    }
}

const Benchmark transfer_overlap = {
    .id = "transfer.overlap",
    .revision = 1,
    .unit = UNIT_GBPS,
    .parameters = {{"queues", NUMBERS(1, 2)}, {"ops_per_byte", NUMBERS(4, 16, 64, 256, 1024, 4096)}},
    .summary = "uploading chunks while others are worked on",
    .measures =
        "The rate of a pipeline that uploads eight chunks from pinned memory and runs a kernel on each. "
        "With two queues a driver can upload one chunk while it works on another, which gains most, "
        "up to 1.8 times, where the two take equally long.",
    .counts = "The bytes uploaded, over the host's time until the last kernel has finished.",
    .checks =
        "The seed shifts the source, and each word's result depends on it and on every step of the kernel.",
    .source = "bench/transfer/overlap.cl",
    .axes = (const Axis[]){GROUP_AXIS(256, 16), {"width", VALUES(4, 16), .gpu = 4, .cpu = 16}, FMA_AXIS, {0}},
    .timer = TIMER_HOST,
    .launch_seconds = 0.01,
    .state_size = sizeof(OverlapState),
    .prepare = prepare,
    .configure = configure,
    .launch = launch,
    .work = pattern_bytes_moved,
    .outputs = outputs,
};
