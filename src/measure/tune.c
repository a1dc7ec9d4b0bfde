#include "measure/tune.h"

#include "base/text.h"
#include "measure/configurations.h"
#include "measure/launch.h"
#include "measure/search.h"
#include <float.h>
#include <math.h>
#include <string.h>

// Shapes are compared on launches of this share of the final length.
static const double SEARCH_LAUNCH_SHARE = 0.35;

// Smaller gains than these are noise. A CPU is shared with everything else that the machine does.
static const double LEAST_GAIN = 0.003, LEAST_GAIN_ON_CPU = 0.05;

// Together they take about as long as one build.
enum { SECOND_LOOKS_ON_CPU = 5 };

// A saved size is given up only if it would make a launch longer than this.
static const double LONGEST_LAUNCH = 0.15;

// A candidate that takes this many times as long as the best so far is stopped.
static const double HOPELESS_SLOWDOWN = 3;

// A shortlist gets this share of the user's time budget.
static const double SHORTLIST_BUDGET_SHARE = 0.35;

typedef struct {
    Trial *trial;
    double launch_seconds;
    int candidates;          // the length of the shortlist, or 0 if the benchmark has axes
    double quickest_seconds; // of any launch of a candidate that worked, or 0
    bool any_worked;
    GArray *attempts; // in the order in which they were made
    Timing latest;    // The quickest launch of the last shape that was tried, at the trial's size.
} Tuner;

// A shortlist is searched as a space with one axis, whose values are the candidates' indices.
static int candidate_of(Shape shape) {
    return shape.at[0];
}

static void configure(Trial *trial, Shape shape) {
    if (trial->benchmark->shortlist)
        trial->candidate = candidate_of(shape);
    else
        trial->shape = shape;
    trial->limits = (SizeLimits){1, {1, 1}};
    if (trial->benchmark->configure)
        trial->benchmark->configure(trial);
    SizeLimits *limits = &trial->limits;
    if (limits->granule > limits->most.items)
        scope_fail(trial->scope, ERROR_SHAPE, "one work-group needs more memory than there is");
    // Equal shares for the compute units shorten a launch's tail. If their count is untrue, that is all it
    // costs.
    const uint64_t spread = limits->granule * MAX(trial->device->compute_units, 1);
    if (!trial->request->effort.least_work && spread <= limits->most.items / 4)
        limits->granule = spread;
}

static bool fits(Trial *trial, Shape shape) {
    scope_forgive(trial->scope, ERROR_SHAPE);
    configure(trial, shape);
    return !g_error_matches(trial->scope->error, CLDYNO_ERROR, ERROR_SHAPE);
}

// Lowers a shape that doesn't fit until it does: by a step down any one axis, or failing that, down all of
// them, and so on. False if even the smallest shape doesn't fit.
static bool shrink_to_fit(Trial *trial, Shape *shape) {
    for (;;) {
        const Shape from = *shape;
        for (int axis = 0; axis < trial->space.count; axis++) {
            Shape lower = from;
            if (lower.at[axis]-- == 0)
                continue;
            if (fits(trial, lower)) {
                *shape = lower;
                return true;
            }
            shape->at[axis]--;
        }
        if (memcmp(&from, shape, sizeof from) == 0)
            return false;
        if (fits(trial, *shape))
            return true;
    }
}

// Configures the wanted shape, or if that is too large for the device, the nearest smaller one.
static void configure_within_limits(Trial *trial, Shape wanted) {
    Shape shape = wanted;
    if (fits(trial, shape) || trial->benchmark->shortlist || !shrink_to_fit(trial, &shape))
        return;
    // Axes that weren't the cause go back up.
    for (int axis = 0; axis < trial->space.count; axis++) {
        for (Shape higher = shape; ++higher.at[axis] <= wanted.at[axis] && fits(trial, higher);)
            shape = higher;
    }
    fits(trial, shape);
}

