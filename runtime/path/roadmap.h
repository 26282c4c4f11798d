// A graph together with all that queries have learnt about it, kept in step with a mesh and prices that may
// change. Everything in it is a cache: a new roadmap gives the same answers.
#ifndef SKULK_PATH_ROADMAP_H
#define SKULK_PATH_ROADMAP_H

#include "path/components.h"
#include "path/search.h"

enum { MOST_CHANGED_BOXES = 32 };

/// Boxes that cover where a mesh has changed. A zeroed one is empty.
typedef struct changed_boxes {
    ibox boxes[MOST_CHANGED_BOXES];
    uint32_t count;
} changed_boxes;

/// This always has room: when the list is full, its last box grows.
void changed_boxes_add(changed_boxes *changes, ibox box);
bool changed_boxes_meet(const changed_boxes *changes, ibox box);

typedef enum density_verdict { DENSITY_UNKNOWN, DENSITY_SPARSE, DENSITY_DENSE } density_verdict;
typedef enum openness_verdict { OPENNESS_UNKNOWN, OPENNESS_WALLED, OPENNESS_WIDE } openness_verdict;

typedef struct roadmap {
    graph graph;
    search_caches caches;
    components components;
    density_verdict density;
    openness_verdict openness;

    /// For a mesh that may change: a table that searches pay for while it does not. Any change drops it.
    guide *table;
    hub_query table_query;
    uint64_t quiet_steps;   ///< Of the searches since the last change.
    uint32_t wasted_tables; ///< How many in a row were dropped before they were ready.

    uint64_t cost_version; ///< Of the mesh's `name_costs`, when the prices were resolved.
    changed_boxes changes; ///< Its owner adds every box of the mesh that is rebuilt.
    bool is_stale;         ///< All must be forgotten before the next query.
    uint32_t change_count;
    index_array last_change; ///< For each face, the count when a change last touched it.
} roadmap;

/// The mesh must outlive it. NULL if memory runs out.
roadmap *roadmap_create(const nav_mesh *mesh, const nav_price *prices, uint32_t price_count,
                        bool mesh_may_change);
/// Accepts NULL.
void roadmap_destroy(roadmap *roadmap);

/// Forgets what changes have spoilt. Call it before each query. `cost_version` is above 0, and differs
/// whenever the mesh's `name_costs` do. False if memory runs out; a later call tries again.
bool roadmap_update(roadmap *roadmap, uint64_t cost_version);

/// Whether the graph is dense. False if memory runs out, which `scratch` then says.
bool roadmap_is_dense(roadmap *roadmap, path_scratch *scratch);

/// The same for graph_is_wide_open.
bool roadmap_is_wide_open(roadmap *roadmap, path_scratch *scratch);

/// Points a roadmap at a copy of its mesh.
void roadmap_move_to(roadmap *roadmap, const nav_mesh *copy);

/// Gives back the memory of the arcs, if that has grown too large to keep between queries.
void roadmap_trim(roadmap *roadmap);

#endif
