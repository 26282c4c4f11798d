#include "support/test.h"

#include "base/memory.h"
#include "platform/files.h"
#include "platform/number.h"
#include "platform/pool.h"
#include "platform/system.h"
#include "platform/text.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef _WIN32
#include <sys/stat.h>
#endif

static bool parses(const char *text, double *out) { return number_parse(text, strlen(text), out); }

static void numbers_read_as_strtod_reads_them(void **state) {
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        seed = seed * 6364136223846793005U + 1442695040888963407U;
        char text[64];
        double value = ((double)(seed >> 11) - 4e15) / pow(10, i % 19), got;
        snprintf(text, sizeof text, i % 5 ? "%.*f" : "%.*e", i % 13, value);
        assert_true(parses(text, &got));
        assert_true(got == strtod(text, NULL));
        assert_true(parses(number_format(value, text), &got) && got == value);
    }
}

static void what_is_not_a_finite_number_is_refused(void **state) {
    const char *bad[] = {"",    "-",   ".",    "1,5", "1.2.3", "1e", "1e999",
                         "nan", "inf", "0x10", " 1",  "1 ",    "--1"};
    double value;
    for (size_t i = 0; i < COUNT_OF(bad); i++) assert_false(parses(bad[i], &value));
    int64_t whole;
    assert_true(number_parse_integer("-9223372036854775808", 20, &whole) && whole == INT64_MIN);
    assert_true(number_parse_integer("9223372036854775807", 19, &whole) && whole == INT64_MAX);
    assert_false(number_parse_integer("9223372036854775808", 19, &whole));
    assert_false(number_parse_integer("1.0", 3, &whole));
}

static void a_decimal_comma_locale_changes_nothing_and_is_kept(void **state) {
    test_use_decimal_comma();
    double value;
    char number[NUMBER_TEXT_SIZE];
    text_buffer text = {0};
    assert_true(parses("1.5e1", &value) && value == 15);
    assert_string_equal(number_format(0.1, number), "0.1");
    text_format(&text, "%.2f%300s", 2.5, "");
    assert_int_equal(text.length, 304);
    text_cut(&text, 4);
    assert_string_equal(text_string(&text), "2.50");
    text_free(&text);
    snprintf(number, sizeof number, "%.1f", 2.5);
    setlocale(LC_ALL, "C");
    assert_string_equal(number, "2,5");
}

static void assert_new_path(char *path, const char *wanted) {
    assert_string_equal(path, wanted);
    memory_free(NULL, path);
}

static void paths_join_and_split(void **state) {
    assert_new_path(file_join(NULL, "a/", "b"), "a/b");
    assert_new_path(file_join(NULL, ".", "b"), "b");
    assert_new_path(file_join(NULL, "a", "/b"), "/b");
    assert_new_path(file_beside(NULL, "a/b.tmx", "../c.tsx"), "a/../c.tsx");
    assert_new_path(file_folder(NULL, "b.tmx"), ".");
    assert_new_path(file_folder(NULL, "/b.tmx"), "/");
    assert_string_equal(file_extension("a.b/c"), "");
    assert_string_equal(file_extension("a/b.c.TMX"), ".TMX");
}

static void a_tidy_path_has_no_step_that_leads_nowhere(void **state) {
    const char *cases[][2] = {{"a/../b", "b"},
                              {"./a//./b", "a/b"},
                              {"a/b/../../../c", "../c"},
                              {"../../a/../b", "../../b"},
                              {"/a/../b", "/b"},
                              {"//host/a/../b", "//host/b"},
                              {"..a/.b/c..", "..a/.b/c.."},
                              {"a/..", ""}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *path = memory_copy_span(NULL, cases[i][0], strlen(cases[i][0]));
        file_tidy(path);
        assert_new_path(path, cases[i][1]);
    }
}

static void only_a_plain_file_within_the_limit_is_read(void **state) {
    skulk_bytes bytes;
    skulk_error error;
    const char *path = test_scratch_file("five", "12345");
    assert_int_equal(file_read(NULL, NULL, path, 5, &bytes, &error), SKULK_OK);
    assert_string_equal(bytes.data, "12345");
    skulk_bytes_free(&bytes);
    assert_int_equal(file_read(NULL, NULL, path, 4, &bytes, &error), SKULK_LIMIT);
    assert_int_equal(file_read(NULL, NULL, test_scratch("none"), 9, &bytes, &error), SKULK_NOT_FOUND);
    assert_int_equal(file_read(NULL, NULL, test_scratch(""), 9, &bytes, &error), SKULK_IO);
    assert_contains(error.message, "is a folder");
#ifndef _WIN32
    mkfifo(test_scratch("pipe"), 0600);
    assert_int_equal(file_read(NULL, NULL, test_scratch("pipe"), 9, &bytes, &error), SKULK_IO);
    assert_contains(error.message, "is a pipe");
#endif
}

static void count_job(void *context, uint32_t index) { ((int *)context)[index]++; }

static void a_pool_runs_each_job_once_whether_its_threads_are_awake_or_asleep(void **state) {
    skulk_jobs jobs;
    int runs[4] = {0};
    assert_int_equal(thread_pool_start(NULL, 4, &jobs, NULL), SKULK_OK);
    for (int batch = 1; batch <= 5000; batch++) {
        if (batch % 500 == 0) system_sleep(0.003);
        jobs.run(jobs.user, count_job, runs, 4);
        for (int i = 0; i < 4; i++) assert_int_equal(runs[i], batch);
    }
    thread_pool_stop(&jobs);
}

static void a_pool_that_runs_out_of_memory_leaves_nothing_behind(void **state) {
    for (test_heap heap = {.fail_at = 1};; heap = (test_heap){.fail_at = heap.fail_at + 1}) {
        skulk_allocator allocator = test_heap_allocator(&heap);
        skulk_jobs jobs;
        skulk_status status = thread_pool_start(&allocator, 3, &jobs, NULL);
        thread_pool_stop(&jobs);
        assert_int_equal(heap.blocks, 0);
        assert_int_equal(status, heap.requests < heap.fail_at ? SKULK_OK : SKULK_NO_MEMORY);
        if (status == SKULK_OK) break;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_read_as_strtod_reads_them),
        cmocka_unit_test(what_is_not_a_finite_number_is_refused),
        cmocka_unit_test(a_decimal_comma_locale_changes_nothing_and_is_kept),
        cmocka_unit_test(paths_join_and_split),
        cmocka_unit_test(a_tidy_path_has_no_step_that_leads_nowhere),
        cmocka_unit_test(only_a_plain_file_within_the_limit_is_read),
        cmocka_unit_test(a_pool_runs_each_job_once_whether_its_threads_are_awake_or_asleep),
        cmocka_unit_test(a_pool_that_runs_out_of_memory_leaves_nothing_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
