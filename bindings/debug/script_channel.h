// CHANNEL_SCRIPTS, at the game's end: gives one peer at a time a debugger of the world's scripts.
//
// Each message is one of the Debug Adapter Protocol, without its header. A peer that cannot have a debugger
// gets SCRIPT_REFUSAL_MARK and the reason in place of a response.
#ifndef SKULK_DEBUG_SCRIPT_CHANNEL_H
#define SKULK_DEBUG_SCRIPT_CHANNEL_H

#include "debug/server.h"

#define SCRIPT_REFUSAL_MARK '!'

/// Makes the server's handler of the channel. It costs nothing until a peer uses it.
skulk_status script_channel_open(skulk_world *world, debug_server *server, skulk_error *error);

#endif
