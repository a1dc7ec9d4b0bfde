// The flow is a plane shear wave along the box's diagonal. A cell's state depends only on x + y + z, so the
// host can follow the whole box by stepping one wavelength.
#include "base/parallel.h"
#include "bench/app/app.h"
#include "bench/app/roofline.h"
#include "os/spread.h"
#include <math.h>

enum {
    DIRECTIONS = 19,
    LONGEST_WAVE = 32,
    WAVES_CHECKED_EACH_LAUNCH = 3,
    PADDING = 33 * 32,         // between the directions' arrays, lest they share their cache sets
    OPERATIONS_PER_CELL = 250, // 48 for the moments, 11 for the velocity, and about 10 for each direction
};

static const double RELAXATION_TIME = 0.8;
static const double SLACK = 1e-6, DECAY_SHARE = 0.04;

static const int VELOCITIES[DIRECTIONS][3] = {{0, 0, 0},  {1, 0, 0},   {-1, 0, 0},  {0, 1, 0},   {0, -1, 0},
                                              {0, 0, 1},  {0, 0, -1},  {1, 1, 0},   {-1, -1, 0}, {1, -1, 0},
                                              {-1, 1, 0}, {1, 0, 1},   {-1, 0, -1}, {1, 0, -1},  {-1, 0, 1},
                                              {0, 1, 1},  {0, -1, -1}, {0, 1, -1},  {0, -1, 1}};

typedef struct {
    double f[DIRECTIONS][LONGEST_WAVE];
} Wave;

typedef struct {
    cl_mem boxes[2], seed_wave;
    cl_kernel spread, step;
    int side, planes, wavelength, steps;
    uint64_t cells, pitch;
    double first_amplitude;
    double slack; // of a population, and of the density
    Wave due;
    float *read_back; // for one direction
} LatticeState;

// A direction's part along the flow, which is (1, -1, 0).
static double shear_of(int direction) {
    return VELOCITIES[direction][0] - VELOCITIES[direction][1];
}

// How far a direction moves through the wave. A box of one plane is the same at any z.
static int advance_of(const LatticeState *state, int direction) {
    const int *velocity = VELOCITIES[direction];
    return velocity[0] + velocity[1] + (state->planes > 1 ? velocity[2] : 0);
}

static double equilibrium(int direction, double density, const double u[3]) {
    const int *c = VELOCITIES[direction];
    const double weight = direction == 0 ? 1.0 / 3 : direction <= 6 ? 1.0 / 18 : 1.0 / 36;
    const double along = c[0] * u[0] + c[1] * u[1] + c[2] * u[2];
    return weight * density *
           (1 + 3 * along + 4.5 * along * along - 1.5 * (u[0] * u[0] + u[1] * u[1] + u[2] * u[2]));
}

static void collide(double f[DIRECTIONS]) {
    double density = 0, u[3] = {0};
    for (int i = 0; i < DIRECTIONS; i++)
        density += f[i];
    for (int i = 0; i < DIRECTIONS; i++)
        for (int axis = 0; axis < 3; axis++)
            u[axis] += VELOCITIES[i][axis] * f[i] / density;
    for (int i = 0; i < DIRECTIONS; i++)
        f[i] += (equilibrium(i, density, u) - f[i]) / RELAXATION_TIME;
}

static void step_on_host(const LatticeState *state, Wave *wave) {
    const Wave before = *wave;
    const int length = state->wavelength;
    for (int place = 0; place < length; place++) {
        double f[DIRECTIONS];
        for (int i = 0; i < DIRECTIONS; i++)
            f[i] = before.f[i][(place + length - advance_of(state, i)) % length];
        collide(f);
        for (int i = 0; i < DIRECTIONS; i++)
            wave->f[i][place] = f[i];
    }
}

// Up to a constant factor.
static double amplitude_of(const LatticeState *state, const Wave *wave) {
    double squares = 0;
    for (int place = 0; place < state->wavelength; place++) {
        double momentum = 0;
        for (int i = 0; i < DIRECTIONS; i++)
            momentum += shear_of(i) * wave->f[i][place];
        squares += momentum * momentum;
    }
    return sqrt(squares);
}

