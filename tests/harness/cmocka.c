// As much of cmocka's library as the tests use, for the platforms that Debian does not build it for.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

enum { PASSED, FAILED, SKIPPED };

static jmp_buf test_end;

void print_message(const char *const format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
}

void print_error(const char *const format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
}

void _skip(const char *const file, const int line) { longjmp(test_end, SKIPPED); }
void _fail(const char *const file, const int line) { _assert_true(0, "failed", file, line); }

void _assert_true(const LargestIntegralType result, const char *const expression, const char *const file,
                  const int line) {
    if (result) return;
    printf("# %s:%d: %s\n", file, line, expression);
    longjmp(test_end, FAILED);
}

void _assert_int_equal(const LargestIntegralType a, const LargestIntegralType b, const char *const file,
                       const int line) {
    if (a != b) printf("# %.17g is not %.17g\n", (double)a, (double)b);
    _assert_true(a == b, "the integers differ", file, line);
}

void _assert_int_not_equal(const LargestIntegralType a, const LargestIntegralType b, const char *const file,
                           const int line) {
    _assert_true(a != b, "the integers are equal", file, line);
}

void _assert_in_range(const LargestIntegralType value, const LargestIntegralType minimum,
                      const LargestIntegralType maximum, const char *const file, const int line) {
    _assert_true(value >= minimum && value <= maximum, "out of range", file, line);
}

void _assert_float_equal(const float a, const float n, const float epsilon, const char *const file,
                         const int line) {
    _assert_true(a - n <= epsilon && n - a <= epsilon, "the numbers differ", file, line);
}

void _assert_string_equal(const char *const a, const char *const b, const char *const file, const int line) {
    if (strcmp(a, b) != 0) printf("# \"%s\" is not \"%s\"\n", a, b);
    _assert_true(strcmp(a, b) == 0, "the strings differ", file, line);
}

void _assert_string_not_equal(const char *const a, const char *const b, const char *file, const int line) {
    _assert_true(strcmp(a, b) != 0, "the strings are equal", file, line);
}

void _assert_memory_equal(const void *const a, const void *const b, const size_t size, const char *const file,
                          const int line) {
    _assert_true(memcmp(a, b, size) == 0, "the bytes differ", file, line);
}

void _assert_memory_not_equal(const void *const a, const void *const b, const size_t size,
                              const char *const file, const int line) {
    _assert_true(memcmp(a, b, size) != 0, "the bytes are equal", file, line);
}

static int play(const struct CMUnitTest *test, void **state) {
    switch (setjmp(test_end)) {
    case FAILED: return FAILED;
    case SKIPPED: return SKIPPED;
    default:
        if (test->setup_func && test->setup_func(state) != 0) return FAILED;
        test->test_func(state);
        return PASSED;
    }
}

int _cmocka_run_group_tests(const char *group_name, const struct CMUnitTest *const tests,
                            const size_t num_tests, CMFixtureFunction group_setup,
                            CMFixtureFunction group_teardown) {
    void *shared = NULL;
    if (group_setup && group_setup(&shared) != 0) return 1;
    int failures = 0;
    printf("1..%u\n", (unsigned)num_tests);
    for (unsigned i = 0; i < num_tests; i++) {
        void *state = shared ? shared : tests[i].initial_state;
        int result = play(&tests[i], &state);
        if (tests[i].teardown_func && tests[i].teardown_func(&state) != 0) result = FAILED;
        failures += result == FAILED;
        printf("%s %u %s %s\n", result == PASSED ? "ok" : "not ok", i + 1, result == SKIPPED ? "# SKIP" : "-",
               tests[i].name);
    }
    return failures + (group_teardown && group_teardown(&shared) != 0);
}
