#include "hardware/reading.h"

#include "base/text.h"
#include <math.h>

static const char *const throttle_names[] = {"power cap", "temperature", "hardware slowdown",
                                             "clock setting"};

static GStrv names_of(unsigned throttles) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (size_t bit = 0; bit < G_N_ELEMENTS(throttle_names); bit++)
        if (throttles >> bit & 1)
            g_strv_builder_add(names, throttle_names[bit]);
    return g_strv_builder_end(names);
}

static void set_if_known(json_t *object, const char *key, double value) {
    if (value > 0)
        json_object_set_new(object, key, json_real(round(10 * value) / 10));
}

void reading_describe(Reading reading, json_t *object) {
    set_if_known(object, "clock_mhz", reading.clock_mhz);
    set_if_known(object, "temperature_c", reading.temperature_c);
    set_if_known(object, "watts", reading.watts);
    if (!reading.throttles)
        return;
    g_auto(GStrv) names = names_of(reading.throttles);
    json_t *list = json_array();
    for (char **name = names; *name; name++)
        json_array_append_new(list, json_string(*name));
    json_object_set_new(object, "throttle", list);
}

char *reading_explain_shortfall(Reading reading, double full_mhz) {
    if (reading.clock_mhz <= 0 || reading.clock_mhz > 0.98 * full_mhz)
        return NULL;
    g_auto(GStrv) names = names_of(reading.throttles);
    g_autofree char *causes = g_strjoinv(", ", names);
    return g_strdup_printf("throttling (%s) held the clock at %s MHz, %.0f%% below the ceiling's",
                           *causes ? causes : "the driver names no cause",
                           text_figure(reading.clock_mhz).text, 100 * (1 - reading.clock_mhz / full_mhz));
}
