// Traces a grid in one pass over its rows.
//
// A side of a cell is on the outline if one of the two cells beside it is inside and the other is not. Sides
// that follow each other on one grid line, with the inside on the same hand, form a run. Each run becomes one
// segment, with the inside on its left.
#include "level/grids.h"

#include <string.h>

/// A cell has four sides in each of the two outlines.
enum { MOST_EDGES_PER_CELL = 8 };

/// The run that is open on one grid line.
typedef struct run {
    uint32_t start;    ///< The row or the column where it began.
    int32_t direction; ///< 1 if its segment runs toward greater values, -1 if back, and 0 for no segment.
} run;

typedef struct grid_tracer {
    prepared_level *prepared;
    const level_grid *grid;
    run *column_runs;       ///< For each line between columns, and the two outer ones.
    const uint8_t *outside; ///< A row of wall cells, which stands for the rows beyond the grid.
    uint8_t least_inside;   ///< Cells of this skulk_cell and above are inside.
    uint32_t shape;
} grid_tracer;

static ipoint grid_corner(const grid_tracer *tracer, uint32_t x, uint32_t y) {
    const level_grid *grid = tracer->grid;
    vec2 at = {grid->origin.x + x * grid->cell_width, grid->origin.y + y * grid->cell_depth};
    return snap_to_lattice(&tracer->prepared->lattice, at);
}

/// Adds the segment of a run that has ended, if it has one.
static bool add_run(const grid_tracer *tracer, ipoint start, ipoint end, int32_t direction) {
    if (direction == 0) return true;

    prepared_level *prepared = tracer->prepared;
    ipoint from = direction > 0 ? start : end;
    ipoint to = direction > 0 ? end : start;
    return segments_add(&prepared->memory, &prepared->segments, from, to, tracer->shape);
}

static const uint8_t *row_of(const level_grid *grid, uint32_t y) {
    return grid->cells + (size_t)y * grid->width;
}

/// Traces the line below row `y`, and carries each column's run up through that row.
static bool trace_row(const grid_tracer *tracer, uint32_t y) {
    const level_grid *grid = tracer->grid;
    const uint8_t *row = y < grid->depth ? row_of(grid, y) : tracer->outside;
    const uint8_t *row_below = y > 0 ? row_of(grid, y - 1) : tracer->outside;
    uint32_t width = grid->width;
    uint8_t least_inside = tracer->least_inside;

    run row_run = {0, 0};
    int32_t inside_left = 0;
    for (uint32_t x = 0; x <= width; x++) {
        int32_t inside = x < width && row[x] >= least_inside;
        int32_t inside_below = x < width && row_below[x] >= least_inside;

        // The bottom side of this cell.
        if (inside - inside_below != row_run.direction) {
            ipoint start = grid_corner(tracer, row_run.start, y);
            if (!add_run(tracer, start, grid_corner(tracer, x, y), row_run.direction)) return false;
            row_run = (run){x, inside - inside_below};
        }

        // Its left side.
        run *column_run = &tracer->column_runs[x];
        if (inside_left - inside != column_run->direction) {
            ipoint start = grid_corner(tracer, x, column_run->start);
            if (!add_run(tracer, start, grid_corner(tracer, x, y), column_run->direction)) return false;
            *column_run = (run){y, inside_left - inside};
        }
        inside_left = inside;
    }
    ASSERT(row_run.direction == 0);
    return true;
}

/// The row beyond the last ends every column's run, which leaves the tracer ready for another outline.
static bool trace_outline(grid_tracer *tracer, skulk_cell least_inside, uint32_t shape) {
    tracer->least_inside = (uint8_t)least_inside;
    tracer->shape = shape;
    for (uint32_t y = 0; y <= tracer->grid->depth; y++)
        if (!trace_row(tracer, y)) return false;
    return true;
}

static bool has_pits(const level_grid *grid) {
    return memchr(grid->cells, SKULK_CELL_PIT, level_grid_cell_count(grid)) != NULL;
}

bool grid_trace(prepared_level *prepared, const level_grid *grid, uint32_t floor_shape, uint32_t pit_shape) {
    run *column_runs = memory_zeroed(&prepared->memory, grid->width + 1, sizeof *column_runs);
    uint8_t *outside = memory_zeroed(&prepared->memory, grid->width, 1);
    grid_tracer tracer = {.prepared = prepared, .grid = grid, .column_runs = column_runs, .outside = outside};

    bool traced = column_runs && outside;
    if (traced) traced = trace_outline(&tracer, SKULK_CELL_FLOOR, floor_shape);
    if (traced && has_pits(grid)) traced = trace_outline(&tracer, SKULK_CELL_PIT, pit_shape);

    memory_free(&prepared->memory, column_runs);
    memory_free(&prepared->memory, outside);
    return traced;
}

/// How many segments trace_row gives along the line below row `y`.
static uint32_t count_row_runs(const level_grid *grid, uint32_t y, uint8_t least_inside) {
    const uint8_t *row = row_of(grid, y);
    ptrdiff_t width = (ptrdiff_t)grid->width;
    uint32_t runs = 0;
    int32_t last_direction = 0;

    for (ptrdiff_t x = 0; x < width; x++) {
        int32_t inside = y < grid->depth && row[x] >= least_inside;
        int32_t inside_below = y > 0 && row[x - width] >= least_inside;
        int32_t direction = inside - inside_below;
        runs += (direction != 0) & (direction != last_direction);
        last_direction = direction;
    }
    return runs;
}

bool grids_have_more_edges(const skulk_level *level, uint32_t most) {
    if (MOST_EDGES_PER_CELL * (uint64_t)level->cell_count <= most) return false;

    uint64_t edges = 0;
    for (uint32_t i = 0; i < level->grids.count; i++) {
        const level_grid *grid = &level->grids.items[i];
        bool has_pit_outline = has_pits(grid);
        for (uint32_t y = 0; y <= grid->depth && edges <= most; y++) {
            uint64_t runs = count_row_runs(grid, y, SKULK_CELL_FLOOR);
            if (has_pit_outline) runs += count_row_runs(grid, y, SKULK_CELL_PIT);
            // An outline has as many edges along columns as along rows.
            edges += 2 * runs;
        }
    }
    return edges > most;
}

skulk_cell grid_cell(const level_grid *grid, ipoint at) {
    bool is_inside = at.x >= 0 && at.y >= 0 && (uint32_t)at.x < grid->width && (uint32_t)at.y < grid->depth;
    return is_inside ? (skulk_cell)row_of(grid, (uint32_t)at.y)[at.x] : SKULK_CELL_WALL;
}

box3 grid_cell_bounds(const level_grid *grid, ipoint at) {
    vec3 origin = grid->origin;
    return (box3){
        {origin.x + at.x * grid->cell_width, origin.y + at.y * grid->cell_depth, origin.z},
        {origin.x + (at.x + 1) * grid->cell_width, origin.y + (at.y + 1) * grid->cell_depth, origin.z}};
}

ibox grid_cell_box(const level_grid *grid, const lattice *lattice, ipoint at) {
    box3 bounds = grid_cell_bounds(grid, at);
    return (ibox){snap_to_lattice(lattice, plan(bounds.low)), snap_to_lattice(lattice, plan(bounds.high))};
}
