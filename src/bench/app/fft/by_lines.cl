// For a CPU: a work-item does a whole transform, and the lanes of its vectors stand for WIDTH of the
// work-items of by_group.cl. A block is the RADIX points of those.
#include "bench/app/fft/complex.cl"
#include "ocl/streaming.cl"

#define BLOCKS (LANES / WIDTH)
#define PARTS (RADIX / WIDTH)
#define VECTORS_OF_LINE (16 / WIDTH)
#define VECTORS_OF_TRANSFORM (2 * LENGTH / WIDTH)
#if WIDTH == 16
#define LANE_NUMBERS (Floats)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#define interleaved(a, b)                                                                                    \
    (Floats)(a.s0, b.s0, a.s1, b.s1, a.s2, b.s2, a.s3, b.s3, a.s4, b.s4, a.s5, b.s5, a.s6, b.s6, a.s7, b.s7)
#else
#define LANE_NUMBERS (Floats)(0, 1, 2, 3, 4, 5, 6, 7)
#define interleaved(a, b) (Floats)(a.s0, b.s0, a.s1, b.s1, a.s2, b.s2, a.s3, b.s3)
#endif

// The gaps keep a block's points out of each other's sets in the cache.
#define padded(index) ((index) + (index) / 16)

// A block is far more than the registers hold. So its points are taken as four rows, and are transformed
// column by column as they are loaded, and then row by row as they are stored.
#define COLUMNS (RADIX / 4)
#define EACH_IN_COLUMN UNROLL for (int i = 0; i < 4; i++)
#define EACH_IN_ROW UNROLL for (int i = 0; i < COLUMNS; i++)

// Unrolled, the larger block takes more instructions than a CPU decodes in time.
#if RADIX == 32
#define EACH(index, count) _Pragma("unroll 1") for (size_t index = 0; index < (count); index++)
#else
#define EACH(index, count) UNROLL for (size_t index = 0; index < (count); index++)
#endif

// That share of a clockwise turn, which is at most a sixteenth. There Taylor's series is exact, and far
// quicker than some drivers' sinpi.
INLINE Complex small_turn(Floats part, float whole) {
    const Floats angle = part * (2 * M_PI_F / whole), square = angle * angle;
    return complex_of(
        1.0f + square * (-1.0f / 2 + square * (1.0f / 24 + square * (-1.0f / 720 + square * (1.0f / 40320)))),
        angle * (-1.0f + square * (1.0f / 6 + square * (-1.0f / 120 + square * (1.0f / 5040)))));
}

// Of 0 to 29 thirty-seconds of a turn.
constant float COSINES[] = {
    1.0f,  0.98078528f,  0.92387953f,  0.83146961f,  0.70710678f,  0.55557023f,  0.38268343f,  0.19509032f,
    0.0f,  -0.19509032f, -0.38268343f, -0.55557023f, -0.70710678f, -0.83146961f, -0.92387953f, -0.98078528f,
    -1.0f, -0.98078528f, -0.92387953f, -0.83146961f, -0.70710678f, -0.55557023f, -0.38268343f, -0.19509032f,
    0.0f,  0.19509032f,  0.38268343f,  0.55557023f,  0.70710678f,  0.83146961f};

// As `turned`, for an angle that may not be known until the kernel runs. The cosine of a quarter turn more is
// the sine, negated.
INLINE Complex rotated(Complex z, size_t thirty_seconds) {
    if (RADIX < 32 && thirty_seconds % 8 == 0)
        return turned(z, thirty_seconds);
    return times(z, complex_of(COSINES[thirty_seconds], COSINES[thirty_seconds + 8]));
}

// The even and the odd lanes of two vectors. AVX moves lanes quickly only within a half, so with eight lanes
// just the last round of a transposition takes them from one half to the other.
#if WIDTH == 16
#define evens(a, b, is_last) (Floats)(a.even, b.even)
#define odds(a, b, is_last) (Floats)(a.odd, b.odd)
#else
#define evens(a, b, is_last) (is_last ? (Floats)(a.lo, b.lo) : (Floats)(a.s02, b.s02, a.s46, b.s46))
#define odds(a, b, is_last) (is_last ? (Floats)(a.hi, b.hi) : (Floats)(a.s13, b.s13, a.s57, b.s57))
#endif

// Each round moves one bit of an element's row into its column, until the two have changed places.
INLINE void transpose(Floats *rows) {
    UNROLL for (int bit = 1; bit < WIDTH; bit *= 2) {
        Floats old[WIDTH];
        UNROLL for (int i = 0; i < WIDTH; i++) old[i] = rows[i];
        UNROLL for (int i = 0; i < WIDTH / 2; i++) {
            rows[i] = evens(old[2 * i], old[2 * i + 1], 2 * bit == WIDTH);
            rows[i + WIDTH / 2] = odds(old[2 * i], old[2 * i + 1], 2 * bit == WIDTH);
        }
    }
}

INLINE void transform_column(Complex *points, const Complex *own, size_t column) {
    const Complex even_sum = plus(own[0], own[2]), even_gap = minus(own[0], own[2]);
    const Complex odd_sum = plus(own[1], own[3]), odd_gap = turned(minus(own[1], own[3]), 8);
    const size_t part = column * (32 / RADIX);
    points[column] = plus(even_sum, odd_sum);
    points[column + COLUMNS] = rotated(plus(even_gap, odd_gap), part);
    points[column + 2 * COLUMNS] = rotated(minus(even_sum, odd_sum), 2 * part);
    points[column + 3 * COLUMNS] = rotated(minus(even_gap, odd_gap), 3 * part);
}

