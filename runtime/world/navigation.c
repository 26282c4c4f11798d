// The public calls that ask about the level: paths, points, rays and bounds.
#include "brain/core_fields.h"
#include "brain/obstacles.h"
#include "planner/planner.h"
#include "world/world.h"

static skulk_status acquire_mesh(skulk_world *world, double radius, nav_mesh **out) {
    TRY(world_check_not_negative(world, "radius", radius));
    return nav_mesh_acquire(brain_nav(world->brain), radius, out, &world->error);
}

static void release_mesh(skulk_world *world, nav_mesh *mesh) {
    nav_mesh_release(brain_nav(world->brain), mesh);
}

skulk_status world_fail_for_no_floor(skulk_world *world, double radius) {
    return error_set(&world->error, SKULK_NOT_FOUND, "no floor is wide enough for a radius of %s",
                     DECIMAL(radius));
}

// Paths.

void skulk_path_options_init_sized(skulk_path_options *options, size_t size) {
    const skulk_path_options defaults = {0};
    options_init(options, size, &defaults, sizeof defaults);
}

void(skulk_path_options_init)(skulk_path_options *options) {
    skulk_path_options_init_sized(options, offsetof(skulk_path_options, height));
}

skulk_status world_read_path_prices(skulk_world *world, const skulk_path_options *options, nav_price *prices,
                                    uint32_t *count) {
    TRY(core_fields_read_costs(world->brain, &options->costs, prices, count));
    TRY(world_check_not_negative(world, "height", options->height));
    if (options->height > 0)
        nav_bar_low_ceilings(brain_nav(world->brain), options->height, prices, count, MOST_PRICES);
    return SKULK_OK;
}

static skulk_status list_path_obstacles(skulk_world *world, const nav_path *found, double radius) {
    const skulk_allocator *memory = &world->options.allocator;
    const nav *nav = brain_nav(world->brain);
    breach_array *breaches = &world->path_breaches;
    world->path_obstacles.count = 0;
    if (!nav_has_breakables(nav)) return SKULK_OK;

    if (!breakables_on_path(memory, nav_current_mesh(nav), found, radius, NONE, breaches) ||
        !array_reserve(memory, &world->path_obstacles, breaches->count))
        return error_no_memory(&world->error);

    for (uint32_t i = 0; i < breaches->count; i++)
        TRY(obstacles_id_of_serial(world->brain, breaches->items[i].obstacle->id,
                                   &world->path_obstacles.items[i]));
    world->path_obstacles.count = breaches->count;
    return SKULK_OK;
}

skulk_status world_hand_out_path(skulk_world *world, const nav_path *found, double radius,
                                 const skulk_path **out) {
    TRY(list_path_obstacles(world, found, radius));

    uint32_t count = found->corners.count;
    if (!array_reserve(&world->options.allocator, &world->path_points, count) ||
        !array_reserve(&world->options.allocator, &world->path_links, count))
        return error_no_memory(&world->error);

    const char **links = world->path_links.items;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t link = found->corners.items[i].link;
        const char *name = nav_link_name(brain_nav(world->brain), link);
        links[i] = link != NONE && !name ? "" : name;
    }

    skulk_vec *points = world->path_points.items;
    for (uint32_t i = 0; i < count; i++) points[i] = swap_axes(world->up, found->corners.items[i].at);

    world->path = (skulk_path){points, count, found->length, found->cost, found->complete, links};
    *out = &world->path;
    return SKULK_OK;
}

skulk_status skulk_world_path(skulk_world *world, skulk_vec from, skulk_vec to,
                              const skulk_path_options *options, const skulk_path **out) {
    TRY(world_enter(world));
    NEED(world, out);

    skulk_path_options chosen;
    skulk_path_options_init(&chosen);
    TRY(options_read(&chosen, sizeof chosen, options, "skulk_path_options_init", &world->error));

    nav_price prices[MOST_PRICES];
    nav_query query = {.from.face = NONE, .prices = prices};
    TRY(world_read_point(world, "from", from, &query.from.at));
    TRY(world_read_point(world, "to", to, &query.to));
    TRY(world_read_path_prices(world, &chosen, prices, &query.price_count));

    TRY(world_check_not_negative(world, "radius", chosen.radius));
    query.radius = chosen.radius;

    TRY(nav_find_path(brain_nav(world->brain), &query, &world->found_path, &world->error));
    TRY(planner_improve_by_breaking(crowd_planner(brain_crowd(world->brain)), &query, &world->found_path,
                                    &world->error));
    return world_hand_out_path(world, &world->found_path, query.radius, out);
}

