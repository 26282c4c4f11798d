// The public calls that find agents and obstacles: by tag, by distance, and by serial.
#include "brain/agents.h"
#include "brain/obstacles.h"
#include "brain/queries.h"
#include "world/world.h"

skulk_status skulk_world_find(skulk_world *world, const char *tag, skulk_agent *agents, size_t capacity,
                              size_t *count) {
    TRY(world_enter(world));
    NEED(world, count);

    slot_list found;
    TRY(queries_tagged(world->brain, tag, &found));
    queries_copy_ids(world->brain, found, agents, capacity);
    *count = found.count;
    return SKULK_OK;
}

skulk_status skulk_world_within(skulk_world *world, skulk_vec point, double radius, const char *tag,
                                skulk_agent *agents, size_t capacity, size_t *count) {
    vec3 centre;
    TRY(world_enter(world));
    NEED(world, count);
    TRY(world_read_point(world, "point", point, &centre));
    TRY(world_check_distance(world, "radius", radius));

    slot_list found;
    TRY(queries_within(world->brain, centre, radius, tag, &found));
    queries_copy_ids(world->brain, found, agents, capacity);
    *count = found.count;
    return SKULK_OK;
}

skulk_status skulk_world_agent(skulk_world *world, uint64_t serial, skulk_agent *out) {
    TRY(world_enter(world));
    NEED(world, out);

    *out = (skulk_agent){0};
    return agents_id_of_serial(world->brain, serial, out);
}

skulk_status skulk_world_obstacle(skulk_world *world, uint64_t serial, skulk_obstacle *out) {
    TRY(world_enter(world));
    NEED(world, out);

    *out = (skulk_obstacle){0};
    return obstacles_id_of_serial(world->brain, serial, out);
}
