#include "ocl/vector.cl"

// pattern.c's hash of WIDTH consecutive numbers.
static inline Words pattern_hash(uint first) {
    uint lanes[WIDTH];
#pragma unroll
    for (int lane = 0; lane < WIDTH; lane++)
        lanes[lane] = (lane + 1) * 0x9E3779B1u;
    Words bits = first * 0x9E3779B1u + load_lanes(lanes);
    bits = (bits ^ (bits >> 15)) * 0x85EBCA77u;
    return bits ^ (bits >> 13);
}

// Writes the group's word of `out`: `first`, plus all its work-items' values.
static inline void write_group_sum(global uint *out, local uint *total, uint value, uint first) {
    if (get_local_id(0) == 0)
        *total = first;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(total, value);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        out[get_group_id(0)] = *total;
}
