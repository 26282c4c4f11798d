// Users' text, made safe for each format that the tools write. What is not UTF-8 becomes U+FFFD.
#ifndef SKULK_CLI_QUOTE_H
#define SKULK_CLI_QUOTE_H

#include "platform/text.h"

typedef enum quoting {
    QUOTE_LINE,  ///< For a terminal or the window: one line, with no control characters.
    QUOTE_LINES, ///< The same, but line breaks and tabs stay.
    QUOTE_JSON,  ///< These four go between double quotes, which the caller adds.
    QUOTE_XML,
    QUOTE_DOT,
    QUOTE_MERMAID_NAME,
    QUOTE_MERMAID ///< An edge's label.
} quoting;

void quote_bytes(text_buffer *out, quoting format, const char *text, size_t length);
/// NULL counts as "".
void quote(text_buffer *out, quoting format, const char *text);

#endif
