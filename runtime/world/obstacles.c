// The public calls about obstacles. The crowd is told of each change at once, so that bodies step out of new
// ones and plan again.
#include "brain/obstacles.h"

#include "world/world.h"

#include <skulk/obstacles.h>

void skulk_obstacle_options_init(skulk_obstacle_options *options) {
    if (!options) return;
    *options = (skulk_obstacle_options){.size = sizeof *options, .height = INFINITY, .cost = INFINITY};
}

static skulk_status read_traits(skulk_world *world, const skulk_obstacle_options *options,
                                obstacle_traits *out) {
    static const obstacle_blocks KINDS[] = {[SKULK_BLOCKS_ALL] = BLOCKS_ALL,
                                            [SKULK_BLOCKS_FEET] = BLOCKS_FEET,
                                            [SKULK_BLOCKS_EYES] = BLOCKS_EYES};
    skulk_error *error = &world->error;
    if ((size_t)options->blocks >= COUNT_OF(KINDS))
        return error_set(error, SKULK_INVALID, "\"blocks\" is no skulk_blocks");
    if (!(options->height > 0))
        return error_set(error, SKULK_INVALID, "\"height\" is %s; expected a number above 0",
                         DECIMAL(options->height));

    bool is_breakable = options->cost != INFINITY;
    if (is_breakable && !(options->cost >= 0 && options->cost <= MOST_OBSTACLE_COST))
        return error_set(error, SKULK_INVALID, "\"cost\" is %s; expected a number from 0 to 1e9",
                         DECIMAL(options->cost));
    if (is_breakable && options->blocks == SKULK_BLOCKS_EYES)
        return error_set(error, SKULK_INVALID,
                         "an obstacle that blocks only eyes is in nobody's way, so it has no \"cost\"");

    *out =
        (obstacle_traits){.blocks = KINDS[options->blocks], .height = options->height, .cost = options->cost};
    return SKULK_OK;
}

// Checks the host's outline, and leaves it in the world's `points`, in the core's axes.
static skulk_status read_outline(skulk_world *world, skulk_shape shape) {
    NEED(world, shape.points);
    if (!array_reserve(&world->options.allocator, &world->points, shape.count))
        return error_no_memory(&world->error);

    for (size_t i = 0; i < shape.count; i++)
        TRY(world_read_point(world, "shape", shape.points[i], &world->points.items[i]));
    return SKULK_OK;
}

skulk_status skulk_obstacle_add_with(skulk_world *world, skulk_shape shape,
                                     const skulk_obstacle_options *options, skulk_obstacle *out) {
    RECORD(world, COMMAND_ADD_OBSTACLE, .shape = shape, .options = options, .out = out);
    TRY(world_enter(world));
    skulk_obstacle_options chosen;
    skulk_obstacle_options_init(&chosen);
    TRY(options_read(&chosen, sizeof chosen, options, "skulk_obstacle_options_init", &world->error));

    obstacle_traits traits;
    TRY(read_traits(world, &chosen, &traits));

    agent *owner = NULL;
    if (chosen.owner.serial != 0) TRY(world_enter_body(world, chosen.owner, &owner));

    skulk_obstacle id;
    TRY(read_outline(world, shape));
    TRY(obstacles_add(world->brain, world->points.items, shape.count, traits, owner, &id));
    if (out) *out = id;
    return SKULK_OK;
}

skulk_status skulk_obstacle_add(skulk_world *world, skulk_shape shape, skulk_obstacle *out) {
    return skulk_obstacle_add_with(world, shape, NULL, out);
}

skulk_status skulk_obstacle_move(skulk_world *world, skulk_obstacle obstacle, skulk_shape shape) {
    RECORD(world, COMMAND_MOVE_OBSTACLE, .serial = obstacle.serial, .stamp = obstacle.world, .shape = shape);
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
    RECORD(world, COMMAND_REMOVE_OBSTACLE, .serial = obstacle.serial, .stamp = obstacle.world);
    TRY(world_enter(world));
    TRY(obstacles_check_id(world->brain, obstacle));
    return obstacles_remove(world->brain, obstacle.serial);
}

skulk_status skulk_obstacle_owner(skulk_world *world, skulk_obstacle obstacle, skulk_agent *out) {
    TRY(world_enter(world));
    NEED(world, out);
    TRY(obstacles_check_id(world->brain, obstacle));
    return obstacles_owner(world->brain, obstacle.serial, out);
}

skulk_status skulk_path_obstacles(skulk_world *world, const skulk_path *path, const skulk_obstacle **out,
                                  size_t *count) {
    TRY(world_enter(world));
    NEED(world, out);
    NEED(world, count);
    if (path != &world->path)
        return error_set(&world->error, SKULK_INVALID, "the path is not one that this world gave out");

    *out = world->path_obstacles.items;
    *count = world->path_obstacles.count;
    return SKULK_OK;
}

skulk_status skulk_call_obstacle(skulk_call *view, skulk_obstacle *out) {
    call *call;
    TRY(world_enter_call(view, &call));
    NEED(view->world, out);
    return obstacles_id_of_call(view->world->brain, call, out);
}
