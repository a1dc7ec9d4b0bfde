// American flag sort (McIlroy, Bostic and McIlroy, 1993), by the highest eight bits in which keys differ.
#include "graph/sort.h"

#include "base/parallel.h"
#include "os/spread.h"
#include <glib.h>
#include <stdbool.h>
#include <string.h>

enum { BUCKETS = 256, FEW_KEYS = 32, MOST_THREADS = 8 };

typedef struct {
    uint64_t *keys;
    char *values;
    size_t value_size;
} KeysAndValues;

static inline void exchange_bytes(void *a, void *b, size_t size) {
    uint64_t first, second;
    memcpy(&first, a, size);
    memcpy(&second, b, size);
    memcpy(a, &second, size);
    memcpy(b, &first, size);
}

static inline void exchange(KeysAndValues table, size_t a, size_t b) {
    exchange_bytes(&table.keys[a], &table.keys[b], 8);
    if (table.value_size == 8)
        exchange_bytes(table.values + 8 * a, table.values + 8 * b, 8);
    else if (table.value_size == 4)
        exchange_bytes(table.values + 4 * a, table.values + 4 * b, 4);
}

// Bucket b becomes bounds[b] up to bounds[b + 1]. False if all keys are equal.
static bool partition(KeysAndValues table, uint32_t start, uint32_t end, uint32_t *bounds) {
    uint64_t differing = 0;
    for (uint32_t i = start; i < end; i++)
        differing |= table.keys[i] ^ table.keys[start];
    if (!differing)
        return false;
    const int shift = MAX(56 - __builtin_clzll(differing), 0);
    uint32_t next[BUCKETS] = {0};
    for (uint32_t i = start; i < end; i++)
        next[(uint8_t)(table.keys[i] >> shift)]++;
    bounds[0] = start;
    for (int bucket = 0; bucket < BUCKETS; bucket++) {
        bounds[bucket + 1] = bounds[bucket] + next[bucket];
        next[bucket] = bounds[bucket];
    }
    // Each exchange settles one key. What it brings back waits for the next sweep, so none waits on another.
    for (uint32_t unsettled = end - start; unsettled > 0;)
        for (int bucket = 0; bucket < BUCKETS; bucket++)
            for (uint32_t i = next[bucket], last = bounds[bucket + 1]; i < last; i++, unsettled--)
                exchange(table, i, next[(uint8_t)(table.keys[i] >> shift)]++);
    return true;
}

// NOLINTNEXTLINE(misc-no-recursion): it goes no deeper than a key has bytes
static void sort_range(KeysAndValues table, uint32_t start, uint32_t end) {
    uint32_t bounds[BUCKETS + 1];
    if (end - start <= FEW_KEYS) {
        for (uint32_t i = start + 1; i < end; i++)
            for (uint32_t j = i; j > start && table.keys[j - 1] > table.keys[j]; j--)
                exchange(table, j - 1, j);
    } else if (partition(table, start, end, bounds))
        for (int bucket = 0; bucket < BUCKETS; bucket++)
            if (bounds[bucket + 1] - bounds[bucket] > 1)
                sort_range(table, bounds[bucket], bounds[bucket + 1]);
}

typedef struct {
    KeysAndValues table;
    uint32_t bounds[BUCKETS + 1];
    int next_bucket;
} BucketSort;

static void sort_buckets(void *data, G_GNUC_UNUSED int piece) {
    BucketSort *sort = data;
    for (int bucket; (bucket = g_atomic_int_add(&sort->next_bucket, 1)) < BUCKETS;)
        sort_range(sort->table, sort->bounds[bucket], sort->bounds[bucket + 1]);
}

void sort_keys(uint64_t *keys, void *values, size_t value_size, uint32_t count) {
    BucketSort sort = {{keys, values, value_size}};
    const int threads = spread_threads(count);
    if (partition(sort.table, 0, count, sort.bounds))
        parallel_for(MIN(threads, MOST_THREADS), sort_buckets, &sort);
}
