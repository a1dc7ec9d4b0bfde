// transfer.write, .read, .duplex and .sweep: copies between host memory and a buffer.
#include "base/text.h"
#include "bench/pattern.h"

// Of one size in a sample.
enum { MOST_PIECES = 1024 };

typedef struct {
    bool writes, reads;
} Directions;

typedef struct {
    const uint32_t *table;
    uint64_t most_words;
    uint64_t piece_words; // if the items go in pieces, each waited for
    cl_command_queue read_queue;
    uint32_t *host_source, *host_target;
    cl_mem device_source, device_target;
} CopyState;

static uint32_t *host_memory(Trial *trial, uint64_t words) {
    const bool pageable = trial_is(trial, "host", "pageable");
    const uint64_t bytes = words * sizeof(uint32_t);
    return pageable ? scope_pageable(trial->scope, bytes) : trial_pinned(trial, bytes);
}

static void allocate(Trial *trial, const Directions *directions, uint64_t bytes) {
    CopyState *state = trial->state;
    const int count = directions->writes + directions->reads;
    const uint64_t words = state->most_words = pattern_grant(trial, bytes / (uint64_t)count, count, count);
    trial->bytes_per_item = (uint64_t)count * sizeof(uint32_t);
    state->table = pattern_table(trial, 0);
    if (directions->writes) {
        // Filled, for pages that were never touched are all one page of zeros, which stays in the cache.
        state->host_source = host_memory(trial, words + PATTERN_SLACK_WORDS);
        pattern_fill_host(state->host_source, state->table, words);
        state->device_target = scope_buffer(trial->scope, CL_MEM_READ_ONLY, words * sizeof(uint32_t));
    }
    if (directions->reads) {
        state->device_source = pattern_buffer(trial, state->table, words);
        state->host_target = host_memory(trial, words);
        state->read_queue = directions->writes ? scope_queue(trial->scope, 0) : trial->queue;
    }
    if (device_shares_host_memory(trial->device))
        result_add_note(trial->result,
                        "the device shares the host's memory, so a transfer is a copy within it");
}

// On a CPU a transfer is a memcpy, which passes the caches by only if it is larger than they are.
static void prepare(Trial *trial) {
    const Directions *directions = trial->benchmark->variant;
    const bool is_one_copy = device_is_cpu(trial->device) && directions->writes != directions->reads;
    allocate(trial, directions, (is_one_copy ? 512 : 256) * MIB);
}

static void prepare_sweep(Trial *trial) {
    CopyState *state = trial->state;
    const uint64_t piece = (uint64_t)trial_number(trial, "bytes");
    const bool writes = trial_is(trial, "direction", "write");
    allocate(trial, &(Directions){writes, !writes}, MIN(piece * MOST_PIECES, 64 * MIB) + MIB);
    state->piece_words = piece / sizeof(uint32_t);
    state->most_words = MIN(state->most_words, MOST_PIECES * state->piece_words);
    if (state->most_words < state->piece_words)
        scope_fail(trial->scope, ERROR_UNSUPPORTED, "there isn't enough memory for this size");
}

static void configure(Trial *trial) {
    const CopyState *state = trial->state;
    trial->limits =
        (SizeLimits){state->piece_words ? state->piece_words : PATTERN_PAGE_WORDS, {state->most_words, 1}};
}

static void enqueue(Trial *trial, uint64_t first, uint64_t words) {
    const CopyState *state = trial->state;
    const uint64_t shift = pattern_shift(trial) + first, bytes = words * sizeof(uint32_t);
    // Each queue is flushed, or a driver might start the second only when the first has been waited for.
    if (state->host_source) {
        command_write(trial->scope, trial->queue, state->device_target, first * sizeof(uint32_t), bytes,
                      state->host_source + shift);
        command_flush(trial->scope, trial->queue);
    }
    if (state->host_target) {
        command_read(trial->scope, state->read_queue, state->device_source, shift * sizeof(uint32_t), bytes,
                     state->host_target + first);
        command_flush(trial->scope, state->read_queue);
    }
}

static void launch(Trial *trial) {
    const CopyState *state = trial->state;
    const uint64_t words = state->piece_words ? state->piece_words : trial->size.items;
    for (uint64_t first = 0; first < trial->size.items && (first == 0 || scope_finish_timed(trial->scope));
         first += words)
        enqueue(trial, first, words);
}

static void outputs(Trial *trial, Output outputs[MOST_OUTPUTS]) {
    const CopyState *state = trial->state;
    if (state->host_source)
        *outputs++ = pattern_output(trial, "device", state->device_target, NULL, state->table);
    if (state->host_target)
        *outputs = pattern_output(trial, "host", NULL, state->host_target, state->table);
}

#define COPY_BENCHMARK                                                                                       \
    .revision = 1, .unit = UNIT_GBPS,                                                                        \
    .checks =                                                                                                \
        "The seed shifts where in the source each transfer starts, so every word that arrives differs "      \
        "from the last transfer's. The host knows them all from the data's period.",                         \
    .timer = TIMER_HOST, .state_size = sizeof(CopyState), .configure = configure, .launch = launch,          \
    .work = pattern_bytes_moved, .outputs = outputs

#define ONE_WAY(call)                                                                                        \
    .measures = "The rate of " call ". Pageable host memory is an ordinary allocation; pinned memory is a "  \
                "mapped CL_MEM_ALLOC_HOST_PTR buffer, which a GPU can reach without a staging copy.",        \
    .counts = "The bytes moved, over the host's time from the call to its completion.",                      \
    .parameters = {{"host", WORDS("pageable", "pinned")}}, .prepare = prepare, .bound = RESOURCE_LINK,       \
    .cpu_launch_seconds = 0.05

const Benchmark transfer_write = {
    .id = "transfer.write",
    .summary = "host to device",
    .variant = &(const Directions){.writes = true},
    ONE_WAY("clEnqueueWriteBuffer"),
    COPY_BENCHMARK,
};

const Benchmark transfer_read = {
    .id = "transfer.read",
    .summary = "device to host",
    .variant = &(const Directions){.reads = true},
    ONE_WAY("clEnqueueReadBuffer"),
    COPY_BENCHMARK,
};

const Benchmark transfer_duplex = {
    .id = "transfer.duplex",
    .summary = "both directions at once",
    .measures = "The combined rate of a write and a read, in two queues at once, with pinned host memory.",
    .counts = "The bytes moved in both directions, over the host's time until both have finished.",
    .bound = RESOURCE_LINK_BOTH_WAYS,
    .variant = &(const Directions){.writes = true, .reads = true},
    .prepare = prepare,
    COPY_BENCHMARK,
};

const Benchmark transfer_sweep = {
    .id = "transfer.sweep",
    .parameters = {{"direction", WORDS("write", "read")},
                   {"bytes", NUMBERS(4, 64, KIB, 4 * KIB, 16 * KIB, 64 * KIB, 256 * KIB, MIB, 4 * MIB,
                                     16 * MIB, 64 * MIB)}},
    .summary = "pinned transfers, by size",
    .measures =
        "The rate of transfers of one size between pinned memory and a buffer, each waited for before the "
        "next. The smallest gives the latency; the half-speed size is where the rate is half its best.",
    .counts = "The bytes of a batch of transfers, over the host's time for it.",
    .bound = RESOURCE_LINK,
    .prepare = prepare_sweep,
    COPY_BENCHMARK,
};
