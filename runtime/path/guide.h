// What is worked out ahead of time for a mesh that never changes: a hub table, or landmarks. Either gives
// lower bounds on distance (bound.h), and a table answers whole queries too.
//
// A guide is built a slice at a time. What it comes to, and whether it is refused as too large, depends on
// the mesh and the prices alone, and not on the slicing. It shares nothing but the mesh, so two guides can be
// built on two threads.
#ifndef SKULK_PATH_GUIDE_H
#define SKULK_PATH_GUIDE_H

#include "path/hub_builder.h"
#include "path/hub_storage.h"
#include "path/landmarks.h"

/// Whether a mesh gets a table in a moment.
static inline bool mesh_is_small(const nav_mesh *mesh) {
    return mesh->nodes.items[MESH_ROOT].sides <= 1 << 14;
}

typedef enum guide_kind {
    GUIDE_TABLE,         ///< At the mesh's prices, and the asker's.
    GUIDE_RELAXED_TABLE, ///< At the relaxed prices.
    GUIDE_LANDMARKS      ///< At the relaxed prices.
} guide_kind;

typedef enum guide_stage {
    GUIDE_ESTIMATING_SIZE,
    GUIDE_NUMBERING_NODES,
    GUIDE_FINDING_ARCS,
    GUIDE_MAKING_ROOM_FOR_VIEWS,
    GUIDE_FILING_VIEWS,
    GUIDE_FINDING_CHAINS,
    GUIDE_LABELLING,
    GUIDE_MEASURING_ANCHORS,
    GUIDE_READY,
    GUIDE_REFUSED ///< It would be too large.
} guide_stage;

/// A place's distance to a hub or a landmark, in lattice units at cost 1.
typedef struct hub_distance {
    uint32_t hub;
    float distance;
} hub_distance;

typedef ARRAY(hub_distance) hub_distance_array;

typedef struct guide {
    guide_kind kind;
    guide_stage stage;
    /// A new guide may get the address of one that has been freed. If it is for another mesh, its owner gives
    /// it another generation, so that no cache takes it for the old one.
    uint64_t generation;

    graph graph;
    hub_table table;
    landmarks landmarks;

    /// A table's labels serve only paths that are tangent to their node. So one node of each chain, its
    /// anchor, also has its distances to the hubs by way of any direction. With landmarks every node is an
    /// anchor.
    hub_distance_array distances;
    index_array first_distance[2]; ///< For each side and node, and then where the last one's end.
    index_array node_slots;        ///< A hash table of the corners and gates, by where they lie.

    int64_t work_for_labels; ///< What the building had taken when the table got its labels.

    // These serve only the building.
    uint32_t cursor;
    face_cursor faces;
    path_scratch scratch; ///< Its `work` is all that the building has taken.
    arc_list arcs;
    node_view_array unfiled_views;
    index_array unfiled_faces;
    hub_builder *hub_builder;
    hub_ways ways;
    index_array hub_nodes; ///< By rank. It is filled before any anchor is measured.
    uint32_t listed_count; ///< Of the nodes that have been looked at for that.
} guide;

/// A guide on which no work has been done. The mesh must outlive it, and stay as it is. NULL if memory runs
/// out.
guide *guide_create(const nav_mesh *mesh, guide_kind kind, const nav_price *prices, uint32_t price_count);
/// Accepts NULL.
void guide_destroy(guide *guide);

/// Builds for about `work` nanoseconds, or until it is ready or refused. False if memory runs out, and then
/// the guide can only be destroyed.
bool guide_build(guide *guide, int64_t work);
/// The same, but it stops once a table has its labels.
bool guide_build_labels(guide *guide, int64_t work);

/// The first and the last step of a stage may pass over the whole mesh. This is charged between two stages,
/// so that a slice seldom has much else to do besides such a step.
static inline int64_t guide_work_between_stages(const nav_mesh *mesh) {
    const int64_t work_per_side = 30;
    return work_per_side * mesh->nodes.items[MESH_ROOT].sides;
}

/// Builds the whole of a new table, with stored labels in place of the longest stage. If they do not fit, the
/// table is left unfinished. If memory runs out, it can only be destroyed.
stored_table guide_build_from_stored(guide *guide, reader labels);

/// From 0 to 1, which it is once the guide is ready or refused.
double guide_progress(const guide *guide);

static inline bool guide_is_ready(const guide *guide) { return guide && guide->stage == GUIDE_READY; }
static inline bool guide_is_refused(const guide *guide) { return guide && guide->stage == GUIDE_REFUSED; }

/// Whether a table answers whole queries. It does so a while before it gives bounds. Accepts NULL.
static inline bool guide_has_labels(const guide *table) {
    return table && (table->stage == GUIDE_MEASURING_ANCHORS || table->stage == GUIDE_READY);
}

// The rest is for a guide that is ready.

/// The corner or gate at a lattice point. On stacked floors, `height` says which floor is meant. NONE if
/// there is none, or if there are two, on the two sides of a gap of no width.
uint32_t guide_find_node(const guide *guide, ipoint at, double height);

/// A node's anchor. `*offset` becomes the cost of walking there, in lattice units.
uint32_t guide_anchor_of(const guide *guide, uint32_t id, double *offset);

/// An anchor's part of `distances`. `side` is HUB_OUTBOUND or HUB_INBOUND.
range guide_anchor_distances(const guide *guide, uint32_t anchor, uint32_t side);

/// Appends the same for any point of the mesh. `ways` is scratch. If `most_work` is not 0, it gives up and
/// returns false rather than take much more than that. It also gives up where memory runs out, and with
/// landmarks on a point that has two sides.
bool guide_measure(guide *guide, path_scratch *scratch, hub_ways *ways, const point_sides *sides,
                   uint32_t side, int64_t most_work, hub_distance_array *out);

#endif
