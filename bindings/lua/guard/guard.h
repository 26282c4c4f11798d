// The guard: a Lua state that its scripts cannot hang or blow up. meter.h counts their instructions, memory.h
// counts their memory, and library.h gives them a standard library that is metered and repeats.
#ifndef SKULK_LUA_GUARD_GUARD_H
#define SKULK_LUA_GUARD_GUARD_H

#include "base/array.h"
#include "base/error.h"
#include "lua/guard/meter.h"
#include "lua/guard/watch.h"

enum { KIB = 1024, MIB = 1024 * KIB, MOST_STRING_BYTES = 16 * MIB };

/// It leaves room to add to a limit without overflow.
#define MOST_MEMORY_LIMIT (SIZE_MAX / 4)

/// Where `math.random` gets its bits.
typedef struct guard_random {
    uint64_t (*draw)(void *user); ///< Takes the guard's `user`. While it is NULL, the bits come from `state`.
    uint64_t state;
} guard_random;

/// The books of the state's memory, which memory.c keeps. All sizes are in bytes.
typedef struct guard_heap {
    size_t used;
    size_t limit;
    ARRAY(size_t) held;     ///< By owner.
    uint64_t created_count; ///< Of tables, functions, threads and userdata.

    size_t new_bytes;            ///< Allocated since the collector last had a turn.
    size_t next_cycle;           ///< Past this much in use, a cycle of collection starts.
    size_t next_full_collection; ///< Past this much, guard_enforce_limit acts.
    bool is_collecting;          ///< A cycle is under way.
} guard_heap;

typedef struct guard {
    lua_State *L;
    skulk_allocator memory;
    guard_heap heap;
    meter meter; ///< That of the innermost call. Whoever replaces it puts the outer one back.

    uint64_t named_count; ///< How many objects `tostring` has given a number.
    uint32_t close_depth; ///< How deep `coroutine.close` is nested.

    watcher *watcher; ///< A debugger's, or NULL.
    bool is_looking;  ///< The code that runs is that debugger's, and must leave no trace in the run.

    // Whoever opens the guard may set these.
    guard_random random;
    void (*print)(void *user, const char *text);
    void *user;
} guard;

/// The guard of any thread of a guarded state.
static inline guard *guard_of(lua_State *L) {
    void *user;
    lua_getallocf(L, &user);
    return user;
}

/// Puts back the meter that another has interrupted. A debugger may have held the other's code, and that time
/// does not count.
static inline void guard_restore_meter(guard *guard, meter outer) {
    guard->meter = outer;
    if (guard->watcher) guard->meter.last_clock = 0;
}

/// Makes an empty state that may hold `limit` bytes. `guard` must not move afterwards. Fails with
/// SKULK_NO_MEMORY, or with SKULK_UNSUPPORTED if the program's Lua is not 5.4. Close it even after a failure.
skulk_status guard_open(guard *guard, skulk_allocator memory, size_t limit, skulk_error *error);
/// Frees the state. A zeroed guard is allowed.
void guard_close(guard *guard);

/// Calls `function` on the main thread, with `context` at CONTEXT_INDEX, in the "C" locale and on a meter of
/// its own. A Lua error comes back as "file:line: message", with SKULK_BAD_DATA or SKULK_NO_MEMORY.
skulk_status guard_call(guard *guard, lua_CFunction function, void *context, uint64_t budget,
                        skulk_error *error);

/// As guard_call, with no budget and several times the memory limit. So scripts that are near their limit can
/// still be saved, and a save can be loaded beside what they hold.
skulk_status guard_call_with_headroom(guard *guard, lua_CFunction function, void *context,
                                      skulk_error *error);

/// Closes the variables of a suspended thread, and gives Lua's status. After an error, the message is on top
/// of `thread`.
int guard_close_thread(lua_State *thread, lua_State *from);

/// Gives 64 random bits.
uint64_t guard_draw_random(guard *guard);

#endif
