// Parses as much of LuaCATS as the annotations use for options: unions, inline tables and classes.
#include "cli/lint/signatures.h"

#include "cli/annotations.h"
#include "platform/ascii.h"

#include <string.h>

// Scanning.

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static size_t name_length(const char *text) {
    size_t length = 0;
    while (ascii_is_in_name(text[length]) || text[length] == '.') length++;
    return length;
}

/// Whether the name at the start of `text` is the one of this length at `name`.
static bool is_name(const char *text, const char *name, size_t length) {
    return name_length(text) == length && strncmp(text, name, length) == 0;
}

/// What follows `prefix` where it stands before this name; NULL if it never does.
static const char *find_declaration(const char *prefix, const char *name, size_t length) {
    for (const char *at = strstr(annotations_text(), prefix); at; at = strstr(at, prefix)) {
        at += strlen(prefix);
        if (is_name(at, name, length)) return at;
    }
    return NULL;
}

/// The first of the characters `stops` that is outside brackets; or else the end of the line, or of the
/// brackets that `text` is in.
static const char *skip_to(const char *text, const char *stops) {
    for (int depth = 0; *text && *text != '\n'; text++) {
        if (depth == 0 && strchr(stops, *text)) break;
        if (strchr("({[<", *text)) depth++;
        if (strchr(")}]>", *text) && --depth < 0) break;
    }
    return text;
}

static const char *next_line(const char *text) {
    const char *end = strchr(text, '\n');
    return end ? end + 1 : "";
}

/// The next member of a union; NULL after the last.
static const char *next_alternative(const char *type) {
    const char *end = skip_to(type, "|, ");
    return *end == '|' ? end + 1 : NULL;
}

/// From the start of `name?: type` or `name? type`, gives the type.
static const char *type_after_name(const char *name) {
    const char *at = name + name_length(name);
    return at + strspn(at, "?: ");
}

// Functions.

const char *signature_parameter(const char *prefix, const char *name, int index) {
    const char *declaration = find_declaration(prefix, name, strlen(name));
    if (!declaration) return NULL;

    const char *parameter = declaration + strlen(name) + strlen("(");
    for (int i = 0; i < index; i++) {
        parameter = skip_to(parameter, ",");
        if (*parameter != ',') return NULL;
        parameter += strlen(", ");
    }

    // Its comment is among the lines above, up to a blank one.
    for (const char *at = declaration; at > annotations_text() && !starts_with(at, "\n\n"); at--) {
        if (!starts_with(at, "\n---@param ")) continue;
        const char *described = at + strlen("\n---@param ");
        if (is_name(described, parameter, name_length(parameter))) return type_after_name(described);
    }
    return NULL;
}

// Tables. A member is where `name: type` starts in an inline table, or `name type` in a class.

#define FIELD_PREFIX "---@field "

typedef struct member {
    const char *text;  ///< NULL after the last.
    const char *class; ///< Where the name of its class starts; NULL in an inline table.
} member;

static const char *find_class(const char *name) {
    return find_declaration("\n---@class ", name, name_length(name));
}

/// The member on the line after the one that `before` is in. After a class's last comes its parent's first.
static member member_after(const char *before, const char *class) {
    const char *line = next_line(before);
    if (starts_with(line, FIELD_PREFIX)) return (member){line + strlen(FIELD_PREFIX), class};

    const char *parent = class[name_length(class)] == ':' ? find_class(type_after_name(class)) : NULL;
    return parent ? member_after(parent, parent) : (member){0};
}

static member next_member(member before) {
    if (before.class) return member_after(before.text, before.class);

    const char *end = skip_to(before.text, ",");
    return (member){*end == ',' ? end + strlen(", ") : NULL, NULL};
}

/// The first member of one alternative of a type. It has no text unless that is a table with named keys
/// alone.
static member first_member(const char *type) {
    member first = {starts_with(type, "{ ") ? type + strlen("{ ") : NULL, NULL};
    bool is_list = type[name_length(type)] == '[';
    const char *class = is_list ? NULL : find_class(type);
    if (class) first = member_after(class, class);

    for (member at = first; at.text; at = next_member(at))
        if (name_length(at.text) == 0) return (member){0};
    return first;
}

static bool takes_no_table(const char *type) {
    static const char *const scalars[] = {"number", "integer", "string", "boolean",
                                          "false",  "nil",     "fun",    "skulk.Amount"};
    size_t length = name_length(type);
    for (size_t i = 0; i < COUNT_OF(scalars); i++)
        if (is_name(scalars[i], type, length)) return type[length] != '[';
    return *type == '"';
}

/// The first member of the one table in a union whose other alternatives are no tables.
static member first_member_of_union(const char *type) {
    member found = {0};
    for (; type; type = next_alternative(type)) {
        if (takes_no_table(type)) continue;
        if (found.text) return (member){0};

        found = first_member(type);
        if (!found.text) break;
    }
    return found;
}

bool signature_add_keys(const char *type, name_set *keys) {
    member first = first_member_of_union(type);
    for (member at = first; at.text; at = next_member(at))
        name_set_add_span(keys, at.text, name_length(at.text));
    return first.text != NULL;
}

const char *signature_key(const char *type, const char *key) {
    for (member at = first_member_of_union(type); at.text; at = next_member(at))
        if (is_name(at.text, key, strlen(key))) return type_after_name(at.text);
    return NULL;
}

static bool is_function_or_false(const char *type) {
    return starts_with(type, "fun(") || starts_with(type, "(fun(") || starts_with(type, "false");
}

bool signature_add_words(const char *type, name_set *words) {
    // A union that may be left out stands in parentheses.
    if (starts_with(type, "(\"")) type++;

    bool has_word = false;
    for (; type; type = next_alternative(type)) {
        if (*type == '"') {
            name_set_add_span(words, type + 1, strcspn(type + 1, "\""));
            has_word = true;
        } else if (!is_function_or_false(type)) {
            return false;
        }
    }
    return has_word;
}
