// Finds names of edition 2 in a behaviour that runs in edition 1, where they read as nil.
#include "cli/lint/edition.h"

#include "cli/lint/checks.h"
#include "cli/lint/patterns.h"

#define ADVICE "is new in edition 2: add `edition = 2` to the scene or the behaviour"

// These two lists never grow.
static const char first_edition_methods[] =
    "act can_see claim distance emit escort face flee follow go log move_to "
    "release remove send set_destination set_position stop teleport wander";

static const char first_edition_fields[] =
    "acceleration alignment behaviour cause cohesion colours costs desired_velocity driven exists facing fov "
    "height id last_seen position previous priority radius separation speed state state_time stop_distance "
    "swarm_range tag target think turn_rate velocity world";

static bool is_among(const char *name, const char *list) {
    return token_is_any(&(token){.kind = TOKEN_NAME, .text = name}, list);
}

bool edition_is_new_method(const char *name) { return !is_among(name, first_edition_methods); }

bool edition_is_new_field(const vocabulary *vocabulary, const char *name) {
    return name_set_contains(&vocabulary->builtin_fields, name) && !is_among(name, first_edition_fields);
}

uint32_t edition_of_behaviour(const loaded_behaviour *behaviour, uint32_t world_edition) {
    // Its own file comes first, and then those that it extends.
    for (size_t i = 0; i < behaviour->sources.count; i++) {
        for (const token *at = behaviour->sources.items[i].first; at->kind != TOKEN_END; at++) {
            if (!token_is(at, "edition") || !token_is(at + 1, "=")) continue;

            bool is_plainly_stated = at->table == ROLE_STATE && token_is_any(at + 2, "1 2");
            if (!is_plainly_stated) return EDITION_UNKNOWN;
            return token_is(at + 2, "1") ? 1 : 2;
        }
    }
    return world_edition;
}

static void check_edition_in_source(const linter *linter, const lua_source *source) {
    const vocabulary *vocabulary = &linter->vocabulary;
    for (const token *at = source->first; at->kind != TOKEN_END; at++) {
        if (at->kind != TOKEN_NAME || may_be_scripts_own(linter, at)) continue;

        const api_table *table = api_table_of_call(at);
        bool is_agents_method =
            table && table->is_agent && name_set_contains(&vocabulary->agent_methods, at->text);
        if (is_agents_method && edition_is_new_method(at->text))
            report(linter->findings, source, at->line, NULL, "\"%s\" " ADVICE, at->text);

        // The host may give a field of that name.
        bool is_given = linter->scene && name_set_contains(&linter->scene->fields, at->text);
        bool is_read = is_agent_field(at) && !is_assigned(at);
        if (is_read && !is_given && edition_is_new_field(vocabulary, at->text))
            report_warning(linter->findings, source, at->line, "\"%s\" " ADVICE, at->text);
    }
}

void check_edition_names(const linter *linter) {
    if (linter->vocabulary.edition != 1) return;

    // This reads the behaviours that are extended too, since their own checks know of no scene.
    for (size_t i = 0; i < linter->behaviour->sources.count; i++)
        check_edition_in_source(linter, &linter->behaviour->sources.items[i]);
}
