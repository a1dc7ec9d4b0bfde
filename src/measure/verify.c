#include "measure/verify.h"

#include "measure/inspect.h"
#include "measure/memo.h"
#include "os/spread.h"
#include <string.h>

// One command poisons this many words, so that it stays short on a slow device too.
enum { POISONED_AT_ONCE = 1 << 24 };

// The digest of an output that the host has found right.
typedef struct {
    uint32_t input_set;
    Size size;
    uint64_t words;
    Digest digest;
    Shape shape;    // of the latest launch that gave it,
    bool was_split; // and whether that was split into slices
} KnownAnswer;

// What is kept about one of the outputs from launch to launch.
typedef struct {
    // Its first so many words have all been poisoned or written since the launch with this seed began.
    uint64_t recent_words;
    uint32_t recent_seed;
    GArray *known; // one KnownAnswer for each input set and size
    bool is_news;  // The latest launch gave a digest that no other process has kept.
} History;

typedef struct Verifier {
    Readback readback;
    DigestBuffers buffers;
    History histories[MOST_OUTPUTS];
    const char *unrepeated; // the name of an output whose bits have changed for no reason, or NULL
} Verifier;

static void free_verifier(void *data) {
    Verifier *verifier = data;
    for (int i = 0; i < MOST_OUTPUTS; i++)
        g_array_unref(verifier->histories[i].known);
    g_free(verifier);
}

static Verifier *verifier_of(Trial *trial) {
    if (!trial->verifier) {
        trial->verifier = scope_own(trial->scope, g_new0(Verifier, 1), free_verifier);
        for (int i = 0; i < MOST_OUTPUTS; i++)
            trial->verifier->histories[i].known = g_array_new(FALSE, FALSE, sizeof(KnownAnswer));
    }
    return trial->verifier;
}

// Returns their number.
static int list_outputs(Trial *trial, Output outputs[MOST_OUTPUTS]) {
    if (!trial->scope->error && trial->benchmark->outputs)
        trial->benchmark->outputs(trial, outputs);
    int count = 0;
    while (count < MOST_OUTPUTS && outputs[count].name)
        count++;
    return count;
}

static void poison_range(void *words, uint32_t start, uint32_t end) {
    for (uint32_t i = start; i < end; i++)
        ((uint32_t *)words)[i] = VERIFY_POISON;
}

static void poison_from(Trial *trial, const Output *output, uint64_t first) {
    for (; first < output->words; first += POISONED_AT_ONCE) {
        const uint32_t words = (uint32_t)MIN(POISONED_AT_ONCE, output->words - first);
        if (output->host) {
            // Most of the time goes on faulting new pages in, which threads can share.
            spread_range(words, poison_range, output->host + first);
        } else {
            command_fill(trial->scope, trial->queue, output->buffer, first * sizeof(uint32_t),
                         words * sizeof(uint32_t), VERIFY_POISON);
            scope_finish(trial->scope);
        }
    }
}

// A launch ends with its last writes still in the device's cache, and makes up for that by having to write
// back its predecessor's. The checking kernel would do that for it, untimed, so the end is written once more.
static uint64_t start_of_cached_end(Trial *trial, const Output *output) {
    const bool is_streamed = output->words > POISONED_AT_ONCE && digest_suits(trial, output);
    return output->words - (is_streamed ? POISONED_AT_ONCE : 0);
}

void verify_before_launch(Trial *trial) {
    Output outputs[MOST_OUTPUTS] = {{0}};
    for (int i = 0, count = list_outputs(trial, outputs); i < count; i++) {
        const Output *output = &outputs[i];
        History *history = &verifier_of(trial)->histories[i];
        const uint32_t age = trial->seed - history->recent_seed;
        if (output->input_set || output->tolerance > 0 || output->slack > 0 || age == 0 ||
            age >= DISTINCT_SEEDS)
            history->recent_words = 0;
        if (!output->is_staged)
            poison_from(trial, output, MIN(history->recent_words, start_of_cached_end(trial, output)));
        if (output->words >= history->recent_words) {
            history->recent_words = output->words;
            history->recent_seed = trial->seed;
        }
    }
}

static void call_check(Trial *trial, void (*check)(Trial *)) {
    if (!check || trial->scope->error)
        return;
    check(trial);
    scope_finish(trial->scope);
}

static bool says_each_word(const Output *output) {
    return output->table || output->expected;
}

void verify_output(Trial *trial, const Output *output) {
    inspect_whole(trial, &verifier_of(trial)->readback, output);
}

// An error that the host has found in the output itself comes first, and stands.
static void blame_check(Trial *trial, const Output *output) {
    scope_fail(trial->scope, ERROR_WRONG,
               "the kernel that checks %s gave a wrong answer, or read other words than the host then did",
               output->name);
}

// Gives an output that has `expected` and a period the table that says the same, and returns that to be
// freed.
static uint32_t *tabulate(const Trial *trial, Output *output) {
    if (output->table || output->period == 0 || output->period >= output->words)
        return NULL;
    uint32_t *table = g_new(uint32_t, output->period);
    for (uint64_t i = 0; i < output->period; i++)
        table[i] = output->expected(trial, i);
    output->rise = output->expected(trial, output->period) - output->expected(trial, 0);
    output->table = table;
    return table;
}

static void check_each_word(Trial *trial, const Output *output) {
    Verifier *verifier = verifier_of(trial);
    Output tabulated = *output;
    G_GNUC_UNUSED g_autofree uint32_t *table = tabulate(trial, &tabulated);
    if (!tabulated.table || !digest_suits(trial, output)) {
        verify_output(trial, &tabulated);
    } else if (digest_proves_table(trial, &verifier->buffers, &tabulated)) {
        inspect_samples(trial, &verifier->readback, output);
    } else {
        verify_output(trial, output);
        blame_check(trial, output);
    }
}

