// Counts the work of one call into Lua, and stops the call once that passes its budget. The unit of work is
// one Lua instruction; C functions charge as many as would take about as long.
#ifndef SKULK_LUA_GUARD_METER_H
#define SKULK_LUA_GUARD_METER_H

#include "lua/common/stack.h"

/// Allocating this many bytes, or touching them in C, counts as one instruction.
enum { BYTES_PER_WORK = 32 };

/// The budget for running a file.
#define LOAD_BUDGET 50000000U
/// For Skulk's own Lua, whose work is bounded by what it is given. It leaves room to add without overflow.
#define NO_BUDGET (UINT64_MAX / 4)

/// Why a meter has stopped its call.
typedef enum overrun { OVERRUN_NONE, OVERRUN_WORK, OVERRUN_TIME, OVERRUN_MEMORY } overrun;

/// The account of one call into Lua. Once it has overrun, no `pcall` or coroutine can keep the error in.
typedef struct meter {
    uint64_t budget;
    uint64_t spent;
    uint64_t nested; ///< The work spent on meters that ran inside this one.
    overrun overrun;

    /// Bytes. They have a budget of the same size, apart from `spent`, because they vary a little with the
    /// collector's state, and `spent` must repeat.
    uint64_t allocated;
    bool was_refused; ///< An allocation has met the memory limit.
    uint32_t owner;   ///< Who is charged for new memory; see memory.h.

    /// The thread of the running track, or NULL. An overrun suspends it, so that its variables can still
    /// close.
    lua_State *track;

    double last_clock; ///< The last reading of the clock; 0 if the next interval is not to count.
    double seconds;    ///< The time that the call has taken.
} meter;

static inline bool meter_is_within_budget(const meter *meter) {
    return meter->spent <= meter->budget && meter->allocated / BYTES_PER_WORK <= meter->budget;
}

/// Adds the time since its last call, and notes an overrun if the total is more than the budget allows.
void meter_watch_clock(meter *meter);

// The rest take a thread of a guarded state, and work on that guard's present meter.

/// Starts counting the instructions of the state's main thread, which its coroutines inherit.
void meter_hook_state(lua_State *L);
/// Starts counting a thread's instructions afresh, before a call that may be short.
void meter_hook_thread(lua_State *thread);

/// The same for a thread from a save, whose hook had this interval. It may be forged.
void meter_hook_thread_at(lua_State *thread, int interval);

/// Counts work that C does for a script, and raises an error if the meter has overrun.
void meter_charge(lua_State *L, uint64_t work);
/// The same for a call that may take far longer than its charge, such as one that searches the level.
void meter_charge_slow(lua_State *L, uint64_t work);
/// Raises the error of an overrun again, after something that may have caught it.
static inline void meter_raise_if_overrun(lua_State *L) { meter_charge(L, 0); }

/// Pushes on `L`, and gives, the message that says why the meter overran while `thread` ran.
const char *meter_push_overrun(lua_State *L, lua_State *thread);

/// The hook of every thread that is metered.
void meter_hook(lua_State *L, lua_Debug *frame);

#endif
