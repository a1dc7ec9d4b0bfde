#include "base/parallel.h"
#include "base/text.h"
#include "bench/app/app.h"
#include "bench/app/roofline.h"
#include "bench/pattern.h"
#include "measure/untried.h"
#include <float.h>
#include <math.h>

enum { SIDE = 16, LEAST_STAGED_GROUP = 128, MOST_PIECES = 8, HIGHEST_BAND = 16, LEAST_STEPS = 16 };
enum { FIRST_OF_B = 1 << 28, FIRST_OF_VECTOR = 1 << 29 };

typedef struct {
    cl_mem a, b, c, parts;
    cl_kernel fill, gemm, add_pieces;
    uint64_t m, n, k;
    bool is_filled;
    double *x, *projected; // a random vector, and A (B x)
    char *rows;            // some of C's, on the host
} GemmState;

static bool is_double(const Trial *trial) {
    return !trial_is(trial, "type", "fp32");
}

static uint64_t real_bytes(const Trial *trial) {
    return is_double(trial) ? sizeof(double) : sizeof(float);
}

static bool on_matrix_units(const Trial *trial) {
    return trial_is(trial, "type", "fp64-matrix");
}

static const Benchmark *peak_of(const Trial *trial) {
    return on_matrix_units(trial) ? &matrix_fp64 : is_double(trial) ? &compute_fp64 : &compute_fp32;
}

static uint64_t staged_bytes(const Trial *trial, uint64_t group, uint64_t rows, uint64_t columns,
                             uint64_t depth) {
    return 2 * (group / SIDE * rows + SIDE * columns) * depth * real_bytes(trial);
}

// A GPU that has no room for the smallest tile works from its registers and caches, as a CPU does.
static bool is_staged(const Trial *trial) {
    return !device_is_cpu(trial->device) && trial->allowance.group >= LEAST_STAGED_GROUP &&
           staged_bytes(trial, LEAST_STAGED_GROUP, 4, 4, 8) < trial->device->local_bytes;
}

static const char *unsupported(const Trial *trial) {
    if (on_matrix_units(trial) && (trial->device->ptx_capability < 80 || !is_staged(trial)))
        return "cldyno reaches only NVIDIA's matrix units for fp64, by inline PTX for compute capability 8.0";
    return is_double(trial) && device_fp64(trial->device) == ROUTE_NONE ? "no cl_khr_fp64" : NULL;
}

static void narrow_space(Trial *trial) {
    Space *space = &trial->space;
    if (app_takes_lines(trial)) {
        space_fix(space, "group", 1);
        space_fix(space, "depth", 0);
        space_start_at(space, "columns", is_double(trial) ? 16 : 32);
    } else if (!is_staged(trial)) {
        space_fix(space, "group", 64);
        space_fix(space, "depth", 0);
        space_cap(space, "columns", 8);
        space_start_at(space, "rows", 4);
    } else if (on_matrix_units(trial)) {
        space_fix(space, "rows", 8);
        space_fix(space, "columns", 8);
    } else if (trial->device->local_bytes < 32 * KIB || trial->device->chip.maker == MAKER_INTEL) {
        // The usual tile takes most of that, and more registers than a work-item has on Intel's GPUs.
        space_cap(space, "columns", 16);
        space_start_at(space, "rows", 4);
        space_start_at(space, "columns", 4);
    } else {
        space_cap(space, "columns", 16);
        const bool is_gcn =
            chip_is(&trial->device->chip, "gfx6* gfx7* gfx8* gfx900 gfx902 gfx904 gfx906 gfx90c");
        space_start_at(space, "rows",
                       !is_double(trial) ? 16
                       : is_gcn          ? 4
                                         : 8); // GCN would spill 8 of doubles.
        space_start_at(space, "group", is_double(trial) ? LEAST_STAGED_GROUP : 256);
    }
}

