// Builds the hierarchy from the top down, by the surface area heuristic over bins.
#include "base/parallel.h"
#include "bench/app/pathtrace/pathtrace_scene.h"
#include "os/host.h"

enum { BINS = 16, LEAF_TRIANGLES = 3 };

typedef struct {
    Vec low, high;
    int count;
} Box;

static const Box EMPTY = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}, 0};

static Box merged(Box a, Box b) {
    return (Box){vec_least(a.low, b.low), vec_most(a.high, b.high), a.count + b.count};
}

static Box box_of(const Triangle *triangle) {
    const Vec a = triangle->corner.v, b = triangle->edges[0].v, c = triangle->edges[1].v, zero = {0};
    return (Box){vec_along(a, vec_least(zero, vec_least(b, c)), 1),
                 vec_along(a, vec_most(zero, vec_most(b, c)), 1), 1};
}

static float cost_of(Box box) {
    const Vec size = vec_minus(box.high, box.low);
    return box.count ? box.count * vec_dot(size, (Vec){size.y, size.z, size.x}) : INFINITY;
}

static int bin_of(Box box, Box whole, int axis) {
    const Vec way = {axis == 0, axis == 1, axis == 2};
    const float centre = vec_dot(way, vec_minus(vec_scale(vec_along(box.low, box.high, 1), 0.5F), whole.low));
    return CLAMP((int)(BINS * centre / (vec_dot(way, vec_minus(whole.high, whole.low)) + 1e-6F)), 0,
                 BINS - 1);
}

static Box box_of_all(const Triangle *triangles, int count) {
    Box whole = EMPTY;
    for (int i = 0; i < count; i++)
        whole = merged(whole, box_of(&triangles[i]));
    return whole;
}

// Moves the first child's triangles to the front, and returns how many they are.
static int split(Triangle *triangles, Box whole) {
    float least = INFINITY;
    int best_axis = 0, best_bin = 0, front = 0;
    for (int axis = 0; axis < 3; axis++) {
        Box bins[BINS], from[BINS + 1], below = EMPTY;
        for (int bin = 0; bin < BINS; bin++)
            bins[bin] = EMPTY;
        for (int i = 0; i < whole.count; i++) {
            const Box box = box_of(&triangles[i]);
            Box *bin = &bins[bin_of(box, whole, axis)];
            *bin = merged(*bin, box);
        }
        from[BINS] = EMPTY;
        for (int bin = BINS - 1; bin >= 0; bin--)
            from[bin] = merged(from[bin + 1], bins[bin]);
        for (int bin = 1; bin < BINS; bin++) {
            below = merged(below, bins[bin - 1]);
            const float cost = cost_of(below) + cost_of(from[bin]);
            if (cost < least) {
                least = cost;
                best_axis = axis;
                best_bin = bin;
            }
        }
    }
    for (int i = 0; i < whole.count; i++) {
        const Triangle triangle = triangles[i];
        if (bin_of(box_of(&triangle), whole, best_axis) < best_bin) {
            triangles[i] = triangles[front];
            triangles[front++] = triangle;
        }
    }
    return front ? front : whole.count / 2; // none, if all are in one bin
}

typedef struct {
    int first, depth;
    Box box;
} TriangleRange;

// The nodes of one depth. Their triangles don't overlap, so threads can split them together.
typedef struct {
    Triangle *all;
    const TriangleRange *spans;
    int count, threads;
    TriangleRange *children; // two for each
} Level;

static void split_some(void *data, int thread) {
    const Level *level = data;
    for (int node = thread; node < level->count; node += level->threads) {
        const TriangleRange span = level->spans[node];
        const int bounds[] = {span.first, span.first + split(level->all + span.first, span.box),
                              span.first + span.box.count};
        for (int i = 0; i < 2; i++)
            level->children[2 * node + i] = (TriangleRange){
                bounds[i], span.depth + 1, box_of_all(level->all + bounds[i], bounds[i + 1] - bounds[i])};
    }
}

// A child that isn't a leaf is added to the spans.
static BvhNode node_of(const TriangleRange children[2], Triangle *all, GArray *spans) {
    const Vec margin = {1e-4F, 1e-4F, 1e-4F}; // so that rounding can't slip a ray past a flat box
    BvhNode node;
    for (int i = 0; i < 2; i++) {
        const TriangleRange child = children[i];
        const gboolean is_leaf = child.box.count <= LEAF_TRIANGLES || child.depth == BVH_MOST_DEPTH;
        node.children[i].low =
            (Tagged){vec_minus(child.box.low, margin), is_leaf ? ~child.first : (int)spans->len};
        node.children[i].high = (Tagged){vec_along(child.box.high, margin, 1)};
        if (is_leaf)
            all[child.first + child.box.count - 1].corner.tag = 1;
        else
            g_array_append_val(spans, child);
    }
    return node;
}

GArray *bvh_build(GArray *triangles) {
    Triangle *all = &g_array_index(triangles, Triangle, 0);
    GArray *nodes = g_array_new(FALSE, FALSE, sizeof(BvhNode));
    g_autoptr(GArray) spans =
        g_array_new(FALSE, FALSE, sizeof(TriangleRange)); // one for each node, made or due
    const TriangleRange root = {0, 1, box_of_all(all, (int)triangles->len)};
    g_array_append_val(spans, root);
    while (nodes->len < spans->len) {
        const int count = (int)(spans->len - nodes->len), threads = MIN(count, host_processors());
        g_autofree TriangleRange *children = g_new(TriangleRange, 2 * (size_t)count);
        parallel_for(
            threads, split_some,
            &(Level){all, &g_array_index(spans, TriangleRange, nodes->len), count, threads, children});
        for (int i = 0; i < count; i++) {
            const BvhNode node = node_of(&children[2 * i], all, spans);
            g_array_append_val(nodes, node);
        }
    }
    return nodes;
}
