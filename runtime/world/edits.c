// The public calls that change the level during play: obstacles and costs. The crowd is told of each change
// at once, so that bodies step out of new obstacles and plan again.
#include "brain/core_fields.h"
#include "brain/obstacles.h"
#include "world/world.h"

// Checks the host's outline, and leaves it in the world's `points`, in the core's axes.
static skulk_status read_outline(skulk_world *world, skulk_shape shape) {
    NEED(world, shape.points);
    if (!array_reserve(&world->options.allocator, &world->points, shape.count))
        return error_no_memory(&world->error);

    for (size_t i = 0; i < shape.count; i++)
        TRY(world_read_point(world, "shape", shape.points[i], &world->points.items[i]));
    return SKULK_OK;
}

skulk_status skulk_obstacle_add(skulk_world *world, skulk_shape shape, skulk_obstacle *out) {
    TRY(world_enter(world));
    TRY(read_outline(world, shape));

    brain *brain = world->brain;
    uint64_t serial;
    TRY(nav_obstacle_add(brain_nav(brain), world->points.items, shape.count, &serial, &world->error));
    crowd_notice_changes(brain_crowd(brain));

    skulk_obstacle id = obstacles_issue_id(brain, serial);
    if (out) *out = id;
    return SKULK_OK;
}

skulk_status skulk_obstacle_move(skulk_world *world, skulk_obstacle obstacle, skulk_shape shape) {
    TRY(world_enter(world));
    TRY(obstacles_check_id(world->brain, obstacle));
    TRY(read_outline(world, shape));

    brain *brain = world->brain;
    TRY(nav_obstacle_move(brain_nav(brain), obstacle.serial, world->points.items, shape.count,
                          &world->error));
    crowd_notice_changes(brain_crowd(brain));
    return SKULK_OK;
}

skulk_status skulk_obstacle_remove(skulk_world *world, skulk_obstacle obstacle) {
    TRY(world_enter(world));
    TRY(obstacles_check_id(world->brain, obstacle));

    TRY(nav_obstacle_remove(brain_nav(world->brain), obstacle.serial, &world->error));
    crowd_notice_changes(brain_crowd(world->brain));
    return SKULK_OK;
}

skulk_status skulk_world_set_cost(skulk_world *world, const char *name, skulk_value cost) {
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
