// Finding the devices, even beside a broken driver, and picking those that the user asked for.
#pragma once

#include "run/supervisor.h"

typedef struct {
    json_t *facts; // as the document has them, with the id
    json_t *at;    // its platform's index and its own, in a worker that loads `driver`
    char *driver;  // the library to load alone, or NULL for all
} Target;

// The Targets that any of `choices` (the values of -d; NULL for all) picks: at least one, or an error.
// What is wrong with other drivers is added to `warnings`.
GPtrArray *discover_targets(Supervisor *supervisor, char *const *choices, json_t *warnings, GError **error);
