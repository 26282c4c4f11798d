// Runs a behaviour's Lua for the scheduler. A track has a thread of its own, whose address is the track's
// memory; everything else runs on the main thread.
#include "lua/api/convert.h"
#include "lua/engine/scripts.h"

#include <stdio.h>
#include <string.h>

// For the `__close` handlers of a track that has run out.
enum { CLOSING_BUDGET = 50000 };
enum { COUNTED_BYTES = 16 << 20 };

static void run(skulk_call *call);

skulk_code code_of(lua_State *L, int index) {
    index = lua_absindex(L, index);
    void *address = (void *)lua_topointer(L, index);
    lua_rawgeti(L, LUA_REGISTRYINDEX, scripts_of(L)->codes);
    lua_pushvalue(L, index);
    guard *guard = guard_of(L);
    uint32_t owner = guard_suspend_owner(guard);
    lua_rawsetp(L, -2, address);
    guard->meter.owner = owner;
    lua_pop(L, 1);
    return (skulk_code){run, address, NULL};
}

// Pushes the message handler, the code's function and its agent.
static void push_callee(lua_State *L, const skulk_scripts *scripts) {
    lua_pushcfunction(L, blame_handler_with_traceback);
    lua_rawgeti(L, LUA_REGISTRYINDEX, scripts->codes);
    lua_rawgetp(L, -1, scripts->call->user);
    lua_remove(L, -2);
    handles_push_agent(L, scripts->side, scripts->call->agent);
}

// Lua gives no place for an allocation that failed, so the place is where the function is.
static void fail_for_memory(skulk_scripts *scripts) {
    lua_State *L = scripts->scratch;
    lua_Debug function = {.source = "@?"};
    lua_rawgeti(L, LUA_REGISTRYINDEX, scripts->codes);
    if (lua_rawgetp(L, -1, scripts->call->user) == LUA_TFUNCTION) lua_getinfo(L, ">S", &function);
    char text[512];
    snprintf(text, sizeof text, "%s:%d: out of memory: the scripts may hold %zu MiB, and a string %d MiB",
             function.source + 1, function.linedefined, scripts->guard.heap.limit >> 20,
             MOST_STRING_BYTES >> 20);
    lua_settop(L, 0);
    skulk_call_fail(scripts->call, text);
    scripts->guard.meter.overrun = OVERRUN_MEMORY;
}

static void fail(skulk_scripts *scripts, lua_State *L, int status) {
    if (status == LUA_ERRMEM)
        fail_for_memory(scripts);
    else
        skulk_call_fail(scripts->call,
                        lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "error in a __close handler");
}

// Also the continuation of a track's function, once that has yielded and then ended.
static int take_result(lua_State *L, int status, lua_KContext unused) {
    (void)unused;
    skulk_scripts *scripts = scripts_of(L);
    skulk_call *call = scripts->call;
    if (status != LUA_OK && status != LUA_YIELD) {
        fail(scripts, L, status);
    } else if (call->kind == SKULK_CALL_TEST) {
        skulk_value value = convert_field(L, scripts->side, -1, "the test's result");
        bridge_try(L, scripts->side, skulk_call_give(call, value));
    } else if (lua_type(L, -1) == LUA_TSTRING && call->kind != SKULK_CALL_ENTER &&
               call->kind != SKULK_CALL_EXIT) {
        skulk_call_go(call, lua_tostring(L, -1));
    }
    return 0;
}

// A track's thread starts here. Inside a protected call, an error closes its variables while the hook still
// works.
static int call_function(lua_State *L) {
    skulk_scripts *scripts = scripts_of(L);
    const skulk_call *call = scripts->call;
    push_callee(L, scripts);
    if (call->kind == SKULK_CALL_EXIT) lua_pushstring(L, call->reason);
    if (call->kind == SKULK_CALL_HANDLER) {
        convert_push(L, scripts->side, &call->value);
        handles_push_agent(L, scripts->side, call->sender);
    }
    return take_result(L, lua_pcallk(L, lua_gettop(L) - 2, 1, 1, 0, take_result), 0);
}

// Calls `function` on the main thread, and faults the agent if that fails.
static bool protect(skulk_scripts *scripts, lua_CFunction function) {
    lua_State *L = scripts->guard.L;
    if (!lua_checkstack(L, 2)) {
        fail_for_memory(scripts);
        return false;
    }
    meter_hook_thread(L);
    lua_pushcfunction(L, function);
    int status = lua_pcall(L, 0, 0, 0);
    if (status == LUA_OK) return true;
    fail(scripts, L, status);
    lua_pop(L, 1);
    return false;
}

static lua_State *thread_of(uintptr_t memory) {
    lua_State *thread;
    memcpy(&thread, &memory, sizeof memory);
    return thread;
}

// A thread keeps its own reference in its extra space.
static int *reference_of(lua_State *thread) { return lua_getextraspace(thread); }

static int make_thread(lua_State *L) {
    lua_State *thread = lua_newthread(L);
    *reference_of(thread) = guard_ref(L);
    scripts_of(L)->call->memory = (uintptr_t)thread;
    return 0;
}

static void drop_thread(const skulk_scripts *scripts, lua_State *thread) {
    luaL_unref(scripts->scratch, LUA_REGISTRYINDEX, *reference_of(thread));
}

static bool take_thread(skulk_scripts *scripts) {
    if (scripts->idle_threads.count > 0)
        scripts->call->memory = (uintptr_t)scripts->idle_threads.items[--scripts->idle_threads.count];
    else if (!protect(scripts, make_thread))
        return false;
    lua_State *thread = thread_of(scripts->call->memory);
    meter_hook_thread(thread);
    lua_pushcfunction(thread, call_function);
    return true;
}

