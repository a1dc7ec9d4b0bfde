#include "measure/engine.h"

#include "base/text.h"
#include "measure/launch.h"
#include "measure/native.h"
#include "measure/sampler.h"
#include "measure/settled.h"
#include "measure/soak.h"
#include "measure/tune.h"
#include "measure/turns.h"
#include "measure/untried.h"
#include "measure/verify.h"
#include "ocl/kernel_code.h"
#include <math.h>

// How one result's time is spent, in seconds.
typedef struct {
    double launch, search, sampling;
} Schedule;

static bool is_sweep(const Benchmark *benchmark) {
    return benchmark->parameters[0].numbers || benchmark->parameters[1].numbers;
}

// Long enough to dwarf a launch's overhead, and on a CPU the time that threads take to find their cores.
static double usual_launch_seconds(const Trial *trial) {
    if (device_is_cpu(trial->device) && trial->benchmark->cpu_launch_seconds > 0)
        return trial->benchmark->cpu_launch_seconds;
    if (trial->benchmark->launch_seconds > 0)
        return trial->benchmark->launch_seconds;
    if (device_is_cpu(trial->device))
        return is_sweep(trial->benchmark) ? 0.01 : 0.02;
    return is_sweep(trial->benchmark) ? 0.003 : 0.01;
}

static double usual_sampling_seconds(const Trial *trial) {
    if (is_sweep(trial->benchmark))
        return device_is_cpu(trial->device) ? 0.2 : 0.05;
    // What the host times is noisy for reasons that more samples don't cure.
    return trial->benchmark->timer == TIMER_DEVICE ? 0.25 : 0.15;
}

static Schedule schedule_for(const Trial *trial) {
    const Effort *effort = &trial->request->effort;
    const double launch = effort->launch_seconds == EFFORT_ENGINE_DECIDES ? usual_launch_seconds(trial)
                                                                          : effort->launch_seconds;
    const double sampling = effort_seconds(effort, effort->sampling);
    return (Schedule){fmin(launch, effort_seconds(effort, effort->longest_launch)),
                      effort_seconds(effort, effort->search),
                      sampling == EFFORT_ENGINE_DECIDES ? usual_sampling_seconds(trial) : sampling};
}

static uint64_t working_set_of(const Trial *trial) {
    return trial->working_set ? trial->working_set : trial->bytes_per_item * trial->size.items;
}

// Caches that drivers don't report reach 256 MB.
static void warn_of_cache(Trial *trial) {
    const uint64_t working_set = working_set_of(trial);
    const uint64_t known = device_is_cpu(trial->device) ? host_cache_bytes() : 0;
    const uint64_t cache = MAX(known > 0 ? known : 128 * MIB, trial->device->cache_bytes);
    if (trial->benchmark->bound == RESOURCE_MEMORY && working_set < 4 * cache)
        result_add_note(trial->result, "the working set is only %s, so part of it may fit in a cache",
                        text_bytes(working_set).text);
}

static void record_shape(Trial *trial) {
    Properties shape = shape_describe(&trial->space, trial->shape);
    properties_set(&shape, "items", INTEGER(trial->size.items));
    properties_set(&shape, "iterations", INTEGER(trial->size.iterations));
    if (working_set_of(trial) > 0)
        properties_set(&shape, "working_set_bytes", INTEGER(working_set_of(trial)));
    if (slices_of_launch(trial) > 1)
        properties_set(&shape, "slices", INTEGER(slices_of_launch(trial)));
    properties_update(&shape, trial->result->shape); // This is what the benchmark chose itself.
    properties_clear(&trial->result->shape);
    trial->result->shape = shape;
}

