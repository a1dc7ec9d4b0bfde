#include "measure/kernels.h"

struct Kernels {
    Scope *scope;
    GHashTable *programs, *kernels;
};

Kernels *kernels_new(const Device *device, cl_context context) {
    const Kernels kernels = {scope_new(device, context),
                             g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                             g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return g_memdup2(&kernels, sizeof kernels);
}

void kernels_free(Kernels *kernels) {
    scope_free(kernels->scope);
    g_hash_table_unref(kernels->programs);
    g_hash_table_unref(kernels->kernels);
    g_free(kernels);
}

static void *remember(GHashTable *table, const char *key, void *object) {
    if (object)
        g_hash_table_insert(table, g_strdup(key), object);
    return object;
}

cl_kernel kernels_get(Kernels *kernels, Scope *asking, const ProgramSpec *spec, const char *name) {
    if (asking->error)
        return NULL;
    g_autofree char *program_key = g_strjoin(" ", spec->path, spec->options, NULL);
    g_autofree char *kernel_key = g_strjoin(" ", name, program_key, NULL);
    cl_program program = g_hash_table_lookup(kernels->programs, program_key);
    cl_kernel kernel = g_hash_table_lookup(kernels->kernels, kernel_key);
    if (!program)
        program = remember(kernels->programs, program_key, program_build(kernels->scope, spec));
    if (!kernel)
        kernel = remember(kernels->kernels, kernel_key, program_kernel(kernels->scope, program, name));
    asking->error = g_steal_pointer(&kernels->scope->error);
    return kernel;
}
