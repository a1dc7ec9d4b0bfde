// Stockham's FFT of RADIX^PASSES points. A group does BATCH transforms.
#include "bench/app/fft/complex.cl"

kernel void fill(global float *reals, Slice slice) {
    reals[whole_item_id(slice)] = app_uniform(whole_item_id(slice));
}

#if WIDTH == 1
#include "bench/app/fft/by_group.cl"
#else
#include "bench/app/fft/by_lines.cl"
#endif
