// Puts values and events into words. Each function appends one line's worth of text, safe for a terminal and
// with no line break, to `out`, which notes it if memory runs out.
#ifndef SKULK_CLI_DESCRIBE_H
#define SKULK_CLI_DESCRIBE_H

#include "platform/text.h"

#include <skulk/agent.h>

/// What to call an agent with this behaviour and tag, either of which may be NULL.
static inline const char *agent_label(const char *behaviour, const char *tag) {
    if (behaviour) return behaviour;
    return tag ? tag : "agent";
}

/// A value, much as Lua would spell it, with numbers rounded for reading. `up` is the level's.
void describe_value(text_buffer *out, skulk_up up, skulk_value value);
/// An agent, such as `zombie #4`.
void describe_agent(text_buffer *out, const skulk_agent_view *agent);
/// An error's message, without its traceback.
void describe_message(text_buffer *out, const char *message);
/// What happened and to whom.
void describe_event(text_buffer *out, skulk_world *world, const skulk_event *event);
/// The same after the event's time and kind, as `skulk run` prints it.
void describe_event_line(text_buffer *out, skulk_world *world, const skulk_event *event);

#endif
