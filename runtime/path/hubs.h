// A table that answers queries without a search. Each node has labels: its distances to a few hubs, chosen so
// that any two nodes share a hub on the shortest path between them (pruned landmark labelling: Akiba, Iwata
// and Yoshida, 2013). A graph that is asked often builds its table a slice at a time, and drops it on any
// change.
#ifndef SKULK_PATH_HUBS_H
#define SKULK_PATH_HUBS_H

#include "path/search.h"

/// In faces.
enum { SMALL_MESH = 4096 };
enum { LABEL_AT_HUB = UINT16_MAX, LABEL_BY_LINK = UINT16_MAX - 1 };

typedef struct label {
    uint64_t weight;
    uint32_t hub;     ///< By rank.
    uint16_t step;    ///< Which of the node's arcs leads to the hub, or one of the two above.
    uint16_t leaving; ///< That arc's heading. A finished table has each node's labels sorted by it.
} label;

typedef ARRAY(label) label_array;

typedef enum table_stage {
    TABLE_FINDING_ARCS,
    TABLE_FILING,
    TABLE_RANKING,
    TABLE_LABELLING,
    TABLE_PACKING,
    TABLE_READY,
    TABLE_REFUSED ///< It would be too large.
} table_stage;

/// The ways to the hubs, or those from them.
typedef struct label_side {
    label_array *growing; ///< For each node, until it is packed.
    label *packed;
    /// Where each node's labels start in `packed`, and where the last end. Its own comes first.
    uint32_t *first;
    uint32_t count;
} label_side;

/// A node, in a search from a hub.
typedef struct hub_visit {
    uint64_t weight;
    uint32_t parent; ///< Perhaps with BY_LINK.
    uint16_t onward;
} hub_visit;

struct hub_table {
    const skulk_allocator *memory;
    table_stage stage;
    uint32_t cursor;                 ///< How far the stage has come.
    int64_t given;                   ///< The work that it has been given in all.
    int64_t credit;                  ///< The work that may yet be done.
    uint32_t node_count, side_count; ///< With no one-way link, one side serves for both.
    label_side sides[2];
    sighting_array unfiled;
    sighting *sightings; ///< Sorted by face.
    uint32_t *first_sighting;
    bool *is_listed; ///< For each face. In a large mesh, small faces have no sightings kept.
    /// For each rank, the weight from the last goal, or from the hub being built; else FAR.
    uint64_t *to_hub;
    mesh_point goal;
    arc_array from_goal;
    uint32_t *last_arc; ///< For each rank, the one of `from_goal` that leads there.
    index_array noted;  ///< The ranks that are not FAR.

    sort_item *ranking; ///< With room to sort.
    hub_visit *visits;
    uint32_t *below;
    index_array touched, settled;
    sort_array open;
};

/// Does up to about `work` more of the building. False if memory runs out.
bool hub_table_build(graph *ways, uint64_t work);
/// Builds in proportion to the steps that a plain search has just taken.
void hub_table_earn(graph *ways, uint32_t steps);
/// Takes NULL.
void hub_table_destroy(hub_table *table);

static inline bool hub_table_is_ready(const hub_table *table) { return table->stage == TABLE_READY; }

/// Does what search_run would, with the root as the goal.
void hub_table_search(graph *ways, search *query);

#endif
