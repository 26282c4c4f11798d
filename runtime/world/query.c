// The public calls that find agents and obstacles: by tag, by distance, and by serial.
#include "brain/agents.h"
#include "brain/obstacles.h"
#include "brain/queries.h"
#include "world/world.h"

#include <skulk/senses.h>

// In these two, `tags` is NULL for any.

static skulk_status find(skulk_world *world, const tag_texts *tags, skulk_agent *agents, size_t capacity,
                         size_t *count) {
    TRY(world_enter(world));
    NEED(world, count);

    slot_list found;
    TRY(queries_tagged(world->brain, tags, &found));
    queries_copy_ids(world->brain, found, agents, capacity);
    *count = found.count;
    return SKULK_OK;
}

static skulk_status find_within(skulk_world *world, skulk_vec point, double radius, const tag_texts *tags,
                                skulk_agent *agents, size_t capacity, size_t *count) {
    vec3 centre;
    TRY(world_enter(world));
    NEED(world, count);
    TRY(world_read_point(world, "point", point, &centre));
    TRY(world_check_not_negative(world, "radius", radius));

    slot_list found;
    TRY(queries_within(world->brain, centre, radius, tags, &found));
    queries_copy_ids(world->brain, found, agents, capacity);
    *count = found.count;
    return SKULK_OK;
}

skulk_status skulk_world_find(skulk_world *world, const char *tag, skulk_agent *agents, size_t capacity,
                              size_t *count) {
    return find(world, tag ? &(tag_texts){&tag, 1} : NULL, agents, capacity, count);
}

skulk_status skulk_world_find_any(skulk_world *world, const char *const *tags, size_t tag_count,
                                  skulk_agent *agents, size_t capacity, size_t *count) {
    return find(world, &(tag_texts){tags, tag_count}, agents, capacity, count);
}

skulk_status skulk_world_within(skulk_world *world, skulk_vec point, double radius, const char *tag,
                                skulk_agent *agents, size_t capacity, size_t *count) {
    return find_within(world, point, radius, tag ? &(tag_texts){&tag, 1} : NULL, agents, capacity, count);
}

skulk_status skulk_world_within_any(skulk_world *world, skulk_vec point, double radius,
                                    const char *const *tags, size_t tag_count, skulk_agent *agents,
                                    size_t capacity, size_t *count) {
    return find_within(world, point, radius, &(tag_texts){tags, tag_count}, agents, capacity, count);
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
