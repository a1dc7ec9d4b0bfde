#include "graph/edges.h"

#include "base/parallel.h"
#include "base/text.h"
#include "graph/array.h"
#include "os/spread.h"
#include <string.h>

// Moves the rows apart, last first, to leave gaps[v] places after each. gaps[v] becomes the first of them.
static void spread_rows(Graph *graph, uint32_t *gaps) {
    uint32_t end = 2 * graph->arcs;
    for (uint32_t vertex = graph->vertices; vertex-- > 0;) {
        const uint32_t old_start = graph->offsets[vertex], length = graph_degree(graph, vertex);
        graph->offsets[vertex + 1] = end;
        gaps[vertex] = end - gaps[vertex];
        end = gaps[vertex] - length;
        memmove(graph->targets + end, graph->targets + old_start, length * sizeof(uint32_t));
        if (graph->weights)
            memmove(graph->weights + end, graph->weights + old_start, length * sizeof(double));
    }
    graph->arcs *= 2;
}

enum { ROWS_AT_ONCE = 1 << 18, BATCH = 256, STRIPE = 1024, MOST_THREADS = 4 };

typedef struct {
    Graph *graph;
    uint32_t *gaps;
    uint32_t first_row, rows, *ends; // of those rows' own arcs
    uint32_t threads;
} ReverseArcPass;

typedef struct {
    uint32_t from, arc;
} Arc;

// Each reverse waits on memory twice, for its row's gap and then for its place. In a batch the waits overlap.
static void add_reverses(const ReverseArcPass *pass, const Arc *batch, size_t count) {
    uint32_t *targets = pass->graph->targets, places[BATCH];
    double *weights = pass->graph->weights;
    for (size_t i = 0; i < count; i++)
        places[i] = pass->gaps[targets[batch[i].arc]]++;
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(&targets[places[i]], 1);
        if (weights)
            __builtin_prefetch(&weights[places[i]], 1);
    }
    for (size_t i = 0; i < count; i++) {
        targets[places[i]] = batch[i].from;
        if (weights)
            weights[places[i]] = weights[batch[i].arc];
    }
}

// Every thread reads all the arcs in order, and reverses those that lead into its own stripes of rows.
static void fill_stripes(void *data, int thread) {
    const ReverseArcPass pass = *(ReverseArcPass *)data;
    const uint32_t *offsets = pass.graph->offsets + pass.first_row, *targets = pass.graph->targets;
    Arc batch[BATCH] = {0};
    size_t count = 0;
    for (uint32_t row = 0; row < pass.rows; row++)
        for (uint32_t arc = offsets[row]; arc < pass.ends[row]; arc++) {
            batch[count] = (Arc){pass.first_row + row, arc};
            count += targets[arc] / STRIPE % pass.threads == (uint32_t)thread;
            if (count == BATCH) {
                add_reverses(&pass, batch, count);
                count = 0;
            }
        }
    add_reverses(&pass, batch, count);
}

// Only higher vertices fill a row's gap, so when the row's turn comes it still begins where its arcs end.
static void fill_gaps(Graph *graph, uint32_t *gaps) {
    const int threads = spread_threads(graph->arcs);
    ReverseArcPass pass = {graph, gaps, .threads = MIN(threads, MOST_THREADS)};
    for (; pass.first_row < graph->vertices; pass.first_row += ROWS_AT_ONCE) {
        pass.rows = MIN(ROWS_AT_ONCE, graph->vertices - pass.first_row);
        pass.ends = g_memdup2(gaps + pass.first_row, pass.rows * sizeof *gaps);
        parallel_for((int)pass.threads, fill_stripes, &pass);
        g_free(pass.ends);
    }
}

bool mirror_arcs(Graph *graph, GError **error) {
    const uint64_t edges = graph->arcs;
    if (2 * edges > GRAPH_MOST_ARCS)
        return fail(error, ERROR_INPUT, "both directions make %s arcs, and the limit is %s",
                    text_count(2 * edges).text, text_count(GRAPH_MOST_ARCS).text);
    const size_t arc_bytes = sizeof(uint32_t) + (graph->weights ? sizeof(double) : 0);
    if (!array_check_room(graph->vertices * sizeof(uint32_t) + edges * arc_bytes, error))
        return false;
    g_autofree uint32_t *gaps = array_new(graph->vertices, sizeof *gaps, error);
    if (!gaps || !array_resize(&graph->targets, edges, 2 * edges, sizeof(uint32_t), error) ||
        (graph->weights && !array_resize(&graph->weights, edges, 2 * edges, sizeof(double), error)))
        return false;
    for (uint32_t arc = 0; arc < edges; arc++)
        gaps[graph->targets[arc]]++;
    spread_rows(graph, gaps);
    fill_gaps(graph, gaps);
    graph->is_directed = false;
    return true;
}
