// Serves the core's requests about the objects in agents' fields.
#include "lua/api/convert.h"
#include "lua/engine/scripts.h"

static void retain(void *user, uint32_t object) { objects_retain(&((skulk_scripts *)user)->objects, object); }
static void release(void *user, uint32_t object) {
    objects_release(&((skulk_scripts *)user)->objects, object);
}

typedef struct copy_job {
    uint32_t object;
    skulk_value *out;
} copy_job;

static int run_copy(lua_State *L) {
    const copy_job *job = lua_touserdata(L, 1);
    const skulk_scripts *scripts = scripts_of(L);
    objects_push(&scripts->objects, L, job->object);
    *job->out = convert_plain(L, scripts->side, 2, "it");
    // Never nil, which would free the reference.
    if (!lua_isnil(L, -1)) lua_rawseti(L, LUA_REGISTRYINDEX, scripts->copied);
    return 0;
}

static skulk_status copy_out(void *user, uint32_t object, skulk_value *out, uint64_t *entries,
                             skulk_error *error) {
    skulk_scripts *scripts = user;
    uint64_t before = scripts->side->entries_copied;
    skulk_status status = guard_call(&scripts->guard, run_copy, &(copy_job){object, out}, NO_BUDGET, error);
    *entries += scripts->side->entries_copied - before;
    // A script sets this off by moving, or by setting a field, if its `costs` are a table.
    if (scripts->call) scripts->guard.meter.spent += (scripts->side->entries_copied - before) * ENTRY_WORK;
    return status == SKULK_BAD_DATA ? SKULK_INVALID : status;
}

void objects_serve(skulk_engine *engine) {
    engine->retain = retain;
    engine->release = release;
    engine->copy_out = copy_out;
}
