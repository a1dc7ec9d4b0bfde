#include "base/parallel.h"
#include "bench/app/app.h"
#include "bench/app/hash/equihash.h"
#include "bench/app/roofline.h"
#include "bench/pattern.h"
#include "measure/memo.h"
#include <string.h>

enum {
    MOST_MESSAGES = 1021,
    HEADERS = 3, // the host solves each once, and launches take them in turn
    MOST_BUCKETS = 4096,
    SLOT_BYTES = EQUIHASH_SLOT_WORDS * sizeof(uint32_t),
    DIGEST_WORDS = sizeof(Blake2b) / sizeof(uint32_t),
    // In 32-bit operations: G has 13 of 64 bits, besides a rotation that only renames registers.
    HASH_OPERATIONS = 2 * (12 * 8 * 13 + 16),
};

enum { STRINGS, PAIRS, STAGES };
static const char *const STAGE_NAMES[STAGES] = {"strings", "pairs"};

typedef struct {
    bool is_equihash;
    uint64_t items; // of the kernel that hashes
    cl_kernel hash_chain, generate, collide, tally;

    uint32_t message_count, links;
    cl_mem messages, digests;
    Blake2b due_digests[MOST_MESSAGES];

    Digit digit;
    uint32_t tables, buckets, slots; // buckets in a table, and slots in a bucket
    cl_mem header_buffer, slot_buffers[STAGES], counts[STAGES], tallies[STAGES];
    BlockHeader headers[HEADERS];
    BucketTally due_tallies[HEADERS][STAGES][MOST_BUCKETS];
} HashState;

static const char *unsupported(const Trial *trial) {
    return device_int64(trial->device) == ROUTE_NONE ? "no 64-bit integers" : NULL;
}

static uint64_t random_word(uint32_t number) {
    return (uint64_t)pattern_hash(2 * number) << 32 | pattern_hash(2 * number + 1);
}

static uint64_t messages_bytes(const HashState *state) {
    return (uint64_t)state->message_count * BLAKE2B_BLOCK_BYTES;
}

static void prepare_chains(Trial *trial, HashState *state) {
    const uint64_t bytes =
        trial_grant(trial, app_by_scale(trial, 512, 1 << 14, 1 << 20) * sizeof(Blake2b), 1, 0);
    state->items = bytes / sizeof(Blake2b);
    state->links = (uint32_t)app_by_scale(trial, 2, 8, 32);
    state->digests = scope_buffer(trial->scope, CL_MEM_READ_WRITE, bytes);
    // Word by word, so that neighbouring work-items read neighbouring addresses.
    g_autofree uint64_t *words = g_malloc(messages_bytes(state));
    for (uint32_t message = 0; message < state->message_count; message++) {
        uint64_t block[BLAKE2B_BLOCK_WORDS];
        for (uint32_t i = 0, at = message; i < BLAKE2B_BLOCK_WORDS; i++, at += state->message_count)
            block[i] = words[at] = random_word(at);
        for (uint32_t link = 0; link < state->links; link++) {
            state->due_digests[message] =
                blake2b_compress(blake2b_start(sizeof(Blake2b)), block, BLAKE2B_BLOCK_BYTES, true);
            memcpy(block, &state->due_digests[message], sizeof(Blake2b));
        }
    }
    state->messages = app_upload(trial, words, messages_bytes(state));
    trial->working_set = bytes + messages_bytes(state);
}

static void solve_header(void *data, int index) {
    HashState *state = data;
    equihash_tally(&state->headers[index], state->digit, state->due_tallies[index][STRINGS],
                   state->due_tallies[index][PAIRS]);
}

static void solve_headers(const Trial *trial, HashState *state) {
    for (int index = 0; index < HEADERS; index++) {
        uint64_t words[EQUIHASH_HEADER_WORDS];
        for (int i = 0; i < EQUIHASH_HEADER_WORDS; i++)
            words[i] = random_word(index * EQUIHASH_HEADER_WORDS + i);
        state->headers[index] = equihash_header(words);
    }
    g_autofree char *name = g_strdup_printf("tallies of %u buckets", state->buckets);
    if (memo_recall(trial, name, state->due_tallies, sizeof state->due_tallies))
        return;
    ocl_announce(OCL_HOST_ACTIVITY);
    parallel_for(HEADERS, solve_header, state);
    memo_keep(trial, name, state->due_tallies, sizeof state->due_tallies);
}

// Which entries a full bucket drops is up to the atomics, so there would be no one right answer.
static void refuse_overflow(Trial *trial, const HashState *state) {
    for (int header = 0; header < HEADERS; header++)
        for (int stage = 0; stage < STAGES; stage++)
            for (uint32_t bucket = 0; bucket < state->buckets; bucket++)
                if (state->due_tallies[header][stage][bucket].count > state->slots)
                    scope_fail(trial->scope, ERROR_SYSTEM, "a bucket of %s needs more than its %u slots",
                               STAGE_NAMES[stage], state->slots);
}

