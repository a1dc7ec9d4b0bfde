#include "bench/matrix/tile.h"

#include <glib.h>
#include <stdlib.h>

enum { WARP = 32, LARGEST = 7 };

// A row is eight registers.
int tile_depth(Element element) {
    return 8 * MAX(32 / element.bits, 1);
}

static int8_t draw(uint32_t *state) {
    *state = *state * 1664525 + 1013904223;
    const int magnitude = 1 + (int)(*state >> 12) % LARGEST;
    return (int8_t)(*state >> 31 ? -magnitude : magnitude);
}

void tile_draw(Tile *tile, Element element, int blocks, uint32_t seed) {
    uint32_t state = seed * 0x9E3779B1;
    tile->blocks = blocks;
    tile->depth = tile_depth(element);
    for (int row = 0; row < TILE_ROWS; row++) {
        for (int k = 0; k < tile->depth; k++) {
            const int8_t value = tile->a[0][row][k] = draw(&state);
            const int change = k != row % tile->depth ? 0 : abs(value) == 1 ? value : value > 0 ? -1 : 1;
            tile->a[1][row][k] = (int8_t)(-(value + change));
        }
    }
    for (int column = 0; column < 8 * blocks; column++)
        for (int k = 0; k < tile->depth; k++)
            tile->b[column][k] = draw(&state);
}

// Writes the register that holds the `eighth`th part of a row of A or a column of B.
static uint8_t *encode_register(uint8_t *bytes, const int8_t *line, int eighth, Element element) {
    const int count = tile_depth(element) / 8;
    for (int k = eighth * count; k < (eighth + 1) * count; k++) {
        const uint64_t bits = element.format ? bits_of_integer(*element.format, line[k]) : (uint8_t)line[k];
        for (int shift = 0; shift < element.bits; shift += 8)
            *bytes++ = (uint8_t)(bits >> shift);
    }
    return bytes;
}

// A warp has sixteen rows, and each four of its work-items share one in the upper and one in the lower half.
static int row_of(int item, int half) {
    return item / WARP * 16 + half * 8 + item % WARP / 4;
}

uint64_t tile_encode(const Tile *tile, Element element, uint8_t bytes[TILE_MOST_OPERAND_BYTES]) {
    uint8_t *end = bytes;
    for (int i = 0; i < 8; i++)
        for (int item = 0; item < TILE_TEAM; item++)
            end =
                encode_register(end, tile->a[i / 4][row_of(item, i % 2)], i / 2 % 2 * 4 + item % 4, element);
    for (int i = 0; i < 2 * tile->blocks; i++)
        for (int lane = 0; lane < WARP; lane++)
            end = encode_register(end, tile->b[i / 2 * 8 + lane / 4], i % 2 * 4 + lane % 4, element);
    return (uint64_t)(end - bytes);
}

static int dot(const int8_t *a, const int8_t *b, int depth) {
    int sum = 0;
    for (int k = 0; k < depth; k++)
        sum += a[k] * b[k];
    return sum;
}

void tile_answers(const Tile *tile, uint64_t pairs, uint32_t answers[TILE_STARTS * TILE_TEAM]) {
    for (int item = 0; item < TILE_TEAM; item++) {
        uint32_t total = 0, weights = 0;
        for (int i = 0; i < 4 * tile->blocks; i++) {
            const int row = row_of(item, i / 2 % 2);
            const int8_t *column = tile->b[i / 4 * 8 + item % 4 * 2 + i % 2];
            const int first = dot(tile->a[0][row], column, tile->depth);
            const int second = dot(tile->a[1][row], column, tile->depth);
            total = total * TILE_WEIGHT + (uint32_t)((int)pairs * (first + second) + first);
            weights = weights * TILE_WEIGHT + 1;
        }
        for (int start = 0; start < TILE_STARTS; start++)
            answers[start * TILE_TEAM + item] = (total + (uint32_t)start * weights) * TILE_FINENESS;
    }
}
