// The working set is a ring of pages. Each group reads a run of them, a page at a time, and the next group's
// run begins where that one ends.
#include "bench/pattern.cl"

#define PAGE_VECTORS (PAGE_WORDS / WIDTH)

kernel void read_ring(global uint *out, global const Words *restrict ring, uint pages, uint seed,
                      uint iterations) {
    uint page = (seed + (uint)get_group_id(0) * iterations * UNROLL) % pages;
    Words sums[4] = {0};
#pragma unroll 1
    for (uint trip = 0; trip < iterations; trip++) {
#pragma unroll
        for (int step = 0; step < UNROLL; step++) {
            global const Words *first = ring + page * PAGE_VECTORS + get_local_id(0);
#pragma unroll
            for (int i = 0; i < PAGE_VECTORS / GROUP; i++)
                sums[i % 4] += first[i * GROUP];
            page = page + 1 == pages ? 0 : page + 1;
        }
    }
    local uint total;
    write_group_sum(out, &total, fold_lanes(sums[0] + sums[1] + sums[2] + sums[3], 1), seed);
}
