// Matches small patterns of tokens.
#include "cli/token.h"

#include <string.h>

bool token_is(const token *at, const char *text) {
    return at->kind != TOKEN_STRING && strcmp(at->text, text) == 0;
}

bool token_is_any(const token *at, const char *list) {
    if (at->kind == TOKEN_STRING) return false;

    size_t length = strlen(at->text);
    for (const char *word = list; *word;) {
        size_t word_length = strcspn(word, " ");
        if (word_length == length && memcmp(word, at->text, length) == 0) return true;
        word += word_length;
        if (*word == ' ') word++;
    }
    return false;
}

bool token_is_member_of(const token *at, const char *owner, const char *separator) {
    return token_is(at - 1, separator) && token_is(at - 2, owner);
}

bool token_is_key(const token *at) {
    if (at->kind != TOKEN_NAME) return false;
    return token_is(at + 1, "=") && token_is_any(at - 1, "{ , ;");
}

bool token_is_call(const token *at) {
    if (at->kind != TOKEN_NAME) return false;
    return token_is_any(at + 1, "( {") || at[1].kind == TOKEN_STRING;
}

const token *token_first_argument(const token *name) { return token_is(name + 1, "(") ? name + 2 : name + 1; }

const token *token_callee(const token *argument) {
    return token_is(argument - 1, "(") ? argument - 2 : argument - 1;
}
