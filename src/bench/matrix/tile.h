// The host's model of matrix.cl: the operands, how they lie in a team's registers, and what the sums come to.
// The layout is that of the PTX manual's fragments for m16n8 instructions, which wgmma shares.
#pragma once

#include "base/bits.h"

enum {
    TILE_TEAM = 128, // work-items that share a tile
    TILE_ROWS = 64,
    TILE_MOST_BLOCKS = 32, // of eight columns
    TILE_MOST_DEPTH = 32,
    TILE_STARTS = 7, // a team's sums start at its index, modulo this
    // No sum then passes 2^13, the most that Hopper's fp8 unit holds exactly.
    TILE_MOST_PAIRS = 768,
    TILE_WEIGHT = 1000003,
    TILE_FINENESS = 16, // sums are checked to this fraction of one
    TILE_MOST_OPERAND_BYTES = 8 * (8 * TILE_TEAM + 64 * TILE_MOST_BLOCKS),
};

typedef struct {
    int bits;                  // of an element
    const FloatFormat *format; // NULL for integers
} Element;

// Every element is one of -7 to 7, and none is 0.
typedef struct {
    int blocks, depth;
    int8_t a[2][TILE_ROWS][TILE_MOST_DEPTH];
    int8_t b[8 * TILE_MOST_BLOCKS][TILE_MOST_DEPTH]; // by column
} Tile;

int tile_depth(Element element);
void tile_draw(Tile *tile, Element element, int blocks, uint32_t seed);

// Writes the kernel's `operands`, and returns their size.
uint64_t tile_encode(const Tile *tile, Element element, uint8_t bytes[TILE_MOST_OPERAND_BYTES]);

// The word of each work-item of the first TILE_STARTS teams, after that many pairs of products.
void tile_answers(const Tile *tile, uint64_t pairs, uint32_t answers[TILE_STARTS * TILE_TEAM]);
