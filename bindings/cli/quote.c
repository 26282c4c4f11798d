#include "cli/quote.h"

#include <string.h>

#define REPLACEMENT "\xEF\xBF\xBD"

/// The length of the character past ASCII at `text`; 0 if it is ill-formed, or one that XML forbids.
static size_t wide_length(const unsigned char *text, size_t left) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    size_t length = text[0] >= 0xF8 ? 0 : text[0] >= 0xF0 ? 4 : text[0] >= 0xE0 ? 3 : text[0] >= 0xC0 ? 2 : 0;
    if (length == 0 || length > left) return 0;
    uint32_t code = text[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80) return 0;
        code = code << 6 | (text[i] & 0x3FU);
    }
    bool is_barred = (code >= 0xD800 && code <= 0xDFFF) || code == 0xFFFE || code == 0xFFFF;
    return code < least[length] || code > 0x10FFFF || is_barred ? 0 : length;
}

static bool is_mermaid(quoting format) { return format == QUOTE_MERMAID || format == QUOTE_MERMAID_NAME; }

static void quote_control(text_buffer *out, quoting format, unsigned char c) {
    if (c == '\n')
        text_add(out, format == QUOTE_XML ? "&#10;" : is_mermaid(format) ? "<br>" : "\\n");
    else if (format == QUOTE_JSON)
        text_format(out, "\\u%04x", c);
    else
        text_add(out, c == '\t' || c == '\r' ? " " : REPLACEMENT);
}

static void quote_ascii(text_buffer *out, quoting format, char c) {
    if ((is_mermaid(format) && strchr("#%&:;<>[]{}`*\\", c)) || (format == QUOTE_MERMAID_NAME && c == '"')) {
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

void quote_bytes(text_buffer *out, quoting format, const char *text, size_t length) {
    const unsigned char *bytes = (const unsigned char *)text;
    for (size_t i = 0; i < length;) {
        size_t wide = bytes[i] < 0x80 ? 0 : wide_length(bytes + i, length - i);
        if (wide > 0)
            text_add_bytes(out, text + i, wide);
        else if (bytes[i] >= 0x80)
            text_add(out, REPLACEMENT);
        else if (is_mermaid(format) && bytes[i] <= ' ' && follows_direction(text, i))
            text_add(out, "#32;");
        else if (bytes[i] < ' ' || bytes[i] == 0x7F)
            quote_control(out, format, bytes[i]);
        else
            quote_ascii(out, format, text[i]);
        i += wide > 0 ? wide : 1;
    }
}

void quote(text_buffer *out, quoting format, const char *text) {
    if (text) quote_bytes(out, format, text, strlen(text));
}
