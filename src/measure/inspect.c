#include "measure/inspect.h"

#include "base/bits.h"
#include "base/parallel.h"
#include "base/text.h"
#include "os/memory.h"
#include <math.h>
#include <string.h>

enum {
    WINDOWS = 6,
    WINDOW_WORDS = 16,
    PART_WORDS = 1 << 18, // A command moves one for each thread, and stays short on a slow device too.
    MOST_THREADS = 16,
};

static bool holds_floats(const Output *output) {
    return output->tolerance > 0 || output->slack > 0;
}

static bool is_right(const Output *output, uint32_t word, uint32_t expected) {
    if (word == expected || !holds_floats(output))
        return word == expected;
    return fabsf(float_of_bits(word) - float_of_bits(expected)) <=
           output->tolerance * fabsf(float_of_bits(expected)) + output->slack;
}

uint64_t inspect_find_difference(const Trial *trial, const Output *output, uint64_t first, uint64_t count,
                                 const uint32_t *words, uint32_t *expected) {
    if (!output->table) {
        for (uint64_t offset = 0; output->expected && offset < count; offset++) {
            *expected = output->expected(trial, first + offset);
            if (!is_right(output, words[offset], *expected))
                return offset;
        }
        return count;
    }
    for (uint64_t offset = 0, stretch; offset < count; offset += stretch) {
        const uint64_t from_start = output->phase % output->period + first + offset;
        const uint64_t place = from_start % output->period;
        const uint32_t risen = (uint32_t)(from_start / output->period) * output->rise;
        stretch = MIN(output->period - place, count - offset);
        // Whole stretches are compared at memory speed, and only one that differs is walked.
        if (risen == 0 && memcmp(words + offset, output->table + place, stretch * sizeof *words) == 0)
            continue;
        for (uint64_t i = 0; i < stretch; i++) {
            const uint32_t due = output->table[place + i] + risen;
            if (!is_right(output, words[offset + i], due)) {
                *expected = due;
                return offset + i;
            }
        }
    }
    return count;
}

static ShortText word_text(const Output *output, uint32_t word) {
    ShortText out;
    if (holds_floats(output))
        g_ascii_formatd(out.text, sizeof out.text, "%.7g", float_of_bits(word));
    else
        g_snprintf(out.text, sizeof out.text, "0x%08x", word);
    return out;
}

// Some words of an output, on the host, and what came of looking at them.
typedef struct {
    const Trial *trial;
    const Output *output;
    uint64_t first, count;
    const uint32_t *words;

    uint64_t right; // how many come before the first that is wrong
    uint32_t expected;
    Digest digest;
} Part;

static void scan_part(void *parts, int index) {
    Part *part = (Part *)parts + index;
    part->right = inspect_find_difference(part->trial, part->output, part->first, part->count, part->words,
                                          &part->expected);
    if (part->output->input_set)
        part->digest = digest_of_words(part->words, part->first, part->count);
    // A device writes to host memory up to 2.5 times more slowly while a processor has it in its cache, so
    // the next launch would pay for this look.
    if (part->output->host && !device_shares_host_memory(part->trial->device))
        memory_evict_from_caches(part->words, part->count * sizeof *part->words);
}

static void report_part(Trial *trial, const Part *part) {
    if (part->right == part->count)
        return;
    const Output *output = part->output;
    const uint32_t word = part->words[part->right];
    scope_fail(trial->scope, ERROR_WRONG,
               "%s[%" G_GUINT64_FORMAT "] is %s%s but should be %s (the first bad element of %s)",
               output->name, part->first + part->right, word_text(output, word).text,
               word == VERIFY_POISON ? " (never written)" : "", word_text(output, part->expected).text,
               text_count(output->words).text);
}

static void reserve(Trial *trial, Readback *readback, const Output *output, uint64_t words) {
    if (output->host || words <= readback->count)
        return;
    // Doubling keeps a growing output from leaving many allocations behind.
    readback->count = MAX(words, 2 * readback->count);
    // Pinned memory is a buffer's, and so has a buffer's limit.
    const uint64_t bytes = readback->count * sizeof(uint32_t);
    readback->words = bytes <= trial->device->largest_buffer ? trial_pinned(trial, bytes)
                                                             : scope_pageable(trial->scope, bytes);
    if (!readback->words)
        readback->count = 0;
}

// The part's words will be there once the queue has finished: `slot` words into the read-back memory, unless
// they are on the host already.
static Part fetch(Trial *trial, const Readback *readback, const Output *output, uint64_t first,
                  uint64_t count, uint64_t slot) {
    if (output->host || trial->scope->error)
        return (Part){trial, output, first, count, output->host ? output->host + first : NULL};
    uint32_t *words = readback->words + slot;
    // A read that the driver drops must not find an old answer here.
    words[0] = words[count - 1] = VERIFY_POISON;
    command_read(trial->scope, trial->queue, output->buffer, first * sizeof *words, count * sizeof *words,
                 words);
    return (Part){trial, output, first, count, words};
}

