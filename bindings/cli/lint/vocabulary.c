// Gathers the names of methods and fields, against which the checks compare what a script says.
#include "cli/lint/vocabulary.h"

#include "cli/annotations.h"
#include "cli/lint/edition.h"
#include "cli/lint/patterns.h"

#include <string.h>

void add_annotated_functions(name_set *names, const char *prefix) {
    for (const char *at = strstr(annotations_text(), prefix); at; at = strstr(at, prefix)) {
        at += strlen(prefix);
        name_set_add_span(names, at, strcspn(at, "( \n"));
    }
}

/// The rest of `text` after `prefix`; NULL if it does not start with that.
static const char *after_prefix(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

/// Whether the name of a class, at the start of `text`, ends in "Agent".
static bool names_agent_class(const char *text) {
    size_t length = strcspn(text, " :\n");
    size_t suffix_length = strlen("Agent");
    return length >= suffix_length && after_prefix(text + length - suffix_length, "Agent");
}

/// The annotations declare each of an agent's fields with `---@field`, under `---@class ...Agent`.
static void add_annotated_fields(name_set *names) {
    bool is_in_agent_class = false;
    for (const char *line = annotations_text(); line; line = strchr(line, '\n')) {
        if (*line == '\n') line++;

        const char *class_name = after_prefix(line, "---@class ");
        if (class_name) is_in_agent_class = names_agent_class(class_name);

        const char *field = after_prefix(line, "---@field ");
        if (!field || !is_in_agent_class) continue;
        size_t length = strspn(field, "abcdefghijklmnopqrstuvwxyz_");
        if (length > 0) name_set_add_span(names, field, length);
    }
}

static void learn_param(void *user, const skulk_field_view *field) {
    vocabulary *vocabulary = user;
    bool is_builtin = field->origin == SKULK_FROM_DEFAULT;
    name_set_add(is_builtin ? &vocabulary->builtin_fields : &vocabulary->own_fields, field->name);
}

static void learn_read_names(vocabulary *vocabulary, const lua_source *source) {
    for (const token *at = source->first; at->kind != TOKEN_END; at++) {
        bool is_member = at->kind == TOKEN_NAME && token_is_any(at - 1, ". :");
        bool is_read_member = is_member && !is_assigned(at);
        if (is_read_member || at->kind == TOKEN_STRING) name_set_add(&vocabulary->read_names, at->text);
    }
}

/// Whether an assignment needs the field's old value. `self.x = self.x - 1` does, and so gives `x` no first
/// value. `self.x = (self.x or 0) - 1` does not.
static bool is_set_from_itself(const token *field) {
    for (const token *at = field + 2; at->kind != TOKEN_END && at->line == field->line; at++) {
        if (at - field > LONGEST_LOOKAROUND || token_is_any(at, "; end then else")) break;
        if (is_agent_field(at) && strcmp(at->text, field->text) == 0)
            return !token_is_any(at + 1, "or and =");
    }
    return false;
}

static void learn_assigned_fields(vocabulary *vocabulary, const lua_source *source) {
    for (const token *at = source->first; at->kind != TOKEN_END; at++) {
        // A state has params too, and a condition can put what it finds into a field.
        if (at->table == ROLE_PARAMS && token_is_key(at)) name_set_add(&vocabulary->own_fields, at->text);
        if (token_is(at, "into") && token_is_key(at) && token_is_whole_string(at + 2))
            name_set_add(&vocabulary->own_fields, at[2].text);

        if (!token_is(at - 1, ".") || !is_assigned(at)) continue;
        if (is_set_from_itself(at)) continue;

        // A field that is set and never read may be a misspelling, so it does not count as known.
        if (name_set_contains(&vocabulary->read_names, at->text))
            name_set_add(&vocabulary->own_fields, at->text);
    }
}

static bool has_failed(const vocabulary *vocabulary) {
    bool lacks_method = vocabulary->agent_methods.failed || vocabulary->world_methods.failed;
    bool lacks_field =
        vocabulary->builtin_fields.failed || vocabulary->own_fields.failed || vocabulary->fields.failed;
    return lacks_method || lacks_field || vocabulary->read_names.failed;
}

/// A script of edition 1 may have a field of any name, so one that is near a new name is no misspelling.
static void join_fields(vocabulary *vocabulary) {
    const name_set *builtin = &vocabulary->builtin_fields;
    for (size_t i = 0; i < builtin->names.count; i++) {
        const char *name = builtin->names.items[i];
        if (vocabulary->edition >= 2 || !edition_is_new_field(vocabulary, name))
            name_set_add(&vocabulary->fields, name);
    }
    for (size_t i = 0; i < vocabulary->own_fields.names.count; i++)
        name_set_add(&vocabulary->fields, vocabulary->own_fields.names.items[i]);
}

bool vocabulary_learn(vocabulary *vocabulary, const loaded_behaviour *behaviour, uint32_t world_edition) {
    vocabulary->edition = edition_of_behaviour(behaviour, world_edition);
    add_annotated_functions(&vocabulary->agent_methods, AGENT_METHOD_PREFIX);
    add_annotated_functions(&vocabulary->world_methods, WORLD_METHOD_PREFIX);

    name_set *builtin = &vocabulary->builtin_fields;
    add_annotated_fields(builtin);
    name_set_add(builtin, "colours"); // The sandbox and pictures read this one.
    if (behaviour->world) skulk_inspect_params(behaviour->world, behaviour->name, learn_param, vocabulary);

    // A field may be set in one file and read in another, so all the reads are learnt first.
    for (size_t i = 0; i < behaviour->sources.count; i++)
        learn_read_names(vocabulary, &behaviour->sources.items[i]);
    for (size_t i = 0; i < behaviour->sources.count; i++)
        learn_assigned_fields(vocabulary, &behaviour->sources.items[i]);

    join_fields(vocabulary);
    return !has_failed(vocabulary);
}

void vocabulary_free(vocabulary *vocabulary) {
    name_set_free(&vocabulary->agent_methods);
    name_set_free(&vocabulary->world_methods);
    name_set_free(&vocabulary->builtin_fields);
    name_set_free(&vocabulary->own_fields);
    name_set_free(&vocabulary->fields);
    name_set_free(&vocabulary->read_names);
}
