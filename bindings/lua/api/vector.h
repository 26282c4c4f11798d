// Vectors: points that come back from Skulk, with arithmetic. They cannot be changed, so they can be shared.
#ifndef SKULK_LUA_VECTOR_H
#define SKULK_LUA_VECTOR_H

#include <lauxlib.h>
#include <skulk/level.h>

/// Makes their type, and adds `vec` to the table on top.
void vector_open(lua_State *L);

void vector_push(lua_State *L, skulk_up up, skulk_vec point);
/// The same for a value that is read again and again, which then makes no garbage.
void vector_push_shared(lua_State *L, skulk_up up, skulk_vec point);

void vector_forget_shared(lua_State *L);
/// False if the value is no vector.
bool vector_view(lua_State *L, skulk_up up, int index, skulk_vec *out);
/// A vector, `{x, y}` or `{x, y, z}`; two numbers get the height SKULK_GROUND. Anything else, NaN and
/// infinity raise an error that names `what`.
skulk_vec vector_check_point(lua_State *L, skulk_up up, int index, const char *what);

/// The point over (`a`, `b`) on the ground.
static inline skulk_vec vector_at_height(skulk_up up, double a, double b, double height) {
    return up == SKULK_UP_Y ? (skulk_vec){a, height, b} : (skulk_vec){a, b, height};
}

static inline double *vector_height(skulk_up up, skulk_vec *point) {
    return up == SKULK_UP_Y ? &point->y : &point->z;
}

#endif
