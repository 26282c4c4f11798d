#include "cli/describe.h"

#include "base/maths.h"
#include "cli/json.h"
#include "cli/quote.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static void describe_key(text_buffer *out, skulk_up up, skulk_value key) {
    if (key.kind == SKULK_STRING)
        quote_bytes(out, QUOTE_LINE, key.as.string.text, key.as.string.length);
    else
        describe_value(out, up, key);
}

static void describe_table(text_buffer *out, skulk_up up, skulk_value table) {
    bool has_keys = !json_is_list(table);
    text_add(out, "{");
    for (size_t i = 0; i < table.as.table.count; i++) {
        if (i > 0) text_add(out, ", ");
        if (has_keys) describe_key(out, up, table.as.table.entries[i].key);
        if (has_keys) text_add(out, " = ");
        describe_value(out, up, table.as.table.entries[i].value);
    }
    text_add(out, "}");
}

/// Two numbers are a point on the ground, as they are wherever one is typed.
static void describe_point(text_buffer *out, skulk_up up, skulk_vec point) {
    skulk_vec flat = swap_axes(up, point);
    bool has_height = flat.z > SKULK_GROUND / 2 && (flat.z != 0 || up == SKULK_UP_Y);
    const double axes[] = {point.x, has_height ? point.y : flat.y, point.z};
    for (int i = 0; i < 2 + has_height; i++)
        text_format(out, "%s%.7g", i == 0 ? "(" : ", ", round(axes[i] * 100) / 100 + 0.0);
    text_add(out, ")");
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
    }
}

void describe_agent(text_buffer *out, const skulk_agent_view *agent) {
    quote(out, QUOTE_LINE, agent->behaviour ? agent->behaviour : agent->tag ? agent->tag : "agent");
    text_format(out, " #%" PRIu64, agent->id.serial);
}

static void add_word(text_buffer *out, const char *before, const char *word) {
    if (!word || !*word) return;
    text_add(out, before);
    quote(out, QUOTE_LINE, word);
}

void describe_message(text_buffer *out, const char *message) {
    const char *traceback = strstr(message, "\nstack traceback");
    quote_bytes(out, QUOTE_LINE, message, traceback ? (size_t)(traceback - message) : strlen(message));
}

void describe_event(text_buffer *out, skulk_world *world, const skulk_event *event) {
    size_t start = out->length;
    skulk_up up = skulk_world_up(world);
    if (event->agent.serial) {
        skulk_agent_view agent;
        skulk_agent_view_init(&agent);
        skulk_agent_read(world, event->agent, &agent);
        agent.id = event->agent;
        agent.tag = event->tag;
        describe_agent(out, &agent);
    }
    if (event->kind == SKULK_EVENT_STATE) {
        add_word(out, "  ", event->from ? event->from : "(start)");
        add_word(out, " -> ", event->to);
    }
    add_word(out, "  ", event->name);
    if (event->data.kind != SKULK_NIL) {
        text_add(out, " ");
        describe_value(out, up, event->data);
    }
    if (event->sender.serial) text_format(out, " from #%" PRIu64, event->sender.serial);
    if (event->action) text_format(out, "  action %" PRIu64, event->action);
    if (event->has_position && (event->kind == SKULK_EVENT_SPAWNED || event->kind == SKULK_EVENT_ARRIVED)) {
        text_add(out, "  at ");
        describe_point(out, up, event->position);
    }
    if (event->message && *event->message) {
        text_add(out, out->length > start ? "  " : "");
        describe_message(out, event->message);
    }
}

void describe_event_line(text_buffer *out, skulk_world *world, const skulk_event *event) {
    text_format(out, "%8.3f  %-9s ", event->time, skulk_event_kind_name(event->kind));
    describe_event(out, world, event);
}
