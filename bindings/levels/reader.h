// What the readers of all formats share.
#ifndef SKULK_LEVELS_READER_H
#define SKULK_LEVELS_READER_H

#include "platform/fail.h"
#include "platform/heap.h"

#include <skulk/readers.h>

// These stand in docs/limits.md.
#define READ_MAX_FILE_BYTES ((size_t)512 << 20)
#define READ_MAX_CELLS ((int64_t)8192 * 8192)

/// One reading of one level.
typedef struct reader {
    skulk_read_options options;
    const skulk_allocator *heap;
    skulk_level *level; ///< Empty at first; the format's reader fills it.
    skulk_error *error;
} reader;

typedef struct source_file {
    const char *path;
    const char *text;
    size_t size;
} source_file;

/// A line of 0 stands for the file as a whole.
typedef struct place {
    const char *path;
    size_t line;
} place;

skulk_status read_grid_file(reader *reading, source_file file);
skulk_status read_mesh_file(reader *reading, source_file file);
skulk_status read_obj_file(reader *reading, source_file file);
skulk_status read_tiled_file(reader *reading, source_file source);

/// Fails with "file:line: message".
#define fail_at(reading, where, status, ...) \
    (reader_report((reading), (where), (status), __VA_ARGS__), (skulk_status)(status))
#define bad_data(reading, where, ...) fail_at((reading), (where), SKULK_BAD_DATA, __VA_ARGS__)
#define no_memory_at(reading, where) fail_at((reading), (where), SKULK_NO_MEMORY, "out of memory")
/// Fails because `what` needs an outside library that this build does not have.
#define left_out(reading, where, what, library)                                                             \
    fail_at((reading), (where), SKULK_UNSUPPORTED, "%s needs %s, which this Skulk was built without", what, \
            library)

/// Bytes of the file that are not printable UTF-8 come out as "?".
void reader_report(const reader *reading, place where, skulk_status status, const char *format, ...)
    PRINTF_LIKE(4, 5);

/// Passes on the status of a call that was given `reading->error`, with `where` put before its message.
/// What is a wrong argument to that call is wrong data to ours.
skulk_status reader_blame(const reader *reading, place where, skulk_status status);

/// A point of a flat file, which has z for its height, in the level's axes.
skulk_vec reader_point(const reader *reading, skulk_vec flat);
/// Adds a wall of a flat file. It turns `points` into the level's axes where they are.
skulk_status reader_add_wall(const reader *reading, place where, skulk_vec *points, size_t count);
/// Adds a wall along the line from `a` to `b`, which reaches `half_width` past it on all sides.
skulk_status reader_add_fence(const reader *reading, place where, skulk_vec a, skulk_vec b,
                              double half_width);

#endif
