#include "base/bits.h"
#include "bench/app/app.h"
#include "bench/app/md/md_salt.h"
#include "bench/app/roofline.h"
#include "bench/pattern.h"
#include <math.h>

enum {
    CELL_ROOM = 96,
    LIST_ROOM = 192,
    LARGEST_GROUP = 256,
    OPERATIONS_PER_PAIR = 36,
    ATOMS_CHECKED_EACH_LAUNCH = 12,
    ATOMS_CHECKED_AT_THE_END = 512,
};

static const double FORCE_TOLERANCE = 1e-4, DRIFT_TOLERANCE = 0.002, COUNT_TOLERANCE = 0.15;

typedef struct {
    Salt salt;
    int steps, steps_per_list;
    uint64_t cells;
    cl_kernel start, bin, list, advance;
    cl_mem ions[2], velocities, forces, ledgers, populations, members, lengths, lists;
    Ion *host_ions; // before the last step
    cl_float4 *host_moved, *host_velocities, *host_forces;
    AtomLedger *host_ledgers;
    double pairs, drift; // of the last launch
} MdState;

static cl_mem new_buffer(Trial *trial, uint64_t bytes) {
    trial->working_set += bytes;
    return app_zeroed_buffer(trial, bytes);
}

static uint64_t list_bytes(const Salt *salt) {
    return (uint64_t)salt->atoms * LIST_ROOM * sizeof(uint32_t);
}

static void choose_system(Trial *trial) {
    MdState *state = trial->state;
    const bool is_large = trial_is(trial, "system", "large");
    int side = (int)(is_large ? app_by_scale(trial, 4, 46, 100) : app_by_scale(trial, 4, 28, 28));
    // The cut-off is 900 pm, but the least box has room for only half of that.
    state->salt = salt_new(side, (float)trial_sized(trial, 450, 900) / 1000);
    // All the other buffers together are smaller than the lists.
    const uint64_t granted = trial_grant(trial, list_bytes(&state->salt), 2, 0);
    while (list_bytes(&state->salt) > granted)
        state->salt = salt_new(side -= 2, state->salt.cutoff);
    state->steps = (int)(is_large ? app_by_scale(trial, 4, 2, 10) : app_by_scale(trial, 5, 10, 100));
    state->steps_per_list = MIN(state->steps, 10);
}

static void prepare(Trial *trial) {
    MdState *state = trial->state;
    choose_system(trial);
    const uint64_t atoms = (uint64_t)state->salt.atoms;
    state->cells = (uint64_t)state->salt.cells[0] * state->salt.cells[1] * state->salt.cells[2];
    for (int i = 0; i < 2; i++)
        state->ions[i] = new_buffer(trial, atoms * sizeof(Ion));
    state->velocities = new_buffer(trial, atoms * sizeof(cl_float4));
    state->forces = new_buffer(trial, atoms * sizeof(cl_float4));
    state->ledgers = new_buffer(trial, atoms * sizeof(AtomLedger));
    state->populations = new_buffer(trial, state->cells * sizeof(uint32_t));
    state->members = new_buffer(trial, state->cells * CELL_ROOM * sizeof(cl_float4));
    state->lengths = new_buffer(trial, atoms * sizeof(uint32_t));
    state->lists = new_buffer(trial, list_bytes(&state->salt));
    state->host_ions = trial_pinned(trial, atoms * sizeof(Ion));
    state->host_moved = trial_pinned(trial, atoms * sizeof(cl_float4));
    state->host_velocities = trial_pinned(trial, atoms * sizeof(cl_float4));
    state->host_forces = trial_pinned(trial, atoms * sizeof(cl_float4));
    state->host_ledgers = trial_pinned(trial, atoms * sizeof(AtomLedger));
    space_cap(&trial->space, "group", LARGEST_GROUP);
    space_cap(&trial->space, "lanes", trial->allowance.group);
    space_cap(&trial->space, "seekers", trial->allowance.group);
    if (device_is_cpu(trial->device)) // where neither matters, and launches are long
        trial_assume_start_is_best(trial);
}

static void configure(Trial *trial) {
    MdState *state = trial->state;
    if (MAX(trial_axis(trial, "lanes"), trial_axis(trial, "seekers")) > trial_axis(trial, "group"))
        scope_fail(trial->scope, ERROR_SHAPE, "an atom's work-items must be in one group");
    const char *names[] = {"advance", "start", "bin", "list"};
    cl_kernel *kernels[] = {&state->advance, &state->start, &state->bin, &state->list};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        *kernels[i] = trial_kernel(trial, names[i], "-DCELL_ROOM=%d -DLIST_ROOM=%d -DLARGEST_GROUP=%d",
                                   CELL_ROOM, LIST_ROOM, LARGEST_GROUP);
}