// Finds a size that takes about `launch_seconds`, and keeps the quickest launch of it, for other work only
// ever slows one. Short launches can afford more tries.
static bool time_scaled(Trial *trial, double launch_seconds, Timing *timing) {
    enum { MOST_REPEATS = 6 };
    // After a build, a CPU driver's threads often share a core for the first few launches.
    const double repeat_seconds = (device_is_cpu(trial->device) ? 3 : 1) * launch_seconds;
    const Workload workload = launch_workload(trial);
    Size size = {0};
    bool worked = calibrate(&workload, trial->limits, launch_seconds, &size, timing);
    for (int repeat = 1;
         worked && repeat <= MOST_REPEATS && repeat * (timing->host + timing->checking) < repeat_seconds;
         repeat++)
        worked = calibrate_repeat(&workload, size, timing);
    trial->size = size;
    return worked;
}

// A candidate has only one size. It gets three launches, or one if that takes more than a second.
static bool time_candidate(Tuner *tuner, Timing *timing) {
    enum { MOST_LAUNCHES = 3 };
    Trial *trial = tuner->trial;
    const Workload workload = launch_workload(trial);
    trial->launch_limit = HOPELESS_SLOWDOWN * tuner->quickest_seconds;
    bool worked = workload.launch(workload.self, trial->limits.most, timing);
    for (int launches = 1; worked && launches < MOST_LAUNCHES && timing->host <= 1; launches++)
        worked = calibrate_repeat(&workload, trial->limits.most, timing);
    trial->launch_limit = 0;
    if (worked && (!tuner->any_worked || timing->host < tuner->quickest_seconds))
        tuner->quickest_seconds = timing->host;
    return worked;
}

static bool has_configurations(const Trial *trial) {
    return trial->benchmark->shortlist && trial->benchmark->shortlist->places;
}

// A configuration's first launch may include compiling, so there is always another, and there are more for as
// long as it might win. Event times that are only too short to confirm still tell configurations apart best.
static void time_configuration(Tuner *tuner, Attempt *attempt) {
    enum { MOST_REPEATS = 5 };
    static const double CONTENDING = 1.3, LONGEST_REPEATS = 0.25;
    Trial *trial = tuner->trial;
    const Workload workload = launch_workload(trial);
    Timing timing;
    bool worked = workload.launch(workload.self, trial->limits.most, &timing);
    for (int repeats = 0; worked && repeats < MOST_REPEATS; repeats++) {
        const bool may_win =
            tuner->quickest_seconds == 0 || timing.host < CONTENDING * tuner->quickest_seconds;
        if (repeats > 0 && (!may_win || repeats * timing.host > LONGEST_REPEATS))
            break;
        worked = calibrate_repeat(&workload, trial->limits.most, &timing);
    }
    if (!worked)
        return;
    if (tuner->quickest_seconds == 0 || timing.host < tuner->quickest_seconds)
        tuner->quickest_seconds = timing.host;
    const bool has_events = !timer_runs_slow(&trial->pace) &&
                            !timer_complaint(timer_judge(&timing, 1, (double)trial->tick_nanoseconds * 1e-9));
    attempt->seconds = has_events ? timing.device : timing.host;
    attempt->value = unit_value(trial->benchmark->unit, trial_work(trial), attempt->seconds);
}

// Whether another shape has worked or may yet. Shapes on axes are too alike to hope for more from the next.
static bool is_dispensable(const Tuner *tuner, Shape shape) {
    const int tried = has_configurations(tuner->trial) ? (int)tuner->attempts->len : candidate_of(shape);
    return tuner->any_worked || tried + 1 < tuner->candidates;
}

static void announce_shape(const Session *session, const char *name) {
    if (session->announce_shape)
        session->announce_shape(name, session->listener);
}

// If the driver crashes or hangs on a shape that was announced, the request comes again with that as fatal.
static Attempt try_shape(Tuner *tuner, Shape shape, const char *name) {
    Trial *trial = tuner->trial;
    Attempt attempt = {shape};
    Timing *timing = &tuner->latest;
    announce_shape(trial->session, is_dispensable(tuner, shape) ? name : "");
    if (properties_find(trial->request->fatal_shapes, name))
        scope_fail(trial->scope, ERROR_SHAPE, "%s", properties_text(trial->request->fatal_shapes, name));
    else
        configure(trial, shape);
    if (!trial->scope->error && has_configurations(trial))
        time_configuration(tuner, &attempt);
    else if (!trial->scope->error &&
             (tuner->candidates ? time_candidate(tuner, timing)
                                : time_scaled(trial, tuner->launch_seconds * SEARCH_LAUNCH_SHARE, timing)))
        launch_values(trial, timing, 1, &attempt.value);
    if (trial->scope->error) {
        attempt.reason = g_strdup(trial->scope->error->message);
        attempt.code = (ErrorCode)trial->scope->error->code;
    }
    announce_shape(trial->session, "");
    return attempt;
}

