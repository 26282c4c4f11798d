// Walked distances from one point to all that lie within some distance of it, for a disc of any radius.
//
// The field is a search with no goal, which spreads from corner to corner, the nearest first. It notes which
// corners see each face, so the distance to any point takes only the last straight leg. It can be spread a
// little at a time. Distances are exact, and in the level's units. They are lengths and not costs: an area or
// a link counts only if it is barred.
#ifndef SKULK_PLANNER_DISTANCE_FIELD_H
#define SKULK_PLANNER_DISTANCE_FIELD_H

#include "planner/search.h"

typedef struct distance_query {
    vec3 from; ///< The nearest place where the disc fits is meant.
    double radius;
    double furthest;
    const nav_price *prices; ///< They must last while the field is in use.
    uint32_t price_count;

    /// Unless this is NULL, the field holds the costs of ways to `from`, which may break these obstacles.
    /// Only goal_tree.h reads such a one.
    const obstacle_tree *breakables;
} distance_query;

/// A settled node of the search that sees a face.
typedef struct face_view {
    uint32_t node;
    uint32_t earlier; ///< The view of the same face before this one, or NONE.
} face_view;

typedef struct viewed_face {
    uint32_t face;
    uint32_t last_view;
    uint32_t first_node; ///< The first that saw it.
} viewed_face;

/// A zeroed one is ready for distance_field_start. It must not move while it is in use.
typedef struct distance_field {
    plan_query query;
    search_space space;
    exploration exploration;
    disc_search search;

    nav_spot start; ///< Its face is NONE if the disc fits nowhere, and then the field is empty.
    bool is_done;

    ARRAY(viewed_face) faces; ///< In the order in which they came into view.
    ARRAY(face_view) views;
    /// For each face of the mesh, where it may be in `faces`. An entry counts only if that has the face.
    index_array by_face;
} distance_field;

// All that return a bool return false if memory runs out. The field must then be started again.

/// `mesh` is of radius 0. It must not change while the field is in use.
bool distance_field_start(distance_field *field, const skulk_allocator *memory, const nav_mesh *mesh,
                          const distance_query *query);

/// Spreads the field until it covers `distance`, or its work in all has come to `most_work`.
bool distance_field_spread(distance_field *field, double distance, uint64_t most_work);

/// Distances up to this are final. It is infinite once the field is done.
double distance_field_covered(const distance_field *field);

/// In the planner's units, since the field was started. It depends on no cache.
static inline uint64_t distance_field_work(const distance_field *field) { return field->space.work; }

/// NULL if the face has not come into view.
const viewed_face *distance_field_views_of(const distance_field *field, uint32_t face);

/// The least that a way could cost, in lattice units, if it bends at a settled node and goes straight from
/// there to `point`.
double distance_field_least_cost_by(const distance_field *field, uint32_t id, ipoint point);

/// A way to a point.
typedef struct field_way {
    double distance; ///< Infinite if there is no way, or only one that is too long.
    uint32_t link;   ///< The last link that it crosses, or NONE.
} field_way;

/// The shortest way to a point where the disc fits. Beyond what the field covers, there may be a shorter one.
bool distance_field_way_to(distance_field *field, mesh_point point, field_way *out);

/// The length of that way, for any point. If the disc does not fit there, the way ends at the nearest place
/// that it does, provided that is within two radii; the rest counts as a straight line.
bool distance_field_at(distance_field *field, vec3 point, double *distance);

void distance_field_free(distance_field *field, const skulk_allocator *memory);

#endif
