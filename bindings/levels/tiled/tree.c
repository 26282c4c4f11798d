#include "levels/tiled/tree.h"

#include "levels/scan.h"
#include "platform/number.h"
#include "platform/text.h"

#include <inttypes.h>
#include <string.h>

enum { ARENA_BLOCK = 16 << 10 };

typedef struct arena_block {
    struct arena_block *next;
    double room[];
} arena_block;

void *arena_take(arena *memory, size_t count, size_t item_size) {
    if (count > PTRDIFF_MAX / 2 / item_size) return NULL;
    size_t size = (count * item_size / sizeof(double) + 1) * sizeof(double);
    if (size > memory->left) {
        bool alone = size > ARENA_BLOCK / 4;
        arena_block *block = heap_take(memory->heap, sizeof *block + (alone ? size : ARENA_BLOCK), 1);
        if (!block) return NULL;
        block->next = memory->blocks;
        memory->blocks = block;
        if (alone) return block->room;
        memory->free = (char *)block->room;
        memory->left = ARENA_BLOCK;
    }
    memory->free += size;
    memory->left -= size;
    return memory->free - size;
}

const char *arena_copy_text(arena *memory, const char *text, size_t length) {
    char *copy = arena_take(memory, length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

void arena_free(arena *memory) {
    for (arena_block *block = memory->blocks, *next; block; block = next) {
        next = block->next;
        heap_free(memory->heap, block);
    }
    *memory = (arena){.heap = memory->heap};
}

skulk_status tree_parse(forest *trees, source_file file, const char *root_name, const element **out) {
    scanner scan;
    // Expat reads UTF-16 itself.
    if (file.size >= 2 && (memcmp(file.text, "\xFF\xFE<", file.size > 2 ? 3 : 2) == 0 ||
                           (file.size > 3 && memcmp(file.text, "\xFE\xFF\0<", 4) == 0)))
        return tree_from_xml(trees, file, root_name, out);
    TRY(scan_begin(&scan, trees->reading, file));
    word first = scan_word(&scan);
    if (first.length == 0) return bad_data(trees->reading, scan.where, "the file is empty");
    file.size = (size_t)(scan.end - file.text);
    if (first.text[0] == '<') return tree_from_xml(trees, file, root_name, out);
    if (first.text[0] == '{') return tree_from_json(trees, file, root_name, out);
    return bad_data(trees->reading, scan.where, "found \"%.*s\" where a Tiled %s starts with < or {",
                    WORD_SHOWN(first), root_name);
}

// Members are found by walking a list, so those that are looked for again and again must be few.
static skulk_status count_item(forest *trees, element *owner, bool is_attribute, place where) {
    if (++trees->items > TREE_MAX_ITEMS)
        return fail_at(trees->reading, where, SKULK_LIMIT, "past the limit of %d elements and attributes",
                       TREE_MAX_ITEMS);
    if (owner && ++owner->members > TREE_MAX_MEMBERS &&
        (is_attribute || element_is(owner, "properties") || element_is(owner, "object") ||
         element_is(owner, "property") || element_is(owner, "tile")))
        return fail_at(trees->reading, where, SKULK_LIMIT, "past the limit of %d members in one %s",
                       TREE_MAX_MEMBERS, owner->name);
    return SKULK_OK;
}

skulk_status tree_add_element(forest *trees, element *parent, const char *name, place where, element **out) {
    TRY(count_item(trees, parent, false, where));
    element *node = arena_take(&trees->memory, 1, sizeof *node);
    name = arena_copy_text(&trees->memory, name, strlen(name));
    if (!node || !name) return no_memory_at(trees->reading, where);
    *node = (element){.name = name, .where = where, .text = ""};
    if (parent) {
        *(parent->last ? &parent->last->next : &parent->first) = node;
        parent->last = node;
    }
    *out = node;
    return SKULK_OK;
}

skulk_status tree_add_attribute(forest *trees, element *owner, const char *name, const char *value) {
    TRY(count_item(trees, owner, true, owner->where));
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
