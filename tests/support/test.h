// cmocka, with the headers that it needs before it, and what many tests want.
#ifndef SKULK_TESTS_TEST_H
#define SKULK_TESTS_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <skulk/types.h>

#include <math.h>
#include <string.h>

#define assert_close(value, wanted, slack)                                                    \
    do {                                                                                      \
        double got_ = (value), wanted_ = (wanted);                                            \
        if (!(fabs(got_ - wanted_) <= (slack))) test_fail("%.9g is not %.9g", got_, wanted_); \
    } while (0)

#define assert_contains(text, part)                                                        \
    do {                                                                                   \
        const char *text_ = (text), *part_ = (part);                                       \
        if (!strstr(text_, part_)) test_fail("\"%s\" does not hold \"%s\"", text_, part_); \
    } while (0)

/// As cmocka's fail_msg, but the message stays with its test in the report.
#define test_fail(...) test_fail_at(__FILE__, __LINE__, __VA_ARGS__)
#ifdef __GNUC__
__attribute__((format(printf, 3, 4)))
#endif
void test_fail_at(const char *file, int line, const char *format, ...);

#ifdef __SANITIZE_ADDRESS__
enum { TEST_IS_SANITIZED = 1 };
#else
enum { TEST_IS_SANITIZED = 0 };
#endif

/// How many seeds a property test tries: `usual`, or a third of that under ASan, where each takes three times
/// as long. SKULK_TEST_EFFORT asks for a multiple of `usual`, in either build.
uint64_t test_seed_count(uint64_t usual);

/// The path of `name` in this run's own temporary folder. It lasts for the next seven calls.
const char *test_scratch(const char *name);
/// Writes `text` there, and gives its path.
const char *test_scratch_file(const char *name, const char *text);

/// An allocator that counts its blocks, and refuses its `fail_at`th request if that is above 0.
typedef struct test_heap {
    long requests, blocks, fail_at;
} test_heap;

skulk_allocator test_heap_allocator(test_heap *heap);

/// Puts the process in a locale that writes 1,5. Undo it with `setlocale(LC_ALL, "C")`.
void test_use_decimal_comma(void);

#endif
