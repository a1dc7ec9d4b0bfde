#include "run/builders.h"

#include "os/host.h"
#include "os/memory.h"
#include "os/signals.h"

// Each holds a compiler and a context on the device.
static const uint64_t BUILDER_BYTES = GIB;

// A GPU's driver takes about this long for each context. Asked for several together, it finishes them all at
// the end, so builders start one after another and the first can work meanwhile.
enum { CONTEXT_MICROSECONDS = 100000 };

// What the builders' threads share.
typedef struct {
    const DeviceRun *like;
    BuildWork work;
    int next;
    Result **results;
    GAsyncQueue *news; // The address of each result in `results`, and of this when a builder has finished.
} BuildQueue;

static void *build(void *data) {
    BuildQueue *queue = data;
    const DeviceRun *like = queue->like;
    // The facts and the warnings that a builder finds go to a scratch document, since the timing worker finds
    // them too.
    g_autoptr(Document) scratch = document_new_blank(DOCUMENT_RUN);
    Run run = {
        {.timeout = like->run->supervisor.timeout}, like->run->shared, .shapes_from = like->run->shapes_from};
    // A builder needn't measure the clock, nor wait for the others to leave the device idle.
    DeviceRun on = {&run, like->target, .document = scratch,
                    .device = document_add_device(scratch, like->target->facts), .earlier = like->device};
    for (int i; !signals_caught() && (i = g_atomic_int_add(&queue->next, 1)) < (int)queue->work.count;) {
        queue->results[i] = queue->work.measure(&on, (size_t)i, queue->work.data);
        g_async_queue_push(queue->news, &queue->results[i]);
    }
    supervisor_dismiss(&run.supervisor);
    properties_clear(&on.values);
    g_async_queue_push(queue->news, queue);
    return NULL;
}

void builders_run(const DeviceRun *like, BuildWork work) {
    const uint64_t room = MIN(memory_available(), like->target->facts->memory_bytes) / BUILDER_BYTES;
    const size_t count =
        MIN(CLAMP(MIN((uint64_t)host_processors(), room), 1, (uint64_t)work.most_builders), work.count);
    g_autofree Result **results = g_new(Result *, work.count);
    g_autofree GThread **threads = g_new(GThread *, count);
    g_autoptr(GAsyncQueue) news = g_async_queue_new();
    BuildQueue queue = {like, work, .results = results, .news = news};
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && like->target->facts->type != DEVICE_TYPE_CPU &&
            g_atomic_int_get(&queue.next) < (int)work.count)
            g_usleep(CONTEXT_MICROSECONDS);
        threads[i] = g_thread_new("cldyno", build, &queue);
    }
    for (size_t running = count; running > 0;) {
        Result **result = g_async_queue_pop(news);
        if ((void *)result == &queue)
            running--;
        else if (!work.take(*result, (size_t)(result - results), work.data))
            g_atomic_int_set(&queue.next, (int)work.count);
    }
    for (size_t i = 0; i < count; i++)
        g_thread_join(threads[i]);
}
