#include "report/table.h"

#include <string.h>

enum { FAMILY_COLUMNS = 9, NAME_COLUMNS = 15, BAR_COLUMNS = 20 };

// Texts that stand below the rows, each once, numbered in the order of their first use.
typedef struct {
    GPtrArray *texts;
    GHashTable *numbers;
} Footnotes;

static unsigned footnote_number(Footnotes *notes, const char *text) {
    if (!g_hash_table_contains(notes->numbers, text)) {
        g_ptr_array_add(notes->texts, (char *)text);
        g_hash_table_insert(notes->numbers, (char *)text, GUINT_TO_POINTER(notes->texts->len));
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(notes->numbers, text));
}

static void append_heading(GString *out, const json_t *device, Style style) {
    style_append(out, style, INK_BOLD, "%s", json_get_text(device, "name"));
    style_append(out, style, INK_PLAIN, "   %s %s", json_get_text(device, "platform"),
                 json_get_text(device, "driver"));
    const double units = json_get_number(device, "compute_units");
    const double measured = json_get_number(device, "measured_clock_mhz");
    const double clock = measured > 0 ? measured : json_get_number(device, "clock_mhz");
    if (units > 0)
        g_string_append_printf(out, "   %.0f compute unit%s", units, units == 1 ? "" : "s");
    if (units > 0 && clock > 0)
        g_string_append_printf(out, " at %s MHz (%s)", text_figure(clock).text,
                               measured > 0 ? "measured" : "reported");
    style_append(out, style, INK_DIM, "   device %s", json_get_text(device, "id"));
    g_string_append(out, "\n\n");
}

static void append_value(GString *out, const json_t *result, Style style) {
    const Summary summary = result_summary(result);
    const char *unit = json_get_text(result, "unit");
    const bool micro = style.unicode && strcmp(unit, "us") == 0;
    style_append(out, style, INK_BOLD, "%9s", text_figure(summary.median).text);
    style_append(out, style, INK_PLAIN, " %-*s ", micro ? 11 : 10, micro ? "µs" : unit);

    const bool noisy = json_is_true(json_object_get(result, "noisy"));
    char margin[16] = "";
    if (summary.high > 0 && summary.median > 0)
        g_snprintf(margin, sizeof margin, "%s%.1f%%", style.unicode ? "±" : "+-",
                   100 * summary_margin(summary));
    style_append(out, style, noisy ? INK_YELLOW : INK_DIM, "%-8s", margin);

    const json_t *ceiling = json_object_get(result, "ceiling");
    const double limit = json_get_number(ceiling, "value");
    if (limit > 0) {
        const bool exceeded = json_is_true(json_object_get(ceiling, "exceeded"));
        g_string_append_c(out, ' ');
        style_append_bar(out, style, exceeded ? INK_YELLOW : INK_GREEN, summary.median / limit, BAR_COLUMNS);
        g_string_append_printf(out, " %3.0f%% of %s", 100 * summary.median / limit, text_figure(limit).text);
    }
    if (noisy)
        style_append(out, style, INK_YELLOW, " noisy");
    if (!json_is_true(json_object_get(result, "verified")))
        style_append(out, style, INK_YELLOW, " unverified");
}

// A reason's first line stands in its row. A longer one, with a build log, becomes a footnote too.
static void append_reason(GString *out, const json_t *result, Style style, Footnotes *notes) {
    const Status status = result_status(result);
    const char *reason = json_get_text(result, "reason");
    const int first_line = (int)strcspn(reason, "\n");
    style_append(out, style, status_is_finding(status) ? INK_RED : INK_DIM, "  %s: %.*s", status_name(status),
                 first_line, reason);
    if (reason[first_line])
        style_append(out, style, INK_DIM, " [%u]", footnote_number(notes, reason + first_line + 1));
}

static void append_rows(GString *out, const json_t *results, Style style, Footnotes *notes) {
    g_autofree char *previous_family = NULL;
    size_t r, n;
    json_t *result, *note;
    json_array_foreach (results, r, result) {
        g_autofree char *label = result_label(result);
        const size_t dot = strcspn(json_get_text(result, "id"), ".");
        char *family = g_strndup(label, dot);
        family[0] = g_ascii_toupper(family[0]);
        style_append(out, style, INK_BOLD, "%-*s", FAMILY_COLUMNS,
                     g_strcmp0(family, previous_family) ? family : "");
        style_append(out, style, INK_PLAIN, "%*s ", NAME_COLUMNS, label + dot + (label[dot] != '\0'));
        g_free(previous_family);
        previous_family = family;

        if (result_status(result) == STATUS_OK)
            append_value(out, result, style);
        else
            append_reason(out, result, style, notes);
        json_array_foreach (json_object_get(result, "notes"), n, note) {
            if (json_is_string(note))
                style_append(out, style, INK_DIM, " [%u]", footnote_number(notes, json_string_value(note)));
        }
        style_end_line(out);
    }
}

