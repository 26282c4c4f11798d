#include "lua/api/edits.h"

#include "lua/api/handles.h"
#include "lua/api/level_items.h"
#include "lua/api/obstacle.h"
#include "lua/api/shapes.h"
#include "lua/api/vector.h"
#include "lua/api/world.h"
#include "lua/common/check.h"

#include <string.h>

// What a script pays for an edit, besides LEVEL_EDIT_WORK; for each corner; and for reading a cell.
enum { REMESHING_WORK = 20000, CORNER_WORK = 200, CELL_WORK = 20 };

static const char *const CELL_NAMES[] = {
    [SKULK_CELL_WALL] = "wall", [SKULK_CELL_FLOOR] = "floor", [SKULK_CELL_PIT] = "pit"};

static bridge *begin_edit(lua_State *L) {
    bridge *bridge = bridge_check(L, SELF_INDEX);
    bridge_charge_slow(L, bridge, LEVEL_EDIT_WORK + REMESHING_WORK);
    return bridge;
}

static void charge_corners(lua_State *L, const void *bridge, size_t count) {
    bridge_charge(L, bridge, count * CORNER_WORK);
}

static skulk_shape read_and_charge_shape(lua_State *L, const bridge *bridge, int index, const char *what) {
    skulk_shape shape = shapes_read(L, bridge->up, index, what);
    charge_corners(L, bridge, shape.count);
    return shape;
}

// Adding. The handle is made first, so that running out of memory cannot lose an edit.

static int return_edit(lua_State *L, obstacle_handle *handle, skulk_status status, const skulk_edit *edit) {
    bridge_try(L, handle->bridge, status);
    handle->id = (skulk_obstacle){edit->serial, edit->world};
    handles_file_obstacle(L, handle);
    return 1;
}

static int world_add_floor(lua_State *L) {
    enum { SHAPE = 2 };
    bridge *bridge = begin_edit(L);
    skulk_shape shape = read_and_charge_shape(L, bridge, SHAPE, "the floor's shape");

    skulk_edit edit;
    obstacle_handle *handle = handles_new_obstacle(L, bridge);
    return return_edit(L, handle, skulk_world_add_floor(bridge->world, shape, &edit), &edit);
}

static int world_add_pit(lua_State *L) {
    enum { SHAPE = 2 };
    bridge *bridge = begin_edit(L);
    skulk_shape shape = read_and_charge_shape(L, bridge, SHAPE, "the pit's shape");

    skulk_edit edit;
    obstacle_handle *handle = handles_new_obstacle(L, bridge);
    return return_edit(L, handle, skulk_world_add_pit(bridge->world, shape, &edit), &edit);
}

static int world_add_area(lua_State *L) {
    enum { AREA = 2 };
    bridge *bridge = begin_edit(L);
    area_item area = level_items_read_area(L, bridge->up, AREA, "the area");
    charge_corners(L, bridge, area.shape.count);

    skulk_edit edit;
    obstacle_handle *handle = handles_new_obstacle(L, bridge);
    skulk_status status = skulk_world_add_area(bridge->world, area.name, area.shape, area.cost, &edit);
    return return_edit(L, handle, status, &edit);
}

static int world_add_link(lua_State *L) {
    enum { LINK = 2 };
    bridge *bridge = begin_edit(L);
    skulk_link link = level_items_read_link(L, bridge->up, LINK, "the link");

    skulk_edit edit;
    obstacle_handle *handle = handles_new_obstacle(L, bridge);
    return return_edit(L, handle, skulk_world_add_link(bridge->world, &link, &edit), &edit);
}

// Pieces

static int piece_close(lua_State *L) {
    piece_handle *handle = lua_touserdata(L, SELF_INDEX);
    skulk_level_destroy(handle->level);
    skulk_piece_destroy(handle->piece);
    *handle = (piece_handle){NULL, NULL};
    return 0;
}

static int piece_tostring(lua_State *L) {
    lua_pushliteral(L, "piece");
    return 1;
}

