// Events and noises on their way to agents. Each arrives in the step after it was sent, and is gone after
// that step.
#ifndef SKULK_BRAIN_MESSAGES_H
#define SKULK_BRAIN_MESSAGES_H

#include "brain/noises.h"

// Sending. Each call copies the name and the data, and fails with SKULK_LIMIT if the step has sent too much.

/// Sends a message with the `to`, `from`, `is_noise` and `data` of `draft`.
skulk_status messages_send(brain *brain, const message *draft, const char *name);

/// Sends an event from the agent whose code is running, or else from the host.
skulk_status messages_send_event(brain *brain, const agent *receiver, const char *name, skulk_value data);

/// Sends a noise to an agent that has a behaviour. The message takes a hold on it.
skulk_status messages_send_noise(brain *brain, const agent *listener, heard_noise heard);

/// Frees the messages that have been sent after `last_kept`, or all that are on their way if that is NULL.
void messages_take_back(brain *brain, message *last_kept);

// A step.

/// Moves what was sent to the inboxes, and wakes the receivers. The host gets what is sent to an agent that
/// has no behaviour.
void messages_deliver(brain *brain);

/// Empties the inboxes. An agent whose turn was deferred gets its messages again in the next step.
void messages_clear_inboxes(brain *brain);

/// Frees what is on its way. The inboxes must be empty.
void messages_free(brain *brain);

// Reading. A cursor counts messages from the first that the world delivered, so an old one stays good.

/// The cursor of the agent's first message that may not be spent.
uint64_t messages_first_cursor(const brain *brain, const agent *agent);

/// The agent's first message from `*cursor` on, and before `end`, that is not spent; or NULL. Moves
/// `*cursor` past it.
message *messages_next(const brain *brain, agent *agent, uint64_t *cursor, uint64_t end);

/// Records that the agent's state at `depth` has acted on the message.
void messages_mark_seen(message *message, const agent *agent, uint32_t depth);

#endif
