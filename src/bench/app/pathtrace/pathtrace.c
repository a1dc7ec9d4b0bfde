#include "base/bits.h"
#include "base/png.h"
#include "bench/app/app.h"
#include "bench/app/pathtrace/pathtrace_scene.h"
#include "bench/app/roofline.h"
#include "bench/pattern.h"

enum {
    STRIP_ROWS = 4, // which divides every height
    RAY_BITS = 8,   // enough for two rays at each bounce of each sample
    OPERATIONS_PER_BOX = 24,
    OPERATIONS_PER_TRIANGLE = 46,
};

static const float TOLERANCE = 0.01F;

typedef struct {
    Vec light;
    uint32_t sealed_rays;
} Pixel;

typedef struct {
    Scene *scene;
    Film film;
    uint32_t pixels;
    cl_kernel kernel;
    cl_mem picture, nodes, triangles, view;
    Pixel *host_picture;
    RayCounts host_counts;
    uint64_t rays; // of the last launch
} PathState;

static cl_mem upload(Trial *trial, const void *data, uint64_t bytes) {
    trial->working_set += bytes;
    return app_upload(trial, data, bytes);
}

static void prepare(Trial *trial) {
    enum { BYTES_PER_DETAIL_SQUARED = 37 * sizeof(Triangle) }; // at most
    PathState *state = trial->state;
    Film film = {(int)app_by_scale(trial, 12, 320, 1280), (int)app_by_scale(trial, 8, 180, 720),
                 (int)app_by_scale(trial, 1, 2, 8), 8};
    int detail = (int)app_by_scale(trial, 3, 48, 96);
    const uint64_t wanted =
        MAX(sizeof(Pixel) * film.width * film.height, (uint64_t)BYTES_PER_DETAIL_SQUARED * detail * detail);
    const uint64_t granted = trial_grant(trial, wanted, 3, 3);
    for (uint64_t bytes = wanted; bytes > granted; bytes /= 4) {
        film.width /= 2;
        film.height = film.height / 2 / STRIP_ROWS * STRIP_ROWS;
        detail /= 2;
    }
    if (trial->scope->error)
        return;
    Scene *scene = state->scene = scope_own(trial->scope, scene_new(detail), scene_free);
    state->film = film;
    state->pixels = (uint32_t)(film.width * film.height);
    trial->working_set = state->pixels * sizeof(Pixel);
    state->picture = scope_buffer(trial->scope, CL_MEM_READ_WRITE, state->pixels * sizeof(Pixel));
    state->host_picture = trial_pinned(trial, state->pixels * sizeof(Pixel));
    state->nodes = upload(trial, scene->nodes->data, scene->nodes->len * sizeof(BvhNode));
    state->triangles = upload(trial, scene->triangles->data, scene->triangles->len * sizeof(Triangle));
    state->view = upload(trial, &scene->view, sizeof scene->view);
    if (device_is_cpu(trial->device)) // where neither matters, and launches are long
        trial_assume_start_is_best(trial);
}

static void configure(Trial *trial) {
    PathState *state = trial->state;
    state->kernel = trial_kernel(trial, "render", "-DMOST_DEPTH=%d -DSTRIP_ROWS=%d -DRAY_BITS=%d",
                                 BVH_MOST_DEPTH, STRIP_ROWS, RAY_BITS);
}

static void launch(Trial *trial) {
    const PathState *state = trial->state;
    app_enqueue(trial, state->kernel, state->pixels,
                ARGUMENTS(ARG_BUFFER(state->picture), ARG_BUFFER(state->nodes), ARG_BUFFER(state->triangles),
                          ARG_BUFFER(state->view), ARG_UINT(state->film.width), ARG_UINT(state->film.height),
                          ARG_UINT(state->film.samples), ARG_UINT(state->film.bounces),
                          ARG_UINT(app_seed(trial))));
}

static uint32_t rays_of(const Pixel *pixel) {
    return pixel->sealed_rays % (1U << RAY_BITS);
}

// Rounding sends a few paths another way, at an edge or after curved mirrors, so a share of pixels may
// differ. Returns the share that does.
static double check_pixels(Trial *trial, uint32_t count, double allowed_share) {
    PathState *state = trial->state;
    const uint32_t stretch = MAX(state->pixels / count, 1);
    uint32_t differing = 0;
    count = MIN(count, state->pixels);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index =
            (uint64_t)i * state->pixels / count + pattern_hash(pattern_hash(trial->seed) + i) % stretch;
        const Pixel *pixel = &state->host_picture[index];
        const uint64_t rays_before = state->host_counts.rays;
        const Vec due =
            scene_trace_pixel(state->scene, state->film, app_seed(trial), index, &state->host_counts);
        const Vec error = vec_minus(pixel->light, due);
        differing += state->host_counts.rays - rays_before != rays_of(pixel) ||
                     !(vec_dot(error, error) <= TOLERANCE * TOLERANCE * vec_dot(due, due));
    }
    if (differing > allowed_share * count)
        scope_fail(trial->scope, ERROR_WRONG, "%u of %u pixels differ from the host's, where %g%% may",
                   differing, count, 100 * allowed_share);
    return (double)differing / count;
}

