#include "report/chart.h"

#include <math.h>

enum { ROWS = 7, POINT_COLUMNS = 2, POINTS_TO_LABEL = 4, SCALE_COLUMNS = 10 };

// Two labels an octave would collide, so they begin at the second point, where the octaves do.
static void append_labels(Page *page, const ChartPoint *points, int count) {
    page_begin_line(page, "");
    g_string_append_printf(page->out, "%*s", SCALE_COLUMNS + POINT_COLUMNS + 1, "");
    for (int i = 1; i < count; i += POINTS_TO_LABEL)
        style_append(page->out, page->style, INK_DIM, "%-*s", POINTS_TO_LABEL * POINT_COLUMNS,
                     points[i].label.text);
    style_end_line(page->out);
}

void chart_append(Page *page, const char *title, const ChartPoint *points, int count) {
    static const char *const blocks[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    double low = INFINITY, high = 0;
    for (int i = 0; i < count; i++) {
        low = points[i].value > 0 ? fmin(low, points[i].value) : low;
        high = fmax(high, points[i].value);
    }
    // The lowest value fills the bottom row, and the highest all of them.
    const double per_row = high > low ? (log(high) - log(low)) / (ROWS - 1) : 1;
    for (int row = ROWS - 1; row >= 0; row--) {
        page_begin_line(page, row == ROWS - 1 ? title : "");
        style_append(page->out, page->style, INK_DIM, "%*s ", SCALE_COLUMNS,
                     row % 2 == 0 && high > 0 ? text_figure(exp(log(low) + row * per_row)).text : "");
        g_autoptr(GString) line = g_string_new(NULL);
        for (int i = 0; i < count * POINT_COLUMNS; i++) {
            const double value = points[i / POINT_COLUMNS].value;
            const double height = value > 0 ? 1 + (log(value) - log(low)) / per_row : 0;
            const long eighths = lround(8 * fmin(fmax(height - row, 0), 1));
            g_string_append(line, page->style.unicode ? blocks[eighths]
                                  : eighths >= 6      ? "#"
                                  : eighths >= 2      ? "."
                                                      : " ");
        }
        style_append(page->out, page->style, INK_GREEN, "%s", line->str);
        style_end_line(page->out);
    }
    append_labels(page, points, count);
}
