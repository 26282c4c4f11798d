// From the text of a file, in XML or in JSON, to its tree.
#ifndef SKULK_LEVELS_PARSE_H
#define SKULK_LEVELS_PARSE_H

#include "levels/tiled/tree.h"

/// Gives the root of `file`, which must be called `root_name`. The tree borrows the file's path, but not its
/// text. Fails with SKULK_UNSUPPORTED if the build lacks the library for the file's syntax.
skulk_status parse_file(tree_builder *builder, source_file file, const char *root_name,
                        const tree_element **out);

/// What parse_file hands to the parser of one syntax.
typedef struct parse_input {
    const char *text; ///< It begins at the file's first < or {, or else at a byte order mark of UTF-16.
    size_t size;
    location start;       ///< Where the text begins.
    const char *encoding; ///< NULL unless a byte order mark settles it.
    const char *root_name;
} parse_input;

/// These two are as parse_file, once the syntax is known.
skulk_status parse_xml(tree_builder *builder, parse_input input, const tree_element **out);
skulk_status parse_json(tree_builder *builder, parse_input input, const tree_element **out);

#endif
