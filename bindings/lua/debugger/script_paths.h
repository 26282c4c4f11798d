// A client knows a script by its full path, and Lua by its name within the scripts' folder, as "ai/orc.lua".
// The folder may be reached by a link, or not be on this disk at all, as with a recording or a packed game.
#ifndef SKULK_LUA_DEBUGGER_SCRIPT_PATHS_H
#define SKULK_LUA_DEBUGGER_SCRIPT_PATHS_H

#include <skulk/types.h>

typedef struct script_path {
    char *path;       ///< As the client spells it.
    char *plain_path; ///< The same, with "/" for each separator.
    const char *name; ///< The end of `plain_path` that is its name, if that is known; or NULL.
    bool is_foreign;  ///< The folder has another file of its name, so it is no script of this world.
} script_path;

/// False if memory runs out. Free it even then.
bool script_path_create(const skulk_allocator *memory, const char *path, script_path *out);
void script_path_free(const skulk_allocator *memory, script_path *path);

/// Works out its name within `folder`, which is a full path or NULL.
void script_path_resolve(const skulk_allocator *memory, script_path *path, const char *folder);

/// Whether it is the script of this name. If the folder has given no answer, its path need only end so.
bool script_path_matches(const script_path *path, const char *name);

#endif