static char *name_shape(const Trial *trial, Shape shape) {
    const Shortlist *shortlist = trial->benchmark->shortlist;
    g_auto(Properties) values =
        shortlist ? shortlist->label(trial, candidate_of(shape)) : shape_describe(&trial->space, shape);
    if (!shortlist || has_configurations(trial))
        return properties_to_pairs(values);
    g_auto(Texts) words = {0};
    foreach (label, values)
        list_add(&words, value_to_word(label.value));
    return texts_join(words, " ");
}

static void log_attempt(const Tuner *tuner, const Attempt *attempt, const char *name, double seconds) {
    const Trial *trial = tuner->trial;
    if (attempt->reason)
        trial_log(trial, "%s: %.*s", name, (int)strcspn(attempt->reason, "\n"), attempt->reason);
    else if (tuner->candidates && trial->benchmark->unit == UNIT_MS)
        trial_log(trial, "%s: %s", name, text_duration(attempt->value).text);
    else
        trial_log(trial, "%s: %s %s (tried in %s ms)", name, text_figure(attempt->value).text,
                  unit_name(trial->benchmark->unit), text_count((uint64_t)(1e3 * seconds)).text);
}

static Attempt try_and_log(Tuner *tuner, Shape shape, const char *name) {
    const double start = host_now();
    const Attempt attempt = try_shape(tuner, shape, name);
    log_attempt(tuner, &attempt, name, host_now() - start);
    return attempt;
}

// Clears the error if the search can go on without this shape. A wrong answer from any shape is the result.
// So is a refusal of the first shape on axes, which the engine answers with a smaller allowance.
static bool pass_over_shape(const Tuner *tuner, const char *name) {
    Scope *scope = tuner->trial->scope;
    if (scope_forgive(scope, ERROR_SHAPE) || scope_forgive(scope, ERROR_STALLED))
        return true;
    if (!tuner->any_worked)
        return false;
    if (scope_forgive(scope, ERROR_BUILD)) {
        result_add_note(tuner->trial->result, "the compiler refused the shape %s; --dump saves its log",
                        name);
        return true;
    }
    return scope_forgive(scope, ERROR_GROUP) || scope_forgive(scope, ERROR_RESOURCES);
}

// The same for a candidate. Each needs other features and other buffers, so one's refusal says nothing of the
// next. If none works, the last one's error is the result.
static bool pass_over_candidate(const Tuner *tuner, Shape shape) {
    Scope *scope = tuner->trial->scope;
    const ErrorCode code = (ErrorCode)scope->error->code;
    return code != ERROR_WRONG && code != ERROR_DRIVER && is_dispensable(tuner, shape) &&
           scope_forgive(scope, code);
}

static bool score_shape(void *self, Shape shape, double *score) {
    Tuner *tuner = self;
    g_autofree char *name = name_shape(tuner->trial, shape);
    const Attempt attempt = try_and_log(tuner, shape, name);
    g_array_append_val(tuner->attempts, attempt);
    if (g_error_matches(tuner->trial->scope->error, CLDYNO_ERROR, ERROR_STALLED))
        result_add_note(tuner->trial->result, "the search went on without %s: %s", name, attempt.reason);
    if (attempt.reason)
        return tuner->candidates ? pass_over_candidate(tuner, shape) : pass_over_shape(tuner, name);
    tuner->any_worked = true;
    *score = unit_more_is_better(tuner->trial->benchmark->unit) ? attempt.value : 1 / attempt.value;
    return true;
}

static bool has_choice(const Space *space) {
    for (int axis = 0; axis < space->count; axis++)
        if (space->axes[axis].count > 1)
            return true;
    return false;
}

// `search` says when to stop. The winner is the space's start if there is no choice.
static Shape find_fastest(Tuner *tuner, const Space *space, ShapeSearch search) {
    Shape best = space->start;
    search.score = score_shape;
    search.self = tuner;
    search.now = host_now;
    if (has_choice(space))
        search_shapes(&search, space, &best);
    return best;
}

