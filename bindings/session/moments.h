// A moment of a session as bytes: the world's save, and the session's own part in the game. A recording that
// starts in the middle of a game holds one.
//
// It is a u32 count of actions, each a u64 id and the f64 time at which it is due; a u32 count of obstacles,
// each a u64 id, the three f64 of its centre, and an f64 width; and then the save. All are little-endian.
#ifndef SKULK_SESSION_MOMENTS_H
#define SKULK_SESSION_MOMENTS_H

#include "session/session.h"

skulk_status moments_save(const session *session, skulk_bytes *out, skulk_error *error);

/// The moment of a snapshot, which for a game's recording is its replay's own. Fails unless the world keeps
/// its tracks.
skulk_status moments_snapshot(const session *session, skulk_bytes *out);

/// The world must have the scripts and the level of that moment. On failure the session is as it was.
skulk_status moments_load(session *session, const void *data, size_t size, skulk_error *error);

#endif
