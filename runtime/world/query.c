// The calls of query.h.
#include "world/world.h"

#include "brain/agents.h"
#include "brain/fields.h"

#include <inttypes.h>

// A query holds its mesh for no longer than it runs, since the meshes in use bear on the run.
static skulk_status acquire_mesh(skulk_world *world, double radius, nav_mesh **out) {
    TRY(world_check_distance(world, "radius", radius));
    return nav_mesh_acquire(world_nav(world), radius, out, &world->error);
}

static skulk_status release_mesh(skulk_world *world, nav_mesh *mesh, skulk_status status) {
    nav_mesh_release(world_nav(world), mesh);
    return status;
}

static skulk_status no_floor(skulk_world *world, double radius) {
    return error_set(&world->error, SKULK_NOT_FOUND, "no floor is wide enough for a radius of %g", radius);
}

skulk_status world_snap(skulk_world *world, vec3 point, double radius, nav_spot *out) {
    nav_mesh *mesh;
    TRY(acquire_mesh(world, radius, &mesh));
    return release_mesh(world, mesh, nav_snap(mesh, point, out) ? SKULK_OK : no_floor(world, radius));
}

void skulk_path_options_init(skulk_path_options *options) {
    if (options) *options = (skulk_path_options){.size = sizeof *options};
}

skulk_status skulk_world_path(skulk_world *world, skulk_vec from, skulk_vec to,
                              const skulk_path_options *options, const skulk_path **out) {
    skulk_path_options chosen;
    nav_price prices[MOST_PRICES];
    nav_query query = {.from.face = NONE, .prices = prices};
    TRY(world_enter(world));
    NEED(world, out);
    skulk_path_options_init(&chosen);
    TRY(options_read(&chosen, sizeof chosen, options, "skulk_path_options_init", &world->error));
    TRY(world_take_point(world, "from", from, &query.from.at));
    TRY(world_take_point(world, "to", to, &query.to));
    TRY(fields_read_costs(&world->mind, &chosen.costs, prices, &query.price_count));
    TRY(acquire_mesh(world, chosen.radius, &query.mesh));

    nav_path *route = &world->route;
    skulk_status status = nav_find_path(world_nav(world), &query, route, &world->error);
    TRY(release_mesh(world, query.mesh, status));
    if (!array_reserve(world->mind.memory, &world->path_points, route->corners.count))
        return error_no_memory(&world->error);
    for (uint32_t i = 0; i < route->corners.count; i++)
        world->path_points.items[i] = swap_axes(world->up, route->corners.items[i].at);
    world->path = (skulk_path){world->path_points.items, route->corners.count, route->length, route->cost,
                               route->complete};
    *out = &world->path;
    return SKULK_OK;
}

skulk_status skulk_world_prepare_paths(skulk_world *world, double radius) {
    nav_mesh *mesh;
    TRY(world_enter(world));
    TRY(acquire_mesh(world, radius, &mesh));
    return release_mesh(world, mesh, nav_prepare(world_nav(world), mesh, UINT64_MAX, &world->error));
}

skulk_status skulk_world_snap(skulk_world *world, skulk_vec point, double radius, skulk_vec *out) {
    vec3 at;
    nav_spot spot;
    TRY(world_enter(world));
    NEED(world, out);
    TRY(world_take_point(world, "point", point, &at));
    TRY(world_snap(world, at, radius, &spot));
    *out = swap_axes(world->up, spot.at);
    return SKULK_OK;
}

skulk_status skulk_world_random_point(skulk_world *world, double radius, skulk_vec *out) {
    nav_mesh *mesh;
    nav_spot spot;
    TRY(world_enter(world));
    NEED(world, out);
    TRY(acquire_mesh(world, radius, &mesh));
    bool is_found = nav_random_spot(mesh, &world->mind.cast.random, &spot);
    TRY(release_mesh(world, mesh, is_found ? SKULK_OK : no_floor(world, radius)));
    *out = swap_axes(world->up, spot.at);
    return SKULK_OK;
}

skulk_status skulk_world_raycast(skulk_world *world, skulk_vec from, skulk_vec to, bool *blocked,
                                 skulk_vec *end) {
    vec3 start, goal, hit;
    TRY(world_enter(world));
    NEED(world, blocked);
    TRY(world_take_point(world, "from", from, &start));
    TRY(world_take_point(world, "to", to, &goal));
    *blocked = !nav_sight(world_nav(world), start, 0, goal, 0, &hit);
    if (end) *end = *blocked ? swap_axes(world->up, hit) : to;
    return SKULK_OK;
}

skulk_status skulk_world_bounds(skulk_world *world, skulk_vec *low, skulk_vec *high) {
    TRY(world_enter(world));
    NEED(world, low);
    NEED(world, high);
    box3 box = nav_bounds(world_nav(world));
    *low = swap_axes(world->up, box.low);
    *high = swap_axes(world->up, box.high);
    return SKULK_OK;
}

static skulk_status hand_out_found(skulk_world *world, bool is_listed, skulk_agent *agents, size_t capacity,
                                   size_t *count) {
    const cast *all = &world->mind.cast;
    if (!is_listed) return error_no_memory(&world->error);
    *count = all->senses.found.count;
    for (size_t i = 0; agents && i < capacity && i < *count; i++)
        agents[i] = agent_id(&world->mind, all->slots.items[all->senses.found.items[i].index]);
    return SKULK_OK;
}

