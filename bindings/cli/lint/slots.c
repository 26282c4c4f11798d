// Finds misspelt names of slots. Any name makes a slot, so in play such a slip is no error: a place is never
// given back, or a queue is always empty.
#include "cli/lint/checks.h"

#include "cli/lint/patterns.h"

static bool is_method_call(const token *at, const char *names) {
    return token_is(at - 1, ":") && token_is_any(at, names) && token_is_call(at) && at->scope != SCOPE_METHOD;
}

/// The name of the slot that is asked for here; or NULL.
static const token *occupied_slot(const token *at) {
    const token *name = is_method_call(at, "occupy") ? token_argument(at, 1) : NULL;
    return token_is_whole_string(name) ? name : NULL;
}

/// The name of the slot that is left, or asked about, here; or NULL.
static const token *mentioned_slot(const token *at) {
    const token *name = NULL;
    if (is_method_call(at, "vacate place_in_queue")) name = token_argument(at, 1);
    if (is_method_call(at, "occupants queue_for")) name = token_argument(at, 0);
    if (token_is(at, "vacant") && token_is_key(at)) name = at + 2;
    return token_is_whole_string(name) ? name : NULL;
}

/// A slot that is given no capacity takes it from its owner's field of the same name.
static void check_capacity_field(const linter *linter, const lua_source *source, const token *call) {
    const token *name = occupied_slot(call);
    if (!name || token_argument(call, 2) || !linter->scene) return;

    const char *suggestion = name_set_suggest(&linter->scene->counts, name->text);
    if (suggestion)
        report(linter->findings, source, name->line, suggestion, "no spawn gives the slot \"%s\" a capacity",
               name->text);
}

static void check_slots_in_source(const linter *linter, const lua_source *source, const name_set *occupied) {
    for (const token *at = source->first; at->kind != TOKEN_END; at++) {
        check_capacity_field(linter, source, at);

        // Another behaviour may occupy any slot, so only a name that is near one of this one's counts.
        const token *name = mentioned_slot(at);
        const char *suggestion = name ? name_set_suggest(occupied, name->text) : NULL;
        if (suggestion)
            report(linter->findings, source, name->line, suggestion, "nothing here occupies the slot \"%s\"",
                   name->text);
    }
}

void check_slots(const linter *linter) {
    const loaded_behaviour *behaviour = linter->behaviour;
    name_set occupied = {0};
    for (size_t i = 0; i < behaviour->sources.count; i++) {
        for (const token *at = behaviour->sources.items[i].first; at->kind != TOKEN_END; at++) {
            const token *name = occupied_slot(at);
            if (name) name_set_add(&occupied, name->text);
        }
    }

    for (size_t i = 0; i < behaviour->sources.count; i++)
        if (is_source_checked(linter, i))
            check_slots_in_source(linter, &behaviour->sources.items[i], &occupied);
    findings_release_set(linter->findings, &occupied);
}
