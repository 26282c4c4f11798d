// Files that Skulk writes appear whole or not at all.
#define _GNU_SOURCE

#include "support/test.h"

#include "base/memory.h"
#include "platform/files.h"
#include "platform/system.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#ifndef _WIN32
#include <sys/resource.h>
#include <sys/wait.h>
#endif

static char folder[1024];

static int make_folder(void **state) {
    static int count;
    snprintf(folder, sizeof folder, "%s %d/é", test_scratch("written"), ++count);
    return system_make_folder(folder, NULL) != SKULK_OK;
}

/// Lasts for the next three calls.
static const char *at(const char *name) {
    static char paths[4][2048];
    static unsigned next;
    char *path = paths[next++ % 4];
    snprintf(path, sizeof paths[0], "%s/%s", folder, name);
    return path;
}

static skulk_status put(const char *path, const char *text) {
    return system_write_file(path, text, strlen(text), NULL);
}

static void assert_holds(const char *path, const char *text) {
    skulk_bytes bytes;
    assert_int_equal(file_read(NULL, NULL, path, 99, &bytes, NULL), SKULK_OK);
    assert_string_equal(bytes.data, text);
    skulk_bytes_free(&bytes);
}

static bool count_name(void *user, const char *name) { return ++*(int *)user; }

static int names_in_folder(void) {
    int names = 0;
    assert_int_equal(system_list_folder(folder, count_name, &names, NULL), SKULK_OK);
    return names;
}

static void a_file_is_replaced_and_its_stamp_changes(void **state) {
    assert_int_equal(put(at("save"), "older"), SKULK_OK);
    file_stamp before = system_stamp(at("save"));
    assert_int_equal(put(at("save"), "new"), SKULK_OK);
    assert_holds(at("save"), "new");
    assert_false(file_stamps_equal(before, system_stamp(at("save"))));
    assert_int_equal(names_in_folder(), 1);
}

static void a_folder_or_a_missing_one_is_refused_and_nothing_is_left(void **state) {
    skulk_error error;
    assert_int_equal(system_make_folder(at("inner"), NULL), SKULK_OK);
    assert_int_equal(put(at("inner"), "text"), SKULK_IO);
    assert_int_equal(system_write_file(at("none/save"), "text", 4, &error), SKULK_IO);
    assert_contains(error.message, "none/save: cannot be written: ");
    assert_int_equal(names_in_folder(), 1);
}

#ifdef _WIN32

static void a_device_is_written_in_place(void **state) { assert_int_equal(put("NUL", "text"), SKULK_OK); }

#else

static void a_device_is_written_in_place(void **state) {
    assert_int_equal(mkfifo(at("pipe"), 0600), 0);
    FILE *pipe = fopen(at("pipe"), "r+");
    char line[8];
    assert_int_equal(put(at("pipe"), "text\n"), SKULK_OK);
    assert_string_equal(fgets(line, sizeof line, pipe), "text\n");
    fclose(pipe);
}

/// Runs `job` in a child, and gives how that ended, as `wait` does.
static int in_child(int (*job)(void)) {
    pid_t child = fork();
    if (child == 0) _exit(job());
    int ending;
    assert_int_equal(waitpid(child, &ending, 0), child);
    return ending;
}

/// The disk takes four bytes of a file, and then `when_full` is called.
static skulk_status overfill(const char *name, void (*when_full)(int), skulk_error *error) {
    signal(SIGXFSZ, when_full);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, 4});
    return system_write_file(at(name), "much longer", 11, error);
}

static int meet_a_full_disk(void) {
    skulk_error error;
    return overfill("save", SIG_IGN, NULL) != SKULK_IO || overfill("first", SIG_IGN, &error) != SKULK_IO ||
           !strstr(error.message, "first: cannot be written: File too large");
}

static void a_full_disk_leaves_the_old_file_and_no_other(void **state) {
    assert_int_equal(put(at("save"), "old"), SKULK_OK);
    assert_int_equal(in_child(meet_a_full_disk), 0);
    assert_holds(at("save"), "old");
    assert_int_equal(names_in_folder(), 1);
}

static void die(int signal) { raise(SIGKILL); }
static int be_killed_halfway(void) { return (int)overfill("save", die, NULL); }

