// Goes once through the JSON. Whatever is not sound is passed on, for tinygltf to refuse.
#include "levels/gltf/spelling.h"

#include "base/maths.h"
#include "platform/number.h"

#include <string.h>

// A buffer is an object in a list in the root.
enum { ROOT_DEPTH = 1, BUFFER_DEPTH = 3 };

typedef struct speller {
    const char *at, *end;
    text_buffer *out;
    index_array *buffer_sizes;

    int depth;
    int extras_depth;    // That of the object whose extras these are; 0 outside any.
    size_t key, key_end; // The latest one, in `out`.
    bool is_in_buffers;

    // The buffer at hand.
    bool is_file;
    uint32_t byte_length;
} speller;

const char *gltf_end_of_string(const char *quote, const char *end) {
    const char *at = quote + 1;
    while (at < end && *at != '"') at += *at == '\\' && at + 1 < end ? 2 : 1;
    return at;
}

static bool is_one_of(char letter, const char *letters) { return letter != '\0' && strchr(letters, letter); }

static bool key_is(const speller *speller, const char *name) {
    size_t length = speller->key_end - speller->key;
    return !speller->out->failed && length == strlen(name) &&
           memcmp(speller->out->data + speller->key, name, length) == 0;
}

static bool is_in_buffer(const speller *speller) {
    return speller->is_in_buffers && speller->depth == BUFFER_DEPTH;
}

static void pass_on(speller *speller, const char *end) {
    text_add_bytes(speller->out, speller->at, (size_t)(end - speller->at));
    speller->at = end;
}

// Strings.

// The letter that an escape such as \u006f stands for; or 0 if there is none, or it is for anything else.
static char escaped_letter(const char *at, const char *end) {
    static const char DIGITS[] = "0123456789abcdef";
    if (end - at < 6 || memcmp(at, "\\u00", 4) != 0 || !is_one_of(at[4], "4567")) return 0;

    const char *low = strchr(DIGITS, at[5] | ' ');
    int letter = low ? (at[4] - '0') * 16 + (int)(low - DIGITS) : 0;
    return (letter | ' ') >= 'a' && (letter | ' ') <= 'z' ? (char)letter : '\0';
}

// Keys are compared as they are spelt, here and in screen.c. Blanks make up for the escapes that are decoded.
static void add_key(speller *speller, const char *closing_quote) {
    size_t saved = 0;
    pass_on(speller, speller->at + 1);
    speller->key = speller->out->length;
    while (speller->at < closing_quote) {
        char letter = escaped_letter(speller->at, closing_quote);
        if (letter) {
            text_add_bytes(speller->out, &letter, 1);
            speller->at += 6;
            saved++;
        } else {
            pass_on(speller, speller->at + (*speller->at == '\\' ? 2 : 1));
        }
    }
    speller->key_end = speller->out->length;
    pass_on(speller, closing_quote + 1);
    while (saved-- > 0) text_add(speller->out, "     ");

    if (speller->depth == speller->extras_depth) speller->extras_depth = 0;
    if (speller->extras_depth == 0 && key_is(speller, "extras")) speller->extras_depth = speller->depth;
    if (speller->depth == ROOT_DEPTH) speller->is_in_buffers = key_is(speller, "buffers");
}

// tinygltf takes a plus for a blank, as in a form of HTML.
static void add_file_name(speller *speller, const char *closing_quote) {
    speller->is_file = true;
    for (; speller->at <= closing_quote; speller->at++) {
        if (*speller->at == '+')
            text_add(speller->out, "%2B");
        else
            text_add_bytes(speller->out, speller->at, 1);
    }
}

static void add_string(speller *speller) {
    const char *closing_quote = gltf_end_of_string(speller->at, speller->end);
    if (closing_quote == speller->end) {
        pass_on(speller, speller->end);
        return;
    }

    const char *next = closing_quote + 1;
    while (next < speller->end && is_one_of(*next, " \t\r\n")) next++;
    bool is_data = closing_quote - speller->at > 5 && memcmp(speller->at, "\"data:", 6) == 0;

    if (next < speller->end && *next == ':')
        add_key(speller, closing_quote);
    else if (is_in_buffer(speller) && key_is(speller, "uri") && !is_data)
        add_file_name(speller, closing_quote);
    else
        pass_on(speller, closing_quote + 1);
}

// Numbers.

// tinygltf passes over an index that is spelt 1.0 or 1e2, and keeps only 32 bits of an integer among extras.
static void add_number(speller *speller) {
    const char *end = speller->at;
    bool is_plain = true;
    for (; end < speller->end && is_one_of(*end, "0123456789+-.eE"); end++)
        is_plain &= !is_one_of(*end, ".eE");

    double number;
    size_t length = (size_t)(end - speller->at);
    if (!number_parse(speller->at, length, &number)) number = NAN;
    bool is_count = number >= 0 && number <= UINT32_MAX && number == floor(number);
    if (is_count && is_in_buffer(speller) && key_is(speller, "byteLength"))
        speller->byte_length = (uint32_t)number;

    if (speller->extras_depth == 0 && is_count && !is_plain) {
        size_t start = speller->out->length;
        text_format(speller->out, "%lu", (unsigned long)number);
        for (size_t used = speller->out->length - start; used < length; used++) text_add(speller->out, " ");
        speller->at = end;
        return;
    }

    pass_on(speller, end);
    if (speller->extras_depth > 0 && is_plain && fabs(number) > INT32_MAX) text_add(speller->out, ".0");
}

// The whole.

static void end_buffer(speller *speller) {
    if (speller->is_file && !array_push(&speller->out->heap, speller->buffer_sizes, speller->byte_length))
        speller->out->failed = true;
    speller->is_file = false;
    speller->byte_length = 0;
}

static void add_punctuation(speller *speller) {
    if (is_one_of(*speller->at, "{[")) speller->depth++;
    if (is_one_of(*speller->at, "}]")) {
        if (is_in_buffer(speller)) end_buffer(speller);
        if (speller->depth-- == speller->extras_depth) speller->extras_depth = 0;
    }
    pass_on(speller, speller->at + 1);
}

void gltf_respell(const char *json, size_t size, text_buffer *out, index_array *buffer_sizes) {
    speller speller = {.at = json, .end = json + size, .out = out, .buffer_sizes = buffer_sizes};
    while (speller.at < speller.end && !out->failed) {
        if (*speller.at == '"')
            add_string(&speller);
        else if (is_one_of(*speller.at, "-0123456789"))
            add_number(&speller);
        else
            add_punctuation(&speller);
    }
}
