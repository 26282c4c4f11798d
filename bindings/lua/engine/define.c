// Turns the descriptions that lib/behaviour.lua has made and checked into the public structs. The structs'
// strings point into the descriptions, and their arrays are userdata that last until the world has copied
// them.
#include "lua/engine/define.h"

#include "lua/api/convert.h"
#include "lua/engine/code.h"

#include <skulk/senses.h>

// The bottom of the stack throughout: the argument, and a list that keeps the arrays alive.
enum { DESCRIPTIONS = 1, ANCHORS };

// The room on the stack that one level of nested states needs.
enum { SLOTS_PER_LIST = 8 };

// Fills `out` from the value on top, which it leaves there.
typedef void item_reader(lua_State *L, void *out);

// Reads the list on top into an array.
static const void *read_list(lua_State *L, size_t item_size, item_reader *read_item, size_t *count) {
    luaL_checkstack(L, SLOTS_PER_LIST, "states");
    int list = lua_gettop(L);
    *count = (size_t)lua_rawlen(L, list);
    char *items = lua_newuserdatauv(L, *count * item_size, 0);
    stack_append(L, ANCHORS);

    for (size_t i = 0; i < *count; i++) {
        lua_rawgeti(L, list, (lua_Integer)i + 1);
        read_item(L, items + i * item_size);
        lua_pop(L, 1);
        ASSERT(lua_gettop(L) == list);
    }
    return items;
}

// Each of these reads one key of the table on top.

static const char *get_text(lua_State *L, const char *key) {
    lua_getfield(L, -1, key);
    const char *text = lua_tostring(L, -1);
    lua_pop(L, 1);
    return text;
}

static bool get_flag(lua_State *L, const char *key) {
    lua_getfield(L, -1, key);
    bool flag = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return flag;
}

// Leaves `amount` as it is if the key is absent.
static void get_amount(lua_State *L, const char *key, skulk_amount *amount) {
    int type = lua_getfield(L, -1, key);
    if (type == LUA_TSTRING) *amount = (skulk_amount){.field = lua_tostring(L, -1)};
    if (type == LUA_TNUMBER) *amount = (skulk_amount){.number = lua_tonumber(L, -1)};
    lua_pop(L, 1);
}

static const skulk_entry *get_params(lua_State *L, size_t *count) {
    static const char *const no_names[] = {NULL};
    lua_getfield(L, -1, "params");
    const skulk_entry *params = convert_fields(L, scripts_of(L)->bridge, -1, no_names, count);
    stack_append(L, ANCHORS);
    lua_pop(L, 1);
    return params;
}

// The code takes the table's `where` as its own.
static skulk_code get_code(lua_State *L, const char *key) {
    skulk_code code = {0};
    if (lua_getfield(L, -1, key) == LUA_TFUNCTION) code = code_from_function(L, -1);
    lua_pop(L, 1);

    code.where = get_text(L, "where");
    return code;
}

static const void *get_list(lua_State *L, const char *key, size_t item_size, item_reader *read_item,
                            size_t *count) {
    lua_getfield(L, -1, key);
    const void *items = read_list(L, item_size, read_item, count);
    lua_pop(L, 1);
    return items;
}

// The item_readers

static void read_handler(lua_State *L, void *out) {
    skulk_handler *handler = out;
    handler->event = get_text(L, "event");
    handler->code = get_code(L, "code");
}

static void read_rule(lua_State *L, void *out) {
    const skulk_rule *rule = luaL_checkudata(L, -1, RULE_TYPE);
    *(skulk_rule *)out = *rule;
}

static void read_track(lua_State *L, void *out) { *(skulk_code *)out = get_code(L, "code"); }

static void read_mention(lua_State *L, void *out) {
    skulk_mention *mention = out;
    mention->state = get_text(L, "state");
    mention->label = get_text(L, "label");
    mention->where = get_text(L, "where");
}

