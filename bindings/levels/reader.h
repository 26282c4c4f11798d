// What the readers of all formats share: the level that is being filled, and errors that name a file and
// line.
#ifndef SKULK_LEVELS_READER_H
#define SKULK_LEVELS_READER_H

#include "base/array.h"
#include "base/error.h"

#include <skulk/readers.h>

// These limits are listed in docs/limits.md.
#define READ_MAX_FILE_BYTES ((size_t)512 << 20)
#define READ_MAX_CELLS ((int64_t)8192 * 8192)
enum { READ_MAX_MATERIALS = 62, READ_LATEST_EDITION = 2 };

/// The state of one call that reads a level.
typedef struct level_reader {
    skulk_read_options options;
    const skulk_allocator *memory;
    skulk_level *level; ///< It is empty at first, and the format's reader fills it.
    skulk_error *error; ///< The host's, or else `spare_error`.
    skulk_error spare_error;
} level_reader;

/// A file in memory. Its text need not end in a zero.
typedef struct source_file {
    const char *path;
    const char *text;
    size_t size;
} source_file;

/// What a message is about. Lines count from 1, and 0 stands for the file as a whole.
typedef struct location {
    const char *path;
    size_t line;
} location;

static inline location whole_file(const char *path) { return (location){path, 0}; }

/// Writes "file:line: message" to the reader's error. Bytes that are not printable UTF-8 come out as "?".
void reader_report(const level_reader *reader, location where, skulk_status status, const char *format, ...)
    PRINTF_LIKE(4, 5);

/// These give the host a note, in the same form.
void reader_warn(const level_reader *reader, location where, const char *format, ...) PRINTF_LIKE(3, 4);
void reader_explain(const level_reader *reader, location where, const char *format, ...) PRINTF_LIKE(3, 4);

/// If `status` is SKULK_BAD_DATA, turns the failure that has just been reported into a warning that `what` is
/// left out, and gives SKULK_OK. Any other status is passed on.
skulk_status reader_leave_out(const level_reader *reader, skulk_status status, const char *what);

/// Whether the host's `ignore_layers` has this name.
bool reader_ignores(const level_reader *reader, const char *name);

/// The host's entry for a material, or NULL.
const skulk_material_area *reader_find_material(const level_reader *reader, const char *material);

/// Makes an empty level with the reader's allocator and `max_climb`.
skulk_status reader_create_level(const level_reader *reader, location where, skulk_up up, skulk_level **out);

/// Makes `out` a reader like this one, with an empty level of its own for the caller to destroy. It gives no
/// notes.
skulk_status reader_fork(const level_reader *reader, location where, level_reader *out);

/// These report a failure, and give its status.
#define fail_at(reader, where, status, ...) \
    (reader_report((reader), (where), (status), __VA_ARGS__), (skulk_status)(status))
#define bad_data(reader, where, ...) fail_at((reader), (where), SKULK_BAD_DATA, __VA_ARGS__)
#define past_limit(reader, where, ...) fail_at((reader), (where), SKULK_LIMIT, __VA_ARGS__)
#define unsupported(reader, where, ...) fail_at((reader), (where), SKULK_UNSUPPORTED, __VA_ARGS__)
#define no_memory_at(reader, where) fail_at((reader), (where), SKULK_NO_MEMORY, "out of memory")

/// Fails because `what` needs an outside library that this build does not have.
#define missing_library(reader, where, what, library) \
    unsupported((reader), (where), "%s needs %s, which this Skulk was built without", what, library)

/// As array_push and array_reserve, but they give a status, and report a lack of memory at `where`.
#define reader_push(reader, where, array, ...) \
    (array_push((reader)->memory, array, __VA_ARGS__) ? SKULK_OK : no_memory_at((reader), (where)))
#define reader_reserve(reader, where, array, wanted) \
    (array_reserve((reader)->memory, array, wanted) ? SKULK_OK : no_memory_at((reader), (where)))

/// Passes on the status of a call that was given the reader's error, and puts `where` before its message.
/// SKULK_INVALID becomes SKULK_BAD_DATA, since that call's arguments came from the file.
skulk_status reader_locate_error(const level_reader *reader, location where, skulk_status status);

/// The path of the file that `name` stands for in the file `from_path`, as a new string. NULL if memory runs
/// out.
char *reader_resolve_path(const level_reader *reader, const char *from_path, const char *name);

// A flat format has z for its height. The calls below take its points, and turn them into the level's axes.

/// A point of a flat file, in the level's axes.
skulk_vec reader_point(const level_reader *reader, skulk_vec flat);

/// These add a shape with this outline to the level. They overwrite `points`.
skulk_status reader_add_wall(const level_reader *reader, location where, skulk_vec *points, size_t count);
skulk_status reader_add_pit(const level_reader *reader, location where, skulk_vec *points, size_t count);
skulk_status reader_add_area(const level_reader *reader, location where, const char *name, double cost,
                             skulk_vec *points, size_t count);

/// Adds a wall along the line from `a` to `b`, which reaches `half_width` past it on all sides. A line of no
/// length adds nothing.
skulk_status reader_add_thin_wall(const level_reader *reader, location where, skulk_vec a, skulk_vec b,
                                  double half_width);

#endif
