// Saves, hashes and loads all that decides a world's future. Errors go to the brain's.
//
// A save is written in the newest version of the format, which is 1. Each version has a reader, which decodes
// the bytes into wire structs and is never changed once that version is released; the restore_*.c files then
// carry those structs over to the live state. So any change to what is written needs a new version, with a
// reader of its own and samples in tests/save, while a change to the live state needs only an edit of the
// restore code.
#ifndef SKULK_SAVE_SAVE_H
#define SKULK_SAVE_SAVE_H

#include "brain/brain.h"

/// Writes a save, which the caller frees. Fails if a field holds an object that the engine cannot store.
skulk_status save_write(brain *mind, uint64_t seed, skulk_bytes *out);

/// Hashes what a save would hold. An object that cannot be stored is no error here.
skulk_status save_hash(brain *mind, uint64_t seed, uint64_t *out);

/// What a load needs of the world that owns the brain.
typedef struct load_target {
    uint64_t *seed; ///< The world's seed. It is the save's by the time that the scripts are read again.
    /// Gives the new cast, which has its nav, a crowd and senses.
    skulk_status (*furnish)(skulk_world *world);
} load_target;

/// Replaces the brain's cast with a save's, trusting nothing in it. On failure the old cast plays on.
skulk_status save_load(brain *mind, const load_target *target, const void *data, size_t size);

#endif
