// Names that their file never declares. Scripts cannot make globals, so each is nil, or an error to assign.
#include "cli/lint/lint.h"

#include "platform/text.h"

#include <string.h>

static const char keywords[] = "and break do else elseif end false for function goto if in local nil not or "
                               "repeat return then true until while";
static const char library[] = "_G _VERSION assert collectgarbage coroutine debug dofile error getmetatable "
                              "io ipairs load loadfile math "
                              "next os package pairs pcall print rawequal rawget rawlen rawset require "
                              "select setmetatable string table "
                              "tonumber tostring type utf8 warn xpcall";

static void declare(name_set *declared, const char *name) { name_set_add(declared, name, strlen(name)); }

/// Such as `a, b <const>, c`.
static void declare_list(name_set *declared, const token *at) {
    for (; at->kind == TOKEN_NAME; at++) {
        declare(declared, at->text);
        at++;
        if (token_is(at, "<")) {
            declare(declared, at[1].text);
            at += 3;
        }
        if (!token_is(at, ",")) return;
    }
}

/// Scopes are not told apart: a name that is declared anywhere in the file counts everywhere in it.
static void find_declared(name_set *declared, const lua_source *source) {
    for (const token *at = source->first; at->kind != TOKEN_END; at++) {
        if (token_is_any(at, "local for goto")) declare_list(declared, at + 1 + token_is(at + 1, "function"));
        if (token_is(at, "::") && token_is(at + 2, "::")) declare(declared, at[1].text);
        if (!token_is(at, "function")) continue;
        for (at++; at[1].kind != TOKEN_END && (at->kind == TOKEN_NAME || token_is_any(at, ". :")); at++)
            if (token_is(at, ":")) declare(declared, "self");
        if (at->kind == TOKEN_END) return;
        declare_list(declared, at + 1);
    }
}

static void check_source(findings *found, const lua_source *source, const vocabulary *words) {
    name_set declared = {0}, seen = {0};
    find_declared(&declared, source);
    bool has_own_globals = name_set_holds(&declared, "_ENV");
    for (const token *at = source->first; at->kind != TOKEN_END && !has_own_globals; at++) {
        if (at->kind != TOKEN_NAME || token_is_any(at - 1, ". :") || token_is_key(at) ||
            name_set_holds(&declared, at->text) || token_is_any(at, keywords) || token_is_any(at, library) ||
            token_is(at, "_ENV") || !name_set_add(&seen, at->text, strlen(at->text)))
            continue;
        text_buffer meant = {0};
        if (name_set_holds(&words->fields, at->text))
            text_format(&meant, "self.%s", at->text);
        else if (name_set_holds(&words->methods, at->text))
            text_format(&meant, "self:%s", at->text);
        else if (token_is_any(at, "wait when tree race all vec behaviour"))
            text_format(&meant, "skulk.%s", at->text);
        report(found, source, at->line, meant.data ? meant.data : name_set_suggest(&declared, at->text),
               "\"%s\" is not declared in this file", at->text);
        text_free(&meant);
    }
    found->printed.failed |= declared.failed || seen.failed;
    name_set_free(&declared);
    name_set_free(&seen);
}

void lint_globals(findings *found, const specimen *loaded, const vocabulary *words) {
    for (size_t i = 0; i < loaded->sources.count; i++)
        if (is_judged(loaded, i)) check_source(found, &loaded->sources.items[i], words);
}
