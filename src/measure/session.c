#include "measure/session.h"

#include "hardware/lanes_probe.h"
#include "hardware/load_clock.h"
#include "hardware/ptx_probe.h"
#include "ocl/command.h"
#include "ocl/group_count.h"

// NVML's figure covers up to the last second, so a program that has just ended still shows in it.
static unsigned lasting_utilisation(const Nvml *nvml) {
    const double deadline = host_now() + 1.2;
    unsigned percent;
    while ((percent = nvml_utilisation(nvml)) >= 100 * HOST_BUSY_SHARE && host_now() < deadline) {
        ocl_announce("opening NVML");
        g_usleep(G_USEC_PER_SEC / 20);
    }
    return percent;
}

// A marker may happen to be done by the time that an early clFinish returns, so it gets many tries.
static bool finishes_early(const Session *session) {
    enum { TRIES = 32 };
    g_autoptr(Scope) scope = scope_new(session->device, session->scope->context);
    scope_queue(scope, 0);
    for (int i = 0; i < TRIES && !scope->finishes_early; i++)
        scope_finish(scope);
    return scope->finishes_early;
}

Session *session_open(OclDevice *device, const Device *earlier) {
    Session *session = g_new0(Session, 1);
    session->device = device;
    session->next_seed = g_random_int() >> 2; // leaves kernels room to add to it
    session->nvml = nvml_open(device);
    g_autofree char *pci_address = device_pci_address(device);
    session->sensors = sensors_open(device_is_cpu(device), pci_address);
    session->utilisation_before = earlier ? 0 : lasting_utilisation(session->nvml);
    session->scope = scope_new(device, NULL);
    device->finishes_early = !session->scope->error && finishes_early(session);
    device->ptx_capability =
        session->scope->error ? 0 : ptx_probe(device, session->scope->context, &session->warnings);
    if (!session->scope->error)
        device->float_lanes = lanes_probe(device, session->scope->context, &session->warnings);
    session->checking_kernels = kernels_new(device, session->scope->context);
    const double measured =
        earlier ? (double)earlier->measured_clock_mhz : load_clock_mhz(device, session->scope->context);
    session->hardware = hardware_of(device, measured);
    session_read_board(session);
    const bool is_cpu = device_is_cpu(device);
    session->host_limits =
        (HostLimits){MAX((unsigned)host_processors(), is_cpu ? device->compute_units : 0), is_cpu};
    return session;
}

void session_close(Session *session) {
    g_datalist_clear(&session->kept);
    g_clear_pointer(&session->kernels, kernels_free);
    kernels_free(session->checking_kernels);
    g_clear_pointer(&session->pinned, pinned_store_free);
    scope_free(session->scope);
    nvml_close(session->nvml);
    sensors_close(session->sensors);
    texts_clear(&session->warnings);
    g_free(session);
}

Kernels *session_kernels(Session *session, const void *benchmark) {
    if (session->kernels_owner != benchmark) {
        g_clear_pointer(&session->kernels, kernels_free);
        session->kernels = kernels_new(session->device, session->scope->context);
        session->kernels_owner = benchmark;
    }
    return session->kernels;
}

void session_probe_cache(Session *session, const CompiledProgram *build) {
    // Builds from a cache are seldom this slow, and quicker ones aren't worth making ahead.
    static const double LEAST_COLD_SECONDS = 0.1, LEAST_GAIN = 2.5;
    const double start = host_now();
    if (session->has_probed_cache || build->seconds < LEAST_COLD_SECONDS ||
        !program_build_again(session->scope, build->program))
        return;
    session->has_probed_cache = true;
    session->cache_is_cold = build->seconds > LEAST_GAIN * (host_now() - start);
}

void session_show_progress(const Session *session, const Result *result) {
    if (session->show_progress)
        session->show_progress(result, session->listener);
}

bool session_await_turn(const Session *session, Turn *turn) {
    return session->await_turn(turn, session->listener);
}

void session_read_board(Session *session) {
    session->hardware.board = session->nvml ? nvml_board_facts(session->nvml)
                                            : board_facts(session->device, sensors_card(session->sensors));
}

SensorMark session_mark_sensors(const Session *session) {
    const Reading counters = session->nvml ? (Reading){0} : sensors_read(session->sensors);
    return (SensorMark){counters, host_now()};
}

Reading session_read_sensors(const Session *session, SensorMark *mark) {
    if (session->nvml)
        return nvml_read(session->nvml);
    const SensorMark earlier = *mark;
    *mark = session_mark_sensors(session);
    return reading_since(mark->counters, earlier.counters, mark->time - earlier.time);
}

bool session_is_alive(const Session *session) {
    if (session->scope->error)
        return false;
    cl_uint word = 0;
    g_autoptr(Scope) scope = scope_new(session->device, session->scope->context);
    cl_command_queue queue = scope_queue(scope, 0);
    cl_mem buffer = scope_buffer(scope, CL_MEM_READ_WRITE, sizeof word);
    command_write(scope, queue, buffer, 0, sizeof word, &word);
    command_read(scope, queue, buffer, 0, sizeof word, &word);
    return scope_finish(scope);
}

bool session_learn_group_count(Session *session, uint64_t groups) {
    OclDevice *device = session->device;
    if (groups < 2 || device->most_groups > 0)
        return false;
    device->most_groups = group_count_limit(device, session->scope->context, groups);
    if (device->most_groups == 0)
        return false;
    g_datalist_clear(&session->kept);
    session_kernels(session, NULL);
    kernels_free(session->checking_kernels);
    session->checking_kernels = kernels_new(device, session->scope->context);
    return true;
}

char *session_other_work(const Session *session, ProcessorTime before) {
    if (device_is_cpu(session->device))
        return host_other_work(before);
    const unsigned processes = nvml_compute_processes(session->nvml);
    if (processes > 1)
        return g_strdup_printf("other work may share the GPU: NVML lists %u compute processes on it",
                               processes);
    if (session->utilisation_before >= 100 * HOST_BUSY_SHARE)
        return g_strdup_printf("other work kept the GPU %u%% busy just before the run",
                               session->utilisation_before);
    return NULL;
}
