#include "measure/trial.h"

#include "base/text.h"
#include "os/memory.h"
#include <string.h>

// Below this a benchmark that wanted more measures only overhead.
static const uint64_t SMALLEST_GRANT = MIB;

static void release_event(void *event) {
    cl.ReleaseEvent(event);
}

bool trial_wants_events(const Trial *trial) {
    return trial->benchmark->timer == TIMER_DEVICE || trial->benchmark->timer == TIMER_DELAY;
}

static void open_queue(Trial *trial) {
    // Profiling slows every launch, so only benchmarks that need event times ask for it.
    if (trial_wants_events(trial)) {
        trial->queue = scope_queue(trial->scope, CL_QUEUE_PROFILING_ENABLE);
        g_clear_error(&trial->scope->error);
    }
    if (trial->queue)
        trial->events = g_ptr_array_new_with_free_func(release_event);
    else
        trial->queue = scope_queue(trial->scope, 0);
}

static Properties imposed_axes(const Trial *trial) {
    return trial->benchmark->parameters[0].name ? (Properties){0} : trial->request->params;
}

static Space space_for(const Benchmark *benchmark, const OclDevice *device) {
    enum { MOST_LANES = 16 };
    Space space = space_new(benchmark->axes, device_is_cpu(device));
    if (device_is_scalar_cpu(device)) {
        space_start_at(&space, "group", MAX(shape_value(&space, space.start, "group"), MOST_LANES));
        space_start_at(&space, "width", 1);
        space_start_at(&space, "fma", 0); // Such compilers emulate it.
    }
    return space;
}

Trial *trial_new(Session *session, const Benchmark *benchmark, const Request *request, Allowance allowance,
                 Result *result) {
    Trial *trial = g_new(Trial, 1);
    *trial = (Trial){.benchmark = benchmark,
                     .request = request,
                     .session = session,
                     .device = session->device,
                     .scope = scope_new(session->device, session->scope->context),
                     .result = result,
                     .state = g_malloc0(benchmark->state_size),
                     .space = space_for(benchmark, session->device),
                     .first_seed = request->input_seed ? request->input_seed : session->next_seed,
                     .allowance = allowance};
    space_cap(&trial->space, "group", allowance.group);
    const Properties imposed = imposed_axes(trial);
    foreach (axis, imposed)
        space_fix(&trial->space, axis.name, (int)value_as_number(axis.value));
    trial->shape = trial->space.start;
    open_queue(trial);
    return trial;
}

void trial_free(Trial *trial) {
    g_clear_pointer(&trial->events, g_ptr_array_unref);
    scope_free(trial->scope);
    g_free(trial->state);
    g_free(trial);
}

bool trial_is(const Trial *trial, const char *parameter, const char *word) {
    return strcmp(properties_text(trial->request->params, parameter), word) == 0;
}

double trial_number(const Trial *trial, const char *parameter) {
    return properties_number(trial->request->params, parameter);
}

int trial_imposed(const Trial *trial, const char *axis) {
    return (int)properties_number(imposed_axes(trial), axis);
}

bool trial_is_constrained(const Trial *trial) {
    return imposed_axes(trial).count > 0 || trial->request->shape.count > 0 ||
           *trial->request->build_options || trial->allowance.has_stalled ||
           (size_t)trial->allowance.group < trial->device->largest_group;
}

uint64_t trial_sized(const Trial *trial, uint64_t least, uint64_t full) {
    return trial->request->effort.least_work ? least : full;
}

double trial_prerequisite(const Trial *trial, const Benchmark *prerequisite) {
    for (int i = 0; i < MOST_PREREQUISITES; i++)
        if (trial->benchmark->prerequisites[i] == prerequisite)
            return properties_number(trial->request->prerequisites, prerequisite->id);
    g_error("%s doesn't declare %s as a prerequisite", trial->benchmark->id, prerequisite->id);
}

const char *trial_dump_prefix(const Trial *trial) {
    return *trial->request->dump_prefix ? trial->request->dump_prefix : NULL;
}

double trial_work(const Trial *trial) {
    return trial->benchmark->work ? trial->benchmark->work(trial) : 1;
}

int trial_axis(const Trial *trial, const char *name) {
    return shape_value(&trial->space, trial->shape, name);
}

void trial_assume_best(Trial *trial, const char *axis, int value) {
    if (trial->request->effort.every_shape || trial->request->shape.count > 0)
        space_start_at(&trial->space, axis, value);
    else
        space_fix(&trial->space, axis, value);
}

void trial_best_on_h100(Trial *trial, const char *axis, int value) {
    if (device_is_h100(trial->device))
        trial_assume_best(trial, axis, value);
}

void trial_assume_start_is_best(Trial *trial) {
    const Space *space = &trial->space;
    for (int axis = 0; axis < space->count; axis++)
        trial_assume_best(trial, space->axes[axis].name, space->axes[axis].values[space->start.at[axis]]);
}

void trial_keep_proven_start(Trial *trial) {
    if (device_is_cpu(trial->device) || device_is_h100(trial->device))
        trial_assume_start_is_best(trial);
}

