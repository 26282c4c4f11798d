// Misspelt calls of the API. Inside a function, Lua would find them only when it got there.
#include "cli/lint/lint.h"

#include <string.h>

/// What scripts usually call a thing, and how the annotations declare its functions.
static const struct {
    const char *holder, *mark, *declared, *in_words;
} families[] = {{"self", ":", "\nfunction Agent:", "an agent has no method"},
                {"target", ":", "\nfunction Agent:", "an agent has no method"},
                {"world", ":", "\nfunction World:", "the world has no method"},
                {"skulk", ".", "\nfunction skulk.", "skulk has no function"},
                {"when", ".", "\nfunction when.", "there is no condition"},
                {"tree", ".", "\nfunction tree.", "there is no tree node"}};

void lint_learn_declared(name_set *out, const char *declared) {
    const char *at = embedded_lua("annotations", NULL);
    while ((at = strstr(at, declared))) {
        at += strlen(declared);
        name_set_add(out, at, strcspn(at, "( \n"));
    }
}

static void check_family(findings *found, const lua_source *source, size_t family, const name_set *known,
                         const vocabulary *words) {
    for (const token *at = source->first; at->kind != TOKEN_END; at++) {
        if (!token_is_call(at) || !token_is(at - 1, families[family].mark) ||
            !token_is(at - 2, families[family].holder))
            continue;
        // A field may hold a function, and a script may have a table of its own by one of these names.
        if (at->scope == SCOPE_METHOD || token_is(at - 3, "function") || name_set_holds(known, at->text) ||
            name_set_holds(&words->fields, at->text))
            continue;
        const char *meant = name_set_suggest(known, at->text);
        bool is_agent = token_is(at - 2, "self") && (at->scope == SCOPE_TRACK || at->cannot_wait);
        if (token_is(at - 2, "self") && name_set_holds(&words->world_methods, at->text))
            report(found, source, at->line, NULL, "\"%s\" is the world's method; write self.world:%s",
                   at->text, at->text);
        else if (meant || is_agent)
            report(found, source, at->line, meant, "%s \"%s\"", families[family].in_words, at->text);
    }
}

void lint_calls(findings *found, const specimen *loaded, const vocabulary *words) {
    for (size_t family = 0; family < COUNT_OF(families); family++) {
        name_set known = {0};
        lint_learn_declared(&known, families[family].declared);
        for (size_t i = 0; i < loaded->sources.count; i++)
            if (is_judged(loaded, i)) check_family(found, &loaded->sources.items[i], family, &known, words);
        found->printed.failed |= known.failed;
        name_set_free(&known);
    }
}
