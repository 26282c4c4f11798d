// Records that only a few agents have, kept beside the agents so that the others pay nothing for them.
#ifndef SKULK_BRAIN_SIDE_TABLE_H
#define SKULK_BRAIN_SIDE_TABLE_H

#include "base/array.h"

typedef struct side_entry {
    uint32_t slot; ///< The agent's.
    void *record;  ///< It never moves.
} side_entry;

/// By rising slot, so the order of a walk over it does not depend on history. A zeroed one is empty.
typedef ARRAY(side_entry) side_table;

/// NULL if the agent in `slot` has no record.
void *side_table_find(const side_table *table, uint32_t slot);

/// Finds the record, or adds a zeroed one of `size` bytes. NULL if memory runs out.
void *side_table_obtain(const skulk_allocator *memory, side_table *table, uint32_t slot, size_t size);

/// Frees the record, if there is one.
void side_table_remove(const skulk_allocator *memory, side_table *table, uint32_t slot);

/// Frees every record, and leaves the table empty.
void side_table_free(const skulk_allocator *memory, side_table *table);

#endif