static void prepare(Trial *trial) {
    GemmState *state = trial->state;
    narrow_space(trial);
    // On a CPU, lines whose length is a power of two would all fall in a few sets of its caches.
    uint64_t n =
        device_is_cpu(trial->device) ? trial_sized(trial, 64, 1152) : app_by_scale(trial, 128, 2048, 8192);
    const uint64_t granted = trial_grant(trial, n * n * real_bytes(trial), is_staged(trial) ? 4 : 3, 1);
    while (n * n * real_bytes(trial) > granted)
        n = (n - 1) / 256 * 256;
    // On a GPU, the least work is one column of four tiles, each of which can be cut into two pieces.
    state->m = trial_sized(trial, is_staged(trial) && !is_double(trial) ? 8 * n : 2 * n, n);
    state->k = trial_sized(trial, LEAST_STEPS, n);
    state->n = n;
    state->a = scope_buffer(trial->scope, CL_MEM_READ_WRITE, state->m * state->k * real_bytes(trial));
    state->b = scope_buffer(trial->scope, CL_MEM_READ_WRITE, n * state->k * real_bytes(trial));
    state->c = scope_buffer(trial->scope, CL_MEM_READ_WRITE, state->m * n * real_bytes(trial));
    state->parts = app_zeroed_buffer(trial, (is_staged(trial) ? state->m * n : 16) * real_bytes(trial));
    if (on_matrix_units(trial) && trial->device->ptx_capability < 90)
        untried_route(trial, "fp64 on the matrix units of compute capability 8.x");
}

static uint64_t width_of(const Trial *trial) {
    return MIN((device_is_cpu(trial->device) ? 64 : 16) / real_bytes(trial),
               (uint64_t)trial_axis(trial, "columns"));
}

static void configure(Trial *trial) {
    GemmState *state = trial->state;
    const uint64_t rows = trial_axis(trial, "rows"), columns = trial_axis(trial, "columns");
    const uint64_t group = trial_axis(trial, "group"), side = MIN(group, SIDE), height = group / side;
    const bool spills = rows * columns * real_bytes(trial) > 512;
    if (state->m % (height * rows) || state->n % (side * columns) ||
        (is_staged(trial) && (group < LEAST_STAGED_GROUP || spills)))
        scope_fail(trial->scope, ERROR_SHAPE, "the tile doesn't suit the device");
    if (is_staged(trial))
        trial_need_local_memory(trial, staged_bytes(trial, group, rows, columns, trial_axis(trial, "depth")));
    int band = HIGHEST_BAND;
    // With one column of tiles, every band gives the same order.
    while (band > 1 && state->n > side * columns && state->m % (band * height * rows))
        band /= 2;
    g_autofree char *options =
        g_strdup_printf("-DDOUBLE=%d -DSTAGED=%d -DWIDTH=%d -DBAND=%d -DNVIDIA=%d -DMMA=%d", is_double(trial),
                        is_staged(trial), (int)width_of(trial), band, trial->device->nvidia_capability > 0,
                        on_matrix_units(trial) ? trial->device->ptx_capability : 0);
    state->gemm = trial_kernel(trial, "gemm", "%s", options);
    state->fill = trial_kernel(trial, "fill", "%s", options);
    if (is_staged(trial))
        state->add_pieces = trial_kernel(trial, "add_pieces", "%s", options);
}

static float alpha_of(const Trial *trial) {
    return 1 + (float)(app_seed(trial) % 61) / 64;
}

static void enqueue_product(Trial *trial, uint64_t k, uint64_t whole_tiles, uint64_t cut_tiles,
                            uint64_t pieces) {
    const GemmState *state = trial->state;
    app_enqueue_groups(trial, state->gemm, whole_tiles + cut_tiles * pieces, trial_axis(trial, "group"),
                       ARGUMENTS(ARG_BUFFER(state->c), ARG_BUFFER(state->a), ARG_BUFFER(state->b),
                                 ARG_UINT(state->m), ARG_UINT(state->n), ARG_UINT(k),
                                 ARG_FLOAT(alpha_of(trial)), ARG_BUFFER(state->parts), ARG_UINT(whole_tiles),
                                 ARG_UINT(pieces)));
}

static void enqueue_one_tile(Trial *trial, uint64_t k) {
    enqueue_product(trial, k, 1, 0, 1);
}

