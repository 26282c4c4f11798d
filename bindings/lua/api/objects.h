// Lua values that the core holds in agents' fields, as SKULK_OBJECT. An object is a reference in the registry
// of the scripts' state, with a count of its uses.
//
// A new object starts on loan. The caller hands it to the core, which retains it if it keeps it, and then
// ends the loan. If a Lua error skips that, a call further out ends the loan, so nothing leaks.
#ifndef SKULK_LUA_API_OBJECTS_H
#define SKULK_LUA_API_OBJECTS_H

#include "base/array.h"
#include "lua/common/stack.h"

/// Set the first two members, and zero the rest.
typedef struct object_table {
    const skulk_allocator *memory;
    lua_State *scratch;     ///< A thread whose stack always has room, for freeing references.
    index_array use_counts; ///< By object.
    index_array loans;      ///< The objects that are on loan, newest last.
} object_table;

void objects_free(object_table *objects);

/// Makes an object, on loan, of the value at `index`.
skulk_value objects_lend(object_table *objects, lua_State *L, int index);

/// How many loans there are, to give to objects_end_loans later. `objects` may be NULL.
static inline uint32_t objects_loan_count(const object_table *objects) {
    return objects ? objects->loans.count : 0;
}

/// Ends all loans but the first `kept`. `objects` may be NULL.
void objects_end_loans(object_table *objects, uint32_t kept);

// A host in C can make up any number, so these three allow one that is no object.

/// Pushes the object's value, or nil.
void objects_push(const object_table *objects, lua_State *L, uint32_t object);
void objects_retain(object_table *objects, uint32_t object);
void objects_release(object_table *objects, uint32_t object);

#endif
