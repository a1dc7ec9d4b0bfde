// `cldyno ab`: two set-ups take turns, each turn a fresh process, until every verdict is in or time is up.
#pragma once

#include "analysis/compare.h"

// What differs between the sides. NULL for nothing.
typedef struct {
    char **environment, **devices;
    char *build_options;
} Setup;

// What is put through its paces: benchmarks, or other people's programs.
typedef struct {
    // Adds to `run`, a new document, one observation of what `comparison` hasn't decided. Round 0 is for
    // tuning or warming up, and has no `comparison`.
    bool (*observe)(void *self, Side side, int round, const json_t *comparison, json_t *run, GError **error);
    void *self;
} Observer;

typedef struct {
    const Setup *setups; // by side
    CompareOptions compare;
    double deadline; // by host_now()
    void (*starting)(void *data, Side side, int round, size_t undecided);
    bool (*round_done)(void *data); // false stops the experiment
    void *data;
} Experiment;

// Fills `document` with the rounds and their comparison. After an error it has those that were finished.
bool experiment_run(const Experiment *experiment, Observer observer, json_t *document, GError **error);

// Whether more rounds could settle this entry of a comparison.
bool experiment_is_undecided(const json_t *entry);

// "a" or "b".
const char *experiment_side_letter(Side side);
