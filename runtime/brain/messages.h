// Events and noises on their way to agents. Each arrives in the step after it was sent, and is gone after
// that step's turn.
#ifndef SKULK_BRAIN_MESSAGES_H
#define SKULK_BRAIN_MESSAGES_H

#include "brain/brain.h"

/// Small ones may take as much again, so that one who floods the queue is the first to be refused.
enum { MOST_MESSAGE_BYTES = 128 << 20, SMALL_MESSAGE_BYTES = 512 };

struct message {
    message *next;
    skulk_agent to, from;
    uint32_t name;
    bool is_noise; ///< Then `data` is its point.
    bool is_spent;
    /// The last state to act on it. Once that is left, the message is spent, so that no hit lands twice.
    uint8_t seen_at_depth;
    uint32_t seen_by_entry; ///< 0 if none has.
    skulk_value data;
};

skulk_status messages_send(brain *mind, message draft, const char *name);

/// Drops those that were sent after `last`, which is what `last_sent` was.
void messages_take_back(brain *mind, message *last);
/// Hands what was sent to the inboxes, or to the host, and wakes the receivers.
void messages_deliver(brain *mind);
/// Empties the inboxes. Agents whose turn was put off get their messages again.
void messages_clear(brain *mind);
void messages_free(brain *mind);

/// The agent's first message from `*cursor` on that is not spent; NULL if there is none. Moves `*cursor` past
/// it.
message *messages_next(const brain *mind, agent *who, uint64_t *cursor);
void messages_mark_seen(message *seen, const agent *who, uint32_t depth);

#endif
