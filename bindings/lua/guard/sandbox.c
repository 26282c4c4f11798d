#include "lua/guard/sandbox.h"

#include "platform/system.h"

#include <string.h>

enum { DEEP_STACK = 20000 };

// A new thread ticks early, or short-lived ones would never be counted.
enum { TICK = 1000, FIRST_TICK = 100 };
enum { SLICE_SIZE_LOG2 = 10 };

sandbox *sandbox_of(lua_State *L) {
    void *box;
    lua_getallocf(L, &box);
    return box;
}

// A few instructions, such as comparing two huge strings, do a great deal that cannot be counted; the clock
// is the last resort against those. One long gap is not enough, since that may be a debugger.
void meter_watch_clock(meter *account) {
    double now = system_seconds(), gap = now - account->last_tick;
    bool was_running = account->last_tick > 0;
    account->last_tick = now;
    if (!was_running) return;
    account->seconds += gap < 0.5 ? gap : 0.5;
    if (account->seconds > 1 + (double)account->budget * 1e-7 && account->overrun == OVERRUN_NONE)
        account->overrun = OVERRUN_TIME;
}

static bool has_overrun(meter *account, uint64_t work) {
    account->spent += work < NO_BUDGET ? work : NO_BUDGET;
    if (account->overrun != OVERRUN_NONE) return true;
    if (!meter_is_within_budget(account))
        account->overrun = account->was_refused || account->allocated / BYTES_PER_WORK > account->budget / 4
                               ? OVERRUN_MEMORY
                               : OVERRUN_WORK;
    else if (work >= TICK)
        meter_watch_clock(account);
    return account->overrun != OVERRUN_NONE;
}

const char *sandbox_push_overrun(lua_State *L, lua_State *thread) {
    const meter *account = &sandbox_of(L)->meter;
    lua_Debug frame;
    if (lua_getstack(thread, DEEP_STACK, &frame))
        return lua_pushfstring(L, "stack overflow: endless recursion, more than %d calls deep", DEEP_STACK);
    if (account->overrun == OVERRUN_MEMORY)
        return lua_pushfstring(
            L, "out of memory, or an endless loop: the script asked for %I KiB without waiting",
            (lua_Integer)(account->allocated >> 10));
    if (account->overrun == OVERRUN_TIME)
        return lua_pushstring(L, "endless loop: the script used up its budget of time without waiting");
    return lua_pushstring(L, "endless loop: the script used up its budget of instructions without waiting");
}

static void tick(lua_State *L, lua_Debug *frame);

static void raise_overrun(lua_State *L) {
    // From here on every instruction fails, also those of `__close` handlers on the way out.
    lua_sethook(L, tick, LUA_MASKCOUNT, 1);
    sandbox_push_overrun(L, L);
    lua_error(L);
}

static void tick(lua_State *L, lua_Debug *frame) {
    (void)frame;
    meter *account = &sandbox_of(L)->meter;
    int count = lua_gethookcount(L);
    if (!has_overrun(account, (uint64_t)count)) {
        if (count != TICK) lua_sethook(L, tick, LUA_MASKCOUNT, TICK);
    } else if (L == account->track && lua_isyieldable(L) && count > 1) {
        lua_yield(L, 0);
    } else {
        raise_overrun(L);
    }
}

void sandbox_meter_thread(lua_State *thread) { lua_sethook(thread, tick, LUA_MASKCOUNT, FIRST_TICK); }

void sandbox_charge(lua_State *L, uint64_t work) {
    meter *account = &sandbox_of(L)->meter;
    if (has_overrun(account, work)) raise_overrun(L);
}

void sandbox_charge_slow(lua_State *L, uint64_t work) {
    meter_watch_clock(&sandbox_of(L)->meter);
    sandbox_charge(L, work);
}

static int push_bytes(lua_State *L) {
    lua_pushlstring(L, lua_touserdata(L, 1), (size_t)lua_tointeger(L, 2));
    return 1;
}

bool sandbox_try_push(lua_State *L, const void *bytes, size_t size) {
    lua_pushcfunction(L, push_bytes);
    lua_pushlightuserdata(L, (void *)bytes);
    lua_pushinteger(L, (lua_Integer)size);
    if (lua_pcall(L, 2, 1, 0) == LUA_OK) return true;
    lua_pop(L, 1);
    return false;
}

int sandbox_out_of_memory(lua_State *L) {
    // Lua knows this text as its own, and raises it with LUA_ERRMEM.
    lua_pushliteral(L, "not enough memory");
    return lua_error(L);
}

skulk_status sandbox_call(sandbox *box, lua_CFunction function, void *context, uint64_t budget,
                          skulk_error *error) {
    lua_State *L = box->L;
    if (!lua_checkstack(L, 4)) return fail_no_memory(error);
    meter outer = box->meter;
    box->meter = (meter){.budget = budget};
    system_locale host = system_locale_enter();
    int top = lua_gettop(L);
    lua_pushcfunction(L, sandbox_blame);
    lua_pushcfunction(L, function);
    lua_pushlightuserdata(L, context);
    int result = lua_pcall(L, 1, 0, top + 1);
    skulk_status status = SKULK_OK;
    if (result == LUA_ERRMEM)
        status = fail_no_memory(error);
    else if (result != LUA_OK)
        status = fail_with(error, SKULK_BAD_DATA, "%s",
                           lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "error");
    lua_settop(L, top);
    system_locale_leave(host);
    box->meter = outer;
    return status;
}

// Knuth's 64-bit linear congruential generator, with its better half folded over the worse.
uint64_t sandbox_random(sandbox *box) {
    if (box->random) return box->random(box->user);
    box->luck = box->luck * 6364136223846793005U + 1442695040888963407U;
    return box->luck ^ (box->luck >> 32);
}

void sandbox_add_functions(lua_State *L, const luaL_Reg *functions) {
    lua_pushnil(L);
    luaL_setfuncs(L, functions, 1);
}

int sandbox_close_thread(lua_State *thread, lua_State *from) {
#if LUA_VERSION_RELEASE_NUM >= 50406
    return lua_closethread(thread, from);
#elif LUA_VERSION_RELEASE_NUM == 50405
    return lua_resetthread(thread, from);
#else
    (void)from;
    return lua_resetthread(thread);
#endif
}

skulk_status sandbox_open(sandbox *box, skulk_allocator heap, size_t limit, skulk_error *error) {
    *box = (sandbox){.heap = heap, .limit = limit, .meter.budget = NO_BUDGET, .next_squeeze = limit};
    // LuaJIT has a function of this name too, which gives a pointer, so this call cannot crash there.
    if (lua_version(NULL) != 504)
        return fail_with(error, SKULK_UNSUPPORTED,
                         "another Lua than 5.4 answers in this program; open libskulk with RTLD_DEEPBIND");
    box->L = lua_newstate(sandbox_allocate, box);
    if (!box->L) return fail_no_memory(error);
    // Left to itself the collector runs in long bursts; sandbox_collect_some takes its place.
    lua_gc(box->L, LUA_GCINC, 0, 0, SLICE_SIZE_LOG2);
    lua_gc(box->L, LUA_GCSTOP);
    lua_sethook(box->L, tick, LUA_MASKCOUNT, TICK);
    return SKULK_OK;
}

void sandbox_close(sandbox *box) {
    if (box->L) lua_close(box->L);
    heap_free(&box->heap, box->holders.items);
    *box = (sandbox){0};
}
