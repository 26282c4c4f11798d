/// Edits: floors, pits, areas, links and whole pieces that come, move and go during play, and the cells of a
/// grid. A later edit lies over an earlier one. The next query sees it, and a save holds it.
///
/// A call that fails has changed nothing. Floor must lie in the level's room, or the call fails with
/// SKULK_LIMIT: see skulk_level_set_bounds.
#ifndef SKULK_EDITS_H
#define SKULK_EDITS_H

#include <skulk/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/// An edit's id. Its serial is never given to another edit, or to an obstacle.
typedef struct skulk_edit {
    uint64_t serial;
    uint32_t world;
} skulk_edit;

typedef enum skulk_edit_kind {
    SKULK_EDIT_FLOOR = 0,
    SKULK_EDIT_PIT,
    SKULK_EDIT_AREA,
    SKULK_EDIT_LINK,
    SKULK_EDIT_PIECE
} skulk_edit_kind;

// Adding. In each of these calls, `out` may be NULL.

/// Lays plain floor over the walls, pits and areas that are there, or adds new ground. A point at height
/// SKULK_GROUND lies at that of the level's lowest floor.
SKULK_API skulk_status skulk_world_add_floor(skulk_world *world, skulk_shape shape, skulk_edit *out);
SKULK_API skulk_status skulk_world_add_pit(skulk_world *world, skulk_shape shape, skulk_edit *out);

/// As skulk_level_add_area. A new name can be given to skulk_world_set_cost from then on.
SKULK_API skulk_status skulk_world_add_area(skulk_world *world, const char *name, skulk_shape shape,
                                            double cost, skulk_edit *out);

/// The ends move to the nearest floor that is there now. While an end has no floor, the link is closed.
SKULK_API skulk_status skulk_world_add_link(skulk_world *world, const skulk_link *link, skulk_edit *out);

// Pieces.

/// A level that has been made ready to be added to worlds. It never changes.
typedef struct skulk_piece skulk_piece;

/// Copies a level, but for its spawns, and does the work that does not depend on where it will lie. It needs
/// no world, so any thread may call it. `name` may be NULL; see skulk_world_set_piece_source.
///
/// The piece takes its memory from the level's allocator, which must outlast every world that uses it.
SKULK_API skulk_status skulk_piece_create(const skulk_level *level, const char *name, skulk_piece **out,
                                          skulk_error *error);

/// Gives up the host's hold on a piece. Worlds keep it for as long as they need it. Accepts NULL.
SKULK_API void skulk_piece_destroy(skulk_piece *piece);

/// Adds a piece, with its origin at `offset`. It joins the floors that it touches. A height of SKULK_GROUND
/// counts as 0. One piece can be added many times, and to many worlds.
SKULK_API skulk_status skulk_world_add_piece(skulk_world *world, skulk_piece *piece, skulk_vec offset,
                                             skulk_edit *out);

/// Gives the piece of a name, which stays the host's to destroy; or NULL. It must not call the world.
typedef skulk_piece *(*skulk_piece_source)(void *user, const char *name);

/// While a world has a source, its saves hold only the name and the fingerprint of a piece that has a name.
/// A load asks the source for it, and fails with SKULK_NOT_FOUND if that gives none, or another. `source`
/// may be NULL.
SKULK_API skulk_status skulk_world_set_piece_source(skulk_world *world, skulk_piece_source source,
                                                    void *user);

// Moving and removing. Each of these fails with SKULK_GONE if the edit has been removed.

/// Gives a floor, a pit or an area a new outline.
SKULK_API skulk_status skulk_edit_move(skulk_world *world, skulk_edit edit, skulk_shape shape);
SKULK_API skulk_status skulk_edit_move_link(skulk_world *world, skulk_edit edit, skulk_vec from,
                                            skulk_vec to);
/// Puts a piece's origin at `offset`, and carries the bodies that stand on it.
SKULK_API skulk_status skulk_edit_move_piece(skulk_world *world, skulk_edit edit, skulk_vec offset);
SKULK_API skulk_status skulk_edit_remove(skulk_world *world, skulk_edit edit);
SKULK_API skulk_status skulk_edit_get_kind(skulk_world *world, skulk_edit edit, skulk_edit_kind *out);

/// The id that has this serial, for a host that has loaded a save. It is as skulk_world_obstacle.
SKULK_API skulk_status skulk_world_edit(skulk_world *world, uint64_t serial, skulk_edit *out);

// Cells. These are of the level's first grid, and fail with SKULK_NOT_FOUND if it has none. The cells beyond
// its sides start as walls.

/// Changes a cell of the grid itself, so the level's other shapes and all edits still lie over it.
SKULK_API skulk_status skulk_world_set_cell(skulk_world *world, int32_t x, int32_t y, skulk_cell cell);
SKULK_API skulk_status skulk_world_cell(skulk_world *world, int32_t x, int32_t y, skulk_cell *out);

#ifdef __cplusplus
}
#endif
#endif
