#include "base/bits.h"
#include "bench/app/app.h"
#include "bench/app/roofline.h"
#include "bench/pattern.h"
#include "measure/verify.h"
#include <complex.h>
#include <math.h>

typedef struct {
    cl_mem in, out, between;
    cl_kernel fill, steps[2];
    uint64_t points, length;
    int radix, passes;
    bool is_squared, is_filled;
} FftState;

// Of one transform within a kernel.
static uint64_t lanes_of(const FftState *state) {
    return state->passes == 2 ? state->radix : state->radix * state->radix;
}

// How many transforms a group has room for, in work-items and in local memory.
static uint64_t largest_batch(const Trial *trial) {
    const FftState *state = trial->state;
    const uint64_t lanes = lanes_of(state), bytes = lanes * (state->radix + 2) * sizeof(float);
    return MIN(trial->device->local_bytes / bytes, (uint64_t)MIN(trial->allowance.group, 256) / lanes);
}

static void choose_method(Trial *trial) {
    FftState *state = trial->state;
    const bool is_4096 = trial_is(trial, "length", "4096");
    state->is_squared = trial_is(trial, "length", "1048576");
    state->passes = is_4096 ? 3 : 2;
    // One transform of the greatest length is too much for the least work, and its radix sets its length. But
    // a rehearsal must build the program that will be timed.
    const bool is_shortened = state->is_squared && !trial->request->effort.is_rehearsal;
    state->radix = is_4096 ? 16 : is_shortened ? (int)trial_sized(trial, 8, 32) : 32;
    if (is_4096 && largest_batch(trial) == 0) {
        *state = (FftState){.radix = 8, .passes = 2, .is_squared = true};
        result_add_note(trial->result,
                        "each transform takes two steps, for it doesn't fit in one work-group");
    } else if (state->radix == 8) {
        result_add_note(trial->result, "--size tiny takes the two steps at a length of 4,096");
    }
    state->length = lanes_of(state) * state->radix;
    state->length *= state->is_squared ? state->length : 1;
    if (largest_batch(trial) == 0)
        scope_fail(trial->scope, ERROR_UNSUPPORTED, "it needs groups of %d, and 5 KiB of local memory",
                   (int)lanes_of(state));
    space_start_at(&trial->space, "batch", state->is_squared ? 8 : state->passes == 3 ? 1 : 2);
    space_cap(&trial->space, "batch", (int)largest_batch(trial));
    if (state->is_squared || !app_takes_lines(trial))
        space_fix(&trial->space, "width", 1);
    else // Vectors that are wider than the registers would only add to the spills.
        trial_assume_best(trial, "width", trial->device->float_lanes < 16 ? 8 : 16);
    app_allow_hints(trial, state->is_squared);
    if (device_is_cpu(trial->device))
        trial_assume_start_is_best(trial);
}

static void prepare(Trial *trial) {
    FftState *state = trial->state;
    choose_method(trial);
    const uint64_t wanted =
        app_by_scale(trial, state->passes == 3 ? 8192 : MAX(state->length, 4096), 1 << 22, 1 << 27) *
        sizeof(cl_float2);
    const uint64_t slack = PATTERN_SLACK_WORDS * sizeof(float),
                   granule = MAX(state->length, trial_sized(trial, 1, 8192));
    state->points = (trial_grant(trial, wanted + slack, state->is_squared ? 3 : 2, 0) - slack) /
                    sizeof(cl_float2) / granule * granule;
    if (state->points == 0)
        scope_fail(trial->scope, ERROR_UNSUPPORTED, "there is too little memory for one transform");
    space_cap(&trial->space, "batch", (int)(state->points / (lanes_of(state) * state->radix)));
    const uint64_t bytes = state->points * sizeof(cl_float2);
    state->in = scope_buffer(trial->scope, CL_MEM_READ_WRITE, bytes + slack);
    state->out = scope_buffer(trial->scope, CL_MEM_READ_WRITE, bytes);
    state->between = state->is_squared ? scope_buffer(trial->scope, CL_MEM_READ_WRITE, bytes) : NULL;
    trial->working_set = 2 * bytes;
}

static size_t group_of(const Trial *trial) {
    return (trial_axis(trial, "width") > 1 ? 1 : lanes_of(trial->state)) * trial_axis(trial, "batch");
}

static void configure(Trial *trial) {
    FftState *state = trial->state;
    g_autofree char *options = g_strdup_printf("-DRADIX=%d -DPASSES=%d -DSQUARED=%d", state->radix,
                                               state->passes, state->is_squared);
    state->steps[0] = trial_kernel(trial, "first_step", "%s", options);
    state->steps[1] = state->is_squared ? trial_kernel(trial, "second_step", "%s", options) : NULL;
    for (int step = 0; step <= state->is_squared; step++)
        trial_need_room_for(trial, state->steps[step], group_of(trial));
    state->fill = trial_kernel(trial, "fill", "%s", options);
}

