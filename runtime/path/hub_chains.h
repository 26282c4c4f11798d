// Groups the nodes of a hub table into chains.
#ifndef SKULK_PATH_HUB_CHAINS_H
#define SKULK_PATH_HUB_CHAINS_H

#include "path/full_graph.h"
#include "path/hub_table.h"

/// Gives a table its nodes, with no runs yet, and says whether it is directed. False if memory runs out.
bool hub_table_find_chains(hub_table *table, const graph *graph, const arc_list *arcs);

static inline uint32_t hub_table_side_count(const hub_table *table) { return table->is_directed ? 2 : 1; }

/// `chain` is the id of its first node.
static inline uint32_t hub_chain_length(const hub_table *table, uint32_t chain) {
    return table->nodes.items[chain].ahead[HUB_WITH_WALLS] + 1U;
}

/// Makes the labels that are appended next a run of a chain's.
void hub_table_begin_run(hub_table *table, uint32_t chain, uint32_t side, uint32_t direction);

#endif
