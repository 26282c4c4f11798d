// Interned names, counted by reference. Their ids count up from 0, and are reused once nobody holds them, so
// no result may depend on an id's value.
#ifndef SKULK_BASE_NAMES_H
#define SKULK_BASE_NAMES_H

#include "base/array.h"

enum { NAME_MOST_BYTES = 255 };

/// Entries are chained by links. A link is an id plus one, so that 0 can end a chain.
typedef struct name_entry {
    char *text; ///< NULL while the id is free.
    uint32_t hash;
    uint32_t holders; ///< NONE once the name is pinned.
    uint32_t next;    ///< The link to the next entry of its bucket, or to the next free one.
} name_entry;

/// A zeroed table with its `memory` set is empty.
typedef struct name_table {
    const skulk_allocator *memory;
    ARRAY(name_entry) entries; ///< By id.
    uint32_t *buckets;         ///< The link to the first entry of each.
    uint32_t bucket_count;     ///< A power of two, or 0.
    uint32_t first_free;       ///< The link to the first free entry.
    uint32_t pinned;           ///< How many names are pinned.
} name_table;

/// The id of `text`, or NONE if nobody holds it.
uint32_t names_find(const name_table *names, const char *text);

/// Gives the id of `text`, and holds it until names_release. Fails if the text is NULL, empty or too long, or
/// if memory runs out. `what` says whose name it is, in messages.
skulk_status names_hold(name_table *names, const char *text, const char *what, uint32_t *out,
                        skulk_error *error);

/// As names_hold, but for the life of the table, so that the text can be handed to the host. It also fails
/// with SKULK_LIMIT once too many names are pinned.
skulk_status names_pin(name_table *names, const char *text, const char *what, uint32_t *out,
                       skulk_error *error);

/// Keeps a name that is held for the life of the table, without counting it among the pinned ones. It does
/// nothing with NONE.
void names_keep(name_table *names, uint32_t name);

/// Adds a hold on a name that is held already. It does nothing with NONE.
void names_retain(name_table *names, uint32_t name);

/// Gives up one hold, and frees the name with its last. It does nothing with NONE.
void names_release(name_table *names, uint32_t name);

/// Frees every name, held or not, and leaves the table empty.
void names_free(name_table *names);

/// The text of a name, which lasts as long as the name is held. NULL for NONE.
static inline const char *names_text(const name_table *names, uint32_t name) {
    if (name == NONE) return NULL;

    const name_entry *entry = &array_at(&names->entries, name);
    ASSERT(entry->holders > 0);
    return entry->text;
}

#endif