static void stage(Trial *trial) {
    const MdState *state = trial->state;
    app_enqueue_untimed(trial, state->start, state->salt.atoms,
                        ARGUMENTS(ARG_BUFFER(state->ions[0]), ARG_BUFFER(state->velocities),
                                  ARG_BUFFER(state->ledgers), ARG_VALUE(state->salt), ARG_UINT(trial->seed)));
}

static void enqueue_lists(Trial *trial, cl_mem ions) {
    const MdState *state = trial->state;
    command_fill(trial->scope, trial->queue, state->populations, 0, state->cells * sizeof(uint32_t), 0);
    app_enqueue(trial, state->bin, state->salt.atoms,
                ARGUMENTS(ARG_BUFFER(state->populations), ARG_BUFFER(state->members),
                          ARG_BUFFER(state->ledgers), ARG_BUFFER(ions), ARG_VALUE(state->salt)));
    app_enqueue_among(trial, true, state->list, (uint64_t)state->salt.atoms * trial_axis(trial, "seekers"),
                      ARGUMENTS(ARG_BUFFER(state->lengths), ARG_BUFFER(state->lists),
                                ARG_BUFFER(state->ledgers), ARG_BUFFER(ions), ARG_BUFFER(state->populations),
                                ARG_BUFFER(state->members), ARG_VALUE(state->salt)));
}

static void launch(Trial *trial) {
    const MdState *state = trial->state;
    for (int step = 0; step < state->steps; step++) {
        cl_mem ions = state->ions[step % 2], moved = state->ions[1 - step % 2];
        if (step % state->steps_per_list == 0)
            enqueue_lists(trial, ions);
        app_enqueue_among(trial, step + 1 < state->steps, state->advance,
                          (uint64_t)state->salt.atoms * trial_axis(trial, "lanes"),
                          ARGUMENTS(ARG_BUFFER(moved), ARG_BUFFER(state->velocities),
                                    ARG_BUFFER(state->forces), ARG_BUFFER(state->ledgers), ARG_BUFFER(ions),
                                    ARG_BUFFER(state->lengths), ARG_BUFFER(state->lists),
                                    ARG_VALUE(state->salt), ARG_UINT(step == 0),
                                    ARG_UINT(step + 1 == state->steps)));
    }
}

// The last step's force on an atom, and its count of pairs. Returns the count.
static double check_atom(Trial *trial, int atom) {
    const MdState *state = trial->state;
    const float *force = state->host_forces[atom].s;
    const Pull pull = salt_pull(&state->salt, state->host_ions, atom);
    for (int axis = 0; axis < 3; axis++)
        app_check_near(trial, "forces", 3 * (uint64_t)atom + axis, force[axis], pull.force[axis],
                       FORCE_TOLERANCE * pull.magnitudes);
    app_check_near(trial, "pairs", (uint64_t)atom, force[3], (pull.least_pairs + pull.most_pairs) / 2.0,
                   (pull.most_pairs - pull.least_pairs) / 2.0);
    return force[3];
}

// The work is counted from the ledgers, so those must bear out the last step's pairs, which change slowly.
static void check_atoms(Trial *trial, int count) {
    const MdState *state = trial->state;
    double counted = 0, due = 0;
    for (int i = 0; i < MIN(count, state->salt.atoms); i++) {
        const int atom = (int)app_sample(trial, i, state->salt.atoms);
        due += check_atom(trial, atom) * state->steps;
        counted += state->host_ledgers[atom].pairs;
    }
    app_check_near(trial, "counted pairs", 0, counted, due, COUNT_TOLERANCE * due);
}

static void collect(Trial *trial) {
    const MdState *state = trial->state;
    const uint64_t atoms = (uint64_t)state->salt.atoms;
    app_read(trial, state->ledgers, 0, atoms * sizeof(AtomLedger), state->host_ledgers);
    app_read(trial, state->ions[1 - state->steps % 2], 0, atoms * sizeof(Ion), state->host_ions);
    app_read(trial, state->ions[state->steps % 2], 0, atoms * sizeof(cl_float4), state->host_moved);
    app_read(trial, state->velocities, 0, atoms * sizeof(cl_float4), state->host_velocities);
    app_read(trial, state->forces, 0, atoms * sizeof(cl_float4), state->host_forces);
}

// As in md.cl, with the last step's force.
static uint32_t seal_of(const MdState *state, uint64_t atom) {
    const AtomLedger *ledger = &state->host_ledgers[atom];
    uint32_t seal = ledger->pairs + bits_of_float(ledger->first_energy) + bits_of_float(ledger->last_energy);
    for (int i = 0; i < 4; i++)
        seal += bits_of_float(state->host_moved[atom].s[i]) +
                bits_of_float(state->host_velocities[atom].s[i]) +
                bits_of_float(state->host_forces[atom].s[i]);
    return seal;
}

static void check_move(Trial *trial, uint64_t atom) {
    const MdState *state = trial->state;
    for (int axis = 0; axis < 3; axis++)
        app_check_near(trial, "places", 3 * atom + axis, state->host_moved[atom].s[axis],
                       state->host_ions[atom].at[axis] +
                           (double)state->salt.time_step * state->host_velocities[atom].s[axis],
                       1e-5);
}

