// Copies events into the host's queue, and hands them out.
#include "brain/events.h"

#include "base/value.h"
#include "brain/bodies.h"
#include "brain/core_fields.h"
#include "brain/internal.h"
#include "brain/open_actions.h"
#include "brain/values.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// The queue.

static void destroy(brain *brain, queued_event *queued) {
    if (!queued) return;

    values_release(brain, &queued->event.data);
    names_release(&brain->names, queued->tag);
    memory_free(brain_pool(brain), queued);
}

static void push_newest(event_queue *queue, queued_event *queued) {
    if (queue->last)
        queue->last->next = queued;
    else
        queue->first = queued;

    queue->last = queued;
    queue->count++;
    queue->bytes += queued->bytes;
}

// NULL if the queue is empty.
static queued_event *pop_oldest(event_queue *queue) {
    queued_event *oldest = queue->first;
    if (!oldest) return NULL;
    ASSERT(queue->count > 0 && queue->bytes >= oldest->bytes);

    queue->first = oldest->next;
    if (!queue->first) queue->last = NULL;
    queue->count--;
    queue->bytes -= oldest->bytes;
    return oldest;
}

static bool is_overfull(const event_queue *queue) {
    return queue->count > MOST_EVENTS || queue->bytes > MOST_EVENT_BYTES;
}

static void drop_overflow(brain *brain) {
    event_queue *queue = &brain->events;
    while (queue->first && is_overfull(queue)) {
        queued_event *oldest = pop_oldest(queue);

        // The host cannot finish an action that it never hears of, so whoever waits for that is told.
        if (oldest->event.kind == SKULK_EVENT_ACTION) {
            action *action = open_actions_find(brain, oldest->event.action);
            if (action && brain->event_watch) brain->event_watch(brain->world, action->id);
            if (action) open_actions_conclude(brain, action, OUTCOME_DROPPED);
        }

        queue->lost_count++;
        destroy(brain, oldest);
    }
}

// Posting.

static size_t text_size(const char *text) { return text ? strlen(text) + 1 : 0; }

static void stamp(const brain *brain, const agent *agent, skulk_event *event) {
    event->time = brain->sim.time;
    if (!agent) return;

    event->agent = agent_id(brain, agent);
    event->tag = name_text(brain, agent->tag);

    skulk_value position = bodies_pose(brain, agent, NAME_POSITION);
    event->has_position = position.kind == SKULK_POINT;
    if (event->has_position) event->position = position.as.point;
}

// `tag` is the name that the event's own is the text of.
static skulk_status enqueue(brain *brain, skulk_event event, uint32_t tag) {
    size_t name_size = text_size(event.name);
    size_t message_size = text_size(event.message);
    size_t block_size = sizeof(queued_event) + name_size + message_size;

    skulk_value data = event.data;
    if (data.kind != SKULK_NIL) TRY(values_keep_plain(brain, &data, "the data", &event.data));

    queued_event *queued = memory_take(brain_pool(brain), block_size, 1);
    if (!queued) {
        values_release(brain, &event.data);
        return error_no_memory(brain->error);
    }

    char *texts = (char *)(queued + 1);
    if (event.name) event.name = memcpy(texts, event.name, name_size);
    if (event.message) event.message = memcpy(texts + name_size, event.message, message_size);
    *queued = (queued_event){.bytes = block_size + value_size(&event.data), .tag = tag, .event = event};
    names_retain(&brain->names, queued->tag);

    push_newest(&brain->events, queued);
    if (brain->event_tap) brain->event_tap(brain->event_tap_user, &queued->event);

    brain->event_count++;
    if (brain->event_watch) brain->event_watch(brain->world, 0);
    drop_overflow(brain);
    return SKULK_OK;
}

skulk_status events_post(brain *brain, const agent *agent, skulk_event event) {
    stamp(brain, agent, &event);
    return enqueue(brain, event, agent ? agent->tag : NONE);
}

skulk_status events_restore(brain *brain, skulk_event event) {
    uint32_t tag = NONE;
    if (event.tag) TRY(names_hold(&brain->names, event.tag, "a name in the save", &tag, brain->error));
    event.tag = name_text(brain, tag);

    skulk_status status = enqueue(brain, event, tag);
    names_release(&brain->names, tag);
    return status;
}

void events_notify(brain *brain, const agent *agent, skulk_event event) {
    if (events_post(brain, agent, event) != SKULK_OK) brain->events.lost_count++;
}

// Taking.

// The report needs no memory, since a lack of that may be what it is about.
static const skulk_event *report_losses(brain *brain) {
    event_queue *queue = &brain->events;
    snprintf(queue->loss_text, sizeof queue->loss_text,
             "%" PRIu64 " events were dropped unread; take the events after every step", queue->lost_count);
    queue->lost_count = 0;

    // It comes before the oldest event that is left, so it must not be later than that.
    double time = queue->first ? queue->first->event.time : brain->sim.time;
    queue->loss_report = (skulk_event){.kind = SKULK_EVENT_ERROR, .time = time, .message = queue->loss_text};
    return &queue->loss_report;
}

const skulk_event *events_take(brain *brain) {
    event_queue *queue = &brain->events;
    destroy(brain, queue->taken);
    queue->taken = NULL;
    if (queue->lost_count > 0) return report_losses(brain);

    queue->taken = pop_oldest(queue);
    return queue->taken ? &queue->taken->event : NULL;
}

void events_free(brain *brain) {
    while (events_take(brain)) continue;
}
