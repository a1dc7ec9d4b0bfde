// An ion is a float4: its place, and its charge.
#include "bench/app/app.cl"
#include "bench/app/md/md_records.cl"

#define VECTOR(type, array) ((type)(array[0], array[1], array[2]))

INLINE float3 random_vector(uint key) {
    return (float3)(app_uniform(key), app_uniform(key + 1), app_uniform(key + 2));
}

// Places are never wrapped into the box; differences are.
INLINE float3 nearest_image(float3 apart, float3 box, float3 per_box) {
    return apart - box * rint(apart * per_box);
}

INLINE float3 wrapped(float3 place, float3 box) {
    return place - box * floor(place / box);
}

INLINE float square(float3 v) {
    return v.x * v.x + v.y * v.y + v.z * v.z;
}

// Of a wrapped place.
INLINE int3 cell_of(float3 place, float3 box, int3 cells) {
    return clamp(convert_int3(place / box * convert_float3(cells)), (int3)(0), cells - 1);
}

INLINE int cell_index(int3 cell, int3 cells) {
    return (cell.z * cells.y + cell.y) * cells.x + cell.x;
}

// Each of the LANES work-items that share an atom loads four entries of its list at once. Such a block is
// followed by the next atom's, so a warp reads consecutive words.
#define BLOCK (4 * LANES)

INLINE uint list_index(uint atoms, uint atom, uint entry) {
    return (entry / BLOCK * atoms + atom) * BLOCK + entry % BLOCK;
}

INLINE uint sum_of_bits(float4 numbers) {
    const uint4 bits = as_uint4(numbers);
    return bits.x + bits.y + bits.z + bits.w;
}

// md.c has the same function. A step takes out of an atom's visits the seal of what it reads, and puts in
// that of what it writes. They cancel unless a word has changed between two steps.
INLINE uint seal_of(float4 ion, float4 velocity, AtomLedger ledger) {
    return sum_of_bits(ion) + sum_of_bits(velocity) + ledger.pairs + as_uint(ledger.first_energy) +
           as_uint(ledger.last_energy);
}

kernel void start(global float4 *ions, global float4 *velocities, global AtomLedger *ledgers, Salt salt,
                  uint seed, Slice slice) {
    const int atom = whole_item_id(slice), row = atom / salt.sites[0];
    if (atom >= salt.atoms)
        return;
    const int3 site = (int3)(atom % salt.sites[0], row % salt.sites[1], row / salt.sites[1]);
    const bool is_sodium = (site.x + site.y + site.z) % 2 == 0;
    const uint key = app_hash(seed) + 6 * atom;
    const float3 place = (convert_float3(site) + 0.5f + 0.08f * random_vector(key)) * salt.spacing;
    const float top_speed = is_sodium ? salt.top_speed[0] : salt.top_speed[1];
    const float4 ion = ions[atom] = (float4)(place, is_sodium ? 1.0f : -1.0f);
    const float4 velocity = velocities[atom] = (float4)(top_speed * random_vector(key + 3), 0.0f);
    AtomLedger fresh = {0, 0, 0.0f, 0.0f};
    fresh.visits = app_hash(seed) + seal_of(ion, velocity, fresh);
    ledgers[atom] = fresh;
}

// A cell's member is an atom's wrapped place and its number.
kernel void bin(global uint *populations, global uint4 *members, global AtomLedger *ledgers,
                global const float4 *ions, Salt salt, Slice slice) {
    const int atom = whole_item_id(slice);
    if (atom >= salt.atoms)
        return;
    const int3 cells = VECTOR(int3, salt.cells);
    const float3 box = VECTOR(float3, salt.box), place = wrapped(ions[atom].xyz, box);
    const int cell = cell_index(cell_of(place, box, cells), cells);
    const uint slot = atomic_inc(&populations[cell]);
    if (slot < CELL_ROOM)
        members[cell * CELL_ROOM + slot] = (uint4)(as_uint3(place), (uint)atom);
    ledgers[atom].visits++;
}

// One axis of a neighbouring cell: its index, and the atom's place as that cell's members must see it.
typedef struct {
    int cell;
    float place;
} Beside;

INLINE Beside beside(int cell, float place, int cells, float box) {
    const int turns = (cell >= cells) - (cell < 0);
    const Beside found = {cell - turns * cells, place - (float)turns * box};
    return found;
}

// Whether a row of cells lies beyond the reach of an atom that is at `within` in its own cell.
INLINE bool is_out_of_reach(int row, float3 within, float3 side, float reach) {
    const float y = row % 3 == 0 ? within.y : row % 3 == 2 ? side.y - within.y : 0.0f;
    const float z = row / 3 == 0 ? within.z : row / 3 == 2 ? side.z - within.z : 0.0f;
    return y * y + z * z > reach * reach;
}

