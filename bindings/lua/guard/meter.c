// Counts instructions with Lua's count hook, and time with the clock.
#include "lua/guard/meter.h"

#include "lua/guard/guard.h"
#include "platform/system.h"

enum {
    // The instructions between two calls of the hook. A thread's first call comes early, or short-lived
    // threads would never be counted.
    HOOK_INTERVAL = 1000,
    FIRST_HOOK_INTERVAL = 100,
    // An overrun with this many calls on the stack is reported as recursion.
    RECURSION_DEPTH = 20000
};

// A call may take GRACE_SECONDS, and SECONDS_PER_WORK more for each unit of its budget.
#define GRACE_SECONDS 1
#define SECONDS_PER_WORK 1e-7
// One long interval must not end a call, since a debugger may have paused the program.
#define LONGEST_COUNTED_INTERVAL 0.5

// A few instructions, such as comparing two huge strings, do a great deal that cannot be counted. The clock
// is the last resort against those.
void meter_watch_clock(meter *meter) {
    double now = system_seconds();
    double interval = now - meter->last_clock;
    bool was_running = meter->last_clock > 0;
    meter->last_clock = now;
    if (!was_running) return;

    meter->seconds += interval < LONGEST_COUNTED_INTERVAL ? interval : LONGEST_COUNTED_INTERVAL;
    double allowed = GRACE_SECONDS + (double)meter->budget * SECONDS_PER_WORK;
    if (meter->seconds > allowed && meter->overrun == OVERRUN_NONE) meter->overrun = OVERRUN_TIME;
}

// Adds `work`, and gives whether the meter has overrun.
static bool spend(meter *meter, uint64_t work) {
    meter->spent += work < NO_BUDGET ? work : NO_BUDGET;
    if (meter->overrun != OVERRUN_NONE) return true;

    if (!meter_is_within_budget(meter)) {
        // Memory is the likelier cause once it has taken a quarter of the budget.
        bool allocated_much = meter->allocated / BYTES_PER_WORK > meter->budget / 4;
        meter->overrun = meter->was_refused || allocated_much ? OVERRUN_MEMORY : OVERRUN_WORK;
    } else if (work >= HOOK_INTERVAL) {
        meter_watch_clock(meter);
    }
    return meter->overrun != OVERRUN_NONE;
}

const char *meter_push_overrun(lua_State *L, lua_State *thread) {
    const meter *meter = &guard_of(L)->meter;
    lua_Debug frame;

    if (lua_getstack(thread, RECURSION_DEPTH, &frame))
        return lua_pushfstring(L, "stack overflow: endless recursion, more than %d calls deep",
                               RECURSION_DEPTH);
    if (meter->overrun == OVERRUN_MEMORY)
        return lua_pushfstring(
            L, "out of memory, or an endless loop: the script asked for %I KiB without waiting",
            (lua_Integer)(meter->allocated / KIB));
    if (meter->overrun == OVERRUN_TIME)
        return lua_pushstring(L, "endless loop: the script used up its budget of time without waiting");
    return lua_pushstring(L, "endless loop: the script used up its budget of instructions without waiting");
}

// Starts the count again, and keeps the events that a watcher has asked for.
static void set_interval(lua_State *L, int interval) {
    int watched_events = guard_of(L)->watcher ? lua_gethookmask(L) : 0;
    lua_sethook(L, meter_hook, LUA_MASKCOUNT | watched_events, interval);
}

static void raise_overrun(lua_State *L) {
    // From here on every instruction fails, also those of `__close` handlers on the way out.
    set_interval(L, 1);
    meter_push_overrun(L, L);
    lua_error(L);
}

void meter_hook(lua_State *L, lua_Debug *frame) {
    if (frame->event != LUA_HOOKCOUNT) {
        watch_handle_event(L, frame);
        return;
    }

    meter *meter = &guard_of(L)->meter;
    int interval = lua_gethookcount(L);

    if (!spend(meter, (uint64_t)interval)) {
        if (interval != HOOK_INTERVAL) set_interval(L, HOOK_INTERVAL);
        return;
    }

    // A track is suspended if it can be, so that its variables can close on a fresh budget.
    bool is_unwinding = interval == 1;
    bool can_suspend = L == meter->track && lua_isyieldable(L);
    if (can_suspend && !is_unwinding)
        lua_yield(L, 0);
    else
        raise_overrun(L);
}

void meter_hook_state(lua_State *L) { lua_sethook(L, meter_hook, LUA_MASKCOUNT, HOOK_INTERVAL); }

void meter_hook_thread(lua_State *thread) {
    lua_sethook(thread, meter_hook, LUA_MASKCOUNT, FIRST_HOOK_INTERVAL);

    const watcher *watcher = guard_of(thread)->watcher;
    if (!watcher) return;
    watcher->start(watcher->user, thread);
    watch_arm(thread);
}

void meter_hook_thread_at(lua_State *thread, int interval) {
    lua_sethook(thread, meter_hook, LUA_MASKCOUNT,
                interval == FIRST_HOOK_INTERVAL ? interval : HOOK_INTERVAL);
}

void meter_charge(lua_State *L, uint64_t work) {
    if (spend(&guard_of(L)->meter, work)) raise_overrun(L);
}

void meter_charge_slow(lua_State *L, uint64_t work) {
    meter_watch_clock(&guard_of(L)->meter);
    meter_charge(L, work);
}
