// Goes once through the JSON. Whatever is not sound is passed on, for tinygltf to refuse.
#include "levels/gltf/normalise.h"

#include "base/maths.h"
#include "platform/number.h"

#include <string.h>

// A buffer is an object in a list in the root.
enum { ROOT_DEPTH = 1, BUFFER_DEPTH = 3 };

// The length of an escape such as \u006f.
enum { ESCAPE_LENGTH = 6 };

typedef struct normaliser {
    const char *at, *end;
    text_buffer *out;
    index_array *buffer_sizes;

    int depth;
    int extras_depth;    // The depth of the object whose `extras` are being read; 0 outside any.
    size_t key, key_end; // Where the latest key lies in `out`.
    bool is_in_buffers;

    // The buffer at hand.
    bool is_file;
    uint32_t byte_length;
} normaliser;

const char *gltf_end_of_string(const char *quote, const char *end) {
    const char *at = quote + 1;
    while (at < end && *at != '"') at += *at == '\\' && at + 1 < end ? 2 : 1;
    return at;
}

static bool is_one_of(char letter, const char *letters) { return letter != '\0' && strchr(letters, letter); }

static bool key_is(const normaliser *normaliser, const char *name) {
    size_t length = normaliser->key_end - normaliser->key;
    return !normaliser->out->failed && length == strlen(name) &&
           memcmp(normaliser->out->data + normaliser->key, name, length) == 0;
}

static bool is_in_buffer(const normaliser *normaliser) {
    return normaliser->is_in_buffers && normaliser->depth == BUFFER_DEPTH;
}

static void copy_up_to(normaliser *normaliser, const char *end) {
    text_add_bytes(normaliser->out, normaliser->at, (size_t)(end - normaliser->at));
    normaliser->at = end;
}

// Strings.

// The letter that an escape such as \u006f stands for; or 0 if there is none, or it is for anything else.
static char escaped_letter(const char *at, const char *end) {
    static const char DIGITS[] = "0123456789abcdef";
    if (end - at < ESCAPE_LENGTH || memcmp(at, "\\u00", 4) != 0 || !is_one_of(at[4], "4567")) return 0;

    const char *low = strchr(DIGITS, at[5] | ' ');
    int letter = low ? (at[4] - '0') * 16 + (int)(low - DIGITS) : 0;
    return (letter | ' ') >= 'a' && (letter | ' ') <= 'z' ? (char)letter : '\0';
}

// Keys are compared as they are spelt, here and in sanitise.c. Blanks make up for the escapes that are
// decoded.
static void add_key(normaliser *normaliser, const char *closing_quote) {
    size_t decoded_count = 0;
    copy_up_to(normaliser, normaliser->at + 1);
    normaliser->key = normaliser->out->length;
    while (normaliser->at < closing_quote) {
        char letter = escaped_letter(normaliser->at, closing_quote);
        if (letter) {
            text_add_bytes(normaliser->out, &letter, 1);
            normaliser->at += ESCAPE_LENGTH;
            decoded_count++;
        } else {
            copy_up_to(normaliser, normaliser->at + (*normaliser->at == '\\' ? 2 : 1));
        }
    }
    normaliser->key_end = normaliser->out->length;
    copy_up_to(normaliser, closing_quote + 1);
    for (size_t i = 0; i < decoded_count * (ESCAPE_LENGTH - 1); i++) text_add(normaliser->out, " ");

    if (normaliser->depth == normaliser->extras_depth) normaliser->extras_depth = 0;
    if (normaliser->extras_depth == 0 && key_is(normaliser, "extras"))
        normaliser->extras_depth = normaliser->depth;
    if (normaliser->depth == ROOT_DEPTH) normaliser->is_in_buffers = key_is(normaliser, "buffers");
}

// tinygltf takes a plus for a blank, as in an HTML form.
static void add_file_name(normaliser *normaliser, const char *closing_quote) {
    normaliser->is_file = true;
    for (; normaliser->at <= closing_quote; normaliser->at++) {
        if (*normaliser->at == '+')
            text_add(normaliser->out, "%2B");
        else
            text_add_bytes(normaliser->out, normaliser->at, 1);
    }
}

static void add_string(normaliser *normaliser) {
    const char *closing_quote = gltf_end_of_string(normaliser->at, normaliser->end);
    if (closing_quote == normaliser->end) {
        copy_up_to(normaliser, normaliser->end);
        return;
    }

    const char *next = closing_quote + 1;
    while (next < normaliser->end && is_one_of(*next, " \t\r\n")) next++;
    bool is_data = closing_quote - normaliser->at > 5 && memcmp(normaliser->at, "\"data:", 6) == 0;

    if (next < normaliser->end && *next == ':')
        add_key(normaliser, closing_quote);
    else if (is_in_buffer(normaliser) && key_is(normaliser, "uri") && !is_data)
        add_file_name(normaliser, closing_quote);
    else
        copy_up_to(normaliser, closing_quote + 1);
}

// Numbers.

// tinygltf passes over an index that is spelt 1.0 or 1e2, and keeps only 32 bits of an integer among extras.
static void add_number(normaliser *normaliser) {
    const char *end = normaliser->at;
    bool is_plain = true;
    for (; end < normaliser->end && is_one_of(*end, "0123456789+-.eE"); end++)
        is_plain &= !is_one_of(*end, ".eE");

    double number;
    size_t length = (size_t)(end - normaliser->at);
    if (!number_parse(normaliser->at, length, &number)) number = NAN;
    bool is_count = number >= 0 && number <= UINT32_MAX && number == floor(number);
    if (is_count && is_in_buffer(normaliser) && key_is(normaliser, "byteLength"))
        normaliser->byte_length = (uint32_t)number;

    if (normaliser->extras_depth == 0 && is_count && !is_plain) {
        size_t start = normaliser->out->length;
        text_format(normaliser->out, "%lu", (unsigned long)number);
        for (size_t used = normaliser->out->length - start; used < length; used++)
            text_add(normaliser->out, " ");
        normaliser->at = end;
        return;
    }

    copy_up_to(normaliser, end);
    if (normaliser->extras_depth > 0 && is_plain && fabs(number) > INT32_MAX) text_add(normaliser->out, ".0");
}

// The whole.

static void end_buffer(normaliser *normaliser) {
    if (normaliser->is_file &&
        !array_push(&normaliser->out->heap, normaliser->buffer_sizes, normaliser->byte_length))
        normaliser->out->failed = true;
    normaliser->is_file = false;
    normaliser->byte_length = 0;
}

static void add_punctuation(normaliser *normaliser) {
    if (is_one_of(*normaliser->at, "{[")) normaliser->depth++;
    if (is_one_of(*normaliser->at, "}]")) {
        if (is_in_buffer(normaliser)) end_buffer(normaliser);
        if (normaliser->depth-- == normaliser->extras_depth) normaliser->extras_depth = 0;
    }
    copy_up_to(normaliser, normaliser->at + 1);
}

void gltf_normalise_json(const char *json, size_t size, text_buffer *out, index_array *buffer_sizes) {
    normaliser normaliser = {.at = json, .end = json + size, .out = out, .buffer_sizes = buffer_sizes};
    while (normaliser.at < normaliser.end && !out->failed) {
        if (*normaliser.at == '"')
            add_string(&normaliser);
        else if (is_one_of(*normaliser.at, "-0123456789"))
            add_number(&normaliser);
        else
            add_punctuation(&normaliser);
    }
}
