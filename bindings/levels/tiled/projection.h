// Where Tiled draws the cells and the objects of a map, for each of its orientations.
#ifndef SKULK_LEVELS_PROJECTION_H
#define SKULK_LEVELS_PROJECTION_H

#include "base/maths.h"
#include "levels/tiled/transform.h"
#include "levels/tiled/tree.h"

/// A staggered map counts as hexagonal, with sides of no length.
typedef enum map_orientation { MAP_ORTHOGONAL, MAP_ISOMETRIC, MAP_HEXAGONAL } map_orientation;

typedef struct map_projection {
    map_orientation orientation;
    vec2 cell_size;       ///< Of the box around a cell.
    transform of_objects; ///< From the positions that objects have in the file to pixels.

    // Every other row of a hexagonal map is shifted by half a cell, or else every other column.
    bool shifts_columns;
    bool shifts_even;
    bool turns_by_sixths; ///< Two of a gid's flips stand for turns of 60 and of 120 degrees.
    double side;          ///< The length of the two edges that run across the shift.
} map_projection;

enum { MOST_CELL_CORNERS = 6 };

/// Reads the orientation of a <map> that is `rows` high. Fails with SKULK_UNSUPPORTED for an unknown one.
skulk_status projection_read(const level_reader *reader, const tree_element *map, vec2 tile_size,
                             int64_t rows, map_projection *out);

/// The transform for the objects on an isometric grid that is `rows` high.
transform isometric_transform(vec2 tile_size, int64_t rows);

/// The top left corner of the box around a cell.
vec2 projection_cell_corner(const map_projection *projection, int64_t x, int64_t y);

/// Gives the corners of a cell, moved by `offset`, and returns their number. Neighbours share them exactly.
uint32_t projection_cell_outline(const map_projection *projection, int64_t x, int64_t y, vec2 offset,
                                 skulk_vec corners[MOST_CELL_CORNERS]);

#endif