static void prepare(Trial *trial) {
    LatticeState *state = trial->state;
    const uint64_t cell_bytes = DIRECTIONS * sizeof(float);
    uint64_t side = app_by_scale(trial, 16, 128, 256), planes = app_by_scale(trial, 1, 96, 192);
    const uint64_t room =
        trial_grant(trial, (side * side * planes + PADDING) * cell_bytes, 2, 0) / cell_bytes;
    while (side * side * planes + PADDING > room) {
        if (planes > LONGEST_WAVE)
            planes -= LONGEST_WAVE;
        else if (side > LONGEST_WAVE)
            side /= 2;
        else
            planes = 1;
    }
    state->side = (int)side;
    state->planes = (int)planes;
    state->wavelength = MIN(state->side, LONGEST_WAVE);
    state->steps = (int)app_by_scale(trial, 2, 2, 6);
    state->slack = SLACK * app_rounding_factor(trial);
    state->cells = side * side * planes;
    state->pitch = state->cells + PADDING;
    for (int i = 0; i < 2; i++)
        state->boxes[i] = app_zeroed_buffer(trial, state->pitch * cell_bytes);
    state->seed_wave = scope_buffer(trial->scope, CL_MEM_READ_ONLY, LONGEST_WAVE * cell_bytes);
    state->read_back = trial_pinned(trial, state->cells * sizeof(float));
    trial->working_set = 2 * state->cells * cell_bytes;
    app_choose_width(trial);
}

static void configure(Trial *trial) {
    LatticeState *state = trial->state;
    g_autofree char *sizes = g_strdup_printf("-DSIDE=%d -DPLANES=%d -DPITCH=%uu -DWAVELENGTH=%d", state->side,
                                             state->planes, (unsigned)state->pitch, state->wavelength);
    state->step = trial_kernel(trial, "stream_and_collide", "%s", sizes);
    state->spread = trial_kernel(trial, "spread", "%s", sizes);
}

static void stage(Trial *trial) {
    enum { SETTLING_STEPS = 10 }; // in which the stresses catch up with the velocities
    LatticeState *state = trial->state;
    const int length = state->wavelength;
    // The golden angle keeps successive phases far apart.
    const double phase = 2.39996 * app_seed(trial), amplitude = 0.03 + 0.005 * app_uniform(app_seed(trial));
    for (int place = 0; place < length; place++) {
        const double speed = amplitude * sin(phase + 2 * G_PI * place / length);
        for (int i = 0; i < DIRECTIONS; i++)
            state->due.f[i][place] = equilibrium(i, 1, (double[]){speed, -speed, 0});
    }
    for (int step = 0; step < SETTLING_STEPS; step++)
        step_on_host(state, &state->due);
    state->first_amplitude = amplitude_of(state, &state->due);

    float first[DIRECTIONS * LONGEST_WAVE] = {0};
    for (int i = 0; i < DIRECTIONS * length; i++)
        first[i] = (float)state->due.f[i / length][i % length];
    command_write_now(trial->scope, trial->queue, state->seed_wave, sizeof first, first);
    app_enqueue_untimed(trial, state->spread, state->cells,
                        ARGUMENTS(ARG_BUFFER(state->boxes[0]), ARG_BUFFER(state->seed_wave)));
    for (int step = 0; step < state->steps; step++)
        step_on_host(state, &state->due);
}

static void enqueue_step(Trial *trial, int from) {
    const LatticeState *state = trial->state;
    app_enqueue(trial, state->step, state->cells / (uint64_t)trial_axis(trial, "width"),
                ARGUMENTS(ARG_BUFFER(state->boxes[1 - from]), ARG_BUFFER(state->boxes[from]),
                          ARG_FLOAT((float)(1 / RELAXATION_TIME))));
}

static void launch(Trial *trial) {
    const LatticeState *state = trial->state;
    for (int step = 0; step < state->steps; step++)
        enqueue_step(trial, step % 2);
}

// Whole wavelengths of one direction's populations, and how they compare with the host's.
typedef struct {
    const LatticeState *state;
    int direction;
    uint64_t first, end; // cells
    const float *found;
    double mass;
    // The first cell that is too far off, or else any.
    uint64_t cell;
    double due;
} Stretch;

