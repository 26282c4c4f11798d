// Counts the core's uses of Lua values.
#include "lua/api/objects.h"

#include "lua/guard/memory.h"

void objects_free(object_table *objects) {
    array_free(objects->memory, &objects->use_counts);
    array_free(objects->memory, &objects->loans);
}

static bool is_object(const object_table *objects, uint32_t object) {
    return object < objects->use_counts.count && objects->use_counts.items[object] > 0;
}

skulk_value objects_lend(object_table *objects, lua_State *L, int index) {
    ASSERT(!lua_isnoneornil(L, index));
    lua_pushvalue(L, index);
    int reference = guard_ref(L);
    uint32_t object = (uint32_t)reference;
    ASSERT(!is_object(objects, object));

    index_array *use_counts = &objects->use_counts;
    bool has_room = array_reserve(objects->memory, use_counts, (size_t)object + 1);
    if (!has_room || !array_push(objects->memory, &objects->loans, object)) {
        luaL_unref(L, LUA_REGISTRYINDEX, reference);
        stack_raise_no_memory(L);
    }

    while (use_counts->count <= object) use_counts->items[use_counts->count++] = 0;
    use_counts->items[object] = 1;
    return (skulk_value){SKULK_OBJECT, {.object = object}};
}

void objects_end_loans(object_table *objects, uint32_t kept) {
    if (!objects) return;
    while (objects->loans.count > kept)
        objects_release(objects, objects->loans.items[--objects->loans.count]);
}

void objects_push(const object_table *objects, lua_State *L, uint32_t object) {
    if (is_object(objects, object))
        lua_rawgeti(L, LUA_REGISTRYINDEX, object);
    else
        lua_pushnil(L);
}

void objects_retain(object_table *objects, uint32_t object) {
    if (is_object(objects, object)) objects->use_counts.items[object]++;
}

void objects_release(object_table *objects, uint32_t object) {
    if (!is_object(objects, object)) return;
    if (--objects->use_counts.items[object] == 0)
        luaL_unref(objects->scratch, LUA_REGISTRYINDEX, (int)object);
}
