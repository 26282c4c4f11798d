// Runs a behaviour's Lua for the scheduler; run_call, near the end, is the way in. A track runs on a thread
// of its own, whose address is the track's `memory`. Tests, handlers, `enter` and `exit` run on the main
// thread.
#include "lua/engine/code.h"

#include "lua/api/convert.h"
#include "lua/api/edition.h"
#include "lua/api/handles.h"
#include "lua/engine/threads.h"
#include "lua/guard/blame.h"
#include "lua/guard/memory.h"

#include <stdio.h>
#include <string.h>

// The budget for the `__close` handlers of a track that has overrun.
enum { CLOSING_BUDGET = 50000 };

// Allocations count toward the step's budget in whole units of this size, so that their small variations from
// run to run do not count.
enum { ALLOCATION_UNIT = 16 * MIB };

// About what a new thread has.
enum { TRACK_STACK_SLOTS = 32 };

enum { MESSAGE_SIZE = 1024, TRACEBACK_SIZE = 4096 };

// Pushes the function of the running code, and gives its type.
static int push_function(lua_State *L, const skulk_scripts *scripts) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, scripts->functions);
    int type = lua_rawgetp(L, -1, scripts->call->user);
    lua_remove(L, -2);
    return type;
}

// Faults

// Lua gives no location for an allocation that failed, so the message names where the function starts.
static void fault_for_memory(skulk_scripts *scripts) {
    lua_Debug function = {.source = "@?"};
    if (push_function(scripts->scratch, scripts) == LUA_TFUNCTION)
        lua_getinfo(scripts->scratch, ">S", &function);

    char message[MESSAGE_SIZE];
    snprintf(message, sizeof message,
             "%s:%d: out of memory: the scripts may hold %zu MiB, and a string %d MiB",
             blame_file_of(&function), function.linedefined, scripts->guard.heap.limit / MIB,
             MOST_STRING_BYTES / MIB);
    lua_settop(scripts->scratch, 0);

    skulk_call_fail(scripts->call, message);
    scripts->guard.meter.overrun = OVERRUN_MEMORY;
}

// Faults the agent for the error on top of `L`, which came with this Lua `status`.
static void fault(skulk_scripts *scripts, lua_State *L, int status) {
    ASSERT(status != LUA_OK && status != LUA_YIELD);
    if (status == LUA_ERRMEM) {
        fault_for_memory(scripts);
        return;
    }

    // The message handler makes every other error a string.
    bool is_string = lua_type(L, -1) == LUA_TSTRING;
    const char *message = is_string ? lua_tostring(L, -1) : "error in a __close handler";
    char explained[TRACEBACK_SIZE];
    skulk_call_fail(scripts->call,
                    edition_explain_error(scripts->bridge, message, explained, sizeof explained));
}

// Calling the function

// Hands the function's result, or its error, to the scheduler. It is also the continuation of a track's
// function, for when that has yielded and later ends.
int code_finish_function(lua_State *L, int status, lua_KContext unused) {
    (void)unused;
    skulk_scripts *scripts = scripts_of(L);
    skulk_call *call = scripts->call;
    bool may_change_state = call->kind != SKULK_CALL_ENTER && call->kind != SKULK_CALL_EXIT;

    if (status != LUA_OK && status != LUA_YIELD) {
        fault(scripts, L, status);
    } else if (call->kind == SKULK_CALL_TEST) {
        skulk_value result = convert_field(L, scripts->bridge, -1, "the test's result");
        bridge_try(L, scripts->bridge, skulk_call_give(call, result));
    } else if (may_change_state && lua_type(L, -1) == LUA_TSTRING) {
        skulk_call_go(call, lua_tostring(L, -1));
    } else if (lua_isboolean(L, -1) && !lua_toboolean(L, -1)) {
        // This leaves a link uncrossed. The scheduler refuses it from any other code that ends here.
        (void)skulk_call_give(call, skulk_boolean(false));
    }
    return 0;
}

// Calls the running code's function with its agent. A track's thread starts here too, because inside a
// protected call an error closes the track's variables while the count hook still works.
static int call_function(lua_State *L) {
    enum { HANDLER = 1, FUNCTION };
    skulk_scripts *scripts = scripts_of(L);
    const skulk_call *call = scripts->call;
    lua_pushcfunction(L, blame_handler_with_traceback);
    push_function(L, scripts);
    ASSERT(lua_gettop(L) == FUNCTION);

    handles_push_agent(L, scripts->bridge, call->agent);
    if (call->kind == SKULK_CALL_EXIT) lua_pushstring(L, call->reason);
    if (call->kind == SKULK_CALL_TEST && call->value.kind == SKULK_AGENT)
        handles_push_agent(L, scripts->bridge, call->value.as.agent);
    if (call->kind == SKULK_CALL_START && call->value.kind == SKULK_TABLE)
        convert_push(L, scripts->bridge, &call->value);
    if (call->kind == SKULK_CALL_HANDLER) {
        convert_push(L, scripts->bridge, &call->value);
        handles_push_agent(L, scripts->bridge, call->sender);
    }

    int status = lua_pcallk(L, lua_gettop(L) - FUNCTION, 1, HANDLER, 0, code_finish_function);
    return code_finish_function(L, status, 0);
}

