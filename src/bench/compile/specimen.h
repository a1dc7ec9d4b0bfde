// The programs whose builds are timed, and what they must compute.
#pragma once

#include "measure/trial.h"

enum { SPECIMEN_ITEMS = 64, SPECIMEN_SMALL = 1, SPECIMEN_MEDIUM = 5, SPECIMEN_LARGE = 25 };

#define SPECIMEN_SOURCE "bench/compile/specimen.cl"

typedef struct {
    int stages;
    uint32_t salt;
} Specimen;

// One that no cache has seen, with `is_new`; otherwise always the same. `again` tells two in one launch
// apart. The least work is always the small one that caches know.
Specimen specimen_for(const Trial *trial, int stages, bool is_new, bool again);

// `unit` is as in specimen.cl, or 0 for the whole. `users` are the user's options.
char *specimen_options(Specimen specimen, int unit, const char *users);

// For a trial whose every build is cold, where a warm-up would only start the compiler. One small build does
// that for all such trials of a session.
void specimen_start_compiler(Trial *trial);

void specimen_enqueue(Scope *scope, cl_command_queue queue, cl_kernel kernel, cl_mem out, uint32_t seed);
uint32_t specimen_answer(Specimen specimen, uint32_t seed, uint64_t item);
