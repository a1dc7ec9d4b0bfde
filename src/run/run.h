// Measuring every case on every device, into a document.
#pragma once

#include "result/document.h"
#include "run/discovery.h"
#include "run/plan.h"

typedef struct {
    bool tiny, exhaustive, brief;
    double deadline; // by host_now(); 0 for none
    const char *build_options, *dump_folder, *binary_folder;
    const json_t *shapes_from; // a saved document, or NULL
} RunOptions;

// What the command line is told as the run goes on.
typedef struct {
    void (*starting)(void *data, const json_t *device, const char *label, unsigned index, unsigned count);
    bool (*document_grew)(void *data); // false stops the run
    void (*device_done)(void *data, const json_t *device);
    void *data;
} RunObserver;

// False if the run was stopped, by a signal or by the observer, which may be NULL.
bool run_measure(Supervisor *supervisor, const GPtrArray *targets, const GArray *cases,
                 const RunOptions *options, const RunObserver *observer, json_t *document);
