// Finds states that code names but that do not exist, and states that nothing leads to.
#include "cli/lint/checks.h"

#include "cli/lint/patterns.h"

#include <string.h>

/// Whether the string is the whole of what is returned, or one branch of an `and` or an `or` that is.
static bool is_returned(const token *string) {
    if (!token_is_any(string - 1, "return and or")) return false;
    if (token_is_any(string + 1, "== ~= .. :")) return false;

    // Walk back to the start of the expression, past whole brackets.
    int depth = 0;
    for (const token *at = string - 1; at->kind != TOKEN_END && string - at < LONGEST_LOOKAROUND; at--) {
        if (token_is_any(at, ") } ]")) depth++;
        if (token_is_any(at, "( { [")) depth--;
        if (depth < 0) return false;
        if (depth == 0 && token_is_any(at, "return = , if elseif while until then do"))
            return token_is(at, "return");
    }
    return false;
}

/// Whether the string is the whole argument of `:go`.
static bool is_argument_of_go(const token *string) {
    if (token_is(string + 1, "..")) return false;
    const token *callee = token_callee(string);
    return token_is(callee, "go") && token_is(callee - 1, ":");
}

// Unknown states.

static void check_state_name(const linter *linter, const lua_source *source, const token *string,
                             const name_set *states) {
    bool goes = is_argument_of_go(string) && token_is_member_of(token_callee(string), "self", ":");
    if (!goes && !is_returned(string)) return;

    // In the behaviour's own file, `self:go` and a track's result must name one of its states.
    bool is_own_file = source == &linter->behaviour->sources.items[0];
    bool must_be_state = is_own_file && (goes || string->scope == SCOPE_TRACK);

    // Any other function may return any string. There "Idel" is taken for a misspelling of "Idle", but
    // "idle" is not.
    const char *suggestion = name_set_suggest(states, string->text);
    bool is_misspelt = suggestion && suggestion[0] == string->text[0];

    if (must_be_state || is_misspelt)
        report(linter->findings, source, string->line, suggestion, "%s \"%s\", which is not a state",
               goes ? "goes to" : "returns", string->text);
}

static void check_unknown_states(const linter *linter) {
    const diagram *diagram = &linter->behaviour->diagram;
    name_set states = {0};
    for (size_t i = ROOT_STATE + 1; i < diagram->states.count; i++)
        name_set_add(&states, diagram->states.items[i].name);

    for (size_t i = 0; i < linter->behaviour->sources.count; i++) {
        if (!is_source_checked(linter, i)) continue;

        const lua_source *source = &linter->behaviour->sources.items[i];
        for (const token *at = source->first; at->kind != TOKEN_END; at++) {
            if (at->kind != TOKEN_STRING || at->scope == SCOPE_METHOD) continue;
            if (!name_set_contains(&states, at->text)) check_state_name(linter, source, at, &states);
        }
    }
    findings_release_set(linter->findings, &states);
}

// Unreachable states. `reached` has a flag for each state of the diagram.

/// Marks all that is active once `state` has been entered: the leaf that it starts in, and that leaf's
/// ancestors. True if any of them is new.
static bool mark_entered(const diagram *diagram, size_t state, bool *reached) {
    ASSERT(state < diagram->states.count);
    while (diagram->states.items[state].start != NO_STATE) state = diagram->states.items[state].start;

    bool is_new = !reached[state];
    for (; state != NO_STATE; state = diagram->states.items[state].parent) reached[state] = true;
    return is_new;
}

static bool has_edge_from_code(const diagram *diagram, size_t to) {
    for (size_t i = 0; i < diagram->edges.count; i++) {
        const diagram_edge *edge = &diagram->edges.items[i];
        if (edge->to == to && !edge->is_rule) return true;
    }
    return false;
}

/// Whether this mention of a state may lead there in a way that the diagram does not show. A name that is
/// kept in a table, or returned by a helper, may be used from any state.
static bool may_be_hidden_edge(const diagram *diagram, const token *string, size_t state) {
    bool is_comparison_or_key = token_is_any(string - 1, "== ~= [");
    if (is_comparison_or_key || token_is(string - 2, "start")) return false;

    // The diagram shows rules, and the states that tracks name.
    if (string->scope == SCOPE_FILE) return !is_argument_of_go(string);
    if (string->scope != SCOPE_TRACK) return true;
    bool is_transition = is_argument_of_go(string) || is_returned(string);
    return !is_transition || !has_edge_from_code(diagram, state);
}

/// Whether a table starts as `{ weight = 3 }` or `{ 3, 5 }` do, and as no state does.
static bool holds_only_settings(const token *brace) {
    const token *first = brace + 1;
    if (token_is_key(first)) return !token_is_any(first, "run enter exit on final states start params");
    return first->kind != TOKEN_NAME && !token_is(first, "}");
}

