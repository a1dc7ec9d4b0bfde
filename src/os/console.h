// The standard streams, and the signals that ask a run to stop.
#pragma once

#include <stdbool.h>
#include <stdio.h>

// Whether `stream` is a terminal that understands escape codes.
bool console_is_terminal(FILE *stream);

// The width of the terminal behind `stream`, or 80.
int console_columns(FILE *stream);

// From here on Ctrl-C, SIGTERM, a hang-up and a closed pipe are noted instead of ending the process.
void console_catch_signals(void);

// The signal that asked the run to stop, or 0. SIGPIPE once nobody reads standard output any more.
int console_stop_signal(void);

// The same, without looking at standard output again: a reader may leave once it has read everything.
int console_caught_signal(void);

// Whether that signal came from the terminal, which sends it to a child in the same group too.
bool console_signal_was_typed(void);

// For a signal that has been dealt with.
void console_forget_signal(void);