static void append_ceilings(GString *out, const json_t *results, Style style) {
    g_autoptr(GHashTable) shown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t r;
    json_t *result;
    json_array_foreach (results, r, result) {
        const json_t *ceiling = json_object_get(result, "ceiling");
        const double limit = json_get_number(ceiling, "value");
        if (limit <= 0)
            continue;
        char *line = g_strdup_printf("%9s %-7s = %s", text_figure(limit).text, json_get_text(result, "unit"),
                                     json_get_text(ceiling, "basis"));
        if (!g_hash_table_add(shown, line))
            continue;
        const bool first = g_hash_table_size(shown) == 1;
        g_string_append(out, first ? "\n" : "");
        style_append(out, style, INK_DIM, "%-*s%s", FAMILY_COLUMNS, first ? "Ceilings" : "", line);
        style_end_line(out);
    }
}

static void append_footnotes(GString *out, const Footnotes *notes, Style style) {
    for (unsigned i = 0; i < notes->texts->len; i++) {
        g_auto(GStrv) lines = g_strsplit(notes->texts->pdata[i], "\n", -1);
        g_string_append_printf(out, "%s[%u] ", i == 0 ? "\n" : "", i + 1);
        for (char **line = lines; *line; line++) {
            style_append(out, style, INK_PLAIN, "%s%s", line == lines ? "" : "    ", *line);
            style_end_line(out);
        }
    }
}

char *table_render_device(const json_t *device, Style style) {
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
    Footnotes notes = {texts, numbers};
    const json_t *results = json_object_get(device, "results");
    GString *out = g_string_new(NULL);
    append_heading(out, device, style);
    append_rows(out, results, style, &notes);
    append_ceilings(out, results, style);
    append_footnotes(out, &notes, style);
    return g_string_free(g_string_append_c(out, '\n'), FALSE);
}

static size_t count_verified(const json_t *document) {
    size_t verified = 0, d, r;
    json_t *device, *result;
    json_array_foreach (json_object_get(document, "devices"), d, device) {
        json_array_foreach (json_object_get(device, "results"), r, result)
            verified +=
                result_status(result) == STATUS_OK && json_is_true(json_object_get(result, "verified"));
    }
    return verified;
}

char *table_render_summary(const json_t *document, Style style) {
    GString *out = g_string_new(NULL);
    size_t w;
    json_t *warning;
    json_array_foreach (json_object_get(document, "warnings"), w, warning) {
        g_autofree char *text = json_to_word(warning);
        style_append(out, style, INK_YELLOW, "Warning: %s", text);
        style_end_line(out);
    }
    size_t counts[STATUS_COUNT], total = 0;
    document_count(document, counts);
    for (Status status = STATUS_OK; status < STATUS_COUNT; status++)
        total += counts[status];
    const size_t verified = count_verified(document);
    g_string_append_printf(out, "%zu result%s", total, total == 1 ? "" : "s");
    if (total > 0 && verified == total)
        g_string_append(out, total == 1 ? ", verified" : ", all verified");
    else
        g_string_append_printf(out, ", %zu verified", verified);
    if (counts[STATUS_OK] > verified)
        style_append(out, style, INK_YELLOW, ", %zu unverified", counts[STATUS_OK] - verified);
    for (Status status = STATUS_OK + 1; status < STATUS_COUNT; status++)
        if (counts[status] > 0)
            style_append(out, style, status_is_finding(status) ? INK_RED : INK_PLAIN, ", %zu %s",
                         counts[status], status_name(status));
    if (json_get_number(document, "seconds") > 0)
        g_string_append_printf(out, ", in %.1f s", json_get_number(document, "seconds"));
    if (json_is_false(json_object_get(document, "complete")))
        style_append(out, style, INK_YELLOW, "; the run didn't finish");
    return g_string_free(g_string_append_c(out, '\n'), FALSE);
}

char *table_render(const json_t *document, Style style) {
    GString *out = g_string_new(NULL);
    size_t d;
    json_t *device;
    json_array_foreach (json_object_get(document, "devices"), d, device) {
        g_autofree char *table = table_render_device(device, style);
        g_string_append(out, table);
    }
    g_autofree char *summary = table_render_summary(document, style);
    return g_string_free(g_string_append(out, summary), FALSE);
}
