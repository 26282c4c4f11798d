// Makes users' text safe for each format that the tools write. What is not UTF-8 becomes U+FFFD.
#ifndef SKULK_CLI_ESCAPE_H
#define SKULK_CLI_ESCAPE_H

#include "platform/text.h"

typedef enum escape_format {
    ESCAPE_LINE,          ///< For a terminal or the window: one line, with no control characters.
    ESCAPE_LINES,         ///< The same, but line breaks and tabs stay.
    ESCAPE_MERMAID_LABEL, ///< For the label of an edge.

    // These go between double quotes, which the caller adds.
    ESCAPE_JSON,
    ESCAPE_XML,
    ESCAPE_DOT,
    ESCAPE_MERMAID_NAME
} escape_format;

/// Appends `length` bytes of `text` to `out`, escaped. They may include zero bytes.
void escape_bytes(text_buffer *out, escape_format format, const char *text, size_t length);
/// The same for a string. NULL counts as "".
void escape_text(text_buffer *out, escape_format format, const char *text);

#endif
