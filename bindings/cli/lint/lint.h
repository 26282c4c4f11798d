// The linter behind `skulk check`: finds mistakes in a file without playing it.
#ifndef SKULK_CLI_LINT_LINT_H
#define SKULK_CLI_LINT_LINT_H

#include "cli/lint/findings.h"

/// Lints a behaviour, a module, a scene, a level or a recording. A file that cannot be read is a finding too.
void lint_file(findings *findings, const char *path);

#endif
