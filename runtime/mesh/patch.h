// A patch: one edit of a level, on that level's lattice. It is a piece at an offset, or a block of the grid's
// cells. Patches never change, and meshes share them. Moving an edit makes a new patch with the same id.
#ifndef SKULK_MESH_PATCH_H
#define SKULK_MESH_PATCH_H

#include "mesh/cell_block.h"
#include "mesh/obstacle.h"
#include "mesh/piece.h"

/// The arrays of a level in which a patch's items go, after the level's own.
typedef enum slot_kind { SURFACE_SLOTS, AREA_SLOTS, LINK_SLOTS, SLOT_KINDS } slot_kind;

/// All that a patch is made from, and so all that a save holds of it.
typedef struct patch_plan {
    uint64_t id; ///< An edit's serial, or a cell_block_id. A patch lies over those with lower ids.

    // An edit's.
    skulk_edit_kind kind;
    skulk_piece *piece;
    vec3 offset;
    uint32_t first_slots[SLOT_KINDS];

    uint8_t cells[CELLS_PER_BLOCK]; ///< A block's, row by row.
} patch_plan;

/// A node of a patch's own k-d tree, whose boxes are those of the meshes' trees.
typedef struct patch_node {
    ibox box;
    uint32_t low, high; ///< The children, or NONE.
    range segments;     ///< A leaf's, clipped to its box.
} patch_node;

typedef struct level_patch {
    /// Its id and its box, in the form that an obstacle_tree holds. The box is empty if it has no segments.
    obstacle key;
    uint32_t users;
    patch_plan plan; ///< The patch is a user of the piece.

    /// An edit's shapes, surfaces, areas and links. NULL for a block, whose segments add to the winding
    /// numbers of the grid's own shapes.
    prepared_level *contents;

    segment_array segments;
    ARRAY(patch_node) nodes;

    bool may_open;     ///< It may make some path on foot cheaper than it is without the patch.
    bool may_open_air; ///< The same, for those who fly.
    bool may_close;    ///< It may make some path dearer.
} level_patch;

// Making one. It takes two calls, since its slots can be chosen only once it is known how many it needs.

/// Makes a patch with one user. `bare` is the level with no edits, and `grid` its first grid, or NULL.
skulk_status patch_create(const prepared_level *bare, const level_grid *grid, const patch_plan *plan,
                          level_patch **out, skulk_error *error);

/// How many slots of a kind it takes.
uint32_t patch_slot_count(const level_patch *patch, slot_kind kind);

/// Gives a new patch's shapes the numbers of its plan's slots, and its names those that they have in `level`.
/// False if that lacks one.
bool patch_number(level_patch *patch, const prepared_level *level);

/// These three accept NULL. The last release frees the patch.
level_patch *patch_retain(level_patch *patch);
void patch_release(const skulk_allocator *memory, level_patch *patch);
/// Whether two patches of one level do the same, as a saved one and its original do.
bool patches_are_alike(const level_patch *one, const level_patch *other);

// Reading one.

/// Accepts NULL.
static inline bool patch_has_segments(const level_patch *patch) { return patch && patch->nodes.count > 0; }

static inline bool patch_has_solids(const level_patch *patch) {
    const skulk_piece *piece = patch->plan.piece;
    return piece && piece->alone && piece->alone->solids.count > 0;
}

/// The patch that an obstacle_tree of patches has given the key of.
static inline const level_patch *patch_of_key(const obstacle *key) { return (const level_patch *)key; }

/// The leaf whose segments serve a box of the k-d tree. NULL if the box is too crowded to have one.
const patch_node *patch_leaf_for(const level_patch *patch, ibox box);

/// Whether one of an edit's floors covers a position, or has it on its edge.
bool patch_has_floor_at(const level_patch *patch, ipoint at);

#endif
