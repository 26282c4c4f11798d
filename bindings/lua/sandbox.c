#include "lua/sandbox.h"

#include "platform/system.h"

#include <string.h>

enum { DEEP_STACK = 20000 };

// A new thread ticks early, or short-lived ones would never be counted.
enum {
    TICK = 1000,
    FIRST_TICK = 100,
    LARGE_BLOCK = 64 << 10,
    BYTES_PER_SLICE = 8 << 10,
    SLICE_SIZE_LOG2 = 10
};

// Stands before each of Lua's blocks.
typedef struct block_head {
    uint32_t owner, birth;
} block_head;

sandbox *sandbox_of(lua_State *L) {
    void *box;
    lua_getallocf(L, &box);
    return box;
}

static bool is_within_budget(const meter *account) {
    return account->spent + account->allocated / BYTES_PER_WORK <= account->budget;
}

// Past the limit only a large holder is refused, since the one who asks next may be innocent. The others get
// a quarter more, which leaves room to find the guilty one.
static bool may_grow(sandbox *box, size_t growth, bool is_string) {
    meter *account = &box->meter;
    size_t held = account->owner ? box->holders.items[account->owner] : 0;
    size_t ceiling = held + growth > box->limit / 4 ? box->limit : box->limit + box->limit / 4;
    bool too_large = growth > ceiling || (is_string && growth > MOST_STRING_BYTES + 64);
    if (!too_large && box->used <= ceiling - growth) return growth < LARGE_BLOCK || is_within_budget(account);
    // Lua now collects everything, and asks again.
    account->spent += box->used / BYTES_PER_WORK / 4;
    account->allocated += growth;
    account->was_refused = true;
    return false;
}

static void book(sandbox *box, uint32_t owner, size_t removed, size_t added) {
    box->used += added - removed;
    if (owner == 0) return;
    size_t *bytes = &box->holders.items[owner];
    *bytes = (*bytes > removed ? *bytes - removed : 0) + added;
}

static void *allocate(void *user, void *block, size_t old_size, size_t size) {
    sandbox *box = user;
    block_head *head = block ? (block_head *)block - 1 : NULL;
    // For a new block, Lua passes the type of the object in place of a size.
    size_t type = block ? LUA_TNIL : old_size;
    if (!block) old_size = 0;
    if (size == 0) {
        if (head) book(box, head->owner, old_size, 0);
        heap_free(&box->heap, head);
        return NULL;
    }
    if (size > old_size && !may_grow(box, size - old_size, type == LUA_TSTRING)) return NULL;
    block_head *fresh = heap_resize(&box->heap, head, size + sizeof *head, 1);
    if (!fresh) return NULL;
    if (head)
        book(box, fresh->owner, old_size, 0);
    else
        fresh->birth = type == LUA_TTABLE || type == LUA_TFUNCTION || type == LUA_TTHREAD ? ++box->births : 0;
    if (size > old_size) {
        fresh->owner = box->meter.owner;
        box->meter.allocated += size - old_size;
        box->uncollected += size - old_size;
    }
    book(box, fresh->owner, 0, size);
    return fresh + 1;
}

uint32_t sandbox_birth(lua_State *L, int index) {
    const char *block = lua_topointer(L, index);
    if (lua_iscfunction(L, index)) {
        // Without upvalues it is a bare pointer, with no block.
        if (!lua_getupvalue(L, index, 1)) return 0;
        lua_pop(L, 1);
    }
    if (lua_isthread(L, index)) block -= LUA_EXTRASPACE;
    block_head head;
    memcpy(&head, block - sizeof head, sizeof head);
    return head.birth;
}

int sandbox_refer(lua_State *L) {
    sandbox *box = sandbox_of(L);
    uint32_t owner = sandbox_disown(box);
    int reference = luaL_ref(L, LUA_REGISTRYINDEX);
    box->meter.owner = owner;
    return reference;
}

void sandbox_set_owner(sandbox *box, skulk_agent agent) {
    size_t index = (size_t)agent.slot + 1;
    if (index >= box->holders.count && !list_reserve(&box->heap, &box->holders, index + 1)) return;
    while (box->holders.count <= index) box->holders.items[box->holders.count++] = 0;
    box->meter.owner = (uint32_t)index;
}

