// Lints scenes and levels.
#ifndef SKULK_CLI_LINT_SCENE_H
#define SKULK_CLI_LINT_SCENE_H

#include "cli/lint/findings.h"

/// Lints the scene or the level at the source's path, with the behaviours that it spawns. For a level's
/// file, `source` has no tokens. It fails if the scene does not open, and leaves reporting that to the
/// caller.
skulk_status lint_scene(findings *findings, const lua_source *source, skulk_error *error);

#endif
