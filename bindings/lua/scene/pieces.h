// Pieces in every form that a scene's `level` takes, and the scene's `pieces`: the function that gives a
// piece again when a save names it.
#ifndef SKULK_LUA_SCENE_PIECES_H
#define SKULK_LUA_SCENE_PIECES_H

#include "lua/api/edits.h"
#include "lua/scene/scene.h"

/// A level_reading. A file's name is relative to the file of the bridge's scene, and `up` is the world's
/// unless the table gives it.
void scene_read_piece(lua_State *L, const bridge *bridge, int index, piece_handle *handle);

/// Gives the world the function in the table's `pieces`, if there is one.
void scene_add_piece_source(lua_State *L, skulk_scene *scene, int table);

#endif
