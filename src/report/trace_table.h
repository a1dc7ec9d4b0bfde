// Where a traced program's time went.
#pragma once

#include "report/page.h"

char *trace_table_render(const json_t *device, Style style);
