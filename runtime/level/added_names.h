// The names of areas and links that edits have brought into a level. Prices refer to a name by its number, so
// a name stays when its edit goes.
#ifndef SKULK_LEVEL_ADDED_NAMES_H
#define SKULK_LEVEL_ADDED_NAMES_H

#include "base/array.h"

enum { MOST_ADDED_NAMES = 1 << 16 };

/// A zeroed one is empty.
typedef struct added_names {
    ARRAY(char *) texts;
    index_array slots; ///< A hash table of indices into `texts`.
} added_names;

/// The index of a name, or NONE.
uint32_t added_names_find(const added_names *names, const char *name);

/// Appends a copy of a name that is not there yet. False if memory runs out.
bool added_names_push(const skulk_allocator *memory, added_names *names, const char *name);

/// Drops all but the first `count`.
void added_names_truncate(const skulk_allocator *memory, added_names *names, uint32_t count);

void added_names_free(const skulk_allocator *memory, added_names *names);

#endif
