// Misspelt fields, and fields that hide a method.
#include "cli/lint/lint.h"

#include <string.h>

static void add_name(name_set *set, const char *name) { name_set_add(set, name, strlen(name)); }

static bool is_own_field(const token *at) {
    return at->kind == TOKEN_NAME && token_is(at - 1, ".") && token_is(at - 2, "self") &&
           !token_is(at - 3, ".") && at->scope != SCOPE_METHOD;
}

/// Whether it stands before the `=` of an assignment, alone or as in `a.x, a.y = ...`.
static bool is_assigned(const token *field) {
    for (int seen = 0; seen < LONGEST_LOOK && token_is(field + 1, ",") && token_is(field + 3, "."); seen += 4)
        field += 4;
    return token_is(field + 1, "=");
}

/// `self.x = self.x - 1` gives `x` no first value; `self.x = (self.x or 0) - 1` does.
static bool is_set_from_itself(const token *field) {
    for (const token *at = field + 2; at->kind != TOKEN_END && at->line == field->line; at++) {
        if (at - field > LONGEST_LOOK) break;
        if (token_is_any(at, "; end then else")) break;
        if (is_own_field(at) && strcmp(at->text, field->text) == 0) return !token_is_any(at + 1, "or and =");
    }
    return false;
}

/// The annotations declare each of an agent's fields under `---@class ...Agent`.
static void learn_builtin(vocabulary *out) {
    static const char field[] = "---@field ", heading[] = "---@class ";
    static const char letters[] = "abcdefghijklmnopqrstuvwxyz_";
    bool is_in_agent = false;
    for (const char *line = embedded_lua("annotations", NULL); line; line = strchr(line, '\n')) {
        line += *line == '\n';
        if (strncmp(line, heading, strlen(heading)) == 0) {
            const char *name = line + strlen(heading), *end = name + strcspn(name, " :\n");
            is_in_agent = end - name >= 5 && strncmp(end - 5, "Agent", 5) == 0;
        } else if (is_in_agent && strncmp(line, field, strlen(field)) == 0) {
            size_t length = strspn(line + strlen(field), letters);
            if (length > 0) name_set_add(&out->builtin, line + strlen(field), length);
        }
    }
}

static void learn_param(void *user, const skulk_field_view *field) {
    vocabulary *words = user;
    add_name(&words->fields, field->name);
    if (field->origin == SKULK_FROM_DEFAULT) add_name(&words->builtin, field->name);
}

static void learn_source(vocabulary *out, const lua_source *source) {
    for (const token *at = source->first; at->kind != TOKEN_END; at++) {
        bool is_member = at->kind == TOKEN_NAME && token_is_any(at - 1, ". :");
        if (at->kind == TOKEN_STRING || (is_member && !is_assigned(at))) add_name(&out->read, at->text);
    }
}

/// A field that is set and never read does not vouch for itself.
static void learn_assignments(vocabulary *out, const lua_source *source) {
    for (const token *at = source->first; at->kind != TOKEN_END; at++)
        if (token_is(at - 1, ".") && is_assigned(at) && !is_set_from_itself(at) &&
            name_set_holds(&out->read, at->text))
            add_name(&out->fields, at->text);
}

static void add_all(name_set *to, const name_set *from) {
    for (size_t i = 0; i < from->names.count; i++) add_name(to, from->names.items[i]);
}

bool vocabulary_learn(vocabulary *out, const specimen *loaded) {
    learn_builtin(out);
    lint_learn_declared(&out->methods, "\nfunction Agent:");
    lint_learn_declared(&out->world_methods, "\nfunction World:");
    add_name(&out->builtin, "colours");
    if (loaded->world) skulk_inspect_params(loaded->world, loaded->name, learn_param, out);
    add_all(&out->fields, &out->builtin);
    for (size_t i = 0; i < loaded->sources.count; i++) learn_source(out, &loaded->sources.items[i]);
    for (size_t i = 0; i < loaded->sources.count; i++) learn_assignments(out, &loaded->sources.items[i]);
    return !(out->methods.failed || out->world_methods.failed || out->builtin.failed || out->fields.failed ||
             out->read.failed);
}

void vocabulary_free(vocabulary *words) {
    name_set_free(&words->methods);
    name_set_free(&words->world_methods);
    name_set_free(&words->builtin);
    name_set_free(&words->fields);
    name_set_free(&words->read);
}

void lint_given_field(findings *found, const lua_source *source, uint32_t line, const vocabulary *words,
                      const char *name, const name_set *known) {
    const char *meant = name_set_holds(&words->read, name) ? NULL : name_set_suggest(known, name);
    if (name_set_holds(&words->methods, name))
        report(found, source, line, NULL, "field \"%s\" hides the method self:%s()", name, name);
    else if (meant &&
             (meant[0] | 0x20) == (name[0] | 0x20)) // The host may read it: "weight" is no slip for "height".
        report(found, source, line, meant, "field \"%s\" is set, but nothing reads it", name);
}

static void check_read(findings *found, const lua_source *source, const token *at, const vocabulary *words) {
    const char *meant =
        name_set_holds(&words->methods, at->text) ? NULL : name_set_suggest(&words->fields, at->text);
    if (meant) report(found, source, at->line, meant, "field \"%s\" is read, but nothing sets it", at->text);
}

/// The amount of the condition that `name` makes, if that is a field's name; otherwise NULL.
static const token *field_in_condition(const token *name) {
    const token *amount = NULL;
    bool is_when = token_is(name - 1, ".") && token_is(name - 2, "when");
    if (is_when && token_is_any(name, "near sees") && token_is(name + 3, ",")) amount = name + 4;
    if (is_when && token_is_any(name, "after within beyond")) amount = token_argument(name);
    if (token_is(name - 1, ":") && token_is(name, "held")) amount = token_argument(name);
    return amount && amount->kind == TOKEN_STRING && !token_is(amount + 1, "..") ? amount : NULL;
}

static void check_source(findings *found, const lua_source *source, const vocabulary *words) {
    for (const token *at = source->first; at->kind != TOKEN_END; at++) {
        if (at->is_param && token_is_key(at))
            lint_given_field(found, source, at->line, words, at->text, &words->builtin);
        else if (is_own_field(at) && is_assigned(at))
            lint_given_field(found, source, at->line, words, at->text, &words->fields);
        else if (is_own_field(at))
            check_read(found, source, at, words);
        else if (field_in_condition(at))
            check_read(found, source, field_in_condition(at), words);
    }
}

void lint_fields(findings *found, const specimen *loaded, const vocabulary *words) {
    for (size_t i = 0; i < loaded->sources.count; i++)
        if (is_judged(loaded, i)) check_source(found, &loaded->sources.items[i], words);
}
