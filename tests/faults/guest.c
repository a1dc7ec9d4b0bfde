// An ordinary OpenCL program for tracing: `guest THREADS LAUNCHES [abruptly]`. Each thread has a queue
// without profiling, writes 4 KiB, launches `advance` that often, and reads the buffer back. It prints the
// count that it found and its peak memory; `abruptly` ends it by SIGKILL.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { WORDS = 1024, MOST_THREADS = 8, LAUNCHES_BETWEEN_WAITS = 1000 };

static cl_device_id device;
static cl_context context;
static cl_program program;
static long launches;

static void *work(void *count) {
    cl_uint words[WORDS] = {0};
    const size_t one = 1;
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof words, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "advance", NULL);
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, sizeof words, words, 0, NULL, NULL);
    for (long i = 1; i <= launches; i++) {
        cl_event event = NULL;
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, 0, NULL, i % 2 ? &event : NULL);
        if (event)
            clReleaseEvent(event);
        if (i % LAUNCHES_BETWEEN_WAITS == 0)
            clFinish(queue);
    }
    // It waits for the last command by asking, which is the way that a tracer most easily misses.
    cl_event read;
    cl_int status = CL_QUEUED;
    clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, sizeof words, words, 0, NULL, &read);
    while (clFlush(queue) == CL_SUCCESS && status > CL_COMPLETE && sched_yield() == 0)
        clGetEventInfo(read, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    *(cl_uint *)count = words[0];
    return NULL;
}

int main(int count, char **arguments) {
    const long threads = count > 2 ? strtol(arguments[1], NULL, 10) : 0;
    cl_platform_id platform;
    if (threads < 1 || threads > MOST_THREADS || clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS)
        return EXIT_FAILURE;
    launches = strtol(arguments[2], NULL, 10);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    const char *source =
        "#ifndef STEP\n#define STEP 1\n#endif\nkernel void advance(global uint *n) { *n += STEP; }";
    program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, NULL, NULL, NULL);

    pthread_t workers[MOST_THREADS];
    cl_uint counts[MOST_THREADS], total = 0;
    for (int i = 0; i < threads; i++)
        pthread_create(&workers[i], NULL, work, &counts[i]);
    for (int i = 0; i < threads; i++) {
        pthread_join(workers[i], NULL);
        total += counts[i];
    }
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("counted %u\npeak %ld KiB\n", total, usage.ru_maxrss);
    return fflush(stdout) == 0 && count > 3 ? raise(SIGKILL) : EXIT_SUCCESS;
}
