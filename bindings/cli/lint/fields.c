// Finds misspelt fields, and fields that hide a method.
#include "cli/lint/checks.h"

#include "cli/ascii.h"
#include "cli/lint/patterns.h"

void check_field_write(const linter *linter, const lua_source *source, uint32_t line, const char *name,
                       const name_set *candidates) {
    if (name_set_contains(&linter->vocabulary.agent_methods, name)) {
        report(linter->findings, source, line, NULL, "field \"%s\" hides the method self:%s()", name, name);
        return;
    }
    if (name_set_contains(&linter->vocabulary.read_names, name)) return;

    // The host may read the field, so the first letters must agree: "weight" is no misspelling of "height".
    const char *suggestion = name_set_suggest(candidates, name);
    if (suggestion && ascii_to_lower(suggestion[0]) == ascii_to_lower(name[0]))
        report(linter->findings, source, line, suggestion, "field \"%s\" is set, but nothing reads it", name);
}

static void check_field_read(const linter *linter, const lua_source *source, const token *field) {
    if (name_set_contains(&linter->vocabulary.agent_methods, field->text)) return;

    const char *suggestion = name_set_suggest(&linter->vocabulary.fields, field->text);
    if (suggestion)
        report(linter->findings, source, field->line, suggestion, "field \"%s\" is read, but nothing sets it",
               field->text);
}

/// If `name` makes a condition that takes a distance or a time, this is where that amount starts. Otherwise
/// it is NULL.
static const token *amount_of_condition(const token *name) {
    if (token_is(name - 1, ":") && token_is(name, "held")) return token_first_argument(name);
    if (!token_is_member_of(name, "when", ".")) return NULL;
    if (token_is_any(name, "after within beyond")) return token_first_argument(name);

    // These two take a tag first, as in `near ( "Player" , amount`.
    if (token_is_any(name, "near sees") && token_is(name + 3, ",")) return name + 4;
    return NULL;
}

/// An amount that is a whole string names a field. This gives that string, or NULL.
static const token *field_in_condition(const token *name) {
    const token *amount = amount_of_condition(name);
    if (!amount || amount->kind != TOKEN_STRING) return NULL;
    return token_is(amount + 1, "..") ? NULL : amount;
}

static void check_fields_in_source(const linter *linter, const lua_source *source) {
    const vocabulary *vocabulary = &linter->vocabulary;
    for (const token *at = source->first; at->kind != TOKEN_END; at++) {
        const token *named_field = field_in_condition(at);
        if (at->table == ROLE_PARAMS && token_is_key(at))
            check_field_write(linter, source, at->line, at->text, &vocabulary->builtin_fields);
        else if (is_agent_field(at) && is_assigned(at))
            check_field_write(linter, source, at->line, at->text, &vocabulary->fields);
        else if (is_agent_field(at))
            check_field_read(linter, source, at);
        else if (named_field)
            check_field_read(linter, source, named_field);
    }
}

void check_fields(const linter *linter) { check_each_source(linter, check_fields_in_source); }
