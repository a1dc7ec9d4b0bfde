// Spreading a few large pieces of work over threads.
#pragma once

// Calls `work(data, index)` for each index below `count`, all at once, and waits for them.
void parallel_for(int count, void (*work)(void *data, int index), void *data);