// Calls `function` in protected mode on the main thread. If that fails, faults the agent and gives false.
static bool call_on_main_thread(skulk_scripts *scripts, lua_CFunction function) {
    lua_State *L = scripts->guard.L;
    if (!lua_checkstack(L, 2)) {
        fault_for_memory(scripts);
        return false;
    }

    MARK_STACK(L);
    meter_hook_thread(L);
    lua_pushcfunction(L, function);
    int status = lua_pcall(L, 0, 0, 0);
    if (status != LUA_OK) {
        fault(scripts, L, status);
        lua_pop(L, 1);
    }
    ASSERT_PUSHED(L, 0);
    return status == LUA_OK;
}

// Ending a track

// Only a thread that has had no error is used again: after one from the hook, its hooks would stay off.
static void end_track(skulk_scripts *scripts, lua_State *thread, int status) {
    threads_retire(scripts, thread, status == LUA_OK && scripts->guard.meter.overrun == OVERRUN_NONE);
}

static bool is_message_without_location(lua_State *L, int index) {
    return lua_type(L, index) == LUA_TSTRING && !blame_skip_location(lua_tostring(L, index));
}

// Gives a track room to run. Without the memory for that, it faults the agent and ends the track.
static bool wake_track(skulk_scripts *scripts, lua_State *thread) {
    if (parking_wake(&scripts->parking, thread)) return true;

    fault_for_memory(scripts);
    end_track(scripts, thread, LUA_ERRMEM);
    return false;
}

// Ends a suspended track, which runs its `__close` handlers.
static void cancel_track(skulk_scripts *scripts, lua_State *thread) {
    // Most tracks have none.
    if (parking_try_to_empty(thread)) {
        end_track(scripts, thread, LUA_OK);
        return;
    }
    if (!wake_track(scripts, thread)) return;

    lua_Debug wait;
    bool knows_wait = blame_find_frame(thread, &wait);
    int status = guard_close_thread(thread, scripts->guard.L);

    if (status != LUA_OK) {
        // Inside a `pcall`, no message handler has named a line. The one where the track waited is near.
        if (knows_wait && is_message_without_location(thread, -1)) {
            char message[MESSAGE_SIZE];
            snprintf(message, sizeof message, "%s:%d: in a __close handler: %s", wait.short_src,
                     wait.currentline, lua_tostring(thread, -1));
            skulk_call_fail(scripts->call, message);
        } else {
            fault(scripts, thread, status);
        }
    }

    // Closing has shrunk the stack, and the next track would grow it again. Now the allocator still has the
    // old block at hand, which matters when a reload cancels thousands. A failure does no harm.
    if (status == LUA_OK) lua_checkstack(thread, TRACK_STACK_SLOTS);
    end_track(scripts, thread, status);
}

static int report_overrun(lua_State *L) {
    skulk_call *call = scripts_of(L)->call;
    lua_State *thread = threads_from_memory(call->memory);
    const char *location = blame_push_location(L, thread) ? lua_tostring(L, -1) : "?";
    const char *message = lua_pushfstring(L, "%s: %s", location, meter_push_overrun(L, thread));

    luaL_traceback(L, thread, message, 0);
    skulk_call_fail(call, lua_tostring(L, -1));
    return 0;
}

// Faults a track that the meter has suspended, and closes its variables on a small budget of their own.
static void stop_overrun_track(skulk_scripts *scripts, lua_State *thread) {
    call_on_main_thread(scripts, report_overrun);

    meter overran = scripts->guard.meter;
    scripts->guard.meter =
        (meter){.budget = overran.spent + CLOSING_BUDGET, .spent = overran.spent, .owner = overran.owner};
    cancel_track(scripts, thread);
    scripts->guard.meter.overrun = overran.overrun;
}

// Running a track

static void run_track(skulk_scripts *scripts, lua_State *thread) {
    meter *meter = &scripts->guard.meter;
    ASSERT(thread && !meter->track);

    int result_count;
    scripts->has_asked_to_wait = false;
    meter->track = thread;
    int status = lua_resume(thread, scripts->guard.L, 0, &result_count);
    meter->track = NULL;

    if (status != LUA_YIELD) {
        if (status != LUA_OK) fault(scripts, thread, status);
        end_track(scripts, thread, status);
        return;
    }

    // Without asking to wait, either the meter has suspended the track, or it has called a bare
    // `coroutine.yield()`, which waits a step.
    if (!scripts->has_asked_to_wait && meter->overrun != OVERRUN_NONE) {
        stop_overrun_track(scripts, thread);
        return;
    }
    if (!scripts->has_asked_to_wait) {
        lua_pop(thread, result_count);
        skulk_call_wait(scripts->call, 0);
    }
    parking_park(&scripts->parking, thread);
}