static KnownAnswer *known_answer(const Trial *trial, const History *history, const Output *output) {
    for (unsigned i = 0; i < history->known->len; i++) {
        KnownAnswer *known = &g_array_index(history->known, KnownAnswer, i);
        if (known->input_set == output->input_set && known->words == output->words &&
            size_equal(known->size, trial->size))
            return known;
    }
    return NULL;
}

// Another shape may round differently, and so may slices, for which a driver may compile the kernel anew.
static bool had_same_commands(const KnownAnswer *a, const KnownAnswer *b) {
    return memcmp(&a->shape, &b->shape, sizeof a->shape) == 0 && !a->was_split && !b->was_split;
}

static char *memo_name(const Output *output, const KnownAnswer *answer) {
    return g_strdup_printf("%s %u %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %x %x",
                           output->name, answer->input_set, answer->size.items, answer->size.iterations,
                           answer->words, answer->digest.first, answer->digest.second);
}

// Whether the host has found these very bits right in another process.
static bool was_right_before(const Trial *trial, const Output *output, const KnownAnswer *seen) {
    g_autofree char *name = memo_name(output, seen);
    Digest kept;
    return memo_recall(trial, name, &kept, sizeof kept) && digest_equal(kept, seen->digest);
}

static void tell_other_processes(const Trial *trial, const History *history, const Output *output) {
    const KnownAnswer *known = known_answer(trial, history, output);
    g_autofree char *name = memo_name(output, known);
    memo_keep(trial, name, &known->digest, sizeof known->digest);
}

// It doesn't ask what the words must be, which may take the host far longer.
static Digest digest_on_host(Trial *trial, const Output *output) {
    const Output unjudged = {output->name, output->buffer, output->host, output->words,
                             .input_set = output->input_set};
    return inspect_whole(trial, &verifier_of(trial)->readback, &unjudged);
}

// Returns whether the output still needs the benchmark's `check_whole`.
static bool check_by_digest(Trial *trial, History *history, const Output *output) {
    Verifier *verifier = verifier_of(trial);
    KnownAnswer *known = known_answer(trial, history, output);
    const bool on_device = digest_suits(trial, output);
    Digest digest = {0};
    if (on_device)
        digest = digest_on_device(trial, &verifier->buffers, output);
    else if (known || *trial->request->memo_folder)
        digest = digest_on_host(trial, output);
    KnownAnswer seen = {output->input_set,          trial->size, output->words, digest, trial->shape,
                        slices_of_launch(trial) > 1};
    history->is_news = known ? !digest_equal(digest, known->digest) : !was_right_before(trial, output, &seen);
    if (!history->is_news) {
        if (known)
            *known = seen;
        else
            g_array_append_val(history->known, seen);
        if (on_device && says_each_word(output))
            inspect_samples(trial, &verifier->readback, output);
        return false;
    }
    // Only a digest that the host has worked out itself is ever kept.
    seen.digest = inspect_whole(trial, &verifier->readback, output);
    if (on_device && !digest_equal(digest, seen.digest))
        blame_check(trial, output);
    if (known && had_same_commands(known, &seen) && !says_each_word(output))
        verifier->unrepeated = output->name;
    if (known)
        *known = seen;
    else
        g_array_append_val(history->known, seen);
    return !says_each_word(output);
}

void verify_launch(Trial *trial) {
    call_check(trial, trial->benchmark->check);
    Output outputs[MOST_OUTPUTS] = {{0}};
    bool is_unknown = false;
    const int count = list_outputs(trial, outputs);
    for (int i = 0; i < count; i++) {
        g_assert(says_each_word(&outputs[i]) || (outputs[i].input_set && trial->benchmark->check_whole));
        if (outputs[i].input_set)
            is_unknown |= check_by_digest(trial, &verifier_of(trial)->histories[i], &outputs[i]);
        else
            check_each_word(trial, &outputs[i]);
    }
    if (is_unknown)
        call_check(trial, trial->benchmark->check_whole);
    // The benchmark's check comes first, for it can say which element is wrong.
    if (is_unknown && trial->verifier->unrepeated)
        scope_fail(trial->scope, ERROR_WRONG,
                   "the same commands on the same input gave other bits in %s than before",
                   trial->verifier->unrepeated);
    for (int i = 0; i < count && !trial->scope->error; i++)
        if (outputs[i].input_set && verifier_of(trial)->histories[i].is_news)
            tell_other_processes(trial, &verifier_of(trial)->histories[i], &outputs[i]);
    // A digest that was kept for a launch that then failed its check must not vouch for another.
    for (int i = 0; trial->scope->error && i < MOST_OUTPUTS; i++)
        g_array_set_size(verifier_of(trial)->histories[i].known, 0);
}

void verify_last_launch(Trial *trial) {
    Output outputs[MOST_OUTPUTS] = {{0}};
    for (int i = 0, count = list_outputs(trial, outputs); i < count; i++) {
        // This puts the checking kernel to the test, which a repeat has passed.
        if (trial->request->is_repeat || !digest_suits(trial, &outputs[i]))
            continue;
        const KnownAnswer *known = known_answer(trial, &verifier_of(trial)->histories[i], &outputs[i]);
        if (known && digest_equal(digest_on_host(trial, &outputs[i]), known->digest))
            continue;
        verify_output(trial, &outputs[i]);
        if (known)
            blame_check(trial, &outputs[i]);
    }
    call_check(trial, trial->benchmark->check_last);
}
