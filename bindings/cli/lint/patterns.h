// The shapes of code that more than one check looks for.
#ifndef SKULK_CLI_LINT_PATTERNS_H
#define SKULK_CLI_LINT_PATTERNS_H

#include "cli/token.h"

/// How many tokens a check may read to either side of one, so that the time for a very long line grows only
/// with its length.
enum { LONGEST_LOOKAROUND = 200 };

/// Whether the token is the `x` of `self.x`, where `self` is an agent.
bool is_agent_field(const token *at);
/// Whether a member stands before the `=` of an assignment, alone or as in `a.x, a.y = ...`.
bool is_assigned(const token *member);
/// Whether the token is the `when` of a call such as `when.near(...)`.
bool starts_condition(const token *at);

#endif
