#include "base/parallel.h"

#include <glib.h>

typedef struct {
    void (*work)(void *data, int index);
    void *data;
    int index;
    GThread *thread;
} Piece;

static void *run_piece(void *argument) {
    const Piece *piece = argument;
    piece->work(piece->data, piece->index);
    return NULL;
}

void parallel_for(int count, void (*work)(void *data, int index), void *data) {
    g_autofree Piece *pieces = g_new(Piece, count);
    for (int i = 0; i < count; i++) {
        pieces[i] = (Piece){work, data, i, NULL};
        if (i + 1 < count)
            pieces[i].thread = g_thread_try_new("cldyno", run_piece, &pieces[i], NULL);
        // The last piece is this thread's, and so is one whose thread a memory cap has no room for.
        if (!pieces[i].thread)
            run_piece(&pieces[i]);
    }
    for (int i = 0; i < count; i++)
        if (pieces[i].thread)
            g_thread_join(pieces[i].thread);
}