static void prepare_tables(Trial *trial, HashState *state) {
    const uint64_t bucket_bytes = (uint64_t)state->slots * SLOT_BYTES;
    const uint64_t wanted = app_by_scale(trial, 1, 1, 4) * bucket_bytes << state->digit.bucket_bits;
    const uint64_t room = trial_grant(trial, wanted, STAGES, 1) / bucket_bytes;
    while (1U << state->digit.bucket_bits > room)
        state->digit.bucket_bits--;
    state->buckets = 1U << state->digit.bucket_bits;
    state->tables = (uint32_t)(room / state->buckets);
    const uint64_t buckets = (uint64_t)state->tables * state->buckets;
    state->items = buckets << state->digit.rest_bits;
    for (int stage = 0; stage < STAGES; stage++) {
        state->slot_buffers[stage] = scope_buffer(trial->scope, CL_MEM_READ_WRITE, buckets * bucket_bytes);
        state->counts[stage] = scope_buffer(trial->scope, CL_MEM_READ_WRITE, buckets * sizeof(uint32_t));
        state->tallies[stage] = scope_buffer(trial->scope, CL_MEM_READ_WRITE, buckets * sizeof(BucketTally));
    }
    trial->working_set = STAGES * buckets * bucket_bytes;
    if (trial->scope->error)
        return;
    solve_headers(trial, state);
    refuse_overflow(trial, state);
    state->header_buffer = app_upload(trial, state->headers, sizeof state->headers);
}

static void prepare(Trial *trial) {
    HashState *state = trial->state;
    state->is_equihash = trial_is(trial, "work", "equihash");
    state->message_count = (uint32_t)app_by_scale(trial, 13, MOST_MESSAGES, MOST_MESSAGES);
    state->digit = (Digit){(unsigned)app_by_scale(trial, 2, 8, 12), 8};
    // Half as many again as the mean, which is 11 standard deviations more.
    state->slots = 3U << state->digit.rest_bits;
    (state->is_equihash ? prepare_tables : prepare_chains)(trial, state);
    // Groups must divide the items.
    space_cap(&trial->space, "group", (int)MIN(state->items & -state->items, 1024));
}

static void configure(Trial *trial) {
    HashState *state = trial->state;
    g_autofree char *options = g_strdup_printf("-DHEADERS=%d -DREST_BITS=%u -DSLOTS=%u", HEADERS,
                                               state->digit.rest_bits, state->slots);
    state->hash_chain = trial_kernel(trial, "hash_chain", "%s", options);
    if (!state->is_equihash)
        return;
    state->generate = trial_kernel(trial, "generate", "%s", options);
    state->collide = trial_kernel(trial, "collide", "%s", options);
    state->tally = trial_kernel(trial, "tally", "%s", options);
}

static void empty_buckets(Trial *trial) {
    const HashState *state = trial->state;
    for (int stage = 0; state->is_equihash && stage < STAGES; stage++)
        command_fill(trial->scope, trial->queue, state->counts[stage], 0,
                     sizeof(uint32_t) * state->tables * state->buckets, 0);
}

static void launch(Trial *trial) {
    const HashState *state = trial->state;
    if (!state->is_equihash) {
        app_enqueue(trial, state->hash_chain, state->items,
                    ARGUMENTS(ARG_BUFFER(state->digests), ARG_BUFFER(state->messages),
                              ARG_UINT(state->message_count), ARG_UINT(trial->seed % state->message_count),
                              ARG_UINT(BLAKE2B_BLOCK_BYTES), ARG_UINT(state->links)));
        return;
    }
    app_enqueue(trial, state->generate, state->items,
                ARGUMENTS(ARG_BUFFER(state->slot_buffers[STRINGS]), ARG_BUFFER(state->counts[STRINGS]),
                          ARG_BUFFER(state->header_buffer), ARG_UINT(trial->seed % HEADERS),
                          ARG_UINT(state->digit.bucket_bits)));
    app_enqueue(trial, state->collide, (uint64_t)trial_axis(trial, "group") * state->tables * state->buckets,
                ARGUMENTS(ARG_BUFFER(state->slot_buffers[PAIRS]), ARG_BUFFER(state->counts[PAIRS]),
                          ARG_BUFFER(state->slot_buffers[STRINGS]), ARG_BUFFER(state->counts[STRINGS]),
                          ARG_UINT(state->digit.bucket_bits)));
}

