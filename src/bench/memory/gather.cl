// The ways of reading that gather.c measures, as elements for stream.cl.
#include "bench/pattern.cl"

#define STRIDED a[(at + shift) * parameter]
#define MISALIGNED load_lanes((global const uint *)(a + at + shift) + parameter)

// The data repeats, so the host knows what is read while the repeat that it comes from is left to chance.
#define SCATTERED a[scatter(at + shift, shift, parameter)]
static inline uint scatter(uint vector, uint shift, uint repeats) {
    uint bits = (vector + shift * 0x632BE5ABu) * 0x9E3779B1u;
    bits = (bits ^ (bits >> 15)) * 0x85EBCA77u;
    return mul_hi(bits, repeats) * (PERIOD / WIDTH) + vector % (PERIOD / WIDTH) * LEAP % (PERIOD / WIDTH);
}

#include "bench/memory/stream.cl"
