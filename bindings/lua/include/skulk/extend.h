/// What a game adds to its scripts besides plain functions: its own objects, its Lua modules, and a cheap way
/// to watch its files. The message of a failure is in skulk_world_error.
#ifndef SKULK_EXTEND_H
#define SKULK_EXTEND_H

#include <skulk/scripts.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Names a type of the game's objects, such as "Door". The host hands one to scripts as the value
/// `skulk_handle("Door", id)`. Adding a type again does nothing.
SKULK_API skulk_status skulk_scripts_add_type(skulk_scripts *scripts, const char *type);

/// Lets scripts call `object:name(...)` on a handle of that type. The function is as for
/// skulk_scripts_add_function, and its first argument is the handle. Skulk does not know whether the id still
/// names anything, so the function must check. Fails with SKULK_NOT_FOUND if there is no such type.
SKULK_API skulk_status skulk_scripts_add_method(skulk_scripts *scripts, const char *type, const char *name,
                                                void (*function)(skulk_host_call *call), void *user);

struct lua_State;

/// Opens a module that is written on Lua's C API, such as `luaopen_lpeg`, for scripts to `require` as `name`.
/// Compile it against Skulk's Lua: see docs/embedding.md. Fails with SKULK_INVALID unless the scripts are
/// `trusted`, and with SKULK_BAD_DATA if `open` raises an error.
SKULK_API skulk_status skulk_scripts_add_module(skulk_scripts *scripts, const char *name,
                                                int (*open)(struct lua_State *L));

/// For a host with its own `files`: `watch` then reads a file only when its stamp has changed, and not at
/// every poll. A stamp is any number that changes when the file does, or 0 if the host cannot tell. The
/// function gets the `user` of those `files`. It also serves the level of a scene. NULL takes it away.
SKULK_API skulk_status skulk_scripts_set_stamps(skulk_scripts *scripts,
                                                uint64_t (*stamp)(void *user, const char *path));

/// Such a stamp for a file on the disk; 0 if there is none at `path`.
SKULK_API uint64_t skulk_file_stamp(const char *path);

#ifdef __cplusplus
}
#endif
#endif