void edits_define_piece_type(lua_State *L) {
    static const luaL_Reg metamethods[] = {
        {"__gc", piece_close}, {"__close", piece_close}, {"__tostring", piece_tostring}, {0}};
    userdata_define(L, &(userdata_type){.name = PIECE_TYPE, .metamethods = metamethods});
}

static void raise_unless_ok(lua_State *L, skulk_status status, const skulk_error *error) {
    if (status != SKULK_OK) luaL_error(L, "%s", error->message);
}

piece_handle *edits_push_piece(lua_State *L, const bridge *bridge, int index, const char *name,
                               level_reading *read) {
    piece_handle *handle = luaL_testudata(L, index, PIECE_TYPE);
    if (handle) {
        if (!handle->piece) luaL_error(L, "the piece has been closed");
        lua_pushvalue(L, index);
        return handle;
    }

    handle = lua_newuserdatauv(L, sizeof *handle, 0);
    *handle = (piece_handle){NULL, NULL};
    luaL_setmetatable(L, PIECE_TYPE);
    int top = lua_gettop(L);
    read(L, bridge, index, handle);
    lua_settop(L, top);

    skulk_error error;
    skulk_status status = skulk_piece_create(handle->level, name, &handle->piece, &error);
    skulk_level_destroy(handle->level);
    handle->level = NULL;
    raise_unless_ok(L, status, &error);
    return handle;
}

static void read_table_of_shapes(lua_State *L, const bridge *bridge, int index, piece_handle *handle) {
    if (lua_type(L, index) == LUA_TSTRING)
        luaL_error(L, "only a host can add a piece from a file; a script gives a table of shapes");
    check_keys(L, index, "the piece", NAME_LIST(LEVEL_ITEM_KEYS, "max_climb"));

    skulk_level_options options;
    skulk_level_options_init(&options);
    options.up = bridge->up;
    if (check_push_option(L, index, "max_climb", LUA_TNONE))
        options.max_climb = check_non_negative(L, -1, "max_climb");

    skulk_error error;
    item_meter meter = {charge_corners, bridge};
    raise_unless_ok(L, skulk_level_create(&options, &handle->level, &error), &error);
    raise_unless_ok(L, level_items_add(L, index, handle->level, &meter, &error), &error);
}

int edits_add_piece(lua_State *L, level_reading *read) {
    enum { LEVEL = 2, OPTIONS };
    bridge *bridge = begin_edit(L);
    lua_settop(L, OPTIONS);

    skulk_vec offset = {0, 0, 0};
    const char *name = NULL;
    if (!lua_isnil(L, OPTIONS)) {
        check_keys(L, OPTIONS, "the options of add_piece", NAME_LIST("at", "name"));
        if (check_push_option(L, OPTIONS, "at", LUA_TNONE))
            offset = vector_check_point(L, bridge->up, -1, "\"at\"");
        if (check_push_option(L, OPTIONS, "name", LUA_TNONE)) name = check_text(L, -1, "\"name\"");
    }

    bool is_prepared = luaL_testudata(L, LEVEL, PIECE_TYPE) != NULL;
    if (is_prepared && name) luaL_error(L, "a prepared piece gets its \"name\" from skulk.piece");

    // A piece that is made here is let go of at once, so that none waits for the collector.
    const piece_handle *piece = edits_push_piece(L, bridge, LEVEL, name, read);
    if (!is_prepared) lua_toclose(L, -1);

    skulk_edit edit;
    obstacle_handle *handle = handles_new_obstacle(L, bridge);
    return return_edit(L, handle, skulk_world_add_piece(bridge->world, piece->piece, offset, &edit), &edit);
}

static int world_add_piece(lua_State *L) { return edits_add_piece(L, read_table_of_shapes); }

// Cells

static int32_t read_cell_coordinate(lua_State *L, int index, const char *what) {
    double number = check_number(L, index, what);
    if (number < INT32_MIN || number > INT32_MAX || number != (double)(int32_t)number)
        luaL_error(L, "%s is %s; expected a whole number", what, luaL_tolstring(L, index, NULL));
    return (int32_t)number;
}

