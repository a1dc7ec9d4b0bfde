// Conveniences over Jansson.
#pragma once

#include <glib.h>
#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

// A JSON string from any bytes. Jansson refuses invalid UTF-8, which drivers and file names may hold.
json_t *json_text(const char *bytes);

// A member's value; "" or 0 where it is absent or of another type.
const char *json_get_text(const json_t *object, const char *key);
double json_get_number(const json_t *object, const char *key);

// A string as it is, and anything else as JSON.
char *json_to_word(const json_t *value);

// An object as "key=value key=value".
char *json_to_pairs(const json_t *object);

// `flags` are json_dumps's. The text ends with a newline.
char *json_to_text(const json_t *value, size_t flags);
