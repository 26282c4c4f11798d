// A piece is read by a scene of its own, which has a level and no world.
#include "lua/scene/pieces.h"

#include "lua/common/check.h"
#include "lua/scene/level.h"

#define READER_TYPE "skulk.PieceReader"

// A piece that is for no world in particular is read as this edition reads a level.
enum { EDITION_OF_PIECES = 2 };

static int close_reader(lua_State *L) {
    skulk_scene **reader = lua_touserdata(L, SELF_INDEX);
    skulk_scene_close(*reader);
    *reader = NULL;
    return 0;
}

// Pushes a value that owns a new scene, and closes it when it leaves the stack. `model` may be NULL.
static skulk_scene *push_reader(lua_State *L, const skulk_scene *model) {
    skulk_scene **reader = lua_newuserdatauv(L, sizeof(skulk_scene *), 0);
    *reader = NULL;
    if (luaL_newmetatable(L, READER_TYPE)) {
        static const luaL_Reg metamethods[] = {{"__gc", close_reader}, {"__close", close_reader}, {0}};
        luaL_setfuncs(L, metamethods, 0);
    }
    lua_setmetatable(L, -2);
    lua_toclose(L, -1);

    *reader = scene_create(model ? &model->options : NULL);
    if (!*reader)
        stack_raise_no_memory(L);
    else if (model && model->path)
        (*reader)->path = scene_copy_text(L, *reader, model->path);
    return *reader;
}

// Pushes a copy of the level's table. A file's name stands for `{ file = name }`.
static void push_copy_of_level(lua_State *L, int index) {
    lua_newtable(L);
    int copy = lua_gettop(L);
    if (lua_type(L, index) == LUA_TSTRING) {
        lua_pushvalue(L, index);
        lua_setfield(L, copy, "file");
        return;
    }

    if (!lua_istable(L, index))
        luaL_error(L, "the piece is %s; expected a file's name, a table with floors, or a skulk.piece",
                   check_describe(L, index));
    for (lua_pushnil(L); lua_next(L, index);) { // Stack: key, value
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, copy);
    }
}

static void read_level(lua_State *L, const skulk_scene *model, int index, piece_handle *handle) {
    skulk_scene *reader = push_reader(L, model);
    reader->options.edition = model ? skulk_world_edition(model->world) : EDITION_OF_PIECES;

    lua_newtable(L);
    int table = lua_gettop(L);
    push_copy_of_level(L, index);
    bool has_up = lua_getfield(L, -1, "up") != LUA_TNIL;
    lua_pop(L, 1);
    if (model && !has_up) {
        lua_pushstring(L, skulk_world_up(model->world) == SKULK_UP_Y ? "y" : "z");
        lua_setfield(L, -2, "up");
    }
    lua_setfield(L, table, "level");

    scene_read_level(L, reader, table);
    handle->level = reader->next_level;
    reader->next_level = NULL;
}

void scene_read_piece(lua_State *L, const bridge *bridge, int index, piece_handle *handle) {
    read_level(L, bridge ? bridge->scene : NULL, index, handle);
}

// The source of pieces

typedef struct piece_request {
    skulk_scene *scene;
    const char *name;
    skulk_piece *piece; // The answer.
} piece_request;

static int run_source(lua_State *L) {
    piece_request *request = lua_touserdata(L, CONTEXT_INDEX);
    int anchors = scene_push_anchors(L, request->scene);
    lua_getfield(L, anchors, "pieces");
    lua_pushstring(L, request->name);
    lua_call(L, 1, 1);
    if (lua_isnil(L, -1)) return 0;

    // The piece stays among the anchors until the next one is asked for.
    const bridge with_scene = {.scene = request->scene};
    skulk_piece *piece =
        edits_push_piece(L, &with_scene, lua_gettop(L), request->name, scene_read_piece)->piece;
    lua_setfield(L, anchors, "piece");
    request->piece = piece;
    return 0;
}

static skulk_piece *call_source(void *user, const char *name) {
    piece_request request = {user, name, NULL};
    skulk_error error;
    return scene_call(request.scene, run_source, &request, &error) == SKULK_OK ? request.piece : NULL;
}

void scene_add_piece_source(lua_State *L, skulk_scene *scene, int table) {
    int anchors = scene_push_anchors(L, scene);
    if (!check_push_option(L, table, "pieces", LUA_TFUNCTION)) return;

    lua_setfield(L, anchors, "pieces");
    scene_try(L, scene, skulk_world_set_piece_source(scene->world, call_source, scene), NULL);
}
