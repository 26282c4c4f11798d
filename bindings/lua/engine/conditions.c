// Builds conditions and rules. Each is a userdata that holds the public struct. The strings, functions and
// other conditions that the struct points to are its user values, which keeps them alive.
#include "lua/engine/conditions.h"

#include "lua/api/convert.h"
#include "lua/api/senses.h"
#include "lua/common/check.h"
#include "lua/engine/code.h"
#include "lua/engine/scripts.h"
#include "lua/guard/blame.h"

#include <skulk/senses.h>
#include <string.h>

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

static void set_argument_count(lua_State *L, int count) {
    if (lua_gettop(L) > count) luaL_argerror(L, count + 1, "the condition takes no such argument");
    lua_settop(L, count);
}

// Returns `condition` to Lua from a function that takes `argument_count` arguments. The first
// `condition.part_count` of those are its parts, whose structs are copied in after its own.
static int return_condition(lua_State *L, skulk_condition condition, int argument_count) {
    ASSERT(condition.part_count <= (size_t)argument_count);
    set_argument_count(L, argument_count);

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

// The userdata of a condition with options.
typedef struct optioned_condition {
    skulk_condition condition; // It comes first, as in any other.
    skulk_condition_options options;
    const char *tags[];
} optioned_condition;

// Returns the condition to Lua. All that the options point to must be on the stack, since a script may change
// the tables that it came from.
static int return_with_options(lua_State *L, const skulk_condition_options *options) {
    size_t tags_size = options->tag_count * sizeof *options->tags;
    optioned_condition *stored = push_userdata_keeping_stack(L, sizeof *stored + tags_size, CONDITION_TYPE);
    stored->options = *options;
    stored->options.tags = stored->tags;
    if (tags_size > 0) memcpy(stored->tags, options->tags, tags_size);

    stored->condition = skulk_condition_with(&stored->options);
    return 1;
}

static skulk_condition_options options_for(skulk_condition condition) {
    skulk_condition_options options;
    skulk_condition_options_init(&options);
    options.condition = condition;
    return options;
}

// Pushes and gives the option `table[key]`, a name; NULL if it is absent.
static const char *push_name_option(lua_State *L, int table, const char *key, const char *what) {
    return check_push_option(L, table, key, LUA_TSTRING) ? check_text(L, -1, what) : NULL;
}

static void push_into(lua_State *L, int table, skulk_condition_options *options) {
    if (!check_push_option(L, table, "into", LUA_TNONE)) return;

    options->keeps_target = lua_isboolean(L, -1) && !lua_toboolean(L, -1);
    if (options->keeps_target) return;
    if (lua_type(L, -1) != LUA_TSTRING)
        luaL_error(L, "\"into\" is %s; expected a field's name, or false", check_describe(L, -1));
    options->into = check_text(L, -1, "\"into\"");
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

static int from_name(lua_State *L, skulk_when kind, const char *what) {
    skulk_condition condition = {.kind = kind, .name = check_text(L, 1, what)};
    return return_condition(L, condition, 1);
}

static int when_hears(lua_State *L) { return from_name(L, SKULK_WHEN_HEARS, "the noise's name"); }
static int when_event(lua_State *L) { return from_name(L, SKULK_WHEN_EVENT, "the event's name"); }
static int when_inside(lua_State *L) { return from_name(L, SKULK_WHEN_INSIDE, "the area's name"); }

// Those that ask about the target, or about what the field in their option `of` holds.
static int about_target(lua_State *L, skulk_condition condition, int options_index) {
    set_argument_count(L, options_index);
    if (lua_isnil(L, options_index)) return return_condition(L, condition, options_index);

    check_keys(L, options_index, "the condition's options", NAME_LIST("of"));
    skulk_condition_options options = options_for(condition);
    options.of = push_name_option(L, options_index, "of", "\"of\"");
    return return_with_options(L, &options);
}

static int from_range(lua_State *L, skulk_when kind, const char *what) {
    enum { RANGE = 1, OPTIONS };
    return about_target(L, (skulk_condition){.kind = kind, .amount = read_amount(L, RANGE, what)}, OPTIONS);
}

static int when_within(lua_State *L) { return from_range(L, SKULK_WHEN_WITHIN, "the range in when.within"); }
static int when_beyond(lua_State *L) { return from_range(L, SKULK_WHEN_BEYOND, "the range in when.beyond"); }
static int when_reaches(lua_State *L) {
    return from_range(L, SKULK_WHEN_REACHES, "the range in when.reaches");
}
static int when_hidden(lua_State *L) {
    return about_target(L, (skulk_condition){.kind = SKULK_WHEN_HIDDEN}, 1);
}
static int when_visible(lua_State *L) {
    return about_target(L, (skulk_condition){.kind = SKULK_WHEN_VISIBLE}, 1);
}

static int from_threshold(lua_State *L, skulk_when kind) {
    enum { FIELD = 1, THRESHOLD };
    skulk_condition condition = {.kind = kind, .name = check_text(L, FIELD, "the field's name")};
    if (lua_type(L, THRESHOLD) == LUA_TSTRING)
        condition.amount.field = check_text(L, THRESHOLD, "the number to compare with");
    else
        condition.amount.number = check_number(L, THRESHOLD, "the number to compare with");
    return return_condition(L, condition, THRESHOLD);
}

static int when_below(lua_State *L) { return from_threshold(L, SKULK_WHEN_BELOW); }
static int when_above(lua_State *L) { return from_threshold(L, SKULK_WHEN_ABOVE); }

static int when_is(lua_State *L) {
    enum { FIELD = 1, VALUE };
    skulk_condition condition = {.kind = SKULK_WHEN_IS, .name = check_text(L, FIELD, "the field's name")};
    set_argument_count(L, VALUE);
    if (lua_isnil(L, VALUE)) return return_condition(L, condition, VALUE);

    skulk_condition_options options = options_for(condition);
    if (!convert_view(L, scripts_of(L)->bridge, VALUE, &options.value))
        luaL_error(L,
                   "the value in when.is is %s; expected a boolean, a number, a string, a vector or an agent",
                   check_describe(L, VALUE));
    return return_with_options(L, &options);
}

// aware(sense [, level] [, options])
static int when_aware(lua_State *L) {
    enum { SENSE = 1, LEVEL, OPTIONS };
    if (lua_gettop(L) == LEVEL && lua_istable(L, LEVEL)) {
        lua_pushnil(L);
        lua_insert(L, LEVEL);
    }
    set_argument_count(L, OPTIONS);

    skulk_condition condition = {.kind = SKULK_WHEN_AWARE, .name = check_text(L, SENSE, "the sense")};
    condition.amount.number = 1;
    if (!lua_isnil(L, LEVEL)) condition.amount = read_amount(L, LEVEL, "the level in when.aware");
    if (condition.amount.number > 1)
        luaL_error(L, "the level in when.aware is above 1; expected a number from 0 to 1");
    if (lua_isnil(L, OPTIONS)) return return_condition(L, condition, OPTIONS);

    check_keys(L, OPTIONS, "the condition's options", NAME_LIST("into"));
    skulk_condition_options options = options_for(condition);
    push_into(L, OPTIONS, &options);
    return return_with_options(L, &options);
}

static void push_finder_options(lua_State *L, int table, skulk_condition_options *options) {
    check_keys(L, table, "the condition's options",
               NAME_LIST("claim", "into", "where", "final", "by", "vacant"));
    options->condition.claim = check_push_flag(L, table, "claim");
    options->is_final = check_push_flag(L, table, "final");
    options->by_path = senses_push_by_path(L, table);
    options->vacant = push_name_option(L, table, "vacant", "\"vacant\"");
    push_into(L, table, options);
    if (check_push_option(L, table, "where", LUA_TFUNCTION)) options->where = code_from_function(L, -1);
}

static int from_tag_and_range(lua_State *L, skulk_when kind) {
    enum { TAG = 1, RANGE, OPTIONS, SLOTS_FOR_OPTIONS = 16 };
    lua_settop(L, OPTIONS);

    tag_argument tags;
    senses_read_tags(L, TAG, "the tag to look for", &tags);

    skulk_condition condition = {.kind = kind, .name = tags.items[0]};
    condition.amount = read_amount(L, RANGE, "the range to look in");
    if (!lua_istable(L, TAG) && lua_isnil(L, OPTIONS)) return return_condition(L, condition, OPTIONS);

    skulk_condition_options options = options_for(condition);
    luaL_checkstack(L, (int)tags.count + SLOTS_FOR_OPTIONS, "the tags");
    if (lua_istable(L, TAG)) {
        options.tags = tags.items;
        options.tag_count = tags.count;
        for (size_t i = 1; i <= tags.count; i++) lua_rawgeti(L, TAG, (lua_Integer)i);
    }

    if (!lua_isnil(L, OPTIONS)) push_finder_options(L, OPTIONS, &options);
    return return_with_options(L, &options);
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

static int when_test(lua_State *L) {
    enum { FUNCTION = 1, INTERVAL };
    luaL_checktype(L, FUNCTION, LUA_TFUNCTION);
    skulk_condition condition = {.kind = SKULK_WHEN_TEST, .test = code_from_function(L, FUNCTION)};
    if (!lua_isnoneornil(L, INTERVAL)) condition.amount = read_amount(L, INTERVAL, "the time between tests");
    return return_condition(L, condition, INTERVAL);
}

static int when_no(lua_State *L) {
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

// Taking conditions apart

// The values that stand for a condition. Its parts follow them or, if it has options, its tags.
enum {
    KIND_VALUE = 1,
    CLAIM_VALUE,
    NAME_VALUE,
    AMOUNT_VALUE,
    TEST_VALUE,    // The function of `test`, or of the option `where`.
    OPTIONS_VALUE, // Nil, or the flags below. Then the next four are there too.
    VACANT_VALUE,
    INTO_VALUE,
    OF_VALUE,
    EQUALS_VALUE
};
enum { IS_FINAL = 1 << 0, BY_PATH = 1 << 1, KEEPS_TARGET = 1 << 2 };

static void push_code(lua_State *L, const skulk_code *code) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, scripts_of(L)->functions);
    lua_rawgetp(L, -1, code->user);
    lua_remove(L, -2);
}

static void push_options(lua_State *L, const skulk_condition_options *options) {
    lua_pushinteger(L, (options->is_final ? IS_FINAL : 0) | (options->by_path ? BY_PATH : 0) |
                           (options->keeps_target ? KEEPS_TARGET : 0));
    lua_pushstring(L, options->vacant);
    lua_pushstring(L, options->into);
    lua_pushstring(L, options->of);
    convert_push(L, scripts_of(L)->bridge, &options->value);
    for (size_t i = 0; i < options->tag_count; i++) lua_pushstring(L, options->tags[i]);
}

int conditions_take_apart(lua_State *L, int index) {
    index = lua_absindex(L, index);
    int top = lua_gettop(L);
    const optioned_condition *stored = lua_touserdata(L, index);
    bool has_options = stored->condition.kind == SKULK_WHEN_WITH_OPTIONS;
    const skulk_condition *condition = has_options ? &stored->options.condition : &stored->condition;
    luaL_checkstack(L,
                    (int)(has_options ? stored->options.tag_count : condition->part_count) + EQUALS_VALUE +
                        LUA_MINSTACK,
                    NULL);

    lua_pushinteger(L, condition->kind);
    lua_pushboolean(L, condition->claim);
    lua_pushstring(L, condition->name);
    if (condition->amount.field)
        lua_pushstring(L, condition->amount.field);
    else
        lua_pushnumber(L, condition->amount.number);
    push_code(L, has_options ? &stored->options.where : &condition->test);

    // A condition's parts are its first user values.
    if (has_options)
        push_options(L, &stored->options);
    else
        lua_pushnil(L);
    for (int i = 1; i <= (int)condition->part_count; i++) lua_getiuservalue(L, index, i);
    return lua_gettop(L) - top;
}

static const char *text_or_null(lua_State *L, int index) {
    return lua_type(L, index) == LUA_TSTRING ? lua_tostring(L, index) : NULL;
}

static int put_options_together(lua_State *L, skulk_condition condition, skulk_code where) {
    luaL_checkany(L, EQUALS_VALUE);
    lua_Integer flags = luaL_checkinteger(L, OPTIONS_VALUE);
    skulk_condition_options options = options_for(condition);
    options.is_final = flags & IS_FINAL;
    options.by_path = flags & BY_PATH;
    options.keeps_target = flags & KEEPS_TARGET;
    options.where = where;
    options.vacant = text_or_null(L, VACANT_VALUE);
    options.into = text_or_null(L, INTO_VALUE);
    options.of = text_or_null(L, OF_VALUE);
    luaL_argcheck(L, convert_view(L, scripts_of(L)->bridge, EQUALS_VALUE, &options.value), EQUALS_VALUE,
                  "no plain value");

    const char *tags[MOST_CONDITION_VALUES];
    options.tags = tags;
    for (int i = EQUALS_VALUE + 1; i <= lua_gettop(L); i++)
        tags[options.tag_count++] = luaL_checkstring(L, i);
    return return_with_options(L, &options);
}

// The core checks the rest, and whether it knows the kind, when a track waits for it.
static int put_together(lua_State *L) {
    luaL_checkany(L, OPTIONS_VALUE);
    lua_Integer kind = luaL_checkinteger(L, KIND_VALUE);
    luaL_argcheck(L, kind >= 0 && kind <= UINT8_MAX && kind != SKULK_WHEN_WITH_OPTIONS, KIND_VALUE,
                  "no kind of condition");
    skulk_condition condition = {.kind = (skulk_when)kind,
                                 .claim = lua_toboolean(L, CLAIM_VALUE),
                                 .name = text_or_null(L, NAME_VALUE),
                                 .amount.field = text_or_null(L, AMOUNT_VALUE)};
    if (!condition.amount.field) condition.amount.number = lua_tonumber(L, AMOUNT_VALUE);

    skulk_code test = lua_isfunction(L, TEST_VALUE) ? code_from_function(L, TEST_VALUE) : (skulk_code){0};
    if (!lua_isnil(L, OPTIONS_VALUE)) return put_options_together(L, condition, test);

    int count = lua_gettop(L);
    condition.test = test;
    condition.part_count = (size_t)(count - OPTIONS_VALUE);
    lua_rotate(L, 1, (int)condition.part_count);
    return return_condition(L, condition, count);
}

void conditions_put_together(lua_State *L, int count) {
    ASSERT(count <= MOST_CONDITION_VALUES);
    lua_pushcfunction(L, put_together);
    lua_insert(L, -count - 1);
    lua_call(L, count, 1);
}

void conditions_add_natives(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"after", when_after},   {"near", when_near},       {"sees", when_sees},       {"hears", when_hears},
        {"within", when_within}, {"beyond", when_beyond},   {"hidden", when_hidden},   {"event", when_event},
        {"test", when_test},     {"any", when_any},         {"all", when_all},         {"no", when_no},
        {"aware", when_aware},   {"visible", when_visible}, {"reaches", when_reaches}, {"below", when_below},
        {"above", when_above},   {"is", when_is},           {"inside", when_inside},   {0}};
    static const luaL_Reg methods[] = {{"go", condition_go}, {"held", condition_held}, {0}};
    userdata_define(L, &(userdata_type){.name = RULE_TYPE});
    userdata_define(L, &(userdata_type){.name = CONDITION_TYPE, .methods = methods});

    int natives = lua_gettop(L);
    lua_newtable(L);
    stack_add_functions(L, functions);
    lua_setfield(L, natives, "when");
    lua_pushcfunction(L, when_no);
    lua_setfield(L, natives, "negate");
}
