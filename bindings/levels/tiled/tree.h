// A file of Tiled's as a tree of elements. JSON is put into the shape of the XML, so one reader serves both.
#ifndef SKULK_LEVELS_TREE_H
#define SKULK_LEVELS_TREE_H

#include "levels/reader.h"
#include "levels/tiled/arena.h"

// These stand in docs/limits.md.
enum { TREE_MAX_DEPTH = 128, TREE_MAX_ITEMS = 1 << 23, TREE_MAX_ATTRIBUTES = 256 };

typedef struct attribute {
    const char *name, *value;
    const struct attribute *next;
} attribute;

typedef struct element {
    const char *name;
    place where;
    const attribute *attributes;
    const char *text; ///< Of tile data and of properties; else "".
    struct element *first, *last, *next;
    uint32_t attribute_count, child_count;
} element;

/// The trees of all files of one map.
typedef struct forest {
    const reader *reading;
    arena memory;
    size_t items; ///< Elements and attributes.
} forest;

/// Gives the root of `file`, which must be called `root_name`. The tree does not point into the file's text.
skulk_status tree_parse(forest *trees, source_file file, const char *root_name, const element **out);

/// What tree_parse hands to the parser of a format.
typedef struct tree_source {
    place start; ///< Of the text, which begins at the file's first < or {.
    const char *text;
    size_t size;
    const char *encoding; ///< NULL unless a byte order mark settles it.
    const char *root_name;
} tree_source;

skulk_status tree_from_xml(forest *trees, tree_source source, const element **out);
skulk_status tree_from_json(forest *trees, tree_source source, const element **out);

/// `parent` is NULL for a root.
skulk_status tree_add_element(forest *trees, element *parent, const char *name, place where, element **out);
skulk_status tree_add_attribute(forest *trees, element *owner, const char *name, const char *value);

bool element_is(const element *node, const char *name);
/// These two give NULL if there is no such thing, or `node` is NULL.
const element *element_child(const element *node, const char *name);
const char *element_value(const element *node, const char *name);
/// "" if there is none.
const char *element_text(const element *node, const char *name);

/// About how many bytes `node` and all in it take when written out; 0 for NULL.
size_t element_size(const element *node);

/// Each leaves `out` as it is where `node` is NULL or has no such attribute.
skulk_status element_number(const reader *reading, const element *node, const char *name, double *out);
skulk_status element_integer(const reader *reading, const element *node, const char *name, int64_t least,
                             int64_t most, int64_t *out);

/// Whether an attribute's or a property's value says yes.
bool value_is_true(const char *value);

#endif
