// Turns the descriptions that lib/behaviour.lua makes, and has checked, into the public structs. Their
// strings point into the descriptions, and their arrays are userdata in a table at ARRAYS.
#include "lua/api/convert.h"
#include "lua/engine/scripts.h"

enum { DESCRIPTIONS = 1, ARRAYS };

static void keep_top(lua_State *L) { lua_rawseti(L, ARRAYS, (lua_Integer)lua_rawlen(L, ARRAYS) + 1); }

// Each reads a key of the table on top.

static const char *text_at(lua_State *L, const char *key) {
    lua_getfield(L, -1, key);
    const char *text = lua_tostring(L, -1);
    lua_pop(L, 1);
    return text;
}

static bool flag_at(lua_State *L, const char *key) {
    lua_getfield(L, -1, key);
    bool flag = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return flag;
}

static skulk_code code_at(lua_State *L, const char *key) {
    const char *where = text_at(L, "where");
    skulk_code code = lua_getfield(L, -1, key) == LUA_TFUNCTION ? code_of(L, -1) : (skulk_code){0};
    lua_pop(L, 1);
    code.where = where;
    return code;
}

// Reads the list on top, with each item on top in turn for `read`.
static const void *read_list(lua_State *L, size_t item_size, void (*read)(lua_State *L, void *out),
                             size_t *count) {
    luaL_checkstack(L, 8, "states");
    *count = (size_t)lua_rawlen(L, -1);
    char *items = lua_newuserdatauv(L, *count * item_size, 0);
    keep_top(L);
    for (size_t i = 0; i < *count; i++) {
        lua_rawgeti(L, -1, (lua_Integer)i + 1);
        read(L, items + i * item_size);
        lua_pop(L, 1);
    }
    return items;
}

static const void *list_at(lua_State *L, const char *key, size_t item_size,
                           void (*read)(lua_State *L, void *out), size_t *count) {
    lua_getfield(L, -1, key);
    const void *items = read_list(L, item_size, read, count);
    lua_pop(L, 1);
    return items;
}

static void read_handler(lua_State *L, void *out) {
    *(skulk_handler *)out = (skulk_handler){text_at(L, "event"), code_at(L, "code")};
}
static void read_rule(lua_State *L, void *out) { *(skulk_rule *)out = *when_to_rule(L, -1); }
static void read_track(lua_State *L, void *out) { *(skulk_code *)out = code_at(L, "code"); }

static void read_mention(lua_State *L, void *out) {
    *(skulk_mention *)out = (skulk_mention){text_at(L, "state"), text_at(L, "label"), text_at(L, "where")};
}

static void read_state(lua_State *L, void *out) {
    skulk_state *state = out;
    state->name = text_at(L, "name");
    state->where = text_at(L, "where");
    state->start = text_at(L, "start");
    state->is_final = flag_at(L, "final");
    state->enter = code_at(L, "enter");
    state->exit = code_at(L, "exit");
    state->handlers = list_at(L, "handlers", sizeof(skulk_handler), read_handler, &state->handler_count);
    state->rules = list_at(L, "rules", sizeof(skulk_rule), read_rule, &state->rule_count);
    state->tracks = list_at(L, "tracks", sizeof(skulk_code), read_track, &state->track_count);
    state->mentions = list_at(L, "mentions", sizeof(skulk_mention), read_mention, &state->mention_count);
    state->states = list_at(L, "states", sizeof(skulk_state), read_state, &state->state_count);
}

static void read_behaviour(lua_State *L, void *out) {
    skulk_scripts *scripts = scripts_of(L);
    skulk_behaviour *behaviour = out;
    skulk_behaviour_init(behaviour);
    read_state(L, &behaviour->root);
    behaviour->keeps_sight = flag_at(L, "keeps_sight");
    behaviour->anchor = objects_lend(&scripts->objects, L, -1);
    lua_getfield(L, -1, "params");
    behaviour->params =
        convert_fields(L, scripts->side, -1, (const char *const[]){NULL}, &behaviour->param_count);
    keep_top(L);
    lua_pop(L, 1);
}

int define_behaviours(lua_State *L) {
    skulk_scripts *scripts = scripts_of(L);
    size_t count;
    lua_settop(L, DESCRIPTIONS);
    lua_newtable(L);
    lua_pushvalue(L, DESCRIPTIONS);
    uint32_t lent = objects_loan_count(&scripts->objects);
    const skulk_behaviour *behaviours = read_list(L, sizeof *behaviours, read_behaviour, &count);
    // A reload keeps the world busy while it runs files, and must let go of it for the swap.
    if (scripts->is_reloading) skulk_engine_set_busy(scripts->world, false);
    skulk_status status = skulk_world_define(scripts->world, behaviours, count);
    if (scripts->is_reloading) skulk_engine_set_busy(scripts->world, true);
    objects_end_loans(&scripts->objects, lent);
    if (status == SKULK_OK) return 0;
    if (status == SKULK_NO_MEMORY) return stack_raise_no_memory(L);
    lua_pushstring(L, skulk_world_error(scripts->world));
    return lua_error(L);
}
