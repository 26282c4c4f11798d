// The format of a save, version 1. After base/bytes.h's header, in order:
//
//   the level's fingerprint; the last action's id (0 in a hash, since ids never repeat)
//   the names of the behaviours in use
//   time, its rounding error, the random state, the next serials of agents and of obstacles, the count of
//   slots the count of the engine's objects, and their bytes nav_write, crowd_write agents: the living by
//   slot, then the removed ones that anything saved names messages that are on their way
//
// An agent is its serial, slot, flags, behaviour, innermost state, tag, target, active states and fields.
// States, tags and fields go by name, so a save opens with edited scripts. Tracks are not in it.
#ifndef SKULK_WORLD_SAVE_H
#define SKULK_WORLD_SAVE_H

#define SAVE_MAGIC "SKULKSAV"

enum { SAVE_VERSION = 1 };

enum {
    SAVED_EXISTS = 1,
    SAVED_FINAL = 2,
    SAVED_FAULTED = 4,
    SAVED_CLAIM = 8,
    SAVED_TARGET_SEEN = 16,
    SAVED_TRACK_MOVE = 32, ///< A track waited for its move.
    SAVED_AT_LINK = 64
};

#endif
