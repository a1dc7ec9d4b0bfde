// transfer.svm. The data always goes from the host to shared virtual memory and back; one leg is timed.
#include "base/text.h"
#include "bench/pattern.h"
#include "bench/round_trip.h"

typedef struct {
    const uint32_t *table;
    uint64_t most_words;
    uint32_t *source, *shared, *target;
} SvmState;

static const char *unsupported(const Trial *trial) {
    cl_device_svm_capabilities kinds = 0;
    if (trial->device->opencl_major >= 2)
        device_query(trial->device, CL_DEVICE_SVM_CAPABILITIES, &kinds, sizeof kinds);
    if (!(kinds & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER))
        return "no shared virtual memory";
    return cl.SVMAlloc && cl.SVMFree && cl.EnqueueSVMMemcpy ? NULL : "the OpenCL loader is older than 2.0";
}

static void prepare(Trial *trial) {
    SvmState *state = trial->state;
    const uint64_t words = state->most_words = pattern_grant(trial, 128 * MIB, 1, 2);
    trial->bytes_per_item = sizeof(uint32_t);
    state->table = pattern_table(trial, 0);
    state->source = trial_pinned(trial, (words + PATTERN_SLACK_WORDS) * sizeof(uint32_t));
    pattern_fill_host(state->source, state->table, words);
    state->shared = scope_svm(trial->scope, words * sizeof(uint32_t));
    state->target = trial_pinned(trial, words * sizeof(uint32_t));
}

static void configure(Trial *trial) {
    const SvmState *state = trial->state;
    trial->limits = (SizeLimits){PATTERN_PAGE_WORDS, {state->most_words, 1}};
}

static void copy(Trial *trial, bool writes) {
    const SvmState *state = trial->state;
    command_svm_copy(trial->scope, trial->queue, writes ? state->shared : state->target,
                     writes ? state->source + pattern_shift(trial) : state->shared,
                     trial->size.items * sizeof(uint32_t));
}

static void outputs(Trial *trial, Output outputs[MOST_OUTPUTS]) {
    const SvmState *state = trial->state;
    outputs[0] = pattern_output(trial, "host", NULL, state->target, state->table);
}

const Benchmark transfer_svm = {
    .id = "transfer.svm",
    .revision = 1,
    .unit = UNIT_GBPS,
    .parameters = {{"direction", WORDS("write", "read")}},
    .summary = "to and from shared virtual memory",
    .measures =
        "The rate of clEnqueueSVMMemcpy between pinned host memory and a coarse-grained SVM allocation.",
    .counts = "The bytes moved, over the host's time from the call to its completion.",
    .checks = "The seed shifts the source. The data makes the other leg untimed, and the host checks what "
              "comes back.",
    .bound = RESOURCE_LINK,
    .timer = TIMER_HOST,
    .state_size = sizeof(SvmState),
    .unsupported = unsupported,
    .prepare = prepare,
    .configure = configure,
    .variant = &(const RoundTrip){"direction", "write", copy},
    ROUND_TRIP_CALLBACKS,
    .work = pattern_bytes_moved,
    .outputs = outputs,
};
