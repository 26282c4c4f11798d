// What the readers' tests share. Their files are in memory, so each also shows that the host's hook is used.
#ifndef SKULK_TESTS_READING_H
#define SKULK_TESTS_READING_H

#include "support/test.h"

#include "platform/text.h"

#include <skulk/skulk.h>

/// Reset by each test's start.
extern skulk_read_options options;
/// Of the last reading.
extern skulk_error error;

/// As cmocka_unit_test, with no files, and default options.
#define reading_test(name) cmocka_unit_test_teardown(name, reading_reset)
int reading_reset(void **state);

/// Adds a file, or replaces it.
void put_file(const char *name, const char *format, ...) __attribute__((format(printf, 2, 3)));
void put_bytes(const char *name, const void *data, size_t size);
/// With " for each '.
void put_json(const char *name, const char *text);
/// Also frees `text`.
void put_text(const char *name, text_buffer *text);
/// Adds a.tmx, with tiles 16 square, and `body` from its second line.
void put_map(int width, int height, const char *body);
/// Adds a file of tests/fuzz/seeds, and gives its text.
const char *put_sample(const char *folder, const char *name);

/// Levels and worlds last until the test's end.
const skulk_level *read_level(const char *name);
skulk_world *world_of(const skulk_level *level);
skulk_status try_reading(const char *name);

/// The notes of the last reading, one to a line.
const char *warnings(void);
const char *details(void);

/// The reading fails with `status`, and a message that holds `part`.
#define assert_refused(name, status, part)         \
    do {                                           \
        skulk_status refusal_ = try_reading(name); \
        assert_contains(error.message, part);      \
        assert_int_equal(refusal_, status);        \
    } while (0)

bool levels_are_same(const skulk_level *a, const skulk_level *b);
/// On a flat level.
bool is_floor(skulk_world *world, double x, double y);
/// Of a complete path; -1 if there is none.
double path_length(skulk_world *world, skulk_vec from, skulk_vec to, double radius);

/// Skips the test if `path`, in the folder of real game levels, is not there. From then on, files are the
/// disk's.
void need_shared(const char *path);
#define SHARED "../shared/data/"

#endif
