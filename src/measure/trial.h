// One attempt at one benchmark on one device: what a benchmark's callbacks work with. Errors go to the
// scope and stick there, so a callback reads from top to bottom and checks nothing.
#pragma once

#include "measure/benchmark.h"
#include "measure/calibrate.h"
#include "measure/native_stream.h"
#include "measure/sampler.h"
#include "measure/session.h"
#include "measure/slices.h"
#include "measure/timer.h"
#include "model/request.h"
#include "model/result.h"
#include "ocl/command.h"

// What an attempt may ask of the driver. The engine lowers it, and tries again, when the driver refuses.
typedef struct {
    int group;
    uint64_t buffer_bytes;
    bool group_is_stated; // `group` is a kernel's own limit, and the driver has refused nothing
    bool has_stalled;     // a kernel has waited in vain for another group, so a form without waits is wanted
} Allowance;

struct Trial {
    const Benchmark *benchmark;
    const Request *request;
    Session *session;
    const OclDevice *device;
    Scope *scope;
    cl_command_queue queue;
    Result *result; // for notes and details
    void *state;

    // Set by the benchmark.
    Space space;
    SizeLimits limits;
    uint64_t bytes_per_item; // if its items make a working set,
    uint64_t working_set;    // or if that is the same at any size

    Traffic traffic; // if a plain pass over arrays, made natively, is its ceiling on a CPU

    bool may_copy_nothing; // it counts the bytes of a map or an unmap, so any rate is possible

    bool is_warm; // `prepare` has done what a warm-up would, so the first launch is a sample

    bool is_unverified; // its checks don't prove the answer, and a note says why

    double counted_mhz; // if its kernel has counted the clock

    // Set by the engine.
    Shape shape;
    int candidate;       // the index in the benchmark's shortlist, if it has one
    double launch_limit; // unless 0, a launch that takes more seconds than this may end with ERROR_STOPPED
    Size size;
    uint32_t first_seed;
    uint32_t seed; // one more for each launch, so `seed % n` never repeats in consecutive launches

    // The engine's own.
    Allowance allowance;
    uint64_t granted_bytes;
    double calibrated_seconds; // the quickest of the launches that found its size, or 0 if none did
    Samples early_samples;     // those of them that are as good as any later
    bool is_settled;           // the search is over, and has found the shape and the size
    bool needs_host_clock;     // in turns, the other side has no event times that it can use
    struct {
        Shape shape;
        int candidate;
        Size size; // 0 items until a launch has worked
    } last_good;
    Slicer slicer;

    GPtrArray *events; // NULL unless the queue gives event times
    cl_kernel timed_kernel;
    cl_ulong first_stamp, tick_nanoseconds;
    EventPace pace;
    struct Verifier *verifier;
};

Trial *trial_new(Session *session, const Benchmark *benchmark, const Request *request, Allowance allowance,
                 Result *result);
void trial_free(Trial *trial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trial, trial_free)

// The parameters' values. An absent one is no word, and 0.
bool trial_is(const Trial *trial, const char *parameter, const char *word);
double trial_number(const Trial *trial, const char *parameter);

// A parameter that is given to a benchmark without any of its own fixes the axis of that name. 0 if none
// does.
int trial_imposed(const Trial *trial, const char *axis);

// Whether the user or the driver has chosen a shape or ruled some out, or changed how they are compiled.
bool trial_is_constrained(const Trial *trial);

// The size of some part of the work: `least` when the effort asks for the least that verifies, and otherwise
// `full`. It is for amounts, such as bytes or iterations. Tiles, groups and code paths stay the same at any
// effort, so that the least work tests the programs that are timed.
uint64_t trial_sized(const Trial *trial, uint64_t least, uint64_t full);

// The value that was measured for one of the descriptor's prerequisites, or 0 if there is none.
double trial_prerequisite(const Trial *trial, const Benchmark *prerequisite);

// The beginning of the paths that --dump wants written, or NULL.
const char *trial_dump_prefix(const Trial *trial);

double trial_work(const Trial *trial);
bool trial_wants_events(const Trial *trial);

// The current shape's value on an axis.
int trial_axis(const Trial *trial, const char *name);

// Takes `value` to be the best on that axis, so that the quick search tries no other. A full search and a
// saved shape may still use any.
void trial_assume_best(Trial *trial, const char *axis, int value);

// The same for a value that was found on an H100. Any other device searches that axis.
void trial_best_on_h100(Trial *trial, const char *axis, int value);

// As trial_assume_best for every axis, with the value that it starts from.
void trial_assume_start_is_best(Trial *trial);

// The same on a CPU and on an H100, which the starting shapes were chosen on. Other GPUs search.
void trial_keep_proven_start(Trial *trial);

// How large each of that many buffers on the device and on the host may be: `wanted`, or less with a note.
uint64_t trial_grant(Trial *trial, uint64_t wanted, int on_device, int on_host);

// Pinned host memory for as long as the trial lasts. It may hold an earlier trial's data.
void *trial_pinned(Trial *trial, uint64_t bytes);

// A buffer for kernels whose work-items write one word each, and how many it has room for.
cl_mem trial_item_buffer(Trial *trial, uint64_t *most_items);

// Gives up the present shape, with an ERROR_SHAPE, if the device has less local memory than that. Call it
// before building, for some compilers refuse such a kernel.
void trial_need_local_memory(Trial *trial, uint64_t bytes);

// Gives up a group of that size, with an ERROR_GROUP, if the kernel's own limit is lower; or the shape, if
// the kernel needs more local memory than there is. trial_kernel does this for the shape's group.
void trial_need_room_for(Trial *trial, cl_kernel kernel, size_t group);

// For a kernel whose group isn't the shape's: `wanted`, halved until the device and the kernel allow it.
// Without a kernel, only the device is asked.
size_t trial_group_for(const Trial *trial, cl_kernel kernel, size_t wanted);

// A kernel of the benchmark's source, built with the shape's macros and `options`.
cl_kernel trial_kernel(Trial *trial, const char *name, const char *options, ...) G_GNUC_PRINTF(3, 4);

// The same, but built again from its binary once `rewrite` has changed that.
cl_kernel trial_rewritten_kernel(Trial *trial, const char *name, const char *options,
                                 void (*rewrite)(GString *binary));

// Enqueues a kernel as part of the timed work, in groups of the shape's size.
void trial_enqueue(Trial *trial, cl_kernel kernel, uint64_t items, const Argument *arguments);

// The same for a kernel that has a group size of its own.
void trial_enqueue_groups(Trial *trial, cl_kernel kernel, uint64_t groups, size_t group,
                          const Argument *arguments);

void trial_log(const Trial *trial, const char *format, ...) G_GNUC_PRINTF(2, 3);