// Some parts, which as many threads look at together.
typedef struct {
    Part parts[MOST_THREADS];
    int count;
} Batch;

static Batch cut_into_parts(Part whole, uint64_t part_words) {
    Batch batch = {0};
    for (uint64_t done = 0; whole.words && done < whole.count; done += part_words)
        batch.parts[batch.count++] = (Part){whole.trial, whole.output, whole.first + done,
                                            MIN(part_words, whole.count - done), whole.words + done};
    return batch;
}

// One thread compares far more slowly than memory or a link delivers, so a large output gets several.
static uint64_t threads_for(const Output *output) {
    // Pinning memory for more threads pays only for gigabytes, unless each word takes arithmetic.
    const bool is_quick_to_compare = !output->host && output->table && !output->input_set;
    const uint64_t least_words = is_quick_to_compare ? 128 * PART_WORDS : PART_WORDS;
    return CLAMP(output->words / least_words, 1, (uint64_t)MIN(host_processors(), MOST_THREADS));
}

// The next batch is read while the host looks at this one, so they take the read-back memory's halves in
// turn.
static Digest scan_output(Trial *trial, Readback *readback, const Output *output) {
    const uint64_t threads = threads_for(output);
    const uint64_t part_words = output->host ? output->words / threads + 1 : MIN(PART_WORDS, output->words);
    const uint64_t batch_words = threads * part_words;
    reserve(trial, readback, output, MIN(2 * batch_words, output->words));
    Digest digest = {0};
    Batch arrived = {0};
    for (uint64_t first = 0; !trial->scope->error && (first < output->words || arrived.count > 0);
         first += batch_words) {
        Batch asked = {0};
        if (first < output->words)
            asked = cut_into_parts(fetch(trial, readback, output, first,
                                         MIN(batch_words, output->words - first), first % (2 * batch_words)),
                                   part_words);
        if (asked.count > 0 && arrived.count > 0)
            command_flush(trial->scope, trial->queue);
        parallel_for(arrived.count, scan_part, arrived.parts);
        if (asked.count > 0)
            scope_finish(trial->scope);
        // A wrong word comes before an error in reading the next ones, which a search might pass over.
        g_autoptr(GError) in_reading = g_steal_pointer(&trial->scope->error);
        for (const Part *part = arrived.parts; part < arrived.parts + arrived.count; part++) {
            report_part(trial, part);
            digest = digest_add(digest, part->digest);
        }
        if (!trial->scope->error)
            trial->scope->error = g_steal_pointer(&in_reading);
        arrived = asked;
    }
    return digest;
}

Digest inspect_whole(Trial *trial, Readback *readback, const Output *output) {
    if (output->host || !device_is_cpu(trial->device) || output->words <= 4 * PART_WORDS)
        return scan_output(trial, readback, output);
    // A CPU's buffer is host memory, so mapping it saves a copy.
    Output mapped = *output;
    mapped.host = command_map(trial->scope, trial->queue, output->buffer, CL_MAP_READ,
                              output->words * sizeof(uint32_t));
    if (!mapped.host)
        return (Digest){0};
    const Digest digest = scan_output(trial, readback, &mapped);
    GError *verdict = g_steal_pointer(&trial->scope->error); // which would keep the unmap from happening
    command_unmap(trial->scope, trial->queue, output->buffer, mapped.host);
    if (verdict) {
        g_clear_error(&trial->scope->error);
        trial->scope->error = verdict;
    }
    return digest;
}

void inspect_samples(Trial *trial, Readback *readback, const Output *output) {
    reserve(trial, readback, output, WINDOWS * WINDOW_WORDS);
    const uint64_t words = MIN(WINDOW_WORDS, output->words), last = output->words - words;
    Part windows[WINDOWS];
    for (uint64_t i = 0; i < WINDOWS; i++) {
        const uint64_t picked =
            (((uint64_t)trial->seed * WINDOWS + i) * 0x9E3779B97F4A7C15 >> 16) % (last + 1);
        windows[i] = fetch(trial, readback, output, i < 2 ? i * last : picked, words, i * WINDOW_WORDS);
    }
    if (!scope_finish(trial->scope))
        return;
    for (int i = 0; i < WINDOWS; i++) {
        scan_part(windows, i);
        report_part(trial, &windows[i]);
    }

    // A window finds some bad element; the report should name the first. If the whole output now reads
    // right, it was the read that went wrong, and that verdict stands.
    g_autoptr(GError) in_window = g_steal_pointer(&trial->scope->error);
    if (in_window)
        inspect_whole(trial, readback, output);
    if (!trial->scope->error)
        trial->scope->error = g_steal_pointer(&in_window);
}