static void collect(Trial *trial) {
    const PathState *state = trial->state;
    app_read(trial, state->picture, 0, state->pixels * sizeof(Pixel), state->host_picture);
}

static void check(Trial *trial) {
    PathState *state = trial->state;
    const uint32_t key = pattern_hash(app_seed(trial));
    state->rays = 0;
    for (uint32_t i = 0; i < state->pixels; i++) {
        const Pixel *pixel = &state->host_picture[i];
        const uint32_t seal =
            pattern_hash(key + i + bits_of_float(pixel->light.x) + 3 * bits_of_float(pixel->light.y) +
                         5 * bits_of_float(pixel->light.z) + 7 * rays_of(pixel));
        if (pixel->sealed_rays != (seal << RAY_BITS | rays_of(pixel))) {
            scope_fail(trial->scope, ERROR_WRONG, "picture[%u] is unwritten, stale or damaged", i);
            return;
        }
        state->rays += rays_of(pixel);
    }
    check_pixels(trial, 48, 0.25);
}

static double work(const Trial *trial) {
    const PathState *state = trial->state;
    return (double)state->rays;
}

// Highlights fade to white rather than clip.
static uint8_t tone(float light) {
    return (uint8_t)lrintf(255 * powf(1 - expf(-1.3F * fmaxf(light, 0)), 1 / 2.2F));
}

static void save_picture(Trial *trial) {
    const PathState *state = trial->state;
    g_autofree uint8_t *rgb = g_malloc_n(state->pixels, 3);
    for (uint32_t i = 0; i < state->pixels; i++) {
        const Vec mean = vec_scale(state->host_picture[i].light, 1.0F / state->film.samples);
        rgb[3 * i] = tone(mean.x);
        rgb[3 * i + 1] = tone(mean.y);
        rgb[3 * i + 2] = tone(mean.z);
    }
    g_autoptr(GString) png = png_encode(rgb, state->film.width, state->film.height);
    g_autofree char *path = g_strconcat(trial_dump_prefix(trial), ".png", NULL);
    g_autoptr(GError) error = NULL;
    if (!png || !g_file_set_contents(path, png->str, (gssize)png->len, &error))
        scope_fail(trial->scope, ERROR_SYSTEM, "can't save the picture: %s",
                   error ? error->message : "no memory");
}

static void outputs(Trial *trial, Output outputs[MOST_OUTPUTS]) {
    const PathState *state = trial->state;
    outputs[0] =
        (Output){"picture", state->picture, .words = state->pixels * sizeof(Pixel) / sizeof(uint32_t),
                 .input_set = app_input_set(trial)};
}

// The picture is saved first, for it is of most use when the check fails.
static void check_more_pixels(Trial *trial) {
    if (trial_dump_prefix(trial))
        save_picture(trial);
    result_set_detail(trial->result, "differing_share", REAL(result_figure(check_pixels(trial, 4096, 0.08))));
}

static void annotate(Trial *trial, double value) {
    const PathState *state = trial->state;
    result_set_detail(trial->result, "triangles", INTEGER(state->scene->triangles->len));
    result_set_detail(trial->result, "pixels", INTEGER(state->pixels));
    result_set_detail(trial->result, "samples_per_pixel", INTEGER(state->film.samples));
    const RayCounts counts = state->host_counts;
    const uint64_t operations =
        OPERATIONS_PER_BOX * counts.boxes + OPERATIONS_PER_TRIANGLE * counts.triangles;
    const Cost cost = {work(trial) * operations / counts.rays, (double)trial->working_set};
    app_place_on_roofline(trial, &compute_fp32, cost, value);
}

const Benchmark app_pathtrace = {
    .id = "app.pathtrace",
    .revision = 1,
    .unit = UNIT_MRAYS,
    .summary = "a path tracer with a BVH and several materials",
    .measures =
        "Paths of up to 8 bounces among diffuse, metal and glass triangles under a lamp and a sky: 1280 by "
        "720 pixels of 8 samples on a large GPU, and 320 by 180 of 2 elsewhere. --dump saves the "
        "picture." APP_NOT_COMPARABLE("LuxMark"),
    .counts =
        "Each ray that is traced through the hierarchy: from the camera, after a bounce, or towards the "
        "lamp. The roofline counts 24 operations a box and 46 a triangle, at the rate that the "
        "host's own rays test them, and the scene's and picture's bytes once.",
    .checks =
        "The seed picks the paths. The host can't trace them all, so after each launch every pixel must bear "
        "a hash of the seed, its place and its value, and the host traces 48 pixels; for a new picture, "
        "4,096. A pixel agrees if it took as many rays and its colour is within 1%. Rounding sends some "
        "paths another way, so 25% of the 48 may differ, and 8% of the 4,096." APP_ROUNDED_SETS,
    .source = "bench/app/pathtrace/pathtrace.cl",
    .axes = (const Axis[]){GROUP_AXIS(64, 16), {"descend", VALUES(0, 1), .gpu = 1, .cpu = 1}, {0}},
    APP_ROOFS(&compute_fp32),
    .state_size = sizeof(PathState),
    .prepare = prepare,
    .configure = configure,
    .launch = launch,
    .collect = collect,
    .check = check,
    .outputs = outputs,
    .check_whole = check_more_pixels,
    .work = work,
    .annotate = annotate,
};
