// The names that edition 2 adds to agents. In edition 1 they read as nil, as they did before they existed.
//
// A new method needs no mark: every method that is not in edition.c's list of the first edition's is new. A
// new read-only name gets a row in brain/edition.c, and one in edition.c here so that errors know of it.
#ifndef SKULK_LUA_API_EDITION_H
#define SKULK_LUA_API_EDITION_H

#include "lua/api/bridge.h"

/// Marks the new names among the methods of the type of agents, which has just been defined.
void edition_mark_new_names(lua_State *L);

/// Whether whoever is calling sees the agent in edition 2.
bool edition_has_new_names(const agent_handle *agent);

/// Takes the mark on top, which was found among the methods in place of a function. Leaves there what the
/// name means to whoever reads it from `agent`: its method, or nil.
void edition_resolve_mark(lua_State *L, const agent_handle *agent);

/// If a script's error looks like the result of reading a new name in edition 1, writes it to `out` with a
/// word on how to turn that name on, and gives `out`. Else gives `message`.
const char *edition_explain_error(const bridge *bridge, const char *message, char *out, size_t size);

#endif
