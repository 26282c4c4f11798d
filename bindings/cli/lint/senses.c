// Finds names of senses that the behaviour lacks. Those in rules keep it from loading; these are in its code.
#include "cli/lint/checks.h"

#include "cli/lint/patterns.h"

#include <skulk/senses.h>

/// If the token is a call that takes the name of one of the agent's senses, this is that argument; or NULL.
static const token *sense_argument(const token *at) {
    if (is_call_of(at, "when", ".", "aware") || is_call_of(at, "self", ":", "recall"))
        return token_argument(at, 0);
    return is_call_of(at, "self", ":", "tell") ? token_argument(at, 1) : NULL;
}

static void add_sense(void *user, const skulk_sense_view *sense) { name_set_add(user, sense->name); }

/// It asks an agent that is spawned for the purpose, and that never thinks. False if that fails.
static bool list_senses(const loaded_behaviour *behaviour, name_set *senses) {
    skulk_spawn spawn;
    skulk_spawn_init(&spawn);
    spawn.behaviour = behaviour->name;
    spawn.has_body = false;

    skulk_agent agent;
    if (skulk_agent_spawn(behaviour->world, &spawn, &agent) != SKULK_OK) return false;
    return skulk_inspect_senses(behaviour->world, agent, add_sense, senses) == SKULK_OK;
}

static void check_senses_in_source(const linter *linter, const lua_source *source, const name_set *senses) {
    for (const token *at = source->first; at->kind != TOKEN_END; at++) {
        const token *name = sense_argument(at);
        if (!token_is_whole_string(name) || may_be_scripts_own(linter, at)) continue;
        if (name_set_contains(senses, name->text)) continue;

        // A module may also serve behaviours that have other senses.
        const char *suggestion = name_set_suggest(senses, name->text);
        if (suggestion || source->is_behaviour)
            report(linter->findings, source, name->line, suggestion, "the behaviour has no sense \"%s\"",
                   name->text);
    }
}

void check_senses(const linter *linter) {
    name_set senses = {0};
    if (list_senses(linter->behaviour, &senses)) {
        for (size_t i = 0; i < linter->behaviour->sources.count; i++)
            if (is_source_checked(linter, i))
                check_senses_in_source(linter, &linter->behaviour->sources.items[i], &senses);
    }
    findings_release_set(linter->findings, &senses);
}
