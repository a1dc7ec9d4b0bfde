// Writing files so that an existing one is never left half written.
#pragma once

#include "base/error.h"

// A device, a pipe or one of this process's own streams: it takes text once, and can't be replaced.
bool file_is_stream(const char *path);

// Whether file_write would be allowed to. It changes nothing.
bool file_check_writable(const char *path, GError **error);

// Replaces a file in one step, through symbolic links and keeping its mode; appends to a stream.
bool file_write(const char *path, const char *text, GError **error);
