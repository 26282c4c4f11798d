// `skulk.when`: conditions and rules. Each is a userdata that holds the public struct, and has what that
// points to as its user values.
#include "lua/api/convert.h"
#include "lua/engine/scripts.h"

enum { MOST_PARTS = 255 };

const skulk_condition *when_to_condition(lua_State *L, int index) {
    return luaL_testudata(L, index, CONDITION_TYPE);
}
const skulk_rule *when_to_rule(lua_State *L, int index) { return luaL_testudata(L, index, RULE_TYPE); }

// Pushes a condition that keeps the first `kept` arguments alive. The first `part_count` of them are its
// parts.
static int push_condition(lua_State *L, skulk_condition made, int part_count, int kept) {
    if (lua_gettop(L) > kept) luaL_argerror(L, kept + 1, "the condition takes no such argument");
    lua_settop(L, kept);
    skulk_condition *stored = lua_newuserdatauv(L, (size_t)(1 + part_count) * sizeof made, kept);
    for (int i = 1; i <= part_count; i++) {
        const skulk_condition *part = when_to_condition(L, i);
        if (!part)
            return luaL_typeerror(L, i, when_to_rule(L, i) ? "condition (leave out the :go)" : "condition");
        stored[i] = *part;
    }
    made.parts = stored + 1;
    made.part_count = (size_t)part_count;
    stored[0] = made;
    for (int i = 1; i <= kept; i++) {
        lua_pushvalue(L, i);
        lua_setiuservalue(L, -2, i);
    }
    luaL_setmetatable(L, CONDITION_TYPE);
    return 1;
}

static skulk_amount read_amount(lua_State *L, int index, const char *what) {
    if (lua_type(L, index) == LUA_TSTRING) return (skulk_amount){.field = check_text(L, index, what)};
    return (skulk_amount){.number = check_non_negative(L, index, what)};
}

static int with_amount(lua_State *L, skulk_when kind, const char *what) {
    return push_condition(L, (skulk_condition){.kind = kind, .amount = read_amount(L, 1, what)}, 0, 1);
}

static int with_name(lua_State *L, skulk_when kind, const char *what) {
    return push_condition(L, (skulk_condition){.kind = kind, .name = check_text(L, 1, what)}, 0, 1);
}

static int with_tag(lua_State *L, skulk_when kind) {
    skulk_condition made = {.kind = kind, .name = check_text(L, 1, "the tag to look for")};
    made.amount = read_amount(L, 2, "the range to look in");
    if (!lua_isnoneornil(L, 3)) {
        check_keys(L, 3, "the condition's options", (const char *const[]){"claim", NULL});
        made.claim = check_push_option(L, 3, "claim", LUA_TBOOLEAN) && lua_toboolean(L, -1);
    }
    lua_settop(L, 2);
    return push_condition(L, made, 0, 2);
}

static int with_parts(lua_State *L, skulk_when kind) {
    int count = lua_gettop(L);
    if (count < 1 || count > MOST_PARTS)
        return luaL_error(L, "%d conditions were given; expected 1 to %d", count, MOST_PARTS);
    return push_condition(L, (skulk_condition){.kind = kind}, count, count);
}

static int when_after(lua_State *L) { return with_amount(L, SKULK_WHEN_AFTER, "the time in when.after"); }
static int when_within(lua_State *L) { return with_amount(L, SKULK_WHEN_WITHIN, "the range in when.within"); }
static int when_beyond(lua_State *L) { return with_amount(L, SKULK_WHEN_BEYOND, "the range in when.beyond"); }
static int when_hears(lua_State *L) { return with_name(L, SKULK_WHEN_HEARS, "the noise's name"); }
static int when_event(lua_State *L) { return with_name(L, SKULK_WHEN_EVENT, "the event's name"); }
static int when_near(lua_State *L) { return with_tag(L, SKULK_WHEN_NEAR); }
static int when_sees(lua_State *L) { return with_tag(L, SKULK_WHEN_SEES); }
static int when_any(lua_State *L) { return with_parts(L, SKULK_WHEN_ANY); }
static int when_all(lua_State *L) { return with_parts(L, SKULK_WHEN_ALL); }
static int when_hidden(lua_State *L) {
    return push_condition(L, (skulk_condition){.kind = SKULK_WHEN_HIDDEN}, 0, 0);
}
static int native_negate(lua_State *L) {
    return push_condition(L, (skulk_condition){.kind = SKULK_WHEN_NOT}, 1, 1);
}

static int when_test(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    skulk_condition made = {.kind = SKULK_WHEN_TEST, .test = code_of(L, 1)};
    if (!lua_isnoneornil(L, 2)) made.amount = read_amount(L, 2, "the time between tests");
    return push_condition(L, made, 0, 2);
}

static int condition_held(lua_State *L) {
    luaL_checkudata(L, 1, CONDITION_TYPE);
    return push_condition(
        L, (skulk_condition){.kind = SKULK_WHEN_HELD, .amount = read_amount(L, 2, "the time in held")}, 1, 2);
}

static int condition_go(lua_State *L) {
    skulk_rule made = {.when = *(const skulk_condition *)luaL_checkudata(L, 1, CONDITION_TYPE)};
    made.go = check_text(L, 2, "the state to go to");
    lua_settop(L, 2);
    if (!blame_push_position(L, L)) lua_pushnil(L);
    made.where = lua_tostring(L, 3);
    *(skulk_rule *)lua_newuserdatauv(L, sizeof made, 3) = made;
    lua_insert(L, 1);
    for (int i = 3; i >= 1; i--) lua_setiuservalue(L, 1, i);
    luaL_setmetatable(L, RULE_TYPE);
    return 1;
}

void when_add_natives(lua_State *L) {
    static const luaL_Reg conditions[] = {
        {"after", when_after},   {"near", when_near},     {"sees", when_sees},     {"hears", when_hears},
        {"within", when_within}, {"beyond", when_beyond}, {"hidden", when_hidden}, {"event", when_event},
        {"test", when_test},     {"any", when_any},       {"all", when_all},       {0}};
    static const luaL_Reg methods[] = {{"go", condition_go}, {"held", condition_held}, {0}};
    userdata_define(L, &(userdata_type){.name = RULE_TYPE});
    userdata_define(L, &(userdata_type){.name = CONDITION_TYPE, .methods = methods});
    lua_newtable(L);
    stack_add_functions(L, conditions);
    lua_setfield(L, -2, "when");
    lua_pushcfunction(L, native_negate);
    lua_setfield(L, -2, "negate");
}
