// Sharing a loop over many small items among the processors.
#pragma once

#include <stdint.h>

// How many threads so many items are worth.
int spread_threads(uint32_t count);

// Calls `work` on ranges that together make 0 up to `count`, all at once, and waits for them.
void spread_range(uint32_t count, void (*work)(void *data, uint32_t start, uint32_t end), void *data);
