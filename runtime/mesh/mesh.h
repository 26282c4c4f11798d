// A mesh of convex faces. Its box is halved again and again, down to leaves with few corners; each leaf is
// meshed alone, from the strokes in it, and then stitched to its neighbours. So a change rebuilds only the
// leaves that it touches, and a mesh depends on its level, radius and obstacles, never on their history.
// Indices do depend on history: nothing may be decided by their order.
#ifndef SKULK_MESH_MESH_H
#define SKULK_MESH_MESH_H

#include "level/prepared.h"
#include "mesh/queries.h"

/// One side of a face, which is on its left.
typedef struct mesh_edge {
    ipoint at; ///< Where it starts.
    uint32_t next, previous;
    uint32_t twin;   ///< The same side, of the face beyond; or NONE.
    uint32_t across; ///< `twin`, if both faces are floor; else NONE.
    uint32_t face;
    bool on_seam;  ///< It lies on the border of its leaf.
    bool is_split; ///< It was cut from `previous`, to match the faces beyond a seam.
} mesh_edge;

/// Only a mesh of radius 0 has faces that are not floor. They are for eyes, and for drawing.
typedef enum face_kind { FACE_FLOOR, FACE_PIT, FACE_OBSTACLE, FACE_WALL, FACE_UNUSED } face_kind;

typedef struct mesh_face {
    ibox box;
    uint32_t edge;
    uint32_t next; ///< In its leaf.
    uint32_t surface, area;
    face_kind kind;
} mesh_face;

typedef struct mesh_node {
    ibox box;
    uint32_t low, high; ///< Children; NONE in a leaf.
    uint32_t faces;     ///< The first of a leaf's.
    /// A tile is a leaf of the bare level, and keeps its strokes. Obstacles may divide it further.
    bool is_tile;
    range strokes;
    double floor_area;       ///< Doubled. Always summed from its halves, so that history adds no rounding.
    uint32_t sides, borders; ///< How many its floor faces had before stitching, and how many are borders.
    int64_t excess;          ///< Of the work that it took; see budget.h.
} mesh_node;

/// An array whose unused items are chained, to be used again.
#define POOL(type)                \
    struct {                      \
        type *items;              \
        uint32_t count, capacity; \
        uint32_t unused;          \
    }

typedef struct graph graph;
enum { GRAPHS_PER_MESH = 6 };

struct nav_mesh {
    const prepared_level *level;
    const nav_mesh *base;     ///< The mesh of radius 0.
    const double *name_costs; ///< From nav_set_cost; below zero where the level's own cost holds.
    double radius;
    int32_t lattice_radius; ///< The radius in lattice units.
    uint32_t users;
    uint64_t last_used;
    POOL(mesh_edge) edges;
    POOL(mesh_face) faces;
    POOL(mesh_node) nodes; ///< The first is the root.
    uint32_t seam_count;   ///< Of edges that are on a seam, and not split.
    int64_t spare_work;    ///< The most excess that its leaves may have.
    stroke_array strokes;
    channel_array channels;
    index_array band_surfaces;
    graph *graphs[GRAPHS_PER_MESH]; ///< What searches have learnt, the latest used first.
};

typedef struct obstacle {
    ibox box;
    uint64_t id;
    vec3 *points;
    uint32_t point_count;
    ipoint_array outline;
    channel shape;
} obstacle;

typedef ARRAY(obstacle) obstacle_array;

/// A point of a mesh, on the lattice. The face holds it, perhaps on its border.
typedef struct mesh_point {
    ipoint at;
    uint32_t face;
} mesh_point;

static inline ipoint edge_end(const nav_mesh *mesh, uint32_t e) {
    return mesh->edges.items[mesh->edges.items[e].next].at;
}

/// Whether an edge inside a leaf is where the floor, or an area of it, ends.
static inline bool is_border(const nav_mesh *mesh, uint32_t e) {
    const mesh_edge *edges = mesh->edges.items, *edge = &edges[e];
    const mesh_face *faces = mesh->faces.items;
    return !edge->on_seam && faces[edge->face].kind == FACE_FLOOR &&
           (edge->across == NONE || faces[edges[edge->across].face].area != faces[edge->face].area);
}

static inline double face_height(const nav_mesh *mesh, uint32_t face, vec2 at) {
    return surface_height(&mesh->level->surfaces.items[mesh->faces.items[face].surface], at);
}

/// Goes through the faces whose boxes meet a box, in an order that history does not change.
typedef struct face_cursor {
    const nav_mesh *mesh;
    ibox box;
    uint32_t face, depth;
    uint32_t stack[64];
} face_cursor;

void faces_in_box(face_cursor *cursor, const nav_mesh *mesh, ibox box);
/// NONE when there are no more.
uint32_t next_face(face_cursor *cursor);

/// The room to build in, shared by all of a nav's meshes.
typedef struct mesh_builder mesh_builder;
mesh_builder *mesh_builder_create(const skulk_allocator *memory);
void mesh_builder_destroy(mesh_builder *builder);
/// After a build has failed: whether that was for shapes too tangled, and not for memory.
bool mesh_builder_refused(const mesh_builder *builder);
skulk_status mesh_builder_failure(const mesh_builder *builder, skulk_error *error);

/// Builds the mesh of radius 0. The first call for a ground also settles which of its surfaces run into each
/// other and which are stacked. NULL on failure.
nav_mesh *mesh_create_base(mesh_builder *builder, prepared_level *level, const obstacle_array *obstacles);
/// `bare` is a mesh of radius 0 with no obstacles.
nav_mesh *mesh_create_inflated(mesh_builder *builder, const nav_mesh *bare, double radius,
                               const obstacle_array *obstacles);
/// Its graphs must be gone.
void mesh_destroy(nav_mesh *mesh);

/// Builds, aside, what must replace the parts of `mesh` near two boxes, now that the obstacles there have
/// changed. Prepare every mesh, then call one of the two that follow; neither can fail.
bool mesh_prepare(mesh_builder *builder, nav_mesh *mesh, const obstacle_array *obstacles,
                  const ibox changed[2]);
/// Undoes the preparing of the last mesh, if that is `only`; or of all, for NULL.
void mesh_abandon(mesh_builder *builder, const nav_mesh *only);
/// Calls `rebuilt` with each box that was replaced.
void mesh_commit(mesh_builder *builder, void (*rebuilt)(void *user, nav_mesh *mesh, ibox box), void *user);

#endif
