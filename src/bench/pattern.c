#include "bench/pattern.h"

#include "base/text.h"
#include "os/spread.h"
#include <string.h>

uint32_t pattern_hash(uint32_t number) {
    uint32_t bits = (number + 1) * 0x9E3779B1;
    bits = (bits ^ (bits >> 15)) * 0x85EBCA77;
    return bits ^ (bits >> 13);
}

uint32_t *pattern_blank_table(Trial *trial) {
    return scope_own(trial->scope, g_new(uint32_t, PATTERN_PERIOD), g_free);
}

const uint32_t *pattern_totals(Trial *trial, const uint32_t *table) {
    uint32_t *totals = scope_own(trial->scope, g_new(uint32_t, PATTERN_PERIOD + 1), g_free);
    totals[0] = 0;
    for (int i = 0; i < PATTERN_PERIOD; i++)
        totals[i + 1] = totals[i] + table[i];
    return totals;
}

static uint32_t sum_before(const uint32_t *totals, uint64_t word) {
    return (uint32_t)(word / PATTERN_PERIOD) * totals[PATTERN_PERIOD] + totals[word % PATTERN_PERIOD];
}

uint32_t pattern_sum(const uint32_t *totals, uint64_t first, uint64_t count) {
    return sum_before(totals, first + count) - sum_before(totals, first);
}

uint32_t *pattern_table(Trial *trial, uint32_t stream) {
    uint32_t *table = pattern_blank_table(trial);
    for (uint32_t i = 0; i < PATTERN_PERIOD; i++)
        table[i] = pattern_hash(stream * PATTERN_PERIOD + i);
    return table;
}

uint64_t pattern_shift(const Trial *trial) {
    return (uint64_t)(trial->seed % (PATTERN_SLACK_WORDS / PATTERN_PAGE_WORDS)) * PATTERN_PAGE_WORDS;
}

uint64_t pattern_array_bytes(const OclDevice *device, int arrays) {
    // The fastest GPUs get through 4 GiB in a millisecond, of which a launch's edges are still 0.3%. Some of
    // them share the host's memory. How much of an array a launch takes is found by trial.
    const uint64_t total = device_is_cpu(device) ? CLAMP(8 * host_cache_bytes(), 512 * MIB, 8 * GIB)
                                                 : MAX(device->memory_bytes / 6,
                                                       CLAMP(device->memory_bytes / 4, 768 * MIB, 2 * GIB));
    return MIN(total / (uint64_t)arrays / MIB * MIB, 4 * GIB);
}

uint64_t pattern_grant(Trial *trial, uint64_t wanted, int on_device, int on_host) {
    // Even the least work gets a buffer that holds the largest work-group's share.
    const uint64_t bytes = trial_grant(trial, trial_sized(trial, 2 * MIB, wanted), on_device, on_host);
    return bytes / sizeof(uint32_t) - PATTERN_SLACK_WORDS;
}

void pattern_fill(Trial *trial, cl_mem buffer, const uint32_t *table, uint64_t words) {
    // Copies begin at a length that even a slow device takes in a moment, and double while they are quick.
    static const double QUICK_SECONDS = 0.002;
    const uint64_t period = PATTERN_PERIOD * sizeof *table;
    const uint64_t bytes = (words + PATTERN_SLACK_WORDS) * sizeof *table;
    command_write_now(trial->scope, trial->queue, buffer, MIN(period, bytes), table);
    for (uint64_t filled = period, longest = 8 * period; filled < bytes && !trial->scope->error;) {
        const uint64_t length = MIN(MIN(filled, longest), bytes - filled);
        const double start = host_now();
        command_copy(trial->scope, trial->queue, buffer, 0, buffer, filled, length);
        if (scope_finish(trial->scope) && length == longest && host_now() - start < QUICK_SECONDS)
            longest *= 2;
        filled += length;
    }
}

cl_mem pattern_buffer(Trial *trial, const uint32_t *table, uint64_t words) {
    cl_mem buffer =
        scope_buffer(trial->scope, CL_MEM_READ_ONLY, (words + PATTERN_SLACK_WORDS) * sizeof *table);
    pattern_fill(trial, buffer, table, words);
    return buffer;
}

typedef struct {
    uint32_t *host;
    const uint32_t *table;
} HostFill;

static void fill_range(void *data, uint32_t start, uint32_t end) {
    const HostFill *fill = data;
    for (uint32_t words; start < end; start += words) {
        words = MIN(PATTERN_PERIOD - start % PATTERN_PERIOD, end - start);
        memcpy(fill->host + start, fill->table + start % PATTERN_PERIOD, words * sizeof *fill->table);
    }
}

// Most of the time goes on faulting new pages in, which threads can share.
void pattern_fill_host(uint32_t *host, const uint32_t *table, uint64_t words) {
    if (host)
        spread_range((uint32_t)(words + PATTERN_SLACK_WORDS), fill_range, &(HostFill){host, table});
}

double pattern_bytes_moved(const Trial *trial) {
    return (double)(trial->size.items * trial->bytes_per_item);
}

Output pattern_output(const Trial *trial, const char *name, cl_mem buffer, uint32_t *host,
                      const uint32_t *table) {
    return (Output){
        name, buffer, host, trial->size.items, table, PATTERN_PERIOD, .phase = pattern_shift(trial)};
}
