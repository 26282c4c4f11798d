// A scene's `level`: the name of a file, or a table of shapes, which may start from a file or from triangles.
#include "lua/api/convert.h"
#include "lua/api/vector.h"
#include "lua/scene/scene.h"

#include <skulk/readers.h>
#include <string.h>

typedef struct level_reader {
    lua_State *L;
    skulk_scene *scene;
    int table;
    skulk_up up;
    const char *what; // The item being read.
} level_reader;

static skulk_status read_and_watch(void *user, const char *path, skulk_bytes *out) {
    skulk_scene *scene = user;
    return sources_read(&scene->sources, path, MOST_SOURCE_BYTES, out, &scene->read_failure);
}

static void read_size(const level_reader *r, const char *key, double *out) {
    if (check_push_option(r->L, r->table, key, LUA_TNONE)) *out = check_non_negative(r->L, -1, key);
}

static void read_up(const level_reader *r, skulk_up *out) {
    if (!check_push_option(r->L, r->table, "up", LUA_TSTRING)) return;
    const char *axis = lua_tostring(r->L, -1);
    if (strcmp(axis, "y") != 0 && strcmp(axis, "z") != 0)
        luaL_error(r->L, "\"up\" is \"%s\"; expected \"y\" or \"z\"", axis);
    *out = *axis == 'y' ? SKULK_UP_Y : SKULK_UP_Z;
}

static void read_wall_layers(const level_reader *r, skulk_read_options *options) {
    lua_State *L = r->L;
    if (!check_push_option(L, r->table, "wall_layers", LUA_TNONE)) return;
    int list = lua_gettop(L);
    options->wall_layer_count = check_list(L, list, "\"wall_layers\"");
    const char **names = lua_newuserdatauv(L, (options->wall_layer_count + 1) * sizeof *names, 0);
    for (size_t i = 0; i < options->wall_layer_count; i++) {
        lua_rawgeti(L, list, (lua_Integer)i + 1);
        names[i] = check_text(L, -1, "a name in \"wall_layers\"");
        lua_pop(L, 1);
    }
    options->wall_layers = names;
}

static skulk_read_options read_options(const level_reader *r) {
    skulk_read_options options;
    skulk_read_options_init(&options);
    options.allocator = r->scene->options.allocator;
    options.files = (skulk_files){read_and_watch, r->scene};
    options.progress = r->scene->options.progress;
    options.progress_user = r->scene->options.progress_user;
    read_up(r, &options.up);
    read_up(r, &options.flat_up);
    read_wall_layers(r, &options);
    read_size(r, "cell_size", &options.cell_size);
    read_size(r, "agent_height", &options.agent_height);
    read_size(r, "max_climb", &options.max_climb);
    read_size(r, "max_slope", &options.max_slope);
    return options;
}

static skulk_status read_file(const level_reader *r, skulk_error *error) {
    const char *path = scene_push_path(r->L, r->scene, check_text(r->L, -1, "the level's file"));
    r->scene->level_file = scene_keep_text(r->L, r->scene, path);
    skulk_read_options options = read_options(r);
    r->scene->read_failure.status = SKULK_OK;
    skulk_status status = skulk_level_read(path, &options, &r->scene->next_level, error);
    // Through a callback, a reader learns only that a file could not be read, and not why.
    if ((status == SKULK_IO || status == SKULK_LIMIT) && r->scene->read_failure.status == status)
        *error = r->scene->read_failure;
    return status;
}

static skulk_status read_triangles(const level_reader *r, skulk_error *error) {
    lua_State *L = r->L;
    int list = lua_gettop(L);
    skulk_read_options options = read_options(r);
    skulk_shape corners = shapes_read(L, options.up, list, "\"triangles\"");
    if (corners.count % 3 != 0)
        luaL_error(L, "\"triangles\" has %I points; expected three for each", (lua_Integer)corners.count);
    uint32_t *indices = lua_newuserdatauv(L, corners.count * sizeof *indices, 0);
    for (uint32_t i = 0; i < corners.count; i++) indices[i] = i;
    skulk_faces faces = {corners.points, corners.count, indices, NULL, corners.count / 3};
    return skulk_level_read_geometry(&faces, &options, &r->scene->next_level, error);
}

static skulk_status begin_level(const level_reader *r, skulk_error *error) {
    if (check_push_option(r->L, r->table, "file", LUA_TNONE)) return read_file(r, error);
    if (check_push_option(r->L, r->table, "triangles", LUA_TNONE)) return read_triangles(r, error);
    skulk_level_options options;
    skulk_level_options_init(&options);
    options.allocator = r->scene->options.allocator;
    read_up(r, &options.up);
    read_size(r, "max_climb", &options.max_climb);
    return skulk_level_create(&options, &r->scene->next_level, error);
}

// Each of these adds the item on top.