static void record_samples(Trial *trial, const Samples *samples) {
    double values[SAMPLER_MOST_SAMPLES];
    const EventVerdict verdict = launch_values(trial, samples->timings, samples->count, values);
    const char *complaint = timer_complaint(verdict);
    if (trial->benchmark->timer == TIMER_DELAY && verdict != EVENTS_GOOD) {
        scope_fail(trial->scope, ERROR_UNSUPPORTED, "only event times can measure it, and %s",
                   complaint ? complaint : "the host's clock can't confirm them");
        return;
    }
    if (trial->benchmark->annotate)
        trial->benchmark->annotate(trial, summarise(values, samples->count).median);
    if (trial->scope->error)
        return;
    result_set_samples(trial->result, values, samples->count);
    trial->result->verified = !trial->is_unverified;
    trial->result->details.timer = verdict == EVENTS_GOOD ? TIMED_BY_EVENTS : TIMED_BY_HOST;
    const double work = trial_work(trial);
    result_set_detail(trial->result, "work_per_launch",
                      work == floor(work) ? INTEGER(work) : REAL(result_figure(work)));
    if (complaint)
        result_add_note(trial->result, "timed by the host's clock: %s", complaint);
    if (trial->scope->finishes_early && verdict != EVENTS_GOOD)
        result_add_note(trial->result, "the driver's clFinish returns early, so each wait was for a marker");
    if (trial->request->effort.least_work) {
        trial->result->details.tiny = true;
        result_add_note(trial->result, "--size tiny checks answers; its figures say nothing about speed");
    } else {
        warn_of_cache(trial);
    }
}

static void record_sensors(Trial *trial, Reading reading, const Ceiling *ceiling) {
    if (trial->counted_mhz > 0)
        reading.clock_mhz = round(trial->counted_mhz);
    trial->result->details.sensors = reading_describe(reading);
    g_autofree char *shortfall = reading_explain_shortfall(reading, ceiling->clock_mhz);
    if (!shortfall || ceiling->value <= 0)
        return;
    const double share = result_summary(trial->result).median / ceiling->value;
    const bool is_clock_of_work = trial->session->nvml || trial->counted_mhz > 0 ||
                                  reading_shows_throttled_work(reading, ceiling->clock_mhz, share);
    if (is_clock_of_work && share < 0.97)
        result_add_note(trial->result, "%s", shortfall);
}

static void record_build(Trial *trial) {
    const CompiledProgram *build =
        trial->timed_kernel ? kernels_build_of(trial->session->kernels, trial->timed_kernel) : NULL;
    if (!build)
        return;
    trial->result->details.build_ms = result_figure(1e3 * build->seconds);
    if (trial->request->probes_cache)
        session_probe_cache(trial->session, build);
    if (!trial->request->skips_binary)
        kernel_code_describe(trial->scope, build->program, trial->request->binary_folder,
                             &trial->result->details.binary);
}

static void record_ceiling(Trial *trial, Ceiling ceiling) {
    if (ceiling.value <= 0)
        return;
    g_autofree char *excess = ceiling_explain_excess(&ceiling, result_summary(trial->result));
    trial->result->ceiling.value = result_figure(ceiling.value);
    trial->result->ceiling.exceeded = excess;
    text_set(&trial->result->ceiling.basis, "%s", ceiling.formula);
    if (excess)
        result_add_note(trial->result, "%s", excess);
}

static DataPath path_of(const Benchmark *benchmark) {
    if (benchmark->bound == RESOURCE_MEMORY)
        return PATH_DEVICE_MEMORY;
    // The other rates of bytes that the host times are all those of transfers.
    return benchmark->timer == TIMER_HOST ? PATH_HOST_MEMORY : PATH_ANY;
}

// As with a ceiling, the figure is never lowered to fit. But it isn't verified, although its answers were
// right.
static void hold_against_possible(Trial *trial) {
    Result *result = trial->result;
    if (trial->may_copy_nothing || (result->ceiling.value > 0 && !result->ceiling.exceeded))
        return;
    g_autofree char *excess = possible_explain_excess(&trial->session->host_limits, path_of(trial->benchmark),
                                                      trial->benchmark->unit, result->value);
    if (!excess)
        return;
    result->verified = false;
    result_add_note(result,
                    "this figure is impossible: %s. The driver probably says that work is done before it is",
                    excess);
}

// A value that leaves nothing worth another build; 0 if the ceiling is unknown or may be too low to stop at.
static double good_enough(const Ceiling *ceiling, const Native *native) {
    if (native)
        return 0.93 * native_estimate(native);
    if (ceiling->basis == BASIS_MEMORY_BUS)
        return 0.95 * ceiling->value; // refreshing takes most of the rest
    return ceiling->basis == BASIS_MEASURED_CLOCK ? 0.975 * ceiling->value : 0;
}

