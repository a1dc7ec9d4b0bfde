// One work-item follows a ring of indices that lie a cache line apart, in random order.

// The sum is beside the chain of loads, not in it; with it the answer tells one lap from the next.
#define FOLLOW(ring)                                                                                         \
    uint at = start, sum = seed;                                                                             \
    _Pragma("unroll 1") for (uint trip = 0; trip < iterations; trip++) {                                     \
        _Pragma("unroll") for (int hop = 0; hop < HOPS; hop++) sum += at = (ring)[at];                       \
    }                                                                                                        \
    *out = sum

kernel void chase(global uint *out, global const uint *ring, uint start, uint seed, uint iterations) {
#if LOCAL_WORDS
    local uint copy[LOCAL_WORDS];
    for (uint i = 0; i < LOCAL_WORDS; i += NODE_WORDS)
        copy[i] = ring[i];
    FOLLOW(copy);
#else
    FOLLOW(ring);
#endif
}

kernel void link(global uint *ring, global const uint *order, uint nodes) {
    const uint i = get_global_id(0);
    ring[order[i]] = order[(i + 1) % nodes];
}

// A few work-items read every node, as earlier laps would have. No node holds ~0, but the compiler can't
// know.
kernel void warm(global uint *out, global const uint *ring, uint nodes) {
    uint any = 0;
    for (uint node = get_global_id(0); node < nodes / 4; node += get_global_size(0))
#pragma unroll
        for (uint quarter = 0; quarter < 4; quarter++)
            any |= ring[(node + quarter * (nodes / 4)) * NODE_WORDS];
    if (any == ~0u)
        *out = any;
}
