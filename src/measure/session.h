// One device, opened for measuring.
#pragma once

#include "hardware/ceiling.h"
#include "hardware/possible.h"
#include "measure/kernels.h"
#include "measure/pinned.h"
#include "model/result.h"
#include "os/host.h"
#include "os/sensors.h"

// What a process that measures in turns tells after each.
typedef struct {
    MaybeReal value; // Of the latest sample, if there has been any.
    bool by_host;    // The samples so far would be timed by the host's clock.
} Turn;

typedef struct {
    OclDevice *device;
    Scope *scope; // owns the context; its error is why the device couldn't be opened
    Hardware hardware;
    HostLimits host_limits;
    Nvml *nvml;
    Sensors *sensors;
    Kernels *kernels;
    const void *kernels_owner;
    Kernels *checking_kernels;   // the engine's own, which last as long as the session
    bool checks_on_host;         // because the compiler refused those
    PinnedStore *pinned;         // NULL until a trial wants it
    GData *kept;                 // what benchmarks keep from one result to the next, under names of their own
    unsigned utilisation_before; // percent, before this process gave the GPU any work
    uint32_t next_seed;
    void (*log)(const char *line, void *data); // This takes the lines for --verbose, unless it is NULL.
    // This is told of a shape that the search could do without before it is tried, and of "" afterwards.
    void (*announce_shape)(const char *name, void *data);
    // This is shown a result that isn't finished, whenever it holds something that a crash mustn't lose.
    void (*show_progress)(const Result *result, void *data);
    // This is as session_await_turn.
    bool (*await_turn)(Turn *turn, void *data);
    void *listener; // the `data` of all four
    bool has_probed_cache, cache_is_cold;
    bool lacked_memory; // That is why the last result has no figure.
    Texts warnings;     // wrong answers that belong to no result, until the worker passes them on
} Session;

// It corrects the device's ptx_capability, and sets its finishes_early. `earlier` is NULL, or the device as
// an earlier process of this run found it, which spares the wait for an idle GPU and the measuring of its
// clock.
Session *session_open(OclDevice *device, const Device *earlier);
void session_close(Session *session);

// The kernels kept for `benchmark`. Any other benchmark's are released.
Kernels *session_kernels(Session *session, const void *benchmark);

// After a build: finds out, once, whether the driver has a cache that would have made it much quicker.
void session_probe_cache(Session *session, const CompiledProgram *build);

void session_show_progress(const Session *session, const Result *result);

// Leaves the device to another process, and returns whether a further sample is wanted. If not, `by_host`
// then says whether either process needs the host's clock.
bool session_await_turn(const Session *session, Turn *turn);

// Brings the hardware's memory bus and link up to date. An idle card may narrow its link, or hide its files.
void session_read_board(Session *session);

typedef struct {
    Reading counters;
    double time;
} SensorMark;

// What a card only counts, such as energy, is read as the change since a mark. Reading moves the mark on.
SensorMark session_mark_sensors(const Session *session);
Reading session_read_sensors(const Session *session, SensorMark *mark);

// Whether the driver can still move a word to the device and back. After a GPU reset it may not.
bool session_is_alive(const Session *session);

// After the driver has refused a launch of that many groups: whether their number was the cause. If so,
// launches are made in parts from now on, and all that was built or kept is released, for it must be built
// for that.
bool session_learn_group_count(Session *session, uint64_t groups);

// A sentence about other programs' work on the device since `before`, or NULL if there was none to speak of.
char *session_other_work(const Session *session, ProcessorTime before);
