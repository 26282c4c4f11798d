// Finds misspelt fields, and fields that hide a method.
#include "cli/lint/checks.h"

#include "cli/lint/edition.h"
#include "cli/lint/patterns.h"
#include "platform/ascii.h"

static bool is_called_on_self(const loaded_behaviour *behaviour, const char *name) {
    for (size_t i = 0; i < behaviour->sources.count; i++)
        for (const token *at = behaviour->sources.items[i].first; at->kind != TOKEN_END; at++)
            if (is_call_of(at, "self", ":", name)) return true;
    return false;
}

/// Scripts own the names of their fields, so hiding a new method is a mistake only in one that calls it.
static bool hides_method(const linter *linter, const char *name) {
    if (!name_set_contains(&linter->vocabulary.agent_methods, name)) return false;
    if (!edition_is_new_method(name)) return true;
    return linter->vocabulary.edition != 1 && is_called_on_self(linter->behaviour, name);
}

void check_field_write(const linter *linter, const lua_source *source, uint32_t line, const char *name,
                       const name_set *candidates) {
    if (hides_method(linter, name)) {
        report(linter->findings, source, line, NULL, "field \"%s\" hides the method self:%s()", name, name);
        return;
    }
    if (name_set_contains(&linter->vocabulary.read_names, name)) return;

    const char *suggestion = name_set_suggest(candidates, name);
    if (!suggestion) return;

    // Before edition 2, a script's own field may well be near one of that edition's names.
    if (linter->vocabulary.edition < 2 && edition_is_new_field(&linter->vocabulary, suggestion)) return;

    // The host may read the field, so the first letters must agree: "weight" is no misspelling of "height".
    if (ascii_to_lower(suggestion[0]) == ascii_to_lower(name[0]))
        report(linter->findings, source, line, suggestion, "field \"%s\" is set, but nothing reads it", name);
}

static void check_field_read(const linter *linter, const lua_source *source, const token *field) {
    if (name_set_contains(&linter->vocabulary.agent_methods, field->text)) return;

    const char *suggestion = name_set_suggest(&linter->vocabulary.fields, field->text);
    if (suggestion)
        report(linter->findings, source, field->line, suggestion, "field \"%s\" is read, but nothing sets it",
               field->text);
}

/// If the token takes an amount or the name of a field, this is where that starts; or NULL.
static const token *amount_taken_by(const token *at) {
    if (token_is(at - 1, ":") && token_is(at, "held")) return token_first_argument(at);
    if (is_call_of(at, "when", ".", "after within beyond reaches below above is"))
        return token_argument(at, 0);
    if (is_call_of(at, "when", ".", "near sees aware")) return token_argument(at, 1);
    if (!token_is_key(at)) return NULL;

    bool is_number_of_sense = at->table == ROLE_SENSE && token_is_any(at, "sight fov fill fade");
    return is_number_of_sense || token_is(at, "of") ? at + 2 : NULL;
}

static void check_fields_in_source(const linter *linter, const lua_source *source) {
    const vocabulary *vocabulary = &linter->vocabulary;
    for (const token *at = source->first; at->kind != TOKEN_END; at++) {
        // An amount that is a string names a field.
        const token *amount = amount_taken_by(at);
        const token *limit = is_call_of(at, "when", ".", "below above") ? token_argument(at, 1) : NULL;
        if (token_is_whole_string(amount)) check_field_read(linter, source, amount);
        if (token_is_whole_string(limit)) check_field_read(linter, source, limit);

        if (at->table == ROLE_PARAMS && token_is_key(at))
            check_field_write(linter, source, at->line, at->text, &vocabulary->builtin_fields);
        else if (is_agent_field(at) && is_assigned(at))
            check_field_write(linter, source, at->line, at->text, &vocabulary->fields);
        else if (is_agent_field(at))
            check_field_read(linter, source, at);
    }
}

void check_fields(const linter *linter) { check_each_source(linter, check_fields_in_source); }
