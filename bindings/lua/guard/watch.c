// Chooses the events of a thread's hook for a watcher, and passes them on.
#include "lua/guard/watch.h"

#include "lua/guard/guard.h"

#ifdef SKULK_OWN_LUA

// With a Lua of our own, the events can change at any moment and leave the count alone. So lines are reported
// only while a chosen function is on top, and returns only once one has been on the stack.

#include <ldebug.h>
#include <lstate.h>

static void set_events(lua_State *thread, int events) { thread->hookmask = LUA_MASKCOUNT | events; }

static bool is_c_function(lua_State *L, lua_Debug *event) {
    (void)L;
    return !isLua(event->i_ci);
}

static bool is_chosen(const watcher *watcher, const CallInfo *frame) {
    if (!isLua(frame)) return false;

    const Proto *function = ci_func(frame)->p;
    const char *source = function->source ? getstr(function->source) : "";
    if (source[0] != '@') return false;

    // A file's main function has no lines on record.
    int last_line = function->linedefined == 0 ? INT_MAX : function->lastlinedefined;
    return watcher->chooses(watcher->user, source + 1, function->linedefined, last_line);
}

static int events_for(const guard *guard, lua_State *thread) {
    const watcher *watcher = guard->watcher;
    if (watcher->scope == WATCH_NO_LINES) return guard->is_looking ? LUA_MASKCALL : 0;
    if (watcher->scope == WATCH_ALL_LINES) return LUA_MASKCALL | LUA_MASKLINE;

    for (const CallInfo *frame = thread->ci; frame; frame = frame->previous)
        if (is_chosen(watcher, frame)) return LUA_MASKCALL | LUA_MASKRET | LUA_MASKLINE;
    return LUA_MASKCALL;
}

// Turns lines on or off for the function that runs after this call or return.
static void follow_control(const watcher *watcher, lua_State *L, const lua_Debug *event) {
    if (watcher->scope != WATCH_CHOSEN_FUNCTIONS) return;

    const CallInfo *next = event->event == LUA_HOOKRET ? event->i_ci->previous : event->i_ci;
    if (is_chosen(watcher, next))
        set_events(L, LUA_MASKCALL | LUA_MASKRET | LUA_MASKLINE);
    else
        set_events(L, L->hookmask & ~LUA_MASKLINE);
}

#else

// The system's Lua has only lua_sethook. So a thread reports every line for as long as there is a watcher,
// and loses a part of one interval of its count when that starts and when it ends.

static void set_events(lua_State *thread, int events) {
    int mask = LUA_MASKCOUNT | events;
    if (lua_gethookmask(thread) != mask)
        lua_sethook(thread, lua_gethook(thread), mask, lua_gethookcount(thread));
}

static bool is_c_function(lua_State *L, lua_Debug *event) {
    return lua_getinfo(L, "S", event) && event->what[0] == 'C';
}

static int events_for(const guard *guard, lua_State *thread) {
    (void)guard;
    (void)thread;
    return LUA_MASKCALL | LUA_MASKLINE;
}

static void follow_control(const watcher *watcher, lua_State *L, const lua_Debug *event) {
    (void)watcher;
    (void)L;
    (void)event;
}

#endif

void watch_arm(lua_State *thread) {
    const guard *guard = guard_of(thread);

    // A trusted script can take the hook away.
    bool is_metered = (lua_gethookmask(thread) & LUA_MASKCOUNT) != 0;
    if (is_metered) set_events(thread, guard->watcher ? events_for(guard, thread) : 0);
}

static void handle_c_call(const guard *guard, lua_State *L, lua_Debug *event) {
    if (guard->is_looking) guard->watcher->looking_call(guard->watcher->user, L, event);

    // A hook has the frame of the function that is called. One that takes a coroutine may be about to run it.
    lua_State *coroutine = lua_tothread(L, 1);
    if (coroutine && coroutine != L) watch_arm(coroutine);
}

void watch_handle_event(lua_State *L, lua_Debug *event) {
    const guard *guard = guard_of(L);
    const watcher *watcher = guard->watcher;

    if (!watcher) {
        watch_arm(L);
    } else if (event->event == LUA_HOOKLINE) {
        // After an overrun the line will not run.
        if (guard->meter.overrun == OVERRUN_NONE) watcher->line(watcher->user, L, event);
    } else if (event->event != LUA_HOOKRET && is_c_function(L, event)) {
        handle_c_call(guard, L, event);
    } else {
        follow_control(watcher, L, event);
    }
}
