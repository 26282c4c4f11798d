// Finds the script's file and line that an error belongs to. Such a "file:line" is called a location.
#ifndef SKULK_LUA_GUARD_BLAME_H
#define SKULK_LUA_GUARD_BLAME_H

#include "lua/common/stack.h"

/// The chunk name of lib/*.lua, as it shows in messages.
#define OWN_CHUNK_NAME "[skulk]"

/// Message handlers for a guarded state. They make sure that the message starts with a script's location.
int blame_handler(lua_State *L);
int blame_handler_with_traceback(lua_State *L);

/// describe_stack(level), inside a message handler, gives the location and the frames of the error that the
/// function at that level has raised.
int blame_describe_stack(lua_State *L);
/// raise_again(value, location, frames) raises an error that was caught on another thread. The handlers
/// above show it with that location, and with those frames before this thread's.
int blame_raise_again(lua_State *L);

/// Fills `frame` with the source and line of the innermost script on `thread`'s stack. False if there is
/// none.
bool blame_find_frame(lua_State *thread, lua_Debug *frame);

/// Pushes on `L` the location of the innermost script on `thread`'s stack. If there is none, pushes nothing
/// and gives false.
bool blame_push_location(lua_State *L, lua_State *thread);

/// If `text` starts like "name:123: ", gives what follows that; else NULL.
const char *blame_skip_location(const char *text);

/// The file of a script's frame. Lua puts an "@" before the source of a chunk that came from a file.
static inline const char *blame_file_of(const lua_Debug *frame) { return frame->source + 1; }

#endif
