// Shapes as loose directed edges. Each belongs to a channel, and a point is inside a channel's shape if the
// strokes below it, counted as plus when they run toward +x and as minus when they run back, do not sum to 0.
#ifndef SKULK_GEOMETRY_STROKES_H
#define SKULK_GEOMETRY_STROKES_H

#include "base/sort.h"
#include "geometry/budget.h"
#include "geometry/lattice.h"

typedef struct stroke {
    ipoint from, to;
    /// The edge before it was clipped. Every cut is measured on it, so rounding never adds up.
    ipoint line_from, line_to;
    uint32_t channel;
    int32_t weight; ///< How many edges it stands for.
} stroke;

typedef ARRAY(stroke) stroke_array;
typedef ARRAY(sort_item) sort_array;

/// A run of items in some array.
typedef struct range {
    uint32_t first, count;
} range;

/// One side of a line of constant x or y.
typedef struct half_plane {
    bool along_y; ///< It bounds y, not x.
    bool above;   ///< It keeps the greater values.
    int32_t line;
} half_plane;

/// Makes `array` at least `count` long, with `value` in the new places.
bool fill_to(const skulk_allocator *memory, index_array *array, uint32_t count, uint32_t value);
/// Sorts `items`, using the room past their end.
bool sort_array_sort(const skulk_allocator *memory, sort_array *items);
/// Sorts, drops repeated keys, and leaves room for three times as many more.
bool sort_array_tidy(const skulk_allocator *memory, sort_array *keys);

bool strokes_add(const skulk_allocator *memory, stroke_array *strokes, ipoint from, ipoint to,
                 uint32_t channel);
bool strokes_add_outline(const skulk_allocator *memory, stroke_array *strokes, const ipoint *points,
                         uint32_t count, uint32_t channel);

/// Appends what `part` becomes inside `half`, and makes `part` refer to that. Windings inside are kept: what
/// lay below a lower bound turns into strokes along it.
bool strokes_clip(const skulk_allocator *memory, stroke_array *strokes, range *part, half_plane half,
                  sort_array *scratch);
/// Appends a part of another array, and gives where it now is.
bool strokes_copy(const skulk_allocator *memory, stroke_array *to, const stroke_array *from, range part,
                  range *copy);
/// Moves the strokes from `from` on down to `to`, over those between.
void strokes_move_down(stroke_array *strokes, uint32_t from, uint32_t to);
/// Clips the strokes from `first` on to `box`, in place.
bool strokes_clip_to_box(const skulk_allocator *memory, stroke_array *strokes, uint32_t first, ibox box,
                         sort_array *scratch);

/// Removes each pair of strokes of one channel that run between the same points in opposite directions.
bool strokes_cancel(const skulk_allocator *memory, stroke_array *strokes, uint32_t first);

/// Bends strokes through the ends of others that miss them only by rounding, so that shapes which touch along
/// a slanted edge leave no crack.
bool strokes_weld(const skulk_allocator *memory, stroke_array *strokes);

static inline bool is_slanted(const stroke *edge) {
    return edge->from.x != edge->to.x && edge->from.y != edge->to.y;
}

/// Whether a point is between a stroke's ends, and no further from it than `distance`.
static inline bool passes_within(const stroke *edge, ipoint at, double distance) {
    ipoint along = ipoint_sub(edge->to, edge->from), to_point = ipoint_sub(at, edge->from);
    int64_t reach = dot(along, to_point), whole = dot(along, along);
    double off = (double)cross(along, to_point);
    return off * off <= distance * distance * (double)whole && reach > 0 && reach < whole;
}

/// Whether a stroke has one end strictly on each side of another's line.
static inline bool straddles(const stroke *edge, const stroke *line) {
    int64_t from = orient(line->from, line->to, edge->from), to = orient(line->from, line->to, edge->to);
    return (from < 0 && to > 0) || (from > 0 && to < 0);
}

static inline bool strokes_cross(const stroke *a, const stroke *b) {
    return straddles(a, b) && straddles(b, a);
}

/// Whether the stroke starts at a corner of its shape, not at a cut.
static inline bool starts_at_corner(const stroke *edge) { return same_point(edge->from, edge->line_from); }

#endif
