// Cuts the input into messages, and puts a header before those that go out.
#ifdef SKULK_WITH_CJSON

#include "cli/dap/stream.h"

#include "cli/escape.h"
#include "platform/number.h"
#include "platform/process.h"

#include <string.h>

// In bytes. docs/limits.md lists the second.
enum { LONGEST_HEADER = 1024, LONGEST_MESSAGE = 1000000, READ_SIZE = 16384 };

#define LINE_END "\r\n"
#define HEADER_END LINE_END LINE_END
#define LENGTH_FIELD "Content-Length:"

void dap_stream_free(dap_stream *stream) { text_free(&stream->input); }

const cJSON *dap_member(const cJSON *object, const char *name) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, name) : NULL;
}

bool dap_member_is(const cJSON *object, const char *name, const char *text) {
    const char *found = cJSON_GetStringValue(dap_member(object, name));
    return found && strcmp(found, text) == 0;
}

// Reading.

static cJSON *reject_input(dap_stream *stream, const char *problem) {
    stream->problem = problem;
    stream->is_closed = true;
    return NULL;
}

// Gives -1 unless the header, which ends at `end`, has a length that is in range.
static int64_t find_length(const char *header, const char *end) {
    const char *field = strstr(header, LENGTH_FIELD);
    if (!field || field > end) return -1;

    const char *digits = field + strlen(LENGTH_FIELD);
    digits += strspn(digits, " ");
    int64_t length = -1;
    bool is_number = number_parse_integer(digits, strcspn(digits, " " LINE_END), &length);
    return is_number && length <= LONGEST_MESSAGE ? length : -1;
}

static cJSON *take_message(dap_stream *stream) {
    text_buffer *input = &stream->input;
    if (stream->problem) return NULL;
    if (input->failed) return reject_input(stream, "out of memory");

    const char *header = text_string(input);
    const char *header_end = strstr(header, HEADER_END);
    if (!header_end && input->length <= LONGEST_HEADER) return NULL;

    int64_t length = header_end ? find_length(header, header_end) : -1;
    if (length < 0)
        return reject_input(stream, "expected a header with a " LENGTH_FIELD " of at most 1000000");

    size_t start = (size_t)(header_end - header) + strlen(HEADER_END);
    size_t end = start + (size_t)length;
    if (end > input->length) return NULL;

    cJSON *message = cJSON_ParseWithLength(header + start, (size_t)length);
    memmove(input->data, input->data + end, input->length - end);
    text_cut(input, input->length - end);
    return message ? message : reject_input(stream, "a message is not JSON");
}

cJSON *dap_stream_read(dap_stream *stream, double seconds) {
    cJSON *message = take_message(stream);
    if (message || stream->is_closed) return message;

    char bytes[READ_SIZE];
    size_t size = 0;
    if (!process_read_input(bytes, sizeof bytes, seconds, &size)) stream->is_closed = true;
    text_add_bytes(&stream->input, bytes, size);
    return take_message(stream);
}

// Writing.

void dap_stream_write(dap_stream *stream, cJSON *message) {
    if (!message) return;

    // Messages come from here, from a debugger and from a game, and the client is to see one sequence of
    // numbers.
    stream->last_sequence = stream->last_sequence % INT32_MAX + 1;
    cJSON_DeleteItemFromObjectCaseSensitive(message, "seq");
    cJSON_AddNumberToObject(message, "seq", stream->last_sequence);

    char *json = cJSON_PrintUnformatted(message);
    text_buffer whole = {0};
    if (json) text_format(&whole, LENGTH_FIELD " %zu" HEADER_END "%s", strlen(json), json);
    if (!json || whole.failed || !process_write_output(whole.data, whole.length)) stream->is_closed = true;

    text_free(&whole);
    cJSON_free(json);
    cJSON_Delete(message);
}

void dap_stream_send_event(dap_stream *stream, const char *name, cJSON *body) {
    cJSON *event = cJSON_CreateObject();
    cJSON_AddStringToObject(event, "type", "event");
    cJSON_AddStringToObject(event, "event", name);
    if (!cJSON_AddItemToObjectCS(event, "body", body)) cJSON_Delete(body);
    dap_stream_write(stream, event);
}

// The text may hold a script's bytes, and the protocol takes UTF-8 alone.
static void add_escaped(cJSON *object, const char *name, const char *text) {
    text_buffer escaped = {0};
    escape_text(&escaped, ESCAPE_LINES, text);
    cJSON_AddStringToObject(object, name, text_string(&escaped));
    text_free(&escaped);
}

void dap_stream_print(dap_stream *stream, const char *category, const char *text) {
    cJSON *body = cJSON_CreateObject();
    cJSON_AddStringToObject(body, "category", category);
    add_escaped(body, "output", text);
    dap_stream_send_event(stream, "output", body);
}

void dap_stream_refuse(dap_stream *stream, const cJSON *request, const char *message) {
    cJSON *response = cJSON_CreateObject();
    cJSON_AddStringToObject(response, "type", "response");
    cJSON_AddNumberToObject(response, "request_seq", cJSON_GetNumberValue(dap_member(request, "seq")));
    cJSON_AddStringToObject(response, "command", cJSON_GetStringValue(dap_member(request, "command")));
    cJSON_AddFalseToObject(response, "success");
    add_escaped(response, "message", message);
    cJSON_AddObjectToObject(response, "body");
    dap_stream_write(stream, response);
}

#else

// ISO C allows no empty file.
typedef int dap_stream;

#endif
