#include "lua/api/level_items.h"

#include "base/error.h"
#include "base/maths.h"
#include "lua/api/shapes.h"
#include "lua/api/vector.h"
#include "lua/common/check.h"

// The room on the stack for one list, and for one member of an item.
enum { SLOTS_PER_LIST = 16, SLOTS_PER_MEMBER = 4 };

// A grid's cells cost about as much as a point does for so many.
enum { CELLS_PER_POINT = 2, MOST_GRID_CELLS = 1 << 28 };

// An item's table.
typedef struct item_reader {
    lua_State *L;
    skulk_up up;
    int item;
    const char *what; // As in "walls[3]".
} item_reader;

// The members of an item

// Pushes `item[key]`, and gives its name for messages, as in "links[2].from".
static const char *push_member(const item_reader *reader, const char *key) {
    luaL_checkstack(reader->L, SLOTS_PER_MEMBER, key);
    const char *what = lua_pushfstring(reader->L, "%s.%s", reader->what, key);
    check_push_option(reader->L, reader->item, key, LUA_TNONE);
    return what;
}

static const char *read_optional_text(const item_reader *reader, const char *key) {
    const char *what = push_member(reader, key);
    return lua_isnil(reader->L, -1) ? NULL : check_text(reader->L, -1, what);
}

static double read_amount(const item_reader *reader, const char *key, double absent) {
    const char *what = push_member(reader, key);
    return lua_isnil(reader->L, -1) ? absent : check_non_negative(reader->L, -1, what);
}

// False bars the way.
static double read_cost(const item_reader *reader, double absent) {
    push_member(reader, "cost");
    bool is_barred = lua_isboolean(reader->L, -1) && !lua_toboolean(reader->L, -1);
    return is_barred ? INFINITY : read_amount(reader, "cost", absent);
}

// 0 for a link that has none.
static size_t read_capacity(const item_reader *reader) {
    const char *what = push_member(reader, "capacity");
    if (lua_isnil(reader->L, -1)) return 0;

    double capacity = check_number(reader->L, -1, what);
    if (capacity < 1 || capacity > INT32_MAX || capacity != (double)(int32_t)capacity)
        luaL_error(reader->L, "%s is %s; expected a whole number from 1 up", what,
                   check_describe(reader->L, -1));
    return (size_t)capacity;
}

static skulk_vec read_point(const item_reader *reader, const char *key) {
    const char *what = push_member(reader, key);
    return vector_check_point(reader->L, reader->up, -1, what);
}

area_item level_items_read_area(lua_State *L, skulk_up up, int item, const char *what) {
    const item_reader reader = {L, up, item, what};
    check_keys(L, item, what, NAME_LIST("name", "shape", "cost"));

    area_item area;
    area.name = read_optional_text(&reader, "name");
    area.cost = read_cost(&reader, 1);
    const char *what_shape = push_member(&reader, "shape");
    area.shape = shapes_read(L, up, -1, what_shape);
    return area;
}

skulk_link level_items_read_link(lua_State *L, skulk_up up, int item, const char *what) {
    const item_reader reader = {L, up, item, what};
    check_keys(L, item, what, NAME_LIST("name", "from", "to", "cost", "both_ways", "action", "capacity"));

    skulk_link link;
    skulk_link_init(&link);
    link.name = read_optional_text(&reader, "name");
    link.action = read_optional_text(&reader, "action");
    link.cost = read_cost(&reader, link.cost);
    link.capacity = read_capacity(&reader);
    link.from = read_point(&reader, "from");
    link.to = read_point(&reader, "to");
    if (check_push_option(L, item, "both_ways", LUA_TBOOLEAN)) link.both_ways = lua_toboolean(L, -1);
    return link;
}

// Adding items

typedef struct level_filler {
    item_reader reader;
    skulk_level *level;
    const item_meter *meter;
    skulk_error *error;
} level_filler;

typedef skulk_status item_adder(const level_filler *filler);

static void charge(const level_filler *filler, size_t count) {
    if (filler->meter) filler->meter->charge(filler->reader.L, filler->meter->user, count);
}

static skulk_shape read_shape_item(const level_filler *filler) {
    const item_reader *reader = &filler->reader;
    skulk_shape shape = shapes_read(reader->L, reader->up, reader->item, reader->what);
    charge(filler, shape.count);
    return shape;
}

static skulk_status add_floor(const level_filler *filler) {
    return skulk_level_add_floor(filler->level, read_shape_item(filler), filler->error);
}

static skulk_status add_wall(const level_filler *filler) {
    return skulk_level_add_wall(filler->level, read_shape_item(filler), filler->error);
}

static skulk_status add_pit(const level_filler *filler) {
    return skulk_level_add_pit(filler->level, read_shape_item(filler), filler->error);
}

static skulk_status add_area(const level_filler *filler) {
    const item_reader *reader = &filler->reader;
    area_item area = level_items_read_area(reader->L, reader->up, reader->item, reader->what);
    charge(filler, area.shape.count);
    return skulk_level_add_area(filler->level, area.name, area.shape, area.cost, filler->error);
}

static skulk_status add_link(const level_filler *filler) {
    const item_reader *reader = &filler->reader;
    skulk_link link = level_items_read_link(reader->L, reader->up, reader->item, reader->what);
    charge(filler, 2);
    return skulk_level_add_link(filler->level, &link, filler->error);
}

