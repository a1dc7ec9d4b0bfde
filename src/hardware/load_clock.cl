#include "ocl/nvidia.cl"

// Keeps the arithmetic units busy for `duration` nanoseconds, or `most_trips` trips if the timer stands
// still, and leaves the cycles and nanoseconds that the first work-item saw pass.
kernel void count_cycles(global ulong *out, uint duration, uint most_trips) {
    // The timer may advance in coarse steps, so both readings are taken just after a step.
    const ulong entered = nvidia_nanoseconds();
    ulong start = entered;
    for (uint trip = 0; trip < most_trips && start == entered; trip++)
        start = nvidia_nanoseconds();
    const ulong first_cycle = nvidia_cycles();

    float4 load = (float4)(1, 2, 3, get_global_id(0));
    ulong now = start;
    for (uint trip = 0; trip < most_trips && now - start < duration; trip++) {
#pragma unroll
        for (int step = 0; step < 16; step++)
            load = fma(load, (float4)(0.999f), (float4)(1));
        now = nvidia_nanoseconds();
    }
    const ulong cycles = nvidia_cycles() - first_cycle;
    if (get_global_id(0) == 0) {
        out[0] = cycles;
        out[1] = now - start;
        out[2] = as_uint(load.x + load.y + load.z + load.w); // so that the load isn't optimised away
    }
}
