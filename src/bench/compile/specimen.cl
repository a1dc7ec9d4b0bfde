// A program of STAGES routines. SALT is live in every one of them, so no cache can know a new one. UNIT 1
// is only the routines and UNIT 2 only the kernel, to be compiled apart and linked.
#include "bench/compile/routines.cl"

void run_stages(unsigned *x);

#if UNIT != 2
#define STAGE(n)                                                                                             \
    if ((n) < STAGES)                                                                                        \
    run_stage(x, n, SALT)
#define FIVE_STAGES(n)                                                                                       \
    STAGE(n);                                                                                                \
    STAGE(n + 1);                                                                                            \
    STAGE(n + 2);                                                                                            \
    STAGE(n + 3);                                                                                            \
    STAGE(n + 4)

void run_stages(unsigned *x) {
    FIVE_STAGES(0);
    FIVE_STAGES(5);
    FIVE_STAGES(10);
    FIVE_STAGES(15);
    FIVE_STAGES(20);
}
#endif

#if UNIT != 1
kernel void specimen(global uint *out, uint seed) {
    unsigned x[STATE_WORDS];
    begin_state(x, seed + SALT + (uint)get_global_id(0));
    run_stages(x);
    out[get_global_id(0)] = fold_state(x);
}
#endif
