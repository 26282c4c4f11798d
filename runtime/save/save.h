// Saves, hashes and loads all that decides a world's future. Errors go to the brain's.
//
// A save is written in the newest version of the format, which is 2. Each version has a reader, which decodes
// the bytes into wire structs. An older one's are migrated, and the restore_*.c files then carry the newest
// structs over to the live state. So a change to the live state needs only an edit of the restore code, and
// something new to save needs only a new section, or a new member at the end of one.
#ifndef SKULK_SAVE_SAVE_H
#define SKULK_SAVE_SAVE_H

#include "brain/types.h"

/// Writes a save, which the caller frees. Fails if a field holds an object that the engine cannot store.
skulk_status save_write(brain *brain, uint64_t seed, skulk_bytes *out);

/// Hashes what a save would hold. An object that cannot be stored is no error here.
skulk_status save_hash(brain *brain, uint64_t seed, uint64_t *out);

/// Replaces the brain's simulation with a save's, trusting nothing in it. On failure the old one plays on.
///
/// `seed` is the world's. It becomes the save's before the scripts are read again, since they may ask for it.
skulk_status save_load(brain *brain, uint64_t *seed, const void *data, size_t size);

#endif