// Lists those of up to 32 members, which lie SEEKERS apart, that are within reach. Most aren't, so it marks
// them first, in a loop without branches. Each store to the list is a request of its own to the cache, so the
// last `*taken % 4` neighbours stay in `held`, newest first, until there are four.
INLINE void list_members(global uint *lists, local uint *length, global const uint4 *members, int count,
                         uint atoms, uint atom, float3 place, float reach, uint4 *held, uint *taken) {
    uint marks = 0;
    for (int i = 0; i < count; i++) {
        const uint4 other = members[i * SEEKERS];
        marks = 2 * marks + ((square(place - as_float3(other.xyz)) < reach * reach) & (other.w != atom));
    }
    while (marks) {
        const int bit = 31 - clz(marks);
        marks ^= 1u << bit;
        *held = (uint4)(members[(count - 1 - bit) * SEEKERS].w, (*held).xyz);
        if (++*taken % 4 == 0) {
            const uint four = atomic_add(length, 4) / 4;
            if (four < LIST_ROOM / 4)
                ((global uint4 *)lists)[(four / LANES * atoms + atom) * LANES + four % LANES] = *held;
        }
    }
}

// SEEKERS work-items share an atom's search. The list's last block is filled with the atom itself.
kernel void list(global uint *restrict lengths, global uint *restrict lists,
                 global AtomLedger *restrict ledgers, global const float4 *restrict ions,
                 global const uint *restrict populations, global const uint4 *restrict members, Salt salt,
                 Slice slice) {
    local uint counts[LARGEST_GROUP / SEEKERS];
    local uint *length = &counts[get_local_id(0) / SEEKERS];
    const uint wanted = whole_item_id(slice) / SEEKERS, seeker = whole_item_id(slice) % SEEKERS;
    const uint atom = min(wanted, (uint)salt.atoms - 1);
    if (seeker == 0)
        *length = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    const float reach = wanted == atom ? salt.reach : 0.0f;
    const float3 box = VECTOR(float3, salt.box), place = wrapped(ions[atom].xyz, box);
    const int3 cells = VECTOR(int3, salt.cells), home = cell_of(place, box, cells);
    bool overflowed = false;
    uint4 held = 0;
    uint taken = 0;
    for (int row = 0; row < 9; row++) {
        const Beside z = beside(home.z + row / 3 - 1, place.z, cells.z, box.z);
        const Beside y = beside(home.y + row % 3 - 1, place.y, cells.y, box.y);
        const float3 side = box / convert_float3(cells);
        if (is_out_of_reach(row, place - side * convert_float3(home), side, reach))
            continue;
        UNROLL for (int along = -1; along <= 1; along++) {
            const Beside x = beside(home.x + along, place.x, cells.x, box.x);
            const int cell = cell_index((int3)(x.cell, y.cell, z.cell), cells);
            const uint population = min(populations[cell], (uint)CELL_ROOM);
            overflowed |= population < populations[cell];
            for (uint slot = seeker; slot < population; slot += 32 * SEEKERS)
                list_members(lists, length, members + cell * CELL_ROOM + slot,
                             min((population - slot + SEEKERS - 1) / SEEKERS, 32u), salt.atoms, atom,
                             (float3)(x.place, y.place, z.place), reach, &held, &taken);
        }
    }
    // The fours need aligned places, so what is still held comes after all of them.
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = 0, entry = atomic_add(length, taken % 4); i < taken % 4; i++, entry++, held = held.yzwx)
        if (entry < LIST_ROOM)
            lists[list_index(salt.atoms, atom, entry)] = held.x;
    barrier(CLK_LOCAL_MEM_FENCE);

    if (wanted != atom)
        return;
    const uint found = *length, padded = min((found + BLOCK - 1) / BLOCK * BLOCK, (uint)LIST_ROOM);
    for (uint entry = found + seeker; entry < padded; entry += SEEKERS)
        lists[list_index(salt.atoms, atom, entry)] = atom;
    if (seeker > 0)
        return;
    lengths[atom] = found;
    ledgers[atom].visits += !overflowed;
}

typedef struct {
    float3 force;
    float energy, pairs;
} PairSums;