static void compare_stretch(void *stretches, int index) {
    Stretch *stretch = (Stretch *)stretches + index;
    const LatticeState *state = stretch->state;
    const uint64_t side = (uint64_t)state->side, length = (uint64_t)state->wavelength;
    const float *found = stretch->found;
    double mass = 0, due = 0;
    uint64_t cell = stretch->first;
    for (bool is_near = true; is_near && cell < stretch->end;) {
        const uint64_t place = cell / side + cell / (side * side);
        for (uint64_t x = 0; is_near && x < length; x++, cell++, found++) {
            due = state->due.f[stretch->direction][(place + x) & (length - 1)];
            is_near = fabs(*found - due) <= state->slack;
            mass += *found;
        }
    }
    stretch->mass = mass;
    stretch->cell = cell - 1;
    stretch->due = due;
}

// Reads and checks one direction's populations, in whole wavelengths from cell `first` on. Returns their
// mass.
static double check_populations(Trial *trial, int direction, uint64_t first, uint64_t count, float *found) {
    const LatticeState *state = trial->state;
    if (!app_read(trial, state->boxes[0], (direction * state->pitch + first) * sizeof(float),
                  count * sizeof(float), found))
        return 0;
    const uint64_t length = (uint64_t)state->wavelength, threads = (uint64_t)spread_threads((uint32_t)count);
    g_autofree Stretch *stretches = g_new(Stretch, threads);
    for (uint64_t i = 0; i < threads; i++) {
        const uint64_t start = count / length * i / threads * length;
        stretches[i] = (Stretch){state, direction, first + start,
                                 first + count / length * (i + 1) / threads * length, found + start};
    }
    parallel_for((int)threads, compare_stretch, stretches);
    double mass = 0;
    for (const Stretch *stretch = stretches; stretch < stretches + threads; stretch++) {
        app_check_near(trial, "populations", (uint64_t)direction * state->cells + stretch->cell,
                       found[stretch->cell - first], stretch->due, state->slack);
        mass += stretch->mass;
    }
    return mass;
}

static void check_wavelength(Trial *trial, uint64_t first) {
    const LatticeState *state = trial->state;
    const uint64_t length = (uint64_t)state->wavelength;
    Wave wave = {0};
    double mass = 0;
    for (int i = 0; i < DIRECTIONS; i++) {
        float found[LONGEST_WAVE] = {0};
        mass += check_populations(trial, i, first, length, found);
        for (uint64_t x = 0; x < length; x++)
            wave.f[i][x] = found[x];
    }
    app_check_near(trial, "density", first, mass / (double)length, 1, state->slack);
    // By Navier and Stokes, a shear wave decays at the viscosity times its wave number squared.
    const double viscosity = (RELAXATION_TIME - 0.5) / 3;
    const double rate = viscosity * (state->planes > 1 ? 3 : 2) * pow(2 * G_PI / (double)length, 2);
    app_check_near(trial, "decay rate", first,
                   log(state->first_amplitude / amplitude_of(state, &wave)) / state->steps, rate,
                   DECAY_SHARE * rate);
}

static void check(Trial *trial) {
    const LatticeState *state = trial->state;
    const uint64_t length = (uint64_t)state->wavelength;
    for (int sample = 0; sample < WAVES_CHECKED_EACH_LAUNCH; sample++)
        check_wavelength(trial, app_sample(trial, sample, state->cells / length) * length);
}

static double work(const Trial *trial) {
    const LatticeState *state = trial->state;
    return (double)trial->working_set * state->steps;
}

// The steps are even in number, so the answer is in the box that `stage` fills.
static void outputs(Trial *trial, Output outputs[MOST_OUTPUTS]) {
    const LatticeState *state = trial->state;
    outputs[0] = (Output){"populations", state->boxes[0], .words = DIRECTIONS * state->pitch,
                          .input_set = app_input_set(trial), .is_staged = true};
}

static void check_whole_box(Trial *trial) {
    const LatticeState *state = trial->state;
    double mass = 0;
    for (int i = 0; i < DIRECTIONS; i++)
        mass += check_populations(trial, i, 0, state->cells, state->read_back);
    app_check_near(trial, "mean density", 0, mass / (double)state->cells, 1, state->slack);
}

