// What a device's sweeps add up to: its cache levels, ridge points and the like.
#pragma once

#include "base/json.h"

// An array of objects, each with an "id" whose family is that of its results, a "text", and its figures.
json_t *findings_of(const json_t *device);

// Each of these appends to `findings` what its results allow.
void findings_of_caches(const json_t *device, json_t *findings);
void findings_of_ilp(const json_t *device, json_t *findings);

// Takes over `figures`.
void findings_add(json_t *findings, const char *id, json_t *figures, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
