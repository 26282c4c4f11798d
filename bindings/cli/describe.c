// Puts values and events into words, for people to read.
#include "cli/describe.h"

#include "base/maths.h"
#include "cli/escape.h"
#include "cli/json.h"

#include <inttypes.h>
#include <string.h>

static void describe_key(text_buffer *out, skulk_up up, skulk_value key) {
    if (key.kind == SKULK_STRING)
        escape_bytes(out, ESCAPE_LINE, key.as.string.text, key.as.string.length);
    else
        describe_value(out, up, key);
    text_add(out, " = ");
}

static void describe_table(text_buffer *out, skulk_up up, skulk_value table) {
    bool is_list = json_is_list(table);
    text_add(out, "{");
    for (size_t i = 0; i < table.as.table.count; i++) {
        const skulk_entry *entry = &table.as.table.entries[i];
        if (i > 0) text_add(out, ", ");
        if (!is_list) describe_key(out, up, entry->key);
        describe_value(out, up, entry->value);
    }
    text_add(out, "}");
}

/// Adding zero turns -0 into 0.
static double round_to_hundredths(double number) { return round(number * 100) / 100 + 0.0; }

/// Two numbers are a point on the ground, as they are wherever one is typed.
static void describe_point(text_buffer *out, skulk_up up, skulk_vec point) {
    skulk_vec z_up = swap_axes(up, point);
    bool is_on_flat_level = up == SKULK_UP_Z && z_up.z == 0;
    if (is_ground(z_up.z) || is_on_flat_level)
        text_format(out, "(%.7g, %.7g)", round_to_hundredths(z_up.x), round_to_hundredths(z_up.y));
    else
        text_format(out, "(%.7g, %.7g, %.7g)", round_to_hundredths(point.x), round_to_hundredths(point.y),
                    round_to_hundredths(point.z));
}

void describe_value(text_buffer *out, skulk_up up, skulk_value value) {
    switch (value.kind) {
    case SKULK_NIL: text_add(out, "nil"); break;
    case SKULK_BOOLEAN: text_add(out, value.as.boolean ? "true" : "false"); break;
    case SKULK_INTEGER: text_format(out, "%" PRId64, value.as.integer); break;
    case SKULK_NUMBER: text_format(out, "%.6g", value.as.number); break;
    case SKULK_STRING: json_string(out, value.as.string.text, value.as.string.length); break;
    case SKULK_POINT: describe_point(out, up, value.as.point); break;
    case SKULK_AGENT: text_format(out, "#%" PRIu64, value.as.agent.serial); break;
    case SKULK_TABLE: describe_table(out, up, value); break;
    case SKULK_OBJECT: text_add(out, "(Lua value)"); break;
    case SKULK_HANDLE:
        escape_text(out, ESCAPE_LINE, value.as.handle.type);
        text_format(out, " #%" PRIu64, value.as.handle.id);
        break;
    }
}

void describe_agent(text_buffer *out, const skulk_agent_view *agent) {
    escape_text(out, ESCAPE_LINE, agent_label(agent->behaviour, agent->tag));
    text_format(out, " #%" PRIu64, agent->id.serial);
}

void describe_message(text_buffer *out, const char *message) {
    const char *traceback = strstr(message, "\nstack traceback");
    size_t length = traceback ? (size_t)(traceback - message) : strlen(message);
    escape_bytes(out, ESCAPE_LINE, message, length);
}

/// Adds a name after a separator, or nothing if the name is NULL or empty.
static void add_name(text_buffer *out, const char *separator, const char *name) {
    if (!name || !*name) return;
    text_add(out, separator);
    escape_text(out, ESCAPE_LINE, name);
}

static void describe_agent_of_event(text_buffer *out, skulk_world *world, const skulk_event *event) {
    skulk_agent_view agent;
    skulk_agent_view_init(&agent);
    skulk_agent_read(world, event->agent, &agent);

    // The agent may be gone by now, but the event still has these two.
    agent.id = event->agent;
    agent.tag = event->tag;
    describe_agent(out, &agent);
}

void describe_event(text_buffer *out, skulk_world *world, const skulk_event *event) {
    size_t start = out->length;
    skulk_up up = skulk_world_up(world);
    if (event->agent.serial) describe_agent_of_event(out, world, event);

    if (event->kind == SKULK_EVENT_STATE) {
        add_name(out, "  ", event->from ? event->from : "(start)");
        add_name(out, " -> ", event->to);
    }

    add_name(out, "  ", event->name);
    if (event->data.kind != SKULK_NIL) {
        text_add(out, " ");
        describe_value(out, up, event->data);
    }
    if (event->sender.serial) text_format(out, " from #%" PRIu64, event->sender.serial);
    if (event->action) text_format(out, "  action %" PRIu64, event->action);

    bool is_about_place = event->kind == SKULK_EVENT_SPAWNED || event->kind == SKULK_EVENT_ARRIVED;
    if (is_about_place && event->has_position) {
        text_add(out, "  at ");
        describe_point(out, up, event->position);
    }

    if (event->message && *event->message) {
        if (out->length > start) text_add(out, "  ");
        describe_message(out, event->message);
    }
}

void describe_event_line(text_buffer *out, skulk_world *world, const skulk_event *event) {
    text_format(out, "%8.3f  %-9s ", event->time, skulk_event_kind_name(event->kind));
    describe_event(out, world, event);
}
