#include "os/file.h"

#include "base/text.h"
#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool refuse(GError **error, const char *path, int cause) {
    return fail(error, ERROR_SYSTEM, "can't write %s: %s", path, g_strerror(cause));
}

// A pipe has no size to ask for, so the limit is held while reading too.
GString *file_read(const char *path, size_t most_bytes, GError **error) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    GStatBuf status;
    const bool is_known_too_large = g_stat(path, &status) == 0 && (size_t)status.st_size > most_bytes;
    g_autoptr(GString) text = g_string_new(NULL);
    FILE *file = g_fopen(path, "rb");
    char block[16384];
    for (size_t length; file && !is_known_too_large && text->len <= most_bytes &&
                        (length = fread(block, 1, sizeof block, file));)
        g_string_append_len(text, block, (gssize)length);
    const int cause = !file || ferror(file) ? errno : 0;
    if (file)
        (void)fclose(file);
    if (cause)
        fail(error, ERROR_INPUT, "%s", g_strerror(cause));
    else if (is_known_too_large || text->len > most_bytes)
        fail(error, ERROR_INPUT, "it is larger than %s, the limit for such a file",
             text_bytes(most_bytes).text);
    else {
        g_string_erase(text, 0,
                       g_str_has_prefix(text->str, byte_order_mark) ? (gssize)strlen(byte_order_mark) : 0);
        return g_steal_pointer(&text);
    }
    return NULL;
}

static int by_text(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *file_list(const char *folder, const char *ending) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *lower = g_ascii_strdown(name, -1);
        if (*name != '.' && g_str_has_suffix(lower, ending))
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    }
    g_ptr_array_sort(paths, by_text);
    return paths;
}

bool file_make_writable_folder(const char *folder, GError **error) {
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return fail(error, ERROR_SYSTEM, "can't create the folder %s: %s", folder, g_strerror(errno));
    g_autofree char *inside = g_build_filename(folder, "file", NULL);
    return file_check_writable(inside, error);
}

void file_remove_temporary_folder(char *folder) {
    if (!folder)
        return;
    g_autoptr(GPtrArray) paths = file_list(folder, "");
    for (unsigned i = 0; i < paths->len; i++)
        g_unlink(paths->pdata[i]);
    g_rmdir(folder);
    g_free(folder);
}

bool file_is_stream(const char *path) {
    struct stat file, own;
    if (stat(path, &file) != 0)
        return false;
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
        if (fstat(fd, &own) == 0 && own.st_dev == file.st_dev && own.st_ino == file.st_ino)
            return true;
    return !S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode);
}

static char *follow_links(const char *path) {
    g_autofree char *target = realpath(path, NULL);
    return g_strdup(target ? target : path);
}

bool file_check_writable(const char *path, GError **error) {
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return refuse(error, path, EISDIR);
    if (access(path, W_OK) != 0 && errno != ENOENT)
        return refuse(error, path, errno);
    if (file_is_stream(path))
        return true;
    // Replacing a file takes a new one beside it, and a disk with room.
    g_autofree char *target = follow_links(path);
    g_autofree char *probe = g_strconcat(target, ".XXXXXX", NULL);
    const int fd = g_mkstemp(probe);
    if (fd < 0)
        return refuse(error, path, errno);
    const int cause = write(fd, "\n", 1) == 1 ? 0 : errno;
    close(fd);
    g_unlink(probe);
    return cause == 0 || refuse(error, path, cause);
}

static bool append_to_stream(const char *path, const char *text, GError **error) {
    FILE *stream = fopen(path, "a");
    if (!stream)
        return refuse(error, path, errno);
    const bool written = fputs(text, stream) >= 0;
    return (fclose(stream) == 0 && written) || refuse(error, path, errno);
}

bool file_write(const char *path, const char *text, GError **error) {
    if (file_is_stream(path))
        return append_to_stream(path, text, error);
    g_autofree char *target = follow_links(path);
    struct stat old;
    const int mode = stat(target, &old) == 0 ? (int)(old.st_mode & 0777) : 0666;
    g_autoptr(GError) cause = NULL;
    if (g_file_set_contents_full(target, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, mode, &cause))
        return true;
    // GLib's message names its temporary file, and ends with the system's reason.
    const char *reason = g_strrstr(cause->message, ": ");
    return fail(error, ERROR_SYSTEM, "can't write %s: %s", path, reason ? reason + 2 : cause->message);
}
