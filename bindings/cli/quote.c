#include "cli/quote.h"

#include <string.h>

#define REPLACEMENT "\xEF\xBF\xBD"

/// The character past ASCII in these `size` well-formed bytes.
static uint32_t decode(const unsigned char *bytes, size_t size) {
    uint32_t code = bytes[0] & (0x7FU >> size);
    for (size_t i = 1; i < size; i++) code = code << 6 | (bytes[i] & 0x3FU);
    return code;
}

/// Terminals obey U+0080 to U+009F, and some readers end a line at U+2028 or U+2029.
static bool is_control(uint32_t code) {
    return code < ' ' || (code >= 0x7F && code <= 0x9F) || code == 0x2028 || code == 0x2029;
}

static bool is_mermaid(quoting format) { return format == QUOTE_MERMAID || format == QUOTE_MERMAID_NAME; }

static void quote_control(text_buffer *out, quoting format, uint32_t c) {
    if (format == QUOTE_LINES && (c == '\n' || c == '\t'))
        text_add(out, c == '\n' ? "\n" : "\t");
    else if (c == '\n')
        text_add(out, format == QUOTE_XML ? "&#10;" : is_mermaid(format) ? "<br>" : "\\n");
    else if (format == QUOTE_JSON)
        text_format(out, "\\u%04x", (unsigned)c);
    else
        text_add(out, c == '\t' || c == '\r' ? " " : REPLACEMENT);
}

static void quote_ascii(text_buffer *out, quoting format, char c) {
    if (format == QUOTE_MERMAID_NAME && c == '"') {
        text_format(out, "#%d;", c);
    } else if ((format == QUOTE_XML && strchr("\"&'<>", c)) || (format == QUOTE_DOT && c == '&')) {
        text_format(out, "&#%d;", c);
    } else {
        if ((format == QUOTE_JSON || format == QUOTE_DOT) && (c == '"' || c == '\\')) text_add(out, "\\");
        text_add_bytes(out, &c, 1);
    }
}

/// Mermaid takes any line that holds "direction LR" or the like as that command.
static bool follows_direction(const char *text, size_t index) {
    char word[sizeof "direction"] = "";
    if (index >= sizeof word - 1) memcpy(word, text + index - (sizeof word - 1), sizeof word - 1);
    return text_same_any_case(word, "direction");
}

static bool is_in_word(const char *text, size_t length, size_t index) {
    int lower = index < length ? text[index] | 0x20 : 0;
    return (lower >= 'a' && lower <= 'z') || (index < length && text[index] >= '0' && text[index] <= '9');
}

/// A label passes through Mermaid's grammar, then through Markdown, and may hold HTML and formulas.
static bool is_markup_in_mermaid(const char *text, size_t length, size_t index, uint32_t code) {
    if (code <= ' ' || code >= 0x80) return (code <= ' ' || code == 0xA0) && follows_direction(text, index);
    bool is_within_word = is_in_word(text, length, index - 1) && is_in_word(text, length, index + 1);
    return strchr("#$%&:;<>[]{}`*\\|~=+", (int)code) || (!is_within_word && strchr("_-.", (int)code));
}

void quote_bytes(text_buffer *out, quoting format, const char *text, size_t length) {
    const unsigned char *bytes = (const unsigned char *)text;
    for (size_t i = 0; i < length;) {
        size_t size = bytes[i] < 0x80 ? 1 : text_wide_length(text + i, length - i);
        uint32_t code = size > 1 ? decode(bytes + i, size) : bytes[i];
        if (size == 0)
            text_add(out, REPLACEMENT);
        else if (is_mermaid(format) && is_markup_in_mermaid(text, length, i, code))
            text_format(out, "#%u;", (unsigned)(code < ' ' ? ' ' : code));
        else if (is_control(code))
            quote_control(out, format, code);
        else if (size > 1)
            text_add_bytes(out, text + i, size);
        else
            quote_ascii(out, format, text[i]);
        i += size > 0 ? size : 1;
    }
}

void quote(text_buffer *out, quoting format, const char *text) {
    if (text) quote_bytes(out, format, text, strlen(text));
}
