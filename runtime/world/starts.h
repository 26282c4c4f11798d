// A start is all that makes a new world the same as one in play: its level, its setup and a save. A recording
// begins with one, and so does each snapshot of a replay.
//
// The setup is a u8 for the edition of the world's options, and a u8 of setup_flags. Then comes a tape with
// one value, which describes the engine, or is nil.
#ifndef SKULK_WORLD_STARTS_H
#define SKULK_WORLD_STARTS_H

#include "base/bytes.h"

#include <skulk/world.h>

/// Recordings hold these numbers.
enum setup_flags { SETUP_HAS_SIGHT = 1, SETUP_HAS_PIECE_SOURCE = 2, SETUP_IS_JUST_LOADED = 4 };

/// What a start has besides its level, which seldom changes.
typedef struct start {
    skulk_bytes setup, save;
} start;

/// Each of these two leaves its message in the world's `error`, and on failure nothing to free.
skulk_status start_capture(skulk_world *world, start *out);
skulk_status start_bake_level(skulk_world *world, skulk_bytes *out);

void start_free(start *start);

/// Appends both parts, each sized.
void start_write(writer *out, const start *start);

/// Asks the engine for its description. Fails if it cannot be recorded.
skulk_status start_describe_engine(skulk_world *world, skulk_value *out);

/// Hands the writer's bytes over, without the room that it has to spare.
skulk_bytes start_take_bytes(writer *out);

#endif
