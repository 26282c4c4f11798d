// The lists of a level's table: floors, walls, pits, areas and links; and its grid and its bounds. An edit
// takes an area or a link in the same form.
#ifndef SKULK_LUA_API_LEVEL_ITEMS_H
#define SKULK_LUA_API_LEVEL_ITEMS_H

#include "lua/common/stack.h"

#include <skulk/level.h>

/// The keys that level_items_add reads.
#define LEVEL_ITEM_KEYS "floors", "walls", "pits", "areas", "links", "grid", "bounds"

typedef struct area_item {
    const char *name; ///< May be NULL.
    skulk_shape shape;
    double cost;
} area_item;

/// These two read the table at `item`, which `what` names in messages. What they push keeps the result alive.
area_item level_items_read_area(lua_State *L, skulk_up up, int item, const char *what);
skulk_link level_items_read_link(lua_State *L, skulk_up up, int item, const char *what);

/// Is told how many points or cells are about to be added, and may raise an error.
typedef struct item_meter {
    void (*charge)(lua_State *L, const void *user, size_t count);
    const void *user;
} item_meter;

/// Adds all that the table at `table` lists. It raises an error for a value of the wrong kind, and fails for
/// one that the level refuses. `meter` may be NULL.
skulk_status level_items_add(lua_State *L, int table, skulk_level *level, const item_meter *meter,
                             skulk_error *error);

#endif
