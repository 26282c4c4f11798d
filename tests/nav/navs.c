#include "nav/navs.h"

#include "nav/planning.h"

#include <stdlib.h>

static const skulk_allocator memory = {0};

nav *nav_of_level(skulk_level *level) {
    nav *nav;
    assert_ok(nav_create(&memory, level, &nav, NULL));
    skulk_level_destroy(level);
    return nav;
}

void prepare_fully(nav *nav, double radius) {
    assert_ok(nav_prepare_paths(nav, radius, INT64_MAX, NULL, NULL));
}

uint64_t add_nav_obstacle(nav *nav, skulk_shape shape) {
    uint64_t id;
    assert_ok(nav_obstacle_add(nav, shape.points, shape.count, &id, NULL));
    return id;
}

skulk_level *varied_level(uint64_t seed) {
    random_stream random = {seed + 5000};
    skulk_level *level = new_level();
    add_floor(level, BOX(-2, -2, SCENE_SIZE + 2, SCENE_SIZE + 2));
    for (int i = 0; i < 24; i++) {
        polygon shape = random_polygon(&random, 1.2, seed % 2);
        add_wall(level, shape_of(&shape));
    }

    // Every level has all three names, though some cost nothing extra.
    polygon gate = random_polygon(&random, 2, seed % 2);
    polygon mud = random_polygon(&random, 3, seed % 2);
    add_area(level, "gate", shape_of(&gate), seed % 3 == 1 ? INFINITY : 1);
    add_area(level, "mud", shape_of(&mud), seed % 7 == 3 ? 3 : 1);
    add_link(level, "jump", AT(-1, -1), AT(9, 13), seed % 5 < 2 ? 4 : 40, seed % 4 < 2);
    if (seed % 5 == 1) add_link(level, NULL, AT(13.9, 1), AT(2.03, 8.11), 6, false);

    if (seed % 6 == 5) {
        add_floor(level, RAMP(-1, 4, 0, 3, 7, 3));
        add_floor(level, SLAB(3, 1, 11, 10, 3));
    }
    return level;
}

skulk_level *rooms_level(int side) {
    enum { ROOM = 8 };
    size_t width = (size_t)side * ROOM;
    uint8_t *cells = malloc(width * width);
    assert_non_null(cells);
    for (size_t y = 0; y < width; y++)
        for (size_t x = 0; x < width; x++) {
            size_t door = 2 + random_mix(y / ROOM * width + x / ROOM + 1) % 4;
            bool is_wall = (x % ROOM == 0 && y % ROOM - door >= 2) || (y % ROOM == 0 && x % ROOM - door >= 2);
            cells[y * width + x] = is_wall ? SKULK_CELL_WALL : SKULK_CELL_FLOOR;
        }

    skulk_level *level = new_level();
    assert_ok(skulk_level_add_grid(level, &(skulk_grid){cells, width, width, {0, 0, 0}, 1, 1}, NULL));
    free(cells);
    return level;
}

vec3 random_floor_point(nav *nav, random_stream *random) {
    nav_spot spot;
    assert_true(nav_random_spot(nav_ground_mesh(nav), random, &spot));
    return spot.at;
}

const nav_path *ask_nav(nav *nav, nav_query query) {
    static nav_path path;
    query.from.face = NONE;
    assert_ok(nav_find_path(nav, &query, &path, NULL));
    return &path;
}

const nav_path *ask_plain_search(nav *nav, nav_query query) {
    static nav_path path;
    nav_mesh *mesh;
    assert_ok(nav_mesh_acquire(nav, query.radius, &mesh, NULL));
    roadmap *roadmap = roadmap_create(mesh, query.prices, query.price_count, false);
    assert_true(roadmap && roadmap_update(roadmap, 1));

    pathfinder pathfinder = {.scratch.memory = &memory};
    path_request request = {.roadmap = roadmap, .from = {query.from.at, NONE}, .to = query.to};
    assert_ok(pathfinder_find(&pathfinder, &request, &path, NULL));
    assert_true(pathfinder.method == PATH_BY_STRAIGHT_LINE || pathfinder.method == PATH_BY_SEARCH);

    pathfinder_free(&pathfinder);
    roadmap_destroy(roadmap);
    nav_mesh_release(nav, mesh);
    return &path;
}

bool paths_are_identical(const nav_path *one, const nav_path *other) {
    if (one->corners.count != other->corners.count) return false;
    if (one->complete != other->complete || one->cost != other->cost) return false;

    for (uint32_t i = 0; i < one->corners.count; i++) {
        nav_corner a = one->corners.items[i];
        nav_corner b = other->corners.items[i];
        if (a.at.x != b.at.x || a.at.y != b.at.y || a.at.z != b.at.z || a.link != b.link) return false;
    }
    return true;
}
