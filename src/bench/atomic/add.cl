// `stride` is 1 for a counter each and 0 for one counter. Being an argument, it keeps a compiler from seeing
// that the work-items share an address, and adding their values up beforehand.

#define ADD_TO(counter)                                                                                      \
    _Pragma("unroll 1") for (uint trip = 0; trip < iterations; trip++)                                       \
        _Pragma("unroll") for (uint i = 0; i < ADDS; i++)                                                    \
            atomic_add(counter, (uint)get_global_id(0) + trip * ADDS + i + 1)

kernel void add_global(global uint *counters, uint seed, uint stride, uint iterations) {
    ADD_TO(counters + (uint)get_global_id(0) * stride);
}

kernel void add_local(global uint *out, uint seed, uint stride, uint iterations) {
    local uint counters[MOST_GROUP];
    local uint *counter = counters + (uint)get_local_id(0) * stride;
    counters[get_local_id(0)] = seed;
    barrier(CLK_LOCAL_MEM_FENCE);
    ADD_TO(counter);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = *counter;
}
