// Work-items read a tile in local or constant memory over and over, STRIDE vectors from one to the next.
// Every trip starts one row further on, round a ring of ROWS, so no load can be moved out of the loop.
#include "bench/pattern.cl"

#define TILE_VECTORS (ROWS + UNROLL * GAP)

#if CONSTANT
#define SPACE constant
// Work-items that read one address must not have one sum, or a compiler could do it once for them all.
#define take(vector) ((vector) ^ item % MASKS)
#else
#define SPACE local
#define take(vector) (vector)
#endif

kernel void read_tile(global uint *out, uint seed, uint iterations
#if CONSTANT
                      ,
                      constant Words *tile
#endif
) {
#if !CONSTANT
    local Words tile[TILE_VECTORS];
    for (uint i = get_local_id(0); i < TILE_VECTORS; i += get_local_size(0))
        tile[i] = pattern_hash(seed + i * WIDTH);
    barrier(CLK_LOCAL_MEM_FENCE);
#endif

    // Two sums, or a CPU would wait on its additions and not on its loads.
    Words even = 0, odd = 0;
    const uint item = get_global_id(0);
#pragma unroll 1
    for (uint trip = 0; trip < iterations; trip++) {
        SPACE const Words *row = tile + (item * STRIDE + trip) % ROWS;
#pragma unroll
        for (int i = 0; i < UNROLL; i += 2) {
            even += take(row[i * GAP]);
            odd += take(row[(i + 1) * GAP]);
        }
    }
    out[item] = fold_lanes(even + odd, 1) + item;
}
