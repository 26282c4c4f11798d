// The Lua threads that tracks run on. When a track ends, its thread is kept for the next one to start.
#ifndef SKULK_LUA_ENGINE_THREADS_H
#define SKULK_LUA_ENGINE_THREADS_H

#include "lua/engine/scripts.h"

#include <skulk/keeping.h>
#include <string.h>

/// Makes a thread, which lives until it is given to threads_retire.
lua_State *threads_create(lua_State *L);

/// Gives an idle thread, which may be parked, or NULL if there is none.
lua_State *threads_take_idle(skulk_scripts *scripts);

/// Takes back the thread of a track that has ended. Unless `is_reusable`, it is left to the collector.
void threads_retire(skulk_scripts *scripts, lua_State *thread, bool is_reusable);

/// Lets go of all but `kept` of the idle threads.
void threads_trim(skulk_scripts *scripts, size_t kept);

/// The thread of a track, whose `memory` is its address.
static inline lua_State *threads_from_memory(uintptr_t memory) {
    lua_State *thread;
    memcpy(&thread, &memory, sizeof memory);
    return thread;
}

/// For going through thousands of tracks: fetches the threads that come after the one at `index`.
void threads_prefetch(const skulk_kept_track *tracks, size_t count, size_t index);

#endif
