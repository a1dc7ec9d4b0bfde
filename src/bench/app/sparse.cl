// The kernels of sparse.h.
#include "bench/app/app.cl"
#include "ocl/streaming.cl"
#if HINT
#include "ocl/nvidia.cl"
#endif

#if BY_LINES
#define SPARSE_KERNEL SERIAL_KERNEL
#else
#define SPARSE_KERNEL kernel void
#endif

// A work-item writes a row, whose columns rise.
kernel void fill_regular(global float *values, global uint *columns, global const uint *starts, uint side,
                         Slice slice) {
    const uint row = whole_item_id(slice), x = row % side, y = row / side % side, z = row / (side * side);
    if (z >= side)
        return;
    uint entry = starts[row];
    for (uint k = max(z, 1u) - 1; k < min(z + 2, side); k++)
        for (uint j = max(y, 1u) - 1; j < min(y + 2, side); j++)
            for (uint i = max(x, 1u) - 1; i < min(x + 2, side); i++, entry++) {
                const uint column = (k * side + j) * side + i;
                columns[entry] = column;
                values[entry] = column == row ? (float)DIAGONAL : -1.0f;
            }
}

kernel void fill_skewed(global float *values, global uint *columns, global const uint *starts, uint side,
                        Slice slice) {
    const uint row = whole_item_id(slice), rows = side * side * side;
    if (row >= rows)
        return;
    const uint first = starts[row], length = starts[row + 1] - first, gap = rows / length;
    for (uint i = 0; i < length; i++) {
        const uint bits = app_hash(first + i - 1);
        columns[first + i] = i * gap + mul_hi(bits, gap);
        values[first + i] = (float)(1 + bits % 4);
    }
}

#if TILE == 0

SPARSE_KERNEL multiply(global float *restrict product, global const float *restrict vector,
                       global const float *restrict values, global const uint *restrict columns,
                       global const uint *restrict starts, uint rows, Slice slice) {
    const uint row = whole_item_id(slice);
    if (row >= rows)
        return;
    // One sum would leave a CPU waiting for each addition.
    float sums[3] = {0};
    size_t entry = starts[row];
    const size_t end = starts[row + 1];
#if BY_LINES
    UNROLL for (int i = 0; i < 32; i += 16) {
        ask_for(values + entry + FLOATS_AHEAD + i);
        ask_for(columns + entry + FLOATS_AHEAD + i);
    }
#endif
#if BY_LINES && defined __ENDIAN_LITTLE__ && !defined __EMBEDDED_PROFILE__
    // A CPU runs out of loads before it does of bandwidth, so these take several words each.
    float4 fours = 0;
    for (; entry + 4 <= end; entry += 4) {
        const ulong low = as_ulong(vload2(0, columns + entry)), high = as_ulong(vload2(1, columns + entry));
        fours += vload4(0, values + entry) *
                 (float4)(vector[(uint)low], vector[low >> 32], vector[(uint)high], vector[high >> 32]);
    }
    sums[0] = fours.x + fours.y;
    sums[1] = fours.z + fours.w;
#endif
    for (; entry + 3 <= end; entry += 3)
        UNROLL for (int i = 0; i < 3; i++) sums[i] += values[entry + i] * vector[columns[entry + i]];
    for (; entry < end; entry++)
        sums[0] += values[entry] * vector[columns[entry]];
    product[row] = sums[0] + sums[1] + sums[2];
}

#else

// The group streams its tile's terms into local memory, and then a work-item adds up each row. A tile of one
// row may be of any length, so there each work-item leaves only the sum of its terms.
kernel void multiply(global float *restrict product, global const float *restrict vector,
                     global const float *restrict values, global const uint *restrict columns,
                     global const uint *restrict starts, global const uint2 *restrict bounds, Slice slice) {
    local float terms[TILE];
    const uint item = get_local_id(0), size = get_local_size(0);
    const uint2 from = bounds[whole_group_id(slice)], to = bounds[whole_group_id(slice) + 1];
    const uint count = to.y - from.y;
    const bool is_one_row = to.x - from.x == 1;

    float own = 0;
    for (uint first = item; first < count; first += BATCH * size) {
        // With no branch among them, a batch's loads are all in flight at once.
        uint column[BATCH];
        float term[BATCH];
        UNROLL for (uint i = 0; i < BATCH; i++) {
            const uint entry = from.y + min(first + i * size, count - 1);
#if HINT
            // Scattered columns want all of the cache for the vector.
            column[i] = nvidia_load_once(columns + entry);
            term[i] = as_float(nvidia_load_once(values + entry));
#else
            column[i] = columns[entry];
            term[i] = values[entry];
#endif
        }
        UNROLL for (uint i = 0; i < BATCH; i++) term[i] *= vector[column[i]];
        UNROLL for (uint i = 0; i < BATCH; i++) {
            const uint at = first + i * size;
            own += at < count ? term[i] : 0.0f;
            if (at < count && !is_one_row)
                terms[at] = term[i];
        }
    }
    if (is_one_row)
        terms[item] = own;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint row = from.x + item; row < to.x; row += size) {
        const uint end = is_one_row ? size : starts[row + 1] - from.y;
        float sum = 0;
        for (uint at = starts[row] - from.y; at < end; at++)
            sum += terms[at];
        product[row] = sum;
    }
}

#endif
