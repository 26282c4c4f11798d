// What steering asks about a disc on the mesh of radius 0. The disc keeps 99.1% of its radius from the walls,
// as on an inflated mesh, and never comes as near as 99%. Areas do not grow: only the centre is in one. With
// a radius of 0 each question is that of the same name in queries.h.
//
// The questions allocate nothing, and many threads may ask at once. See disc_places.h for where a disc fits.
#ifndef SKULK_MESH_DISC_H
#define SKULK_MESH_DISC_H

#include "mesh/queries.h"

typedef struct disc {
    const nav_mesh *mesh; ///< The mesh of radius 0.
    double radius;
    const nav_price *prices; ///< Its own prices, which decide what is barred and where the cost changes.
    uint32_t price_count;
} disc;

/// Whether the disc is clear of every wall at `spot`. False if the spot is not on the floor.
bool disc_fits(const disc *disc, nav_spot spot);

/// Whether the spot's face is in an area that is barred to the disc.
bool disc_is_in_barred_area(const disc *disc, nav_spot spot);

typedef enum border_side { OPEN_SIDE, BARRED_SIDE } border_side;

/// A disc that a barred area has stopped stands on its very border, so a face that is found anew may be on
/// either side. This gives such a spot a face on the side that is meant, and leaves any other spot alone.
void disc_take_side(const disc *disc, nav_spot *spot, border_side side);

/// Moves `spot` straight toward `to`, following the ground. False if a wall stopped it on the way. A disc
/// that starts too near a wall may move along it or away from it.
bool disc_walk(const disc *disc, nav_spot *spot, vec2 to);

/// As disc_walk, but also stops where the cost changes.
bool disc_walk_even(const disc *disc, nav_spot *spot, vec2 to);

/// As disc_walk, but slides along the walls that it meets. Barred areas are walls to a centre outside them.
void disc_slide(const disc *disc, nav_spot *spot, vec2 to);

/// A distance, of at most `reach`, within which `spot` can move and meet no wall and no other area.
double disc_room(const disc *disc, nav_spot spot, double reach);

/// The nearest `most` lines that the centre cannot cross within `reach` of `spot`, nearest first. Each is a
/// wall moved toward the centre, a short tangent to the circle round a corner, or the border of a barred
/// area. Returns how many there are. `most` is at most MOST_DISC_WALLS.
uint32_t disc_walls_near(const disc *disc, nav_spot spot, double reach, nav_wall *out, uint32_t most);

enum { MOST_DISC_WALLS = 16 };

#endif
