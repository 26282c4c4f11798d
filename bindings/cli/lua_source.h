// A Lua file as tokens that know where they stand, for the checks that loading it cannot make.
#ifndef SKULK_CLI_LUA_SOURCE_H
#define SKULK_CLI_LUA_SOURCE_H

#include "cli/lexer.h"

typedef struct lua_source {
    char *path;
    lexed_text lexed;
    const token *first; ///< The tokens run from here up to a TOKEN_END.
    bool is_behaviour;  ///< It calls `behaviour`.
    bool is_host;       ///< It does not, and it does what only a game can, such as open a world.
    bool is_scene;      ///< It does neither, and it sets a key that a scene has.
    bool is_library;    ///< It makes objects of its own, and never names Skulk. So its `self` is no agent.
} lua_source;

/// Fills a zeroed `source` from `text`, which a zero byte follows. It keeps no pointer to its arguments.
/// False if memory ran out; free the source even then.
bool lua_source_read(lua_source *source, const char *path, const char *text, size_t size);
/// The same for a file. False also if it is not Lua, cannot be read, or is larger than `limit`.
bool lua_source_read_file(lua_source *source, const char *path, size_t limit);
/// Frees all that it owns, and leaves it zeroed.
void lua_source_free(lua_source *source);

/// Whether `path` ends in .lua, in any case.
bool has_lua_extension(const char *path);

#endif
