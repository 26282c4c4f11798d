#include "cli/json.h"

#include "cli/quote.h"
#include "platform/number.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

bool json_is_list(skulk_value table) {
    for (size_t i = 0; i < table.as.table.count; i++) {
        skulk_value key = table.as.table.entries[i].key;
        if (key.kind != SKULK_INTEGER || key.as.integer != (int64_t)i + 1) return false;
    }
    return table.as.table.count > 0;
}

void json_string(text_buffer *out, const char *text, size_t length) {
    text_add(out, "\"");
    quote_bytes(out, QUOTE_JSON, text, length);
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
        json_number(out, axes[i] <= SKULK_GROUND / 2 ? NAN : axes[i]);
    }
    text_add(out, "]");
}

static void json_value(text_buffer *out, skulk_value value);

/// A key that is no string becomes the text of its JSON.
static void json_key(text_buffer *out, skulk_value key) {
    text_buffer words = {0};
    if (key.kind == SKULK_STRING)
        text_add_bytes(&words, key.as.string.text, key.as.string.length);
    else
        json_value(&words, key);
    json_string(out, text_string(&words), words.length);
    text_add(out, ":");
    out->failed |= words.failed;
    text_free(&words);
}

static void json_value(text_buffer *out, skulk_value value) {
    switch (value.kind) {
    case SKULK_NIL:
    case SKULK_OBJECT: text_add(out, "null"); return;
    case SKULK_NUMBER: json_number(out, value.as.number); return;
    case SKULK_POINT: json_point(out, value.as.point); return;
    case SKULK_AGENT: text_format(out, "{\"agent\":%" PRIu64 "}", value.as.agent.serial); return;
    case SKULK_BOOLEAN: text_add(out, value.as.boolean ? "true" : "false"); return;
    case SKULK_INTEGER: text_format(out, "%" PRId64, value.as.integer); return;
    case SKULK_STRING: json_string(out, value.as.string.text, value.as.string.length); return;
    case SKULK_TABLE: break;
    }
    bool has_keys = !json_is_list(value);
    text_add(out, has_keys ? "{" : "[");
    for (size_t i = 0; i < value.as.table.count; i++) {
        if (i > 0) text_add(out, ",");
        if (has_keys) json_key(out, value.as.table.entries[i].key);
        json_value(out, value.as.table.entries[i].value);
    }
    text_add(out, has_keys ? "}" : "]");
}

static void json_text_member(text_buffer *out, const char *key, const char *text) {
    if (!text) return;
    text_format(out, ",\"%s\":", key);
    json_string(out, text, strlen(text));
}

void json_event(text_buffer *out, const skulk_event *event) {
    text_format(out, "{\"time\":%.6f", event->time);
    json_text_member(out, "kind", skulk_event_kind_name(event->kind));
    if (event->agent.serial) text_format(out, ",\"agent\":%" PRIu64, event->agent.serial);
    json_text_member(out, "tag", event->tag);
    if (event->has_position) {
        text_add(out, ",\"position\":");
        json_point(out, event->position);
    }
    json_text_member(out, event->kind == SKULK_EVENT_ERROR ? "state" : "from", event->from);
    if (event->sender.serial) text_format(out, ",\"from\":%" PRIu64, event->sender.serial);
    json_text_member(out, "to", event->to);
    json_text_member(out, "name", event->name);
    if (event->data.kind != SKULK_NIL) {
        text_add(out, ",\"data\":");
        json_value(out, event->data);
    }
    if (event->action) text_format(out, ",\"action\":%" PRIu64, event->action);
    bool is_arrival = event->kind == SKULK_EVENT_ARRIVED;
    if (is_arrival) text_format(out, ",\"complete\":%s", event->message ? "false" : "true");
    json_text_member(out, is_arrival ? "reason" : "message", event->message);
    text_add(out, "}");
}
