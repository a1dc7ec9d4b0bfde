// The store of pinned memory, over a driver whose buffers are the host's allocations.
#include "measure/pinned.h"

#include <string.h>

static int buffers_made, buffers_alive;
static bool refuses;

static cl_command_queue CL_API_CALL create_queue(cl_context context, G_GNUC_UNUSED cl_device_id device,
                                                 G_GNUC_UNUSED cl_command_queue_properties properties,
                                                 cl_int *status) {
    *status = CL_SUCCESS;
    return (cl_command_queue)context;
}

static cl_int CL_API_CALL accept_queue(G_GNUC_UNUSED cl_command_queue queue) {
    return CL_SUCCESS;
}

static cl_int CL_API_CALL refuse_marker(G_GNUC_UNUSED cl_command_queue queue, G_GNUC_UNUSED cl_event *event) {
    return CL_INVALID_OPERATION;
}

static cl_mem CL_API_CALL create_buffer(G_GNUC_UNUSED cl_context context, G_GNUC_UNUSED cl_mem_flags flags,
                                        size_t bytes, G_GNUC_UNUSED void *host, cl_int *status) {
    *status = refuses ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
    buffers_made += !refuses;
    buffers_alive += !refuses;
    return refuses ? NULL : g_malloc(bytes);
}

static cl_int CL_API_CALL release_buffer(cl_mem buffer) {
    buffers_alive--;
    g_free(buffer);
    return CL_SUCCESS;
}

#define NO_WAITS                                                                                             \
    G_GNUC_UNUSED cl_uint count, G_GNUC_UNUSED const cl_event *waits, G_GNUC_UNUSED cl_event *event

static void *CL_API_CALL map(G_GNUC_UNUSED cl_command_queue queue, cl_mem buffer,
                             G_GNUC_UNUSED cl_bool blocks, G_GNUC_UNUSED cl_map_flags flags,
                             G_GNUC_UNUSED size_t offset, G_GNUC_UNUSED size_t bytes, NO_WAITS,
                             cl_int *status) {
    *status = CL_SUCCESS;
    return buffer;
}

static cl_int CL_API_CALL unmap(G_GNUC_UNUSED cl_command_queue queue, cl_mem buffer, void *pointer,
                                NO_WAITS) {
    g_assert_true(pointer == buffer);
    return CL_SUCCESS;
}

static const OclDevice device = {.type = CL_DEVICE_TYPE_GPU};
#define CONTEXT ((cl_context)&buffers_made)

static void test_loans_never_overlap(void) {
    enum { BORROWERS = 4, MOST_BYTES = 20000 };
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    PinnedStore *store = pinned_store_new(&device, CONTEXT);
    struct {
        Scope *scope;
        char *memory;
        size_t bytes;
    } loans[BORROWERS] = {{0}};
    for (int round = 0; round < 2000; round++) {
        const int i = g_rand_int_range(random, 0, BORROWERS);
        for (size_t at = 0; at < loans[i].bytes; at++)
            g_assert_cmpint(loans[i].memory[at], ==, i);
        g_clear_pointer(&loans[i].scope, scope_free);
        loans[i].scope = scope_new(&device, CONTEXT);
        loans[i].bytes = (size_t)g_rand_int_range(random, 1, MOST_BYTES);
        loans[i].memory = pinned_store_lend(store, loans[i].scope, loans[i].bytes);
        memset(loans[i].memory, i, loans[i].bytes);
        g_assert_cmpint(buffers_alive, <=, BORROWERS);
    }
    for (int i = 0; i < BORROWERS; i++)
        scope_free(loans[i].scope);
    pinned_store_free(store);
    g_assert_cmpint(buffers_alive, ==, 0);
}

static void test_one_block_serves_a_write_a_read_and_both(void) {
    const int before = buffers_made;
    PinnedStore *store = pinned_store_new(&device, CONTEXT);
    const uint64_t trials[][2] = {{1 << 20}, {1 << 20}, {1 << 19, 1 << 19}};
    for (size_t i = 0; i < G_N_ELEMENTS(trials); i++) {
        g_autoptr(Scope) borrower = scope_new(&device, CONTEXT);
        for (int loan = 0; loan < 2 && trials[i][loan]; loan++)
            g_assert_nonnull(pinned_store_lend(store, borrower, trials[i][loan]));
    }
    g_assert_cmpint(buffers_made - before, ==, 1);
    pinned_store_free(store);
}

static void test_a_refusal_is_the_borrowers_alone(void) {
    PinnedStore *store = pinned_store_new(&device, CONTEXT);
    g_autoptr(Scope) refused = scope_new(&device, CONTEXT), later = scope_new(&device, CONTEXT);
    refuses = true;
    g_assert_null(pinned_store_lend(store, refused, 100));
    g_assert_error(refused->error, CLDYNO_ERROR, ERROR_MEMORY);
    refuses = false;
    g_assert_nonnull(pinned_store_lend(store, later, 100));
    g_clear_pointer(&later, scope_free);
    pinned_store_free(store);
}

int main(int count, char **arguments) {
    cl = (OclApi){.CreateCommandQueue = create_queue,
                  .ReleaseCommandQueue = accept_queue,
                  .Flush = accept_queue,
                  .Finish = accept_queue,
                  .EnqueueMarker = refuse_marker,
                  .CreateBuffer = create_buffer,
                  .ReleaseMemObject = release_buffer,
                  .EnqueueMapBuffer = map,
                  .EnqueueUnmapMemObject = unmap};
    g_test_init(&count, &arguments, NULL);
    g_test_add_func("/pinned/no-overlap", test_loans_never_overlap);
    g_test_add_func("/pinned/reuse", test_one_block_serves_a_write_a_read_and_both);
    g_test_add_func("/pinned/refusal", test_a_refusal_is_the_borrowers_alone);
    return g_test_run();
}