static Shape adopt_saved_shape(Trial *trial) {
    Space *space = &trial->space;
    for (int axis = 0; axis < space->count; axis++) {
        const char *name = space->axes[axis].name;
        if (!properties_find(trial->request->shape, name)) {
            if (space->axes[axis].formerly)
                space_start_at(space, name, space->axes[axis].formerly);
            continue;
        }
        const double saved = properties_number(trial->request->shape, name);
        space_start_at(space, name, (int)fmin(fmax(saved, 0), INT_MAX));
        if (shape_value(space, space->start, name) != saved)
            result_add_note(trial->result, "the saved shape's %s, %g, can't be used here; it is %d", name,
                            saved, shape_value(space, space->start, name));
    }
    return space->start;
}

static uint64_t saved_limit(const Trial *trial, const char *key, uint64_t least, uint64_t most) {
    return (uint64_t)fmin(fmax(properties_number(trial->request->shape, key), (double)least), (double)most);
}

// On a GPU that is known to be shared, the wait for a turn may hide the loop, and the driver isn't accused.
static void report_constant_time(Trial *trial) {
    static const char finding[] = "the answers are right, but time doesn't grow with the iterations";
    g_autofree char *other_work =
        device_is_cpu(trial->device) ? NULL : session_other_work(trial->session, host_processor_time());
    scope_fail(trial->scope, other_work ? ERROR_STOPPED : ERROR_WRONG, "%s: %s", finding,
               other_work ? other_work : "the loop isn't being run");
}

static bool was_tried_last(const Tuner *tuner, Shape shape) {
    if (tuner->attempts->len == 0)
        return false;
    const Attempt *last = &g_array_index(tuner->attempts, Attempt, tuner->attempts->len - 1);
    return !last->reason && memcmp(&last->shape, &shape, sizeof shape) == 0;
}

static void find_size(const Tuner *tuner) {
    Trial *trial = tuner->trial;
    double launch_seconds = tuner->launch_seconds;
    const Workload launches = launch_workload(trial);
    Recorder recorder = {&launches};
    const Workload workload = sampler_recording(&recorder);
    SizeLimits limits = trial->limits;
    if (properties_number(trial->request->shape, "items") > 0) {
        // Even a saved size is approached from below: this driver may be much slower than that one was.
        limits.most = (Size){saved_limit(trial, "items", limits.granule, limits.most.items),
                             saved_limit(trial, "iterations", 1, limits.most.iterations)};
        launch_seconds = LONGEST_LAUNCH;
        if (trial->request->is_repeat) {
            trial->size = (Size){limits.most.items / limits.granule * limits.granule, limits.most.iterations};
            return;
        }
    }
    const bool goes_on = was_tried_last(tuner, trial->shape);
    Size size = goes_on ? trial->size : (Size){0};
    Timing timing = tuner->latest;
    bool scales = true;
    if ((goes_on ? calibrate_further : calibrate)(&workload, limits, launch_seconds, &size, &timing) &&
        trial->benchmark->loops && calibrate_check_scaling(&workload, limits, size, timing, &scales) &&
        !scales)
        report_constant_time(trial);
    trial->size = size;
    trial->calibrated_seconds = timing.host;
    // Checking a loop repeats the launch back to back, as sampling does. On a CPU that is too soon after the
    // build, and a native loop must alternate with every sample.
    if (trial->benchmark->loops && !device_is_cpu(trial->device))
        sampler_keep_repeats(&recorder, size, &trial->early_samples);
}

// Three groups and three iterations are the least that tell a first, a middle and a last apart.
static Size least_size(SizeLimits limits) {
    return (Size){MIN(3, limits.most.items / limits.granule) * limits.granule,
                  MIN(3, limits.most.iterations)};
}

