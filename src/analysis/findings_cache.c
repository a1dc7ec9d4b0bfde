#include "analysis/findings.h"
#include "analysis/levels.h"
#include "base/text.h"
#include <math.h>

static GArray *inverse_of(const GArray *series) {
    GArray *inverse = g_array_copy((GArray *)series);
    for (unsigned i = 0; i < inverse->len; i++)
        g_array_index(inverse, Point, i).y = 1 / g_array_index(inverse, Point, i).y;
    return inverse;
}

static void add_level(json_t *findings, const char *name, Level level, double latency, double bandwidth,
                      double mhz) {
    json_t *figures = json_pack("{ss}", "level", name);
    g_autoptr(GString) text = g_string_new(NULL);
    if (level.size > 0) {
        json_object_set_new(figures, "bytes", json_integer((json_int_t)level.size));
        g_string_append_printf(text, ", about %s", text_bytes((uint64_t)level.size).text);
    }
    if (latency > 0) {
        json_object_set_new(figures, "latency_ns", result_figure(latency));
        g_string_append_printf(text, ", %s ns", text_figure(latency).text);
    }
    if (latency > 0 && mhz > 0)
        g_string_append_printf(text, " (%.0f cycles)", latency * mhz / 1e3);
    if (bandwidth > 0) {
        json_object_set_new(figures, "gb_per_s", result_figure(bandwidth));
        g_string_append_printf(text, ", %s GB/s", text_figure(bandwidth).text);
    }
    findings_add(findings, "cache.level", figures, "%s:%s.", name, text->str + 1);
}

void findings_of_caches(const json_t *device, json_t *findings) {
    g_autoptr(GArray) latencies = series_of(device, "cache.latency", "bytes", NULL);
    g_autoptr(GArray) bandwidths = series_of(device, "cache.bandwidth", "bytes", NULL);
    g_autoptr(GArray) costs = latencies->len ? g_array_ref(latencies) : inverse_of(bandwidths);
    g_autoptr(GArray) levels = levels_find(costs);
    for (unsigned i = 0; i < levels->len; i++) {
        const Level level = g_array_index(levels, Level, i);
        // A sweep that was cut short may end in a cache.
        const bool is_memory = level.size == 0 && i > 0 && level.last >= (double)(256 * MIB);
        g_autofree char *name = is_memory ? g_strdup("Memory") : g_strdup_printf("L%u", i + 1);
        // Near a level's start, the one before still serves some of the loads.
        const double from = is_memory ? level.last / 2 : sqrt(level.first * level.last);
        add_level(findings, name, level, series_median(latencies, from, level.last),
                  series_median(bandwidths, from, level.last), json_get_number(device, "measured_clock_mhz"));
    }
}
