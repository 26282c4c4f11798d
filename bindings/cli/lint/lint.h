// The linter behind `skulk check`: finds mistakes in a file without playing it.
#ifndef SKULK_CLI_LINT_LINT_H
#define SKULK_CLI_LINT_LINT_H

#include "cli/lint/findings.h"

/// Lints a behaviour, a module, a scene, a level, a recording, or all the Lua files under a folder. A file
/// that cannot be read is a finding too.
void lint_path(findings *findings, const char *path);

#endif
