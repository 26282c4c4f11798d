// The host's `ignore_layers`, with a note of which names a file has had, so that a misspelt one gets a
// warning.
#ifndef SKULK_LEVELS_IGNORE_LIST_H
#define SKULK_LEVELS_IGNORE_LIST_H

#include "levels/reader.h"

/// It starts zeroed.
typedef struct ignore_list {
    uint64_t used; ///< A bit for each of the first names. Any further ones get no warning.
} ignore_list;

/// As reader_ignores.
bool ignore_list_has(ignore_list *list, const level_reader *reader, const char *name);

/// `things` is what the names could have stood for, such as "node".
void ignore_list_warn_of_unused(ignore_list list, const level_reader *reader, const char *path,
                                const char *things);

#endif
