#include "analysis/findings.h"
#include "analysis/series.h"
#include "base/text.h"
#include <math.h>

// A shape within this share of the best has filled the machine.
static const double FULL = 0.9;

static GArray *by_chains(const json_t *device, int width) {
    return series_of(device, "ilp", "chains", json_pack("{si}", "width", width));
}

static double first_reaching(const GArray *series, double y) {
    for (unsigned i = 0; i < series->len; i++)
        if (g_array_index(series, Point, i).y >= y)
            return g_array_index(series, Point, i).x;
    return 0;
}

static double best_rate(const json_t *device) {
    g_autoptr(GArray) all = series_of(device, "ilp", "chains", NULL);
    return series_highest(all);
}

// Little's law: the multiply-adds under way at once on each compute unit, at a rate in GFLOP/s.
static double in_flight(const json_t *device, double rate, double latency) {
    return rate / 2 * latency / fmax(json_get_number(device, "compute_units"), 1);
}

static void find_filling(const json_t *device, json_t *findings, double latency) {
    const double best = best_rate(device), needed = in_flight(device, best, latency);
    const double mhz = json_get_number(device, "measured_clock_mhz");
    g_autofree char *cycles = mhz > 0 ? g_strdup_printf(" (%.1f cycles)", latency * mhz / 1e3) : g_strdup("");
    for (int width = 1; width <= 16; width *= 2) {
        g_autoptr(GArray) rates = by_chains(device, width);
        const double chains = first_reaching(rates, FULL * best);
        if (chains == 0)
            continue;
        findings_add(
            findings, "ilp.filling",
            json_pack("{so so si si}", "latency_ns", result_figure(latency), "in_flight",
                      result_figure(needed), "width", width, "chains", (int)chains),
            "A multiply-add takes %s ns%s, so a compute unit needs about %.0f under way at once. In a full "
            "launch, %.0f chain%s of width %d in each work-item %s enough for %.0f%% of the best rate.",
            text_figure(latency).text, cycles, needed, chains, chains == 1 ? "" : "s", width,
            chains == 1 ? "is" : "are", 100 * FULL);
        return;
    }
}

// `together` is how many scalar work-items are under way at once on a compute unit.
static char *explain_gain(double gain, double together, bool is_full) {
    if (together < 2)
        return g_strdup("the compiler runs one work-item at a time, so only a work-item's own vectors and "
                        "chains fill the lanes and hide the latency");
    if (gain < 0.8)
        return g_strdup_printf("the compiler packs about %.0f scalar work-items into vectors, and does that "
                               "less well for work-items that have vectors of their own",
                               together);
    return g_strdup_printf(
        "about %.0f scalar work-items are under way at once on each compute unit, which %s", together,
        is_full ? "fills it already" : "leaves room for more");
}

static void find_float4_gain(const json_t *device, json_t *findings, double latency) {
    g_autoptr(GArray) scalar = by_chains(device, 1), vector = by_chains(device, 4);
    if (series_at(scalar, 1) == 0 || series_at(vector, 1) == 0)
        return;
    const double gain = series_at(vector, 1) / series_at(scalar, 1),
                 together = in_flight(device, series_at(scalar, 1), latency);
    g_autofree char *cause = explain_gain(gain, together, series_at(scalar, 1) >= FULL * best_rate(device));
    findings_add(
        findings, "ilp.float4",
        json_pack("{so so}", "speedup", result_figure(gain), "items_in_flight", result_figure(together)),
        "One chain of float4 is %.1f times as fast as one of float: %s.", gain, cause);
}

static void find_occupancy(const json_t *device, json_t *findings) {
    g_autoptr(GArray) one = series_of(device, "ilp.occupancy", "items", json_pack("{si}", "chains", 1));
    g_autoptr(GArray) four = series_of(device, "ilp.occupancy", "items", json_pack("{si}", "chains", 4));
    if (one->len < 4 || four->len < 4)
        return;
    const int with_one = (int)first_reaching(one, FULL * series_highest(one));
    const int with_four = (int)first_reaching(four, FULL * series_highest(four));
    findings_add(
        findings, "ilp.occupancy",
        json_pack("{si si}", "items_with_1_chain", with_one, "items_with_4_chains", with_four),
        "The rate levels off at %d work-item%s a compute unit with one chain each, and at %d with four.",
        with_one, with_one == 1 ? "" : "s", with_four);
}

void findings_of_ilp(const json_t *device, json_t *findings) {
    g_autoptr(GArray) latency = series_of(device, "ilp.latency", "", NULL);
    if (latency->len > 0 && best_rate(device) > 0) {
        find_filling(device, findings, series_highest(latency));
        find_float4_gain(device, findings, series_highest(latency));
    }
    find_occupancy(device, findings);
}
