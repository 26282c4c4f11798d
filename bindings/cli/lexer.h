// Cuts Lua's text into tokens. It takes any bytes and refuses nothing: judging syntax is left to Lua.
#ifndef SKULK_CLI_LEXER_H
#define SKULK_CLI_LEXER_H

#include "cli/token.h"

/// A comment that holds this keeps `skulk check` quiet about its line.
#define ALLOW_COMMENT "skulk: allow"

typedef struct lexed_text {
    token_array tokens;        ///< With their margins. The lexer sets only their kind, line and text.
    char *strings;             ///< The tokens' texts point into this.
    index_array allowed_lines; ///< The lines on which a comment with ALLOW_COMMENT starts.
} lexed_text;

/// Fills a zeroed `out` from `text`, which a zero byte follows. False if memory ran out; free it even then.
bool lexer_scan(lexed_text *out, const char *text, size_t size);
/// Frees all that it owns, and leaves it zeroed.
void lexed_text_free(lexed_text *lexed);

#endif
