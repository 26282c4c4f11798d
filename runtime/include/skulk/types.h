/// Types that every part of Skulk shares: statuses, points, values, and the host's hooks.
#ifndef SKULK_TYPES_H
#define SKULK_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SKULK_VERSION "0.2.0"

#ifndef SKULK_API
#if defined(__GNUC__) && !defined(_WIN32)
#define SKULK_API __attribute__((visibility("default")))
#else
#define SKULK_API
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

/// The SKULK_VERSION of the library that is running, which may be later than that of the headers.
SKULK_API const char *skulk_version(void);

/// What a call that can fail returns. A call that fails changes nothing.
typedef enum skulk_status {
    SKULK_OK = 0,
    SKULK_INVALID,     ///< An argument is null, NaN, out of range or of the wrong kind.
    SKULK_GONE,        ///< The agent, obstacle or edit has been removed.
    SKULK_NOT_FOUND,   ///< No such file, behaviour, state, area or link; or no floor near a point.
    SKULK_BAD_DATA,    ///< A level, script or save is damaged or wrong.
    SKULK_LIMIT,       ///< Past one of the limits in docs/limits.md.
    SKULK_NO_MEMORY,   ///< The allocator refused.
    SKULK_BUSY,        ///< The call is not safe from inside this callback.
    SKULK_UNSUPPORTED, ///< The feature was left out of this build, or Skulk does not have it.
    SKULK_IO           ///< A file could not be read or written.
} skulk_status;

/// Why a call failed, for calls that have no world to keep the message. Passing NULL for one is allowed.
typedef struct skulk_error {
    skulk_status status;
    char message[1024];
} skulk_error;

/// A point or a direction, in the level's own units and axes.
typedef struct skulk_vec {
    double x, y, z;
} skulk_vec;

/// As a point's height: "on the ground", whatever its height there. Of stacked floors, that is the lowest.
#define SKULK_GROUND (-1e30)

/// An agent's id. It is never given to another agent, and other worlds refuse it. A zeroed one is nobody.
typedef struct skulk_agent {
    uint64_t serial; ///< Counts up from 1, in the order of spawning.
    uint32_t slot;
    uint32_t world;
} skulk_agent;

/// The host's memory. A zeroed one means the C library's.
typedef struct skulk_allocator {
    /// Acts as `realloc`, except that a `size` of 0 frees `block` and returns NULL.
    void *(*reallocate)(void *user, void *block, size_t size);
    void *user;
} skulk_allocator;

/// Bytes that the caller owns. Give them back with skulk_bytes_free.
typedef struct skulk_bytes {
    void *data;
    size_t size;
    skulk_allocator allocator;
} skulk_bytes;

/// Frees `bytes` and zeroes it. NULL and zeroed ones are allowed.
SKULK_API void skulk_bytes_free(skulk_bytes *bytes);

/// The host's files, for games that pack their assets. A zeroed one means the disk.
typedef struct skulk_files {
    /// Fills `out` with the whole file, and with the allocator that frees it. Returns SKULK_NOT_FOUND if
    /// there is no such file.
    skulk_status (*read)(void *user, const char *path, skulk_bytes *out);
    void *user;
} skulk_files;

/// The host's threads. A zeroed one means that all work is done by the calling thread.
typedef struct skulk_jobs {
    /// Calls `job(context, i)` once for each `i` below `count`, on any threads and in any order, and returns
    /// when all have finished. `count` is at most `threads`. Jobs never call the allocator at the same time.
    void (*run)(void *user, void (*job)(void *context, uint32_t index), void *context, uint32_t count);
    void *user;
    uint32_t threads;
} skulk_jobs;

typedef enum skulk_kind {
    SKULK_NIL = 0,
    SKULK_BOOLEAN,
    SKULK_INTEGER,
    SKULK_NUMBER,
    SKULK_STRING,
    SKULK_POINT,
    SKULK_AGENT,
    SKULK_TABLE,
    SKULK_OBJECT, ///< Something that a script engine owns; see engine.h.
    SKULK_HANDLE  ///< One of the game's own objects, by its type and its id; see extend.h.
} skulk_kind;

/// The longest name of a handle's type.
enum { SKULK_MOST_TYPE_BYTES = 63 };

typedef struct skulk_entry skulk_entry;

/// A field's value or an event's data. It owns nothing: Skulk copies the values that it is given, and says
/// how long those that it hands out last. A number may be infinite, but not NaN.
typedef struct skulk_value {
    skulk_kind kind;
    union {
        bool boolean;
        int64_t integer;
        double number;
        struct {
            const char *text; ///< In values from Skulk, a zero byte follows the text.
            size_t length;
        } string;
        skulk_vec point;
        skulk_agent agent;
        struct {
            const skulk_entry *entries; ///< A list has the integer keys 1, 2, 3...
            size_t count;
        } table;
        uint32_t object;
        struct {
            const char *type;
            uint64_t id;
        } handle;
    } as;
} skulk_value;

struct skulk_entry {
    skulk_value key, value;
};

/// Each makes a value of its kind. Strings, tables and types point to the caller's memory.
SKULK_API skulk_value skulk_nil(void);
SKULK_API skulk_value skulk_boolean(bool boolean);
SKULK_API skulk_value skulk_integer(int64_t integer);
SKULK_API skulk_value skulk_number(double number);
SKULK_API skulk_value skulk_string(const char *text);
SKULK_API skulk_value skulk_point(skulk_vec point);
SKULK_API skulk_value skulk_agent_value(skulk_agent agent);
SKULK_API skulk_value skulk_table(const skulk_entry *entries, size_t count);
SKULK_API skulk_value skulk_handle(const char *type, uint64_t id);

/// The value under the string `key` in `table`; nil if there is none, or `table` is not a table.
SKULK_API skulk_value skulk_value_get(skulk_value table, const char *key);

/// An integer or a number as a double; `otherwise` for every other kind.
SKULK_API double skulk_value_number(skulk_value value, double otherwise);

/// What to spawn. Fill it with skulk_spawn_init.
typedef struct skulk_spawn {
    size_t size;
    bool has_body; ///< True by default. False for a spawner or a director, which has no `at`.
    skulk_vec at;
    const char *behaviour;     ///< NULL for an agent that the host commands.
    const char *tag;           ///< What `when.near` and the queries look for; may be NULL.
    const skulk_entry *fields; ///< Keys are strings.
    size_t field_count;
} skulk_spawn;

SKULK_API void skulk_spawn_init(skulk_spawn *spawn);

#ifdef __cplusplus
}
#endif
#endif
