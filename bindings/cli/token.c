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

bool token_opens(const token *at) { return token_is_any(at, "{ ( [ function do if repeat"); }
bool token_closes(const token *at) { return token_is_any(at, "} ) ] end until"); }

const token *token_argument(const token *name, int index) {
    const token *argument = token_first_argument(name);
    if (argument->kind == TOKEN_END || token_closes(argument)) return NULL;
    if (index > 0 && !token_is(name + 1, "(")) return NULL;

    for (int i = 0; i < index && argument; i++) argument = token_next_item(argument);
    return argument;
}

const token *token_after_brackets(const token *opener) {
    const token *at = opener;
    for (int depth = 0; at->kind != TOKEN_END; at++) {
        if (token_opens(at)) depth++;
        if (token_closes(at)) depth--;
        if (depth <= 0) return at + 1;
    }
    return at;
}

const token *token_first_item(const token *brace) {
    if (!brace || !token_is(brace, "{")) return NULL;
    return brace[1].kind == TOKEN_END || token_closes(brace + 1) ? NULL : brace + 1;
}

const token *token_next_item(const token *item) {
    const token *at = item;
    while (at->kind != TOKEN_END && !token_closes(at) && !token_is_any(at, ", ;"))
        at = token_opens(at) ? token_after_brackets(at) : at + 1;

    bool has_next = token_is_any(at, ", ;") && at[1].kind != TOKEN_END && !token_closes(at + 1);
    return has_next ? at + 1 : NULL;
}
