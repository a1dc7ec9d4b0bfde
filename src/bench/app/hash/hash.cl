#include "bench/app/app.cl"

#define INITIAL                                                                                              \
    ((ulong8)(0x6A09E667F3BCC908UL, 0xBB67AE8584CAA73BUL, 0x3C6EF372FE94F82BUL, 0xA54FF53A5F1D36F1UL,        \
              0x510E527FADE682D1UL, 0x9B05688C2B3E6C1FUL, 0x1F83D9ABFB41BD6BUL, 0x5BE0CD19137E2179UL))

// With HALVES, the rotations by whole bytes are shuffles, as miners write them for 32-bit registers.
#if HALVES && defined(__ENDIAN_LITTLE__)
#define RIGHT_32(x) as_ulong(as_uint2(x).yx)
#define RIGHT_24(x) as_ulong(as_uchar8(x).s34567012)
#define RIGHT_16(x) as_ulong(as_ushort4(x).yzwx)
#else
#define RIGHT_32(x) rotate(x, (ulong)32)
#define RIGHT_24(x) rotate(x, (ulong)40)
#define RIGHT_16(x) rotate(x, (ulong)48)
#endif

// clang-format off
// The RFC's function G. The digits of `order` name the block's words.
#define MIX(a, b, c, d, order, step)                                                                         \
    a += b + block[order >> (60 - 8 * step) & 15];                                                           \
    d = RIGHT_32(d ^ a);                                                                                     \
    c += d;                                                                                                  \
    b = RIGHT_24(b ^ c);                                                                                     \
    a += b + block[order >> (56 - 8 * step) & 15];                                                           \
    d = RIGHT_16(d ^ a);                                                                                     \
    c += d;                                                                                                  \
    b = rotate(b ^ c, (ulong)1);

#define ROUND(order) \
    MIX(v0, v4, v8, v12, order, 0) MIX(v1, v5, v9, v13, order, 1) \
    MIX(v2, v6, v10, v14, order, 2) MIX(v3, v7, v11, v15, order, 3) \
    MIX(v0, v5, v10, v15, order, 4) MIX(v1, v6, v11, v12, order, 5) \
    MIX(v2, v7, v8, v13, order, 6) MIX(v3, v4, v9, v14, order, 7)
// clang-format on

// The digest of a message of that many bytes, which ends in this block.
INLINE ulong8 finish(ulong8 state, const ulong *block, uint bytes) {
    ulong v0 = state.s0, v1 = state.s1, v2 = state.s2, v3 = state.s3;
    ulong v4 = state.s4, v5 = state.s5, v6 = state.s6, v7 = state.s7;
    ulong v8 = INITIAL.s0, v9 = INITIAL.s1, v10 = INITIAL.s2, v11 = INITIAL.s3;
    ulong v12 = INITIAL.s4 ^ bytes, v13 = INITIAL.s5, v14 = ~INITIAL.s6, v15 = INITIAL.s7;
    ROUND(0x0123456789ABCDEFUL);
    ROUND(0xEA489FD61C02B753UL);
    ROUND(0xB8C052FDAE367194UL);
    ROUND(0x7931DCBE265A40F8UL);
    ROUND(0x905724AFE1BC683DUL);
    ROUND(0x2C6A0B834D75FE19UL);
    ROUND(0xC51FED4A0763928BUL);
    ROUND(0xDB7EC13950F4862AUL);
    ROUND(0x6FE9B308C2D714A5UL);
    ROUND(0xA2847615FB9E3CD0UL);
    ROUND(0x0123456789ABCDEFUL);
    ROUND(0xEA489FD61C02B753UL);
    return state ^ (ulong8)(v0, v1, v2, v3, v4, v5, v6, v7) ^ (ulong8)(v8, v9, v10, v11, v12, v13, v14, v15);
}

// Each digest replaces the first half of the message, which is then hashed again.
kernel void hash_chain(global ulong8 *digests, global const ulong *messages, uint count, uint first,
                       uint bytes, uint links, Slice slice) {
    const uint id = whole_item_id(slice), message = (first + id) % count;
    ulong block[16];
    UNROLL for (int i = 0; i < 16; i++) block[i] = messages[i * count + message];
    ulong8 start = INITIAL;
    start.s0 ^= 0x01010040;
    for (uint link = 0; link < links; link++)
        vstore8(finish(start, block, bytes), 0, block);
    digests[id] = vload8(0, block);
}

