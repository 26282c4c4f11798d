// Retains, releases and copies the objects in agents' fields, for the core.
#include "lua/engine/fields.h"

#include "lua/api/convert.h"
#include "lua/engine/scripts.h"

static void retain_object(void *user, uint32_t object) {
    skulk_scripts *scripts = user;
    objects_retain(&scripts->objects, object);
}

static void release_object(void *user, uint32_t object) {
    skulk_scripts *scripts = user;
    objects_release(&scripts->objects, object);
}

typedef struct copy_request {
    uint32_t object;
    skulk_value *out;
} copy_request;

static int run_copy(lua_State *L) {
    const copy_request *request = lua_touserdata(L, CONTEXT_INDEX);
    const skulk_scripts *scripts = scripts_of(L);
    objects_push(&scripts->objects, L, request->object);
    *request->out = convert_plain(L, scripts->bridge, -1, "it");

    // The anchor must outlast this call. Nil is never stored, since that would free the reference.
    if (!lua_isnil(L, -1)) lua_rawseti(L, LUA_REGISTRYINDEX, scripts->last_copy);
    return 0;
}

static skulk_status copy_object(void *user, uint32_t object, skulk_value *out, uint64_t *entries,
                                skulk_error *error) {
    skulk_scripts *scripts = user;
    uint64_t copied_before = scripts->bridge->entries_copied;
    copy_request request = {object, out};
    skulk_status status = guard_call(&scripts->guard, run_copy, &request, NO_BUDGET, error);

    // A script sets off a copy by moving, or by setting a field, if its `costs` are a table. Then it pays.
    uint64_t copied = scripts->bridge->entries_copied - copied_before;
    *entries += copied;
    if (scripts->call) scripts->guard.meter.spent += copied * ENTRY_WORK;

    return status == SKULK_BAD_DATA ? SKULK_INVALID : status;
}

void fields_set_callbacks(skulk_engine *engine) {
    engine->retain = retain_object;
    engine->release = release_object;
    engine->copy_out = copy_object;
}
