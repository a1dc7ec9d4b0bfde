// NVIDIA instructions that OpenCL C doesn't reach, as inline PTX. A pair of halves travels in a uint.

static inline uint nvidia_half2_from(float2 value) {
    uint pair;
    asm("{ .reg .f16 l, h; cvt.rn.f16.f32 l, %1; cvt.rn.f16.f32 h, %2; mov.b32 %0, {l, h}; }"
        : "=r"(pair)
        : "f"(value.x), "f"(value.y));
    return pair;
}

static inline float2 nvidia_half2_widen(uint pair) {
    float low, high;
    asm("{ .reg .f16 l, h; mov.b32 {l, h}, %2; cvt.f32.f16 %0, l; cvt.f32.f16 %1, h; }"
        : "=f"(low), "=f"(high)
        : "r"(pair));
    return (float2)(low, high);
}

static inline uint nvidia_half2_fma(uint a, uint b, uint c) {
    uint result;
    asm("fma.rn.f16x2 %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(c));
    return result;
}

static inline uint nvidia_half2_add(uint a, uint b) {
    uint result;
    asm("add.rn.f16x2 %0, %1, %2;" : "=r"(result) : "r"(a), "r"(b));
    return result;
}

// c plus the dot product of the four unsigned bytes of a and b.
static inline uint nvidia_dot8(uint a, uint b, uint c) {
    uint result;
    asm("dp4a.u32.u32 %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(c));
    return result;
}

static inline ulong nvidia_cycles(void) {
    ulong cycles;
    asm volatile("mov.u64 %0, %%clock64;" : "=l"(cycles));
    return cycles;
}

static inline ulong nvidia_nanoseconds(void) {
    ulong nanoseconds;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
    return nanoseconds;
}