// A few instructions, such as comparing two huge strings, do a great deal that cannot be counted; the clock
// is the last resort against those. One long gap is not enough, since that may be a debugger.
static void watch_clock(meter *account) {
    double now = system_seconds(), gap = now - account->last_tick;
    bool was_running = account->last_tick > 0;
    account->last_tick = now;
    if (!was_running) return;
    account->seconds += gap < 0.5 ? gap : 0.5;
    if (account->seconds > 1 + (double)account->budget * 1e-7) account->overrun = OVERRUN_TIME;
}

static bool has_overrun(meter *account, uint64_t work) {
    account->spent += work < NO_BUDGET ? work : NO_BUDGET;
    if (account->overrun != OVERRUN_NONE) return true;
    if (!is_within_budget(account))
        account->overrun = account->was_refused || account->allocated / BYTES_PER_WORK > account->budget / 4
                               ? OVERRUN_MEMORY
                               : OVERRUN_WORK;
    else if (work >= TICK)
        watch_clock(account);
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

bool sandbox_find_where(lua_State *thread, lua_Debug *frame) {
    for (int level = 0; level < 100 && lua_getstack(thread, level, frame); level++)
        if (lua_getinfo(thread, "Sl", frame) && frame->source[0] == '@' && frame->currentline > 0)
            return true;
    return false;
}

bool sandbox_push_where(lua_State *L, lua_State *thread) {
    lua_Debug frame;
    if (!sandbox_find_where(thread, &frame)) return false;
    lua_pushfstring(L, "%s:%d", frame.source + 1, frame.currentline);
    return true;
}

const char *sandbox_skip_position(const char *text) {
    for (const char *at = text; *at && *at != '\n' && *at != '"'; at++) {
        size_t digits = *at == ':' ? strspn(at + 1, "0123456789") : 0;
        if (digits > 0 && at[1 + digits] == ':' && at[2 + digits] == ' ') return at + 3 + digits;
    }
    return NULL;
}

int sandbox_blame(lua_State *L) {
    meter *account = &sandbox_of(L)->meter;
    const char *text = lua_tostring(L, 1);
    if (!text && account->overrun == OVERRUN_NONE && luaL_callmeta(L, 1, "__tostring"))
        text = lua_tostring(L, -1);
    if (!text) text = lua_pushfstring(L, "the script raised a %s as its error", luaL_typename(L, 1));
    const char *rest = sandbox_skip_position(text);
    // A line of our own Lua means nothing to the script's author.
    if (rest && strncmp(text, "[skulk]", 7) == 0) {
        text = rest;
        rest = sandbox_skip_position(text);
    }
    if (!rest && sandbox_push_where(L, L))
        lua_pushfstring(L, "%s: %s", lua_tostring(L, -1), text);
    else
        lua_pushstring(L, text);
    return 1;
}

int sandbox_blame_with_traceback(lua_State *L) {
    sandbox_blame(L);
    luaL_traceback(L, L, lua_tostring(L, -1), 1);
    return 1;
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
    box->L = lua_newstate(allocate, box);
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

static void end_cycle(sandbox *box) {
    box->is_collecting = false;
    box->next_cycle = box->used + box->used / 4 + LARGE_BLOCK;
}

void sandbox_collect_some(sandbox *box) {
    size_t slices = 1 + box->uncollected / BYTES_PER_SLICE;
    box->uncollected = 0;
    box->is_collecting |= box->used > box->next_cycle;
    while (box->is_collecting && slices-- > 0)
        if (lua_gc(box->L, LUA_GCSTEP, 0)) end_cycle(box);
}

bool sandbox_holds_much(const sandbox *box, size_t owner) {
    return owner > 0 && box->holders.items[owner] > box->limit / 256;
}

size_t sandbox_squeeze(sandbox *box) {
    if (box->used <= box->limit / 2) box->next_squeeze = box->limit;
    if (box->used <= box->next_squeeze) return 0;
    lua_gc(box->L, LUA_GCCOLLECT);
    end_cycle(box);
    // Memory that nobody can give back must not cost a whole collection at every call.
    size_t later = box->used + box->limit / 32;
    box->next_squeeze = later > box->limit ? later : box->limit;
    size_t largest = 0;
    for (size_t i = 1; box->used > box->limit && i < box->holders.count; i++)
        if (sandbox_holds_much(box, i) && box->holders.items[i] > box->holders.items[largest]) largest = i;
    return largest;
}