static void check(Trial *trial) {
    MdState *state = trial->state;
    const uint64_t atoms = (uint64_t)state->salt.atoms;
    const uint32_t visits =
        pattern_hash(trial->seed) + state->steps + 2 * (state->steps / state->steps_per_list);
    uint64_t pairs = 0;
    double gained = 0;
    for (uint64_t atom = 0; atom < atoms; atom++) {
        const AtomLedger *ledger = &state->host_ledgers[atom];
        if (ledger->visits != visits + seal_of(state, atom)) {
            scope_fail(trial->scope, ERROR_WRONG,
                       "a kernel missed atom %" G_GUINT64_FORMAT
                       ", a word of it is damaged, or its cell or list overflowed",
                       atom);
            return;
        }
        check_move(trial, atom);
        pairs += ledger->pairs;
        gained += ledger->last_energy - ledger->first_energy;
    }
    state->pairs = (double)pairs;
    state->drift = gained / (double)atoms / SALT_THERMAL_ENERGY;
    if (!(fabs(state->drift) <= DRIFT_TOLERANCE))
        scope_fail(trial->scope, ERROR_WRONG, "the energy drifted by %.3g kT an atom, where %g is allowed",
                   state->drift, DRIFT_TOLERANCE);
    check_atoms(trial, ATOMS_CHECKED_EACH_LAUNCH);
}

static double work(const Trial *trial) {
    const MdState *state = trial->state;
    return OPERATIONS_PER_PAIR * state->pairs;
}

static void check_more_atoms(Trial *trial) {
    check_atoms(trial, ATOMS_CHECKED_AT_THE_END);
}

static void annotate(Trial *trial, double value) {
    const MdState *state = trial->state;
    // A list's entry for each pair at each step, and once more to write it; an ion's place and velocity, each
    // read and written at each step.
    const Cost cost = {work(trial), state->pairs * sizeof(uint32_t) * (1 + 1.0 / state->steps_per_list) +
                                        4.0 * sizeof(Ion) * state->salt.atoms * state->steps};
    const double seconds = app_place_on_roofline(trial, &compute_fp32, cost, value);
    app_add_figure(trial, "ns_per_day", 1e-3 * state->salt.time_step * state->steps * 86400 / seconds,
                   "ns/day");
    result_set_detail(trial->result, "atoms", INTEGER(state->salt.atoms));
    result_set_detail(trial->result, "steps", INTEGER(state->steps));
    result_set_detail(trial->result, "drift_kt_per_atom", REAL(result_figure(fabs(state->drift))));
}

const Benchmark app_md = {
    .id = "app.md",
    .revision = 1,
    .unit = UNIT_GFLOPS,
    .parameters = {{"system", WORDS("small", "large")}},
    .summary = "molecular dynamics with neighbour lists, also in ns/day",
    .measures =
        "Velocity Verlet steps of 2 fs on hot sodium chloride in a periodic box, with Lennard-Jones and "
        "Coulomb forces shifted to 0 at 0.9 nm. The small system has 23,520 atoms; the large one has "
        "1,020,000 on a large GPU and 101,568 elsewhere. The timed work builds cells and neighbour "
        "lists every 10 steps, or every 2 for the 101,568." APP_NOT_COMPARABLE("FAHBench and SHOC's MD"),
    .counts =
        "36 operations at each step for each neighbour within an atom's cut-off, so a pair counts twice, "
        "as it is computed. Lists, periodic images, neighbours beyond the cut-off and the integration "
        "count nothing.",
    .checks =
        "The seed sets places and velocities. Atomics order the lists, so bits vary, and no exact check can "
        "be had. Instead each step seals every atom's words for the next step and for the host, which shows "
        "any word that changes afterwards. After each launch, every kernel must have served every atom, each "
        "last move must match its velocity to 0.00001 nm, and the total energy must be within 0.002 kT an "
        "atom of the first step's. For 12 atoms, and 512 after the last launch, the last step must have the "
        "host's count of neighbours, and its force to 0.01% of the summed sizes of the pairs' forces. Their "
        "pairs in all steps must be within 15% of what that count gives.",
    .source = "bench/app/md/md.cl",
    .axes = (const Axis[]){{"lanes", VALUES(1, 2, 4, 8, 16), .gpu = 4, .cpu = 1},
                           {"seekers", VALUES(1, 2, 4, 8, 16), .gpu = 4, .cpu = 1, .formerly = 1},
                           GROUP_AXIS(128, 64),
                           {0}},
    APP_ROOFS(&compute_fp32),
    .state_size = sizeof(MdState),
    .prepare = prepare,
    .configure = configure,
    .stage = stage,
    .launch = launch,
    .collect = collect,
    .check = check,
    .check_last = check_more_atoms,
    .work = work,
    .annotate = annotate,
};