static void read_state(lua_State *L, void *out) {
    skulk_state *state = out;
    state->name = get_text(L, "name");
    state->where = get_text(L, "where");
    state->start = get_text(L, "start");
    state->is_final = get_flag(L, "final");
    state->enter = get_code(L, "enter");
    state->exit = get_code(L, "exit");

    state->handlers = get_list(L, "handlers", sizeof(skulk_handler), read_handler, &state->handler_count);
    state->rules = get_list(L, "rules", sizeof(skulk_rule), read_rule, &state->rule_count);
    state->tracks = get_list(L, "tracks", sizeof(skulk_code), read_track, &state->track_count);
    state->mentions = get_list(L, "mentions", sizeof(skulk_mention), read_mention, &state->mention_count);
    state->states = get_list(L, "states", sizeof(skulk_state), read_state, &state->state_count);
}

static void read_state_params(lua_State *L, void *out) {
    skulk_state_params *params = out;
    params->state = get_text(L, "state");
    params->params = get_params(L, &params->param_count);
}

static void read_name(lua_State *L, void *out) { *(const char **)out = lua_tostring(L, -1); }

static void read_sense(lua_State *L, void *out) {
    skulk_sense *sense = out;
    skulk_sense_init(sense);
    sense->name = get_text(L, "name");
    sense->where = get_text(L, "where");
    sense->scale = get_text(L, "scale");
    sense->tags = get_list(L, "tags", sizeof *sense->tags, read_name, &sense->tag_count);
    sense->hears = get_list(L, "hears", sizeof *sense->hears, read_name, &sense->hears_count);

    get_amount(L, "sight", &sense->sight);
    get_amount(L, "fov", &sense->fov);
    get_amount(L, "fill", &sense->fill);
    get_amount(L, "fade", &sense->fade);
}

static void read_behaviour(lua_State *L, void *out) {
    skulk_scripts *scripts = scripts_of(L);
    skulk_behaviour *behaviour = out;
    skulk_behaviour_init(behaviour);
    read_state(L, &behaviour->root);
    behaviour->keeps_sight = get_flag(L, "keeps_sight");
    lua_getfield(L, -1, "edition");
    behaviour->edition = (uint32_t)lua_tointeger(L, -1);
    lua_pop(L, 1);

    // The core holds the description, and with it the functions, for as long as it has the behaviour.
    behaviour->anchor = objects_lend(&scripts->objects, L, -1);

    behaviour->params = get_params(L, &behaviour->param_count);
    behaviour->links = get_list(L, "links", sizeof(skulk_handler), read_handler, &behaviour->link_count);
    behaviour->senses = get_list(L, "senses", sizeof(skulk_sense), read_sense, &behaviour->sense_count);
    behaviour->state_params = get_list(L, "state_params", sizeof(skulk_state_params), read_state_params,
                                       &behaviour->state_params_count);
}

int define_behaviours(lua_State *L) {
    skulk_scripts *scripts = scripts_of(L);
    uint32_t loan_count = objects_loan_count(&scripts->objects);
    lua_settop(L, DESCRIPTIONS);
    lua_newtable(L);
    ASSERT(lua_gettop(L) == ANCHORS);

    size_t count;
    lua_pushvalue(L, DESCRIPTIONS);
    const skulk_behaviour *behaviours = read_list(L, sizeof *behaviours, read_behaviour, &count);

    // A reload keeps the world busy while it runs files, and must let go of it for the swap.
    if (scripts->is_reloading) skulk_engine_set_busy(scripts->world, false);
    skulk_status status = skulk_world_define(scripts->world, behaviours, count);
    if (scripts->is_reloading) skulk_engine_set_busy(scripts->world, true);
    objects_end_loans(&scripts->objects, loan_count);

    if (status == SKULK_OK) return 0;
    if (status == SKULK_NO_MEMORY) return stack_raise_no_memory(L);
    lua_pushstring(L, skulk_world_error(scripts->world));
    return lua_error(L);
}
