// The format of a save, version 1. Numbers are little-endian; base/bytes.h has the header, texts and the
// checksum, and base/value.c has values. An id is a u64 serial and a u32 slot. In order:
//
// - u64 each: the level's fingerprint, the seed, and the last action's id (0 in a hash: those never repeat).
// - The behaviours in use, each as its name and whether a living agent has it; then a NULL text.
// - f64 each: the time, and its rounding error.
// - u64 each: the random state, and the next serials of agents and of obstacles.
// - u32 each: the count of slots, the count of the engine's objects, and the size of their bytes, which
// follow.
//   Lua's are in bindings/lua/engine/pack.c.
// - What nav_write and crowd_write give.
// - A u32 count of agents: the living by slot, then the removed ones that anything saved names.
// - A u32 count of messages on their way, each as two ids, whether it is a noise, its name and its data.
//
// An agent is its id, flags, behaviour, innermost state, tag, target, active states and fields. States, tags
// and fields go by name, so a save opens with edited scripts. Tracks are not in it.
//
// Any change to these bytes, also to the tables in crowd/save.c and crowd/route.c, needs a new version, a
// reader for each older one, and a sample in tests/lua.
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