static void resume_track(skulk_scripts *scripts) {
    lua_State *thread = threads_from_memory(scripts->call->memory);
    if (wake_track(scripts, thread)) run_track(scripts, thread);
}

static int create_track_thread(lua_State *L) {
    scripts_of(L)->call->memory = (uintptr_t)threads_create(L);
    return 0;
}

static void start_track(skulk_scripts *scripts) {
    lua_State *idle = threads_take_idle(scripts);
    if (idle)
        scripts->call->memory = (uintptr_t)idle;
    else if (!call_on_main_thread(scripts, create_track_thread))
        return;

    lua_State *thread = threads_from_memory(scripts->call->memory);
    if (!wake_track(scripts, thread)) return;

    meter_hook_thread(thread);
    lua_pushcfunction(thread, call_function);
    run_track(scripts, thread);
}

// The scheduler's side

static void dispatch(skulk_scripts *scripts) {
    switch (scripts->call->kind) {
    case SKULK_CALL_START: start_track(scripts); break;
    case SKULK_CALL_RESUME: resume_track(scripts); break;
    case SKULK_CALL_CANCEL: cancel_track(scripts, threads_from_memory(scripts->call->memory)); break;
    default: call_on_main_thread(scripts, call_function);
    }
}

// What a call counts for in the budgets of its agent and of the step. No call is free.
static uint64_t work_of(const meter *meter) {
    uint64_t allocation_units = meter->allocated / ALLOCATION_UNIT;
    return 1 + meter->spent + allocation_units * (ALLOCATION_UNIT / BYTES_PER_WORK);
}

static void run_call(skulk_call *call) {
    skulk_scripts *scripts = skulk_engine_user(call->world);
    guard *guard = &scripts->guard;
    ASSERT(!scripts->call); // The scheduler never nests its callbacks.

    // Give the call a meter of its own, and charge its agent for memory.
    uint32_t loan_count = objects_loan_count(&scripts->objects);
    system_locale host_locale = system_locale_enter();
    meter outer = guard->meter;
    guard->meter = (meter){.budget = call->budget};
    guard_set_owner(guard, call->agent);

    resizing resizing = {0};
    scripts->call = call;
    scripts->bridge->resizing = &resizing;
    scripts->bridge->hidden_name = NULL;
    if (scripts->spectator.user) scripts->spectator.before_call(scripts->spectator.user, call);
    dispatch(scripts);
    scripts->bridge->resizing = NULL;
    if (resizing_end(&resizing, call->world) != SKULK_OK) skulk_call_fail(call, "out of memory");

    // A short call can end before the hook counts it, so an agent that is out of budget is stopped here too.
    if (call->budget == 0)
        skulk_call_fail(call, "endless loop: the agent used up its budget of instructions in this step");
    scripts->call = NULL;

    call->work = work_of(&guard->meter);
    bool must_evict = guard->meter.overrun == OVERRUN_MEMORY && guard_holds_much(guard, guard->meter.owner);
    guard->meter = outer;
    objects_end_loans(&scripts->objects, loan_count);

    if (must_evict) skulk_engine_evict(call->world, call->agent, "out of memory");
    if (guard_needs_full_collection(guard)) scripts_enforce_memory_limit(scripts);
    system_locale_leave(host_locale);
}

static void locate_track(void *user, uintptr_t memory, char *where, size_t size) {
    (void)user;
    lua_Debug frame;
    if (memory && blame_find_frame(threads_from_memory(memory), &frame))
        snprintf(where, size, "%s:%d", blame_file_of(&frame), frame.currentline);
}

static void locate_function(void *user, void *address, char *where, size_t size) {
    const skulk_scripts *scripts = user;
    lua_State *L = scripts->scratch;
    int top = lua_gettop(L);

    lua_Debug function;
    lua_rawgeti(L, LUA_REGISTRYINDEX, scripts->functions);
    bool is_known = lua_rawgetp(L, -1, address) == LUA_TFUNCTION && lua_getinfo(L, ">S", &function);
    if (is_known && function.linedefined > 0 && function.source[0] == '@')
        snprintf(where, size, "%s:%d", blame_file_of(&function), function.linedefined);
    lua_settop(L, top);
}

skulk_code code_from_function(lua_State *L, int index) {
    MARK_STACK(L);
    index = lua_absindex(L, index);
    void *address = (void *)lua_topointer(L, index);
    skulk_scripts *scripts = scripts_of(L);

    // The table serves all agents, so none is charged when it grows.
    lua_rawgeti(L, LUA_REGISTRYINDEX, scripts->functions);
    lua_pushvalue(L, index); // Stack: functions, function
    uint32_t owner = guard_suspend_owner(&scripts->guard);
    lua_rawsetp(L, -2, address);
    guard_resume_owner(&scripts->guard, owner);

    lua_pop(L, 1);
    ASSERT_PUSHED(L, 0);
    return (skulk_code){.function = run_call, .user = address};
}

void code_set_callbacks(skulk_engine *engine) {
    engine->function = run_call;
    engine->locate = locate_track;
    engine->locate_code = locate_function;
}
