// What Lua can do with edits of the level. An edit's handle is of the same type as an obstacle's, since their
// ids count up together.
#ifndef SKULK_LUA_API_EDITS_H
#define SKULK_LUA_API_EDITS_H

#include "lua/api/bridge.h"

#include <skulk/edits.h>

#define PIECE_TYPE "skulk.Piece"

/// The userdata of a piece. It owns both members, so that a Lua error can leak neither.
typedef struct piece_handle {
    skulk_level *level; ///< Only while it is being read.
    skulk_piece *piece;
} piece_handle;

extern const luaL_Reg EDITS_WORLD_METHODS[];

void edits_define_piece_type(lua_State *L);

/// Reads the level at `index` into the handle's `level`, or raises an error. `bridge` may be NULL.
typedef void level_reading(lua_State *L, const bridge *bridge, int index, piece_handle *handle);

/// Pushes a piece of the level at `index`, unless that is a piece already. `name` may be NULL.
piece_handle *edits_push_piece(lua_State *L, const bridge *bridge, int index, const char *name,
                               level_reading *read);

/// The method `add_piece`, for those who can read more forms of level than a table of shapes.
int edits_add_piece(lua_State *L, level_reading *read);

// For the methods of a handle, which is at SELF_INDEX.

/// Whether it is of an edit that has not been removed.
bool edits_is_edit(const obstacle_handle *self);
int edits_move(lua_State *L, const obstacle_handle *self);
int edits_remove(lua_State *L, const obstacle_handle *self);

#endif