// Point r is first[padded(r * stride)] times step^r.
INLINE void transform_twiddled_columns(Complex *points, const Complex *first, int stride, Complex step) {
    Complex down = step, along = step, own[4];
    UNROLL for (int power = 1; power < COLUMNS; power *= 2) down = times(down, down);
    const Complex twice = times(down, down), downs[] = {down, twice, times(down, twice)};
    EACH_IN_COLUMN own[i] = i > 0 ? times(first[padded(i * COLUMNS * stride)], downs[i - 1]) : *first;
    transform_column(points, own, 0);
    EACH(before, COLUMNS - 1) {
        const size_t column = before + 1;
        EACH_IN_COLUMN {
            own[i] = times(first[padded((column + i * COLUMNS) * stride)],
                           i > 0 ? times(along, downs[i - 1]) : along);
        }
        transform_column(points, own, column);
        along = times(along, step);
    }
}

// Leaves the block's output row + reversed(i) in own[i].
INLINE void transform_row(Complex *own, const Complex *points, size_t row) {
    EACH_IN_ROW own[i] = points[row * COLUMNS + i];
    UNROLL for (int span = COLUMNS / 2; span > 0; span /= 2) {
        UNROLL for (int pair = 0; pair < COLUMNS / 2; pair++) {
            const int i = pair + pair / span * span;
            const Complex gap = minus(own[i], own[i + span]);
            own[i] = plus(own[i], own[i + span]);
            own[i + span] = turned(gap, pair % span * (16 / span));
        }
    }
}

INLINE void first_pass(Complex *between, global const Floats *in, float sign, uint block) {
    Complex points[RADIX], own[COLUMNS], outputs[RADIX];
    EACH(column, COLUMNS) {
        EACH_IN_COLUMN {
            global const Floats *pair = in + 2 * (block + (column + i * COLUMNS) * BLOCKS);
            own[i] =
                complex_of((Floats)(pair[0].even, pair[1].even), sign * (Floats)(pair[0].odd, pair[1].odd));
        }
        transform_column(points, own, column);
    }
    EACH(row, 4) {
        transform_row(own, points, row);
        EACH_IN_ROW outputs[row + reversed(i)] = own[i];
    }
    EACH(part, PARTS) {
        Complex *first = between + padded(block * RADIX) + part;
        Floats rows[WIDTH];
        UNROLL for (int i = 0; i < WIDTH; i++) rows[i] = outputs[WIDTH * part + i].x;
        transpose(rows);
        UNROLL for (int i = 0; i < WIDTH; i++) first[padded(i * PARTS)].x = rows[i];
        UNROLL for (int i = 0; i < WIDTH; i++) rows[i] = outputs[WIDTH * part + i].y;
        transpose(rows);
        UNROLL for (int i = 0; i < WIDTH; i++) first[padded(i * PARTS)].y = rows[i];
    }
}

// Each row of a block asks for its share of half of a transform's input.
INLINE void ask_for_share(global const Floats *input, uint block, size_t row, int i) {
    if (i % VECTORS_OF_LINE == 0)
        ask_for(input + block * RADIX + row * COLUMNS + i);
}

// It leaves its points where it found them, in place of where Stockham would, and the last pass allows for
// that.
INLINE void middle_pass(Complex *between, global const Floats *next, uint block) {
    Complex points[RADIX], own[COLUMNS], *first = between + padded(block);
    transform_twiddled_columns(points, first, BLOCKS,
                               small_turn(LANE_NUMBERS + (float)(WIDTH * (block % PARTS)), RADIX * RADIX));
    EACH(row, 4) {
        transform_row(own, points, row);
        EACH_IN_ROW {
            first[padded((row + reversed(i)) * BLOCKS)] = own[i];
            ask_for_share(next, block, row, i);
        }
    }
}

INLINE void last_pass(global Floats *out, const Complex *between, global const Floats *next, float sign,
                      uint block) {
    Complex points[RADIX], own[COLUMNS];
    const uint first = PASSES == 3 ? padded(block / PARTS * BLOCKS) + block % PARTS : block;
    transform_twiddled_columns(points, between + first, PASSES == 3 ? PARTS : BLOCKS,
                               small_turn(LANE_NUMBERS + (float)(WIDTH * block), LENGTH));
    EACH(row, 4) {
        transform_row(own, points, row);
        EACH_IN_ROW {
            const Floats real = own[i].x, imaginary = sign * own[i].y;
            global Floats *pair = out + 2 * (block + (row + reversed(i)) * BLOCKS);
            store_past_cache(interleaved(real.lo, imaginary.lo), pair);
            store_past_cache(interleaved(real.hi, imaginary.hi), pair + 1);
            ask_for_share(next + VECTORS_OF_TRANSFORM / 2, block, row, i);
            if (PASSES == 2)
                ask_for_share(next, block, row, i);
        }
    }
}

// `shift` and `sign` are as in by_group.cl. The later passes ask for the input of the thread's next
// transform.
SERIAL_KERNEL first_step(global Floats *restrict out, global const Floats *restrict in, uint shift,
                         float sign, Slice slice) {
    const uint first = whole_item_id(slice) * VECTORS_OF_TRANSFORM;
    in += shift / (WIDTH / 2) + first;
    Complex between[padded(LENGTH / WIDTH)];
#pragma unroll 1
    for (uint block = 0; block < BLOCKS; block++)
        first_pass(between, in, sign, block);
#pragma unroll 1
    for (uint block = 0; PASSES == 3 && block < BLOCKS; block++)
        middle_pass(between, in + VECTORS_OF_TRANSFORM, block);
#pragma unroll 1
    for (uint block = 0; block < BLOCKS; block++)
        last_pass(out + first, between, in + VECTORS_OF_TRANSFORM, sign, block);
}
