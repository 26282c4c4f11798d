// Keeping tracks over reloads and saves. That takes Lua's inner structs, so the folder keep/ does it, and is
// built only with Skulk's own Lua. With the system's, no_keeping.c stands in, and tracks restart.
#ifndef SKULK_LUA_ENGINE_KEEPING_H
#define SKULK_LUA_ENGINE_KEEPING_H

#include "lua/common/stack.h"

#include <skulk/keeping.h>
#include <skulk/scripts.h>

typedef struct keeping_state {
    bool is_on;
    bool was_on_at_first;
    bool follows_saves;    ///< The host has not said, so a save with tracks turns it on until the next load.
    bool is_loading_image; ///< Such a save is being loaded.

    uint64_t last_library_object; ///< The creation number of the last object that is not a script's.
    const struct census *library; ///< NULL until it is needed.
    char *restarts; ///< What the last reload has restarted, until that is reported. It is owned.
} keeping_state;

/// Adds what lib/modules.lua calls to the table of natives on top.
void keeping_add_natives(lua_State *L);

/// Call it once the state is filled.
skulk_status keeping_open(skulk_scripts *scripts, skulk_error *error);

/// Call it once the engine is attached.
void keeping_attach(skulk_scripts *scripts);

/// A reload or a load has happened. In a build that cannot keep the tracks as was asked, this says so, once.
void keeping_explain_restarts(skulk_scripts *scripts);

/// For keep/ alone: a copy of a text, which lasts until the texts are dropped.
const char *keeping_hold_text(lua_State *L, const char *text);
void keeping_drop_texts(lua_State *L);

#endif