static void a_kill_in_the_middle_of_a_write_leaves_the_old_file(void **state) {
    assert_int_equal(put(at("save"), "old"), SKULK_OK);
    int ending = in_child(be_killed_halfway);
    assert_true(WIFSIGNALED(ending) && WTERMSIG(ending) == SIGKILL);
    assert_holds(at("save"), "old");
#ifdef O_TMPFILE
    int nameless = open(folder, O_WRONLY | O_TMPFILE, 0600);
    if (nameless >= 0 && close(nameless) == 0) assert_int_equal(names_in_folder(), 1);
#endif
    assert_int_equal(put(at("save"), "new"), SKULK_OK);
    assert_holds(at("save"), "new");
}

static void a_draft_left_by_another_process_is_neither_used_nor_in_the_way(void **state) {
    char name[64];
    snprintf(name, sizeof name, ".skulk-%ld-0.tmp", (long)getpid());
    assert_int_equal(put(at("draft"), "theirs"), SKULK_OK);
    assert_int_equal(rename(at("draft"), at(name)), 0);
    assert_int_equal(put(at("save"), "ours"), SKULK_OK);
    assert_holds(at("save"), "ours");
    assert_holds(at(name), "theirs");
}

static void a_link_stays_a_link_and_the_file_keeps_its_permissions(void **state) {
    struct stat about;
    assert_int_equal(symlink("save", at("near")), 0);
    assert_int_equal(symlink(at("near"), at("far")), 0);
    assert_int_equal(put(at("far"), "first"), SKULK_OK);
    assert_holds(at("save"), "first");
    assert_int_equal(chmod(at("save"), 0640), 0);
    assert_int_equal(put(at("near"), "second"), SKULK_OK);
    assert_holds(at("save"), "second");
    assert_true(lstat(at("save"), &about) == 0 && (about.st_mode & 0777) == 0640);

    assert_int_equal(symlink("loop", at("loop")), 0);
    assert_int_equal(put(at("loop"), "text"), SKULK_IO);
    assert_int_equal(names_in_folder(), 4);
}

static void the_longest_name_that_a_disk_takes_can_be_written(void **state) {
    char name[256] = "";
    memset(name, 'n', 255);
    assert_int_equal(put(at(name), "text"), SKULK_OK);
    assert_holds(at(name), "text");
}

static int write_as_a_plain_user(void) {
    enum { NOBODY = 65534 };
    if (chdir(folder) != 0 || (getuid() == 0 && setuid(NOBODY) != 0)) return 2;
    return put("open", "new") != SKULK_OK || put("locked", "new") != SKULK_IO;
}

static void a_read_only_file_is_not_replaced(void **state) {
    assert_int_equal(put(at("locked"), "old"), SKULK_OK);
    assert_true(chmod(at("locked"), 0444) == 0 && chmod(folder, 0777) == 0);
    assert_int_equal(in_child(write_as_a_plain_user), 0);
    assert_holds(at("locked"), "old");
}

static int add_to_the_log(void) {
    return !freopen(at("log"), "a", stdout) || put("/dev/fd/1", "second ") != SKULK_OK ||
           write(STDOUT_FILENO, "third", 5) != 5;
}

static void standard_output_that_goes_to_a_file_is_added_to(void **state) {
    assert_int_equal(put(at("log"), "first "), SKULK_OK);
    fflush(stdout);
    assert_int_equal(in_child(add_to_the_log), 0);
    assert_holds(at("log"), "first second third");
}

#endif

#define folder_test(name) cmocka_unit_test_setup(name, make_folder)

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(a_file_is_replaced_and_its_stamp_changes),
        folder_test(a_folder_or_a_missing_one_is_refused_and_nothing_is_left),
        folder_test(a_device_is_written_in_place),
#ifndef _WIN32
        folder_test(a_full_disk_leaves_the_old_file_and_no_other),
        folder_test(a_kill_in_the_middle_of_a_write_leaves_the_old_file),
        folder_test(a_draft_left_by_another_process_is_neither_used_nor_in_the_way),
        folder_test(a_link_stays_a_link_and_the_file_keeps_its_permissions),
        folder_test(the_longest_name_that_a_disk_takes_can_be_written),
        folder_test(a_read_only_file_is_not_replaced),
        folder_test(standard_output_that_goes_to_a_file_is_added_to),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
