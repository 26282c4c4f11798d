#include "nav/painting.h"

static int random_int(random_stream *random, int low, int high) {
    return low + (int)(random_bits(random) % (uint64_t)(high - low + 1));
}

static uint8_t random_cell(random_stream *random) {
    double dice = random_unit(random);
    return dice < 0.72 ? SKULK_CELL_FLOOR : dice < 0.94 ? SKULK_CELL_WALL : SKULK_CELL_PIT;
}

static skulk_level *level_of_cells(const uint8_t *cells, int width, int depth, int origin) {
    skulk_level *level = new_level();
    skulk_grid grid = {cells, (size_t)width, (size_t)depth, AT3(origin, origin, 0), 1, 1};
    assert_ok(skulk_level_add_grid(level, &grid, NULL));
    return level;
}

static uint8_t first_cell(const painting *painting, int x, int y) {
    bool is_inside = x >= 0 && y >= 0 && x < PAINTED_SIDE && y < PAINTED_SIDE;
    return is_inside ? painting->first_cells[y * PAINTED_SIDE + x] : SKULK_CELL_WALL;
}

void painting_start(painting *painting, random_stream *random, bool goes_beyond_grid) {
    memset(painting, 0, sizeof *painting);
    painting->margin = goes_beyond_grid ? PAINTED_MARGIN : 0;
    for (int i = 0; i < PAINTED_SIDE * PAINTED_SIDE; i++) painting->first_cells[i] = random_cell(random);

    for (int y = 0; y < CANVAS_SIDE; y++)
        for (int x = 0; x < CANVAS_SIDE; x++)
            painting->cells[y][x] = first_cell(painting, x - PAINTED_MARGIN, y - PAINTED_MARGIN);
}

skulk_level *painting_first_level(const painting *painting) {
    return level_of_cells(painting->first_cells, PAINTED_SIDE, PAINTED_SIDE, 0);
}

skulk_vec painting_random_point(const painting *painting, random_stream *random) {
    double x = random_between(random, -painting->margin, PAINTED_SIDE + painting->margin);
    return AT(x, random_between(random, -painting->margin, PAINTED_SIDE + painting->margin));
}

// Changing.

#define SHAPE_OF(stroke) \
    BOX((stroke)->x, (stroke)->y, (stroke)->x + (stroke)->width, (stroke)->y + (stroke)->depth)

static skulk_vec link_start(const stroke *link) { return AT(link->x + 0.5, link->y + 0.5); }

static skulk_vec link_end(const stroke *link) {
    return AT(link->x + link->width - 0.5, link->y + link->depth - 0.5);
}

static void place(const painting *painting, stroke *stroke, random_stream *random) {
    stroke->x = random_int(random, -painting->margin, PAINTED_SIDE + painting->margin - stroke->width);
    stroke->y = random_int(random, -painting->margin, PAINTED_SIDE + painting->margin - stroke->depth);
}

static skulk_status add_level(skulk_world *world, skulk_level *level, skulk_vec offset, skulk_edit *out) {
    skulk_piece *piece;
    assert_ok(skulk_piece_create(level, NULL, &piece, NULL));
    skulk_level_destroy(level);

    skulk_status status = skulk_world_add_piece(world, piece, offset, out);
    skulk_piece_destroy(piece);
    return status;
}

/// A link of its own would move to the nearest floor. In a piece that has no floor, it stays where it is.
static skulk_status add_link_as_piece(skulk_world *world, stroke *link) {
    skulk_level *level = new_level();
    add_link(level, "jump", AT(0.5, 0.5), AT(link->width - 0.5, link->depth - 0.5), 0.5, true);
    return add_level(world, level, AT(link->x, link->y), &link->edit);
}

static skulk_status add_to_world(skulk_world *world, stroke *stroke) {
    skulk_shape shape = SHAPE_OF(stroke);
    switch (stroke->kind) {
    case STROKE_FLOOR: return skulk_world_add_floor(world, shape, &stroke->edit);
    case STROKE_PIT: return skulk_world_add_pit(world, shape, &stroke->edit);
    case STROKE_BARRED_AREA: return skulk_world_add_area(world, "gate", shape, INFINITY, &stroke->edit);
    case STROKE_OBSTACLE: return skulk_obstacle_add(world, shape, &stroke->obstacle);
    case STROKE_LINK: return add_link_as_piece(world, stroke);
    default: break;
    }

    skulk_level *level = level_of_cells(stroke->cells, stroke->width, stroke->depth, 0);
    return add_level(world, level, AT(stroke->x, stroke->y), &stroke->edit);
}

static skulk_status add_stroke(painting *painting, skulk_world *world, random_stream *random) {
    stroke added = {.kind = (stroke_kind)random_int(random, 0, STROKE_KINDS - 1)};
    int most_side = added.kind == STROKE_PIECE || added.kind == STROKE_LINK ? MOST_PIECE_SIDE : 4;
    added.width = random_int(random, added.kind == STROKE_LINK ? 2 : 1, most_side);
    added.depth = random_int(random, 1, most_side);
    for (int i = 0; i < added.width * added.depth; i++) added.cells[i] = random_cell(random);
    place(painting, &added, random);

    skulk_status status = add_to_world(world, &added);
    if (status == SKULK_OK) painting->strokes[painting->stroke_count++] = added;
    return status;
}

