#include "brain/events.h"

#include "base/value.h"
#include "brain/agents.h"
#include "brain/fields.h"
#include "brain/orders.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void destroy(brain *mind, queued_event *old) {
    if (!old) return;
    values_drop(mind, &old->view.data);
    memory_free(&mind->small.allocator, old);
}

static queued_event *unlink_oldest(event_queue *queue) {
    queued_event *oldest = queue->first;
    if (!oldest) return NULL;
    queue->first = oldest->next;
    if (!queue->first) queue->last = NULL;
    queue->count--;
    queue->bytes -= oldest->bytes;
    return oldest;
}

static void drop_overflow(brain *mind) {
    event_queue *queue = &mind->events;
    while (queue->first && (queue->count > MOST_EVENTS || queue->bytes > MOST_EVENT_BYTES)) {
        queued_event *oldest = unlink_oldest(queue);
        if (oldest->view.kind == SKULK_EVENT_ACTION) orders_drop_action(mind, oldest->view.action);
        queue->lost++;
        destroy(mind, oldest);
    }
}

static size_t size_of(const char *text) { return text ? strlen(text) + 1 : 0; }

skulk_status events_post(brain *mind, const agent *who, skulk_event view) {
    size_t name_size = size_of(view.name), message_size = size_of(view.message);
    size_t size = sizeof(queued_event) + name_size + message_size;
    skulk_value data = view.data;
    if (data.kind != SKULK_NIL) TRY(values_keep_plain(mind, &data, "the data", &view.data));
    queued_event *made = memory_take(&mind->small.allocator, size, 1);
    if (!made) {
        values_drop(mind, &view.data);
        return error_no_memory(mind->error);
    }
    char *texts = (char *)(made + 1);
    if (view.name) view.name = memcpy(texts, view.name, name_size);
    if (view.message) view.message = memcpy(texts + name_size, view.message, message_size);
    view.time = mind->cast.time;
    if (who) {
        skulk_value position = fields_pose(mind, who, NAME_POSITION);
        view.agent = agent_id(mind, who);
        view.tag = name_text(mind, who->tag);
        view.has_position = position.kind == SKULK_POINT;
        if (view.has_position) view.position = position.as.point;
    }
    *made = (queued_event){NULL, size + value_size(&view.data), view};

    event_queue *queue = &mind->events;
    *(queue->last ? &queue->last->next : &queue->first) = made;
    queue->last = made;
    queue->count++;
    queue->bytes += made->bytes;
    drop_overflow(mind);
    return SKULK_OK;
}

void events_tell(brain *mind, const agent *who, skulk_event view) {
    if (events_post(mind, who, view) != SKULK_OK) mind->events.lost++;
}

const skulk_event *events_take(brain *mind) {
    event_queue *queue = &mind->events;
    destroy(mind, queue->taken);
    queue->taken = queue->lost > 0 ? NULL : unlink_oldest(queue);
    if (queue->lost == 0) return queue->taken ? &queue->taken->view : NULL;
    snprintf(queue->notice_text, sizeof queue->notice_text,
             "%" PRIu64 " events were dropped unread; take the events after every step", queue->lost);
    queue->notice = (skulk_event){.kind = SKULK_EVENT_ERROR,
                                  .time = queue->first ? queue->first->view.time : mind->cast.time,
                                  .message = queue->notice_text};
    queue->lost = 0;
    return &queue->notice;
}

void events_free(brain *mind) {
    while (events_take(mind)) continue;
}
