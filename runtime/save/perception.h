// The two sections of a save that hold what agents have sensed. Each is absent if its lists are all empty.
// Members are stored as version1.h says, and a list is a u32 count and that many records.
//
// SENS has two lists:
// - Memories: the id of the agent, a memory, and an f64 rate of filling.
// - Tellings: a memory, the teller's id, a tag or NULL, the listener's id, a point and an f64 radius.
//
// A memory is the name of its sense, its subject's id, an f64 awareness, an f64 time, a position, a velocity,
// and a u8 that is 0 for sight, 1 for hearing and 2 for being told.
//
// HEAR has three lists, and then the progress of the first noise by path: its u64 work, the u64 serial of its
// last listener, and a u8 that is 1 if it is on a snapshot. If it is, and has done work, that follows as
// archive_snapshot.h has it.
// - Noises in the mail: the u32 index of the message, an f64 loudness, and a noise. A message that is not
//   listed is a plain noise to an agent of edition 1.
// - The loudest noises of the last step: the id of the agent, an f64 loudness, and a noise.
// - Noises by path that are waiting: a noise.
//
// A noise is a u8 that is 0 if it is the same as the one before. If that is 1, its name, its point, an f64
// radius, the id of its maker and its data follow.
#ifndef SKULK_SAVE_PERCEPTION_H
#define SKULK_SAVE_PERCEPTION_H

#include "base/bytes.h"
#include "brain/types.h"

void write_senses(writer *out, const brain *brain);
void write_hearing(writer *out, const brain *brain);

/// These two fail as the functions of restore.h do. The agents and messages must be there.
skulk_status restore_senses(brain *brain, reader in);
skulk_status restore_hearing(brain *brain, reader in);

#endif
