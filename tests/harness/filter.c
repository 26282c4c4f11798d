// Linked into every cmocka program: SKULK_TEST_NAME picks the tests whose names hold it.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

__attribute__((constructor)) static void choose_tests(void) {
    static char pattern[256];
    const char *name = getenv("SKULK_TEST_NAME");
    if (!name || !*name) return;
    snprintf(pattern, sizeof pattern, "*%s*", name);
    for (char *space = strchr(pattern, ' '); space; space = strchr(space, ' ')) *space = '_';
    cmocka_set_test_filter(pattern);
}
