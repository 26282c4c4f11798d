// The files that a world was made from, and whether they have changed since they were read. Contents decide,
// not dates, so two saves in one second and a save by renaming are both seen.
#ifndef SKULK_LUA_ENGINE_SOURCES_H
#define SKULK_LUA_ENGINE_SOURCES_H

#include "lua/guard/guard.h"
#include "platform/system.h"

/// The same limit as the level readers have.
enum { MOST_SOURCE_BYTES = 512 * MIB };

typedef struct source {
    char *path;
    uint64_t read_digest;   ///< Of the contents that the world has.
    uint64_t polled_digest; ///< Of the contents that the last poll found.
    file_stamp stamp;       ///< At the last poll. It saves reading a large file again.
    uint64_t host_stamp;    ///< The same, for one of a host's files.
    bool is_settled;        ///< It has been read at a later poll than the first that saw `host_stamp`.
} source;

/// Set the first two members, and zero the rest.
typedef struct source_list {
    skulk_allocator memory;
    skulk_files files;
    uint64_t (*host_stamp)(void *user, const char *path); ///< See skulk_scripts_set_stamps. May be NULL.
    ARRAY(source) sources;
} source_list;

typedef enum source_change {
    SOURCES_UNCHANGED,
    SOURCES_CHANGED, ///< They differ from what was read, and are the same as at the last poll.
    SOURCES_CHANGING ///< One differs from the last poll too, so an editor may be halfway through a save.
} source_change;

/// As file_read. From now on the file is polled, even if it is missing.
skulk_status sources_read(source_list *list, const char *path, size_t limit, skulk_bytes *out,
                          skulk_error *error);

/// The same for the script `name` in `folder`. On success it pushes the text. It raises no Lua error.
skulk_status sources_push(lua_State *L, source_list *list, const char *folder, const char *name,
                          skulk_error *error);

/// Compares every file with what was read.
source_change sources_poll(source_list *list);
/// Takes what the last poll found as read.
void sources_accept(source_list *list);

void sources_free(source_list *list);

#endif