static skulk_status prepare_paths(skulk_world *world, double radius, int64_t most_work, double *progress) {
    TRY(world_check_not_negative(world, "radius", radius));
    TRY(planner_prepare(crowd_planner(brain_crowd(world->brain)), &world->error));
    return nav_prepare_paths(brain_nav(world->brain), radius, most_work, progress, &world->error);
}

skulk_status skulk_world_prepare_paths(skulk_world *world, double radius) {
    TRY(world_enter(world));
    TRY(world_check_not_negative(world, "radius", radius));
    TRY(nav_prepare_on_threads(brain_nav(world->brain), radius, &world->options.jobs, &world->error));
    return prepare_paths(world, radius, INT64_MAX, NULL);
}

skulk_status skulk_world_prepare_paths_slice(skulk_world *world, double radius, double seconds,
                                             double *progress) {
    const double most_nanoseconds = 1e18;
    TRY(world_enter(world));
    NEED(world, progress);
    TRY(world_check_not_negative(world, "seconds", seconds));
    return prepare_paths(world, radius, (int64_t)clamp(seconds * 1e9, 1, most_nanoseconds), progress);
}

// Points.

skulk_status skulk_world_snap(skulk_world *world, skulk_vec point, double radius, skulk_vec *out) {
    vec3 core_point;
    TRY(world_enter(world));
    NEED(world, out);
    TRY(world_read_point(world, "point", point, &core_point));

    nav_mesh *mesh;
    nav_spot spot;
    TRY(acquire_mesh(world, radius, &mesh));
    bool is_found = nav_snap(mesh, core_point, &spot);
    release_mesh(world, mesh);
    if (!is_found) return world_fail_for_no_floor(world, radius);

    *out = swap_axes(world->up, spot.at);
    return SKULK_OK;
}

skulk_status skulk_world_random_point(skulk_world *world, double radius, skulk_vec *out) {
    RECORD(world, COMMAND_RANDOM_POINT, .number = radius, .out = out);
    TRY(world_enter(world));
    NEED(world, out);

    nav_mesh *mesh;
    nav_spot spot;
    TRY(acquire_mesh(world, radius, &mesh));
    bool is_found = nav_random_spot(mesh, brain_random(world->brain), &spot);
    release_mesh(world, mesh);
    if (!is_found) return world_fail_for_no_floor(world, radius);

    *out = swap_axes(world->up, spot.at);
    return SKULK_OK;
}

// Rays and bounds.

skulk_status skulk_world_raycast(skulk_world *world, skulk_vec from, skulk_vec to, bool *blocked,
                                 skulk_vec *end) {
    vec3 core_from;
    vec3 core_to;
    TRY(world_enter(world));
    NEED(world, blocked);
    TRY(world_read_point(world, "from", from, &core_from));
    TRY(world_read_point(world, "to", to, &core_to));

    // The ray runs between the very points, so neither end is raised to an eye.
    vec3 hit;
    *blocked = !nav_sight(brain_nav(world->brain), core_from, 0, core_to, 0, &hit);
    if (end) *end = *blocked ? swap_axes(world->up, hit) : to;
    return SKULK_OK;
}

skulk_status skulk_world_bounds(skulk_world *world, skulk_vec *low, skulk_vec *high) {
    TRY(world_enter(world));
    NEED(world, low);
    NEED(world, high);

    box3 bounds = nav_bounds(brain_nav(world->brain));
    *low = swap_axes(world->up, bounds.low);
    *high = swap_axes(world->up, bounds.high);
    return SKULK_OK;
}
