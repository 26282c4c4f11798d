// Starts a session for someone at a terminal, in the command and the sandbox alike.
#ifndef SKULK_CLI_PLAY_H
#define SKULK_CLI_PLAY_H

#include "session/session.h"

#define RECORDING_KEEPS_SEED "a recording keeps its own seed, so --seed does not apply"

/// As session_open. It also shows a progress bar whenever the level is baked, and explains the common
/// mistake of naming a behaviour's file in place of a scene's.
skulk_status play_begin(session *session, const char *path, skulk_error *error);

#endif
