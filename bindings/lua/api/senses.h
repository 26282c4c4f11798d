// The methods of agents and worlds that have to do with senses and noises, and the lists of tags that several
// calls take.
#ifndef SKULK_LUA_API_SENSES_H
#define SKULK_LUA_API_SENSES_H

#include "lua/api/bridge.h"

/// As the core's limit on a list.
enum { MOST_TAGS = 64 };

/// The texts stay Lua's.
typedef struct tag_argument {
    const char *items[MOST_TAGS];
    size_t count;
} tag_argument;

/// Reads a string, or a list of them. `what` names one of them in errors.
void senses_read_tags(lua_State *L, int index, const char *what, tag_argument *out);

/// Pushes the option `table.by`, and gives whether that is "path".
bool senses_push_by_path(lua_State *L, int table);

// Methods of agents.
int senses_recall(lua_State *L);
int senses_tell(lua_State *L);
int senses_heard(lua_State *L);

/// A method of worlds.
int senses_noise(lua_State *L);

#endif
