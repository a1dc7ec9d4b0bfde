#include "measure/native_loop.h"

// Enough to hide the latency of two pipes, and few enough to stay in sixteen registers.
enum { CHAINS = 12 };

// x = 1 - x and then x = 2 - x adds one, exactly in every type. The volatile hides that from the compiler.
static volatile int minus_one = -1;

#define DEFINE_LOOP(name, type, bytes, attributes)                                                           \
    attributes static bool name(uint32_t seed, uint64_t iterations) {                                        \
        typedef type Vector __attribute__((vector_size(bytes)));                                             \
        const Vector zero = {0}, factor = zero + (type)minus_one, one = -factor, two = one + one;            \
        Vector x[CHAINS];                                                                                    \
        _Pragma("GCC unroll 12") for (int chain = 0; chain < CHAINS; chain++) x[chain] =                     \
            zero + (type)(seed % 256 + (uint32_t)chain);                                                     \
        for (uint64_t i = 0; i < iterations; i++) {                                                          \
            _Pragma("GCC unroll 12") for (int chain = 0; chain < CHAINS; chain++) x[chain] =                 \
                x[chain] * factor + one;                                                                     \
            _Pragma("GCC unroll 12") for (int chain = 0; chain < CHAINS; chain++) x[chain] =                 \
                x[chain] * factor + two;                                                                     \
        }                                                                                                    \
        Vector errors = zero;                                                                                \
        _Pragma("GCC unroll 12") for (int chain = 0; chain < CHAINS; chain++) errors +=                      \
            x[chain] - (type)(seed % 256 + (uint32_t)chain + iterations);                                    \
        bool right = true;                                                                                   \
        for (size_t lane = 0; lane < (bytes) / sizeof(type); lane++)                                         \
            right = right && errors[lane] == 0;                                                              \
        return right;                                                                                        \
    }

typedef struct {
    const char *name;
    int bytes;
    bool (*loops[RESOURCE_COUNT])(uint32_t seed, uint64_t iterations);
} InstructionSet;

#define DEFINE_INSTRUCTION_SET(set, name, bytes, attributes)                                                 \
    DEFINE_LOOP(set##_fp64, double, bytes, attributes)                                                       \
    DEFINE_LOOP(set##_fp32, float, bytes, attributes)                                                        \
    DEFINE_LOOP(set##_int32, uint32_t, bytes, attributes)                                                    \
    DEFINE_LOOP(set##_int16, uint16_t, bytes, attributes)                                                    \
    static const InstructionSet set = {name,                                                                 \
                                       bytes,                                                                \
                                       {[RESOURCE_FP64] = set##_fp64,                                        \
                                        [RESOURCE_FP32] = set##_fp32,                                        \
                                        [RESOURCE_INT32] = set##_int32,                                      \
                                        [RESOURCE_INT16] = set##_int16}};

DEFINE_INSTRUCTION_SET(baseline, "128-bit", 16, )
#if defined(__x86_64__)
DEFINE_INSTRUCTION_SET(avx, "AVX", 32, __attribute__((target("avx"))))
DEFINE_INSTRUCTION_SET(avx2, "AVX2", 32, __attribute__((target("avx2,fma"))))
DEFINE_INSTRUCTION_SET(avx512, "AVX-512", 64, __attribute__((target("avx512f,avx512bw"))))
#endif

int native_loops(Resource resource, NativeLoop loops[2]) {
    static const int element_bytes[RESOURCE_COUNT] = {
        [RESOURCE_FP64] = 8, [RESOURCE_FP32] = 4, [RESOURCE_INT32] = 4, [RESOURCE_INT16] = 2};
    if (element_bytes[resource] == 0)
        return 0;
    const InstructionSet *sets[2] = {&baseline};
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        sets[0] = &avx2;
    else if (__builtin_cpu_supports("avx"))
        sets[1] = &avx;
    if (__builtin_cpu_supports("avx512bw"))
        sets[1] = &avx512;
#endif
    int count = 0;
    for (; count < 2 && sets[count]; count++) {
        const int lanes = sets[count]->bytes / element_bytes[resource];
        loops[count] =
            (NativeLoop){sets[count]->name, 2.0 * 2 * CHAINS * lanes, sets[count]->loops[resource]};
    }
    return count;
}
