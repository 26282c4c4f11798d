// Gives an agent's verdicts to Lua as a tree, and reads what a script wants drawn.
#include "lua/api/debugging.h"

#include "lua/api/handles.h"
#include "lua/api/shapes.h"
#include "lua/api/vector.h"
#include "lua/common/check.h"

#include <skulk/debug.h>

// What drawing costs a script: the call, and each point.
enum { DRAW_WORK = 50, POINT_WORK = 10 };

// Explaining

static void set_text(lua_State *L, const char *key, const char *text) {
    lua_pushstring(L, text);
    lua_setfield(L, -2, key);
}

// Pushes the list of the verdicts of this depth that start at `next`, and gives the first that is not in it.
static const skulk_verdict *push_verdicts(lua_State *L, const skulk_verdict *next, const skulk_verdict *end,
                                          uint32_t depth) {
    enum { KEY_COUNT = 8, STACK_ROOM = 4 };
    luaL_checkstack(L, STACK_ROOM, "verdicts");
    lua_newtable(L);

    for (lua_Integer index = 1; next < end && next->depth >= depth; index++) {
        lua_createtable(L, 0, KEY_COUNT);
        set_text(L, "text", next->text);
        set_text(L, "why", next->why);
        set_text(L, "where", next->where);
        set_text(L, "state", next->state);
        set_text(L, "go", next->go);

        lua_pushboolean(L, next->holds);
        lua_setfield(L, -2, "holds");
        lua_pushboolean(L, next->is_known);
        lua_setfield(L, -2, "known");

        next = push_verdicts(L, next + 1, end, depth + 1);
        lua_setfield(L, -2, "parts");
        lua_rawseti(L, -2, index);
    }
    return next;
}

static int agent_explain(lua_State *L) {
    const agent_handle *self = handles_check_agent(L, NULL, SELF_INDEX);
    bridge *bridge = self->bridge;
    const skulk_verdict *verdicts = NULL;
    size_t count = 0;
    bridge_try_unless_gone(L, bridge, skulk_agent_explain(bridge->world, self->id, &verdicts, &count));
    if (count == 0) {
        lua_newtable(L);
        return 1;
    }

    bridge->is_borrowing = true;
    push_verdicts(L, verdicts, verdicts + count, 0);
    bridge->is_borrowing = false;
    return 1;
}

// Drawing

enum { SUBJECT_INDEX = 2, OPTIONS_INDEX };

// Reads a point, or where an agent is. False for an agent that has no place.
static bool read_place(lua_State *L, const bridge *bridge, int index, const char *what, skulk_vec *out) {
    const agent_handle *other = handles_to_agent(L, bridge, index);
    if (!other) {
        *out = vector_check_point(L, bridge->up, index, what);
        return true;
    }

    skulk_agent_view view;
    skulk_agent_view_init(&view);
    bool has_place = skulk_agent_read(bridge->world, other->id, &view) == SKULK_OK && view.has_body;
    *out = view.position;
    return has_place;
}

static bool is_list_of_points(lua_State *L, int index) {
    if (!lua_istable(L, index)) return false;

    int first = lua_rawgeti(L, index, 1);
    lua_pop(L, 1);
    return first == LUA_TTABLE || first == LUA_TUSERDATA;
}

// Fills in what is drawn, with `ends` as room for two points. False if there is nothing to draw.
static bool read_subject(lua_State *L, const bridge *bridge, skulk_sketch *sketch, skulk_vec ends[2]) {
    const char *what = "what is drawn";
    sketch->points = ends;

    if (lua_isstring(L, SUBJECT_INDEX)) {
        sketch->text = lua_tostring(L, SUBJECT_INDEX);
        if (!lua_istable(L, OPTIONS_INDEX) || !check_push_option(L, OPTIONS_INDEX, "at", LUA_TNONE))
            return true;
        sketch->point_count = 1;
        return read_place(L, bridge, -1, "\"at\"", ends);
    }
    if (!is_list_of_points(L, SUBJECT_INDEX)) {
        sketch->point_count = 1;
        return read_place(L, bridge, SUBJECT_INDEX, what, ends);
    }

    sketch->point_count = (size_t)lua_rawlen(L, SUBJECT_INDEX);
    bridge_charge(L, bridge, sketch->point_count * POINT_WORK);
    if (sketch->point_count > 2) {
        sketch->points = shapes_read(L, bridge->up, SUBJECT_INDEX, what).points;
        return true;
    }

    bool has_places = true;
    for (size_t i = 0; i < sketch->point_count; i++) {
        lua_rawgeti(L, SUBJECT_INDEX, (lua_Integer)i + 1);
        has_places &= read_place(L, bridge, -1, "an end of the line", &ends[i]);
    }
    return has_places;
}

static void read_look(lua_State *L, skulk_sketch *sketch) {
    if (lua_isnil(L, OPTIONS_INDEX)) return;
    check_keys(L, OPTIONS_INDEX, "the options", NAME_LIST("colour", "seconds", "at"));

    if (check_push_option(L, OPTIONS_INDEX, "seconds", LUA_TNONE))
        sketch->seconds = check_non_negative(L, -1, "\"seconds\"");
    if (!check_push_option(L, OPTIONS_INDEX, "colour", LUA_TNONE)) return;

    const char *name = check_text(L, -1, "\"colour\"");
    sketch->colour = skulk_colour(name);
    if (sketch->colour == 0)
        luaL_error(L,
                   "\"colour\" is \"%s\"; expected \"#rrggbb\", or blue, yellow, red, green, orange, purple, "
                   "grey or white",
                   name);
}

static int agent_draw(lua_State *L) {
    const agent_handle *self = handles_check_agent(L, NULL, SELF_INDEX);
    const bridge *bridge = self->bridge;
    bridge_charge(L, bridge, DRAW_WORK);
    lua_settop(L, OPTIONS_INDEX);

    skulk_sketch sketch;
    skulk_vec ends[2];
    skulk_sketch_init(&sketch);
    read_look(L, &sketch);

    // Nil, such as a target that is not there, draws nothing.
    if (!lua_isnil(L, SUBJECT_INDEX) && read_subject(L, bridge, &sketch, ends))
        bridge_try_unless_gone(L, bridge, skulk_agent_draw(bridge_world(L, bridge), self->id, &sketch));
    return 0;
}

const luaL_Reg DEBUGGING_METHODS[] = {{"explain", agent_explain}, {"draw", agent_draw}, {0}};
