// The programs that `cldyno ab` compares two set-ups on.
#pragma once

#include "trace/metric.h"

typedef struct {
    char *name, *directory;
    char **command;
    GPtrArray *metrics;
} Program;

// These return an array of Programs. `metrics` are the values of --metric, or NULL.
GPtrArray *suite_of_command(char *const *command, char *const *metrics, GError **error);
GPtrArray *suite_load(const char *path, GError **error);
