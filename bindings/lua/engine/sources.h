// The files that a world was made from, and whether they have changed since they were read. Contents decide,
// not dates, so two saves in one second and a save by renaming are both seen.
#ifndef SKULK_LUA_SOURCES_H
#define SKULK_LUA_SOURCES_H

#include "lua/common/check.h"
#include "lua/common/order.h"
#include "lua/common/userdata.h"
#include "lua/guard/blame.h"
#include "lua/guard/memory.h"
#include "lua/guard/naming.h"
#include "platform/system.h"

/// That of the level readers.
enum { LARGEST_SOURCE = 512 << 20 };

typedef struct source {
    char *path;
    uint64_t read, seen; ///< Digests: of what was last read, and of what the last look found.
    file_stamp stamp;    ///< At the last look; it saves reading a large file again.
} source;

/// Set the first two, and zero the rest.
typedef struct source_list {
    skulk_allocator heap;
    skulk_files files;
    ARRAY(source) sources;
} source_list;

/// As file_read. From now on the file is looked at, even if it is missing.
skulk_status sources_read(source_list *list, const char *path, size_t limit, skulk_bytes *out,
                          skulk_error *error);

/// The same for a script, whose text it pushes on a guard's stack. It raises no error.
skulk_status sources_push(lua_State *L, source_list *list, const char *folder, const char *name,
                          skulk_error *error);

typedef enum source_news {
    SOURCES_SAME,
    SOURCES_CHANGED, ///< And the same as at the last look.
    SOURCES_CHANGING ///< An editor may be halfway through a save.
} source_news;

source_news sources_look(source_list *list);
/// Takes what the last look found as read.
void sources_accept(source_list *list);
void sources_free(source_list *list);

#endif
