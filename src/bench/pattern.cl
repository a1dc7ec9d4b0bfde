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
