// Finds mistakes about waiting: a wait where nothing can wait, a condition that is taken for a boolean, and a
// `<close>` variable that is held across a wait.
#include "cli/lint/checks.h"

#include "cli/lint/patterns.h"

/// Whether a condition starts here, as `when.x` or as `skulk.when.x`.
static bool starts_any_condition(const token *at) { return starts_condition(at) || starts_condition(at + 2); }

static void check_condition(const linter *linter, const lua_source *source, const token *when) {
    const token *name = when + 2;
    bool is_qualified = token_is(when - 1, "."); // As in `skulk.when`.
    const token *before = is_qualified ? when - 3 : when - 1;
    const token *after = token_after_brackets(name + 1);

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
        return token_is_any(at,
                            "move_to follow escort flee wander act find_point occupy patrol keep_range dash");
    if (token_is_member_of(at, "world", ":")) return token_is(at, "request_path");
    if (token_is_member_of(at, "skulk", ".")) return token_is_any(at, "wait race all");
    return token_is(at, "wait") && !token_is_any(at - 1, ". :");
}

/// Whether a call such as `shoot(self)` starts here, which may wait.
static bool passes_agent_to_helper(const token *at) {
    if (!token_is_call(at) || token_is(at, "function") || at->scope == SCOPE_METHOD) return false;
    return token_is(at + 2, "self") && token_is_any(at + 3, ", )");
}

/// Whether a wait may come before the end of the block in which `at` stands.
static bool may_wait_in_block(const token *at) {
    for (int depth = 0; at->kind != TOKEN_END && depth >= 0; at++) {
        if (is_waiting_call(at) || passes_agent_to_helper(at)) return true;

        if (token_is_any(at, "function do if repeat")) depth++;
        if (token_is_any(at, "end until")) depth--;
    }
    return false;
}

static void check_closing_variable(const linter *linter, const lua_source *source, const token *attribute) {
    // In a world of edition 2, a save keeps tracks with their variables.
    uint32_t edition = linter->scene ? linter->scene->edition : linter->vocabulary.edition;
    if (edition >= 2) return;

    bool can_wait = attribute->scope != SCOPE_FILE && !attribute->cannot_wait;
    if (!can_wait || !may_wait_in_block(attribute)) return;

    report_warning(
        linter->findings, source, attribute->line,
        "a load restarts tracks without closing their <close> variables, so what \"%s\" holds may be "
        "lost; take a slot with self:occupy, or give it back in exit",
        attribute[-2].text);
}

static void check_waits_in_source(const linter *linter, const lua_source *source) {
    for (const token *at = source->first; at->kind != TOKEN_END; at++) {
        if (starts_condition(at)) check_condition(linter, source, at);
        if (token_is(at, "close") && token_is(at - 1, "<") && token_is(at + 1, ">"))
            check_closing_variable(linter, source, at);
        if (at->cannot_wait && is_waiting_call(at))
            report(linter->findings, source, at->line, NULL,
                   "\"%s\" waits, which enter, exit and handlers cannot; call it from run", at->text);
    }
}

void check_waits(const linter *linter) { check_each_source(linter, check_waits_in_source); }
