// What values are, and what tables hold, in a form that no address decides.
#ifndef SKULK_LUA_KEEP_CONTENTS_H
#define SKULK_LUA_KEEP_CONTENTS_H

#include "lua/keep/inner.h"
#include "lua/keep/region.h"

/// The first five are values, in that any two with the same contents are as good as each other.
typedef enum userdata_kind {
    USERDATA_AGENT,
    USERDATA_OBSTACLE,
    USERDATA_WORLD,
    USERDATA_HANDLE,
    USERDATA_VECTOR,
    USERDATA_CONDITION,
    USERDATA_OTHER
} userdata_kind;

/// The metatable of each kind.
typedef struct userdata_kinds {
    const Table *metatables[USERDATA_OTHER];
} userdata_kinds;

userdata_kinds contents_find_kinds(lua_State *L);

/// USERDATA_OTHER also for what is no userdata.
static inline userdata_kind contents_kind(const userdata_kinds *kinds, const TValue *value) {
    if (!ttisfulluserdata(value)) return USERDATA_OTHER;

    userdata_kind kind = USERDATA_AGENT;
    while (kind < USERDATA_OTHER && uvalue(value)->metatable != kinds->metatables[kind]) kind++;
    return kind;
}

/// Whether it matters which object the value is, and not only what it holds.
static inline bool contents_is_object(const userdata_kinds *kinds, const TValue *value) {
    return inner_has_identity(value) && contents_kind(kinds, value) > USERDATA_VECTOR;
}

typedef struct table_pair {
    TValue key, value;
} table_pair;

/// A zeroed one is empty, and it can be used again.
typedef struct table_contents {
    uint32_t list_length; ///< The keys from 1 up to this are all there, and are not among the pairs.
    ARRAY(table_pair) pairs;
    ARRAY(skulk_entry) order;
} table_contents;

uint32_t contents_list_length(Table *table);
void contents_read(region *region, Table *table, table_contents *contents);

/// The pairs go in the order of guard/keys.h.
static inline const table_pair *contents_pair(const table_contents *contents, uint32_t index) {
    return &contents->pairs.items[contents->order.items[index].value.as.integer];
}

/// These tell whether something has changed within one process. Objects count by their addresses.
uint64_t contents_digest_value(const userdata_kinds *kinds, const TValue *value);
uint64_t contents_digest_table(lua_State *L, const userdata_kinds *kinds, const Table *table);

#endif