// The word of the box from which a cell pulls that direction's population.
static uint64_t upstream_of(const LatticeState *state, uint64_t cell, int direction) {
    const int64_t sides[3] = {state->side, state->side, state->planes};
    int64_t rest = (int64_t)cell, upstream = 0, stride = 1;
    for (int axis = 0; axis < 3; rest /= sides[axis], stride *= sides[axis], axis++)
        upstream += (rest + sides[axis] - VELOCITIES[direction][axis]) % sides[axis] * stride;
    return direction * state->pitch + (uint64_t)upstream;
}

// In the wave, a pull from a wrong cell finds the right value if that lies along a crest or a wavelength
// away. So one more step is taken, for which a few cells' neighbours get values of their own.
static void check_neighbours(Trial *trial) {
    const LatticeState *state = trial->state;
    float pulled[APP_SAMPLES][DIRECTIONS], found[APP_SAMPLES][DIRECTIONS] = {{0}};
    uint64_t cells[APP_SAMPLES];
    for (int sample = 0; sample < APP_SAMPLES; sample++) {
        cells[sample] = app_sample(trial, sample, state->cells);
        for (int i = 0; i < DIRECTIONS; i++) {
            const uint64_t word = upstream_of(state, cells[sample], i);
            pulled[sample][i] =
                (float)(equilibrium(i, 1, (double[3]){0}) * (1 + 0.2 * app_uniform((uint32_t)word)));
            command_write(trial->scope, trial->queue, state->boxes[0], word * sizeof(float), sizeof(float),
                          &pulled[sample][i]);
        }
    }
    scope_finish(trial->scope);
    enqueue_step(trial, 0);
    for (int sample = 0; sample < APP_SAMPLES; sample++)
        for (int i = 0; i < DIRECTIONS; i++)
            app_read(trial, state->boxes[1], (i * state->pitch + cells[sample]) * sizeof(float),
                     sizeof(float), &found[sample][i]);
    for (int sample = 0; sample < APP_SAMPLES; sample++) {
        double due[DIRECTIONS];
        for (int i = 0; i < DIRECTIONS; i++)
            due[i] = pulled[sample][i];
        collide(due);
        for (int i = 0; i < DIRECTIONS; i++)
            app_check_near(trial, "populations among unlike neighbours", i * state->cells + cells[sample],
                           found[sample][i], due[i], state->slack);
    }
}

static void annotate(Trial *trial, double value) {
    const LatticeState *state = trial->state;
    const double updates = (double)state->cells * state->steps;
    const double seconds = app_place_on_roofline(trial, &compute_fp32,
                                                 (Cost){OPERATIONS_PER_CELL * updates, work(trial)}, value);
    app_add_figure(trial, "mlups", updates / seconds / 1e6, "million cell updates a second");
}

const Benchmark app_lattice = {
    .id = "app.lattice",
    .revision = 1,
    .unit = UNIT_GBPS,
    .summary = "D3Q19 lattice Boltzmann flow",
    .measures =
        "Steps of an fp32 D3Q19 fluid with one relaxation time in a periodic box. Each direction is an "
        "array, and cells pull from their neighbours." APP_NOT_COMPARABLE("FluidX3D"),
    .counts = "152 bytes a cell and step: 19 populations read and 19 written.",
    .checks = "The seed picks a shear wave's phase and amplitude. The wave must decay within 4% of the rate "
              "that the viscosity gives, mass must be kept to 1e-6, and every population must be within 1e-6 "
              "of the host's fp64 steps. The wave repeats, so after the last launch one more step must also "
              "be right for six cells whose neighbours have values of their own." APP_ROUNDED_SETS,
    .source = "bench/app/lattice/lattice.cl",
    .axes = (const Axis[]){GROUP_AXIS(128, 128),
                           {"width", VALUES(1, 16), .gpu = 1, .cpu = 16, .formerly = 1},
                           {0}},
    .bound = RESOURCE_MEMORY,
    APP_ROOFS(&compute_fp32),
    .state_size = sizeof(LatticeState),
    .prepare = prepare,
    .configure = configure,
    .stage = stage,
    .launch = launch,
    .check = check,
    .outputs = outputs,
    .check_whole = check_whole_box,
    .check_last = check_neighbours,
    .work = work,
    .annotate = annotate,
};
