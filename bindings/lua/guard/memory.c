// The allocator of a guarded state, and the pacing of its collector.
#include "lua/guard/memory.h"

#include <string.h>

enum {
    // A block of this size is refused to a call that is over its budget.
    LARGE_BLOCK = 64 * KIB,
    // More than what Lua adds to the bytes of a string.
    STRING_OVERHEAD = 64,
    // The collector takes one step for each time that this much is allocated.
    BYTES_PER_COLLECTOR_STEP = 8 * KIB,
    // A small heap may grow by this much between two cycles.
    LEAST_GROWTH_PER_CYCLE = 64 * KIB
};

// A header stands before each of Lua's blocks, with the owner in its low bits and the creation number above
// them. Lua does not tell where in its block the memory of a userdata starts, so a userdata has a copy of the
// header after its end as well.
typedef uint64_t block_header;
enum { OWNER_BITS = 21 };

static uint32_t owner_in(block_header header) { return (uint32_t)header & ((1U << OWNER_BITS) - 1); }

// Past the limit only an owner of a quarter of it is refused, since the one who asks next may be innocent.
// The others get a quarter more, which leaves room to find the guilty one.
static size_t ceiling_for(const guard *guard, size_t growth) {
    const guard_heap *heap = &guard->heap;
    uint32_t owner = guard->meter.owner;
    size_t held = owner == NO_OWNER ? 0 : heap->held.items[owner];
    size_t quarter = heap->limit / 4;
    return held + growth > quarter ? heap->limit : heap->limit + quarter;
}

static bool may_grow(guard *guard, size_t growth, bool is_string) {
    meter *meter = &guard->meter;
    size_t ceiling = ceiling_for(guard, growth);
    bool fits = growth <= ceiling && guard->heap.used <= ceiling - growth;
    bool is_overlong = is_string && growth > MOST_STRING_BYTES + STRING_OVERHEAD;
    if (fits && !is_overlong) return growth < LARGE_BLOCK || meter_is_within_budget(meter);

    // Lua now collects everything and asks again. The call pays for that, as for touching a quarter of the
    // heap.
    meter->spent += guard->heap.used / BYTES_PER_WORK / 4;
    meter->allocated += growth;
    meter->was_refused = true;
    return false;
}

static void add_to_books(guard_heap *heap, uint32_t owner, size_t size) {
    heap->used += size;
    if (owner == NO_OWNER) return;

    ASSERT(owner < heap->held.count);
    heap->held.items[owner] += size;
}

static void remove_from_books(guard_heap *heap, uint32_t owner, size_t size) {
    ASSERT(size <= heap->used);
    heap->used -= size;
    if (owner == NO_OWNER) return;

    // The owner's charge may have been written off since.
    ASSERT(owner < heap->held.count);
    size_t *held = &heap->held.items[owner];
    *held = *held > size ? *held - size : 0;
}

void *guard_allocate(void *user, void *block, size_t old_size, size_t size) {
    guard *guard = user;
    guard_heap *heap = &guard->heap;
    block_header *old_header = block ? (block_header *)block - 1 : NULL;

    // For a new block, Lua passes the type of the object in place of the old size.
    size_t type = block ? LUA_TNIL : old_size;
    if (!block) old_size = 0;

    if (size == 0) {
        if (old_header) remove_from_books(heap, owner_in(*old_header), old_size);
        memory_free(&guard->memory, old_header);
        return NULL;
    }

    if (size > old_size && !may_grow(guard, size - old_size, type == LUA_TSTRING)) return NULL;
    size_t header_count = type == LUA_TUSERDATA ? 2 : 1;
    block_header *header = memory_resize(&guard->memory, old_header, size + header_count * sizeof *header, 1);
    if (!header) return NULL;

    // A block that grows passes whole to the present owner.
    if (block) remove_from_books(heap, owner_in(*header), old_size);
    if (size > old_size) {
        // The type after the last that scripts see is that of an upvalue.
        bool is_object = type >= LUA_TTABLE && type <= LUA_NUMTYPES;
        uint64_t creation_number = is_object ? ++heap->created_count : 0;
        *header = creation_number << OWNER_BITS | guard->meter.owner;
        guard->meter.allocated += size - old_size;
        heap->new_bytes += size - old_size;
    }
    add_to_books(heap, owner_in(*header), size);

    if (type == LUA_TUSERDATA) memcpy((char *)(header + 1) + size, header, sizeof *header);
    return header + 1;
}

