#include "os/console.h"

#include <glib.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <unistd.h>

static volatile sig_atomic_t stop_signal, was_typed;

bool console_is_terminal(FILE *stream) {
    return isatty(fileno(stream)) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

int console_columns(FILE *stream) {
    struct winsize size;
    return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

static void note_signal(int number) {
    if (!stop_signal)
        stop_signal = number;
}

static void note_sender(int number, siginfo_t *sender, G_GNUC_UNUSED void *context) {
    was_typed = sender->si_code == SI_KERNEL;
    note_signal(number);
}

bool console_signal_was_typed(void) {
    return was_typed;
}

void console_forget_signal(void) {
    stop_signal = 0;
}

void console_catch_signals(void) {
    const struct sigaction noting = {.sa_sigaction = note_sender, .sa_flags = SA_RESTART | SA_SIGINFO};
    sigaction(SIGINT, &noting, NULL);
    sigaction(SIGTERM, &noting, NULL);
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN) // nohup's choice stands
        sigaction(SIGHUP, &noting, NULL);
    // A write to a dead worker, or beyond a file size limit, then fails like any other.
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    (void)signal(SIGCHLD, SIG_DFL); // if inherited as ignored, how a worker ended would be lost
}

int console_caught_signal(void) {
    return stop_signal;
}

int console_stop_signal(void) {
    struct pollfd output = {.fd = STDOUT_FILENO};
    if (poll(&output, 1, 0) > 0 && (output.revents & POLLERR))
        note_signal(SIGPIPE);
    return stop_signal;
}
