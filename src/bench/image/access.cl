// A group takes a tile of the image, COLUMNS wide. Its work-items cover a few rows, UNROLL times over,
// since a GPU keeps an image in small rectangles and not in rows.
#define WIDTH 4
#include "bench/pattern.cl"

#define TILE_COLUMNS min((uint)get_local_size(0), (uint)COLUMNS)
#define STEP_ROWS ((uint)get_local_size(0) / TILE_COLUMNS)

static inline int2 first_pixel(uint width) {
    const uint group = get_group_id(0), item = get_local_id(0), across = width / TILE_COLUMNS;
    return (int2)(group % across * TILE_COLUMNS + item % TILE_COLUMNS,
                  group / across * STEP_ROWS * UNROLL + item / TILE_COLUMNS);
}

kernel void read_pixels(global uint *out, read_only image2d_t image, uint width, uint first_row) {
    const sampler_t exactly = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
    const int2 first = first_pixel(width);
    uint4 sum = 0;
#pragma unroll
    for (uint i = 0; i < UNROLL; i++)
        sum += read_imageui(image, exactly, first + (int2)(0, first_row + i * STEP_ROWS));
    local uint total;
    write_group_sum(out, &total, fold_lanes(sum, 1), 0);
}

kernel void write_pixels(write_only image2d_t image, uint width, uint shift) {
    const int2 first = first_pixel(width);
#pragma unroll
    for (uint i = 0; i < UNROLL; i++) {
        const int2 at = first + (int2)(0, i * STEP_ROWS);
        write_imageui(image, at, pattern_hash(((at.y * width + at.x) * WIDTH + shift) % PERIOD));
    }
}