// Only a thread that has had no error is used again: after one from the hook, its hooks would stay off.
static void retire_thread(skulk_scripts *scripts, lua_State *thread, int status) {
    bool is_sound = status == LUA_OK && scripts->guard.meter.overrun == OVERRUN_NONE;
    if (!is_sound || !array_push(&scripts->guard.memory, &scripts->idle_threads, thread))
        drop_thread(scripts, thread);
}

void code_trim_threads(skulk_scripts *scripts, size_t kept) {
    while (scripts->idle_threads.count > kept)
        drop_thread(scripts, scripts->idle_threads.items[--scripts->idle_threads.count]);
}

static void close_thread(skulk_scripts *scripts, lua_State *thread) {
    lua_Debug waited;
    bool is_placed = blame_find_frame(thread, &waited);
    int status = guard_close_thread(thread, scripts->guard.L);
    // Inside a `pcall`, no message handler has named a line; the one where the track waited is near.
    if (status != LUA_OK && is_placed && lua_type(thread, -1) == LUA_TSTRING &&
        !blame_skip_position(lua_tostring(thread, -1))) {
        char text[1024];
        snprintf(text, sizeof text, "%s:%d: in a __close handler: %s", waited.short_src, waited.currentline,
                 lua_tostring(thread, -1));
        skulk_call_fail(scripts->call, text);
    } else if (status != LUA_OK) {
        fail(scripts, thread, status);
    }
    retire_thread(scripts, thread, status);
}

static int report_overrun(lua_State *L) {
    skulk_scripts *scripts = scripts_of(L);
    lua_State *thread = thread_of(scripts->call->memory);
    const char *where = blame_push_position(L, thread) ? lua_tostring(L, -1) : "?";
    luaL_traceback(L, thread, lua_pushfstring(L, "%s: %s", where, meter_push_overrun(L, thread)), 0);
    skulk_call_fail(scripts->call, lua_tostring(L, -1));
    return 0;
}

static void stop_runaway(skulk_scripts *scripts, lua_State *thread) {
    meter *account = &scripts->guard.meter;
    protect(scripts, report_overrun);
    overrun cause = account->overrun;
    *account =
        (meter){.budget = account->spent + CLOSING_BUDGET, .spent = account->spent, .owner = account->owner};
    close_thread(scripts, thread);
    account->overrun = cause;
}

static void resume(skulk_scripts *scripts) {
    skulk_call *call = scripts->call;
    lua_State *thread = scripts->guard.meter.track = thread_of(call->memory);
    int results;
    scripts->has_waited = false;
    int status = lua_resume(thread, scripts->guard.L, 0, &results);
    scripts->guard.meter.track = NULL;
    if (status != LUA_YIELD) {
        if (status != LUA_OK) fail(scripts, thread, status);
        retire_thread(scripts, thread, status);
    } else if (scripts->has_waited) {
        return;
    } else if (scripts->guard.meter.overrun != OVERRUN_NONE) {
        stop_runaway(scripts, thread);
    } else {
        // A bare `coroutine.yield()` waits a step.
        lua_pop(thread, results);
        skulk_call_wait(call, 0);
    }
}

static void dispatch(skulk_scripts *scripts) {
    skulk_call *call = scripts->call;
    switch (call->kind) {
    case SKULK_CALL_START:
        if (take_thread(scripts)) resume(scripts);
        break;
    case SKULK_CALL_RESUME: resume(scripts); break;
    case SKULK_CALL_CANCEL: close_thread(scripts, thread_of(call->memory)); break;
    default: protect(scripts, call_function);
    }
}

static void run(skulk_call *call) {
    skulk_scripts *scripts = skulk_engine_user(call->world);
    guard *guard = &scripts->guard;
    uint32_t lent = objects_loan_count(&scripts->objects);
    system_locale host = system_locale_enter();
    meter outer = guard->meter;
    guard->meter = (meter){.budget = call->budget};
    guard_set_owner(guard, call->agent);
    scripts->call = call;
    dispatch(scripts);
    // Short calls can end between two ticks of the hook, so an agent that is out of budget is stopped here
    // too.
    if (call->budget == 0)
        skulk_call_fail(call, "endless loop: the agent used up its budget of instructions in this step");
    scripts->call = NULL;
    // Only large amounts of memory count toward the step, in whole units, so that their small variations do
    // not.
    call->work =
        guard->meter.spent + 1 + guard->meter.allocated / COUNTED_BYTES * (COUNTED_BYTES / BYTES_PER_WORK);
    bool is_hoarder = guard->meter.overrun == OVERRUN_MEMORY && guard_holds_much(guard, guard->meter.owner);
    guard->meter = outer;
    objects_end_loans(&scripts->objects, lent);
    if (is_hoarder) skulk_engine_evict(call->world, call->agent, "out of memory");
    if (guard->heap.used > guard->heap.next_full_collection) scripts_relieve(scripts);
    system_locale_leave(host);
}

static void locate(void *user, uintptr_t memory, char *where, size_t size) {
    (void)user;
    lua_Debug frame;
    if (memory && blame_find_frame(thread_of(memory), &frame))
        snprintf(where, size, "%s:%d", frame.source + 1, frame.currentline);
}

void code_serve(skulk_engine *engine) {
    engine->function = run;
    engine->locate = locate;
}
