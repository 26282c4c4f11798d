// Keeps waiting tracks small. Lua gives each thread a stack with room to run in, which is most of a waiting
// agent's memory. So a thread that waits is *parked*, on a stack that just holds its values. To run, it
// borrows the one roomy stack that all tracks share.
//
// A parked thread can be read like any other, and pushed onto after lua_checkstack. It must be woken before
// it is resumed, closed or given new frames.
//
// This takes Lua's inner structs, so keep/parking.c does it. With the system's Lua, no thread is ever parked.
#ifndef SKULK_LUA_ENGINE_PARKING_H
#define SKULK_LUA_ENGINE_PARKING_H

#include "lua/common/stack.h"

typedef struct parking {
    /// A thread that never runs. It holds the roomy stack, or the small one of the thread that has borrowed
    /// that, so the collector always knows of both.
    lua_State *keeper;
    const lua_State *borrower; ///< The thread that was woken last, until it is parked. It is only compared.
} parking;

#ifdef SKULK_OWN_LUA

/// Parks a thread that is not running. One that is very deep, or for which memory runs out, stays as it is.
void parking_park(parking *parking, lua_State *thread);

/// Gives a thread room to run, if it is parked. False if memory runs out.
bool parking_wake(parking *parking, lua_State *thread);

/// Takes away the frames of a suspended thread, parked or not, and closes none of its variables.
void parking_empty(lua_State *thread);

/// The same, but only if it has no variable to close. Gives whether it did.
bool parking_try_to_empty(lua_State *thread);

#else

static inline void parking_park(parking *parking, lua_State *thread) {
    (void)parking;
    (void)thread;
}

static inline bool parking_wake(parking *parking, lua_State *thread) {
    (void)parking;
    (void)thread;
    return true;
}

static inline bool parking_try_to_empty(lua_State *thread) {
    (void)thread;
    return false;
}

#endif
#endif
