// A place: somewhere that a run passes, and where a debugger could hold it.
#ifndef SKULK_LUA_DEBUGGER_PLACE_H
#define SKULK_LUA_DEBUGGER_PLACE_H

#include "lua/common/stack.h"

#include <skulk/debugger.h>

#include <string.h>

typedef enum place_kind { PLACE_BETWEEN_STEPS, PLACE_LINE, PLACE_STATE, PLACE_FAULT } place_kind;

typedef struct place {
    place_kind kind;
    skulk_agent agent; ///< Zeroed between steps, and while a file is run.

    // These are NULL unless Lua is running.
    lua_State *thread;
    lua_State *root; ///< The thread of the track, or the main one. It is `thread` unless that is a coroutine.

    const lua_Debug *frame; ///< Of a line: its `source` and `currentline`.
    const char *text;       ///< The name of a state, or the message of a fault.
    const char *where;      ///< The "file:line" of a state, or NULL.
} place;

/// The thread of a track, given its `memory`.
static inline lua_State *place_thread_of(uintptr_t memory) {
    lua_State *thread;
    memcpy(&thread, &memory, sizeof memory);
    return thread;
}

/// Why a place is one to stop at.
typedef struct stop_cause {
    const char *reason; ///< As the protocol spells it. NULL if it is not.
    int breakpoint;     ///< Its id, or 0.
} stop_cause;

#endif
