// A guard's memory: who holds how much, in what order objects were made, and when garbage is collected.
//
// Each block is charged to an owner: the slot, plus one, of the agent whose code allocated it, or NO_OWNER.
#ifndef SKULK_LUA_GUARD_MEMORY_H
#define SKULK_LUA_GUARD_MEMORY_H

#include "lua/guard/guard.h"

enum { NO_OWNER = 0 };

static inline uint32_t guard_owner_of_agent(skulk_agent agent) { return agent.slot + 1; }

/// The state's lua_Alloc, whose `user` is the guard.
void *guard_allocate(void *user, void *block, size_t old_size, size_t size);

/// Charges `agent` for what the present meter allocates. If memory runs out here, nobody is charged.
void guard_set_owner(guard *guard, skulk_agent agent);

/// For growing a table that serves all agents: nobody is charged until guard_resume_owner gets the result.
static inline uint32_t guard_suspend_owner(guard *guard) {
    uint32_t owner = guard->meter.owner;
    guard->meter.owner = NO_OWNER;
    return owner;
}

static inline void guard_resume_owner(guard *guard, uint32_t owner) { guard->meter.owner = owner; }

/// As luaL_ref in the registry, which pops the top value, but at nobody's charge.
int guard_ref(lua_State *L);

/// Tells the order in which tables, functions, threads and userdata were made, which repeats where their
/// addresses do not. It is 0 for a light userdata and for a C function without upvalues.
uint64_t guard_creation_number(lua_State *L, int index);

/// The same for a closure or an upvalue, by the address of Lua's struct.
uint64_t guard_creation_number_at(const void *block);

/// Gives an object the age of one that it stands for.
void guard_set_creation_number(lua_State *L, int index, uint64_t number);

/// Collects a slice of garbage, in proportion to what was allocated since the last call.
void guard_collect_some(guard *guard);

/// Whether dropping the owner's tables could help. An agent that merely met a full heap keeps them.
bool guard_holds_much(const guard *guard, uint32_t owner);

/// Whether guard_enforce_limit would collect.
static inline bool guard_needs_full_collection(const guard *guard) {
    return guard->heap.used > guard->heap.next_full_collection;
}

/// Collects all garbage if memory is over its limit. If it is still over, gives the owner who holds most;
/// otherwise, or if nobody holds much, gives NO_OWNER.
uint32_t guard_enforce_limit(guard *guard);

/// Gives the bytes that `owner` is charged for, and clears that charge.
size_t guard_write_off(guard *guard, uint32_t owner);

#endif
