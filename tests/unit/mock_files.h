// A temporary folder that stands in for /sys. GLib's own isolated folders leak, which LeakSanitizer reports.
#pragma once

#include <ftw.h>
#include <glib.h>
#include <stdio.h>

static char *mock_root;

static void put(const char *relative, const char *text) {
    g_autofree char *path = g_build_filename(mock_root, relative, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0700);
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status, G_GNUC_UNUSED int kind,
                        G_GNUC_UNUSED struct FTW *place) {
    return remove(path);
}

static int run_tests_on_mock_files(void) {
    mock_root = g_dir_make_tmp(NULL, NULL);
    const int status = g_test_run();
    nftw(mock_root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    g_free(mock_root);
    return status;
}
