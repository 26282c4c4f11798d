// Finds mistakes about waiting: a wait where nothing can wait, and a condition that is taken for a boolean.
#include "cli/lint/checks.h"

#include "cli/lint/patterns.h"

/// The token after the arguments of a call of `name`.
static const token *after_call(const token *name) {
    const token *at = name + 1;
    int depth = 0;
    do {
        if (token_is_any(at, "( {")) depth++;
        if (token_is_any(at, ") }")) depth--;
        at++;
    } while (depth > 0 && at->kind != TOKEN_END);
    return at;
}

/// Whether a condition starts here, as `when.x` or as `skulk.when.x`.
static bool starts_any_condition(const token *at) { return starts_condition(at) || starts_condition(at + 2); }

static void check_condition(const linter *linter, const lua_source *source, const token *when) {
    const token *name = when + 2;
    bool is_qualified = token_is(when - 1, "."); // As in `skulk.when`.
    const token *before = is_qualified ? when - 3 : when - 1;
    const token *after = after_call(name);

    // `ready and when.a() or when.b()` rightly picks one of two.
    bool is_joined = token_is_any(after, "and or") && starts_any_condition(after + 1);
    if (is_joined && !token_is(before, "and")) {
        report(linter->findings, source, when->line, NULL,
               "\"%s\" does not join conditions; write when.%s(a, b)", after->text,
               token_is(after, "and") ? "all" : "any");
    } else if (token_is_any(before, "if elseif while until not")) {
        report(linter->findings, source, when->line, NULL,
               "a condition is no boolean, so this is always true; "
               "to ask it now, write wait(when.%s(...), 0)",
               name->text);
    }
}

static bool is_waiting_call(const token *at) {
    if (!token_is_call(at)) return false;
    if (token_is_member_of(at, "self", ":"))
        return token_is_any(at, "move_to follow escort flee wander act occupy");
    if (token_is_member_of(at, "world", ":")) return token_is(at, "request_path");
    if (token_is_member_of(at, "skulk", ".")) return token_is_any(at, "wait race all");
    return token_is(at, "wait") && !token_is_any(at - 1, ". :");
}

static void check_waits_in_source(const linter *linter, const lua_source *source) {
    for (const token *at = source->first; at->kind != TOKEN_END; at++) {
        if (starts_condition(at)) check_condition(linter, source, at);
        if (at->cannot_wait && is_waiting_call(at))
            report(linter->findings, source, at->line, NULL,
                   "\"%s\" waits, which enter, exit and handlers cannot; call it from run", at->text);
    }
}

void check_waits(const linter *linter) { check_each_source(linter, check_waits_in_source); }
