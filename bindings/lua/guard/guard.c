// Opens a guarded state, and calls into it.
#include "lua/guard/guard.h"

#include "lua/guard/blame.h"
#include "lua/guard/memory.h"
#include "platform/system.h"

// What lua_version gives for Lua 5.4.
enum { LUA_5_4 = 504 };

// Each step of the collector covers 2^10 bytes.
enum { COLLECTOR_STEP_LOG2 = 10 };

skulk_status guard_open(guard *guard, skulk_allocator memory, size_t limit, skulk_error *error) {
    ASSERT(limit <= MOST_MEMORY_LIMIT);
    *guard = (struct guard){
        .memory = memory, .heap = {.limit = limit, .next_full_collection = limit}, .meter.budget = NO_BUDGET};

    // LuaJIT has a function of this name too, which gives a pointer, so this call cannot crash there.
    if (lua_version(NULL) != LUA_5_4)
        return error_set(error, SKULK_UNSUPPORTED,
                         "another Lua than 5.4 answers in this program; open libskulk with RTLD_DEEPBIND");

    guard->L = lua_newstate(guard_allocate, guard);
    if (!guard->L) return error_no_memory(error);

    // Left to itself the collector runs in long bursts, so guard_collect_some drives it instead.
    lua_gc(guard->L, LUA_GCINC, 0, 0, COLLECTOR_STEP_LOG2);
    lua_gc(guard->L, LUA_GCSTOP);
    meter_hook_state(guard->L);
    return SKULK_OK;
}

void guard_close(guard *guard) {
    if (guard->L) lua_close(guard->L);
    ASSERT(guard->heap.used == 0);

    array_free(&guard->memory, &guard->heap.held);
    *guard = (struct guard){0};
}

// Turns the result of lua_pcall, whose message is on top after an error, into a status.
static skulk_status status_of_call(lua_State *L, int result, skulk_error *error) {
    if (result == LUA_OK) return SKULK_OK;
    if (result == LUA_ERRMEM) return error_no_memory(error);

    const char *message = lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "error";
    return error_set(error, SKULK_BAD_DATA, "%s", message);
}

skulk_status guard_call(guard *guard, lua_CFunction function, void *context, uint64_t budget,
                        skulk_error *error) {
    // The message handler, the function, its argument and a result.
    enum { SLOTS = 4 };
    lua_State *L = guard->L;
    ASSERT(L);
    if (!lua_checkstack(L, SLOTS)) return error_no_memory(error);

    meter outer = guard->meter;
    guard->meter = (meter){.budget = budget};
    system_locale host_locale = system_locale_enter();

    lua_pushcfunction(L, blame_handler);
    int handler = lua_gettop(L);
    lua_pushcfunction(L, function);
    lua_pushlightuserdata(L, context);
    skulk_status status = status_of_call(L, lua_pcall(L, 1, 0, handler), error);
    lua_settop(L, handler - 1);

    system_locale_leave(host_locale);
    guard_restore_meter(guard, outer);
    return status;
}

skulk_status guard_call_with_headroom(guard *guard, lua_CFunction function, void *context,
                                      skulk_error *error) {
    enum { HEADROOM = 8 };
    size_t limit = guard->heap.limit;
    guard->heap.limit = limit < MOST_MEMORY_LIMIT / HEADROOM ? HEADROOM * limit : MOST_MEMORY_LIMIT;
    skulk_status status = guard_call(guard, function, context, NO_BUDGET, error);
    guard->heap.limit = limit;

    guard_collect_some(guard);
    return status;
}

int guard_close_thread(lua_State *thread, lua_State *from) {
#if LUA_VERSION_RELEASE_NUM >= 50406
    return lua_closethread(thread, from);
#elif LUA_VERSION_RELEASE_NUM == 50405
    return lua_resetthread(thread, from);
#else
    (void)from;
    return lua_resetthread(thread);
#endif
}

uint64_t guard_draw_random(guard *guard) {
    guard_random *random = &guard->random;
    if (random->draw) return random->draw(guard->user);

    // This is Knuth's 64-bit linear congruential generator, with its better half folded over the worse.
    random->state = random->state * 6364136223846793005U + 1442695040888963407U;
    return random->state ^ (random->state >> 32);
}
