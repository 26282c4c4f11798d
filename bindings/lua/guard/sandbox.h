// A Lua state that its scripts cannot hang or blow up: it meters their instructions and their memory.
#ifndef SKULK_LUA_SANDBOX_H
#define SKULK_LUA_SANDBOX_H

#include "platform/fail.h"
#include "platform/heap.h"

#include <lauxlib.h>
#include <lua.h>

/// Work is counted in Lua instructions. Allocating, or touching in C, this many bytes counts as one.
enum { BYTES_PER_WORK = 32, MOST_STRING_BYTES = 16 << 20 };

/// For running a file, and for our own Lua, whose work is bounded by what it is given.
#define LOAD_BUDGET 50000000U
#define NO_BUDGET (UINT64_MAX / 4)

typedef enum overrun { OVERRUN_NONE, OVERRUN_WORK, OVERRUN_TIME, OVERRUN_MEMORY } overrun;

/// The account of one call into Lua. Once it has overrun, no `pcall` or coroutine can keep the error in.
typedef struct meter {
    uint64_t budget, spent;
    /// Bytes. They have a budget of the same size, apart from `spent`: they vary a little with the
    /// collector's state, and `spent` must repeat.
    uint64_t allocated;
    uint64_t nested;  ///< Spent on meters inside this one.
    bool was_refused; ///< An allocation met the limit.
    overrun overrun;
    uint32_t owner;   ///< Who is charged for new memory: an index in `holders`, or 0 for nobody.
    lua_State *track; ///< The thread that an overrun may suspend, so that its variables can still close.
    double last_tick, seconds;
} meter;

static inline bool meter_is_within_budget(const meter *account) {
    return account->spent <= account->budget && account->allocated / BYTES_PER_WORK <= account->budget;
}

typedef struct sandbox {
    lua_State *L;
    skulk_allocator heap;
    meter meter;
    size_t used, limit;
    LIST(size_t) holders; ///< The bytes that each agent holds, after its slot plus one.
    uint64_t births;
    uint64_t named;   ///< How many objects `tostring` has given a number.
    uint32_t closing; ///< How deep `coroutine.close` is nested.

    size_t uncollected, next_cycle, next_squeeze;
    bool is_collecting;

    /// Behind `math.random` and `print`. While `random` is NULL, numbers come from `luck`.
    uint64_t (*random)(void *user);
    uint64_t luck;
    void (*print)(void *user, const char *text);
    void *user;
} sandbox;

// sandbox.c

/// `box` must not move afterwards. Close it even after a failure.
skulk_status sandbox_open(sandbox *box, skulk_allocator heap, size_t limit, skulk_error *error);
void sandbox_close(sandbox *box);
/// For a thread of a sandbox's state.
sandbox *sandbox_of(lua_State *L);

/// Calls `function` with `context` as its one argument, on a meter of its own. An error comes back as
/// "file:line: message", with SKULK_NO_MEMORY or SKULK_BAD_DATA.
skulk_status sandbox_call(sandbox *box, lua_CFunction function, void *context, uint64_t budget,
                          skulk_error *error);
/// Adds the time since the last call, and notes an overrun if that is past what the budget allows.
void meter_watch_clock(meter *account);
/// Starts counting a thread's instructions afresh.
void sandbox_meter_thread(lua_State *thread);
/// Counts work that C does for a script, and raises an error if the meter has overrun.
void sandbox_charge(lua_State *L, uint64_t work);
/// The same for a call that may take far longer than its charge, such as one that builds a mesh.
void sandbox_charge_slow(lua_State *L, uint64_t work);
/// Says why the meter overran while `thread` ran.
const char *sandbox_push_overrun(lua_State *L, lua_State *thread);
/// Closes the variables of a suspended thread, and gives the status. After an error, its message is on top.
int sandbox_close_thread(lua_State *thread, lua_State *from);
uint64_t sandbox_random(sandbox *box);

// Any state will do for these three.

/// Adds functions to the table on top. Each gets an upvalue, since a bare C function has no birth.
void sandbox_add_functions(lua_State *L, const luaL_Reg *functions);
/// Pushes a string; or nothing, and false, if memory runs out. For bytes that an error would leak.
bool sandbox_try_push(lua_State *L, const void *bytes, size_t size);
/// Raises Lua's own error for a failed allocation.
int sandbox_out_of_memory(lua_State *L);

// blame.c

/// Message handlers. They make sure that the message starts with a script's file and line.
int sandbox_blame(lua_State *L);
int sandbox_blame_with_traceback(lua_State *L);
/// Pushes on `L` the "file:line" of the innermost script on `thread`'s stack, and true; or nothing, and
/// false.
bool sandbox_push_where(lua_State *L, lua_State *thread);
bool sandbox_find_where(lua_State *thread, lua_Debug *frame);
/// Where "name:123: " ends, if the text starts so; else NULL.
const char *sandbox_skip_position(const char *text);

// memory.c

/// A lua_Alloc, whose `user` is the sandbox.
void *sandbox_allocate(void *user, void *block, size_t old_size, size_t size);
/// Makes `agent` the owner of what the present meter allocates.
void sandbox_set_owner(sandbox *box, skulk_agent agent);
/// For growing a table that serves all agents: nobody is charged until the result is put back in
/// `meter.owner`.
static inline uint32_t sandbox_disown(sandbox *box) {
    uint32_t owner = box->meter.owner;
    box->meter.owner = 0;
    return owner;
}
/// As luaL_ref in the registry, at nobody's charge.
int sandbox_refer(lua_State *L);
/// A number that tells the order in which tables, functions, threads and userdata were made.
uint64_t sandbox_birth(lua_State *L, int index);

/// Collects a slice of garbage, in step with what was allocated since the last.
void sandbox_collect_some(sandbox *box);
/// Whether dropping its tables could help. An agent that merely met a full heap keeps them.
bool sandbox_holds_much(const sandbox *box, size_t owner);
/// If memory is over its limit, collects it all; if it is still over, gives the owner to blame, or 0.
size_t sandbox_squeeze(sandbox *box);

#endif
