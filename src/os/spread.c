#include "os/spread.h"

#include "base/parallel.h"
#include "os/host.h"

enum { ITEMS_WORTH_A_THREAD = 1 << 18 };

int spread_threads(uint32_t count) {
    const int processors = host_processors();
    return CLAMP((int)(count / ITEMS_WORTH_A_THREAD), 1, processors);
}

typedef struct {
    void (*work)(void *data, uint32_t start, uint32_t end);
    void *data;
    uint64_t count;
    int pieces;
} RangeLoop;

static void run_piece(void *data, int piece) {
    const RangeLoop *loop = data;
    loop->work(loop->data, loop->count * piece / loop->pieces, loop->count * (piece + 1) / loop->pieces);
}

void spread_range(uint32_t count, void (*work)(void *data, uint32_t start, uint32_t end), void *data) {
    RangeLoop loop = {work, data, count, spread_threads(count)};
    parallel_for(loop.pieces, run_piece, &loop);
}
