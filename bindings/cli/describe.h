// Values and events, in words.
#ifndef SKULK_CLI_DESCRIBE_H
#define SKULK_CLI_DESCRIBE_H

#include "platform/text.h"

#include <skulk/agent.h>

/// Much as Lua would spell it, on one line, with numbers rounded for reading. `up` is the level's.
void describe_value(text_buffer *out, skulk_up up, skulk_value value);
/// Such as `zombie #4`.
void describe_agent(text_buffer *out, const skulk_agent_view *agent);
/// On one line, and without its traceback.
void describe_message(text_buffer *out, const char *message);
/// What happened and to whom, on one line, without the time.
void describe_event(text_buffer *out, skulk_world *world, const skulk_event *event);
/// The same after its time, as `skulk run` prints it.
void describe_event_line(text_buffer *out, skulk_world *world, const skulk_event *event);

#endif
