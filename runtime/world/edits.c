// The public calls that change the level during play. The crowd is told of each change at once, so that
// bodies plan again.
#include "brain/core_fields.h"
#include "world/world.h"

skulk_status world_read_outline(skulk_world *world, skulk_shape shape) {
    NEED(world, shape.points);
    if (!array_reserve(&world->options.allocator, &world->points, shape.count))
        return error_no_memory(&world->error);

    for (size_t i = 0; i < shape.count; i++)
        TRY(world_read_point(world, "shape", shape.points[i], &world->points.items[i]));
    return SKULK_OK;
}

skulk_status skulk_world_set_cost(skulk_world *world, const char *name, skulk_value cost) {
    RECORD(world, COMMAND_SET_COST, .name = name, .value = cost);
    double price;
    TRY(world_enter(world));
    NEED(world, name);
    TRY(core_fields_read_cost(world->brain, name, &cost, &price));

    nav *nav = brain_nav(world->brain);
    uint32_t name_id = nav_find_name(nav, name);
    if (name_id == NONE)
        return error_set(&world->error, SKULK_NOT_FOUND, "the level has no area or link named \"%s\"", name);

    TRY(nav_set_cost(nav, name_id, price, &world->error));
    crowd_notice_changes(brain_crowd(world->brain));
    return SKULK_OK;
}
