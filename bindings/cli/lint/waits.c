// Waits where nothing can wait, conditions that are taken for booleans, and tags that nobody has.
#include "cli/lint/lint.h"

#include <string.h>

static bool starts_condition(const token *at) {
    return token_is(at, "when") && token_is(at + 1, ".") && token_is_call(at + 2);
}

/// The token after the call of `name`.
static const token *past_call(const token *name) {
    const token *at = name + 1;
    int depth = 0;
    do {
        depth += token_is_any(at, "( {") - token_is_any(at, ") }");
    } while ((++at)->kind != TOKEN_END && depth > 0);
    return at;
}

static void check_condition(findings *found, const lua_source *source, const token *when) {
    const token *before = when - (token_is(when - 1, ".") ? 3 : 1), *after = past_call(when + 2);
    // `ready and when.a() or when.b()` picks one of two.
    bool is_joined = token_is_any(after, "and or") && !token_is(before, "and") &&
                     (starts_condition(after + 1) || starts_condition(after + 3));
    if (is_joined)
        report(found, source, when->line, NULL, "\"%s\" does not join conditions; write when.%s(a, b)",
               after->text, token_is(after, "and") ? "all" : "any");
    else if (token_is_any(before, "if elseif while until not"))
        report(
            found, source, when->line, NULL,
            "a condition is no boolean, so this is always true; to ask it now, write wait(when.%s(...), 0)",
            when[2].text);
}

static bool is_wait(const token *at) {
    if (!token_is_call(at)) return false;
    if (token_is(at - 1, ":"))
        return token_is(at - 2, "self") && token_is_any(at, "move_to follow escort flee wander act");
    if (token_is(at - 1, ".")) return token_is(at - 2, "skulk") && token_is_any(at, "wait race all");
    return token_is(at, "wait");
}

void lint_waits(findings *found, const specimen *loaded) {
    for (size_t i = 0; i < loaded->sources.count; i++) {
        const lua_source *source = &loaded->sources.items[i];
        for (const token *at = source->first; at->kind != TOKEN_END && is_judged(loaded, i); at++) {
            if (starts_condition(at)) check_condition(found, source, at);
            if (at->cannot_wait && is_wait(at))
                report(found, source, at->line, NULL,
                       "\"%s\" waits, which enter, exit and handlers cannot; call it from run", at->text);
        }
    }
}

void lint_tags(findings *found, const specimen *loaded, const name_set *tags) {
    for (size_t i = 0; i < loaded->sources.count; i++) {
        const lua_source *source = &loaded->sources.items[i];
        for (const token *at = source->first; at->kind != TOKEN_END; at++) {
            if (!starts_condition(at) || !token_is_any(at + 2, "near sees")) continue;
            const token *tag = token_argument(at + 2);
            // A script or the host may spawn any tag, so only one that is near the scene's counts.
            const char *meant = tag->kind == TOKEN_STRING ? name_set_suggest(tags, tag->text) : NULL;
            if (meant && token_is(tag + 1, ","))
                report(found, source, tag->line, meant, "nobody in the scene has the tag \"%s\"", tag->text);
        }
    }
}