static skulk_cell read_cell_kind(lua_State *L, int index) {
    const char *name = check_text(L, index, "the kind of cell");
    for (skulk_cell cell = SKULK_CELL_WALL; cell <= SKULK_CELL_PIT; cell++)
        if (strcmp(name, CELL_NAMES[cell]) == 0) return cell;

    luaL_error(L, "the kind of cell is \"%s\"; expected \"floor\", \"wall\" or \"pit\"", name);
    return SKULK_CELL_WALL;
}

static int world_set_cell(lua_State *L) {
    enum { X = 2, Y, KIND };
    const bridge *bridge = begin_edit(L);
    int32_t x = read_cell_coordinate(L, X, "the cell's x");
    int32_t y = read_cell_coordinate(L, Y, "the cell's y");
    skulk_cell cell = read_cell_kind(L, KIND);

    bridge_try(L, bridge, skulk_world_set_cell(bridge->world, x, y, cell));
    return 0;
}

static int world_cell(lua_State *L) {
    enum { X = 2, Y };
    const bridge *bridge = bridge_check(L, SELF_INDEX);
    bridge_charge(L, bridge, CELL_WORK);
    int32_t x = read_cell_coordinate(L, X, "the cell's x");
    int32_t y = read_cell_coordinate(L, Y, "the cell's y");

    skulk_cell cell;
    bridge_try(L, bridge, skulk_world_cell(bridge->world, x, y, &cell));
    lua_pushstring(L, CELL_NAMES[cell]);
    return 1;
}

static int world_edit(lua_State *L) {
    bridge *bridge = bridge_check(L, SELF_INDEX);
    skulk_edit edit;
    if (skulk_world_edit(bridge->world, world_check_serial(L), &edit) == SKULK_OK)
        handles_push_obstacle(L, bridge, (skulk_obstacle){edit.serial, edit.world});
    else
        lua_pushnil(L);
    return 1;
}

const luaL_Reg EDITS_WORLD_METHODS[] = {
    {"add_floor", world_add_floor}, {"add_pit", world_add_pit},     {"add_area", world_add_area},
    {"add_link", world_add_link},   {"add_piece", world_add_piece}, {"set_cell", world_set_cell},
    {"cell", world_cell},           {"edit", world_edit},           {0}};

// The methods of a handle

static skulk_edit id_of(const obstacle_handle *self) { return (skulk_edit){self->id.serial, self->id.world}; }

bool edits_is_edit(const obstacle_handle *self) {
    skulk_edit_kind kind;
    return skulk_edit_get_kind(self->bridge->world, id_of(self), &kind) == SKULK_OK;
}

int edits_move(lua_State *L, const obstacle_handle *self) {
    enum { FIRST = 2, SECOND };
    const bridge *bridge = self->bridge;
    bridge_charge_slow(L, bridge, REMESHING_WORK);
    skulk_edit_kind kind;
    bridge_try(L, bridge, skulk_edit_get_kind(bridge->world, id_of(self), &kind));

    if (kind == SKULK_EDIT_PIECE) {
        skulk_vec offset = vector_check_point(L, bridge->up, FIRST, "the piece's offset");
        return bridge_return_status(L, bridge, skulk_edit_move_piece(bridge->world, id_of(self), offset));
    }
    if (kind == SKULK_EDIT_LINK) {
        skulk_vec from = vector_check_point(L, bridge->up, FIRST, "the link's \"from\"");
        skulk_vec to = vector_check_point(L, bridge->up, SECOND, "the link's \"to\"");
        return bridge_return_status(L, bridge, skulk_edit_move_link(bridge->world, id_of(self), from, to));
    }

    skulk_shape shape = read_and_charge_shape(L, bridge, FIRST, "the edit's shape");
    return bridge_return_status(L, bridge, skulk_edit_move(bridge->world, id_of(self), shape));
}

int edits_remove(lua_State *L, const obstacle_handle *self) {
    bridge_charge_slow(L, self->bridge, REMESHING_WORK);
    return bridge_return_status(L, self->bridge, skulk_edit_remove(self->bridge->world, id_of(self)));
}
