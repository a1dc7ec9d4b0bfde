#include "measure/verify.h"

#include "base/text.h"
#include <string.h>

static const uint32_t POISON = 0xDEADBEEF;

enum {
    WINDOWS = 6,
    WINDOW_WORDS = 16,
    SMALL_OUTPUT_WORDS = 4096,
    CHUNK_WORDS = 1 << 20, // moved in one command, which stays short on a slow device too
};

uint64_t verify_find_difference(const Trial *trial, const Output *output, uint64_t first, uint64_t count,
                                const uint32_t *words, uint32_t *expected) {
    uint64_t offset = 0;
    // Whole stretches of a table are compared at memory speed; only one that differs is walked.
    while (output->table && offset < count) {
        const uint64_t place = (output->phase + first + offset) % output->period;
        const uint64_t stretch = MIN(output->period - place, count - offset);
        if (memcmp(words + offset, output->table + place, stretch * sizeof *words) != 0)
            break;
        offset += stretch;
    }
    for (; offset < count; offset++) {
        *expected = output->table ? output->table[(output->phase + first + offset) % output->period]
                                  : output->expected(trial, first + offset);
        if (words[offset] != *expected)
            break;
    }
    return offset;
}

static void compare(Trial *trial, const Output *output, uint64_t first, uint64_t count,
                    const uint32_t *words) {
    if (trial->scope->error)
        return;
    uint32_t expected = 0;
    const uint64_t offset = verify_find_difference(trial, output, first, count, words, &expected);
    if (offset < count)
        scope_fail(trial->scope, ERROR_WRONG,
                   "%s[%" G_GUINT64_FORMAT "] is 0x%08x%s but should be 0x%08x (the first bad element of %s)",
                   output->name, first + offset, words[offset],
                   words[offset] == POISON ? " (never written)" : "", expected,
                   text_count(output->words).text);
}

// Where `count` words of the output will be once the queue has finished: `slot` words into the read-back
// memory, unless they are on the host already.
static const uint32_t *fetch(Trial *trial, const Output *output, uint64_t first, uint64_t count,
                             uint64_t slot) {
    if (output->host)
        return output->host + first;
    if (!trial->readback)
        trial->readback = scope_pinned(trial->scope, trial->queue, CHUNK_WORDS * sizeof(uint32_t));
    if (trial->scope->error)
        return NULL;
    uint32_t *words = trial->readback + slot;
    words[0] = words[count - 1] = POISON; // a read that the driver drops must not find an old answer here
    command_read(trial->scope, trial->queue, output->buffer, first * sizeof *words, count * sizeof *words,
                 words);
    return words;
}

static void check_whole(Trial *trial, const Output *output) {
    for (uint64_t first = 0; first < output->words && !trial->scope->error; first += CHUNK_WORDS) {
        const uint64_t count = MIN(CHUNK_WORDS, output->words - first);
        const uint32_t *words = fetch(trial, output, first, count, 0);
        scope_finish(trial->scope);
        compare(trial, output, first, count, words);
    }
}

static void check_windows(Trial *trial, const Output *output) {
    if (output->words <= SMALL_OUTPUT_WORDS) {
        check_whole(trial, output);
        return;
    }
    const uint64_t last = output->words - WINDOW_WORDS;
    uint64_t firsts[WINDOWS] = {0, last};
    const uint32_t *words[WINDOWS];
    for (uint64_t window = 0; window < WINDOWS; window++) {
        if (window >= 2)
            firsts[window] = (((uint64_t)trial->seed * WINDOWS + window) * 0x9E3779B97F4A7C15 >> 16) % last;
        words[window] = fetch(trial, output, firsts[window], WINDOW_WORDS, window * WINDOW_WORDS);
    }
    if (!scope_finish(trial->scope))
        return;
    for (int window = 0; window < WINDOWS; window++)
        compare(trial, output, firsts[window], WINDOW_WORDS, words[window]);

    // A window finds some bad element; the report should name the first. If the whole output now reads
    // right, it was the read that went wrong, and that verdict stands.
    g_autoptr(GError) in_window = g_steal_pointer(&trial->scope->error);
    if (in_window)
        check_whole(trial, output);
    if (!trial->scope->error)
        trial->scope->error = g_steal_pointer(&in_window);
}

static void poison(Trial *trial, const Output *output) {
    if (output->is_staged)
        return;
    for (uint64_t i = 0; output->host && i < output->words; i++)
        output->host[i] = POISON;
    for (uint64_t first = 0; !output->host && first < output->words; first += CHUNK_WORDS) {
        command_fill(trial->scope, trial->queue, output->buffer, first * sizeof POISON,
                     MIN(CHUNK_WORDS, output->words - first) * sizeof POISON, POISON);
        scope_finish(trial->scope);
    }
}

static void for_each_output(Trial *trial, void (*action)(Trial *, const Output *)) {
    if (trial->scope->error)
        return;
    Output outputs[MOST_OUTPUTS] = {{0}};
    trial->benchmark->outputs(trial, outputs);
    for (int i = 0; i < MOST_OUTPUTS && outputs[i].name; i++)
        action(trial, &outputs[i]);
}

void verify_poison(Trial *trial) {
    for_each_output(trial, poison);
}

void verify_witness(Trial *trial) {
    for_each_output(trial, check_windows);
}

void verify_whole(Trial *trial) {
    for_each_output(trial, check_whole);
}
