// A sandbox's memory: who holds how much, how old each object is, and when garbage is collected.
#include "lua/guard/sandbox.h"

#include <string.h>

enum { LARGE_BLOCK = 64 << 10, BYTES_PER_SLICE = 8 << 10 };

// A word stands before each of Lua's blocks, with the owner in its low bits and the birth above them. Where
// in its block a userdata's memory starts is Lua's secret, so that has the word after it too.
enum { OWNER_BITS = 21 };
typedef uint64_t label;

static uint32_t owner_of(label word) { return (uint32_t)word & ((1U << OWNER_BITS) - 1); }

// Past the limit only a large holder is refused, since the one who asks next may be innocent. The others get
// a quarter more, which leaves room to find the guilty one.
static bool may_grow(sandbox *box, size_t growth, bool is_string) {
    meter *account = &box->meter;
    size_t held = account->owner ? box->holders.items[account->owner] : 0;
    size_t ceiling = held + growth > box->limit / 4 ? box->limit : box->limit + box->limit / 4;
    bool too_large = growth > ceiling || (is_string && growth > MOST_STRING_BYTES + 64);
    if (!too_large && box->used <= ceiling - growth)
        return growth < LARGE_BLOCK || meter_is_within_budget(account);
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

void *sandbox_allocate(void *user, void *block, size_t old_size, size_t size) {
    sandbox *box = user;
    label *head = block ? (label *)block - 1 : NULL;
    // For a new block, Lua passes the type of the object in place of a size.
    size_t type = block ? LUA_TNIL : old_size;
    if (!block) old_size = 0;
    if (size == 0) {
        if (head) book(box, owner_of(*head), old_size, 0);
        heap_free(&box->heap, head);
        return NULL;
    }
    if (size > old_size && !may_grow(box, size - old_size, type == LUA_TSTRING)) return NULL;
    label *fresh = heap_resize(&box->heap, head, size + sizeof *head * (type == LUA_TUSERDATA ? 2 : 1), 1);
    if (!fresh) return NULL;
    if (head) book(box, owner_of(*fresh), old_size, 0);
    if (size > old_size) {
        bool is_object = type >= LUA_TTABLE && type <= LUA_TTHREAD;
        *fresh = (is_object ? ++box->births << OWNER_BITS : 0) | box->meter.owner;
        box->meter.allocated += size - old_size;
        box->uncollected += size - old_size;
    }
    if (type == LUA_TUSERDATA) memcpy((char *)(fresh + 1) + size, fresh, sizeof *fresh);
    book(box, owner_of(*fresh), 0, size);
    return fresh + 1;
}

uint64_t sandbox_birth(lua_State *L, int index) {
    const char *block = lua_topointer(L, index);
    label word;
    if (lua_islightuserdata(L, index)) return 0;
    if (lua_iscfunction(L, index)) {
        // Without upvalues it is a bare pointer, with no block.
        if (!lua_getupvalue(L, index, 1)) return 0;
        lua_pop(L, 1);
    }
    if (lua_isthread(L, index)) block -= LUA_EXTRASPACE;
    memcpy(&word, lua_isuserdata(L, index) ? block + lua_rawlen(L, index) : block - sizeof word, sizeof word);
    return word >> OWNER_BITS;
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
