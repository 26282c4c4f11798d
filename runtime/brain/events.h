// The queue of events for the host. If the host leaves too many unread, the oldest are lost, and it gets an
// error event that says how many.
#ifndef SKULK_BRAIN_EVENTS_H
#define SKULK_BRAIN_EVENTS_H

#include "brain/types.h"

enum { MOST_EVENTS = 1 << 18, MOST_EVENT_BYTES = 128 << 20 };

/// Queues a copy of `event`, stamped with the time and with `agent`, which may be NULL. Its `from` and `to`
/// are not copied, so they must be pinned names. Fails if its data cannot be copied, or memory runs out.
skulk_status events_post(brain *brain, const agent *agent, skulk_event event);

/// The same, where nobody could be told of a failure. The event then counts as lost.
void events_notify(brain *brain, const agent *agent, skulk_event event);

/// Queues a copy of an event from a save, which has its time, its tag and its position already.
skulk_status events_restore(brain *brain, skulk_event event);

/// The oldest unread event, which lasts until the next call. NULL if there is none.
const skulk_event *events_take(brain *brain);

void events_free(brain *brain);

#endif
