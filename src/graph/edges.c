#include "graph/edges.h"

#include "base/text.h"
#include "graph/array.h"
#include "graph/sort.h"
#include "os/spread.h"

void edges_clear(Edges *edges) {
    g_free(edges->ends);
    g_free(edges->weights);
    *edges = (Edges){0};
}

bool edges_reserve(Edges *edges, uint32_t room, bool is_weighted, GError **error) {
    const uint32_t old_weights = edges->weights ? edges->room : 0, weights = is_weighted ? room : 0;
    if (!array_check_room((room - edges->room) * sizeof(Edge) + (weights - old_weights) * sizeof(double),
                          error) ||
        !array_resize(&edges->ends, edges->room, room, sizeof(Edge), error) ||
        (is_weighted && !array_resize(&edges->weights, old_weights, weights, sizeof(double), error)))
        return false;
    for (uint32_t edge = old_weights; is_weighted && edge < edges->count; edge++)
        edges->weights[edge] = 1;
    edges->room = room;
    return true;
}

bool edges_add(Edges *edges, uint32_t from, uint32_t to, double weight, GError **error) {
    if (edges->count == GRAPH_MOST_ARCS)
        return fail(error, ERROR_INPUT, "there are more than %s edges, which is the limit",
                    text_count(GRAPH_MOST_ARCS).text);
    if (edges->count == edges->room &&
        !edges_reserve(edges, MIN(edges->room + edges->room / 4 + 1024, GRAPH_MOST_ARCS), edges->weights,
                       error))
        return false;
    if (weight != 1 && !edges->weights && !edges_reserve(edges, edges->room, true, error))
        return false;
    if (edges->weights)
        edges->weights[edges->count] = weight;
    edges->ends[edges->count++] = edge_pack((Edge){from, to});
    return true;
}

typedef struct {
    const uint32_t *vertices;
    uint64_t *ends;
} Renumbering;

static void renumber_ends(void *data, uint32_t start, uint32_t end) {
    const Renumbering renumbering = *(Renumbering *)data;
    for (uint32_t i = start; i < end; i++) {
        const Edge edge = edge_unpack(renumbering.ends[i]);
        renumbering.ends[i] =
            edge_pack((Edge){renumbering.vertices[edge.from], renumbering.vertices[edge.to]});
    }
}

void edges_renumber(Edges *edges, const uint32_t *vertices) {
    spread_range(edges->count, renumber_ends, &(Renumbering){vertices, edges->ends});
}

// Without direction, each edge is also made to lead to its lower end.
static uint32_t drop_loops(Edges *edges, bool is_directed) {
    const uint32_t count = edges->count;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Edge edge = edge_unpack(edges->ends[i]),
                   downward = {MAX(edge.from, edge.to), MIN(edge.from, edge.to)};
        edges->ends[kept] = edge_pack(is_directed ? edge : downward);
        if (edges->weights)
            edges->weights[kept] = edges->weights[i];
        kept += edge.from != edge.to;
    }
    edges->count = kept;
    return count - kept;
}

// Keeps the lightest of each run of equal edges.
static uint32_t drop_duplicates(Edges *edges) {
    const uint32_t count = edges->count;
    uint32_t kept = MIN(count, 1);
    for (uint32_t i = 1; i < count; i++) {
        const bool is_new = edges->ends[i] != edges->ends[kept - 1];
        kept += is_new;
        edges->ends[kept - 1] = edges->ends[i];
        if (edges->weights && (is_new || edges->weights[i] < edges->weights[kept - 1]))
            edges->weights[kept - 1] = edges->weights[i];
    }
    edges->count = kept;
    return count - kept;
}

static bool fill_rows(Graph *graph, const Edges *sorted, GError **error) {
    graph->arcs = sorted->count;
    if (!array_check_room(((uint64_t)graph->vertices + graph->arcs) * sizeof(uint32_t), error))
        return false;
    graph->offsets = array_new(graph->vertices + 1, sizeof(uint32_t), error);
    graph->targets = graph->offsets ? array_new(graph->arcs, sizeof(uint32_t), error) : NULL;
    if (!graph->targets)
        return false;
    for (uint32_t arc = 0; arc < graph->arcs; arc++) {
        const Edge edge = edge_unpack(sorted->ends[arc]);
        graph->offsets[edge.from + 1]++;
        graph->targets[arc] = edge.to;
    }
    for (uint32_t vertex = 0; vertex < graph->vertices; vertex++)
        graph->offsets[vertex + 1] += graph->offsets[vertex];
    return true;
}

static void drop_unit_weights(Graph *graph) {
    for (uint32_t arc = 0; arc < graph->arcs; arc++)
        if (graph_weight(graph, arc) != 1)
            return;
    g_clear_pointer(&graph->weights, g_free);
}

Graph *edges_to_graph(Edges *edges, uint32_t vertices, bool is_directed, GError **error) {
    g_autoptr(Graph) graph = g_new(Graph, 1);
    *graph =
        (Graph){.vertices = vertices, .is_directed = true, .origin.loops = drop_loops(edges, is_directed)};
    sort_keys(edges->ends, edges->weights, edges->weights ? sizeof(double) : 0, edges->count);
    graph->origin.duplicates = drop_duplicates(edges);
    if (!fill_rows(graph, edges, error))
        return NULL;
    graph->weights = g_steal_pointer(&edges->weights);
    edges_clear(edges);
    drop_unit_weights(graph);
    return is_directed || mirror_arcs(graph, error) ? g_steal_pointer(&graph) : NULL;
}
