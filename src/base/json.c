#include "base/json.h"

#include <stdlib.h>

json_t *json_text(const char *bytes) {
    g_autofree char *valid = g_utf8_make_valid(bytes, -1);
    return json_string(valid);
}

const char *json_get_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

double json_get_number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

char *json_to_text(const json_t *value, size_t flags) {
    // Fifteen digits print 53.2 as that, and a file that was written with them is read back unchanged.
    char *dumped = json_dumps(value, flags | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    char *text = g_strconcat(dumped, "\n", NULL);
    free(dumped);
    return text;
}

char *json_to_word(const json_t *value) {
    if (json_is_string(value))
        return g_strdup(json_string_value(value));
    return g_strchomp(json_to_text(value, JSON_COMPACT));
}

char *json_to_pairs(const json_t *object) {
    GString *out = g_string_new(NULL);
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)object, key, value) {
        g_autofree char *word = json_to_word(value);
        g_string_append_printf(out, "%s%s=%s", out->len ? " " : "", key, word);
    }
    return g_string_free(out, FALSE);
}
