// The pivots that one search has met. A pivot is a place where a path can bend: a corner that juts into the
// floor, a point where the cost changes, the end of a link, or an end of the path. They are found as they
// come into view.
#ifndef SKULK_PLANNER_PIVOTS_H
#define SKULK_PLANNER_PIVOTS_H

#include "planner/space.h"

/// Points that a path can go round each disc of the space by.
enum { PIVOTS_ROUND_DISC = 8 };

typedef struct pivot_vertex {
    mesh_point place; ///< Its face is UNPLACED until it is needed, and NONE if the disc cannot be there.
    double edge_cost; ///< Of the walk to the next vertex. Below zero until it is needed.
    double estimate;  ///< Of the cost from here to the goal. Below zero until it is needed.
} pivot_vertex;

#define UNPLACED (NONE - 1)

typedef struct pivot {
    mesh_point centre; ///< Its face is NONE if no path can use it.
    uint32_t key;      ///< What it is found by again, or NONE.
    uint32_t link_end; ///< NONE if it is not the end of a link.

    /// A path goes round a corner one way or the other, and can leave any other pivot in any direction.
    bool is_corner;
    bool is_wound;  ///< The floor winds more than a whole turn round it, as round the post of a stair.
    ipoint in, out; ///< The directions of a corner's walls, which have the floor on their left.
    vec2 in_unit, out_unit;
    double radius; ///< Of the circle that a path keeps out of.

    /// Its polygon, in the direction of its walls, or its centre alone. The count is 0 until it is needed.
    range vertices;
    /// The pivots at breakable obstacles in one face follow each other. The first has a key, and this count.
    uint32_t run_count;

    // For the search.
    uint32_t last_scan;    ///< The number of the scan that last saw it.
    uint32_t last_settled; ///< The latest of its settled nodes.
} pivot;

/// A zeroed one is empty.
typedef struct pivot_set {
    ARRAY(pivot) pivots;
    ARRAY(pivot_vertex) vertices;
    /// For each key, where its pivot may be. An entry counts only if that pivot has the key, so the set can
    /// be emptied without touching this.
    index_array by_key;
} pivot_set;

/// Empties the set, and makes it ready for a mesh. False if memory runs out.
bool pivots_reset(pivot_set *set, const skulk_allocator *memory, const nav_mesh *mesh);
void pivots_free(pivot_set *set, const skulk_allocator *memory);

// Each of these gives a pivot's index in `out`, and returns false if memory runs out. They may move `pivots`.

/// The pivot at the start of an edge, or NONE if no path would bend there.
bool pivots_at_vertex(pivot_set *set, search_space *space, uint32_t edge, uint32_t *out);
/// The pivot at a link's end, moved to where the disc fits; NONE if there is no such place.
bool pivots_at_link_end(pivot_set *set, search_space *space, uint32_t end, uint32_t *out);
/// One of the pivots round a disc of the space, or NONE.
bool pivots_round_disc(pivot_set *set, search_space *space, uint32_t disc, uint32_t which, uint32_t *out);
/// The pivots at the corners of the space's breakable obstacles that lie in a face.
bool pivots_at_breakables(pivot_set *set, search_space *space, uint32_t face, range *out);
/// A new pivot for an end of the path.
bool pivots_add_point(pivot_set *set, search_space *space, mesh_point point, uint32_t *out);

/// False if no pivot round a disc can be in a face.
bool pivots_round_disc_may_be_in(const search_space *space, uint32_t disc, uint32_t face);

/// Gives a pivot its vertices, unless it has them. False if memory runs out. It may move `vertices`.
bool pivots_make_polygon(pivot_set *set, search_space *space, uint32_t id);

static inline pivot_vertex *pivots_polygon(const pivot_set *set, uint32_t id) {
    ASSERT(set->pivots.items[id].vertices.count > 0);
    return &set->vertices.items[set->pivots.items[id].vertices.first];
}

/// Where a vertex is on the mesh. Its face is NONE if the disc does not fit there, or may not go there.
mesh_point pivots_place_vertex(pivot_set *set, search_space *space, uint32_t id, int vertex);

/// What the walk along a pivot's polygon between two vertices costs; infinite if something is in the way.
double pivots_cost_round(pivot_set *set, search_space *space, uint32_t id, int from, int to);

/// Whether a point is so near a corner that it may lie inside its polygon.
static inline bool pivot_touches(const pivot *pivot, ipoint point) {
    return pivot->radius > 0 &&
           ipoint_distance(pivot->centre.at, point) < pivot->radius / DISC_CLEARANCE + ROUNDING;
}

#endif
