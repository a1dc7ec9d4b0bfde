// FAULT_EVENTS=zero|equal|reversed|coarse|fast|slow|unavailable|refused: what is wrong with event times.
// `fast` and `slow` are off by 40 times; `refused` is a refusal to create a profiling queue.
// It observes each matching launch's true "launch_seconds".
#include "layer.h"

static Dispatch next;
static double launched; // 0 unless a matching launch is under way

static cl_int CL_API_CALL launch(LAUNCH_PARAMETERS) {
    launched = fault("EVENTS") && kernel_matches(kernel) ? now() : 0;
    return next.clEnqueueNDRangeKernel(LAUNCH_ARGUMENTS);
}

static cl_int CL_API_CALL finish(cl_command_queue queue) {
    const cl_int status = next.clFinish(queue);
    if (launched > 0)
        observe("launch_seconds", now() - launched);
    launched = 0;
    return status;
}

static cl_command_queue CL_API_CALL create_queue(QUEUE_PARAMETERS) {
    if (!fault_is("EVENTS", "refused") || !(properties & CL_QUEUE_PROFILING_ENABLE))
        return next.clCreateCommandQueue(QUEUE_ARGUMENTS);
    if (status)
        *status = CL_INVALID_QUEUE_PROPERTIES;
    return NULL;
}

static cl_ulong distorted(cl_ulong stamp) {
    enum { TICK = 4000000 };
    if (fault_is("EVENTS", "zero"))
        return 0;
    if (fault_is("EVENTS", "equal"))
        return 123456789;
    if (fault_is("EVENTS", "reversed"))
        return ~stamp;
    if (fault_is("EVENTS", "coarse"))
        return stamp / TICK * TICK;
    if (fault_is("EVENTS", "fast"))
        return stamp / 40;
    return fault_is("EVENTS", "slow") ? stamp * 40 : stamp;
}

static cl_int CL_API_CALL get_time(cl_event event, cl_profiling_info moment, size_t room, void *value,
                                   size_t *length) {
    if (fault_is("EVENTS", "unavailable"))
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    const cl_int status = next.clGetEventProfilingInfo(event, moment, room, value, length);
    if (status == CL_SUCCESS && value)
        *(cl_ulong *)value = distorted(*(cl_ulong *)value);
    return status;
}

void install_timers(Dispatch *table) {
    next = *table;
    table->clEnqueueNDRangeKernel = launch;
    table->clFinish = finish;
    table->clCreateCommandQueue = create_queue;
    table->clGetEventProfilingInfo = get_time;
}