INLINE void add_pair(PairSums *sum, float3 apart, float cutoff, bool is_like, Potential like,
                     Potential unlike) {
#define COEFFICIENT(name) (is_like ? like.name : unlike.name)
    // At the cut-off the force and the energy are 0. A branch would keep the next loads from starting early.
    const float true_r2 = square(apart);
    const bool is_near = true_r2 < cutoff * cutoff && true_r2 > 0.0f;
    const float r2 = is_near ? true_r2 : cutoff * cutoff;
    const float per_r = rsqrt(r2), per_r2 = per_r * per_r;
    const float per_r6 = per_r2 * per_r2 * per_r2, shift = COEFFICIENT(force_shift);
    const float repulsion = COEFFICIENT(repulsion) * per_r6 * per_r6;
    const float dispersion = COEFFICIENT(dispersion) * per_r6, coulomb = COEFFICIENT(coulomb) * per_r;
    const float force = (12.0f * repulsion - 6.0f * dispersion + coulomb) * per_r2 - shift * per_r;
    const float energy = repulsion - dispersion + coulomb + shift * (r2 * per_r) - COEFFICIENT(energy_shift);
    sum->force += force * apart;
    sum->energy += energy;
    sum->pairs += is_near ? 1.0f : 0.0f;
}

// Velocity Verlet, from one step's forces to the next's: between kernels, velocities are half a step behind.
kernel void advance(global float4 *restrict moved, global float4 *restrict velocities,
                    global float4 *restrict forces, global AtomLedger *restrict ledgers,
                    global const float4 *restrict ions, global const uint *restrict lengths,
                    global const uint4 *restrict lists, Salt salt, uint is_first, uint is_last, Slice slice) {
    const uint wanted = whole_item_id(slice) / LANES, lane = whole_item_id(slice) % LANES;
    const uint atom = min(wanted, (uint)salt.atoms - 1), listed = min(lengths[atom], (uint)LIST_ROOM);
    const float3 box = VECTOR(float3, salt.box), per_box = 1.0f / box;
    const float4 own = ions[atom];
    const Potential sodium = salt.like[0], chlorine = salt.like[1], like = own.w > 0.0f ? sodium : chlorine;
    PairSums sum = {(float3)(0.0f), 0.0f, 0.0f};
    const uint stride = salt.atoms * LANES;
    lists += atom * LANES + lane;
    uint4 next = *lists;
    // A launch is too short for ions to stray far from the box, so this far in, no near one is an image.
    const bool is_inside = all(own.xyz > 1.2f * salt.reach) && all(own.xyz < box - 1.2f * salt.reach);
    for (uint entry = BLOCK; entry < listed + BLOCK; entry += BLOCK) {
        const float4 others[4] = {ions[next.x], ions[next.y], ions[next.z], ions[next.w]};
        lists += stride;
        if (entry < listed)
            next = *lists;
        float3 apart[4];
        UNROLL for (int i = 0; i < 4; i++) apart[i] = own.xyz - others[i].xyz;
        if (!is_inside) {
            UNROLL for (int i = 0; i < 4; i++) apart[i] = nearest_image(apart[i], box, per_box);
        }
        UNROLL for (int i = 0; i < 4; i++)
            add_pair(&sum, apart[i], salt.cutoff, own.w == others[i].w, like, salt.unlike);
    }
#if LANES > 1
    local float4 shares[LARGEST_GROUP];
    local float pairs[LARGEST_GROUP];
    const uint item = get_local_id(0);
    shares[item] = (float4)(sum.force, sum.energy);
    pairs[item] = sum.pairs;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = 1; lane == 0 && i < LANES; i++) {
        sum.force += shares[item + i].xyz;
        sum.energy += shares[item + i].w;
        sum.pairs += pairs[item + i];
    }
#endif
    if (lane > 0 || wanted != atom)
        return;
    const float mass = own.w > 0.0f ? salt.mass[0] : salt.mass[1];
    const float3 half_kick = sum.force * (0.5f * salt.time_step / mass);
    const float4 behind = velocities[atom];
    const float3 now = behind.xyz + (is_first ? 0.0f : 1.0f) * half_kick, ahead = now + half_kick;
    const float4 ion = moved[atom] = (float4)(own.xyz + salt.time_step * ahead, own.w);
    const float4 velocity = velocities[atom] = (float4)(ahead, 0.0f);
    const float4 force = forces[atom] = (float4)(sum.force, sum.pairs);

    AtomLedger ledger = ledgers[atom];
    ledger.visits += (listed == lengths[atom]) - seal_of(own, behind, ledger);
    ledger.pairs += (uint)sum.pairs;
    ledger.last_energy = 0.5f * (sum.energy + mass * square(now));
    ledger.first_energy = is_first ? ledger.last_energy : ledger.first_energy;
    ledger.visits += seal_of(ion, velocity, ledger) + (is_last ? sum_of_bits(force) : 0);
    ledgers[atom] = ledger;
}
