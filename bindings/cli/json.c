// Writes JSON, with no spaces.
#include "cli/json.h"

#include "base/assert.h"
#include "base/maths.h"
#include "cli/escape.h"
#include "platform/number.h"

#include <inttypes.h>
#include <string.h>

bool json_is_list(skulk_value table) {
    ASSERT(table.kind == SKULK_TABLE);
    for (size_t i = 0; i < table.as.table.count; i++) {
        skulk_value key = table.as.table.entries[i].key;
        if (key.kind != SKULK_INTEGER || key.as.integer != (int64_t)i + 1) return false;
    }
    return table.as.table.count > 0;
}

void json_string(text_buffer *out, const char *text, size_t length) {
    text_add(out, "\"");
    escape_bytes(out, ESCAPE_JSON, text, length);
    text_add(out, "\"");
}

void json_number(text_buffer *out, double number) {
    char digits[NUMBER_TEXT_SIZE];
    text_add(out, isfinite(number) ? number_format(number, digits) : "null");
}

void json_point(text_buffer *out, skulk_vec point) {
    const double axes[] = {point.x, point.y, point.z};
    for (int i = 0; i < 3; i++) {
        text_add(out, i == 0 ? "[" : ",");
        json_number(out, is_ground(axes[i]) ? NAN : axes[i]);
    }
    text_add(out, "]");
}

// Tables hold values, so the next three functions call each other.
static void json_value(text_buffer *out, skulk_value value);

/// A key that is no string becomes the text of its JSON.
static void json_key(text_buffer *out, skulk_value key) {
    text_buffer text = {0};
    if (key.kind == SKULK_STRING)
        text_add_bytes(&text, key.as.string.text, key.as.string.length);
    else
        json_value(&text, key);

    json_string(out, text_string(&text), text.length);
    text_add(out, ":");
    out->failed |= text.failed;
    text_free(&text);
}

static void json_table(text_buffer *out, skulk_value table) {
    bool is_list = json_is_list(table);
    text_add(out, is_list ? "[" : "{");
    for (size_t i = 0; i < table.as.table.count; i++) {
        const skulk_entry *entry = &table.as.table.entries[i];
        if (i > 0) text_add(out, ",");
        if (!is_list) json_key(out, entry->key);
        json_value(out, entry->value);
    }
    text_add(out, is_list ? "]" : "}");
}

static void json_handle(text_buffer *out, skulk_value handle) {
    text_add(out, "{\"type\":");
    json_string(out, handle.as.handle.type, strlen(handle.as.handle.type));
    text_format(out, ",\"id\":%" PRIu64 "}", handle.as.handle.id);
}

static void json_value(text_buffer *out, skulk_value value) {
    switch (value.kind) {
    case SKULK_NIL:
    case SKULK_OBJECT: text_add(out, "null"); break;
    case SKULK_BOOLEAN: text_add(out, value.as.boolean ? "true" : "false"); break;
    case SKULK_INTEGER: text_format(out, "%" PRId64, value.as.integer); break;
    case SKULK_NUMBER: json_number(out, value.as.number); break;
    case SKULK_STRING: json_string(out, value.as.string.text, value.as.string.length); break;
    case SKULK_POINT: json_point(out, value.as.point); break;
    case SKULK_AGENT: text_format(out, "{\"agent\":%" PRIu64 "}", value.as.agent.serial); break;
    case SKULK_TABLE: json_table(out, value); break;
    case SKULK_HANDLE: json_handle(out, value); break;
    }
}

/// Adds a member after an earlier one, unless `text` is NULL.
static void add_text_member(text_buffer *out, const char *key, const char *text) {
    if (!text) return;
    text_format(out, ",\"%s\":", key);
    json_string(out, text, strlen(text));
}

/// Adds a member after an earlier one, unless `id` is 0.
static void add_id_member(text_buffer *out, const char *key, uint64_t id) {
    if (id != 0) text_format(out, ",\"%s\":%" PRIu64, key, id);
}

void json_event(text_buffer *out, const skulk_event *event) {
    // When, what and who.
    text_format(out, "{\"time\":%.6f", event->time);
    add_text_member(out, "kind", skulk_event_kind_name(event->kind));
    add_id_member(out, "agent", event->agent.serial);
    add_text_member(out, "tag", event->tag);
    if (event->has_position) {
        text_add(out, ",\"position\":");
        json_point(out, event->position);
    }

    // "from" is the state that was left, or the agent that sent the event.
    add_text_member(out, event->kind == SKULK_EVENT_ERROR ? "state" : "from", event->from);
    add_id_member(out, "from", event->sender.serial);
    add_text_member(out, "to", event->to);

    add_text_member(out, "name", event->name);
    if (event->data.kind != SKULK_NIL) {
        text_add(out, ",\"data\":");
        json_value(out, event->data);
    }
    add_id_member(out, "action", event->action);

    // An arrival has a message only if it fell short.
    if (event->kind == SKULK_EVENT_ARRIVED) {
        text_format(out, ",\"complete\":%s", event->message ? "false" : "true");
        add_text_member(out, "reason", event->message);
    } else {
        add_text_member(out, "message", event->message);
    }
    text_add(out, "}");
}
