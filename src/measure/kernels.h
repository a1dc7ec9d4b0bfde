// The kernels of the benchmark being measured. They outlive a trial, so the points of a sweep share builds.
#pragma once

#include "ocl/program.h"

typedef struct Kernels Kernels;

Kernels *kernels_new(const Device *device, cl_context context);
void kernels_free(Kernels *kernels);

// Builds the kernel unless it has been built. An error goes to `asking`.
cl_kernel kernels_get(Kernels *kernels, Scope *asking, const ProgramSpec *spec, const char *name);
