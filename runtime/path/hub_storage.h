// The labels of a hub table as bytes, for a baked level. All else in a table is quickly found again.
#ifndef SKULK_PATH_HUB_STORAGE_H
#define SKULK_PATH_HUB_STORAGE_H

#include "base/bytes.h"
#include "path/hub_chains.h"

void hub_table_write(const hub_table *table, writer *out);

typedef enum stored_table {
    STORED_TABLE_FITS,
    STORED_TABLE_DOES_NOT_FIT,
    STORED_TABLE_NO_MEMORY
} stored_table;

/// Gives labels to a table that has only its chains. The bytes are not trusted: they fit only if every label
/// leads to its hub by real arcs and links, and has their weight. Otherwise the table is left with no labels.
stored_table hub_table_read(hub_table *table, const graph *graph, const arc_list *arcs, reader in);

#endif
