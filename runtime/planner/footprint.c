#include "planner/footprint.h"

/// The cells along each side of the grid.
enum { SIDE = 11, BITS_PER_WORD = 64 };

_Static_assert(SIDE *SIDE <= sizeof(footprint) * 8, "a footprint has a bit for each cell");

/// A point in cells from the level's low corner.
static vec2 in_cells(box3 bounds, vec3 point) {
    vec2 size = vec2_sub(plan(bounds.high), plan(bounds.low));
    return (vec2){clamp(SIDE * (point.x - bounds.low.x) / size.x, 0, SIDE),
                  clamp(SIDE * (point.y - bounds.low.y) / size.y, 0, SIDE)};
}

static int cell_at(double coordinate) { return (int)clamp(coordinate, 0, SIDE - 1); }

static void add_column(footprint *footprint, int column, double from_y, double to_y) {
    int last_row = cell_at(greater(from_y, to_y));
    for (int row = cell_at(lesser(from_y, to_y)); row <= last_row; row++) {
        int bit = column * SIDE + row;
        footprint->words[bit / BITS_PER_WORD] |= (uint64_t)1 << bit % BITS_PER_WORD;
    }
}

footprint footprint_of_box(box3 bounds, box3 box) {
    vec2 low = in_cells(bounds, box.low);
    vec2 high = in_cells(bounds, box.high);

    footprint footprint = {{0}};
    for (int column = cell_at(low.x); column <= cell_at(high.x); column++)
        add_column(&footprint, column, low.y, high.y);
    return footprint;
}

/// `left` is the end with the lower x.
static void add_leg(footprint *footprint, vec2 left, vec2 right) {
    double from_y = left.y;
    int last_column = cell_at(right.x);
    for (int column = cell_at(left.x); column < last_column; column++) {
        double to_y = left.y + (right.y - left.y) * (column + 1 - left.x) / (right.x - left.x);
        add_column(footprint, column, from_y, to_y);
        from_y = to_y;
    }
    add_column(footprint, last_column, from_y, right.y);
}

footprint footprint_of_path(box3 bounds, const nav_corner *corners, uint32_t count) {
    ASSERT(count > 0);
    footprint footprint = {{0}};
    vec2 from = in_cells(bounds, corners[0].at);
    for (uint32_t i = 0; i < count; i++) {
        vec2 to = in_cells(bounds, corners[i].at);
        add_leg(&footprint, from.x < to.x ? from : to, from.x < to.x ? to : from);
        from = to;
    }
    return footprint;
}
