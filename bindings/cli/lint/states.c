// States that code names but that do not exist, and states that nothing leads to.
#include "cli/lint/lint.h"

#include <stdlib.h>
#include <string.h>

/// Whether the string is the whole of what is returned, or one branch of an `and`/`or` that is.
static bool is_returned(const token *string) {
    if (!token_is_any(string - 1, "return and or") || token_is_any(string + 1, "== ~= .. :")) return false;
    int depth = 0;
    for (const token *at = string - 1; at->kind != TOKEN_END && depth >= 0 && string - at < LONGEST_LOOK;
         at--) {
        depth += token_is_any(at, ") } ]") - token_is_any(at, "( { [");
        if (depth == 0 && token_is_any(at, "return = , if elseif while until then do"))
            return token_is(at, "return");
    }
    return false;
}

/// The `go` in `:go "State"`, or NULL.
static const token *go_before(const token *string) {
    const token *name = string - (token_is(string - 1, "(") ? 2 : 1);
    return token_is(name, "go") && token_is(name - 1, ":") && !token_is(string + 1, "..") ? name : NULL;
}

static void find_unknown(findings *found, const lua_source *source, bool is_own, const name_set *states) {
    for (const token *at = source->first; at->kind != TOKEN_END; at++) {
        if (at->kind != TOKEN_STRING || at->scope == SCOPE_METHOD || name_set_holds(states, at->text))
            continue;
        const token *go = go_before(at);
        bool goes = go && token_is(go - 2, "self"), returns = is_returned(at);
        if (!goes && !returns) continue;
        const char *meant = name_set_suggest(states, at->text);
        // Any other function may return any string: "idle" is no slip for "Idle" there, but "Idel" is.
        bool is_slip = meant && meant[0] == at->text[0];
        if (is_slip || (is_own && (goes || at->scope == SCOPE_TRACK)))
            report(found, source, at->line, meant, "%s \"%s\", which is not a state",
                   goes ? "goes to" : "returns", at->text);
    }
}

static void enter(const diagram *chart, size_t state, bool *reached) {
    while (chart->states.items[state].start != NO_STATE) state = chart->states.items[state].start;
    for (; state != NO_STATE; state = chart->states.items[state].parent) reached[state] = true;
}

static bool has_code_edge_to(const diagram *chart, size_t state) {
    for (size_t i = 0; i < chart->edges.count; i++)
        if (chart->edges.items[i].to == state && !chart->edges.items[i].is_rule) return true;
    return false;
}

/// A name that is kept in a table, or returned by a helper, may be used from any state.
static void enter_loose_mentions(const diagram *chart, const lua_source *source, bool *reached) {
    for (const token *at = source->first; at->kind != TOKEN_END; at++) {
        size_t state = at->kind == TOKEN_STRING ? diagram_find(chart, at->text) : NO_STATE;
        if (state == NO_STATE || token_is_any(at - 1, "== ~= [") || token_is(at - 2, "start")) continue;
        bool is_rule = at->scope == SCOPE_FILE && go_before(at);
        bool is_edge = at->scope == SCOPE_TRACK && (go_before(at) || is_returned(at));
        if (!is_rule && !(is_edge && has_code_edge_to(chart, state))) enter(chart, state, reached);
    }
}

static void follow_edges(const diagram *chart, bool *reached) {
    for (size_t before = 0, now = 1; now != before;) {
        before = now;
        for (size_t i = 0; i < chart->edges.count; i++)
            if (reached[chart->edges.items[i].from] && chart->edges.items[i].to != NO_STATE)
                enter(chart, chart->edges.items[i].to, reached);
        now = 0;
        for (size_t i = 0; i < chart->states.count; i++) now += reached[i];
    }
}

/// The line of the state's key in `source`; 0 if it is defined elsewhere.
static uint32_t line_of_state(const lua_source *source, const char *name) {
    uint32_t line = 0;
    for (const token *at = source->first; at->kind != TOKEN_END; at++) {
        const token *equals = at + (token_is(at - 1, "[") ? 2 : 1);
        // In `colours`, a state's name has a string after it.
        if (token_is(equals, "=") && equals[1].kind != TOKEN_STRING && !line && strcmp(at->text, name) == 0)
            line = at->line;
    }
    return line;
}

static void find_unreachable(findings *found, const specimen *loaded, bool *reached) {
    const diagram *chart = &loaded->chart;
    const lua_source *own = &loaded->sources.items[0];
    enter(chart, 0, reached);
    for (size_t i = 0; i < loaded->sources.count; i++)
        enter_loose_mentions(chart, &loaded->sources.items[i], reached);
    follow_edges(chart, reached);
    for (size_t i = 1; i < chart->states.count; i++) {
        const diagram_state *state = &chart->states.items[i];
        uint32_t line = reached[i] || !reached[state->parent] ? 0 : line_of_state(own, state->name);
        if (line > 0)
            report(found, own, line, NULL,
                   "state \"%s\" is unreachable: nothing leads to it (if the host sets it, add \"-- %s\")",
                   state->name, ALLOW_COMMENT);
    }
}

void lint_states(findings *found, const specimen *loaded) {
    const diagram *chart = &loaded->chart;
    name_set states = {0};
    for (size_t i = 1; i < chart->states.count; i++)
        name_set_add(&states, chart->states.items[i].name, strlen(chart->states.items[i].name));
    for (size_t i = 0; i < loaded->sources.count; i++)
        if (is_judged(loaded, i)) find_unknown(found, &loaded->sources.items[i], i == 0, &states);

    bool *reached = memory_zeroed(NULL, chart->states.count, sizeof *reached);
    if (reached && loaded->sources.count > 0) find_unreachable(found, loaded, reached);
    found->printed.failed |= states.failed || !reached;
    memory_free(NULL, reached);
    name_set_free(&states);
}
