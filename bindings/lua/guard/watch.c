// Chooses the events of a thread's hook for a watcher, and passes them on.
#include "lua/guard/watch.h"

#include "lua/guard/guard.h"

#include <string.h>

#ifdef SKULK_OWN_LUA

// With a Lua of our own, the events can change at any moment and leave the count alone. So lines are reported
// only while a chosen function is on top, and returns only while one is on the stack. Other code runs with no
// more events than it has without a debugger.

#include <ldebug.h>
#include <ldo.h>
#include <lstate.h>

static void set_events(lua_State *thread, int events) { thread->hookmask = LUA_MASKCOUNT | events; }

static bool is_c_function(lua_State *L, lua_Debug *event) {
    (void)L;
    return !isLua(event->i_ci);
}

static bool is_chosen(watcher *watcher, const CallInfo *frame) {
    if (!isLua(frame)) return false;

    const Proto *function = ci_func(frame)->p;
    const TString *name = function->source;
    if (!name) return false;

    passed_file *passed = &watcher->passed[name->hash % PASSED_FILES];
    if (passed->name == name && passed->hash == name->hash) return false;

    // Only a short string's hash comes from its text.
    const char *source = getstr(name);
    if (source[0] != '@' || !watcher->chooses(watcher->user, source + 1, 0, INT_MAX)) {
        if (name->tt == LUA_VSHRSTR) *passed = (passed_file){name, name->hash};
        return false;
    }

    // A file's main function has no lines on record.
    int last_line = function->linedefined == 0 ? INT_MAX : function->lastlinedefined;
    return watcher->chooses(watcher->user, source + 1, function->linedefined, last_line);
}

// For a thread that has `top` and the frames below it.
static int events_for_frames(const guard *guard, const CallInfo *top) {
    watcher *watcher = guard->watcher;
    if (watcher->scope == WATCH_ALL_LINES) return LUA_MASKCALL | LUA_MASKLINE;

    int events = guard->is_looking ? LUA_MASKCALL : 0;
    for (const CallInfo *frame = top; frame && watcher->scope == WATCH_CHOSEN_FUNCTIONS;
         frame = frame->previous)
        if (is_chosen(watcher, frame)) return events | LUA_MASKRET | LUA_MASKLINE;
    return events;
}

static int events_for(const guard *guard, lua_State *thread) { return events_for_frames(guard, thread->ci); }

// Turns lines on or off for the function that runs after a return, and returns off after the last chosen one.
static void follow_return(const guard *guard, lua_State *L, const lua_Debug *event) {
    watcher *watcher = guard->watcher;
    if (watcher->scope != WATCH_CHOSEN_FUNCTIONS) return;

    const CallInfo *next = event->i_ci->previous;
    if (is_chosen(watcher, next))
        L->hookmask |= LUA_MASKLINE;
    else if (is_chosen(watcher, event->i_ci))
        set_events(L, events_for_frames(guard, next) & ~LUA_MASKLINE);
    else
        L->hookmask &= ~LUA_MASKLINE;
}

// NULL unless the thread is of a guarded state that is being watched. A host may have other states.
static watcher *watcher_of(const lua_State *thread) {
    return thread->hook == meter_hook ? ((const guard *)G(thread)->ud)->watcher : NULL;
}

void skulk_stock_hookcall(lua_State *L, CallInfo *frame);

// Lua calls this as each Lua function starts, in any thread that has a hook: see own/settings.h.
void luaD_hookcall(lua_State *L, CallInfo *frame) {
    watcher *watcher = watcher_of(L);
    if (watcher && watcher->scope == WATCH_CHOSEN_FUNCTIONS) {
        if (is_chosen(watcher, frame))
            L->hookmask |= LUA_MASKRET | LUA_MASKLINE;
        else
            L->hookmask &= ~LUA_MASKLINE;
    }
    skulk_stock_hookcall(L, frame);
}

// The thread may be inside a function that has been chosen since it last ran.
void skulk_before_resume(lua_State *thread) {
    if (watcher_of(thread)) watch_arm(thread);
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

static void follow_return(const guard *guard, lua_State *L, const lua_Debug *event) {
    (void)guard;
    (void)L;
    (void)event;
}

#endif

void watch_forget_choices(watcher *watcher) { memset(watcher->passed, 0, sizeof watcher->passed); }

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
    } else if (event->event == LUA_HOOKRET) {
        follow_return(guard, L, event);
    } else if (is_c_function(L, event)) {
        handle_c_call(guard, L, event);
    }
}
