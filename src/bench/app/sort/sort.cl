// A radix sort, a byte at a time from the lowest. Each group has a stretch of the keys: it counts their
// digits, the counts are scanned, and it moves its keys, in order, to their places.
#include "bench/app/group_scan.cl"

#define DIGITS 256
#define digit_of(key) ((key) >> shift & (DIGITS - 1))

INLINE uint count_bits(uint bits) {
#if __OPENCL_C_VERSION__ >= 120
    return popcount(bits);
#else
    uint count = 0;
    for (; bits; bits &= bits - 1)
        count++;
    return count;
#endif
}

// sort.c has the same key_of_rank. The ranks are shuffled by steps that can each be undone.
kernel void fill(global uint *keys, uint seed, uint bits, Slice slice) {
    const uint mask = (1u << bits) - 1, gap = 1u << (32 - bits), spacing = min(gap, 64u);
    uint rank = whole_item_id(slice) + seed;
    for (int step = 0; step < 3; step++) {
        rank = rank * 0x9E3779B1u & mask;
        rank ^= rank >> (bits / 2);
    }
    keys[whole_item_id(slice)] =
        add_sat(rank / 4 * 4 * gap + rank % 4 * spacing, app_hash(rank + seed) % (spacing + 1));
}

KERNEL count_digits(global uint *counts, global const uint4 *restrict keys, uint stretch, uint shift,
                    Slice slice) {
    local uint tally[DIGITS];
    for (uint digit = get_local_id(0); digit < DIGITS; digit += GROUP)
        tally[digit] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    keys += whole_group_id(slice) * (stretch / 4);
    for (uint first = get_local_id(0); first < stretch / 4; first += 4 * GROUP) {
        uint digits[16];
        UNROLL for (int i = 0; i < 4; i++) vstore4(digit_of(keys[first + i * GROUP]), i, digits);
        UNROLL for (int i = 0; i < 16; i++) {
            if (GROUP == 1)
                tally[digits[i]]++;
            else
                atomic_inc(&tally[digits[i]]);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint digit = get_local_id(0); digit < DIGITS; digit += GROUP)
        counts[digit * whole_group_count(slice) + whole_group_id(slice)] = tally[digit];
}

// A group for each digit, and eight stretches at a time for each work-item. The digits' totals go after all
// counts.
KERNEL scan_counts(global uint *counts, uint stretches, Slice slice) {
    local uint shared[2 * GROUP];
    global uint *own = counts + whole_group_id(slice) * stretches;
    uint before = 0;
    for (uint first = 0, total; first < stretches; first += 8 * GROUP, before += total) {
        const uint i = first + 8 * get_local_id(0);
        uint words[8], sum = 0;
        vstore8(i < stretches ? *(global const uint8 *)(own + i) : (uint8)0, 0, words);
        UNROLL for (int j = 0; j < 8; j++) {
            const uint count = words[j];
            words[j] = sum;
            sum += count;
        }
        const uint start = before + group_scan(shared, sum, &total);
        if (i < stretches)
            *(global uint8 *)(own + i) = vload8(0, words) + start;
    }
    if (get_local_id(0) == 0)
        counts[DIGITS * stretches + whole_group_id(slice)] = before;
}

// The same by a work-item for each digit, where there are too few stretches for a group.
kernel void scan_few_counts(global uint *counts, uint stretches, Slice slice) {
    const uint digit = whole_item_id(slice);
    uint before = 0;
    for (uint i = digit * stretches; i < (digit + 1) * stretches; i++) {
        const uint count = counts[i];
        counts[i] = before;
        before += count;
    }
    counts[DIGITS * stretches + digit] = before;
}

// Places are masked, so that wrong counts give a wrong answer and no stray store.
#if GROUP == 1
KERNEL move_keys(global uint *restrict out, global const uint *restrict keys, global const uint *counts,
                 uint stretch, uint shift, uint mask, Slice slice) {
    const uint stretches = whole_group_count(slice), own = whole_group_id(slice);
    uint places[DIGITS];
    for (uint digit = 0, before = 0; digit < DIGITS; before += counts[DIGITS * stretches + digit++])
        places[digit] = before + counts[digit * stretches + own];
    for (uint i = own * stretch; i < (own + 1) * stretch; i++)
        out[places[digit_of(keys[i])]++ & mask] = keys[i];
}

#else
// A group sorts a tile in local memory first, so that it stores runs and not single keys. The tile
// is in rows, each with a tally for every digit: the count so far, above a bit for each lane that has it now.
#define TILE (GROUP * KEYS)
#define LANES 16
#define ROWS (GROUP / LANES)
#define EACH_KEY UNROLL for (uint i = 0; i < KEYS; i++)
#define EACH_ROW UNROLL for (uint row = 0; row < ROWS; row++)
#define OWN_DIGITS (DIGITS / GROUP)
#define EACH_OWN_DIGIT UNROLL for (uint j = 0, digit = own * OWN_DIGITS; j < OWN_DIGITS; j++, digit++)

KERNEL move_keys(global uint *restrict out, global const uint *restrict keys, global const uint *counts,
                 uint stretch, uint shift, uint mask, Slice slice) {
    local uint words[TILE > ROWS * DIGITS ? TILE : ROWS * DIGITS], shared[2 * GROUP], shifts[DIGITS];
    const uint own = get_local_id(0), stretches = whole_group_count(slice), bit = 1u << own % LANES;
    local uint *tallies = words + own / LANES * DIGITS;
    uint places[OWN_DIGITS], own_total = 0, total;
    EACH_OWN_DIGIT own_total += counts[DIGITS * stretches + digit];
    uint before = group_scan(shared, own_total, &total);
    EACH_OWN_DIGIT {
        places[j] = before + counts[digit * stretches + whole_group_id(slice)];
        before += counts[DIGITS * stretches + digit];
    }
    keys += whole_group_id(slice) * stretch + own / LANES * LANES * KEYS + own % LANES;
    for (uint done = 0; done < (ONE_TILE ? TILE : stretch); done += TILE) {
        uint held[KEYS], ranks[KEYS];
        EACH_KEY held[i] = keys[done + i * LANES];
        EACH_OWN_DIGIT EACH_ROW words[row * DIGITS + digit] = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        EACH_KEY {
            local uint *tally = &tallies[digit_of(held[i])];
            atomic_add(tally, bit);
            barrier(CLK_LOCAL_MEM_FENCE);
            ranks[i] = (*tally >> LANES) + count_bits(*tally & (bit - 1));
            barrier(CLK_LOCAL_MEM_FENCE);
            atomic_add(tally, (1u << LANES) - bit);
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        // Each work-item now looks after its own digits.
        uint count = 0;
        EACH_OWN_DIGIT EACH_ROW count += words[row * DIGITS + digit] >> LANES;
        uint start = group_scan(shared, count, &total);
        EACH_OWN_DIGIT {
            const uint shift_of_digit = places[j] - start;
            EACH_ROW {
                const uint in_row = words[row * DIGITS + digit] >> LANES;
                words[row * DIGITS + digit] = start;
                start += in_row;
            }
            shifts[digit] = shift_of_digit;
            places[j] = shift_of_digit + start;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        EACH_KEY ranks[i] += tallies[digit_of(held[i])];
        barrier(CLK_LOCAL_MEM_FENCE);
        EACH_KEY words[ranks[i]] = held[i];
        barrier(CLK_LOCAL_MEM_FENCE);
        EACH_KEY {
            const uint key = words[i * GROUP + own];
            out[(shifts[digit_of(key)] + i * GROUP + own) & mask] = key;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
#endif