static void stage(Trial *trial) {
    GemmState *state = trial->state;
    if (state->is_filled)
        return;
    app_enqueue_untimed(trial, state->fill, state->m * state->k,
                        ARGUMENTS(ARG_BUFFER(state->a), ARG_UINT(0)));
    app_enqueue_untimed(trial, state->fill, state->n * state->k,
                        ARGUMENTS(ARG_BUFFER(state->b), ARG_UINT(FIRST_OF_B)));
    state->k = app_steps_by_trial(trial, LEAST_STEPS, state->k, enqueue_one_tile);
    trial->working_set = ((state->m + state->n) * state->k + state->m * state->n) * real_bytes(trial);
    state->is_filled = true;
}

static void launch(Trial *trial) {
    const GemmState *state = trial->state;
    const uint64_t tile_elements =
        (uint64_t)trial_axis(trial, "rows") * trial_axis(trial, "columns") * trial_axis(trial, "group");
    const uint64_t tiles = state->m * state->n / tile_elements;
    if (!is_staged(trial)) {
        enqueue_product(trial, state->k, tiles, 0, 1);
        return;
    }
    // The tiles go round the compute units, and those of the last round are cut up so that all have a share.
    const uint64_t cut = (tiles - 1) % MAX(trial->device->compute_units, 1) + 1;
    uint64_t pieces = MOST_PIECES;
    while (cut * pieces > tiles || state->k % (pieces * trial_axis(trial, "depth")))
        pieces /= 2;
    enqueue_product(trial, state->k, tiles - cut, cut, pieces);
    app_enqueue(trial, state->add_pieces, tile_elements * cut / width_of(trial),
                ARGUMENTS(ARG_BUFFER(state->c), ARG_BUFFER(state->parts), ARG_UINT(state->n),
                          ARG_UINT(tiles - cut), ARG_UINT(pieces)));
}

static double work(const Trial *trial) {
    const GemmState *state = trial->state;
    return 2.0 * (double)(state->m * state->n * state->k);
}

// Hashed only once, lines a power of two apart would be alike, and their products far from random.
static double element(uint64_t number) {
    return app_uniform(pattern_hash((uint32_t)number));
}

static double real_at(bool is_double, const void *reals, uint64_t index) {
    return is_double ? ((const double *)reals)[index] : ((const float *)reals)[index];
}

// Some sixty times what rounding does to an element, on average.
static double slack_of(const Trial *trial) {
    const GemmState *state = trial->state;
    const double epsilon = is_double(trial) ? DBL_EPSILON : FLT_EPSILON * app_rounding_factor(trial);
    return alpha_of(trial) * epsilon * 3 * ((double)state->k + 8);
}

static void check(Trial *trial) {
    const GemmState *state = trial->state;
    for (int sample = 0; sample < APP_SAMPLES; sample++) {
        const uint64_t index = app_sample(trial, sample, state->m * state->n);
        double due = 0, found;
        for (uint64_t step = 0; step < state->k; step++)
            due += element(step * state->m + index / state->n) *
                   element(FIRST_OF_B + step * state->n + index % state->n);
        if (app_read(trial, state->c, index * real_bytes(trial), real_bytes(trial), &found))
            app_check_near(trial, "C", index, real_at(is_double(trial), &found, 0), alpha_of(trial) * due,
                           slack_of(trial));
    }
}

static void outputs(Trial *trial, Output outputs[MOST_OUTPUTS]) {
    const GemmState *state = trial->state;
    outputs[0] = (Output){"C", state->c, .words = state->m * state->n * real_bytes(trial) / sizeof(uint32_t),
                          .input_set = app_input_set(trial)};
}

enum { THREADS = 8, ROWS_AT_ONCE = 128, CHAINS = 4 };

// Each thread adds its share of the steps to a vector of its own.
static void project_some(void *data, int thread) {
    const GemmState *state = data;
    for (uint64_t step = thread; step < state->k; step += THREADS) {
        double sum = 0;
        for (uint64_t column = 0; column < state->n; column++)
            sum += element(FIRST_OF_B + step * state->n + column) * state->x[column];
        for (uint64_t row = 0; row < state->m; row++)
            state->projected[thread * state->m + row] += element(step * state->m + row) * sum;
    }
}

