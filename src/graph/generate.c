#include "graph/recipe.h"

#include "graph/array.h"
#include "graph/edges.h"
#include "graph/scramble.h"
#include "os/spread.h"
#include <math.h>

enum { HEAVIEST = 255 };

// Each edge has a stream of its own, so the graph doesn't depend on how threads share the edges.
typedef struct {
    uint64_t state;
} Random;

static Random random_stream(uint64_t seed, uint64_t index) {
    return (Random){scramble(scramble(seed) + index)};
}

static uint64_t random_bits(Random *random) {
    return scramble(random->state += 0x9E3779B97F4A7C15);
}

static uint32_t random_below(Random *random, uint64_t bound) {
    return (uint32_t)((random_bits(random) >> 32) * bound >> 32);
}

static Edge uniform_edge(const Recipe *recipe, Random *random) {
    const uint32_t from = random_below(random, recipe->vertices);
    return (Edge){from, random_below(random, recipe->vertices)};
}

// Chakrabarti, Zhan and Faloutsos, 2004: each bit of the two ends picks a quadrant of the adjacency matrix.
static Edge rmat_edge(const Recipe *recipe, Random *random) {
    const uint32_t past_a = (uint32_t)(recipe->a * 65536), past_b = past_a + (uint32_t)(recipe->b * 65536),
                   past_c = past_b + (uint32_t)(recipe->c * 65536);
    Edge edge = {0, 0};
    uint64_t bits = 0;
    for (int level = 0; recipe->vertices >> level > 1; level++) {
        bits = level % 4 ? bits >> 16 : random_bits(random);
        const uint16_t draw = (uint16_t)bits;
        const uint32_t quadrant = (draw >= past_a) + (draw >= past_b) + (draw >= past_c);
        edge = (Edge){2 * edge.from + quadrant / 2, 2 * edge.to + quadrant % 2};
    }
    return edge;
}

// Junctions lie on a square grid, row by row. Each has a road to one of its four earlier neighbours, which
// connects them all, and perhaps a second. The chances give New York's degree and diameter. A loop is no
// road.
static Edge road_edge(const Recipe *recipe, uint32_t index, Random *random) {
    enum { SECOND_ROADS_PER_MILLE = 620, DIAGONALS_PER_MILLE = 870 };
    const uint32_t vertex = index / 2, width = (uint32_t)ceil(sqrt((double)recipe->vertices));
    if (vertex == 0 || (index % 2 && random_below(random, 1000) >= SECOND_ROADS_PER_MILLE))
        return (Edge){vertex, vertex};
    const bool has_west = vertex % width > 0, has_east = vertex % width < width - 1;
    const bool is_westward = random_below(random, 2);
    if (vertex < width)
        return (Edge){vertex, vertex - 1};
    if (random_below(random, 1000) < DIAGONALS_PER_MILLE && (is_westward ? has_west : has_east))
        return (Edge){vertex, is_westward ? vertex - width - 1 : vertex - width + 1};
    return (Edge){vertex, is_westward && has_west ? vertex - 1 : vertex - width};
}

// From the ends alone: duplicates with weights of their own would favour the low ones.
static double weight_of(Edge edge, uint64_t seed) {
    Random random = random_stream(~seed, (uint64_t)MAX(edge.from, edge.to) << 32 | MIN(edge.from, edge.to));
    return 1 + random_below(&random, HEAVIEST);
}

typedef struct {
    const Recipe *recipe;
    Edges *edges;
} Generation;

static void generate_edges(void *data, uint32_t start, uint32_t end) {
    const Generation *generation = data;
    const Recipe recipe = *generation->recipe;
    for (uint32_t index = start; index < end; index++) {
        Random random = random_stream(recipe.seed, index);
        const Edge edge = recipe.generator == GENERATOR_ROAD   ? road_edge(&recipe, index, &random)
                          : recipe.generator == GENERATOR_RMAT ? rmat_edge(&recipe, &random)
                                                               : uniform_edge(&recipe, &random);
        generation->edges->ends[index] = edge_pack(edge);
        generation->edges->weights[index] = weight_of(edge, recipe.seed);
    }
}

Graph *generate_graph(const Recipe *recipe, GError **error) {
    const uint32_t count = recipe->vertices * recipe->degree;
    const uint64_t peak_bytes =
        2 * (count * (sizeof(uint32_t) + sizeof(double)) + recipe->vertices * sizeof(uint32_t));
    g_auto(Edges) edges = {0};
    if (!array_check_room(peak_bytes, error) || !edges_reserve(&edges, count, true, error))
        return NULL;
    edges.count = count;
    spread_range(count, generate_edges, &(Generation){recipe, &edges});
    Graph *graph = edges_to_graph(&edges, recipe->vertices, false, error);
    // The user gave no edges, so none of theirs were dropped.
    if (graph)
        graph->origin = (Origin){.format = "generator"};
    return graph;
}