// Without a native loop to stop at, a CPU's search is sure to try the shapes next to its start.
static bool builds_neighbours(const Trial *trial) {
    return trial->request->effort.is_rehearsal && device_is_cpu(trial->device) &&
           !native_exists(trial->benchmark->bound, trial->traffic);
}

static bool take_samples(Trial *trial, Native *native, double seconds, double start, Samples *samples) {
    const Workload alone = launch_workload(trial);
    const Workload workload = native ? native_alternating_with(native, &alone) : alone;
    if (trial->request->effort.sustained)
        return soak_run(trial, start + seconds - host_now(), samples);
    if (trial->request->in_turns)
        return turns_sample(trial, samples);
    if (trial->request->effort.samples > 0)
        return sampler_take(&workload, trial->size, (size_t)trial->request->effort.samples, samples);
    seconds *= native ? 2 : 1;
    if (trial->calibrated_seconds == 0 && !trial->is_warm)
        return sampler_run(&workload, trial->size, seconds, samples);
    *samples = trial->early_samples;
    // A CPU's clock has long risen by now, so there a quicker launch would only be noise.
    return sampler_run_after(&workload, trial->size, seconds,
                             device_is_cpu(trial->device) ? 0 : trial->calibrated_seconds, samples);
}

static bool is_set_by_board(Resource bound) {
    return bound == RESOURCE_MEMORY || bound == RESOURCE_LINK || bound == RESOURCE_LINK_BOTH_WAYS;
}

static void attempt(Trial *trial) {
    const Benchmark *benchmark = trial->benchmark;
    const Schedule schedule = schedule_for(trial);
    const double start = host_now();
    Scope *scope = trial->scope;

    const char *lack = benchmark->unsupported ? benchmark->unsupported(trial) : NULL;
    if (lack)
        scope_fail(scope, ERROR_UNSUPPORTED, "%s", lack);
    if (!scope->error)
        benchmark->prepare(trial);
    if (scope->error)
        return;
    settled_shape_assume(trial);
    if (trial->request->in_turns)
        session_await_turn(trial->session, &(Turn){0});

    Ceiling ceiling = ceiling_of(&trial->session->hardware, benchmark->bound);
    g_autoptr(Native) native = device_is_cpu(trial->device) && trial->request->effort.native_loop
                                   ? native_new(benchmark->bound, trial->traffic, schedule.launch)
                                   : NULL;
    tune(trial, (Goal){schedule.launch, start + schedule.search, good_enough(&ceiling, native),
                       builds_neighbours(trial)});
    if (scope->error)
        return;

    trial->is_settled = true;
    const ProcessorTime before = host_processor_time();
    SensorMark mark = session_mark_sensors(trial->session);
    Samples samples;
    if (!take_samples(trial, native, schedule.sampling, start, &samples))
        return;
    const Reading reading = session_read_sensors(trial->session, &mark);
    if (is_set_by_board(benchmark->bound)) {
        session_read_board(trial->session);
        ceiling = ceiling_of(&trial->session->hardware, benchmark->bound);
    }
    verify_last_launch(trial);
    if (!scope->error)
        record_samples(trial, &samples);
    if (scope->error)
        return;

    record_ceiling(trial, native ? native_ceiling(native, samples.count) : ceiling);
    hold_against_possible(trial);
    record_sensors(trial, reading, &ceiling);
    g_autofree char *other_work =
        trial->request->in_turns ? NULL : session_other_work(trial->session, before);
    if (other_work)
        result_add_note(trial->result, "%s", other_work);
    record_build(trial);
}

