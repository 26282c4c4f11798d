#include "nav/forms.h"

#include "base/error.h"
#include "level/grids.h"

/// A floor may overstep a box by this many lattice units, which rounding can explain.
#define OVERSTEP 2

/// The box of all the ground that a plan adds. It may be empty.
static box3 ground_of(const bare_level *natural, const patch_plan *plan) {
    if (plan->piece) {
        box3 own = plan->piece->floor_bounds;
        vec3 back = {-plan->offset.x, -plan->offset.y, -plan->offset.z};
        return (box3){vec3_sub(own.low, back), vec3_sub(own.high, back)};
    }

    const level_grid *grid = bare_level_grid(natural);
    ipoint origin = {0, 0};
    cell_block_origin(plan->id, &origin);

    box3 ground = EMPTY_BOX3;
    for (int32_t i = 0; i < CELLS_PER_BLOCK; i++) {
        ipoint at = cell_of_block(origin, i);
        if (plan->cells[i] == SKULK_CELL_WALL || grid_cell(grid, at) != SKULK_CELL_WALL) continue;

        box3 cell = grid_cell_bounds(grid, at);
        ground = box3_with(box3_with(ground, cell.low), cell.high);
    }
    return ground;
}

static bool lies_within(const prepared_level *level, box3 inner, box3 outer) {
    double slack = OVERSTEP / level->lattice.scale;
    return inner.low.x >= outer.low.x - slack && inner.high.x <= outer.high.x + slack &&
           inner.low.y >= outer.low.y - slack && inner.high.y <= outer.high.y + slack;
}

/// Such a pit may lie on no floor, and is then a storey of its own to those who fly.
static bool has_pit_with_height(const patch_plan *plan) {
    const skulk_level *level = plan->piece ? plan->piece->level : NULL;
    for (uint32_t i = 0; level && i < level->shapes.count; i++) {
        const level_shape *shape = &level->shapes.items[i];
        if (shape->kind == SHAPE_PIT && !is_ground(level_shape_points(level, shape)->z)) return true;
    }
    return false;
}

skulk_status form_grow_for(const bare_level *natural, const patch_plan *plan, level_form *form,
                           skulk_error *error) {
    const prepared_level *level = natural->level;
    form->is_deep |= !level->flat && !level->stacked && has_pit_with_height(plan);

    box3 ground = ground_of(natural, plan);
    if (box3_is_empty(ground)) return SKULK_OK;

    box3 room = level->room;
    if (!lies_within(level, ground, room))
        return error_set(error, SKULK_LIMIT,
                         "the floor from (%s, %s) to (%s, %s) is beyond the room for edits, (%s, %s) to "
                         "(%s, %s); give the level larger \"bounds\"",
                         DECIMAL(ground.low.x), DECIMAL(ground.low.y), DECIMAL(ground.high.x),
                         DECIMAL(ground.high.y), DECIMAL(room.low.x), DECIMAL(room.low.y),
                         DECIMAL(room.high.x), DECIMAL(room.high.y));
    form->is_wide |= !lies_within(level, ground, level->bounds);

    double height = level->bounds.low.z;
    bool is_level = ground.low.z == height && ground.high.z == height;
    form->is_deep |= level->flat ? !is_level : !level->stacked;
    return SKULK_OK;
}