static skulk_shape shape_on_top(const level_reader *r) { return shapes_read(r->L, r->up, -1, r->what); }
static skulk_status add_floor(const level_reader *r, skulk_error *error) {
    return skulk_level_add_floor(r->scene->next_level, shape_on_top(r), error);
}
static skulk_status add_wall(const level_reader *r, skulk_error *error) {
    return skulk_level_add_wall(r->scene->next_level, shape_on_top(r), error);
}
static skulk_status add_pit(const level_reader *r, skulk_error *error) {
    return skulk_level_add_pit(r->scene->next_level, shape_on_top(r), error);
}

// Pushes `item[key]`, and gives its name for messages.
static const char *push_part(const level_reader *r, int item, const char *key) {
    luaL_checkstack(r->L, 4, key);
    const char *what = lua_pushfstring(r->L, "%s.%s", r->what, key);
    check_push_option(r->L, item, key, LUA_TNONE);
    return what;
}

static const char *optional_text(const level_reader *r, int item, const char *key) {
    const char *what = push_part(r, item, key);
    return lua_isnil(r->L, -1) ? NULL : check_text(r->L, -1, what);
}

static double optional_cost(const level_reader *r, int item, double otherwise) {
    const char *what = push_part(r, item, "cost");
    return lua_isnil(r->L, -1) ? otherwise : check_non_negative(r->L, -1, what);
}

static skulk_status add_area(const level_reader *r, skulk_error *error) {
    int item = lua_gettop(r->L);
    check_keys(r->L, item, r->what, (const char *const[]){"name", "shape", "cost", NULL});
    const char *name = optional_text(r, item, "name");
    double cost = optional_cost(r, item, 1);
    skulk_shape shape = shapes_read(r->L, r->up, -1, push_part(r, item, "shape"));
    return skulk_level_add_area(r->scene->next_level, name, shape, cost, error);
}

static skulk_status add_link(const level_reader *r, skulk_error *error) {
    lua_State *L = r->L;
    int item = lua_gettop(L);
    check_keys(L, item, r->what,
               (const char *const[]){"name", "from", "to", "cost", "both_ways", "action", NULL});
    skulk_link link;
    skulk_link_init(&link);
    link.name = optional_text(r, item, "name");
    link.action = optional_text(r, item, "action");
    link.cost = optional_cost(r, item, link.cost);
    link.from = vector_check_point(L, r->up, -1, push_part(r, item, "from"));
    link.to = vector_check_point(L, r->up, -1, push_part(r, item, "to"));
    if (check_push_option(L, item, "both_ways", LUA_TBOOLEAN)) link.both_ways = lua_toboolean(L, -1);
    return skulk_level_add_link(r->scene->next_level, &link, error);
}

static void add_each(level_reader *r, const char *key,
                     skulk_status (*add)(const level_reader *r, skulk_error *error)) {
    lua_State *L = r->L;
    if (!check_push_option(L, r->table, key, LUA_TTABLE)) return;
    int list = lua_gettop(L);
    for (size_t i = 1, count = check_list(L, list, key); i <= count; i++) {
        skulk_error error;
        r->what = lua_pushfstring(L, "%s[%I]", key, (lua_Integer)i);
        lua_rawgeti(L, list, (lua_Integer)i);
        if (add(r, &error) != SKULK_OK) {
            error_write(&error, error.status, "%s: %s", r->what, error.message);
            scene_fail(L, r->scene, &error);
        }
        lua_settop(L, list);
    }
}

void scene_read_level(lua_State *L, skulk_scene *scene, int index) {
    static const char *const keys[] = {"floors",       "walls",     "pits",      "areas",       "links",
                                       "up",           "file",      "triangles", "wall_layers", "cell_size",
                                       "agent_height", "max_climb", "max_slope", NULL};
    int top = lua_gettop(L);
    level_reader r = {.L = L, .scene = scene, .table = lua_absindex(L, index)};
    luaL_checkstack(L, 40, "the level");
    if (lua_type(L, r.table) == LUA_TSTRING) {
        lua_createtable(L, 0, 1);
        lua_pushvalue(L, r.table);
        lua_setfield(L, -2, "file");
        r.table = lua_gettop(L);
    }
    if (!lua_istable(L, r.table))
        luaL_error(L, "\"level\" is %s; expected a file's name, or a table with floors",
                   check_describe(L, r.table));
    check_keys(L, r.table, "the level", keys);
    skulk_level_destroy(scene->next_level);
    memory_free(&scene->options.allocator, scene->level_file);
    scene->next_level = NULL;
    scene->level_file = NULL;
    skulk_error error;
    if (begin_level(&r, &error) != SKULK_OK) scene_fail(L, scene, &error);
    r.up = skulk_level_up(scene->next_level);
    add_each(&r, "floors", add_floor);
    add_each(&r, "walls", add_wall);
    add_each(&r, "pits", add_pit);
    add_each(&r, "areas", add_area);
    add_each(&r, "links", add_link);
    lua_settop(L, top);
}
