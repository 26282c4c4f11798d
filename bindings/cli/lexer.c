// A lexer for as much of Lua as the checks need. It does not work out numbers, or most escapes in strings.
#include "cli/lexer.h"

#include "platform/ascii.h"
#include "platform/text.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum { LAST_ASCII = 0x7F };

typedef struct lexer {
    lexed_text *lexed;
    const char *at;  ///< The next byte to read.
    const char *end; ///< A zero byte stands here, so looking one byte ahead is safe.
    char *out;       ///< The next free byte of `lexed->strings`.
    uint32_t line;
} lexer;

/// Takes one byte, and counts lines.
static char advance(lexer *lexer) {
    ASSERT(lexer->at < lexer->end);
    if (text_ends_line(lexer->at)) lexer->line++;
    return *lexer->at++;
}

/// Takes one byte into the token's text.
static void copy_byte(lexer *lexer) { *lexer->out++ = advance(lexer); }

/// The length of the long bracket at `at`, such as `[==[` or `]]`, where `bracket` is `[` or `]`. It is 0 if
/// there is none.
static size_t long_bracket_length(const char *at, char bracket) {
    if (*at != bracket) return 0;
    size_t level = strspn(at + 1, "=");
    return at[level + 1] == bracket ? level + 2 : 0;
}

static bool is_at_long_string(const lexer *lexer) { return long_bracket_length(lexer->at, '[') > 0; }

static void scan_long_string(lexer *lexer) {
    size_t bracket_length = long_bracket_length(lexer->at, '[');
    lexer->at += bracket_length;

    while (lexer->at < lexer->end) {
        if (long_bracket_length(lexer->at, ']') == bracket_length) {
            lexer->at += bracket_length;
            return;
        }
        copy_byte(lexer);
    }
}

static char unescape(char c) {
    if (c == 'n') return '\n';
    if (c == 't') return '\t';
    return c;
}

static void scan_quoted_string(lexer *lexer) {
    char quote = advance(lexer);
    while (lexer->at < lexer->end) {
        char c = advance(lexer);
        if (c == quote) return;
        if (c == '\\' && lexer->at < lexer->end) c = unescape(advance(lexer));
        *lexer->out++ = c;
    }
}

static bool is_at_end_of_line(const lexer *lexer) {
    if (lexer->at == lexer->end) return true;
    return *lexer->at == '\n' || *lexer->at == '\r';
}

/// False if memory ran out.
static bool skip_comment(lexer *lexer) {
    uint32_t line = lexer->line;
    lexer->at += strlen("--");

    // The comment is copied out to be searched, and its room is then used again.
    char *comment = lexer->out;
    if (is_at_long_string(lexer)) {
        scan_long_string(lexer);
    } else {
        while (!is_at_end_of_line(lexer)) copy_byte(lexer);
    }
    *lexer->out = '\0';
    lexer->out = comment;

    if (!strstr(comment, ALLOW_COMMENT)) return true;
    return array_push(NULL, &lexer->lexed->allowed_lines, line);
}

/// Whether the two bytes make one of the symbols that the checks must tell from their halves.
static bool is_double_symbol(char first, char second) {
    if (second == '=') return first != '\0' && strchr("=~<>", first);
    return first == second && (first == '.' || first == ':');
}

static token_kind scan_token(lexer *lexer) {
    char first = *lexer->at;
    if (first == '"' || first == '\'') {
        scan_quoted_string(lexer);
        return TOKEN_STRING;
    }
    if (is_at_long_string(lexer)) {
        scan_long_string(lexer);
        return TOKEN_STRING;
    }
    if (ascii_is_digit(first)) {
        while (ascii_is_in_name(*lexer->at) || *lexer->at == '.') copy_byte(lexer);
        return TOKEN_OTHER;
    }
    if (ascii_is_in_name(first)) {
        while (ascii_is_in_name(*lexer->at)) copy_byte(lexer);
        return TOKEN_NAME;
    }

    copy_byte(lexer);
    if (is_double_symbol(first, *lexer->at)) copy_byte(lexer);
    return TOKEN_OTHER;
}

/// False if memory ran out.
static bool add_token(lexer *lexer) {
    token token = {.line = lexer->line, .text = lexer->out};
    token.kind = scan_token(lexer);
    *lexer->out++ = '\0';
    return array_push(NULL, &lexer->lexed->tokens, token);
}

/// False if memory ran out.
static bool add_margin(lexed_text *lexed) {
    for (int i = 0; i < TOKEN_MARGIN; i++)
        if (!array_push(NULL, &lexed->tokens, (token){.kind = TOKEN_END, .text = ""})) return false;
    return true;
}

/// Skips a byte order mark, and a first line such as `#!/usr/bin/lua`, as Lua does.
static void skip_preamble(lexer *lexer) {
    size_t mark_length = strlen(BYTE_ORDER_MARK);
    if (strncmp(lexer->at, BYTE_ORDER_MARK, mark_length) == 0) lexer->at += mark_length;
    if (*lexer->at == '#') lexer->at += strcspn(lexer->at, "\r\n");
}

bool lexer_scan(lexed_text *out, const char *text, size_t size) {
    ASSERT(text[size] == '\0');

    // At worst each byte is a token, with a zero after it.
    out->strings = memory_take(NULL, size + 1, 2);
    if (!out->strings || !add_margin(out)) return false;

    lexer lexer = {.lexed = out, .at = text, .end = text + size, .out = out->strings, .line = 1};
    skip_preamble(&lexer);
    while (lexer.at < lexer.end) {
        unsigned char next = (unsigned char)*lexer.at;
        if (next <= ' ' || next > LAST_ASCII) {
            advance(&lexer);
        } else if (next == '-' && lexer.at[1] == '-') {
            if (!skip_comment(&lexer)) return false;
        } else {
            if (!add_token(&lexer)) return false;
        }
    }

    ASSERT((size_t)(lexer.out - out->strings) <= 2 * size);
    return add_margin(out);
}

void lexed_text_free(lexed_text *lexed) {
    memory_free(NULL, lexed->tokens.items);
    memory_free(NULL, lexed->strings);
    memory_free(NULL, lexed->allowed_lines.items);
    *lexed = (lexed_text){0};
}