static skulk_status move_stroke(painting *painting, skulk_world *world, size_t index, random_stream *random) {
    stroke moved = painting->strokes[index];
    place(painting, &moved, random);

    skulk_status status;
    if (moved.kind == STROKE_OBSTACLE)
        status = skulk_obstacle_move(world, moved.obstacle, SHAPE_OF(&moved));
    else if (moved.kind == STROKE_PIECE || moved.kind == STROKE_LINK)
        status = skulk_edit_move_piece(world, moved.edit, AT(moved.x, moved.y));
    else
        status = skulk_edit_move(world, moved.edit, SHAPE_OF(&moved));

    if (status == SKULK_OK) painting->strokes[index] = moved;
    return status;
}

static skulk_status remove_stroke(painting *painting, skulk_world *world, size_t index) {
    stroke *removed = &painting->strokes[index];
    skulk_status status = removed->kind == STROKE_OBSTACLE ? skulk_obstacle_remove(world, removed->obstacle)
                                                           : skulk_edit_remove(world, removed->edit);
    if (status == SKULK_OK)
        memmove(removed, removed + 1, (--painting->stroke_count - index) * sizeof *removed);
    return status;
}

static skulk_status set_cell(painting *painting, skulk_world *world, int x, int y, uint8_t cell) {
    skulk_status status = skulk_world_set_cell(world, x, y, (skulk_cell)cell);
    if (status == SKULK_OK) painting->cells[y + PAINTED_MARGIN][x + PAINTED_MARGIN] = cell;
    return status;
}

skulk_status painting_change(painting *painting, skulk_world *world, random_stream *random) {
    double dice = random_unit(random);
    if (dice < 0.35) {
        stroke cell = {.width = 1, .depth = 1};
        place(painting, &cell, random);
        return set_cell(painting, world, cell.x, cell.y, (uint8_t)random_int(random, 0, 2));
    }

    bool is_full = painting->stroke_count == MOST_STROKES;
    if (painting->stroke_count == 0 || (dice < 0.7 && !is_full)) return add_stroke(painting, world, random);

    size_t index = random_bits(random) % painting->stroke_count;
    return dice < 0.87 ? move_stroke(painting, world, index, random) : remove_stroke(painting, world, index);
}

void painting_undo(painting *painting, skulk_world *world) {
    while (painting->stroke_count > 0) assert_ok(remove_stroke(painting, world, painting->stroke_count / 2));
    for (int y = -PAINTED_MARGIN; y < PAINTED_SIDE + PAINTED_MARGIN; y++)
        for (int x = -PAINTED_MARGIN; x < PAINTED_SIDE + PAINTED_MARGIN; x++)
            assert_ok(set_cell(painting, world, x, y, first_cell(painting, x, y)));
}

// The result.

typedef struct canvas {
    uint8_t cells[CANVAS_SIDE][CANVAS_SIDE];
    bool is_barred[CANVAS_SIDE][CANVAS_SIDE];
} canvas;

static void paint_cell(canvas *canvas, const stroke *stroke, int across, int along) {
    int x = stroke->x + across + PAINTED_MARGIN;
    int y = stroke->y + along + PAINTED_MARGIN;
    if (stroke->kind == STROKE_BARRED_AREA) canvas->is_barred[y][x] = true;

    // The walls of a piece's grid are only where it has no floor.
    uint8_t cell = SKULK_CELL_WALL;
    if (stroke->kind == STROKE_FLOOR) cell = SKULK_CELL_FLOOR;
    if (stroke->kind == STROKE_PIT) cell = SKULK_CELL_PIT;
    if (stroke->kind == STROKE_PIECE) cell = stroke->cells[along * stroke->width + across];
    if (cell == SKULK_CELL_WALL) return;

    canvas->cells[y][x] = cell;
    canvas->is_barred[y][x] = false;
}

static bool is_floor_at(const canvas *canvas, skulk_vec at) {
    return canvas->cells[(int)floor(at.y) + PAINTED_MARGIN][(int)floor(at.x) + PAINTED_MARGIN] ==
           SKULK_CELL_FLOOR;
}

static skulk_level *level_of_canvas(const painting *painting, const canvas *canvas) {
    skulk_level *level = level_of_cells(&canvas->cells[0][0], CANVAS_SIDE, CANVAS_SIDE, -PAINTED_MARGIN);
    for (int y = 0; y < CANVAS_SIDE; y++) {
        for (int x = 0; x < CANVAS_SIDE; x++) {
            stroke cell = {.x = x - PAINTED_MARGIN, .y = y - PAINTED_MARGIN, .width = 1, .depth = 1};
            if (canvas->is_barred[y][x]) add_area(level, "gate", SHAPE_OF(&cell), INFINITY);
        }
    }

    // A link is closed while an end has no floor.
    for (const stroke *link = painting->strokes; link < painting->strokes + painting->stroke_count; link++)
        if (link->kind == STROKE_LINK && is_floor_at(canvas, link_start(link)) &&
            is_floor_at(canvas, link_end(link)))
            add_link(level, "jump", link_start(link), link_end(link), 0.5, true);
    return level;
}

skulk_world *painting_fresh_world(const painting *painting) {
    const stroke *end = painting->strokes + painting->stroke_count;
    canvas canvas = {0};
    memcpy(canvas.cells, painting->cells, sizeof canvas.cells);
    for (const stroke *stroke = painting->strokes; stroke < end; stroke++)
        for (int i = 0; i < stroke->width * stroke->depth; i++)
            paint_cell(&canvas, stroke, i % stroke->width, i / stroke->width);

    skulk_world *world = into_world(level_of_canvas(painting, &canvas));
    for (const stroke *stroke = painting->strokes; stroke < end; stroke++)
        if (stroke->kind == STROKE_OBSTACLE) assert_ok(skulk_obstacle_add(world, SHAPE_OF(stroke), NULL));
    return world;
}
