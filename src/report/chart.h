// A column chart in text, on a logarithmic scale.
#pragma once

#include "base/text.h"
#include "report/page.h"

typedef struct {
    ShortText label;
    double value; // 0 for a gap
} ChartPoint;

void chart_append(Page *page, const char *title, const ChartPoint *points, int count);