// equihash.h describes the tables. One launch works on several, each for a header of its own.
#define RESTS (1u << REST_BITS)
#define NONE 0xFFFFu

// The bucket is numbered among those of all tables.
INLINE void scatter(global uint8 *slots, global uint *counts, uint bucket, uint8 slot) {
    const uint place = atomic_inc(&counts[bucket]);
    if (place < SLOTS)
        slots[bucket * SLOTS + place] = slot;
}

// Four bytes of the digest, with the first on top.
INLINE uint word_at(const ulong *digest, int first) {
    const ulong skipped = first % 8 * 8, below = ((ulong)1 << skipped) - 1;
    const ulong straddling = (digest[first / 8] & ~below) | (digest[first / 8 + 1] & below);
    const uint word = (uint)rotate(straddling, (64 - skipped) % 64);
    return rotate(word & 0x00FF00FFu, 24u) | rotate(word & 0xFF00FF00u, 8u);
}

kernel void generate(global uint8 *strings, global uint *counts, global const ulong *headers, uint first,
                     uint bucket_bits, Slice slice) {
    const uint table = whole_item_id(slice) >> (bucket_bits + REST_BITS);
    const uint index = whole_item_id(slice) - (table << (bucket_bits + REST_BITS));
    global const ulong *header = headers + (first + table) % HEADERS * 10;
    const ulong block[16] = {header[8], header[9] | (ulong)index << 32};
    ulong digest[8];
    vstore8(finish(vload8(0, header), block, 144), 0, digest);
    UNROLL for (int part = 0; part < 2; part++) {
        uint words[8];
        UNROLL for (int i = 0; i < 7; i++) words[i] = word_at(digest, 25 * part + 4 * i);
        words[6] &= 0xFF000000u;
        words[7] = 2 * index + part;
        scatter(strings, counts, table << bucket_bits | words[0] >> (32 - bucket_bits), vload8(0, words));
    }
}

// A group to a bucket. Strings with the same rest of the first digit are linked into a list, and each is
// paired with all that came before it, so every pair is made once, whatever the order.
kernel void collide(global uint8 *pairs, global uint *pair_counts, global const uint8 *strings,
                    global const uint *counts, uint bucket_bits, Slice slice) {
    local uint heads[RESTS];
    local ushort earlier[SLOTS];
    const uint bucket = whole_group_id(slice), lane = get_local_id(0), lanes = get_local_size(0);
    const uint count = min(counts[bucket], (uint)SLOTS);
    global const uint8 *own = strings + bucket * SLOTS;
    for (uint rest = lane; rest < RESTS; rest += lanes)
        heads[rest] = NONE;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = lane; i < count; i += lanes)
        earlier[i] = (ushort)atomic_xchg(&heads[(own[i].s0 >> (32 - bucket_bits - REST_BITS)) % RESTS], i);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = lane; i < count; i += lanes) {
        const uint8 one = own[i];
        for (uint j = earlier[i]; j != NONE; j = earlier[j]) {
            const uint8 other = own[j];
            uint8 pair = one ^ other;
            const uint next = pair.s0 << (bucket_bits + REST_BITS) >> (32 - bucket_bits);
            pair.s0 ^= pair.s6;
            pair.s67 = (uint2)(min(one.s7, other.s7), max(one.s7, other.s7));
            scatter(pairs, pair_counts, bucket >> bucket_bits << bucket_bits | next, pair);
        }
    }
}

// Untimed: a bucket's count, and a sum over its slots that their order doesn't change.
kernel void tally(global uint2 *tallies, global const uint8 *slots, global const uint *counts, Slice slice) {
    const uint bucket = whole_item_id(slice), count = counts[bucket];
    uint sum = 0;
    for (uint i = 0; i < min(count, (uint)SLOTS); i++) {
        uint words[8], print = 0;
        vstore8(slots[bucket * SLOTS + i], 0, words);
        UNROLL for (int word = 0; word < 8; word++) print = app_hash(print ^ words[word]);
        sum += print;
    }
    tallies[bucket] = (uint2)(count, sum);
}
