// Building and reading trees of elements.
#include "levels/tiled/tree.h"

#include "platform/number.h"
#include "platform/text.h"

#include <inttypes.h>
#include <string.h>

static skulk_status count_item(tree_builder *builder, location where) {
    builder->item_count++;
    if (builder->item_count <= TREE_MAX_ITEMS) return SKULK_OK;
    return past_limit(builder->reader, where, "past the limit of %d elements and attributes", TREE_MAX_ITEMS);
}

static const char *copy_string(tree_builder *builder, const char *string) {
    return arena_copy_text(&builder->arena, string, strlen(string));
}

static void append_child(tree_element *parent, tree_element *child) {
    if (parent->last_child)
        parent->last_child->next = child;
    else
        parent->first_child = child;
    parent->last_child = child;
    parent->child_count++;
}

skulk_status tree_add_element(tree_builder *builder, tree_element *parent, const char *name, location where,
                              tree_element **out) {
    TRY(count_item(builder, where));

    tree_element *element = arena_take(&builder->arena, 1, sizeof *element);
    if (!element) return no_memory_at(builder->reader, where);
    *element = (tree_element){.name = copy_string(builder, name), .where = where, .text = ""};
    if (!element->name) return no_memory_at(builder->reader, where);

    if (parent) append_child(parent, element);
    *out = element;
    return SKULK_OK;
}

skulk_status tree_add_attribute(tree_builder *builder, tree_element *element, const char *name,
                                const char *value) {
    TRY(count_item(builder, element->where));

    // An attribute is found by walking the list, and some are looked for again and again.
    if (element->attribute_count == TREE_MAX_ATTRIBUTES)
        return past_limit(builder->reader, element->where, "past the limit of %d attributes in one %.40s",
                          TREE_MAX_ATTRIBUTES, element->name);

    tree_attribute *attribute = arena_take(&builder->arena, 1, sizeof *attribute);
    if (!attribute) return no_memory_at(builder->reader, element->where);
    attribute->name = copy_string(builder, name);
    attribute->value = copy_string(builder, value);
    if (!attribute->name || !attribute->value) return no_memory_at(builder->reader, element->where);

    attribute->next = element->attributes;
    element->attributes = attribute;
    element->attribute_count++;
    return SKULK_OK;
}

skulk_status tree_set_text(tree_builder *builder, tree_element *element, const char *text, size_t length) {
    const char *copy = length > 0 ? arena_copy_text(&builder->arena, text, length) : "";
    if (!copy) return no_memory_at(builder->reader, element->where);

    element->text = copy;
    return SKULK_OK;
}

bool element_is(const tree_element *element, const char *name) {
    return element && strcmp(element->name, name) == 0;
}

const tree_element *element_child(const tree_element *element, const char *name) {
    if (!element) return NULL;

    for (const tree_element *child = element->first_child; child; child = child->next)
        if (element_is(child, name)) return child;
    return NULL;
}

const char *element_attribute(const tree_element *element, const char *name) {
    if (!element) return NULL;

    for (const tree_attribute *attribute = element->attributes; attribute; attribute = attribute->next)
        if (strcmp(attribute->name, name) == 0) return attribute->value;
    return NULL;
}

const char *element_string(const tree_element *element, const char *name) {
    const char *value = element_attribute(element, name);
    return value ? value : "";
}

bool element_string_is(const tree_element *element, const char *name, const char *value) {
    return strcmp(element_string(element, name), value) == 0;
}

skulk_status element_number(const level_reader *reader, const tree_element *element, const char *name,
                            double *out) {
    const char *value = element_attribute(element, name);
    if (!value) return SKULK_OK;

    if (number_parse(value, strlen(value), out)) return SKULK_OK;
    return bad_data(reader, element->where,
                    "the %s's %s is \"%.40s\", and must be a finite number such as 1.5", element->name, name,
                    value);
}

skulk_status element_integer(const level_reader *reader, const tree_element *element, const char *name,
                             int64_t least, int64_t most, int64_t *out) {
    const char *value = element_attribute(element, name);
    if (!value) return SKULK_OK;

    bool is_integer = number_parse_integer(value, strlen(value), out);
    if (is_integer && *out >= least && *out <= most) return SKULK_OK;
    return bad_data(reader, element->where,
                    "the %s's %s is \"%.40s\", and must be a whole number from %" PRId64 " to %" PRId64,
                    element->name, name, value, least, most);
}

size_t element_size(const tree_element *element) {
    // The brackets, quotes and spaces around an element or an attribute.
    enum { MARKUP_SIZE = 4 };
    if (!element) return 0;

    size_t size = strlen(element->name) + strlen(element->text) + MARKUP_SIZE;
    for (const tree_attribute *attribute = element->attributes; attribute; attribute = attribute->next)
        size += strlen(attribute->name) + strlen(attribute->value) + MARKUP_SIZE;
    for (const tree_element *child = element->first_child; child; child = child->next)
        size += element_size(child);
    return size;
}

bool text_is_true(const char *value) { return text_same_any_case(value, "true") || strcmp(value, "1") == 0; }
