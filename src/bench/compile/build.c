// compile.small, .medium, .large and .first_launch.
#include "bench/compile/specimen.h"

typedef struct {
    cl_mem out;
    Scope *built; // owns one launch's program, so that they don't pile up
    cl_kernel kernel;
    Specimen specimen;
    GString *binary;
} BuildState;

static void release_built(void *data) {
    BuildState *state = data;
    g_clear_pointer(&state->built, scope_free);
    if (state->binary)
        g_string_free(state->binary, TRUE);
}

static const char *unsupported(const Trial *trial) {
    cl_bool has_linker;
    device_query(trial->device, CL_DEVICE_LINKER_AVAILABLE, &has_linker, sizeof has_linker);
    if (!trial_is(trial, "from", "link") || has_linker)
        return NULL;
    return trial->device->before_1_2 ? "no linker, which needs OpenCL 1.2" : "no linker";
}

static void renew(Trial *trial, bool is_new) {
    BuildState *state = trial->state;
    g_clear_pointer(&state->built, scope_free);
    state->built = scope_new(trial->device, trial->scope->context);
    state->specimen = specimen_for(trial, *(const int *)trial->benchmark->variant, is_new, false);
}

static cl_program build_unit(Trial *trial, int unit, bool dumps) {
    const BuildState *state = trial->state;
    g_autofree char *options = specimen_options(state->specimen, unit, trial->request->build_options);
    const ProgramSpec spec = {SPECIMEN_SOURCE, options, dumps ? trial_dump_prefix(trial) : NULL};
    return (unit ? program_compile : program_build)(state->built, &spec);
}

static void take_kernel(Trial *trial, cl_program program) {
    BuildState *state = trial->state;
    state->kernel = program_kernel(state->built, program, "specimen");
    scope_take_error(trial->scope, state->built);
}

// One build beforehand is what --dump saves, fills the cache for `warm`, and gives the binary.
static void prepare(Trial *trial) {
    BuildState *state = scope_own(trial->scope, trial->state, release_built);
    state->out = scope_buffer(trial->scope, CL_MEM_WRITE_ONLY, SPECIMEN_ITEMS * sizeof(uint32_t));
    renew(trial, false);
    cl_program program = build_unit(trial, 0, true);
    take_kernel(trial, program);
    if (trial_is(trial, "from", "cold"))
        specimen_start_compiler(trial);
    if (!program || !trial_is(trial, "from", "binary"))
        return;
    state->binary = program_binary(program);
    if (state->binary->len == 0)
        scope_fail(trial->scope, ERROR_UNSUPPORTED, "the driver gives no binaries");
}

static void stage(Trial *trial) {
    renew(trial, trial_is(trial, "from", "cold") || trial_is(trial, "from", "link"));
}

static void build(Trial *trial) {
    const BuildState *state = trial->state;
    if (state->binary) {
        take_kernel(trial, program_from_binary(state->built, state->binary));
    } else if (trial_is(trial, "from", "link")) {
        cl_program units[] = {build_unit(trial, 1, false), build_unit(trial, 2, false)};
        take_kernel(trial, program_link(state->built, units, G_N_ELEMENTS(units)));
    } else {
        take_kernel(trial, build_unit(trial, 0, false));
    }
}

static void stage_unlaunched(Trial *trial) {
    renew(trial, true);
    take_kernel(trial, build_unit(trial, 0, false));
}

static void run(Trial *trial) {
    const BuildState *state = trial->state;
    specimen_enqueue(trial->scope, trial->queue, state->kernel, state->out, trial->seed);
}

static uint32_t expected(const Trial *trial, uint64_t item) {
    const BuildState *state = trial->state;
    return specimen_answer(state->specimen, trial->seed, item);
}

static void outputs(Trial *trial, Output outputs[MOST_OUTPUTS]) {
    const BuildState *state = trial->state;
    outputs[0] = (Output){"out", state->out, .words = SPECIMEN_ITEMS, .expected = expected};
}

#define SPECIMEN_BENCHMARK(stages)                                                                           \
    .revision = 1, .unit = UNIT_MS,                                                                          \
    .checks = "Every program that is built is run, and the host runs the same routines.",                    \
    .variant = &(const int){stages}, .state_size = sizeof(BuildState), .prepare = prepare,                   \
    .outputs = outputs

#define BUILD_BENCHMARK(size, contents, stages)                                                              \
    .id = "compile." size, .parameters = {{"from", WORDS("cold", "warm", "binary", "link")}},                \
    .summary = "building a " size " program",                                                                \
    .measures =                                                                                              \
        "The time to build " contents ". Cold: a live constant is new, so no cache can help and none "       \
        "need be deleted. Warm: the same source again. Binary: from its saved binary. Link: cold, "          \
        "in two units, by clCompileProgram and clLinkProgram.",                                              \
    .counts = "The host's time from creating the program until its kernel exists. What a driver puts off "   \
              "until a launch is compile.first_launch.",                                                     \
    .timer = TIMER_HOST, .unsupported = unsupported, .stage = stage, .launch = build, .collect = run,        \
    SPECIMEN_BENCHMARK(stages)

const Benchmark compile_small = {BUILD_BENCHMARK("small", "a kernel of one hash routine", SPECIMEN_SMALL)};
const Benchmark compile_medium = {BUILD_BENCHMARK(
    "medium",
    "a kernel of five routines: a hash, a matrix block, a sorting network, a long product and an interpreter",
    SPECIMEN_MEDIUM)};
const Benchmark compile_large = {BUILD_BENCHMARK(
    "large", "a kernel with five different copies of each of compile.medium's routines", SPECIMEN_LARGE)};

const Benchmark compile_first_launch = {
    .id = "compile.first_launch",
    .summary = "what a kernel's first launch costs more",
    .measures =
        "The work that a driver puts off until a newly built kernel is launched: loading it, or on some "
        "CPU runtimes generating its code. The program is compile.medium's, cold.",
    .counts = "The host's time for the first launch, less that for the second.",
    .timer = TIMER_FIRST,
    .stage = stage_unlaunched,
    .launch = run,
    SPECIMEN_BENCHMARK(SPECIMEN_MEDIUM),
};