static void project_factors(Trial *trial) {
    GemmState *state = trial->state;
    state->x = scope_own(trial->scope, g_new(double, state->n), g_free);
    state->projected = scope_own(trial->scope, g_new0(double, THREADS * state->m), g_free);
    state->rows = trial_pinned(trial, ROWS_AT_ONCE * state->n * real_bytes(trial));
    for (uint64_t column = 0; column < state->n; column++) {
        const double random = app_uniform(FIRST_OF_VECTOR + trial->seed + column);
        state->x[column] = copysign(0.5, random) + random / 2; // None is small, so no element can hide.
    }
    parallel_for(THREADS, project_some, state);
    for (uint64_t i = state->m; i < THREADS * state->m; i++)
        state->projected[i % state->m] += state->projected[i];
}

static double project_row(const Trial *trial, const void *row) {
    const GemmState *state = trial->state;
    const bool are_doubles = is_double(trial);
    double sums[CHAINS] = {0};
    for (uint64_t column = 0; column < state->n; column += CHAINS)
        for (int i = 0; i < CHAINS; i++)
            sums[i] += real_at(are_doubles, row, column + i) * state->x[column + i];
    return sums[0] + sums[1] + sums[2] + sums[3];
}

// Freivalds's check: for a random x, C x must be alpha A (B x).
static void check_projection(Trial *trial) {
    const GemmState *state = trial->state;
    if (!state->x)
        project_factors(trial);
    const uint64_t row_bytes = state->n * real_bytes(trial);
    const double slack = slack_of(trial) * sqrt((double)state->n);
    char *rows = state->rows;
    for (uint64_t row = 0; row < state->m; row++) {
        if (row % ROWS_AT_ONCE == 0 &&
            !app_read(trial, state->c, row * row_bytes, ROWS_AT_ONCE * row_bytes, rows))
            return;
        app_check_near(trial, "(C x)", row, project_row(trial, rows + row % ROWS_AT_ONCE * row_bytes),
                       alpha_of(trial) * state->projected[row], slack);
    }
}

static void annotate(Trial *trial, double value) {
    const GemmState *state = trial->state;
    app_place_on_roofline(trial, peak_of(trial), (Cost){work(trial), (double)trial->working_set}, value);
    app_add_figure(trial, "n", (double)state->n, "columns");
}

const Benchmark app_gemm = {
    .id = "app.gemm",
    .revision = 1,
    .unit = UNIT_GFLOPS,
    .parameters = {{"type", WORDS("fp32", "fp64", "fp64-matrix")}},
    .summary = "a tiled matrix product",
    .measures = "The product of two random square matrices, the first stored by columns and the second by "
                "rows, with n from 1,152 on a CPU to 8,192 on a large GPU. fp32 and fp64 are plain OpenCL C; "
                "fp64-matrix is the same kernel with its products on the matrix units." APP_NOT_COMPARABLE(
                    "CLBlast, clBLAS and the DGEMM benchmark"),
    .counts = "2 n^3 operations. Where one tile would take too long, the sums have k terms in place of n, "
              "and count 2 n^2 k.",
    .checks = "The seed scales the product. The host computes some elements of every launch. It also "
              "projects the whole product on a random vector, and each row must be within about sixty times "
              "the usual rounding." APP_ROUNDED_SETS,
    .source = "bench/app/gemm/gemm.cl",
    .axes = (const Axis[]){{"columns", VALUES(4, 8, 16, 32, 64), .gpu = 8, .cpu = 32},
                           {"rows", VALUES(4, 8, 16), .gpu = 8, .cpu = 8},
                           {"depth", VALUES(8, 16), .gpu = 8},
                           {"group", VALUES(1, 4, 16, 32, 64, LEAST_STAGED_GROUP, 256),
                            .gpu = LEAST_STAGED_GROUP, .cpu = 1},
                           {0}},
    APP_ROOFS(&compute_fp32, &compute_fp64, &matrix_fp64),
    .state_size = sizeof(GemmState),
    .unsupported = unsupported,
    .prepare = prepare,
    .configure = configure,
    .stage = stage,
    .launch = launch,
    .check = check,
    .outputs = outputs,
    .check_whole = check_projection,
    .work = work,
    .annotate = annotate,
};
