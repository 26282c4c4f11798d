// Follows a world's scripts from place to place, and holds the world where the client wants it.
#ifndef SKULK_LUA_DEBUGGER_STOPS_H
#define SKULK_LUA_DEBUGGER_STOPS_H

#include "lua/debugger/debugger.h"

/// Starts to watch. The debugger watches nothing, and the scripts are idle and have no other.
skulk_status stops_watch(skulk_debugger *debugger, skulk_scripts *scripts, skulk_error *error);
/// Leaves the scripts as if they had never been watched. There may be none.
void stops_unwatch(skulk_debugger *debugger);

/// Ends the session: the world goes on, and nothing stops it again.
void stops_end_session(skulk_debugger *debugger);

/// Comes after a change of the breakpoints.
void stops_choose_lines(skulk_debugger *debugger);

#endif
