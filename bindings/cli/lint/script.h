// Lints behaviours and modules.
#ifndef SKULK_CLI_LINT_SCRIPT_H
#define SKULK_CLI_LINT_SCRIPT_H

#include "cli/lint/checks.h"

/// Learns the linter's vocabulary, which the caller then frees, and runs every check on it. A zeroed
/// behaviour stands for an agent that has none.
void lint_behaviour(linter *linter);

/// Loads and lints a Lua file that is no scene. Of a module, it checks only that it loads.
void lint_script(findings *findings, const lua_source *source);

#endif
