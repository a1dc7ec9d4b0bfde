// Pinned memory that outlasts a trial. Pinning and releasing 256 MiB takes a GPU's driver about as long as
// measuring with it does, so one trial's memory is lent to the next.
#pragma once

#include "ocl/scope.h"

typedef struct PinnedStore PinnedStore;

PinnedStore *pinned_store_new(const OclDevice *device, cl_context context);
void pinned_store_free(PinnedStore *store);

// The memory holds whatever was last put there, and is lent until the borrower is freed.
// Errors go to the borrower.
void *pinned_store_lend(PinnedStore *store, Scope *borrower, uint64_t bytes);
