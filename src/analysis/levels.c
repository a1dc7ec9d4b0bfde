#include "analysis/levels.h"

#include <math.h>

// Costs within the first of these ratios are flat. Flat stretches within the second are one level: a TLB
// that runs out, or the far half of a large cache, raises a level's cost by less than a miss does.
static const double FLAT = 1.3, DISTINCT = 1.6;

// A level spans about an octave at the least.
static const double LEAST_SPAN = 1.9;

// Noise only adds cost, and a larger working set never costs less. So a small peak is cut down to what
// follows it, and a tall one, which that would turn into a false plateau, is left out.
static GArray *without_peaks(const GArray *costs) {
    GArray *curve = g_array_copy((GArray *)costs);
    Point *points = (Point *)curve->data;
    for (unsigned i = curve->len; i-- > 1;) {
        if (points[i - 1].y > 1.07 * points[i].y)
            g_array_remove_index(curve, i - 1);
        else
            points[i - 1].y = fmin(points[i - 1].y, points[i].y);
    }
    return curve;
}

static double cost_of(const GArray *curve, Level level) {
    return series_median(curve, level.first, level.last);
}

static GArray *flat_stretches(const GArray *curve) {
    const Point *points = (const Point *)curve->data;
    GArray *levels = g_array_new(FALSE, FALSE, sizeof(Level));
    for (unsigned first = 0, end; first < curve->len; first = end) {
        for (end = first + 1; end < curve->len && points[end].y <= FLAT * points[first].y;)
            end++;
        if (points[end - 1].x < LEAST_SPAN * points[first].x) {
            end = first + 1;
            continue;
        }
        const Level found = {points[first].x, points[end - 1].x};
        Level *previous = levels->len ? &g_array_index(levels, Level, levels->len - 1) : NULL;
        if (previous && cost_of(curve, found) < DISTINCT * cost_of(curve, *previous))
            previous->last = found.last;
        else
            g_array_append_val(levels, found);
    }
    return levels;
}

GArray *levels_find(const GArray *costs) {
    g_autoptr(GArray) curve = without_peaks(costs);
    GArray *levels = flat_stretches(curve);
    for (unsigned i = 0; i < levels->len; i++) {
        Level *level = &g_array_index(levels, Level, i);
        const double own = cost_of(curve, *level), highest = series_highest(curve);
        // A curve that is still rising at its end has left its last flat level too.
        const double next = i + 1 < levels->len ? cost_of(curve, level[1]) : highest;
        if (i + 1 == levels->len && highest < DISTINCT * own)
            break;
        // Halfway to the next level's cost, half of the loads miss; but that next may be one too small to
        // see.
        const double halfway = fmin((own + next) / 2, 3 * own);
        for (unsigned p = 0; p < curve->len && g_array_index(curve, Point, p).y <= halfway; p++)
            level->size = g_array_index(curve, Point, p).x;
    }
    return levels;
}
