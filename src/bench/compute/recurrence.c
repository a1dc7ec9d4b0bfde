#include "bench/compute/recurrence.h"

#include "base/bits.h"
#include "base/parallel.h"
#include "bench/pattern.h"
#include <string.h>

static bool is_floating(Arithmetic arithmetic) {
    return arithmetic <= ARITHMETIC_MIXED;
}

int32_t recurrence_start(Arithmetic arithmetic, int chain, int place) {
    // Floating-point chains count upwards, and fp16 holds the integers from -2,048 to 2,048.
    // Those of fp64 begin where fp32 can't count, so that a compiler can't pass with that.
    if (is_floating(arithmetic))
        return (arithmetic == ARITHMETIC_FP64 ? 1 << 25 : -2000) + (place * 4 + chain * 29) % 509;
    // Odd, for products of even numbers would leave the low bits standing still.
    return (int32_t)(pattern_hash((uint32_t)(chain * RECURRENCE_PERIOD + place)) >> 1 | 1);
}

uint64_t recurrence_most_steps(Arithmetic arithmetic, int chains) {
    enum { ROOM_IN_FP16 = 3500 };
    switch (arithmetic) {
    case ARITHMETIC_FP16:
        return (uint64_t)2 * ROOM_IN_FP16;
    case ARITHMETIC_MIXED:
        return ROOM_IN_FP16; // which also keeps the sums, at most 8 x 2,000^2 / 2, below 2^24
    case ARITHMETIC_FP32:
    case ARITHMETIC_FP64:
        return (1 << 18) / (uint64_t)chains; // a work-item's start and end then cost under 0.1%
    default:
        return (1 << 16) / (uint64_t)chains; // the host has to take every step too
    }
}

static uint32_t fold_halves(uint64_t bits) {
    return (uint32_t)bits ^ (uint32_t)(bits >> 32);
}

// The low bits of a small integer's encoding are all zero, and a product carries changes only upwards.
static uint32_t mix(uint32_t bits) {
    return bits ^ (bits >> 16);
}

static uint32_t float_word(int64_t integer) {
    return mix(bits_of_float((float)integer));
}

static uint32_t double_word(int64_t integer) {
    return mix(fold_halves(bits_of_integer(FP64, integer)));
}

// floating.cl: every two steps add one.
static uint32_t floating_answer(Arithmetic arithmetic, int chains, int64_t steps, int place) {
    uint32_t total = 0;
    for (int chain = 0; chain < chains; chain++) {
        const int64_t value = recurrence_start(arithmetic, chain, place) + steps / 2;
        total = total * RECURRENCE_WEIGHT +
                (arithmetic == ARITHMETIC_FP64 ? double_word(value) : float_word(value));
    }
    return total;
}

// mixed.cl: a half counts upwards, and each chain adds it up, times a weight of its own.
static uint32_t mixed_answer(int chains, int64_t steps, int place) {
    const int64_t first = recurrence_start(ARITHMETIC_MIXED, 0, place);
    const int64_t sum = steps * first + steps * (steps + 1) / 2;
    uint32_t total = float_word(first + steps);
    for (int chain = 0; chain < chains; chain++) {
        const int weight = (chain / 2 + 1) * (chain % 2 ? -1 : 1);
        total = total * RECURRENCE_WEIGHT +
                float_word(recurrence_start(ARITHMETIC_MIXED, chain, place) + weight * sum);
    }
    return total;
}

static uint32_t dot_of_bytes(uint32_t a, uint32_t b) {
    return (a & 0xFF) * (b & 0xFF) + (a >> 8 & 0xFF) * (b >> 8 & 0xFF) + (a >> 16 & 0xFF) * (b >> 16 & 0xFF) +
           (a >> 24) * (b >> 24);
}

enum { PLACES_OF_THREAD = 16, THREADS = (RECURRENCE_PERIOD + PLACES_OF_THREAD - 1) / PLACES_OF_THREAD };

typedef struct {
    Arithmetic arithmetic;
    int chains;
    uint64_t steps;
    uint32_t answers[THREADS][PLACES_OF_THREAD];
} IntegerRun;

// integer.cl has no closed form, by design, so it is run. A thread's places advance together, which
// vectorises, and 64-bit words serve every width, for the low bits of a sum or product don't depend on the
// high ones.
static void run_some_places(void *data, int thread) {
    static const uint64_t masks[ARITHMETIC_COUNT] = {
        [ARITHMETIC_INT64] = UINT64_MAX, [ARITHMETIC_INT32] = UINT32_MAX, [ARITHMETIC_INT24] = 0xFFFFFF,
        [ARITHMETIC_INT16] = UINT16_MAX, [ARITHMETIC_INT8] = UINT8_MAX,   [ARITHMETIC_DOT8] = UINT32_MAX};
    IntegerRun *run = data;
    const Arithmetic arithmetic = run->arithmetic;
    const int chains = run->chains;
    uint64_t x[RECURRENCE_MOST_CHAINS][PLACES_OF_THREAD];
    for (int chain = 0; chain < chains; chain++)
        for (int place = 0; place < PLACES_OF_THREAD; place++)
            x[chain][place] =
                (uint64_t)recurrence_start(arithmetic, chain, thread * PLACES_OF_THREAD + place);
    for (uint64_t step = run->steps; step > 0; step--) {
        for (int chain = 0; chain < chains; chain++) {
            uint64_t *restrict sum = x[chain];
            const uint64_t *a = x[(chain + 1) % chains], *b = x[(chain + 2) % chains];
            if (arithmetic == ARITHMETIC_DOT8)
                for (int place = 0; place < PLACES_OF_THREAD; place++)
                    sum[place] += dot_of_bytes((uint32_t)a[place], (uint32_t)b[place]);
            else
                for (int place = 0; place < PLACES_OF_THREAD; place++)
                    sum[place] += a[place] * b[place];
        }
    }
    for (int place = 0; place < PLACES_OF_THREAD; place++) {
        uint32_t *answer = &run->answers[thread][place];
        for (int chain = 0; chain < chains; chain++)
            *answer = *answer * RECURRENCE_WEIGHT + fold_halves(x[chain][place] & masks[arithmetic]);
    }
}

void recurrence_answers(Arithmetic arithmetic, int chains, uint64_t steps,
                        uint32_t answers[RECURRENCE_PERIOD]) {
    if (!is_floating(arithmetic)) {
        IntegerRun run = {arithmetic, chains, steps};
        parallel_for(THREADS, run_some_places, &run);
        memcpy(answers, run.answers, RECURRENCE_PERIOD * sizeof *answers);
        return;
    }
    for (int place = 0; place < RECURRENCE_PERIOD; place++)
        answers[place] = arithmetic == ARITHMETIC_MIXED
                             ? mixed_answer(chains, (int64_t)steps, place)
                             : floating_answer(arithmetic, chains, (int64_t)steps, place);
}
