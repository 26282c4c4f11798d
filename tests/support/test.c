#include "support/test.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

void test_fail_at(const char *file, int line, const char *format, ...) {
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    _assert_true(0, message, file, line);
}

uint64_t test_seed_count(uint64_t usual) {
    const char *effort = getenv("SKULK_TEST_EFFORT");
    if (effort) return usual * strtoull(effort, NULL, 10);
    return TEST_IS_SANITIZED ? (usual + 2) / 3 : usual;
}

const char *test_scratch(const char *name) {
    static char paths[8][1024];
    static unsigned next;
    char *path = paths[next++ % 8];
    const char *folder = getenv("TMPDIR");
    snprintf(path, sizeof paths[0], "%s/%s", folder ? folder : "/tmp", name);
    return path;
}

const char *test_scratch_file(const char *name, const char *text) {
    const char *path = test_scratch(name);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
    return path;
}

static void *counted_reallocate(void *user, void *block, size_t size) {
    test_heap *heap = user;
    if (size == 0) {
        heap->blocks -= block != NULL;
        free(block);
        return NULL;
    }
    if (++heap->requests == heap->fail_at) return NULL;
    heap->blocks += block == NULL;
    return realloc(block, size);
}

skulk_allocator test_heap_allocator(test_heap *heap) { return (skulk_allocator){counted_reallocate, heap}; }

void test_use_decimal_comma(void) {
    // Few machines have one installed, so the test run compiles its own.
    putenv("LOCPATH=build/locale");
    bool has_locale = setlocale(LC_NUMERIC, "de_DE") || setlocale(LC_NUMERIC, "German");
    bool has_comma = has_locale && *localeconv()->decimal_point == ',';
    if (!has_comma && getenv("SKULK_TEST_MAY_LACK_LOCALE")) skip();
    assert_true(has_locale);
    assert_string_equal(localeconv()->decimal_point, ",");
}
