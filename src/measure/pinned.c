#include "measure/pinned.h"

enum { PAGE_BYTES = 4096 };

// One allocation. Loans follow one another in it, and begin at its start again once all have come back.
typedef struct {
    Scope *scope;
    char *memory;
    uint64_t bytes, lent_bytes;
    int loans;
} PinnedBlock;

struct PinnedStore {
    Scope *scope;
    cl_command_queue queue; // This maps and unmaps every block.
    GPtrArray *blocks;
};

static void free_block(void *data) {
    PinnedBlock *block = data;
    scope_free(block->scope);
    g_free(block);
}

PinnedStore *pinned_store_new(const OclDevice *device, cl_context context) {
    PinnedStore *store = g_new(PinnedStore, 1);
    *store = (PinnedStore){scope_new(device, context), .blocks = g_ptr_array_new_with_free_func(free_block)};
    return store;
}

void pinned_store_free(PinnedStore *store) {
    g_ptr_array_unref(store->blocks);
    scope_free(store->scope);
    g_free(store);
}

// The idle blocks have proved too small, and releasing them keeps the store from growing with every trial.
static PinnedBlock *add_block(PinnedStore *store, Scope *borrower, uint64_t bytes) {
    for (unsigned i = store->blocks->len; i-- > 0;)
        if (((PinnedBlock *)store->blocks->pdata[i])->loans == 0)
            g_ptr_array_remove_index(store->blocks, i);
    if (!store->queue)
        store->queue = scope_queue(store->scope, 0);
    scope_take_error(borrower, store->scope);
    if (borrower->error)
        return NULL;
    g_autoptr(Scope) scope = scope_new(store->scope->device, store->scope->context);
    char *memory = scope_pinned(scope, store->queue, bytes);
    scope_take_error(borrower, scope);
    if (borrower->error)
        return NULL;
    PinnedBlock *block = g_new(PinnedBlock, 1);
    *block = (PinnedBlock){g_steal_pointer(&scope), memory, bytes};
    g_ptr_array_add(store->blocks, block);
    return block;
}

static void take_back(void *data) {
    PinnedBlock *block = data;
    if (--block->loans == 0)
        block->lent_bytes = 0;
}

static PinnedBlock *block_with_room(const PinnedStore *store, uint64_t bytes) {
    for (unsigned i = 0; i < store->blocks->len; i++) {
        PinnedBlock *block = store->blocks->pdata[i];
        if (block->lent_bytes + bytes <= block->bytes)
            return block;
    }
    return NULL;
}

void *pinned_store_lend(PinnedStore *store, Scope *borrower, uint64_t bytes) {
    if (borrower->error)
        return NULL;
    PinnedBlock *block = block_with_room(store, bytes);
    if (!block && !(block = add_block(store, borrower, bytes)))
        return NULL;
    char *memory = block->memory + block->lent_bytes;
    block->lent_bytes += (bytes + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
    block->loans++;
    scope_own(borrower, block, take_back);
    return memory;
}
