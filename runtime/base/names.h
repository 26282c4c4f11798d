// Interned names. Their ids count up from 0, and are reused once nobody holds them, so no result may depend
// on an id's value. A zeroed table with its `memory` set is empty.
#ifndef SKULK_BASE_NAMES_H
#define SKULK_BASE_NAMES_H

#include "base/array.h"

enum { NAME_MOST_BYTES = 255 };

typedef struct name_entry {
    char *text;
    uint32_t hash;
    uint32_t holders; ///< NONE once pinned.
    uint32_t next;    ///< One more than the next id in its bucket, or among the free ones; 0 at the end.
} name_entry;

typedef struct name_table {
    const skulk_allocator *memory;
    ARRAY(name_entry) entries;
    uint32_t *buckets;
    uint32_t bucket_count, first_free, pinned;
} name_table;

/// NONE if nobody holds `text`.
uint32_t names_find(const name_table *names, const char *text);
/// Checks `text` and holds it until names_release. `what` says whose name it is, in messages.
skulk_status names_hold(name_table *names, const char *text, const char *what, uint32_t *out,
                        skulk_error *error);
/// The same for good, so that the text can be handed to the host.
skulk_status names_pin(name_table *names, const char *text, const char *what, uint32_t *out,
                       skulk_error *error);
/// These two do nothing with NONE.
void names_retain(name_table *names, uint32_t name);
void names_release(name_table *names, uint32_t name);
void names_free(name_table *names);

/// NULL for NONE.
static inline const char *names_text(const name_table *names, uint32_t name) {
    return name == NONE ? NULL : names->entries.items[name].text;
}

#endif
