// Copies what a world needs of a level.
#include "level/level.h"

#include <string.h>

static bool copy_shapes(skulk_level *copy, const skulk_level *level) {
    if (!array_reserve(&copy->memory, &copy->points, level->points.count)) return false;
    for (uint32_t i = 0; i < level->points.count; i++) copy->points.items[i] = level->points.items[i];
    copy->points.count = level->points.count;

    if (!array_reserve(&copy->memory, &copy->shapes, level->shapes.count)) return false;
    for (uint32_t i = 0; i < level->shapes.count; i++) {
        level_shape *shape = &copy->shapes.items[copy->shapes.count++];
        *shape = level->shapes.items[i];
        if (!copy_optional_text(&copy->memory, shape->name, &shape->name)) return false;
    }
    return true;
}

static bool copy_links(skulk_level *copy, const skulk_level *level) {
    if (!array_reserve(&copy->memory, &copy->links, level->links.count)) return false;
    for (uint32_t i = 0; i < level->links.count; i++) {
        level_link *link = &copy->links.items[copy->links.count++];
        *link = level->links.items[i];

        // Both are tried, so that neither is left pointing at the original's.
        bool has_name = copy_optional_text(&copy->memory, link->name, &link->name);
        if (!copy_optional_text(&copy->memory, link->action, &link->action) || !has_name) return false;
    }
    return true;
}

static bool copy_grids(skulk_level *copy, const skulk_level *level) {
    if (!array_reserve(&copy->memory, &copy->grids, level->grids.count)) return false;
    for (uint32_t i = 0; i < level->grids.count; i++) {
        level_grid grid = level->grids.items[i];
        grid.cells = memory_take(&copy->memory, level_grid_cell_count(&grid), 1);
        if (!grid.cells) return false;

        memcpy(grid.cells, level->grids.items[i].cells, level_grid_cell_count(&grid));
        copy->grids.items[copy->grids.count++] = grid;
    }
    return true;
}

skulk_level *level_copy(const skulk_allocator *memory, const skulk_level *level) {
    skulk_level *copy = memory_take(memory, 1, sizeof *copy);
    if (!copy) return NULL;

    *copy = (skulk_level){.memory = *memory,
                          .up = level->up,
                          .max_climb = level->max_climb,
                          .has_room = level->has_room,
                          .room = level->room,
                          .cell_count = level->cell_count};
    if (copy_shapes(copy, level) && copy_links(copy, level) && copy_grids(copy, level)) return copy;

    skulk_level_destroy(copy);
    return NULL;
}
