// The host's own look at an output. A wrong word is an ERROR_WRONG in the trial's scope, which names the
// first.
#pragma once

#include "measure/digest.h"

// Pinned memory for reading outputs back. It starts as zeros, and what it points to lasts as long as the
// trial.
typedef struct {
    uint32_t *words;
    uint64_t count;
} Readback;

// Checks both ends of the output, and a few places that the seed picks.
void inspect_samples(Trial *trial, Readback *readback, const Output *output);

// Checks every word, if the output says what they must be. Returns their digest if it has an input set.
Digest inspect_whole(Trial *trial, Readback *readback, const Output *output);

// The first of `count` words, which are the output's from `first` on, that isn't as expected: its offset
// among them, with what it should be in *expected. `count` if all are right.
uint64_t inspect_find_difference(const Trial *trial, const Output *output, uint64_t first, uint64_t count,
                                 const uint32_t *words, uint32_t *expected);