/// Whether the token is a key of a script's own table, such as one of weights by state.
static bool is_key_of_own_table(const token *at) {
    bool is_in_brackets = at->kind == TOKEN_STRING && token_is(at - 1, "[") && token_is(at + 2, "=");
    bool is_key = token_is_key(at) || (is_in_brackets && token_is_any(at - 2, "{ , ;"));
    const token *start = is_in_brackets ? at - 1 : at;
    if (!is_key || start->table != ROLE_NONE) return false;

    // The table of states may itself be built outside the behaviour.
    const token *value = is_in_brackets ? at + 3 : at + 2;
    return !token_is(value, "{") || holds_only_settings(value);
}

static void mark_mentioned(const diagram *diagram, const lua_source *source, bool *reached) {
    for (const token *at = source->first; at->kind != TOKEN_END; at++) {
        bool is_key = is_key_of_own_table(at);
        if (at->kind != TOKEN_STRING && !is_key) continue;

        size_t state = diagram_find(diagram, at->text);
        if (state != NO_STATE && (is_key || may_be_hidden_edge(diagram, at, state)))
            mark_entered(diagram, state, reached);
    }
}

/// Whether the expression that starts here looks a state's name up, or puts one together.
static bool is_computed_name(const token *start) {
    bool is_field = is_agent_field(start + 2) && !token_is_any(start + 3, "== ~= < > <= >= and . : (");
    if (is_field) return !token_is(start + 2, "previous");
    if (start->kind == TOKEN_END) return false;

    // The arguments of a call are passed over.
    const token *at = start;
    while (at->line == start->line && at - start < LONGEST_LOOKAROUND && !token_is_any(at, ") , ; end")) {
        if (token_is_any(at, "[ ..")) return true;
        at = token_is_any(at, "( {") ? token_after_brackets(at) : at + 1;
    }
    return false;
}

/// Whether the code goes to a state whose name need not be in its text: a spawn may hold the table of names.
static bool goes_to_computed_state(const lua_source *source) {
    for (const token *at = source->first; at->kind != TOKEN_END; at++) {
        bool is_go = token_is(at, "go") && token_is_member_of(at, "self", ":");
        bool is_result = token_is(at, "return") && at->scope == SCOPE_TRACK;
        if ((is_go || is_result) && is_computed_name(is_go ? token_first_argument(at) : at + 1)) return true;
    }
    return false;
}

/// Follows edges from the states that have been reached, until no more are found.
static void follow_edges(const diagram *diagram, bool *reached) {
    bool has_grown = true;
    while (has_grown) {
        has_grown = false;
        for (size_t i = 0; i < diagram->edges.count; i++) {
            const diagram_edge *edge = &diagram->edges.items[i];
            if (!reached[edge->from] || edge->to == NO_STATE) continue;
            if (mark_entered(diagram, edge->to, reached)) has_grown = true;
        }
    }
}

/// The line of the state's key in `source`; 0 if it is defined elsewhere.
static uint32_t line_of_state(const lua_source *source, const char *name) {
    for (const token *at = source->first; at->kind != TOKEN_END; at++) {
        if (strcmp(at->text, name) != 0) continue;

        // The key is `Name =` or `["Name"] =`. If a string follows, it is a key of `colours` instead.
        const token *equals = token_is(at - 1, "[") ? at + 2 : at + 1;
        if (token_is(equals, "=") && equals[1].kind != TOKEN_STRING) return at->line;
    }
    return 0;
}

static void report_unreached(const linter *linter, const bool *reached) {
    const diagram *diagram = &linter->behaviour->diagram;
    const lua_source *own_file = &linter->behaviour->sources.items[0];

    for (size_t i = ROOT_STATE + 1; i < diagram->states.count; i++) {
        // The children of an unreachable state are not reported too.
        const diagram_state *state = &diagram->states.items[i];
        if (reached[i] || !reached[state->parent]) continue;

        uint32_t line = line_of_state(own_file, state->name);
        if (line == 0) continue;
        report(linter->findings, own_file, line, NULL,
               "state \"%s\" is unreachable: nothing leads to it (if the host sets it, add \"-- %s\")",
               state->name, ALLOW_COMMENT);
    }
}

static void check_unreachable_states(const linter *linter) {
    const loaded_behaviour *behaviour = linter->behaviour;
    const diagram *diagram = &behaviour->diagram;
    if (behaviour->sources.count == 0) return;
    for (size_t i = 0; i < behaviour->sources.count; i++)
        if (goes_to_computed_state(&behaviour->sources.items[i])) return;

    bool *reached = memory_zeroed(NULL, diagram->states.count, sizeof *reached);
    if (!reached) {
        linter->findings->is_out_of_memory = true;
        return;
    }

    mark_entered(diagram, ROOT_STATE, reached);
    for (size_t i = 0; i < behaviour->sources.count; i++)
        mark_mentioned(diagram, &behaviour->sources.items[i], reached);
    follow_edges(diagram, reached);

    report_unreached(linter, reached);
    memory_free(NULL, reached);
}

void check_states(const linter *linter) {
    check_unknown_states(linter);
    check_unreachable_states(linter);
}
