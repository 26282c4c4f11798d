// The part of a session that plays a game's recording, which is version 2 of a .skrec file. The library plays
// it, and the session only looks on: it takes no inputs and no edits, and has no scene. This is private to
// the folder.
#ifndef SKULK_SESSION_GAME_REPLAY_H
#define SKULK_SESSION_GAME_REPLAY_H

#include "session/session.h"

bool game_replay_is_in(skulk_bytes file);

/// Takes the file's bytes over, also on failure. `path` is for messages.
skulk_status game_replay_open(session *session, const char *path, skulk_bytes file, skulk_error *error);
void game_replay_close(session *session);

/// Goes to a moment from moments_snapshot or, with a zeroed one, to the start.
skulk_status game_replay_go_to(session *session, skulk_bytes moment, skulk_error *error);
skulk_status game_replay_step(session *session, skulk_error *error);

#endif