// Gives where an object's header is, or NULL if it has none.
static char *find_header(lua_State *L, int index) {
    // These two are bare pointers, with no block.
    if (lua_islightuserdata(L, index)) return NULL;
    if (lua_iscfunction(L, index)) {
        if (!lua_getupvalue(L, index, 1)) return NULL;
        lua_pop(L, 1);
    }

    char *address = (char *)lua_topointer(L, index);
    ASSERT(address);
    if (lua_isuserdata(L, index)) return address + lua_rawlen(L, index);
    return address - sizeof(block_header) - (lua_isthread(L, index) ? LUA_EXTRASPACE : 0);
}

static block_header read_header(const char *address) {
    block_header header;
    memcpy(&header, address, sizeof header);
    return header;
}

uint64_t guard_creation_number(lua_State *L, int index) {
    const char *address = find_header(L, index);
    return address ? read_header(address) >> OWNER_BITS : 0;
}

uint64_t guard_creation_number_at(const void *block) {
    return read_header((const char *)block - sizeof(block_header)) >> OWNER_BITS;
}

void guard_set_creation_number(lua_State *L, int index, uint64_t number) {
    char *address = find_header(L, index);
    if (!address) return;

    block_header header = number << OWNER_BITS | owner_in(read_header(address));
    memcpy(address, &header, sizeof header);
}

int guard_ref(lua_State *L) {
    guard *guard = guard_of(L);
    uint32_t owner = guard_suspend_owner(guard);
    int reference = luaL_ref(L, LUA_REGISTRYINDEX);
    guard_resume_owner(guard, owner);
    return reference;
}

void guard_set_owner(guard *guard, skulk_agent agent) {
    guard_heap *heap = &guard->heap;
    uint32_t owner = guard_owner_of_agent(agent);
    ASSERT(owner < 1U << OWNER_BITS);

    if (!array_reserve(&guard->memory, &heap->held, (size_t)owner + 1)) return;
    while (heap->held.count <= owner) heap->held.items[heap->held.count++] = 0;
    guard->meter.owner = owner;
}

// The next cycle starts once the heap has grown by a quarter.
static void end_cycle(guard_heap *heap) {
    heap->is_collecting = false;
    heap->next_cycle = heap->used + heap->used / 4 + LEAST_GROWTH_PER_CYCLE;
}

void guard_collect_some(guard *guard) {
    guard_heap *heap = &guard->heap;
    size_t steps = 1 + heap->new_bytes / BYTES_PER_COLLECTOR_STEP;
    heap->new_bytes = 0;
    if (heap->used > heap->next_cycle) heap->is_collecting = true;

    for (; heap->is_collecting && steps > 0; steps--) {
        bool has_ended_cycle = lua_gc(guard->L, LUA_GCSTEP, 0);
        if (has_ended_cycle) end_cycle(heap);
    }
}

bool guard_holds_much(const guard *guard, uint32_t owner) {
    // "Much" is more than one part in this many of the limit.
    enum { PARTS = 256 };
    if (owner == NO_OWNER) return false;

    ASSERT(owner < guard->heap.held.count);
    return guard->heap.held.items[owner] > guard->heap.limit / PARTS;
}

static uint32_t find_largest_owner(const guard *guard) {
    const size_t *held = guard->heap.held.items;
    uint32_t largest = NO_OWNER;
    for (uint32_t owner = NO_OWNER + 1; owner < guard->heap.held.count; owner++)
        if (guard_holds_much(guard, owner) && held[owner] > held[largest]) largest = owner;
    return largest;
}

uint32_t guard_enforce_limit(guard *guard) {
    guard_heap *heap = &guard->heap;
    if (heap->used <= heap->limit / 2) heap->next_full_collection = heap->limit;
    if (!guard_needs_full_collection(guard)) return NO_OWNER;

    lua_gc(guard->L, LUA_GCCOLLECT);
    end_cycle(heap);

    // Memory that nobody can give back must not cost a full collection at every call, so the next one waits
    // until the heap has grown by a thirty-second of its limit.
    size_t later = heap->used + heap->limit / 32;
    heap->next_full_collection = later > heap->limit ? later : heap->limit;

    return heap->used > heap->limit ? find_largest_owner(guard) : NO_OWNER;
}

size_t guard_write_off(guard *guard, uint32_t owner) {
    ASSERT(owner != NO_OWNER && owner < guard->heap.held.count);
    size_t bytes = guard->heap.held.items[owner];
    guard->heap.held.items[owner] = 0;
    return bytes;
}
