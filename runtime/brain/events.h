// The queue of events for the host.
#ifndef SKULK_BRAIN_EVENTS_H
#define SKULK_BRAIN_EVENTS_H

#include "brain/brain.h"

enum { MOST_EVENTS = 1 << 18, MOST_EVENT_BYTES = 128 << 20 };

/// Its name and message follow it in the same block.
typedef struct queued_event {
    struct queued_event *next;
    size_t bytes;
    skulk_event view;
} queued_event;

/// Queues a copy of `view`, stamped with the time and with `who`, which may be NULL. Its `from` and `to` must
/// be pinned names.
skulk_status events_post(brain *mind, const agent *who, skulk_event view);
/// The same where nobody could be told of a failure: the event then counts as lost.
void events_tell(brain *mind, const agent *who, skulk_event view);

const skulk_event *events_take(brain *mind);
void events_free(brain *mind);

#endif
