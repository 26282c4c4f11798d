// A shadow takes a session's snapshots on another thread, since one of a large world takes longer than a
// frame.
//
// It is a second session with a copy of the recording. When a snapshot is due, it plays up to that moment and
// saves its own world, which is the same to the bit. The two share nothing that changes while it works. This
// is private to the folder.
#ifndef SKULK_SESSION_SHADOW_H
#define SKULK_SESSION_SHADOW_H

#include "session/session.h"

/// Adds the snapshot that has been finished, if there is one. Gives whether the shadow is still at work.
bool shadow_collect(session *session);

/// Sets the shadow, which must not be at work, to fill in the `moment` of a snapshot of the session's
/// present. Gives true if it has, and has then taken the snapshot's notes over.
bool shadow_start(session *session, snapshot wanted);

/// Says that what came after this moment has changed.
void shadow_forget_after(session *session, uint32_t step, size_t next_input);

void shadow_close(session *session);

#endif
