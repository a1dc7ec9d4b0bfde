#include "measure/settled.h"

typedef struct {
    const char *id;   // a pattern
    const char *word; // its first parameter's, or NULL for any
    struct {
        const char *axis;
        int value;
    } changes[3]; // from the starting shape
} SettledShape;

// The first row that matches counts. A start that is near its ceiling needs none, for it ends the search.
// clang-format off
static const SettledShape shapes[] = {
    {"compute.int64", NULL, {{"group", 512}}},
    {"compute.int24", NULL, {{"group", 512}}},
    {"compute.int16", NULL, {{"group", 512}}},
    {"compute.int8", NULL, {{"group", 1024}}},
    {"compute.mixed"},
    {"memory.copy"},
    {"memory.scale"},
    {"memory.add"},
    {"memory.triad"},
    {"image.read", NULL, {{"group", 1024}}},
    {"image.write", NULL, {{"group", 128}, {"columns", 16}}},
    {"app.gemm", "fp32", {{"depth", 16}}},
    {"app.fft", "1048576", {{"batch", 4}, {"hint", 1}}},
    {"app.spmv", "skewed", {{"tile", 1024}, {"group", 512}, {"hint", 1}}},
    {"app.scan", NULL, {{"loads", 16}}},
    {"app.stencil", NULL, {{"depth", 32}, {"rows", 1}, {"group", 512}}},
    {"app.lattice", NULL, {{"group", 256}}},
    {"app.md", "small", {{"group", 256}}},
    {"app.md", "large", {{"lanes", 1}}},
    {"app.pathtrace", NULL, {{"descend", 0}}},
    {"app.hash", "blake2b", {{"group", 128}}},
    {"app.hash", "equihash", {{"group", 512}}},
    {"app.video", NULL, {{"group", 128}}},
    {"app.*"},
};
// clang-format on

static bool is_for(const SettledShape *shape, const Trial *trial) {
    return g_pattern_match_simple(shape->id, trial->benchmark->id) &&
           (!shape->word || trial_is(trial, trial->benchmark->parameters[0].name, shape->word));
}

void settled_shape_assume(Trial *trial) {
    const SettledShape *shape = shapes, *end = shapes + G_N_ELEMENTS(shapes);
    while (shape < end && !is_for(shape, trial))
        shape++;
    if (shape == end || !device_is_h100(trial->device) || trial_is_constrained(trial))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(shape->changes) && shape->changes[i].axis; i++)
        space_start_at(&trial->space, shape->changes[i].axis, shape->changes[i].value);
    trial_assume_start_is_best(trial);
}
