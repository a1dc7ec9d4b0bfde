#include "report/csv.h"
#include "report/table.h"
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

static json_t *small_document(void) {
    json_t *document = document_new((char *const[]){"cldyno", "\xFF", NULL});
    g_autoptr(json_t) facts = json_pack("{ss ss}", "id", "0:0", "name", "Gerät \033[31m");
    g_autoptr(json_t) params = json_pack("{ss}", "host", "pinned");
    json_t *results = json_object_get(document_add_device(document, facts), "results");
    json_t *good = result_new("transfer.write", 1, params, UNIT_GBPS);
    result_set_samples(good, (const double[]){53.25, 53.5, 53.0, 52.75, 53.5, 53.125, 53.375}, 7);
    result_set_ceiling(good, 63.015, "a link", false);
    result_add_note(good, "a note");
    json_array_append_new(results, good);
    json_t *bad = result_new("ilp", 1, params, UNIT_US);
    result_set_reason(bad, STATUS_FAILED, "first line\nsecond line");
    json_array_append_new(results, bad);
    for (int point = 0; point < 15; point++) { // two points for a table, and the rest for a chart
        g_autoptr(json_t) size = json_pack("{si}", "bytes", 512 << point);
        json_array_append_new(results,
                              json_pack("{ss sO ss ss si}", "id", point < 2 ? "a.b" : "c.d", "params", size,
                                        "status", "ok", "unit", "ns", "value", point));
    }
    result_set_detail(good, "timeline",
                      json_pack("[{si s[s]} {si}]", "value", 1, "throttle", "heat", "value", 2));
    json_object_set_new(json_array_get(json_object_get(document, "devices"), 0), "findings",
                        json_pack("[{ss ss}]", "id", "c.e", "text", "found"));
    return document;
}

static json_t *load_text(const char *text, size_t length, GError **error) {
    g_autofree char *path = NULL;
    const int fd = g_file_open_tmp(NULL, &path, NULL);
    g_assert_cmpint(write(fd, text, length), ==, (gssize)length);
    close(fd);
    json_t *document = document_load(path, error);
    g_unlink(path);
    return document;
}

static void test_a_document_survives_saving(void) {
    g_autoptr(json_t) document = small_document();
    g_autofree char *text = document_to_json(document);
    g_autoptr(json_t) loaded = load_text(text, strlen(text), NULL);
    g_assert_true(json_equal(document, loaded));
}

static void test_a_cut_anywhere_is_called_truncated(void) {
    g_autoptr(json_t) document = small_document();
    g_autofree char *text = document_to_json(document);
    for (size_t length = 1; length + 1 < strlen(text); length++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(load_text(text, length, &error));
        if (!strstr(error->message, "truncated"))
            g_error("cut at %zu: %s", length, error->message);
    }
}

// Puts `value` in place of the `*countdown`th value inside `node`.
static void replace_value(json_t *node, int *countdown, json_t *value) { // NOLINT(misc-no-recursion)
    const char *key;
    size_t index;
    json_t *child;
    json_object_foreach (node, key, child) {
        if ((*countdown)-- == 0)
            json_object_set(node, key, value);
        else
            replace_value(child, countdown, value);
    }
    json_array_foreach (node, index, child) {
        if ((*countdown)-- == 0)
            json_array_set(node, index, value);
        else
            replace_value(child, countdown, value);
    }
}

static bool is_refused_or_shown_safely(const json_t *document) {
    g_autofree char *text = document_to_json(document);
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) loaded = load_text(text, strlen(text), &error);
    if (!loaded)
        return g_str_has_prefix(error->message, "can't read ");
    g_autofree char *table = table_render(loaded, (Style){.unicode = true}), *csv = csv_render(loaded);
    return g_utf8_validate(table, -1, NULL) && !strchr(table, '\033') && !strchr(csv, '\033');
}

static void test_any_value_may_be_anything(void) {
    g_autoptr(json_t) values =
        json_loads("[null, true, -1, 0, 1e308, 1e-308, \"\", \".\", \"é\\u001b%s\\n\", [], {}]", 0, NULL);
    for (int place = 0, left = -1; left < 0; place++) {
        for (size_t v = 0; v < json_array_size(values); v++) {
            g_autoptr(json_t) document = small_document();
            left = place;
            replace_value(document, &left, json_array_get(values, v));
            g_assert_true(is_refused_or_shown_safely(document));
        }
    }
}

static void test_a_wide_interval_is_noisy(void) {
    g_autoptr(json_t) params = json_object();
    g_autoptr(json_t) result = result_new("a.b", 1, params, UNIT_MS);
    result_set_samples(result, (const double[]){100, 101, 102, 99, 98, 100}, 6);
    g_assert_true(json_is_false(json_object_get(result, "noisy")));
    result_set_samples(result, (const double[]){100, 101, 110, 99, 98, 100}, 6);
    g_assert_true(json_is_true(json_object_get(result, "noisy")));
}

int main(int count, char **arguments) {
    g_test_init(&count, &arguments, NULL);
    g_test_add_func("/document/round-trip", test_a_document_survives_saving);
    g_test_add_func("/document/truncated", test_a_cut_anywhere_is_called_truncated);
    g_test_add_func("/document/mutated", test_any_value_may_be_anything);
    g_test_add_func("/document/noisy", test_a_wide_interval_is_noisy);
    return g_test_run();
}
