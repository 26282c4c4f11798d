// Reads a scene's `level`. Options are left on the stack as they are read, which keeps their strings and
// arrays alive, and scene_read_level clears them all at its end.
#include "lua/scene/level.h"

#include "base/maths.h"
#include "lua/api/level_items.h"
#include "lua/api/shapes.h"
#include "lua/common/check.h"

#include <skulk/readers.h>
#include <stdlib.h>
#include <string.h>

// The room on the stack for all of a level's options.
enum { SLOTS_FOR_LEVEL = 60 };

typedef struct level_reader {
    lua_State *L;
    skulk_scene *scene;
    int table; // The index of the level's table.
    uint32_t edition;
} level_reader;

// Options. Each of these leaves `out` as it is if its key is absent.

static void read_number_option(const level_reader *reader, const char *key, double *out) {
    if (check_push_option(reader->L, reader->table, key, LUA_TNONE))
        *out = check_non_negative(reader->L, -1, key);
}

static void read_up_option(const level_reader *reader, skulk_up *out) {
    if (!check_push_option(reader->L, reader->table, "up", LUA_TSTRING)) return;

    const char *axis = lua_tostring(reader->L, -1);
    if (strcmp(axis, "y") == 0)
        *out = SKULK_UP_Y;
    else if (strcmp(axis, "z") == 0)
        *out = SKULK_UP_Z;
    else
        luaL_error(reader->L, "\"up\" is \"%s\"; expected \"y\" or \"z\"", axis);
}

static void read_names(const level_reader *reader, const char *key, const char *const **out, size_t *count) {
    lua_State *L = reader->L;
    if (!check_push_option(L, reader->table, key, LUA_TNONE)) return;
    int list = lua_gettop(L);
    *count = check_list(L, list, lua_pushfstring(L, "\"%s\"", key));
    const char *what = lua_pushfstring(L, "a name in \"%s\"", key);

    const char **names = lua_newuserdatauv(L, (*count + 1) * sizeof *names, 0);
    for (size_t i = 0; i < *count; i++) {
        lua_rawgeti(L, list, (lua_Integer)i + 1);
        names[i] = check_text(L, -1, what);
        lua_pop(L, 1);
    }
    *out = names;
}

// Reads the key and the value that are on top. The table that holds them keeps their strings alive.
static skulk_material_area read_material(lua_State *L) {
    int value = lua_gettop(L);
    skulk_material_area area = {.material = check_text(L, value - 1, "a key of \"areas_by_material\""),
                                .cost = 1};
    check_keys(L, value, lua_pushfstring(L, "areas_by_material.%s", area.material),
               NAME_LIST("name", "cost"));

    if (check_push_option(L, value, "name", LUA_TSTRING)) area.name = check_text(L, -1, "an area's name");
    if (check_push_option(L, value, "cost", LUA_TNONE)) {
        bool is_barred = lua_isboolean(L, -1) && !lua_toboolean(L, -1);
        area.cost = is_barred ? INFINITY : check_non_negative(L, -1, "an area's cost");
    }
    lua_settop(L, value);
    return area;
}

static int compare_materials(const void *a, const void *b) {
    return strcmp(((const skulk_material_area *)a)->material, ((const skulk_material_area *)b)->material);
}

static void read_materials(const level_reader *reader, skulk_read_options *out) {
    lua_State *L = reader->L;
    if (!check_push_option(L, reader->table, "areas_by_material", LUA_TTABLE)) return;
    int table = lua_gettop(L);

    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) count++;
    skulk_material_area *areas = lua_newuserdatauv(L, (count + 1) * sizeof *areas, 0);

    size_t filled = 0;
    for (lua_pushnil(L); filled < count && lua_next(L, table); lua_pop(L, 1))
        areas[filled++] = read_material(L);

    // The order of a table's keys may differ from run to run, and the level must not.
    qsort(areas, filled, sizeof *areas, compare_materials);
    out->areas_by_material = areas;
    out->material_count = filled;
}

// Any shape stands for the box around it.
static void read_clip(const level_reader *reader, skulk_read_options *out) {
    if (!check_push_option(reader->L, reader->table, "clip", LUA_TNONE)) return;
    skulk_shape shape = shapes_read(reader->L, out->up, lua_gettop(reader->L), "\"clip\"");

    vec3 low = {INFINITY, INFINITY, INFINITY};
    vec3 high = {-INFINITY, -INFINITY, -INFINITY};
    for (const vec3 *point = shape.points; point < shape.points + shape.count; point++) {
        low = (vec3){lesser(low.x, point->x), lesser(low.y, point->y), lesser(low.z, point->z)};
        high = (vec3){greater(high.x, point->x), greater(high.y, point->y), greater(high.z, point->z)};
    }
    out->has_clip = true;
    out->clip_low = low;
    out->clip_high = high;
}

// The level's reader gets every file through this, so that all of them are watched.
static skulk_status read_and_watch(void *user, const char *path, skulk_bytes *out) {
    skulk_scene *scene = user;
    return sources_read(&scene->sources, path, MOST_SOURCE_BYTES, out, &scene->read_error);
}