static Shape choose_shape(Tuner *tuner, Goal goal) {
    Trial *trial = tuner->trial;
    if (trial->request->shape.count > 0)
        return adopt_saved_shape(trial);
    // As nothing can beat the start, this search tries just the shapes next to it.
    if (goal.builds_neighbours)
        return find_fastest(tuner, &trial->space, (ShapeSearch){.deadline = INFINITY, .least_gain = DBL_MAX});
    if (trial->request->effort.least_work)
        return trial->space.start;
    return find_fastest(
        tuner, &trial->space,
        (ShapeSearch){.deadline = goal.deadline,
                      .good_enough = goal.good_enough,
                      .least_gain = device_is_cpu(trial->device) ? LEAST_GAIN_ON_CPU : LEAST_GAIN,
                      .exhaustive = trial->request->effort.every_shape,
                      .second_looks =
                          device_is_cpu(trial->device) && goal.good_enough > 0 ? SECOND_LOOKS_ON_CPU : 0});
}

static Attempt try_configuration(void *self, int candidate) {
    Tuner *tuner = self;
    g_autofree char *name = name_shape(tuner->trial, (Shape){{candidate}});
    const Attempt attempt = try_and_log(tuner, (Shape){{candidate}}, name);
    tuner->any_worked |= !attempt.reason;
    // A mistake in the file is one in every configuration.
    if (attempt.reason && attempt.code != ERROR_INPUT && attempt.code != ERROR_SYSTEM)
        scope_forgive(tuner->trial->scope, attempt.code);
    return attempt;
}

// The time limit starts here, not with the trial, for loading an input may have taken any time.
static Shape choose_candidate(Tuner *tuner) {
    Trial *trial = tuner->trial;
    const Shortlist *shortlist = trial->benchmark->shortlist;
    tuner->candidates =
        trial->request->shape.count > 0 && shortlist->adopt_saved(trial) ? 1 : shortlist->list(trial);
    const double budget = trial->request->effort.budget_seconds;
    const double deadline = budget > 0 ? host_now() + SHORTLIST_BUDGET_SHARE * budget : INFINITY;
    if (has_configurations(trial) && tuner->candidates > 1)
        return (Shape){{configurations_search(&(ConfigurationSearch){
            trial, tuner->candidates, deadline, tuner->attempts, try_configuration, tuner})}};
    // A rehearsal builds every candidate, for all of them will race.
    if (trial->request->effort.least_work && !trial->request->effort.is_rehearsal)
        return (Shape){{0}};
    const Space indices = {.axes = {{"candidate", .count = tuner->candidates}}, .count = 1};
    return find_fastest(tuner, &indices,
                        (ShapeSearch){.deadline = deadline, .exhaustive = true, .scores_once = true});
}

// The result's details get each candidate's value or reason.
static void record_candidates(const Tuner *tuner) {
    Trial *trial = tuner->trial;
    for (unsigned i = 0; i < tuner->attempts->len; i++) {
        const Attempt *attempt = &g_array_index(tuner->attempts, Attempt, i);
        Properties entry = trial->benchmark->shortlist->label(trial, candidate_of(attempt->shape));
        if (attempt->reason)
            properties_set(&entry, "reason", TEXT(attempt->reason));
        else
            properties_set(&entry, unit_name(trial->benchmark->unit), REAL(result_figure(attempt->value)));
        if (attempt->reason && attempt->code == ERROR_WRONG && has_configurations(trial))
            properties_set(&entry, "status", TEXT(status_names[STATUS_WRONG]));
        if (!attempt->reason && attempt->seconds > 0)
            properties_set(&entry, "ms", REAL(result_figure(1e3 * attempt->seconds)));
        list_add(&trial->result->details.tried, entry);
    }
    trial->benchmark->shortlist->record(trial);
}

static void clear_attempt(void *attempt) {
    g_free(((Attempt *)attempt)->reason);
}

void tune(Trial *trial, Goal goal) {
    const Benchmark *benchmark = trial->benchmark;
    g_autoptr(GArray) attempts = g_array_new(FALSE, FALSE, sizeof(Attempt));
    g_array_set_clear_func(attempts, clear_attempt);
    Tuner tuner = {trial, goal.launch_seconds, .attempts = attempts};
    const Shape shape = benchmark->shortlist ? choose_candidate(&tuner) : choose_shape(&tuner, goal);
    if (!trial->scope->error)
        configure_within_limits(trial, shape);
    if (tuner.candidates > 0)
        record_candidates(&tuner);
    if (trial->scope->error)
        return;
    if (trial->request->effort.least_work || !benchmark->configure || benchmark->shortlist)
        trial->size = least_size(trial->limits);
    else
        find_size(&tuner);
}
