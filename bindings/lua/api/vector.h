// Vectors: the points that Skulk gives to Lua, with arithmetic. They cannot be changed, so they can be
// shared.
#ifndef SKULK_LUA_API_VECTOR_H
#define SKULK_LUA_API_VECTOR_H

#include "lua/common/stack.h"

#include <skulk/level.h>

/// Defines their type, and adds `vec` to the table on top.
void vector_open(lua_State *L);

/// Pushes a new vector. `up` is the up axis of the world that the point is in.
void vector_push(lua_State *L, skulk_up up, skulk_vec point);
/// The same through a small cache, so that a value that is read again and again makes no garbage.
void vector_push_cached(lua_State *L, skulk_up up, skulk_vec point);
void vector_clear_cache(lua_State *L);

/// All that a vector is, for a save.
typedef struct vector_parts {
    skulk_vec xyz;
    uint8_t form; ///< Which axis is up, and whether it was made from two numbers.
} vector_parts;

vector_parts vector_take_apart(const void *userdata);
void vector_push_parts(lua_State *L, vector_parts parts);

/// Reads a vector as a point. Gives false if the value is no vector.
bool vector_view(lua_State *L, skulk_up up, int index, skulk_vec *out);
/// Reads a vector, `{x, y}` or `{x, y, z}`; two numbers get the height SKULK_GROUND. Anything else, NaN and
/// infinity raise an error that names `what`.
skulk_vec vector_check_point(lua_State *L, skulk_up up, int index, const char *what);

/// The member of `point` that is its height.
static inline double *vector_height(skulk_up up, skulk_vec *point) {
    return up == SKULK_UP_Y ? &point->y : &point->z;
}

#endif
