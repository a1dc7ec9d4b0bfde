#include "base/text.h"

static void assert_text(ShortText text, const char *expected) {
    g_assert_cmpstr(text.text, ==, expected);
}

static void test_figures(void) {
    assert_text(text_figure(66350.4), "66,350");
    assert_text(text_figure(999.96), "1,000");
    assert_text(text_figure(53.24), "53.2");
    assert_text(text_figure(7.031), "7.03");
    assert_text(text_figure(0.00123), "0.00123");
    assert_text(text_count(UINT64_MAX), "18,446,744,073,709,551,615");
    assert_text(text_bytes(48 * KIB), "48 KiB");
    assert_text(text_bytes(1536 * MIB), "1.50 GiB");
}

static void test_any_bytes_become_printable(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    for (int i = 0; i < 5000; i++) {
        char bytes[12] = {0};
        for (size_t at = 0; at + 1 < sizeof bytes; at++)
            bytes[at] = (char)g_rand_int_range(random, 1, 256);
        g_autofree char *text = text_printable(bytes);
        g_assert_true(g_utf8_validate(text, -1, NULL));
        for (const char *at = text; *at; at = g_utf8_next_char(at))
            g_assert_false(g_unichar_iscntrl(g_utf8_get_char(at)));
    }
}

static void test_nearest(void) {
    const char *const names[] = {"memory", "compute.fp64", "compute.fp32", NULL};
    g_assert_cmpstr(text_nearest("memroy", names), ==, "memory");
    g_assert_cmpstr(text_nearest("fp32", names), ==, "compute.fp32");
    g_assert_cmpstr(text_nearest("Compute.FP46", names), ==, "compute.fp64");
}

int main(int count, char **arguments) {
    g_test_init(&count, &arguments, NULL);
    g_test_add_func("/text/figures", test_figures);
    g_test_add_func("/text/printable", test_any_bytes_become_printable);
    g_test_add_func("/text/nearest", test_nearest);
    return g_test_run();
}
