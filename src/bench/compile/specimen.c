#include "bench/compile/specimen.h"

#include "bench/compile/routines.cl"

Specimen specimen_for(const Trial *trial, int stages, bool is_new, bool again) {
    // Seeds are below 2^31, and start at random in each process.
    const uint32_t salt = is_new ? 2 * trial->seed + again : 0;
    return (Specimen){(int)trial_sized(trial, SPECIMEN_SMALL, stages), (uint32_t)trial_sized(trial, 0, salt)};
}

char *specimen_options(Specimen specimen, int unit, const char *users) {
    return g_strdup_printf("-DSTAGES=%d -DSALT=%uu -DUNIT=%d %s", specimen.stages, specimen.salt, unit,
                           users);
}

void specimen_start_compiler(Trial *trial) {
    static const char name[] = "the compiler has started";
    Session *session = trial->session;
    if (!g_datalist_get_data(&session->kept, name)) {
        trial->seed = session->next_seed++;
        g_autofree char *options = specimen_options(specimen_for(trial, SPECIMEN_SMALL, true, false), 0,
                                                    trial->request->build_options);
        cl_program program = program_build(trial->scope, &(ProgramSpec){SPECIMEN_SOURCE, options});
        if (program_kernel(trial->scope, program, "specimen"))
            g_datalist_set_data(&session->kept, name, session);
    }
    trial->is_warm = true;
}

void specimen_enqueue(Scope *scope, cl_command_queue queue, cl_kernel kernel, cl_mem out, uint32_t seed) {
    command_kernel(scope, queue, kernel, ARGUMENTS(ARG_BUFFER(out), ARG_UINT(seed)), SPECIMEN_ITEMS, 1, NULL);
}

uint32_t specimen_answer(Specimen specimen, uint32_t seed, uint64_t item) {
    unsigned x[STATE_WORDS];
    begin_state(x, seed + specimen.salt + (uint32_t)item);
    for (int stage = 0; stage < specimen.stages; stage++)
        run_stage(x, stage, specimen.salt);
    return fold_state(x);
}
