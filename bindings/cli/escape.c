// Escapes text, a character at a time.
#include "cli/escape.h"

#include "base/assert.h"
#include "platform/ascii.h"

#include <string.h>

#define REPLACEMENT_CHARACTER "\xEF\xBF\xBD"

// Unicode code points.
enum {
    CODE_DELETE = 0x7F,
    CODE_FIRST_PAST_ASCII = 0x80,
    CODE_LAST_CONTROL = 0x9F,
    CODE_NO_BREAK_SPACE = 0xA0,
    CODE_LINE_SEPARATOR = 0x2028,
    CODE_PARAGRAPH_SEPARATOR = 0x2029
};

/// The code point in a well-formed UTF-8 sequence of two bytes or more.
static uint32_t decode_utf8(const unsigned char *bytes, size_t size) {
    ASSERT(size >= 2 && size <= 4);

    // The first byte starts with `size` ones and a zero. Each of the others carries its low six bits.
    uint32_t code = bytes[0] & (0x7FU >> size);
    for (size_t i = 1; i < size; i++) code = code << 6 | (bytes[i] & 0x3FU);
    return code;
}

static bool is_control(uint32_t code) {
    if (code < ' ') return true;

    // Terminals obey the controls past ASCII too, and some readers end a line at either separator.
    if (code >= CODE_DELETE && code <= CODE_LAST_CONTROL) return true;
    return code == CODE_LINE_SEPARATOR || code == CODE_PARAGRAPH_SEPARATOR;
}

static bool is_mermaid(escape_format format) {
    return format == ESCAPE_MERMAID_LABEL || format == ESCAPE_MERMAID_NAME;
}

static const char *line_break(escape_format format) {
    if (format == ESCAPE_LINES) return "\n";
    if (format == ESCAPE_XML) return "&#10;";
    return is_mermaid(format) ? "<br>" : "\\n";
}

static void escape_control(text_buffer *out, escape_format format, uint32_t code) {
    if (code == '\n')
        text_add(out, line_break(format));
    else if (code == '\t' && format == ESCAPE_LINES)
        text_add(out, "\t");
    else if (format == ESCAPE_JSON)
        text_format(out, "\\u%04x", (unsigned)code);
    else if (code == '\t' || code == '\r')
        text_add(out, " ");
    else
        text_add(out, REPLACEMENT_CHARACTER);
}

static bool needs_entity(escape_format format, char c) {
    if (format == ESCAPE_XML) return strchr("\"&'<>", c) != NULL;
    return format == ESCAPE_DOT && c == '&';
}

static bool needs_backslash(escape_format format, char c) {
    bool has_backslashes = format == ESCAPE_JSON || format == ESCAPE_DOT;
    return has_backslashes && (c == '"' || c == '\\');
}

static void escape_printable_ascii(text_buffer *out, escape_format format, char c) {
    if (format == ESCAPE_MERMAID_NAME && c == '"') {
        text_format(out, "#%d;", c);
    } else if (needs_entity(format, c)) {
        text_format(out, "&#%d;", c);
    } else {
        if (needs_backslash(format, c)) text_add(out, "\\");
        text_add_bytes(out, &c, 1);
    }
}

/// Whether the word "direction", in any case, ends just before `index`.
static bool follows_direction(const char *text, size_t index) {
    char word[sizeof "direction"] = "";
    size_t length = sizeof word - 1;
    if (index < length) return false;

    memcpy(word, text + index - length, length);
    return text_same_any_case(word, "direction");
}

static bool is_inside_word(const char *text, size_t length, size_t index) {
    if (index == 0 || index + 1 >= length) return false;
    return ascii_is_alphanumeric(text[index - 1]) && ascii_is_alphanumeric(text[index + 1]);
}

/// Whether Mermaid would give a meaning to the character `code` at `index`. A label passes through
/// Mermaid's grammar, then through Markdown, and may hold HTML and formulas.
static bool is_mermaid_markup(const char *text, size_t length, size_t index, uint32_t code) {
    // Mermaid takes any line that holds "direction LR" or the like as that command.
    bool is_space = code <= ' ' || code == CODE_NO_BREAK_SPACE;
    if (is_space) return follows_direction(text, index);
    if (code >= CODE_FIRST_PAST_ASCII) return false;

    if (strchr("#$%&:;<>[]{}`*\\|~=+", (int)code)) return true;
    return strchr("_-.", (int)code) && !is_inside_word(text, length, index);
}

void escape_bytes(text_buffer *out, escape_format format, const char *text, size_t length) {
    const unsigned char *bytes = (const unsigned char *)text;
    for (size_t i = 0; i < length;) {
        bool is_ascii = bytes[i] < CODE_FIRST_PAST_ASCII;
        size_t size = is_ascii ? 1 : text_wide_length(text + i, length - i);
        if (size == 0) {
            text_add(out, REPLACEMENT_CHARACTER);
            i++;
            continue;
        }

        uint32_t code = is_ascii ? bytes[i] : decode_utf8(bytes + i, size);
        if (is_mermaid(format) && is_mermaid_markup(text, length, i, code))
            text_format(out, "#%u;", (unsigned)(code < ' ' ? ' ' : code));
        else if (is_control(code))
            escape_control(out, format, code);
        else if (is_ascii)
            escape_printable_ascii(out, format, text[i]);
        else
            text_add_bytes(out, text + i, size);
        i += size;
    }
}

void escape_text(text_buffer *out, escape_format format, const char *text) {
    if (text) escape_bytes(out, format, text, strlen(text));
}
