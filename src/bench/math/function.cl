// FUNCTION is an expression in x and y.
#include "ocl/vector.cl"

typedef VECTOR(float) Reals;

static inline Reals function(Reals x, Reals y) {
    return FUNCTION;
}

// Each lane sums the function over a run of x. No evaluation waits for another.
kernel void evaluate(global float *out, uint seed, uint iterations, float first, float step, float y) {
    const uint place = ((uint)get_global_id(0) + seed) % PERIOD * LEAP % PERIOD;
    float lanes[WIDTH];
#pragma unroll
    for (int lane = 0; lane < WIDTH; lane++)
        lanes[lane] = first + (place + lane) * step;
    Reals x = load_lanes(lanes), sum = 0;
#pragma unroll 1
    for (uint trip = 0; trip < iterations; trip++) {
#pragma unroll
        for (int i = 0; i < UNROLL; i++, x += step)
            sum += function(x, (Reals)y);
    }
    store_lanes(sum, lanes);
    float total = 0;
#pragma unroll
    for (int lane = 0; lane < WIDTH; lane++)
        total += lanes[lane];
    out[get_global_id(0)] = total;
}

// Single values, for the host to measure their error.
kernel void tabulate(global float *out, global const float *x, global const float *y) {
    const size_t at = get_global_id(0) * WIDTH;
    store_lanes(function(load_lanes(x + at), load_lanes(y + at)), out + at);
}
