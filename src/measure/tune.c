#include "measure/tune.h"

#include "base/text.h"
#include "measure/launch.h"
#include "measure/search.h"
#include <math.h>
#include <string.h>

// Shapes are compared on launches of this share of the final length.
static const double SEARCH_LAUNCH_SHARE = 0.35;

// Smaller gains than these are noise. A CPU is shared with everything else that the machine does.
static const double LEAST_GAIN = 0.003, LEAST_GAIN_ON_CPU = 0.05;

// A saved size is given up only if it would make a launch longer than this.
static const double LONGEST_LAUNCH = 0.15;

typedef struct {
    Trial *trial;
    double launch_seconds;
    bool any_worked;
} Tuning;

static void configure(Trial *trial, Shape shape) {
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
    if (!trial->settings->tiny && spread <= limits->most.items / 4)
        limits->granule = spread;
}

static double value_of_shape(Trial *trial, Shape shape, double launch_seconds) {
    enum { MOST_REPEATS = 6 };
    const Workload workload = launch_workload(trial);
    Size size = {0};
    Timing timing;
    configure(trial, shape);
    if (trial->scope->error || !calibrate(&workload, trial->limits, launch_seconds, &size, &timing))
        return 0;
    // The quickest launch counts, for other work only ever slows one. Short launches can afford more tries.
    for (int repeat = 0; repeat < MOST_REPEATS && (repeat + 1) * timing.host < launch_seconds; repeat++)
        if (!calibrate_repeat(&workload, size, &timing))
            return 0;
    double value;
    launch_values(trial, &timing, 1, &value);
    return value;
}

// Whether the search can go on without this shape. A wrong answer from any shape is the result, and so is
// a refusal of the first, which the engine answers with a smaller allowance.
static bool can_do_without(Tuning *tuning, const char *shape_text) {
    Scope *scope = tuning->trial->scope;
    if (scope_forgive(scope, ERROR_SHAPE))
        return true;
    if (!tuning->any_worked)
        return false;
    if (scope_forgive(scope, ERROR_BUILD)) {
        result_add_note(tuning->trial->result, "the compiler refused the shape %s; --dump saves its log",
                        shape_text);
        return true;
    }
    return scope_forgive(scope, ERROR_GROUP) || scope_forgive(scope, ERROR_RESOURCES);
}

static bool score_shape(void *self, Shape shape, double *score) {
    Tuning *tuning = self;
    Trial *trial = tuning->trial;
    const Unit unit = trial->benchmark->unit;
    const double start = host_now();
    const double value = value_of_shape(trial, shape, tuning->launch_seconds * SEARCH_LAUNCH_SHARE);
    g_autoptr(json_t) values = shape_to_json(&trial->space, shape);
    g_autofree char *text = json_to_pairs(values);
    const GError *error = trial->scope->error;
    if (error) {
        trial_log(trial, "%s: %.*s", text, (int)strcspn(error->message, "\n"), error->message);
        return can_do_without(tuning, text);
    }
    trial_log(trial, "%s: %s %s (tried in %s ms)", text, text_figure(value).text, unit_name(unit),
              text_count((uint64_t)(1e3 * (host_now() - start))).text);
    tuning->any_worked = true;
    *score = unit_more_is_better(unit) ? value : 1 / value;
    return true;
}

static bool has_choice(const Space *space) {
    for (int axis = 0; axis < space->count; axis++)
        if (space->axes[axis].count > 1)
            return true;
    return false;
}

static Shape search(Trial *trial, Goal goal) {
    Shape best = trial->space.start;
    Tuning tuning = {trial, goal.launch_seconds, false};
    const Search search = {.score = score_shape,
                           .self = &tuning,
                           .now = host_now,
                           .deadline = goal.deadline,
                           .good_enough = goal.good_enough,
                           .least_gain = device_is_cpu(trial->device) ? LEAST_GAIN_ON_CPU : LEAST_GAIN,
                           .exhaustive = trial->settings->exhaustive};
    if (has_choice(&trial->space))
        search_shapes(&search, &trial->space, &best);
    return best;
}

static Shape adopt_saved_shape(Trial *trial) {
    Space *space = &trial->space;
    for (int axis = 0; axis < space->count; axis++) {
        const char *name = space->axes[axis].name;
        const double saved = json_get_number(trial->settings->shape, name);
        space_start_at(space, name, (int)fmin(fmax(saved, 0), INT_MAX));
        if (shape_value(space, space->start, name) != saved)
            result_add_note(trial->result, "the saved shape's %s, %g, can't be used here; it is %d", name,
                            saved, shape_value(space, space->start, name));
    }
    return space->start;
}

static uint64_t saved_limit(const Trial *trial, const char *key, uint64_t least, uint64_t most) {
    return (uint64_t)fmin(fmax(json_get_number(trial->settings->shape, key), (double)least), (double)most);
}

static void find_size(Trial *trial, double launch_seconds) {
    const Workload workload = launch_workload(trial);
    SizeLimits limits = trial->limits;
    if (json_get_number(trial->settings->shape, "items") > 0) {
        // Even a saved size is approached from below: this driver may be much slower than that one was.
        limits.most = (Size){saved_limit(trial, "items", limits.granule, limits.most.items),
                             saved_limit(trial, "iterations", 1, limits.most.iterations)};
        launch_seconds = LONGEST_LAUNCH;
    }
    Size size = {0};
    Timing timing;
    bool scales = true;
    if (calibrate(&workload, limits, launch_seconds, &size, &timing) && trial->benchmark->loops &&
        calibrate_check_scaling(&workload, size, timing, &scales) && !scales)
        scope_fail(
            trial->scope, ERROR_WRONG,
            "the answers are right, but time doesn't grow with the iterations: the loop isn't being run");
    trial->size = size;
}

// Three groups and three iterations are the least that tell a first, a middle and a last apart.
static Size tiny_size(SizeLimits limits) {
    return (Size){MIN(3, limits.most.items / limits.granule) * limits.granule,
                  MIN(3, limits.most.iterations)};
}

void tune(Trial *trial, Goal goal) {
    const Settings *settings = trial->settings;
    Shape shape = trial->space.start;
    if (settings->shape)
        shape = adopt_saved_shape(trial);
    else if (!settings->tiny)
        shape = search(trial, goal);
    if (!trial->scope->error)
        configure(trial, shape);
    if (trial->scope->error)
        return;
    if (settings->tiny || !trial->benchmark->configure)
        trial->size = tiny_size(trial->limits);
    else
        find_size(trial, goal.launch_seconds);
}
