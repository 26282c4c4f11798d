// Carries out a debugger's commands. They go through the public calls, as the host's own would.
#ifndef SKULK_DEBUG_COMMANDS_H
#define SKULK_DEBUG_COMMANDS_H

#include "base/bytes.h"

#include <skulk/world.h>

/// Reads one command, and fails the reader if that is rubbish. If the world refuses it, the message is added
/// to `refusals`.
void commands_take_one(skulk_world *world, reader *in, writer *refusals);

#endif
