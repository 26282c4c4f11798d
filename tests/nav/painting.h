// A model of an edited level that shares no code with Skulk's: a grid of cells, on which edits that are boxes
// of whole cells are painted in their order. It drives a world with random edits, and makes a new world of
// what they should have come to.
#ifndef SKULK_TESTS_NAV_PAINTING_H
#define SKULK_TESTS_NAV_PAINTING_H

#include "nav/worlds.h"

#include <skulk/edits.h>

/// The level's grid is so many cells wide and deep. Edits reach MARGIN cells beyond it.
enum { PAINTED_SIDE = 20, PAINTED_MARGIN = 6, CANVAS_SIDE = PAINTED_SIDE + 2 * PAINTED_MARGIN };
enum { MOST_STROKES = 24, MOST_PIECE_SIDE = 14 };

typedef enum stroke_kind {
    STROKE_FLOOR,
    STROKE_PIT,
    STROKE_BARRED_AREA,
    STROKE_PIECE,
    STROKE_LINK, ///< From the middle of its first cell to that of its last.
    STROKE_OBSTACLE,
    STROKE_KINDS
} stroke_kind;

typedef struct stroke {
    stroke_kind kind;
    int x, y, width, depth;
    uint8_t cells[MOST_PIECE_SIDE * MOST_PIECE_SIDE]; ///< A piece's.
    skulk_edit edit;
    skulk_obstacle obstacle;
} stroke;

typedef struct painting {
    uint8_t first_cells[PAINTED_SIDE * PAINTED_SIDE];
    uint8_t cells[CANVAS_SIDE][CANVAS_SIDE]; ///< The grid's, as set since. They start at -PAINTED_MARGIN.
    stroke strokes[MOST_STROKES];
    size_t stroke_count;
    int margin; ///< How far edits go beyond the grid.
} painting;

/// Starts a painting on a random grid.
void painting_start(painting *painting, random_stream *random, bool goes_beyond_grid);
/// The level before any edit.
skulk_level *painting_first_level(const painting *painting);

/// Makes one random change, both to the painting and to the world. If the world's call fails, it gives that
/// status, and the painting is as it was.
skulk_status painting_change(painting *painting, skulk_world *world, random_stream *random);
/// Takes back every change.
void painting_undo(painting *painting, skulk_world *world);

/// A world that has never been edited.
skulk_world *painting_fresh_world(const painting *painting);

skulk_vec painting_random_point(const painting *painting, random_stream *random);

#endif