static void check_buckets(Trial *trial, const HashState *state, int stage) {
    const uint32_t buckets = state->tables * state->buckets;
    const size_t group = MIN(state->buckets, (size_t)MIN(trial_axis(trial, "group"), 32));
    app_enqueue_groups(trial, state->tally, buckets / group, group,
                       ARGUMENTS(ARG_BUFFER(state->tallies[stage]), ARG_BUFFER(state->slot_buffers[stage]),
                                 ARG_BUFFER(state->counts[stage])));
    g_autofree BucketTally *found = g_new(BucketTally, buckets);
    if (!app_read(trial, state->tallies[stage], 0, buckets * sizeof *found, found))
        return;
    for (uint32_t i = 0; i < buckets; i++) {
        const BucketTally due = state->due_tallies[(trial->seed % HEADERS + i / state->buckets) % HEADERS]
                                                  [stage][i % state->buckets];
        if (found[i].count != due.count || found[i].sum != due.sum)
            scope_fail(trial->scope, ERROR_WRONG,
                       "bucket %u has %u %s with the checksum 0x%08x but should have %u with 0x%08x", i,
                       found[i].count, STAGE_NAMES[stage], found[i].sum, due.count, due.sum);
    }
}

static void check(Trial *trial) {
    const HashState *state = trial->state;
    for (int stage = 0; state->is_equihash && stage < STAGES; stage++)
        check_buckets(trial, state, stage);
}

static double work(const Trial *trial) {
    const HashState *state = trial->state;
    return (double)state->items * (state->is_equihash ? 1 : state->links);
}

static void outputs(Trial *trial, Output outputs[MOST_OUTPUTS]) {
    const HashState *state = trial->state;
    if (!state->is_equihash)
        outputs[0] = (Output){"digests",
                              state->digests,
                              .words = state->items * DIGEST_WORDS,
                              .table = (const uint32_t *)state->due_digests,
                              .period = state->message_count * DIGEST_WORDS,
                              .phase = (uint64_t)trial->seed * DIGEST_WORDS};
}

// By the kernel that was timed, or by one that shares its compression function.
static void check_rfc_vector(Trial *trial) {
    const HashState *state = trial->state;
    g_autofree uint64_t *words = g_malloc0(messages_bytes(state));
    words[0] = BLAKE2B_ABC;
    cl_mem messages = app_upload(trial, words, messages_bytes(state));
    Blake2b found;
    cl_mem digest = app_zeroed_buffer(trial, sizeof found);
    app_enqueue_groups(trial, state->hash_chain, 1, 1,
                       ARGUMENTS(ARG_BUFFER(digest), ARG_BUFFER(messages), ARG_UINT(state->message_count),
                                 ARG_UINT(0), ARG_UINT(BLAKE2B_ABC_BYTES), ARG_UINT(1)));
    if (app_read(trial, digest, 0, sizeof found, &found) &&
        memcmp(&found, &BLAKE2B_OF_ABC, sizeof found) != 0)
        scope_fail(trial->scope, ERROR_WRONG, "the digest of \"abc\" is not that of RFC 7693");
}

static void annotate(Trial *trial, double value) {
    const HashState *state = trial->state;
    Cost cost = {work(trial) * HASH_OPERATIONS, (double)trial->working_set};
    if (state->is_equihash) {
        // A hash makes two strings, which are written and read, and on average two pairs, which are written.
        cost.operations += work(trial) * 2 * EQUIHASH_SLOT_WORDS;
        cost.bytes = work(trial) * 6 * SLOT_BYTES;
        result_set_detail(trial->result, "digit_bits",
                          INTEGER(state->digit.bucket_bits + state->digit.rest_bits));
    }
    app_place_on_roofline(trial, &compute_int32, cost, value);
}

const Benchmark app_hash = {
    .id = "app.hash",
    .revision = 1,
    .unit = UNIT_MHASHES,
    .parameters = {{"work", WORDS("blake2b", "equihash")}},
    .summary = "BLAKE2b and the scattered bucket round of Equihash",
    .measures =
        "blake2b: each work-item hashes a 128-byte message, and again with each digest in place of its first "
        "half. equihash: the hashes of a block header are cut into 200-bit strings, which atomics scatter "
        "into buckets; strings with the same first digit are then paired through lists in local memory, and "
        "their XORs scattered into the next buckets. A large GPU gets Zcash's 20-bit digit and four tables "
        "to a launch; other devices get 16 bits and one." APP_NOT_COMPARABLE("Zcash miners"),
    .counts = "One hash for each compression of a block. In equihash that makes two strings, and the time "
              "includes their round of collisions, but not the zeroing of the buckets' counts.",
    .checks =
        "Exact. The device must give RFC 7693's digest of \"abc\". blake2b: the digests are the host's, of "
        "messages that the seed picks. equihash: the seed picks among three headers, and after each launch "
        "every bucket of both tables must have the host's count, and its sum of a 32-bit hash of each entry, "
        "which no order changes. The host makes sure that no bucket overflows.",
    .source = "bench/app/hash/hash.cl",
    .axes = (const Axis[]){GROUP_AXIS(256, 64), {"halves", VALUES(0, 1), .gpu = 0, .cpu = 0}, {0}},
    APP_ROOFS(&compute_int32),
    .state_size = sizeof(HashState),
    .unsupported = unsupported,
    .prepare = prepare,
    .configure = configure,
    .stage = empty_buckets,
    .launch = launch,
    .check = check,
    .check_last = check_rfc_vector,
    .work = work,
    .outputs = outputs,
    .annotate = annotate,
};
