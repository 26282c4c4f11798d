// The engine's part in recordings: all that it gets from outside goes through here, to be written down in a
// game and answered from the recording in a replay. skulk/replay.h has the core's side.
#ifndef SKULK_LUA_ENGINE_RECORDING_H
#define SKULK_LUA_ENGINE_RECORDING_H

#include "lua/common/stack.h"

#include <skulk/replay.h>
#include <skulk/scripts.h>

typedef struct recording_state {
    uint32_t files_running;
    /// A replay's start is being loaded. Its files run again, and get the answers that they got in the game.
    bool is_restoring;
} recording_state;

/// The host's calls that change the engine. Recordings hold these numbers.
typedef enum engine_call {
    ENGINE_ADD_SOURCE = 0,   ///< A name and a text.
    ENGINE_ADD_FUNCTION = 1, ///< A name.
    ENGINE_ADD_TYPE = 2,     ///< A name.
    ENGINE_ADD_METHOD = 3,   ///< Its type and its name.
    ENGINE_RELOAD = 4,
    ENGINE_RELOAD_CHANGES = 5 ///< A file has changed, so a failure is an event too.
} engine_call;

/// Call it once the engine is attached.
void recording_attach(skulk_scripts *scripts);

/// As skulk_engine_begin_input. The texts that the call does not take are NULL.
bool recording_begin_call(const skulk_scripts *scripts, engine_call call, const char *first,
                          const char *second);

/// Calls one of the host's functions, whose name is as in messages, and pushes its results. Gives how many
/// those are, or raises its error.
int recording_call_host(lua_State *L, const char *name, void (*function)(skulk_host_call *call),
                        skulk_host_call *call);

/// Reads the script `name` from the scripts' folder, as sources_push does.
skulk_status recording_push_file(lua_State *L, const char *name, skulk_error *error);

/// Pushes the names in the scripts' folder, a line each. False if memory runs out.
bool recording_push_listing(lua_State *L);

#endif
