// The section UNRD. An event is a u8 kind; an f64 time; its agent's id; a u8 that is 1 if a position follows;
// the texts `tag`, `from`, `to`, `name` and `message`; its sender's id; its u64 action; and its data.
#include "base/value.h"
#include "brain/events.h"
#include "brain/internal.h"
#include "brain/values.h"
#include "save/kept.h"
#include "save/members.h"

enum { LEAST_EVENT_SIZE = 63 };

static void write_event(writer *out, const skulk_event *event) {
    write_u8(out, (uint8_t)event->kind);
    write_f64(out, event->time);
    write_kept_id(out, event->agent);
    write_u8(out, event->has_position);
    if (event->has_position) write_vec3(out, event->position);

    const char *texts[] = {event->tag, event->from, event->to, event->name, event->message};
    for (size_t i = 0; i < COUNT_OF(texts); i++) write_text(out, texts[i]);
    write_kept_id(out, event->sender);
    write_u64(out, event->action);
    value_write(out, &event->data);
}

void write_unread_events(writer *out, const brain *brain) {
    const event_queue *queue = &brain->events;
    if (queue->count == 0 && queue->lost_count == 0) return;

    write_u64(out, queue->lost_count);
    write_u32(out, (uint32_t)queue->count);
    for (const queued_event *queued = queue->first; queued; queued = queued->next)
        write_event(out, &queued->event);
}

// A host reads these members of an event without looking whether they are there.
static bool has_what_its_kind_promises(const skulk_event *event) {
    bool has_agent = event->agent.serial != 0;
    switch (event->kind) {
    case SKULK_EVENT_STATE: return has_agent && event->message && (event->from || event->to);
    case SKULK_EVENT_EMIT:
    case SKULK_EVENT_ACTION:
    case SKULK_EVENT_CANCELLED:
    case SKULK_EVENT_MESSAGE: return has_agent && event->name;
    case SKULK_EVENT_LOG:
    case SKULK_EVENT_ERROR:
    case SKULK_EVENT_RELOAD: return event->message != NULL;
    default: return has_agent;
    }
}

static skulk_status read_state_name(brain *brain, reader *in, const char **out) {
    const char *text = read_text(in);
    uint32_t name = NONE;
    if (text) TRY(names_pin(&brain->names, text, "a name in the save", &name, brain->error));
    *out = name_text(brain, name);
    return SKULK_OK;
}

static skulk_status restore_event(brain *brain, reader *in) {
    uint8_t kind = read_u8(in);
    TRY(check_section(brain, in, *skulk_event_kind_name((skulk_event_kind)kind) != '\0'));

    skulk_event event = {.kind = (skulk_event_kind)kind};
    event.time = read_finite(in);
    event.agent = read_kept_id(brain, in);
    event.has_position = read_u8(in);
    if (event.has_position) event.position = read_vec3(in);

    event.tag = read_text(in);
    TRY(read_state_name(brain, in, &event.from));
    TRY(read_state_name(brain, in, &event.to));
    event.name = read_text(in);
    event.message = read_text(in);
    event.sender = read_kept_id(brain, in);
    event.action = read_u64(in);
    if (!value_read(brain_pool(brain), in, brain->sim.agent_ids.stamp, &event.data))
        return error_no_memory(brain->error);
    if (event.data.kind == SKULK_OBJECT) return check_section(brain, in, false);

    skulk_status status = check_section(brain, in, has_what_its_kind_promises(&event));
    if (status == SKULK_OK) status = events_restore(brain, event);
    values_release(brain, &event.data);
    return status;
}

skulk_status restore_unread_events(brain *brain, reader in) {
    if (in.left == 0) return SKULK_OK;

    brain->events.lost_count = read_u64(&in);
    for (uint32_t left = read_count(&in, LEAST_EVENT_SIZE); left > 0; left--) TRY(restore_event(brain, &in));
    return check_section(brain, &in, true);
}
