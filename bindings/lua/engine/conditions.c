// Builds conditions and rules. Each is a userdata that holds the public struct. The strings, functions and
// other conditions that the struct points to are its user values, which keeps them alive.
#include "lua/engine/conditions.h"

#include "lua/common/check.h"
#include "lua/engine/code.h"
#include "lua/guard/blame.h"

enum { MOST_PARTS = 255 };

const skulk_condition *conditions_to_condition(lua_State *L, int index) {
    return luaL_testudata(L, index, CONDITION_TYPE);
}

const skulk_rule *conditions_to_rule(lua_State *L, int index) { return luaL_testudata(L, index, RULE_TYPE); }

// Pushes a userdata of `size` bytes, whose user values are all the values on the stack.
static void *push_userdata_keeping_stack(lua_State *L, size_t size, const char *type) {
    int count = lua_gettop(L);
    void *memory = lua_newuserdatauv(L, size, count);
    for (int i = 1; i <= count; i++) {
        lua_pushvalue(L, i);
        lua_setiuservalue(L, -2, i);
    }
    luaL_setmetatable(L, type);
    return memory;
}

// Returns `condition` to Lua from a function that takes `argument_count` arguments. The first
// `condition.part_count` of those are its parts, whose structs are copied in after its own.
static int return_condition(lua_State *L, skulk_condition condition, int argument_count) {
    ASSERT(condition.part_count <= (size_t)argument_count);
    if (lua_gettop(L) > argument_count)
        luaL_argerror(L, argument_count + 1, "the condition takes no such argument");
    lua_settop(L, argument_count);

    size_t size = (1 + condition.part_count) * sizeof condition;
    skulk_condition *stored = push_userdata_keeping_stack(L, size, CONDITION_TYPE);
    for (int i = 1; i <= (int)condition.part_count; i++) {
        const skulk_condition *part = conditions_to_condition(L, i);
        if (!part)
            return luaL_typeerror(L, i,
                                  conditions_to_rule(L, i) ? "condition (leave out the :go)" : "condition");
        stored[i] = *part;
    }

    condition.parts = stored + 1;
    stored[0] = condition;
    return 1;
}

// Reads a number, or the name of a field that holds one.
static skulk_amount read_amount(lua_State *L, int index, const char *what) {
    if (lua_type(L, index) == LUA_TSTRING) return (skulk_amount){.field = check_text(L, index, what)};
    return (skulk_amount){.number = check_non_negative(L, index, what)};
}

// The functions of `skulk.when`, by the arguments that they take

static int from_amount(lua_State *L, skulk_when kind, const char *what) {
    skulk_condition condition = {.kind = kind, .amount = read_amount(L, 1, what)};
    return return_condition(L, condition, 1);
}

static int when_after(lua_State *L) { return from_amount(L, SKULK_WHEN_AFTER, "the time in when.after"); }
static int when_within(lua_State *L) { return from_amount(L, SKULK_WHEN_WITHIN, "the range in when.within"); }
static int when_beyond(lua_State *L) { return from_amount(L, SKULK_WHEN_BEYOND, "the range in when.beyond"); }

static int from_name(lua_State *L, skulk_when kind, const char *what) {
    skulk_condition condition = {.kind = kind, .name = check_text(L, 1, what)};
    return return_condition(L, condition, 1);
}

static int when_hears(lua_State *L) { return from_name(L, SKULK_WHEN_HEARS, "the noise's name"); }
static int when_event(lua_State *L) { return from_name(L, SKULK_WHEN_EVENT, "the event's name"); }

static int from_tag_and_range(lua_State *L, skulk_when kind) {
    enum { TAG = 1, RANGE, OPTIONS };
    skulk_condition condition = {.kind = kind};
    condition.name = check_text(L, TAG, "the tag to look for");
    condition.amount = read_amount(L, RANGE, "the range to look in");
    if (!lua_isnoneornil(L, OPTIONS)) {
        check_keys(L, OPTIONS, "the condition's options", NAME_LIST("claim"));
        condition.claim = check_push_flag(L, OPTIONS, "claim");
    }

    // The options need not be kept.
    lua_settop(L, RANGE);
    return return_condition(L, condition, RANGE);
}

static int when_near(lua_State *L) { return from_tag_and_range(L, SKULK_WHEN_NEAR); }
static int when_sees(lua_State *L) { return from_tag_and_range(L, SKULK_WHEN_SEES); }

static int from_parts(lua_State *L, skulk_when kind) {
    int count = lua_gettop(L);
    if (count < 1 || count > MOST_PARTS)
        return luaL_error(L, "%d conditions were given; expected 1 to %d", count, MOST_PARTS);
    return return_condition(L, (skulk_condition){.kind = kind, .part_count = (size_t)count}, count);
}

static int when_any(lua_State *L) { return from_parts(L, SKULK_WHEN_ANY); }
static int when_all(lua_State *L) { return from_parts(L, SKULK_WHEN_ALL); }

static int when_hidden(lua_State *L) {
    return return_condition(L, (skulk_condition){.kind = SKULK_WHEN_HIDDEN}, 0);
}

static int when_test(lua_State *L) {
    enum { FUNCTION = 1, INTERVAL };
    luaL_checktype(L, FUNCTION, LUA_TFUNCTION);
    skulk_condition condition = {.kind = SKULK_WHEN_TEST, .test = code_from_function(L, FUNCTION)};
    if (!lua_isnoneornil(L, INTERVAL)) condition.amount = read_amount(L, INTERVAL, "the time between tests");
    return return_condition(L, condition, INTERVAL);
}

// negate(condition), for the guards of behaviour trees.
static int native_negate(lua_State *L) {
    return return_condition(L, (skulk_condition){.kind = SKULK_WHEN_NOT, .part_count = 1}, 1);
}

// The methods of conditions

static int condition_held(lua_State *L) {
    enum { SECONDS = 2 };
    luaL_checkudata(L, SELF_INDEX, CONDITION_TYPE);
    skulk_condition condition = {.kind = SKULK_WHEN_HELD, .part_count = 1};
    condition.amount = read_amount(L, SECONDS, "the time in held");
    return return_condition(L, condition, SECONDS);
}

static int condition_go(lua_State *L) {
    enum { STATE = 2, LOCATION };
    const skulk_condition *self = luaL_checkudata(L, SELF_INDEX, CONDITION_TYPE);
    skulk_rule rule = {.when = *self, .go = check_text(L, STATE, "the state to go to")};

    lua_settop(L, STATE);
    if (!blame_push_location(L, L)) lua_pushnil(L);
    rule.where = lua_tostring(L, LOCATION);

    skulk_rule *stored = push_userdata_keeping_stack(L, sizeof rule, RULE_TYPE);
    *stored = rule;
    return 1;
}

void conditions_add_natives(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"after", when_after},   {"near", when_near},     {"sees", when_sees},     {"hears", when_hears},
        {"within", when_within}, {"beyond", when_beyond}, {"hidden", when_hidden}, {"event", when_event},
        {"test", when_test},     {"any", when_any},       {"all", when_all},       {0}};
    static const luaL_Reg methods[] = {{"go", condition_go}, {"held", condition_held}, {0}};
    userdata_define(L, &(userdata_type){.name = RULE_TYPE});
    userdata_define(L, &(userdata_type){.name = CONDITION_TYPE, .methods = methods});

    int natives = lua_gettop(L);
    lua_newtable(L);
    stack_add_functions(L, functions);
    lua_setfield(L, natives, "when");
    lua_pushcfunction(L, native_negate);
    lua_setfield(L, natives, "negate");
}
