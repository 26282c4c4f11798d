// A file of Tiled's as a tree of elements. JSON is put into the shape of the XML, so one reader serves both.
#ifndef SKULK_LEVELS_TREE_H
#define SKULK_LEVELS_TREE_H

#include "base/arena.h"
#include "levels/reader.h"

// These limits are listed in docs/limits.md.
enum { TREE_MAX_DEPTH = 128, TREE_MAX_ITEMS = 1 << 23, TREE_MAX_ATTRIBUTES = 256 };

/// The characters that XML and JSON take as white space.
#define WHITESPACE " \t\r\n"

typedef struct tree_attribute {
    const char *name;
    const char *value;
    const struct tree_attribute *next;
} tree_attribute;

typedef struct tree_element {
    const char *name;
    location where;
    const char *text; ///< It is "" but for tile data and properties.

    const tree_attribute *attributes;
    struct tree_element *first_child;
    struct tree_element *last_child;
    struct tree_element *next; ///< The next child of its parent.
    uint32_t attribute_count;
    uint32_t child_count;
} tree_element;

/// Builds the trees of all of one map's files. They last until its arena is freed.
typedef struct tree_builder {
    const level_reader *reader;
    arena arena;
    size_t item_count; ///< Of elements and attributes.
} tree_builder;

// The calls that build copy their strings. They fail with SKULK_LIMIT or SKULK_NO_MEMORY.

/// Adds an element as the last child of `parent`, which is NULL for a root.
skulk_status tree_add_element(tree_builder *builder, tree_element *parent, const char *name, location where,
                              tree_element **out);

/// Adds an attribute, which hides any earlier one of its name.
skulk_status tree_add_attribute(tree_builder *builder, tree_element *element, const char *name,
                                const char *value);

/// Sets an element's text to `length` bytes.
skulk_status tree_set_text(tree_builder *builder, tree_element *element, const char *text, size_t length);

// The calls that read take a NULL element as one that has no name and holds nothing.

/// Whether the element has this name.
bool element_is(const tree_element *element, const char *name);

/// The first child of this name, or NULL.
const tree_element *element_child(const tree_element *element, const char *name);

/// The value of an attribute, or NULL if there is none.
const char *element_attribute(const tree_element *element, const char *name);

/// The value of an attribute, or "" if there is none.
const char *element_string(const tree_element *element, const char *name);

/// Whether an attribute has exactly this value.
bool element_string_is(const tree_element *element, const char *name, const char *value);

/// Reads an attribute as a finite number, or fails with SKULK_BAD_DATA. If there is no such attribute, `out`
/// stays as it is.
skulk_status element_number(const level_reader *reader, const tree_element *element, const char *name,
                            double *out);

/// The same for a whole number from `least` to `most`.
skulk_status element_integer(const level_reader *reader, const tree_element *element, const char *name,
                             int64_t least, int64_t most, int64_t *out);

/// About how many bytes the element and all in it take when written out.
size_t element_size(const tree_element *element);

/// Whether the value of an attribute or a property says yes.
bool text_is_true(const char *value);

#endif
