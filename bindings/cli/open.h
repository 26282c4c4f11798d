// Opens the file that a user has named, for the command and the sandbox alike. A progress bar shows on the
// terminal whenever a level is baked.
#ifndef SKULK_CLI_OPEN_H
#define SKULK_CLI_OPEN_H

#include "session/session.h"

#define RECORDING_KEEPS_SEED "a recording keeps its own seed, so --seed does not apply"

/// As session_open. It also explains the common mistake of naming a behaviour's file in place of a scene's.
skulk_status open_for_play(session *session, const char *path, skulk_error *error);

/// Opens a level, or a scene without spawning its agents. Close the result with skulk_scene_close.
skulk_status open_level_only(const char *path, skulk_scene **out, skulk_error *error);

#endif
