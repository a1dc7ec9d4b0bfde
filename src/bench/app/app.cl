// What the application kernels share. Each includes this first.
#include "ocl/slice.cl"

#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("unroll")

// For a kernel that a CPU should run one work-item at a time. Without the hint, Intel's compiler packs
// work-items into vectors, and then has to gather and scatter all that they read and write.
#define SERIAL_KERNEL kernel __attribute__((vec_type_hint(float16))) void

// Clang warns of each vector that is wider than the CPU's registers, and PoCL prints the count.
#if defined(__clang_major__) && __clang_major__ >= 11
#pragma clang diagnostic ignored "-Wpsabi"
#endif

// The host's pattern_hash.
INLINE uint app_hash(uint number) {
    uint bits = (number + 1) * 0x9E3779B1u;
    bits = (bits ^ (bits >> 15)) * 0x85EBCA77u;
    return bits ^ (bits >> 13);
}

INLINE float app_uniform(uint number) {
    return (float)(as_int(app_hash(number)) >> 8) * 0x1p-23f;
}

// compile.app makes a program new to every cache with this.
#ifdef SALT
kernel void salted(global uint *out) {
    *out = SALT;
}
#endif
