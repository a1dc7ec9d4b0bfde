#include "measure/trial.h"

#include "base/text.h"
#include "ocl/program.h"
#include "os/memory.h"
#include <string.h>

// Below this a benchmark that wanted more measures only overhead.
static const uint64_t SMALLEST_GRANT = MIB;

static void release_event(void *event) {
    cl.ReleaseEvent(event);
}

static void open_queue(Trial *trial) {
    // Profiling slows every launch, so only benchmarks that need event times ask for it.
    if (trial->benchmark->timer != TIMER_HOST) {
        trial->queue = scope_queue(trial->scope, CL_QUEUE_PROFILING_ENABLE);
        g_clear_error(&trial->scope->error);
    }
    if (trial->queue)
        trial->events = g_ptr_array_new_with_free_func(release_event);
    else
        trial->queue = scope_queue(trial->scope, 0);
}

Trial *trial_new(Session *session, const Benchmark *benchmark, const Settings *settings, Allowance allowance,
                 json_t *result) {
    Trial *trial = g_new(Trial, 1);
    *trial = (Trial){.benchmark = benchmark,
                     .settings = settings,
                     .session = session,
                     .device = session->device,
                     .scope = scope_new(session->device, session->scope->context),
                     .result = result,
                     .state = g_malloc0(benchmark->state_size),
                     .space = space_new(benchmark->axes, device_is_cpu(session->device)),
                     .allowance = allowance,
                     .kernels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    space_cap(&trial->space, "group", allowance.group);
    trial->shape = trial->space.start;
    open_queue(trial);
    return trial;
}

void trial_free(Trial *trial) {
    g_clear_pointer(&trial->events, g_ptr_array_unref);
    scope_free(trial->scope);
    g_hash_table_unref(trial->kernels);
    g_free(trial->state);
    g_free(trial);
}

const char *trial_parameter(const Trial *trial) {
    return json_get_text(json_object_get(trial->result, "params"), trial->benchmark->parameter.name);
}

int trial_axis(const Trial *trial, const char *name) {
    return shape_value(&trial->space, trial->shape, name);
}

void trial_settle(Trial *trial, const char *axis, int value) {
    if (trial->settings->exhaustive || trial->settings->shape)
        space_start_at(&trial->space, axis, value);
    else
        space_fix(&trial->space, axis, value);
}

uint64_t trial_grant(Trial *trial, uint64_t wanted, int on_device, int on_host) {
    const Device *device = trial->device;
    on_host += device_shares_host_memory(device) ? on_device : 0;
    // Half of any memory is left to the driver, the compiler and other programs. 0 is a size not reported.
    const struct {
        uint64_t bytes;
        const char *cause;
    } bounds[] = {
        {trial->allowance.buffer_bytes, "the driver failed to allocate more"},
        {device->largest_buffer ? device->largest_buffer : UINT64_MAX, "the driver allows no larger buffer"},
        {device->memory_bytes ? device->memory_bytes / 2 / (uint64_t)on_device : UINT64_MAX,
         "the device has little memory"},
        {on_host ? memory_available() / 2 / (uint64_t)on_host : UINT64_MAX,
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

cl_kernel trial_helper_kernel(Trial *trial, const char *source, const char *name, const char *options) {
    g_autofree char *key = g_strjoin(" ", source, name, options, NULL);
    cl_kernel kernel = g_hash_table_lookup(trial->kernels, key);
    if (kernel)
        return kernel;
    const char *users = trial->settings->build_options;
    g_autofree char *all_options = g_strstrip(g_strjoin(" ", options, users ? users : "", NULL));
    const ProgramSpec spec = {source, all_options, trial->settings->dump_prefix};
    kernel = program_kernel(trial->scope, program_build(trial->scope, &spec), name);
    if (kernel)
        g_hash_table_insert(trial->kernels, g_steal_pointer(&key), kernel);
    return kernel;
}

cl_kernel trial_kernel(Trial *trial, const char *name, const char *options, ...) {
    g_autofree char *macros = shape_to_options(&trial->space, trial->shape);
    g_autoptr(GString) all = g_string_append_c(g_string_new(macros), ' ');
    va_list arguments;
    va_start(arguments, options);
    g_string_append_vprintf(all, options, arguments);
    va_end(arguments);
    cl_kernel kernel = trial_helper_kernel(trial, trial->benchmark->source, name, all->str);

    // NVIDIA's driver says 256 of every kernel, runs larger groups, and refuses those that really don't fit.
    size_t largest = 0;
    if (kernel && !trial->device->nvidia_capability)
        cl.GetKernelWorkGroupInfo(kernel, trial->device->handle, CL_KERNEL_WORK_GROUP_SIZE, sizeof largest,
                                  &largest, NULL);
    if (largest > 0 && (size_t)trial_axis(trial, "group") > largest)
        scope_fail(trial->scope, ERROR_GROUP, "the kernel allows groups of at most %zu", largest);
    return kernel;
}

void trial_enqueue(Trial *trial, cl_kernel kernel, uint64_t items, const Argument *arguments) {
    cl_event event = NULL;
    command_kernel(trial->scope, trial->queue, kernel, arguments, items, (size_t)trial_axis(trial, "group"),
                   trial->events ? &event : NULL);
    if (event && !trial->scope->error)
        g_ptr_array_add(trial->events, event);
}

void trial_log(const Trial *trial, const char *format, ...) {
    if (!trial->settings->log)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    trial->settings->log(line, trial->settings->log_data);
}
