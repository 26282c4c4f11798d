// The options of searches for points, and `world:random_point`. A script's `find_point` waits, and is in
// engine/finding.c.
#ifndef SKULK_LUA_API_POINTS_H
#define SKULK_LUA_API_POINTS_H

#include "lua/api/bridge.h"

#include <skulk/points.h>

/// One more than the core takes, so that the core can say that there are too many.
enum { MOST_LISTED_PLACES = 33 };

/// Options, with the places that they point to. It must not move once it is filled.
typedef struct point_arguments {
    skulk_point_options options;
    skulk_place around;
    skulk_place hidden_from[MOST_LISTED_PLACES], seen_from[MOST_LISTED_PLACES];
} point_arguments;

/// Reads `around`, `within`, `beyond`, `hidden_from` and `seen_from` from the table at `index`. If `owner` is
/// not zeroed, a distance may be the name of one of its fields. It may push values.
void points_read_options(lua_State *L, bridge *bridge, skulk_agent owner, int index, point_arguments *out);

/// Whether the argument of `world:random_point` at `index` is for points_pick. In edition 1, a table with no
/// more than a `radius` is not: it draws the point that it always has, and it is an error if there is none.
bool points_are_options(lua_State *L, const bridge *bridge, int index);

/// Does `world:random_point` for the table of options at `index`.
int points_pick(lua_State *L, bridge *bridge, int index);

#endif
