// The Debug Adapter Protocol's messages, as JSON.
#include "lua/debugger/messages.h"

#ifdef SKULK_WITH_CJSON

#include "lua/debugger/debugger.h"
#include "platform/text.h"

#include <string.h>

enum { LAST_ASCII = 127 };

const cJSON *message_member(const cJSON *object, const char *name) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, name) : NULL;
}

const char *message_text(const cJSON *object, const char *name) {
    const char *text = cJSON_GetStringValue(message_member(object, name));
    return text && *text ? text : NULL;
}

int message_integer(const cJSON *object, const char *name) {
    const cJSON *member = message_member(object, name);
    bool fits = cJSON_IsNumber(member) && member->valuedouble >= 0 && member->valuedouble <= INT32_MAX;
    return fits ? (int)member->valuedouble : 0;
}

bool message_flag(const cJSON *object, const char *name) {
    return cJSON_IsTrue(message_member(object, name));
}

cJSON *message_add_item(cJSON *list) {
    cJSON *item = list ? cJSON_CreateObject() : NULL;
    if (item) cJSON_AddItemToArray(list, item);
    return item;
}

void message_add_text(cJSON *object, const char *name, const char *text) {
    char *copy = cJSON_GetStringValue(cJSON_AddStringToObject(object, name, text));
    if (!copy) return;

    const char *end = copy + strlen(copy);
    for (char *at = copy; at < end;) {
        size_t wide_length = text_wide_length(at, (size_t)(end - at));
        if (wide_length == 0 && (unsigned char)*at > LAST_ASCII) *at = '?';
        at += wide_length > 0 ? wide_length : 1;
    }
}

static cJSON *begin_message(skulk_debugger *debugger, const char *type) {
    cJSON *message = cJSON_CreateObject();
    debugger->next_sequence_number = debugger->next_sequence_number % INT32_MAX + 1;
    cJSON_AddNumberToObject(message, "seq", debugger->next_sequence_number);
    cJSON_AddStringToObject(message, "type", type);
    return message;
}

// It takes over both `message` and `body`.
static void send_message(const skulk_debugger *debugger, cJSON *message, cJSON *body) {
    if (!cJSON_AddItemToObjectCS(message, "body", body)) cJSON_Delete(body);

    char *text = cJSON_PrintUnformatted(message);
    if (text) debugger->options.send(debugger->options.user, text, strlen(text));
    cJSON_free(text);
    cJSON_Delete(message);
}

void message_respond(skulk_debugger *debugger, const cJSON *request, cJSON *body, const char *failure) {
    cJSON *response = begin_message(debugger, "response");
    cJSON_AddNumberToObject(response, "request_seq", message_integer(request, "seq"));
    message_add_text(response, "command", message_text(request, "command"));
    cJSON_AddBoolToObject(response, "success", !failure);

    if (failure) {
        message_add_text(response, "message", failure);
        cJSON_Delete(body);
        body = cJSON_CreateObject();
    }
    send_message(debugger, response, body);
}

void message_send_event(skulk_debugger *debugger, const char *name, cJSON *body) {
    cJSON *event = begin_message(debugger, "event");
    cJSON_AddStringToObject(event, "event", name);
    send_message(debugger, event, body);
}

void message_print(skulk_debugger *debugger, const char *category, const char *format, ...) {
    text_buffer line = {.heap = *debugger_memory(debugger)};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&line, format, arguments);
    va_end(arguments);
    text_add(&line, "\n");

    cJSON *body = cJSON_CreateObject();
    cJSON_AddStringToObject(body, "category", category);
    message_add_text(body, "output", text_string(&line));
    message_send_event(debugger, "output", body);
    text_free(&line);
}

#endif
