// An object is a reference in the registry, with a count of the core's uses of it.
#include "lua/api/convert.h"
#include "lua/engine/scripts.h"

#include <string.h>

skulk_value objects_lend(skulk_scripts *scripts, lua_State *L, int index) {
    const skulk_allocator *heap = &scripts->guard.memory;
    lua_pushvalue(L, index);
    int reference = guard_ref(L);
    uint32_t object = (uint32_t)reference;
    if (!array_reserve(heap, &scripts->object_uses, (size_t)object + 1) ||
        !array_push(heap, &scripts->lent, object)) {
        luaL_unref(L, LUA_REGISTRYINDEX, reference);
        stack_raise_no_memory(L);
    }
    while (scripts->object_uses.count <= object) scripts->object_uses.items[scripts->object_uses.count++] = 0;
    scripts->object_uses.items[object] = 1;
    return (skulk_value){SKULK_OBJECT, {.object = object}};
}

// A C host can make up any number.
static bool is_object(const skulk_scripts *scripts, uint32_t object) {
    return object < scripts->object_uses.count && scripts->object_uses.items[object] > 0;
}

void objects_push(const skulk_scripts *scripts, lua_State *L, uint32_t object) {
    if (is_object(scripts, object))
        lua_rawgeti(L, LUA_REGISTRYINDEX, object);
    else
        lua_pushnil(L);
}

void objects_retain(skulk_scripts *scripts, uint32_t object) {
    if (is_object(scripts, object)) scripts->object_uses.items[object]++;
}

static void retain(void *user, uint32_t object) { objects_retain(user, object); }

static void release(void *user, uint32_t object) {
    skulk_scripts *scripts = user;
    if (is_object(scripts, object) && --scripts->object_uses.items[object] == 0)
        luaL_unref(scripts->scratch, LUA_REGISTRYINDEX, (int)object);
}

size_t objects_lent(const skulk_scripts *scripts) { return scripts ? scripts->lent.count : 0; }

void objects_take_back(skulk_scripts *scripts, size_t keep) {
    while (scripts && scripts->lent.count > keep)
        release(scripts, scripts->lent.items[--scripts->lent.count]);
}

typedef struct copy_job {
    uint32_t object;
    skulk_value *out;
} copy_job;

static int run_copy(lua_State *L) {
    const copy_job *job = lua_touserdata(L, 1);
    const skulk_scripts *scripts = scripts_of(L);
    objects_push(scripts, L, job->object);
    *job->out = convert_plain(L, scripts->side, 2, "it");
    // Never nil, which would free the reference.
    if (!lua_isnil(L, -1)) lua_rawseti(L, LUA_REGISTRYINDEX, scripts->copied);
    return 0;
}

static skulk_status copy_out(void *user, uint32_t object, skulk_value *out, uint64_t *entries,
                             skulk_error *error) {
    skulk_scripts *scripts = user;
    uint64_t before = scripts->entries_read;
    skulk_status status = guard_call(&scripts->guard, run_copy, &(copy_job){object, out}, NO_BUDGET, error);
    *entries += scripts->entries_read - before;
    // A script sets this off by moving, or by setting a field, if its `costs` are a table.
    if (scripts->call) scripts->guard.meter.spent += (scripts->entries_read - before) * ENTRY_WORK;
    return status == SKULK_BAD_DATA ? SKULK_INVALID : status;
}

void objects_serve(skulk_engine *engine) {
    engine->retain = retain;
    engine->release = release;
    engine->copy_out = copy_out;
}
