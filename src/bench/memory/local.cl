// Each work-group fills a tile of local memory, then its work-items read it over and over. Neighbours read
// neighbouring vectors, so no two meet in a bank; and every trip starts one row further on, round a ring of
// ROWS, so no load can be moved out of the loop.
#include "bench/pattern.cl"

#define TILE_VECTORS (ROWS + UNROLL * GAP)

kernel void read_local(global uint *out, uint seed, uint iterations) {
    local Words tile[TILE_VECTORS];
    for (uint i = get_local_id(0); i < TILE_VECTORS; i += get_local_size(0))
        tile[i] = pattern_hash(seed + i * WIDTH);
    barrier(CLK_LOCAL_MEM_FENCE);

    // Two sums, or a CPU would wait on its additions and not on its loads.
    Words even = 0, odd = 0;
    const uint item = get_global_id(0);
#pragma unroll 1
    for (uint trip = 0; trip < iterations; trip++) {
        local const Words *row = tile + (item + trip) % ROWS;
#pragma unroll
        for (int i = 0; i < UNROLL; i += 2) {
            even += row[i * GAP];
            odd += row[(i + 1) * GAP];
        }
    }
    out[item] = fold_lanes(even + odd, 1) + item;
}
