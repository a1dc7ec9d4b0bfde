// Global memory's bandwidth: reading, writing, and the five kernels of McCalpin's STREAM and BabelStream.
// They work on 32-bit integers, which can be random in every bit and still give exact answers.
#include "base/text.h"
#include "bench/pattern.h"

enum {
    SCALAR = 0x2545F491,
    // A group that sums writes one word for at least this many that it reads from each array: 0.05%.
    LEAST_SUMMED_WORDS = 2048,
};

typedef struct {
    const char *element; // in stream.cl's terms
    uint32_t (*on_host)(uint32_t a, uint32_t b);
    int inputs;
    bool sums; // each group writes the sum of its elements, not the elements
} StreamKind;

typedef struct {
    cl_mem inputs[2], out;
    cl_kernel kernel;
    uint64_t most_words, tile_words, trips;
    // One period of them; if they are summed, the running totals before each and after all.
    uint32_t *elements;
} StreamState;

static int arrays_of(const StreamKind *kind) {
    return kind->inputs + !kind->sums;
}

static void prepare(Trial *trial) {
    const StreamKind *kind = trial->benchmark->variant;
    StreamState *state = trial->state;
    const int arrays = arrays_of(kind);
    trial->bytes_per_item = (uint64_t)arrays * sizeof(uint32_t);
    state->most_words = pattern_grant(trial, pattern_array_bytes(trial->device, arrays), arrays, 0);

    const uint32_t *tables[2] = {pattern_table(trial, 0), pattern_table(trial, 1)};
    const uint64_t out_words = state->most_words / (kind->sums ? LEAST_SUMMED_WORDS : 1);
    state->out = scope_buffer(trial->scope, CL_MEM_WRITE_ONLY, out_words * sizeof(uint32_t));
    for (int i = 0; i < 2; i++) // an input that the kernel ignores still needs an argument
        state->inputs[i] =
            i < kind->inputs ? pattern_buffer(trial, tables[i], state->most_words) : state->out;

    state->elements = scope_own(trial->scope, g_new0(uint32_t, PATTERN_PERIOD + 1), g_free);
    for (int i = 0; i < PATTERN_PERIOD; i++) {
        const uint32_t element = kind->on_host(tables[0][i], tables[1][i]);
        state->elements[i + kind->sums] = kind->sums ? state->elements[i] + element : element;
    }
    if (trial->settings->tiny)
        space_cap(&trial->space, "trips", 16);
    if (!device_is_cpu(trial->device))
        space_fix(&trial->space, "nontemporal", 0);
    if (trial->device->nvidia_capability && trial->device->nvidia_capability < 100) {
        trial_settle(trial, "width", 4); // the widest access before Blackwell
        if (!kind->sums)
            trial_settle(trial, "unroll", 1);
    }
}

static void configure(Trial *trial) {
    const StreamKind *kind = trial->benchmark->variant;
    StreamState *state = trial->state;
    const uint64_t trip_words =
        (uint64_t)trial_axis(trial, "group") * trial_axis(trial, "unroll") * trial_axis(trial, "width");
    state->trips = (uint64_t)trial_axis(trial, "trips");
    if (kind->sums)
        state->trips = MAX(state->trips, LEAST_SUMMED_WORDS / trip_words);
    state->tile_words = state->trips * trip_words;
    state->kernel = trial_kernel(trial, "stream", "-DELEMENT=%s -DSUMS=%d -DPERIOD=%d", kind->element,
                                 kind->sums, PATTERN_PERIOD);
    trial->limits = (SizeLimits){state->tile_words, {state->most_words, 1}};
}

static void launch(Trial *trial) {
    const StreamState *state = trial->state;
    trial_enqueue(trial, state->kernel, trial->size.items / state->tile_words * trial_axis(trial, "group"),
                  ARGUMENTS(ARG_BUFFER(state->out), ARG_BUFFER(state->inputs[0]),
                            ARG_BUFFER(state->inputs[1]),
                            ARG_UINT(pattern_shift(trial) / trial_axis(trial, "width")),
                            ARG_UINT(state->trips), ARG_UINT(SCALAR)));
}

static double work(const Trial *trial) {
    return (double)(trial->size.items * trial->bytes_per_item);
}

static uint32_t sum_before(const StreamState *state, uint64_t word) {
    return (uint32_t)(word / PATTERN_PERIOD) * state->elements[PATTERN_PERIOD] +
           state->elements[word % PATTERN_PERIOD];
}

