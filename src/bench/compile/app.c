// compile.app: the application kernels as programs to build.
#include "bench/compile/specimen.h"
#include "bench/registry.h"
#include "measure/launch.h"
#include "measure/tune.h"

typedef struct {
    const Benchmark *application;
    Request *request;
    Result *result;
    Trial *inner; // a trial of the application's least work, which builds its program and checks it
} AppBuildState;

static void release_inner(void *data) {
    AppBuildState *state = data;
    g_clear_pointer(&state->inner, trial_free);
    g_clear_pointer(&state->request, request_free);
    g_clear_pointer(&state->result, result_free);
}

static void stage(Trial *trial) {
    AppBuildState *state = trial->state;
    const Benchmark *application = state->application;
    release_inner(state);
    session_kernels(trial->session, trial->benchmark); // releases the application's
    // The least work is to build a program that the driver's cache knows.
    const uint32_t salt = trial_is(trial, "from", "cold") ? (uint32_t)trial_sized(trial, 0, trial->seed) : 0;
    g_autofree char *options = g_strdup_printf("-DSALT=%uu %s", salt, trial->request->build_options);
    state->request = request_new(effort_of_run(true, false));
    request_set_bytes(&state->request->build_options, options);
    const Parameter *parameter = application->parameters;
    if (parameter->name)
        properties_set(&state->request->params, parameter->name, TEXT(parameter->words[0]));
    state->result = record_new(&result_type);
    state->inner = trial_new(trial->session, application, state->request, trial->allowance, state->result);
    const char *lack = application->unsupported ? application->unsupported(state->inner) : NULL;
    if (lack)
        scope_fail(trial->scope, ERROR_UNSUPPORTED, "%s", lack);
    else
        application->prepare(state->inner);
    scope_finish(state->inner->scope);
    scope_take_error(trial->scope, state->inner->scope);
}

static void prepare(Trial *trial) {
    AppBuildState *state = scope_own(trial->scope, trial->state, release_inner);
    g_autofree char *id = g_strconcat("app.", properties_text(trial->request->params, "program"), NULL);
    state->application = registry_find(id);
    if (trial_is(trial, "from", "cold"))
        specimen_start_compiler(trial);
}

static void build(Trial *trial) {
    const AppBuildState *state = trial->state;
    tune(state->inner, (Goal){0});
    scope_take_error(trial->scope, state->inner->scope);
}

static void run_and_check(Trial *trial) {
    const AppBuildState *state = trial->state;
    const Workload workload = launch_workload(state->inner);
    Timing timing;
    workload.launch(workload.self, state->inner->size, &timing);
    scope_take_error(trial->scope, state->inner->scope);
}

const Benchmark compile_app = {
    .id = "compile.app",
    .revision = 2,
    .unit = UNIT_MS,
    .parameters = {{"program", WORDS("fft", "md", "pathtrace", "hash", "lattice")},
                   {"from", WORDS("cold", "warm")}},
    .summary = "building the application kernels",
    .measures = "The time to build the program of an app benchmark. Cold: it has one more small kernel with "
                "a new constant, so no cache knows it. Warm: the same source again.",
    .counts = "The host's time from creating the program until its kernels exist.",
    .checks =
        "Every program that is built is run at its tiny size, and checked as that benchmark checks a launch.",
    .timer = TIMER_HOST,
    .state_size = sizeof(AppBuildState),
    .prepare = prepare,
    .stage = stage,
    .launch = build,
    .check = run_and_check,
};