uint64_t trial_grant(Trial *trial, uint64_t wanted, int on_device, int on_host) {
    const OclDevice *device = trial->device;
    const uint64_t parts = 2 * (uint64_t)MAX(trial->request->workers_on_device, 1);
    on_host += device_shares_host_memory(device) ? on_device : 0;
    // Half of any memory is left to the driver, the compiler and other programs. 0 is a size not reported.
    const struct {
        uint64_t bytes;
        const char *cause;
    } bounds[] = {
        {trial->allowance.buffer_bytes, "the driver failed to allocate more"},
        {device->largest_buffer ? device->largest_buffer : UINT64_MAX, "the driver allows no larger buffer"},
        {device->memory_bytes ? device->memory_bytes / parts / (uint64_t)on_device : UINT64_MAX,
         "the device has little memory"},
        {device_address_space(device) / 2 / (uint64_t)on_device, "addresses have only 32 bits"},
        {on_host ? memory_available() / parts / (uint64_t)on_host : UINT64_MAX,
         "the host can't spare more memory"},
    };
    uint64_t granted = wanted;
    const char *cause = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(bounds); i++) {
        if (bounds[i].bytes < granted) {
            granted = bounds[i].bytes / (64 * KIB) * (64 * KIB);
            cause = bounds[i].cause;
        }
    }
    if (cause && granted < SMALLEST_GRANT) {
        scope_fail(trial->scope, ERROR_SYSTEM, "not enough memory for buffers of even %s: %s",
                   text_bytes(MIN(wanted, SMALLEST_GRANT)).text, cause);
        return wanted;
    }
    if (cause)
        result_add_note(trial->result, "buffers hold %s in place of %s: %s", text_bytes(granted).text,
                        text_bytes(wanted).text, cause);
    trial->granted_bytes = granted;
    return granted;
}

void *trial_pinned(Trial *trial, uint64_t bytes) {
    // Memory that was kept would be lacking for such a device's later buffers.
    if (device_shares_host_memory(trial->device))
        return scope_pinned(trial->scope, trial->queue, bytes);
    Session *session = trial->session;
    if (!session->pinned)
        session->pinned = pinned_store_new(session->device, session->scope->context);
    return pinned_store_lend(session->pinned, trial->scope, bytes);
}

cl_mem trial_item_buffer(Trial *trial, uint64_t *most_items) {
    const uint64_t bytes = trial_grant(trial, trial_sized(trial, 64 * KIB, 64 * MIB), 1, 0);
    *most_items = bytes / sizeof(uint32_t);
    return scope_buffer(trial->scope, CL_MEM_READ_WRITE, bytes);
}

void trial_need_local_memory(Trial *trial, uint64_t bytes) {
    if (bytes > trial->device->local_bytes)
        scope_fail(trial->scope, ERROR_SHAPE, "it needs %s of local memory, and the device has %s",
                   text_bytes(bytes).text, text_bytes(trial->device->local_bytes).text);
}

void trial_need_room_for(Trial *trial, cl_kernel kernel, size_t group) {
    const size_t largest = kernel_largest_group(trial->device, kernel);
    if (group > largest && !trial->scope->error) {
        scope_fail_at_limit(trial->scope, ERROR_GROUP, "it needs groups of %zu, and the driver allows %zu",
                            group, largest);
        trial->scope->refusal.group = largest + 1;
    }
    trial_need_local_memory(trial, kernel_local_bytes(trial->device, kernel));
}

size_t trial_group_for(const Trial *trial, cl_kernel kernel, size_t wanted) {
    const size_t largest = MIN(kernel_largest_group(trial->device, kernel), (size_t)trial->allowance.group);
    while (wanted > largest)
        wanted /= 2;
    return wanted;
}

cl_kernel trial_rewritten_kernel(Trial *trial, const char *name, const char *options,
                                 void (*rewrite)(GString *binary)) {
    g_autofree char *macros = shape_to_options(&trial->space, trial->shape);
    g_autofree char *all = g_strstrip(g_strjoin(" ", macros, options, trial->request->build_options, NULL));
    const ProgramSpec spec = {trial->benchmark->source, all, trial_dump_prefix(trial), rewrite};
    cl_kernel kernel =
        kernels_get(session_kernels(trial->session, trial->benchmark), trial->scope, &spec, name);

    if (!trial->timed_kernel)
        trial->timed_kernel = kernel;
    trial_need_room_for(trial, kernel, (size_t)trial_axis(trial, "group"));
    return kernel;
}

cl_kernel trial_kernel(Trial *trial, const char *name, const char *options, ...) {
    va_list arguments;
    va_start(arguments, options);
    g_autofree char *text = g_strdup_vprintf(options, arguments);
    va_end(arguments);
    return trial_rewritten_kernel(trial, name, text, NULL);
}

static void enqueue(Trial *trial, cl_kernel kernel, uint64_t items, size_t group, const Argument *arguments) {
    trial->timed_kernel = kernel;
    command_kernel(trial->scope, trial->queue, kernel, arguments, items, group, trial->events);
}

void trial_enqueue(Trial *trial, cl_kernel kernel, uint64_t items, const Argument *arguments) {
    enqueue(trial, kernel, items, (size_t)trial_axis(trial, "group"), arguments);
}

void trial_enqueue_groups(Trial *trial, cl_kernel kernel, uint64_t groups, size_t group,
                          const Argument *arguments) {
    enqueue(trial, kernel, groups * group, group, arguments);
}

void trial_log(const Trial *trial, const char *format, ...) {
    if (!trial->session->log)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    trial->session->log(line, trial->session->listener);
}