static uint32_t sum_of_tile(const Trial *trial, uint64_t tile) {
    const StreamState *state = trial->state;
    const uint64_t first = pattern_shift(trial) + tile * state->tile_words;
    return sum_before(state, first + state->tile_words) - sum_before(state, first);
}

static void outputs(Trial *trial, Output outputs[MOST_OUTPUTS]) {
    const StreamKind *kind = trial->benchmark->variant;
    const StreamState *state = trial->state;
    outputs[0] = kind->sums ? (Output){"sums", state->out, .words = trial->size.items / state->tile_words,
                                       .expected = sum_of_tile}
                            : pattern_output(trial, "out", state->out, NULL, state->elements);
}

static uint32_t first(uint32_t a, G_GNUC_UNUSED uint32_t b) {
    return a;
}

static uint32_t scale(uint32_t a, G_GNUC_UNUSED uint32_t b) {
    return SCALAR * a;
}

static uint32_t add(uint32_t a, uint32_t b) {
    return a + b;
}

static uint32_t triad(uint32_t a, uint32_t b) {
    return a + SCALAR * b;
}

static uint32_t multiply(uint32_t a, uint32_t b) {
    return a * b;
}

// clang-format off
#define STREAM_AXES(group_on_gpu, unroll_on_gpu, unroll_on_cpu) \
    GROUP_AXIS(group_on_gpu, 1), \
    {"width", VALUES(1, 2, 4, 8, 16), .gpu = 4, .cpu = 16}, \
    {"unroll", VALUES(1, 2, 4, 8, 16), .gpu = (unroll_on_gpu), .cpu = (unroll_on_cpu)}, \
    {"trips", VALUES(1, 4, 16, 256, 4096), .gpu = 1, .cpu = 4096, .at_launch = true}
// clang-format on

static const Axis summing_axes[] = {STREAM_AXES(256, 2, 4), {0}};
static const Axis storing_axes[] = {STREAM_AXES(1024, 1, 2), {"nontemporal", VALUES(0, 1), .cpu = 1}, {0}};

#define STREAM_BENCHMARK(name, formula, bytes)                                                               \
    .id = "memory." name, .revision = 1, .unit = UNIT_GBPS, .summary = "global memory: " formula,            \
    .measures = "Global memory's bandwidth in " formula ", over 32-bit integers that don't compress and a "  \
                "working set far beyond any cache.",                                                         \
    .counts = bytes " bytes for each i. Traffic that the hardware adds, such as reading a line before "      \
                    "overwriting it, isn't counted.",                                                        \
    .source = "bench/memory/stream.cl", .bound = RESOURCE_MEMORY, .launch_seconds = 0.03,                    \
    .state_size = sizeof(StreamState), .prepare = prepare, .configure = configure, .launch = launch,         \
    .work = work, .outputs = outputs

#define SUMMING                                                                                              \
    .axes = summing_axes,                                                                                    \
    .checks = "The seed shifts where the input starts. Each work-group writes the sum over its tile, under " \
              "0.05% of the bytes, and the host knows every sum from the data's period."

#define STORING                                                                                              \
    .axes = storing_axes,                                                                                    \
    .checks = "The seed shifts where the data starts, so every output word changes with each launch. The "   \
              "host knows them all from the data's period."

const Benchmark memory_read = {STREAM_BENCHMARK("read", "sum += a[i]", "4"), SUMMING,
                               .variant = &(const StreamKind){"A", first, 1, true}};
const Benchmark memory_write = {STREAM_BENCHMARK("write", "c[i] = hash(i)", "4"), STORING,
                                .variant = &(const StreamKind){"HASH", first, 0, false}};
const Benchmark memory_copy = {STREAM_BENCHMARK("copy", "c[i] = a[i]", "8"), STORING,
                               .variant = &(const StreamKind){"A", first, 1, false}};
const Benchmark memory_scale = {STREAM_BENCHMARK("scale", "c[i] = s * a[i]", "8"), STORING,
                                .variant = &(const StreamKind){"scalar*A", scale, 1, false}};
const Benchmark memory_add = {STREAM_BENCHMARK("add", "c[i] = a[i] + b[i]", "12"), STORING,
                              .variant = &(const StreamKind){"A+B", add, 2, false}};
const Benchmark memory_triad = {STREAM_BENCHMARK("triad", "c[i] = a[i] + s * b[i]", "12"), STORING,
                                .variant = &(const StreamKind){"A+scalar*B", triad, 2, false}};
const Benchmark memory_dot = {STREAM_BENCHMARK("dot", "sum += a[i] * b[i]", "8"), SUMMING,
                              .variant = &(const StreamKind){"A*B", multiply, 2, true}};