skulk_status skulk_world_find(skulk_world *world, const char *tag, skulk_agent *agents, size_t capacity,
                              size_t *count) {
    TRY(world_enter(world));
    NEED(world, count);
    senses *eyes = &world->mind.cast.senses;
    bool is_listed =
        tag ? senses_list_tagged(eyes, names_find(&world->mind.names, tag)) : senses_list_all(eyes);
    return hand_out_found(world, is_listed, agents, capacity, count);
}

skulk_status skulk_world_within(skulk_world *world, skulk_vec point, double radius, const char *tag,
                                skulk_agent *agents, size_t capacity, size_t *count) {
    vec3 at;
    TRY(world_enter(world));
    NEED(world, count);
    TRY(world_take_point(world, "point", point, &at));
    TRY(world_check_distance(world, "radius", radius));
    senses *eyes = &world->mind.cast.senses;
    uint32_t name = tag ? names_find(&world->mind.names, tag) : NONE;
    eyes->found.count = 0;
    bool is_listed = (tag && name == NONE) || senses_list_within(eyes, at, radius, name);
    return hand_out_found(world, is_listed, agents, capacity, count);
}

static skulk_status check_serial(skulk_world *world, const generation *ids, uint64_t serial,
                                 const char *what) {
    if (serial > 0 && serial < ids->next_serial) return SKULK_OK;
    return error_set(&world->error, SKULK_NOT_FOUND, "the world has had no %s #%" PRIu64, what, serial);
}

skulk_status skulk_world_agent(skulk_world *world, uint64_t serial, skulk_agent *out) {
    agent *who;
    TRY(world_enter(world));
    NEED(world, out);
    *out = (skulk_agent){0};
    TRY(check_serial(world, &world->mind.cast.agent_ids, serial, "agent"));
    TRY(agents_get_by_serial(&world->mind, serial, &who));
    *out = agent_id(&world->mind, who);
    return SKULK_OK;
}

skulk_status skulk_world_obstacle(skulk_world *world, uint64_t serial, skulk_obstacle *out) {
    TRY(world_enter(world));
    NEED(world, out);
    *out = (skulk_obstacle){0};
    TRY(check_serial(world, &world->mind.cast.obstacle_ids, serial, "obstacle"));
    *out = (skulk_obstacle){serial, world->mind.cast.obstacle_ids.mark};
    return SKULK_OK;
}

// Leaves the outline in `world->points`, in the core's axes.
static skulk_status take_shape(skulk_world *world, skulk_shape shape) {
    NEED(world, shape.points);
    if (!array_reserve(world->mind.memory, &world->points, shape.count))
        return error_no_memory(&world->error);
    for (size_t i = 0; i < shape.count; i++)
        TRY(world_take_point(world, "shape", shape.points[i], &world->points.items[i]));
    return SKULK_OK;
}

static skulk_status check_obstacle(skulk_world *world, skulk_obstacle obstacle) {
    TRY(world_enter(world));
    switch (lineage_judge(&world->mind.obstacle_lineage, &world->mind.cast.obstacle_ids, obstacle.serial,
                          obstacle.world)) {
    case ID_GOOD: return SKULK_OK;
    case ID_LOST:
        return error_set(&world->error, SKULK_GONE, "obstacle #%" PRIu64 " was not in the save",
                         obstacle.serial);
    default: return error_set(&world->error, SKULK_INVALID, "the obstacle's id is not from this world");
    }
}

static skulk_status notice(skulk_world *world, skulk_status changed) {
    if (changed == SKULK_OK) crowd_notice_changes(world->mind.cast.bodies);
    return changed;
}

skulk_status skulk_obstacle_add(skulk_world *world, skulk_shape shape, skulk_obstacle *out) {
    uint64_t serial;
    TRY(world_enter(world));
    TRY(take_shape(world, shape));
    TRY(notice(world,
               nav_obstacle_add(world_nav(world), world->points.items, shape.count, &serial, &world->error)));
    generation *ids = &world->mind.cast.obstacle_ids;
    ids->next_serial = serial + 1;
    if (out) *out = (skulk_obstacle){serial, ids->mark};
    return SKULK_OK;
}

skulk_status skulk_obstacle_move(skulk_world *world, skulk_obstacle obstacle, skulk_shape shape) {
    TRY(check_obstacle(world, obstacle));
    TRY(take_shape(world, shape));
    return notice(world, nav_obstacle_move(world_nav(world), obstacle.serial, world->points.items,
                                           shape.count, &world->error));
}

skulk_status skulk_obstacle_remove(skulk_world *world, skulk_obstacle obstacle) {
    TRY(check_obstacle(world, obstacle));
    return notice(world, nav_obstacle_remove(world_nav(world), obstacle.serial, &world->error));
}

skulk_status skulk_world_set_cost(skulk_world *world, const char *name, skulk_value cost) {
    double price;
    TRY(world_enter(world));
    NEED(world, name);
    TRY(fields_read_cost(&world->mind, name, &cost, &price));
    uint32_t id = nav_find_name(world_nav(world), name);
    if (id == NONE)
        return error_set(&world->error, SKULK_NOT_FOUND, "the level has no area or link named \"%s\"", name);
    return notice(world, nav_set_cost(world_nav(world), id, price, &world->error));
}
