// A navigation mesh: convex faces, joined by half-edges, in the leaves of a k-d tree.
//
// The level's box is halved again and again, down to leaves with few corners. Each leaf is meshed alone, from
// the segments inside it, and then stitched to its neighbours along the seams between them. So a change
// rebuilds only the leaves that it touches.
//
// A mesh depends on its level, radius and obstacles, and never on their history. The indices of its edges,
// faces and nodes do depend on history, so nothing may be decided by their order.
#ifndef SKULK_MESH_MESH_H
#define SKULK_MESH_MESH_H

#include "geometry/budget.h"
#include "level/prepared.h"
#include "mesh/queries.h"

/// A half-edge: one side of one face. The face is on its left, so a face's edges run anticlockwise.
typedef struct mesh_edge {
    ipoint at;               ///< Where it starts. It ends where `next` starts.
    uint32_t next, previous; ///< Around its face.
    uint32_t twin;           ///< The opposite half-edge, of the neighbouring face; or NONE.
    uint32_t across;         ///< `twin` if both faces are floor, and otherwise NONE.
    uint32_t face;           ///< NONE while the edge is unused.
    bool on_seam;            ///< It lies on the boundary of its leaf.
    bool is_split;           ///< Stitching cut it from `previous`, to match the faces beyond a seam.
} mesh_edge;

/// Only a mesh of radius 0 has faces that are not floor. They serve sight and drawing.
/// The order matters: where several shapes cover a floor, the later kind wins.
typedef enum face_kind { FACE_FLOOR, FACE_PIT, FACE_FENCE, FACE_OBSTACLE, FACE_WALL, FACE_UNUSED } face_kind;

/// Whether a ray passes over a face of this kind.
static inline bool face_kind_lets_eyes_pass(face_kind kind) { return kind <= FACE_FENCE; }

/// A convex polygon. Neighbouring edges may lie on one line.
typedef struct mesh_face {
    ibox box;
    uint32_t edge;          ///< One of its edges.
    uint32_t next;          ///< The next face of its leaf, or NONE.
    uint32_t surface, area; ///< Indices into the level's arrays.
    face_kind kind;
} mesh_face;

/// A node of the k-d tree. It has two children or none, and only a leaf has faces.
typedef struct mesh_node {
    ibox box;
    uint32_t low, high; ///< The children on either side of the dividing line; NONE in a leaf.
    uint32_t faces;     ///< The first face of a leaf, or NONE.

    /// A tile is a node that would be a leaf if there were no obstacles. Obstacles may divide it further. It
    /// keeps the level's segments inside it, from which any node at or below it can be rebuilt.
    bool is_tile;
    range segments; ///< A tile's, in the mesh's `segments`.

    // Totals over the leaves at or below this node. A parent's are always summed afresh from its children's,
    // so that history adds no rounding.
    double floor_area; ///< Twice the area of the floor faces, in lattice units.
    uint32_t sides;    ///< How many edges the floor faces had before stitching.
    uint32_t borders;  ///< For how many of those is_border holds.
    int64_t excess;    ///< The work that meshing took beyond its allowance; see geometry/budget.h.

    /// Each leaf that is built gets a new one, and a parent's is a hash of its children's. So where two
    /// copies of a mesh have the same, neither has changed.
    uint64_t stamp;
} mesh_node;

/// An ARRAY with a free list, which starts at `unused`. See pools.h.
#define POOL(type)                \
    struct {                      \
        type *items;              \
        uint32_t count, capacity; \
        uint32_t unused;          \
    }

/// The index of the node whose box is the whole level's.
enum { MESH_ROOT = 0 };

struct nav_mesh {
    const prepared_level *level;
    const nav_mesh *base;     ///< The mesh of radius 0.
    const double *name_costs; ///< From nav_set_cost; below zero where the level's own cost holds.
    double radius;
    int32_t lattice_radius; ///< The radius in lattice units.

    POOL(mesh_edge) edges;
    POOL(mesh_face) faces;
    POOL(mesh_node) nodes;

    // What a rebuild needs.
    uint32_t seam_count;         ///< How many edges are on a seam, not counting the split ones.
    int64_t most_excess;         ///< The most excess that the leaves may have in all.
    segment_array segments;      ///< Those of every tile.
    prepared_shape_array shapes; ///< The level's shapes, and then those that inflating added.
    index_array margin_surfaces; ///< The lists of surfaces that the wall margins in `shapes` refer to.
};

/// A point of a mesh, on the lattice. The face holds it, perhaps on an edge.
typedef struct mesh_point {
    ipoint at;
    uint32_t face;
} mesh_point;

/// A mesh with no nodes yet, or NULL if memory runs out.
nav_mesh *mesh_create_empty(const skulk_allocator *memory, const prepared_level *level, double radius);
/// Accepts NULL.
void mesh_destroy(nav_mesh *mesh);

/// Whether the mesh is for a radius above 0.
static inline bool mesh_is_inflated(const nav_mesh *mesh) { return mesh->lattice_radius > 0; }

static inline bool mesh_node_is_leaf(const mesh_node *node) { return node->low == NONE; }

/// Whether `face`, which may be any number, is the index of a floor face.
static inline bool mesh_has_floor_face(const nav_mesh *mesh, uint32_t face) {
    return face < mesh->faces.count && mesh->faces.items[face].kind == FACE_FLOOR;
}

static inline ipoint edge_end(const nav_mesh *mesh, uint32_t edge) {
    return mesh->edges.items[mesh->edges.items[edge].next].at;
}

/// Whether the floor, or an area of it, ends at an edge. An edge on a seam never counts.
static inline bool is_border(const nav_mesh *mesh, uint32_t id) {
    const mesh_edge *edges = mesh->edges.items;
    const mesh_face *faces = mesh->faces.items;
    const mesh_edge *edge = &edges[id];

    if (edge->on_seam || faces[edge->face].kind != FACE_FLOOR) return false;
    return edge->across == NONE || faces[edges[edge->across].face].area != faces[edge->face].area;
}

/// The height of a face, in the level's units, at a position in lattice units.
static inline double face_height(const nav_mesh *mesh, uint32_t face, vec2 at) {
    return surface_height(&mesh->level->surfaces.items[mesh->faces.items[face].surface], at);
}

/// Each level of the tree about halves one side of a box of 32-bit numbers, and leaves are far larger than 1.
enum { MESH_MOST_DEPTH = 64 };

/// Iterates over the faces whose boxes meet a box, in an order that history does not change.
typedef struct face_cursor {
    const nav_mesh *mesh;
    ibox box;
    uint32_t face;                   ///< The next face to test in the current leaf, or NONE.
    uint32_t depth;                  ///< How many nodes are in `stack`.
    uint32_t stack[MESH_MOST_DEPTH]; ///< The nodes that are still to be visited.
} face_cursor;

/// Starts a cursor. It holds nothing that needs freeing.
void faces_in_box(face_cursor *cursor, const nav_mesh *mesh, ibox box);
/// The next face, of any kind; NONE when there are no more.
uint32_t next_face(face_cursor *cursor);

#endif
