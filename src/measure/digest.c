#include "measure/digest.h"

// Reading so few back costs no more than launching a kernel.
enum { SMALL_OUTPUT_WORDS = 4096 };

// The kernels' indices have 32 bits, and run a little past the end.
static const uint64_t MOST_WORDS = (uint64_t)1 << 31;

// The device's bound is wider than the host's by more than their rounding can differ, so a word that the
// device rejects is one that the host rejects too.
static const float ROUNDING_ROOM = 1 + 0x1p-20F;

// No two words mix to the same. digest.cl has this function too.
static uint32_t mix_word(uint32_t bits) {
    bits = (bits ^ (bits >> 16)) * 0x7FEB352D;
    bits = (bits ^ (bits >> 15)) * 0x846CA68B;
    return bits ^ (bits >> 16);
}

Digest digest_add(Digest a, Digest b) {
    return (Digest){a.first + b.first, a.second + b.second};
}

bool digest_equal(Digest a, Digest b) {
    return a.first == b.first && a.second == b.second;
}

Digest digest_of_words(const uint32_t *words, uint64_t first, uint64_t count) {
    Digest digest = {0};
    for (uint64_t i = 0; i < count; i++) {
        const uint32_t mixed = mix_word(words[i] + (uint32_t)(first + i) * 0x632BE5AB);
        digest = digest_add(digest, (Digest){mixed, mix_word(mixed)});
    }
    return digest;
}

static cl_kernel kernel_named(Trial *trial, const char *name) {
    const ProgramSpec spec = {"measure/digest.cl", .options = ""};
    return kernels_get(trial->session->checking_kernels, trial->scope, &spec, name);
}

bool digest_suits(Trial *trial, const Output *output) {
    if (output->host || device_is_cpu(trial->device) || trial->session->checks_on_host ||
        output->words <= SMALL_OUTPUT_WORDS || output->words > MOST_WORDS)
        return false;
    cl_kernel kernel = kernel_named(trial, "digest_output");
    // That these kernels don't build says nothing against the benchmark's, so the host does their work.
    trial->session->checks_on_host = scope_forgive(trial->scope, ERROR_BUILD);
    return kernel != NULL;
}

// A power of two, which the driver can divide into whatever groups it likes. More items keep more loads under
// way, but each has sums for the host to fetch, so they grow as the root of the words.
static uint64_t items_for(uint64_t words) {
    return (uint64_t)1 << (g_bit_storage((gulong)words) + 5) / 2;
}

// Returns a salt, which is odd so that multiplying by it loses nothing.
static uint32_t begin_check(Trial *trial, DigestBuffers *buffers, const Output *output) {
    const uint64_t items = items_for(output->words);
    if (items > buffers->items) {
        buffers->sums = scope_buffer(trial->scope, CL_MEM_WRITE_ONLY, items * sizeof(Digest));
        buffers->host_sums = trial_pinned(trial, items * sizeof(Digest));
        buffers->items = trial->scope->error ? 0 : items;
    }
    return g_random_int() | 1;
}

// Adds up the work-items' sums, less the salt that each of them carries.
static Digest run_check(Trial *trial, const DigestBuffers *buffers, const Output *output, const char *kernel,
                        uint32_t salt, const Argument *arguments) {
    const uint64_t items = items_for(output->words);
    command_kernel(trial->scope, trial->queue, kernel_named(trial, kernel), arguments, items, 0, NULL);
    command_read(trial->scope, trial->queue, buffers->sums, 0, items * sizeof(Digest), buffers->host_sums);
    Digest total = {0};
    if (!scope_finish(trial->scope))
        return total;
    for (const Digest *sum = buffers->host_sums; sum < buffers->host_sums + items; sum++)
        total = digest_add(total, (Digest){sum->first - salt, sum->second - salt});
    return total;
}

Digest digest_on_device(Trial *trial, DigestBuffers *buffers, const Output *output) {
    const uint32_t salt = begin_check(trial, buffers, output);
    return run_check(trial, buffers, output, "digest_output", salt,
                     ARGUMENTS(ARG_BUFFER(buffers->sums), ARG_BUFFER(output->buffer), ARG_UINT(output->words),
                               ARG_UINT(salt)));
}

bool digest_proves_table(Trial *trial, DigestBuffers *buffers, const Output *output) {
    const uint32_t salt = begin_check(trial, buffers, output), words = (uint32_t)output->words;
    if (output->period > buffers->table_words) {
        buffers->table_words = MAX(output->period, 2 * buffers->table_words);
        buffers->table =
            scope_buffer(trial->scope, CL_MEM_READ_ONLY, buffers->table_words * sizeof(uint32_t));
    }
    command_write(trial->scope, trial->queue, buffers->table, 0, output->period * sizeof(uint32_t),
                  output->table);
    const Digest found = run_check(
        trial, buffers, output, "compare_output", salt,
        ARGUMENTS(ARG_BUFFER(buffers->sums), ARG_BUFFER(output->buffer), ARG_UINT(words), ARG_UINT(salt),
                  ARG_BUFFER(buffers->table), ARG_UINT(output->period),
                  ARG_UINT(output->phase % output->period), ARG_UINT(output->rise),
                  ARG_FLOAT(output->tolerance * ROUNDING_ROOM), ARG_FLOAT(output->slack * ROUNDING_ROOM)));
    // The first n odd numbers add up to n squared, and the one difference is the word that the kernel spoils.
    return digest_equal(found, (Digest){words * words * salt, 1});
}
