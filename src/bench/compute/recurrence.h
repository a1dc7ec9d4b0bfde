// The host's model of the compute kernels: where each chain starts, and what it must come to.
#pragma once

#include <stdint.h>

typedef enum {
    ARITHMETIC_FP64,
    ARITHMETIC_FP32,
    ARITHMETIC_FP16,
    ARITHMETIC_MIXED,
    ARITHMETIC_INT64,
    ARITHMETIC_INT32,
    ARITHMETIC_INT24,
    ARITHMETIC_INT16,
    ARITHMETIC_INT8,
    ARITHMETIC_DOT8,
    ARITHMETIC_COUNT,
} Arithmetic;

enum {
    // A vector lane's start depends on its place in this period, a prime, so the host can know every
    // work-item's answer by working out this many.
    RECURRENCE_PERIOD = 127,
    RECURRENCE_MOST_CHAINS = 16,
    // Chains, and then lanes, are folded into one word by Horner's rule with this weight. Being odd, it loses
    // no bit.
    RECURRENCE_WEIGHT = 1000003,
};

int32_t recurrence_start(Arithmetic arithmetic, int chain, int place);

// The most steps that a work-item may take, each one multiply-add on every chain.
uint64_t recurrence_most_steps(Arithmetic arithmetic, int chains);

// For each place, the word that a lane's chains fold to after an even number of `steps`.
void recurrence_answers(Arithmetic arithmetic, int chains, uint64_t steps,
                        uint32_t answers[RECURRENCE_PERIOD]);
