// A work-item transforms RADIX points in registers, and between passes the group exchanges them through local
// memory.
#include "bench/app/fft/complex.cl"

#if HINT
// A group takes only a few columns, and its neighbours will soon want the rest of each line.
#include "ocl/nvidia.cl"
#define load_point(point) nvidia_load_with_line(point)
#else
#define load_point(point) (*(point))
#endif

#define EACH_POINT UNROLL for (int r = 0; r < RADIX; r++)

INLINE void butterflies(Complex *points, int span) {
    EACH_POINT {
        if (span < RADIX && !(r & span)) {
            const Complex a = points[r], b = points[r | span];
            points[r] = plus(a, b);
            points[r | span] = turned(minus(a, b), r % span * (16 / span));
        }
    }
}

// Leaves output r in points[reversed(r)].
INLINE void transform(Complex *points) {
    butterflies(points, 16);
    butterflies(points, 8);
    butterflies(points, 4);
    butterflies(points, 2);
    butterflies(points, 1);
}

// Multiplies point r by first * step^r, in short chains so that little error builds up.
INLINE void twiddle(Complex *points, Complex first, Complex step) {
    const Complex square = times(step, step), cube = times(square, step), fourth = times(square, square);
    UNROLL for (int r = 0; r < RADIX; r += 4) {
        points[r] = times(points[r], first);
        points[r + 1] = times(points[r + 1], times(first, step));
        points[r + 2] = times(points[r + 2], times(first, square));
        points[r + 3] = times(points[r + 3], times(first, cube));
        first = times(first, fourth);
    }
}

// Padded so that neither transforms side by side nor a work-item's consecutive points share a bank.
#define PITCH (LENGTH + LENGTH / 32 + 32 / BATCH)

// That share of a clockwise turn.
INLINE float2 turn(uint part, uint whole) {
    const float halves = (float)part * (2.0f / (float)whole);
    return (float2)(cospi(halves), -sinpi(halves));
}

// A work-item's transform within the group, its lane in that, and the transform's number among all.
typedef struct {
    uint which, lane, line;
} Place;

// Neighbouring work-items must touch neighbouring memory: a square matrix's columns side by side, or else one
// transform's points.
INLINE Place place_for(Slice slice) {
    const uint own = get_local_id(0), which = SQUARED ? own % BATCH : own / LANES;
    const Place place = {which, SQUARED ? own / BATCH : own % LANES, whole_group_id(slice) * BATCH + which};
    return place;
}

INLINE uint padded(Place place, uint index) {
    return place.which * PITCH + index + index / 32;
}

// After a pass that has made transforms of `done` times RADIX points. One part at a time halves the memory.
INLINE void exchange(float2 *points, local float *shared, Place place, uint done) {
    const uint first = place.lane / done * done * RADIX + place.lane % done;
    float reals[RADIX];
    EACH_POINT shared[padded(place, first + r * done)] = points[reversed(r)].x;
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_POINT reals[r] = shared[padded(place, place.lane + r * LANES)];
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_POINT shared[padded(place, first + r * done)] = points[reversed(r)].y;
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_POINT points[r] = (float2)(reals[r], shared[padded(place, place.lane + r * LANES)]);
}

INLINE void next_pass(float2 *points, local float *shared, Place place, uint done) {
    exchange(points, shared, place, done);
    twiddle(points, (float2)(1, 0), turn(place.lane % (done * RADIX), done * RADIX * RADIX));
    transform(points);
}

// Where a transform's points lie. Between the two steps, a square matrix is in strips of BATCH columns, so
// that the first step writes whole lines of the cache and the second reads one stretch.
typedef enum { IN_ROW, IN_COLUMN, ACROSS_STRIPS, IN_STRIP } Layout;

// Of the work-item's first point. Each of the others lies `stride_of` further on.
INLINE uint address(Place place, Layout layout) {
    const uint matrix = place.line / LENGTH * LENGTH * LENGTH, line = place.line % LENGTH, point = place.lane;
    return layout == IN_ROW      ? place.line * LENGTH + point
           : layout == IN_COLUMN ? matrix + point * LENGTH + line
           : layout == IN_STRIP  ? (place.line - place.which) * LENGTH + point * BATCH + place.which
                                 : matrix + (point / BATCH * LENGTH + line) * BATCH + point % BATCH;
}

INLINE uint stride_of(Layout layout) {
    return LANES * (layout == IN_ROW ? 1 : layout == IN_STRIP ? BATCH : LENGTH);
}

// A `sign` of -1 conjugates the input and the output, which makes the transform its inverse but for a factor.
INLINE void run(global float2 *out, global const float2 *in, local float *shared, float sign, Layout from,
                Layout to, Slice slice) {
    const Place place = place_for(slice);
    float2 points[RADIX];
    in += address(place, from);
    EACH_POINT points[r] = load_point(in + r * stride_of(from)) * (float2)(1, sign);
    if (from == IN_STRIP) {
        const uint column = place.line % LENGTH;
        twiddle(points, turn(column * place.lane, LENGTH * LENGTH), turn(column * LANES, LENGTH * LENGTH));
    }
    transform(points);
    next_pass(points, shared, place, 1);
#if PASSES == 3
    barrier(CLK_LOCAL_MEM_FENCE);
    next_pass(points, shared, place, RADIX);
#endif
    out += address(place, to);
    EACH_POINT out[r * stride_of(to)] = points[reversed(r)] * (float2)(1, sign);
}

#define FFT_KERNEL(name, from, to)                                                                           \
    kernel __attribute__((reqd_work_group_size(BATCH * LANES, 1, 1))) void name(                             \
        global float2 *restrict out, global const float2 *restrict in, uint shift, float sign,               \
        Slice slice) {                                                                                       \
        local float shared[BATCH * PITCH];                                                                   \
        run(out, in + shift, shared, sign, from, to, slice);                                                 \
    }

#if SQUARED
// A transform of LENGTH^2 points in two steps (Bailey, 1990).
FFT_KERNEL(first_step, IN_COLUMN, ACROSS_STRIPS)
FFT_KERNEL(second_step, IN_STRIP, IN_COLUMN)
#else
FFT_KERNEL(first_step, IN_ROW, IN_ROW)
#endif
