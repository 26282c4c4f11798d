// Reads tables without the garbage that Lua's own calls would make.
#include "lua/keep/contents.h"

#include "lua/api/vector.h"
#include "lua/common/order.h"
#include "lua/common/userdata.h"
#include "lua/guard/keys.h"
#include "lua/keep/digest.h"

userdata_kinds contents_find_kinds(lua_State *L) {
    static const char *const names[USERDATA_OTHER] = {AGENT_TYPE,  OBSTACLE_TYPE, WORLD_TYPE,
                                                      HANDLE_TYPE, VECTOR_TYPE,   CONDITION_TYPE};
    userdata_kinds kinds;
    for (int kind = 0; kind < USERDATA_OTHER; kind++) {
        luaL_getmetatable(L, names[kind]);
        kinds.metatables[kind] = hvalue(inner_at(L, -1));
        lua_pop(L, 1);
    }
    return kinds;
}

uint32_t contents_list_length(Table *table) {
    uint32_t length = 0;
    while (!isempty(luaH_getint(table, (lua_Integer)length + 1))) length++;
    return length;
}

void contents_read(region *region, Table *table, table_contents *contents) {
    lua_State *L = region->L;
    contents->list_length = contents_list_length(table);
    contents->pairs.count = contents->order.count = 0;

    table_pair pair;
    for (uint32_t position = 0; inner_next(L, table, &position, &pair.key, &pair.value);) {
        bool is_in_list =
            ttisinteger(&pair.key) && (lua_Unsigned)ivalue(&pair.key) - 1 < contents->list_length;
        if (is_in_list) continue;

        inner_push(L, &pair.key);
        skulk_entry entry = {keys_view(L, lua_gettop(L)), skulk_integer(contents->pairs.count)};
        lua_pop(L, 1);
        region_push(region, &contents->order, entry);
        region_push(region, &contents->pairs, pair);
    }
    order_sort(contents->order.items, contents->order.count);
}

uint64_t contents_digest_value(const userdata_kinds *kinds, const TValue *value) {
    if (ttislightuserdata(value)) return (uintptr_t)pvalue(value);
    if (!inner_has_identity(value)) return digest_scalar(value);

    userdata_kind kind = contents_kind(kinds, value);
    if (kind > USERDATA_VECTOR) return digest_mix(kind, inner_address(value));

    const void *memory = getudatamem(uvalue(value));
    if (kind == USERDATA_AGENT) return digest_mix(kind, ((const agent_handle *)memory)->id.serial);
    if (kind == USERDATA_OBSTACLE) return digest_mix(kind, ((const obstacle_handle *)memory)->id.serial);
    if (kind == USERDATA_WORLD) return kind;

    const host_object *handle = memory;
    if (kind == USERDATA_HANDLE) return digest_mix(digest_text(handle->type), handle->id);

    vector_parts parts = vector_take_apart(memory);
    return digest_mix(parts.form, digest_bytes((const char *)&parts.xyz, sizeof parts.xyz));
}

uint64_t contents_digest_table(lua_State *L, const userdata_kinds *kinds, const Table *table) {
    // A sum is the same in any order.
    uint64_t digest = (uintptr_t)table->metatable;
    table_pair pair;
    for (uint32_t position = 0; inner_next(L, table, &position, &pair.key, &pair.value);)
        digest +=
            digest_mix(contents_digest_value(kinds, &pair.key), contents_digest_value(kinds, &pair.value));
    return digest;
}