// Any shape stands for the box around it.
static skulk_status set_bounds(const level_filler *filler) {
    skulk_shape shape = read_shape_item(filler);
    vec3 low = {INFINITY, INFINITY, INFINITY};
    vec3 high = {-INFINITY, -INFINITY, -INFINITY};
    for (const vec3 *point = shape.points; point < shape.points + shape.count; point++) {
        low = (vec3){lesser(low.x, point->x), lesser(low.y, point->y), lesser(low.z, point->z)};
        high = (vec3){greater(high.x, point->x), greater(high.y, point->y), greater(high.z, point->z)};
    }
    return skulk_level_set_bounds(filler->level, low, high, filler->error);
}

// A grid is a list of rows, each a string with a letter for each cell.

static const char *read_row(const item_reader *reader, size_t y, size_t *width) {
    lua_State *L = reader->L;
    if (lua_rawgeti(L, reader->item, (lua_Integer)y + 1) != LUA_TSTRING)
        luaL_error(L, "grid[%I] is %s; expected a string such as \"#..o#\"", (lua_Integer)y + 1,
                   check_describe(L, -1));

    // The grid's table keeps the string alive.
    const char *row = lua_tolstring(L, -1, width);
    lua_pop(L, 1);
    return row;
}

static void read_cells(const item_reader *reader, const skulk_grid *grid, uint8_t *cells) {
    for (size_t y = 0; y < grid->depth; y++) {
        size_t width;
        const char *row = read_row(reader, y, &width);
        if (width != grid->width)
            luaL_error(reader->L, "grid[%I] has %I cells, and grid[1] has %I", (lua_Integer)y + 1,
                       (lua_Integer)width, (lua_Integer)grid->width);

        for (size_t x = 0; x < width; x++) {
            if (row[x] != '.' && row[x] != '#' && row[x] != 'o')
                luaL_error(reader->L,
                           "letter %I of grid[%I] is not \".\" (floor), \"#\" (wall) or \"o\" (pit)",
                           (lua_Integer)x + 1, (lua_Integer)y + 1);
            *cells++ = row[x] == '.' ? SKULK_CELL_FLOOR : row[x] == '#' ? SKULK_CELL_WALL : SKULK_CELL_PIT;
        }
    }
}

static skulk_status add_grid(const level_filler *filler) {
    const item_reader *reader = &filler->reader;
    lua_State *L = reader->L;
    skulk_grid grid = {.depth = check_list(L, reader->item, "\"grid\""), .cell_width = 1, .cell_depth = 1};
    read_row(reader, 0, &grid.width);
    if (grid.width > MOST_GRID_CELLS / grid.depth)
        return error_set(filler->error, SKULK_LIMIT, "a level may have %d cells in all", MOST_GRID_CELLS);

    charge(filler, grid.width * grid.depth / CELLS_PER_POINT);
    uint8_t *cells = lua_newuserdatauv(L, grid.width * grid.depth, 0);
    read_cells(reader, &grid, cells);
    grid.cells = cells;
    return skulk_level_add_grid(filler->level, &grid, filler->error);
}

// The item is on top. A failure's message starts with its name.
static skulk_status add_item(level_filler *filler, const char *what, item_adder *add) {
    filler->reader.item = lua_gettop(filler->reader.L);
    filler->reader.what = what;

    skulk_status status = add(filler);
    if (status != SKULK_OK) error_write(filler->error, status, "%s: %s", what, filler->error->message);
    return status;
}

// Adds the one item under `key`, if there is one.
static skulk_status add_single(level_filler *filler, int table, const char *key, item_adder *add) {
    lua_State *L = filler->reader.L;
    int top = lua_gettop(L);
    skulk_status status =
        check_push_option(L, table, key, LUA_TTABLE) ? add_item(filler, key, add) : SKULK_OK;
    lua_settop(L, top);
    return status;
}

// Adds each item of the list under `key`, if there is one.
static skulk_status add_list(level_filler *filler, int table, const char *key, item_adder *add) {
    lua_State *L = filler->reader.L;
    bool has_list = check_push_option(L, table, key, LUA_TTABLE);
    int list = lua_gettop(L);
    lua_Integer count = has_list ? (lua_Integer)check_list(L, list, key) : 0;

    skulk_status status = SKULK_OK;
    for (lua_Integer i = 1; i <= count && status == SKULK_OK; i++) {
        const char *what = lua_pushfstring(L, "%s[%I]", key, i);
        lua_rawgeti(L, list, i);
        status = add_item(filler, what, add);
        lua_settop(L, list);
    }
    lua_pop(L, 1);
    return status;
}

skulk_status level_items_add(lua_State *L, int table, skulk_level *level, const item_meter *meter,
                             skulk_error *error) {
    luaL_checkstack(L, SLOTS_PER_LIST, "the level");
    level_filler filler = {{.L = L, .up = skulk_level_up(level)}, level, meter, error};

    TRY(add_single(&filler, table, "bounds", set_bounds));
    TRY(add_single(&filler, table, "grid", add_grid));
    TRY(add_list(&filler, table, "floors", add_floor));
    TRY(add_list(&filler, table, "walls", add_wall));
    TRY(add_list(&filler, table, "pits", add_pit));
    TRY(add_list(&filler, table, "areas", add_area));
    return add_list(&filler, table, "links", add_link);
}