static void stage(Trial *trial) {
    FftState *state = trial->state;
    if (!state->is_filled)
        app_enqueue_untimed(trial, state->fill, 2 * state->points + PATTERN_SLACK_WORDS,
                            ARGUMENTS(ARG_BUFFER(state->in)));
    state->is_filled = true;
}

// In floats.
static uint64_t shift_of(const Trial *trial) {
    return (uint64_t)app_input_set(trial) * PATTERN_PAGE_WORDS;
}

static void enqueue_step(Trial *trial, int step, cl_mem out, cl_mem in, uint64_t shift, float sign) {
    const FftState *state = trial->state;
    const uint64_t transforms = state->points / (lanes_of(state) * state->radix);
    app_enqueue_groups(trial, state->steps[step], transforms / trial_axis(trial, "batch"), group_of(trial),
                       ARGUMENTS(ARG_BUFFER(out), ARG_BUFFER(in), ARG_UINT(shift), ARG_FLOAT(sign)));
}

static void enqueue_transform(Trial *trial, cl_mem out, cl_mem in, uint64_t shift, float sign) {
    const FftState *state = trial->state;
    enqueue_step(trial, 0, state->is_squared ? state->between : out, in, shift, sign);
    if (state->is_squared)
        enqueue_step(trial, 1, out, state->between, 0, sign);
}

static void launch(Trial *trial) {
    const FftState *state = trial->state;
    enqueue_transform(trial, state->out, state->in, shift_of(trial) / 2, 1);
}

static double work(const Trial *trial) {
    const FftState *state = trial->state;
    return 5 * (double)state->points * log2((double)state->length);
}

static void check(Trial *trial) {
    const FftState *state = trial->state;
    const uint64_t length = state->length;
    for (int sample = 0; sample < (state->is_squared ? 3 : APP_SAMPLES); sample++) {
        const uint64_t index = app_sample(trial, sample, state->points);
        const uint64_t first = shift_of(trial) + 2 * (index - index % length);
        const double complex step = cexp(-2 * G_PI * I * (double)(index % length) / (double)length);
        double complex due = 0;
        for (uint64_t point = length; point-- > 0;)
            due = due * step + app_uniform(first + 2 * point) + app_uniform(first + 2 * point + 1) * I;
        float found[2];
        if (!app_read(trial, state->out, index * sizeof found, sizeof found, found))
            return;
        app_check_near(trial, "out", 2 * index, found[0], creal(due), 2e-5 * sqrt((double)length));
        app_check_near(trial, "out", 2 * index + 1, found[1], cimag(due), 2e-5 * sqrt((double)length));
    }
}

static uint32_t scaled_input(const Trial *trial, uint64_t index) {
    const FftState *state = trial->state;
    return bits_of_float((float)state->length * app_uniform(shift_of(trial) + index));
}

static void outputs(Trial *trial, Output outputs[MOST_OUTPUTS]) {
    const FftState *state = trial->state;
    outputs[0] = (Output){"out", state->out, .words = 2 * state->points, .input_set = app_input_set(trial)};
}

// The inverse overwrites the input, which the next launch fills again.
static void check_inverse(Trial *trial) {
    FftState *state = trial->state;
    enqueue_transform(trial, state->in, state->out, 0, -1);
    state->is_filled = false;
    verify_output(trial, &(Output){"the inverse", state->in, .words = 2 * state->points,
                                   .expected = scaled_input, .slack = 5e-5F * (float)state->length});
}

static void annotate(Trial *trial, double value) {
    const FftState *state = trial->state;
    const double seconds =
        app_place_on_roofline(trial, &compute_fp32, (Cost){work(trial), (double)trial->working_set}, value);
    app_add_figure(trial, "ms_per_2_27_points", 1e3 * seconds * 0x1p27 / (double)state->points,
                   "ms for 2^27 points");
}

const Benchmark app_fft = {
    .id = "app.fft",
    .revision = 1,
    .unit = UNIT_GFLOPS,
    .parameters = {{"length", WORDS("1024", "4096", "1048576")}},
    .summary = "batched complex Fourier transforms",
    .measures = "Forward single-precision transforms, out of place and in natural order, of up to 2^27 "
                "points in all. The longest crosses memory twice, so it can reach only half of its "
                "roofline." APP_NOT_COMPARABLE("clFFT and VkFFT"),
    .counts = "5 log2(length) operations for each point, by custom.",
    .checks = "The seed shifts the input. Some outputs of every launch must be within 0.002% of the square "
              "root of the length of a direct transform's, and the inverse must give back every input within "
              "0.00005." APP_ROUNDED_SETS,
    .source = "bench/app/fft/fft.cl",
    .axes = (const Axis[]){{"batch", VALUES(1, 2, 4, 8)},
                           {"width", VALUES(1, 8, 16), .gpu = 1, .cpu = 16, .formerly = 1},
                           HINT_AXIS,
                           {0}},
    APP_ROOFS(&compute_fp32),
    .state_size = sizeof(FftState),
    .prepare = prepare,
    .configure = configure,
    .stage = stage,
    .launch = launch,
    .check = check,
    .outputs = outputs,
    .check_whole = check_inverse,
    .work = work,
    .annotate = annotate,
};