static skulk_read_options gather_read_options(const level_reader *reader) {
    skulk_scene *scene = reader->scene;
    skulk_read_options options;
    skulk_read_options_init(&options);
    options.allocator = scene->options.allocator;
    options.files = (skulk_files){read_and_watch, scene};
    options.progress = scene->options.progress;
    options.progress_user = scene->options.progress_user;
    options.note = scene->options.note;
    options.note_user = scene->options.note_user;
    options.kept_tiles = &scene->kept_tiles;
    if (reader->edition > 0) options.edition = reader->edition;

    read_up_option(reader, &options.up);
    read_up_option(reader, &options.flat_up);
    read_names(reader, "wall_layers", &options.wall_layers, &options.wall_layer_count);
    read_names(reader, "ignore_layers", &options.ignore_layers, &options.ignore_layer_count);
    if (check_push_option(reader->L, reader->table, "part", LUA_TNONE))
        options.part = check_text(reader->L, -1, "\"part\"");
    read_materials(reader, &options);
    read_clip(reader, &options);
    read_number_option(reader, "cell_size", &options.cell_size);
    read_number_option(reader, "agent_height", &options.agent_height);
    read_number_option(reader, "max_climb", &options.max_climb);
    read_number_option(reader, "max_slope", &options.max_slope);
    read_number_option(reader, "max_drop", &options.max_drop);
    read_number_option(reader, "max_jump", &options.max_jump);
    read_number_option(reader, "lowest_agent", &options.lowest_agent);
    return options;
}

// The three ways to start a level

// The file's name is on top.
static skulk_status start_from_file(const level_reader *reader, skulk_error *error) {
    lua_State *L = reader->L;
    skulk_scene *scene = reader->scene;
    const char *path = scene_push_path(L, scene, check_text(L, -1, "the level's file"));
    scene->level_file = scene_copy_text(L, scene, path);
    skulk_read_options options = gather_read_options(reader);

    scene->read_error.status = SKULK_OK;
    skulk_status status = skulk_level_read(path, &options, &scene->next_level, error);

    // Through a callback, a reader learns only that a file could not be read, and not why.
    bool is_unreadable = status == SKULK_IO || status == SKULK_LIMIT;
    if (is_unreadable && scene->read_error.status == status) *error = scene->read_error;
    return status;
}

// The list of the triangles' corners is on top.
static skulk_status start_from_triangles(const level_reader *reader, skulk_error *error) {
    lua_State *L = reader->L;
    int list = lua_gettop(L);
    skulk_read_options options = gather_read_options(reader);
    skulk_shape corners = shapes_read(L, options.up, list, "\"triangles\"");
    if (corners.count % 3 != 0)
        luaL_error(L, "\"triangles\" has %I points; expected three for each", (lua_Integer)corners.count);

    // No corner is shared.
    uint32_t *indices = lua_newuserdatauv(L, corners.count * sizeof *indices, 0);
    for (uint32_t i = 0; i < corners.count; i++) indices[i] = i;

    skulk_faces faces = {corners.points, corners.count, indices, NULL, corners.count / 3};
    return skulk_level_read_geometry(&faces, &options, &reader->scene->next_level, error);
}

static skulk_status start_empty(const level_reader *reader, skulk_error *error) {
    skulk_level_options options;
    skulk_level_options_init(&options);
    options.allocator = reader->scene->options.allocator;
    read_up_option(reader, &options.up);
    read_number_option(reader, "max_climb", &options.max_climb);
    return skulk_level_create(&options, &reader->scene->next_level, error);
}

static skulk_status start_level(const level_reader *reader, skulk_error *error) {
    if (check_push_option(reader->L, reader->table, "file", LUA_TNONE)) return start_from_file(reader, error);
    if (check_push_option(reader->L, reader->table, "triangles", LUA_TNONE))
        return start_from_triangles(reader, error);
    return start_empty(reader, error);
}

// Leaves the level's table on top, and gives its index. A file's name stands for `{ file = name }`.
static int push_level_table(lua_State *L, int scene_table) {
    static const char *const keys[] = {LEVEL_ITEM_KEYS,
                                       "up",
                                       "file",
                                       "triangles",
                                       "wall_layers",
                                       "cell_size",
                                       "agent_height",
                                       "max_climb",
                                       "max_slope",
                                       "ignore_layers",
                                       "part",
                                       "max_drop",
                                       "max_jump",
                                       "lowest_agent",
                                       "areas_by_material",
                                       "clip",
                                       NULL};
    check_push_option(L, scene_table, "level", LUA_TNONE);
    if (lua_type(L, -1) == LUA_TSTRING) {
        lua_createtable(L, 0, 1);
        lua_insert(L, -2); // Stack: table, name
        lua_setfield(L, -2, "file");
    }

    int table = lua_gettop(L);
    if (!lua_istable(L, table))
        luaL_error(L, "\"level\" is %s; expected a file's name, or a table with floors",
                   check_describe(L, table));
    check_keys(L, table, "the level", keys);
    return table;
}

void scene_read_level(lua_State *L, skulk_scene *scene, int table) {
    int top = lua_gettop(L);
    luaL_checkstack(L, SLOTS_FOR_LEVEL, "the level");
    uint32_t edition = scene->options.edition > 0 ? scene->options.edition : check_edition(L, table);
    level_reader reader = {.L = L, .scene = scene, .table = push_level_table(L, table), .edition = edition};

    // An earlier read that failed may have left its level behind.
    skulk_level_destroy(scene->next_level);
    scene->next_level = NULL;
    memory_free(&scene->options.allocator, scene->level_file);
    scene->level_file = NULL;

    skulk_error error;
    if (start_level(&reader, &error) != SKULK_OK) scene_raise(L, scene, &error);
    if (level_items_add(L, reader.table, scene->next_level, NULL, &error) != SKULK_OK)
        scene_raise(L, scene, &error);
    lua_settop(L, top);
}