// Lowers the allowance after a refusal. False if there is nothing left to give up.
static bool ask_for_less(const Trial *trial, Allowance *allowance, int largest_group) {
    const ErrorCode code = (ErrorCode)trial->scope->error->code;
    // OpenCL doesn't say how long a group may pause, so a wait that ran out is no fault of the driver's. In
    // turns, another form on one side would be other work.
    if (code == ERROR_STALLED && !allowance->has_stalled && !trial->request->in_turns) {
        allowance->has_stalled = true;
        return true;
    }
    // Not every kernel of a benchmark runs in the shape's groups.
    const Refusal refusal = trial->scope->refusal;
    const int group = refusal.group ? (int)refusal.group : trial_axis(trial, "group");
    // CL_OUT_OF_RESOURCES is put down to the group until even a group of 1 gets it, and then to memory.
    const bool memory_suspected = allowance->buffer_bytes != UINT64_MAX;
    if (group > 1 && group <= allowance->group &&
        (code == ERROR_GROUP || (code == ERROR_RESOURCES && !memory_suspected))) {
        allowance->group = group - 1;
        allowance->group_is_stated = refusal.is_stated;
        return true;
    }
    // In turns, the other process may hold the memory, and smaller buffers on one side would be other work.
    if ((code != ERROR_MEMORY && code != ERROR_RESOURCES) || trial->granted_bytes == 0 ||
        trial->request->in_turns)
        return false;
    if (code == ERROR_RESOURCES && !memory_suspected)
        allowance->group = largest_group;
    allowance->buffer_bytes = trial->granted_bytes / 2;
    return allowance->buffer_bytes >= MIB;
}

static Status status_of(const Scope *scope) {
    switch (scope->error->code) {
    case ERROR_WRONG:
        return STATUS_WRONG;
    case ERROR_STOPPED:
        return STATUS_SKIPPED;
    case ERROR_UNSUPPORTED:
    case ERROR_SHAPE:
        return STATUS_UNSUPPORTED;
    default:
        return scope->refusal.is_stated ? STATUS_UNSUPPORTED : STATUS_FAILED;
    }
}

static void note_limits(Trial *trial, int largest_group) {
    const Allowance allowance = trial->allowance;
    if (allowance.group < largest_group && allowance.group_is_stated)
        result_add_note(trial->result, "a kernel allows groups of at most %d", allowance.group);
    else if (allowance.group < largest_group)
        result_add_note(trial->result, "the driver refused groups of %d, so smaller ones were used",
                        allowance.group + 1);
    if (allowance.has_stalled)
        result_add_note(trial->result, "this is a second attempt: in the first, a group waited in vain");
    if (trial->device->most_groups > 0 && trial->timed_kernel)
        result_add_note(trial->result,
                        "the driver takes %s groups at once, so any larger launch was made in parts",
                        text_count(trial->device->most_groups).text);
}

Result *engine_new_result(const Benchmark *benchmark, const Request *request) {
    const bool is_load = request->effort.sustained;
    Result *result = result_new(is_load ? SOAK_ID : benchmark->id, benchmark->revision,
                                is_load ? PROPERTIES({"load", TEXT(benchmark->id)}) : (Properties){0},
                                unit_name(benchmark->unit));
    properties_update(&result->params, request->params);
    return result;
}

Result *engine_measure(Session *session, const Benchmark *benchmark, const Request *request) {
    const int largest_group = (int)MIN(session->device->largest_group, INT_MAX);
    Allowance allowance = {largest_group, UINT64_MAX};
    session->device->is_code_compared = *request->binary_folder;
    for (;;) {
        g_autoptr(Result) result = engine_new_result(benchmark, request);
        g_autoptr(Trial) trial = trial_new(session, benchmark, request, allowance, result);
        attempt(trial);
        const GError *error = trial->scope->error;
        // A soak that has begun is never begun again.
        if (error && result->details.timeline.count == 0 &&
            (session_learn_group_count(session, trial->scope->refusal.groups) ||
             (ask_for_less(trial, &allowance, largest_group) && session_is_alive(session)))) {
            trial_log(trial, "%s; trying again with less", error->message);
            continue;
        }
        note_limits(trial, largest_group);
        if (error)
            result_set_reason(result, status_of(trial->scope), error->message);
        result->details.refused = error && error->code == ERROR_INPUT;
        if (error && (error->code == ERROR_INPUT || error->code == ERROR_SYSTEM))
            untried_withdraw(result);
        session->lacked_memory = error && (error->code == ERROR_MEMORY || error->code == ERROR_RESOURCES ||
                                           error->code == ERROR_SYSTEM);
        // A wrong result keeps its shape too, so that --shapes-from reproduces it.
        if (!error || error->code == ERROR_WRONG)
            record_shape(trial);
        // A driver that has gone wrong may well crash as its objects are released.
        if (status_is_finding(result->status))
            session_show_progress(session, result);
        return g_steal_pointer(&result);
    }
}
