// Writes a recording in its stored form. Each function for a word also writes the space before it.
#include "session/recording_format.h"

#include "base/error.h"
#include "platform/number.h"

#include <inttypes.h>
#include <string.h>

/// Text is one word: an apostrophe, then its bytes, with `+` for a space and %xx for what is not printable.
static void write_bytes(text_buffer *out, const char *bytes, size_t length) {
    static const char hex_digits[] = "0123456789abcdef";

    text_add(out, " '");
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)bytes[i];
        bool is_printable = byte >= ' ' && byte <= '~';
        if (!is_printable || byte == '%' || byte == '+') {
            const char escape[] = {'%', hex_digits[byte / 16], hex_digits[byte % 16]};
            text_add_bytes(out, escape, sizeof escape);
        } else {
            text_add_bytes(out, byte == ' ' ? "+" : &bytes[i], 1);
        }
    }
}

static void write_text(text_buffer *out, const char *text) { write_bytes(out, text, strlen(text)); }

static void write_point(text_buffer *out, skulk_vec point) {
    char digits[NUMBER_TEXT_SIZE];
    text_format(out, " %s", number_format(point.x, digits));
    text_format(out, ",%s", number_format(point.y, digits));
    text_format(out, ",%s", number_format(point.z, digits));
}

static void write_value(text_buffer *out, skulk_value value) {
    char digits[NUMBER_TEXT_SIZE];
    switch (value.kind) {
    case SKULK_BOOLEAN: text_add(out, value.as.boolean ? " true" : " false"); break;
    case SKULK_INTEGER: text_format(out, " %" PRId64, value.as.integer); break;
    case SKULK_NUMBER: text_format(out, " ~%s", number_format(value.as.number, digits)); break;
    case SKULK_STRING: write_bytes(out, value.as.string.text, value.as.string.length); break;
    case SKULK_AGENT: text_format(out, " #%" PRIu64, value.as.agent.serial); break;
    case SKULK_POINT: write_point(out, value.as.point); break;
    default: text_add(out, " nil"); break;
    }
}

static void write_input(text_buffer *out, const input *input) {
    const input_format *format = input_format_of_kind(input->kind);
    text_format(out, "at %" PRIu32 " %s", input->step, format->word);
    for (size_t i = 0; i < format->field_count; i++) {
        switch (format->fields[i]) {
        case FIELD_SUBJECT: text_format(out, " %" PRIu64, input->subject); break;
        case FIELD_NAME: write_text(out, input->name); break;
        case FIELD_AT: write_point(out, input->at); break;
        case FIELD_VALUE: write_value(out, input->value); break;
        }
    }
    text_add(out, "\n");
}

static void write_text_record(text_buffer *out, const char *name, const char *text) {
    text_add(out, name);
    write_text(out, text);
    text_add(out, "\n");
}

static void write_version(text_buffer *out, const file_version *version) {
    text_add(out, "contents");
    if (version->data)
        write_bytes(out, version->data, version->size);
    else
        text_add(out, " nil");
    text_add(out, "\n");
}

static void write_file(text_buffer *out, const recorded_file *file) {
    text_add(out, "file");
    write_text(out, file->path);
    text_format(out, " %zu\n", file->first_version);
}

void recording_write(const recording *recording, text_buffer *out) {
    ASSERT(recording->scene);
    text_format(out, "skulk recording %d\n", RECORDING_FORMAT_VERSION);
    if (recording->skulk_version) write_text_record(out, "by", recording->skulk_version);
    write_text_record(out, "scene", recording->scene);
    if (recording->has_seed) text_format(out, "seed %" PRId64 "\n", recording->seed);
    text_format(out, "steps %" PRIu32 "\n", recording->steps);
    if (recording->has_hash) text_format(out, "hash %016" PRIx64 "\n", recording->hash);

    // A record refers only to those above it.
    for (size_t i = 0; i < recording->versions.count; i++) write_version(out, &recording->versions.items[i]);
    for (size_t i = 0; i < recording->files.count; i++) write_file(out, &recording->files.items[i]);

    for (size_t i = 0; i < recording->inputs_before_start; i++)
        if (input_changes_scene(&recording->inputs.items[i])) write_input(out, &recording->inputs.items[i]);
    if (recording->start.data) {
        text_format(out, "start %" PRIu32, recording->first_step);
        write_bytes(out, recording->start.data, recording->start.size);
        text_add(out, "\n");
    }
    for (size_t i = recording->inputs_before_start; i < recording->inputs.count; i++)
        write_input(out, &recording->inputs.items[i]);
    text_add(out, "end\n");
}

skulk_status recording_save(const recording *recording, const char *path, skulk_error *error) {
    text_buffer text = {0};
    recording_write(recording, &text);

    skulk_status status;
    if (text.length > MOST_RECORDING_BYTES)
        status = error_set(error, SKULK_LIMIT, FILE_TOO_LARGE, path, (size_t)MOST_RECORDING_BYTES);
    else if (text.failed)
        status = error_no_memory(error);
    else
        status = system_write_file(path, text.data, text.length, error);

    text_free(&text);
    return status;
}
