// Reducing an output to two words, so that a GPU can check gigabytes without sending them to the host.
#pragma once

#include "measure/trial.h"

// Two sums over the words, each hashed with its index. A change to one word always changes both, and changes
// to several, such as a swap, cancel only by a chance of about 2^-64.
typedef struct {
    uint32_t first, second;
} Digest;

// Of `count` words that are an output's from `first` on. An output's digest is the sum of its parts'.
Digest digest_of_words(const uint32_t *words, uint64_t first, uint64_t count);
Digest digest_add(Digest a, Digest b);
bool digest_equal(Digest a, Digest b);

// What the checking kernels work in. It starts as zeros, and what it points to lasts as long as the trial.
typedef struct {
    cl_mem sums, table;
    uint64_t items, table_words; // that they have room for
    Digest *host_sums;
} DigestBuffers;

// Whether the two functions below can take this output, and are quicker than the host would be.
bool digest_suits(Trial *trial, const Output *output);

Digest digest_on_device(Trial *trial, DigestBuffers *buffers, const Output *output);

// Whether the device proves that all words but the last are as the output's table says. If it doesn't, either
// one of them is wrong or the check itself went wrong.
bool digest_proves_table(Trial *trial, DigestBuffers *buffers, const Output *output);
