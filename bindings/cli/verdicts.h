// Prints an agent's verdicts, for `skulk run --explain`.
#ifndef SKULK_CLI_VERDICTS_H
#define SKULK_CLI_VERDICTS_H

#include "platform/text.h"

#include <skulk/debug.h>

/// Each of these appends whole lines about the agent as it is now, and notes it in `out` if memory runs out.
/// They fail as skulk_agent_explain does.
skulk_status verdicts_describe(text_buffer *out, skulk_world *world, skulk_agent agent);
skulk_status verdicts_as_json(text_buffer *out, skulk_world *world, skulk_agent agent);

#endif
