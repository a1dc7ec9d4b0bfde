// Prints the median and its interval for each line of numbers on standard input, for SciPy to judge.
#include "stats/summary.h"
#include <glib.h>
#include <stdio.h>

int main(void) {
    g_autofree char *line = NULL;
    for (size_t room = 0; getline(&line, &room, stdin) > 0;) {
        g_auto(GStrv) words = g_strsplit(g_strstrip(line), " ", -1);
        const size_t count = g_strv_length(words);
        g_autofree double *samples = g_new(double, count);
        for (size_t i = 0; i < count; i++)
            samples[i] = g_ascii_strtod(words[i], NULL);
        const Summary summary = summarise(samples, count);
        printf("%.17g %.17g %.17g\n", summary.median, summary.low, summary.high);
    }
    return 0;
}
