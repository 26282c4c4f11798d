#include "levels/tiled/tree.h"

#include "levels/scan.h"
#include "platform/number.h"
#include "platform/text.h"

#include <inttypes.h>
#include <string.h>

static bool is_wide_xml(source_file file) {
    return file.size >= 4 &&
           (memcmp(file.text, "\xFF\xFE<\0", 4) == 0 || memcmp(file.text, "\xFE\xFF\0<", 4) == 0);
}

skulk_status tree_parse(forest *trees, source_file file, const char *root_name, const element **out) {
    // An editor that saves as UTF-16 leaves the declaration saying UTF-8.
    if (is_wide_xml(file))
        return tree_from_xml(trees, (tree_source){{file.path, 1}, file.text, file.size, "UTF-16", root_name},
                             out);
    scanner scan;
    TRY(scan_begin(&scan, trees->reading, file));
    // XML allows nothing before its declaration, but a blank line there harms nobody.
    word first = scan_word(&scan);
    if (first.length == 0) return bad_data(trees->reading, scan.where, "the file is empty");
    tree_source source = {scan.where, first.text, (size_t)(scan.end - first.text), NULL, root_name};
    if (first.text[0] == '<') return tree_from_xml(trees, source, out);
    if (first.text[0] == '{') return tree_from_json(trees, source, out);
    return bad_data(trees->reading, scan.where, "found \"%.*s\" where a Tiled %s starts with < or {",
                    WORD_SHOWN(first), root_name);
}

static skulk_status count_item(forest *trees, place where) {
    if (++trees->items <= TREE_MAX_ITEMS) return SKULK_OK;
    return fail_at(trees->reading, where, SKULK_LIMIT, "past the limit of %d elements and attributes",
                   TREE_MAX_ITEMS);
}

skulk_status tree_add_element(forest *trees, element *parent, const char *name, place where, element **out) {
    TRY(count_item(trees, where));
    element *node = arena_take(&trees->memory, 1, sizeof *node);
    name = arena_copy_text(&trees->memory, name, strlen(name));
    if (!node || !name) return no_memory_at(trees->reading, where);
    *node = (element){.name = name, .where = where, .text = ""};
    if (parent) {
        *(parent->last ? &parent->last->next : &parent->first) = node;
        parent->last = node;
        parent->child_count++;
    }
    *out = node;
    return SKULK_OK;
}

skulk_status tree_add_attribute(forest *trees, element *owner, const char *name, const char *value) {
    TRY(count_item(trees, owner->where));
    // An attribute is found by walking the list, and some are looked for again and again.
    if (++owner->attribute_count > TREE_MAX_ATTRIBUTES)
        return fail_at(trees->reading, owner->where, SKULK_LIMIT,
                       "past the limit of %d attributes in one %.40s", TREE_MAX_ATTRIBUTES, owner->name);
    attribute *added = arena_take(&trees->memory, 1, sizeof *added);
    name = arena_copy_text(&trees->memory, name, strlen(name));
    value = arena_copy_text(&trees->memory, value, strlen(value));
    if (!added || !name || !value) return no_memory_at(trees->reading, owner->where);
    *added = (attribute){name, value, owner->attributes};
    owner->attributes = added;
    return SKULK_OK;
}

bool element_is(const element *node, const char *name) { return node && strcmp(node->name, name) == 0; }

const element *element_child(const element *node, const char *name) {
    const element *child = node ? node->first : NULL;
    while (child && !element_is(child, name)) child = child->next;
    return child;
}

const char *element_value(const element *node, const char *name) {
    for (const attribute *each = node ? node->attributes : NULL; each; each = each->next)
        if (strcmp(each->name, name) == 0) return each->value;
    return NULL;
}

const char *element_text(const element *node, const char *name) {
    const char *value = element_value(node, name);
    return value ? value : "";
}

size_t element_size(const element *node) {
    enum { MARKUP = 4 };
    if (!node) return 0;
    size_t size = strlen(node->name) + strlen(node->text) + MARKUP;
    for (const attribute *each = node->attributes; each; each = each->next)
        size += strlen(each->name) + strlen(each->value) + MARKUP;
    for (const element *child = node->first; child; child = child->next) size += element_size(child);
    return size;
}

skulk_status element_number(const reader *reading, const element *node, const char *name, double *out) {
    const char *value = element_value(node, name);
    if (!value || number_parse(value, strlen(value), out)) return SKULK_OK;
    return bad_data(reading, node->where, "the %s's %s is \"%.40s\", and must be a finite number such as 1.5",
                    node->name, name, value);
}

skulk_status element_integer(const reader *reading, const element *node, const char *name, int64_t least,
                             int64_t most, int64_t *out) {
    const char *value = element_value(node, name);
    if (!value || (number_parse_integer(value, strlen(value), out) && *out >= least && *out <= most))
        return SKULK_OK;
    return bad_data(reading, node->where,
                    "the %s's %s is \"%.40s\", and must be a whole number from %" PRId64 " to %" PRId64,
                    node->name, name, value, least, most);
}

bool value_is_true(const char *value) { return text_same_any_case(value, "true") || strcmp(value, "1") == 0; }
