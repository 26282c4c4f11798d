// A disc on the mesh of radius 0, against brute force and against the inflated mesh, on seeded random levels.
#include "support/test.h"

#include "mesh/disc.h"
#include "mesh/disc_places.h"
#include "nav/nav.h"

#include <stdlib.h>

#define assert_ok(call) assert_int_equal((call), SKULK_OK)

enum { SIZE = 16 };
typedef enum level_kind { GRID, SLANTED, TERRAIN, BRIDGE, SPIRAL, LEVEL_KINDS } level_kind;

static const skulk_allocator memory = {0};

/// A random level, with a disc on its mesh of radius 0 and the inflated mesh for the same radius.
typedef struct scene {
    uint64_t seed;
    random_stream random;
    nav *nav;
    disc disc;
    nav_mesh *inflated;
} scene;

#define assert_in_scene(scene, condition) \
    ((condition) ? (void)0 : test_fail("seed %d: %s", (int)(scene)->seed, #condition))

static double between(scene *scene, double low, double high) {
    return low + (high - low) * random_unit(&scene->random);
}

static void add_quad(skulk_level *level, vec3 a, vec3 b, vec3 c, vec3 d) {
    assert_ok(skulk_level_add_floor(level, (skulk_shape){(vec3[]){a, b, c}, 3}, NULL));
    assert_ok(skulk_level_add_floor(level, (skulk_shape){(vec3[]){a, c, d}, 3}, NULL));
}

static void add_ramp(skulk_level *level, vec3 low, vec3 high) {
    add_quad(level, low, (vec3){high.x, low.y, high.z}, high, (vec3){low.x, high.y, low.z});
}

/// A triangle; or on a grid, a box with whole numbers for corners.
static skulk_shape random_shape(scene *scene, bool on_grid, vec3 points[4]) {
    double x = between(scene, 0, SIZE);
    double y = between(scene, 0, SIZE);
    for (int i = 0; i < 4; i++) {
        points[i] = (vec3){floor(x) + (i == 1 || i == 2), floor(y) + (i >= 2), SKULK_GROUND};
        if (on_grid) continue;
        points[i].x = x + between(scene, -1.5, 1.5);
        points[i].y = y + between(scene, -1.5, 1.5);
    }
    return (skulk_shape){points, on_grid ? 4 : 3};
}

static vec3 terrain_point(int column, int row) {
    return (vec3){column / 2.0, row / 2.0, 0.5 * sin(column * 0.4) * cos(row * 0.3)};
}

static vec3 spiral_point(int step, double radius) {
    double angle = 2 * PI * step / 16;
    return (vec3){SIZE / 2.0 + radius * cos(angle), SIZE / 2.0 + radius * sin(angle), 0.25 * step};
}

static void add_floors(scene *scene, skulk_level *level, level_kind kind) {
    if (kind == TERRAIN) {
        for (int x = 0; x < 2 * SIZE; x++)
            for (int y = 0; y < 2 * SIZE; y++)
                add_quad(level, terrain_point(x, y), terrain_point(x + 1, y), terrain_point(x + 1, y + 1),
                         terrain_point(x, y + 1));
    } else if (kind == SPIRAL) {
        double inner = between(scene, 0.1, 2);
        for (int step = 0; step < 40; step++)
            add_quad(level, spiral_point(step, inner), spiral_point(step, 7), spiral_point(step + 1, 7),
                     spiral_point(step + 1, inner));
    } else {
        add_ramp(level, (vec3){0, 0, 0}, (vec3){SIZE, SIZE, 0});
    }

    if (kind == BRIDGE) {
        add_ramp(level, (vec3){1, 5, 0}, (vec3){6, 9, 3});
        add_ramp(level, (vec3){6, 2, 3}, (vec3){14, 13, 3});
    }
}

static void open_scene(scene *scene, uint64_t seed) {
    *scene = (struct scene){.seed = seed, .random = {seed}};
    level_kind kind = (level_kind)(seed % LEVEL_KINDS);
    skulk_level *level;
    assert_ok(skulk_level_create(NULL, &level, NULL));
    add_floors(scene, level, kind);

    const int shape_counts[LEVEL_KINDS] = {50, 24, 3, 10, 0};
    vec3 points[4];
    for (int i = 0; i < shape_counts[kind]; i++) {
        skulk_shape shape = random_shape(scene, kind == GRID, points);
        assert_ok(i % 3 ? skulk_level_add_wall(level, shape, NULL) : skulk_level_add_pit(level, shape, NULL));
    }
    assert_ok(skulk_level_add_area(level, "mud", random_shape(scene, false, points), 2, NULL));
    assert_ok(nav_create(&memory, level, &scene->nav, NULL));
    skulk_level_destroy(level);

    for (int i = 0; i < 2; i++) {
        uint64_t id;
        skulk_shape shape = random_shape(scene, kind == GRID, points);
        assert_ok(nav_obstacle_add(scene->nav, shape.points, shape.count, &id, NULL));
    }

    // On a grid, a radius of 0.5 just fits between two boxes. On terrain, a large one covers many faces.
    double radius = kind == GRID && seed % 2 ? 0.5 : between(scene, 0.1, kind == TERRAIN ? 3 : 1.2);
    nav_mesh *base;
    assert_ok(nav_mesh_acquire(scene->nav, 0, &base, NULL));
    assert_ok(nav_mesh_acquire(scene->nav, radius, &scene->inflated, NULL));
    scene->disc = (disc){.mesh = base, .radius = radius};
}

static double segment_distance(vec2 from, vec2 to, vec2 point) {
    return vec2_distance(nearest_on_segment(from, to, point), point);
}

/// How near a point is to a wall, by trying every edge. On stacked floors, walls at other heights are left
/// out.
static double brute_clearance(const scene *scene, vec3 point) {
    const nav_mesh *mesh = scene->disc.mesh;
    const lattice *lattice = &mesh->level->lattice;
    double least = INFINITY;
    for (uint32_t face = 0; face < mesh->faces.count; face++) {
        if (mesh->faces.items[face].kind != FACE_FLOOR) continue;
        uint32_t edge = mesh->faces.items[face].edge;
        do {
            vec2 nearest = nearest_on_edge(mesh, edge, to_lattice(lattice, plan(point)));
            double distance = vec2_distance(nearest, to_lattice(lattice, plan(point))) / lattice->scale;
            if (mesh->edges.items[edge].across == NONE && distance < least) {
                bool is_level = fabs(face_height(mesh, face, nearest) - point.z) < 0.3;
                if (!mesh->level->stacked || is_level) least = distance;
            }
            edge = mesh->edges.items[edge].next;
        } while (edge != mesh->faces.items[face].edge);
    }
    return least;
}

/// A spot of the mesh of radius 0 that is also on the inflated mesh. False if that is empty.
static bool random_free_spot(scene *scene, nav_spot *spot) {
    return nav_random_spot(scene->inflated, &scene->random, spot) &&
           nav_snap(scene->disc.mesh, spot->at, spot);
}

static vec2 random_step(scene *scene, vec3 from, double longest) {
    vec2 direction = vec2_from_angle(between(scene, -PI, PI));
    return vec2_add(plan(from), vec2_scale(direction, between(scene, 0, longest)));
}

static void a_walk_stops_where_the_inflated_mesh_does_and_only_at_a_wall(void **state) {
    for (uint64_t seed = 0; seed < test_seed_count(15); seed++) {
        scene scene;
        open_scene(&scene, seed);
        double radius = scene.disc.radius;
        nav_spot from;
        for (int i = 0; i < 100 && random_free_spot(&scene, &from); i++) {
            vec2 to = random_step(&scene, from.at, SIZE);
            nav_spot spot = from;
            nav_spot inflated = {from.at, NONE};
            bool arrived = disc_walk(&scene.disc, &spot, to);
            bool inflated_arrived = nav_walk(scene.inflated, &inflated, to);
            assert_in_scene(&scene, arrived || !inflated_arrived);
            assert_in_scene(&scene, disc_fits(&scene.disc, spot));

            double walked = vec2_distance(plan(from.at), plan(spot.at));
            assert_in_scene(&scene, walked >= vec2_distance(plan(from.at), plan(inflated.at)) - 1e-3);
            if (!arrived && !scene.disc.mesh->level->stacked)
                assert_in_scene(&scene, brute_clearance(&scene, spot.at) <= 0.9911 * radius);

            for (int part = 1; part <= 4; part++) {
                vec2 by = vec2_scale(vec2_sub(plan(spot.at), plan(from.at)), part / 4.0);
                nav_spot passed = from;
                assert_in_scene(&scene, nav_walk(scene.disc.mesh, &passed, vec2_add(plan(from.at), by)));
                assert_in_scene(&scene, brute_clearance(&scene, passed.at) >= 0.99 * radius);
            }
        }
        nav_destroy(scene.nav);
    }
}

static void a_disc_follows_every_path_of_the_inflated_mesh(void **state) {
    for (uint64_t seed = 0; seed < test_seed_count(20); seed++) {
        scene scene;
        open_scene(&scene, seed);
        nav_query query = {.mesh = scene.inflated};
        nav_path path = {0};
        nav_spot spot;
        for (int i = 0; i < 20 && random_free_spot(&scene, &spot); i++) {
            query.to = spot.at;
            assert_true(random_free_spot(&scene, &spot) && nav_snap(query.mesh, spot.at, &query.from));
            assert_ok(nav_find_path(scene.nav, &query, &path, NULL));
            for (uint32_t k = 1; k < path.corners.count; k++) {
                assert_in_scene(&scene, disc_walk(&scene.disc, &spot, plan(path.corners.items[k].at)));
                assert_in_scene(&scene, fabs(spot.at.z - path.corners.items[k].at.z) < 0.5);
            }
        }
        free(path.corners.items);
        nav_destroy(scene.nav);
    }
}

static void a_shoved_disc_slides_along_walls_and_never_into_one(void **state) {
    for (uint64_t seed = 0; seed < test_seed_count(15); seed++) {
        scene scene;
        open_scene(&scene, seed);
        nav_price no_mud = {nav_find_name(scene.nav, "mud"), INFINITY};
        scene.disc.prices = &no_mud;
        scene.disc.price_count = seed % 2;

        nav_spot spot;
        double heading = 0;
        for (int i = 0; i < 600 && (i % 150 || random_free_spot(&scene, &spot)); i++) {
            nav_spot from = spot;
            double length = i % 10 ? 0.1 : 2;
            heading += between(&scene, -0.2, 0.2);
            vec2 to = vec2_add(plan(from.at), vec2_scale(vec2_from_angle(heading), length));
            disc_slide(&scene.disc, &spot, to);
            assert_in_scene(&scene, brute_clearance(&scene, spot.at) >= 0.99 * scene.disc.radius);
            assert_in_scene(&scene, vec2_distance(plan(spot.at), to) <= length * 1.001);

            // It gets about as near as a point on the inflated mesh.
            nav_spot inflated = {from.at, NONE};
            nav_slide_priced(scene.inflated, &inflated, to, scene.disc.prices, scene.disc.price_count);
            double lag = vec2_distance(plan(spot.at), to) - vec2_distance(plan(inflated.at), to);
            if (length < scene.disc.radius / 4 && scene.disc.price_count == 0)
                assert_in_scene(&scene, lag < 0.03);
        }
        nav_destroy(scene.nav);
    }
}

static void the_nearest_wall_is_as_far_as_brute_force_says_and_the_room_is_no_more(void **state) {
    for (uint64_t seed = 0; seed < test_seed_count(15); seed++) {
        scene scene;
        open_scene(&scene, seed);
        nav_spot spot;
        for (int i = 0; i < 100 && random_free_spot(&scene, &spot); i++) {
            double gap = brute_clearance(&scene, spot.at) - DISC_CLEARANCE * scene.disc.radius;
            assert_in_scene(&scene, disc_room(&scene.disc, spot, 3) <= greater(gap, 0));
            if (scene.disc.mesh->level->stacked) continue;

            nav_wall walls[4];
            uint32_t count = disc_walls_near(&scene.disc, spot, 2, walls, 4);
            assert_in_scene(&scene, (count > 0) == (gap <= 2));
            if (count > 0)
                assert_close(segment_distance(walls[0].from, walls[0].to, plan(spot.at)), gap, 1e-5);
        }
        nav_destroy(scene.nav);
    }
}

static bool is_plain_floor(const void *mesh, uint32_t face) {
    return ((const nav_mesh *)mesh)->faces.items[face].area == 0;
}

/// As the search counts it, when `point` has a height.
static double distance_with_height(const scene *scene, vec3 point, vec3 place) {
    const prepared_level *level = scene->disc.mesh->level;
    double beyond_step = level->stacked ? greater(fabs(point.z - place.z) - level->climb, 0) : 0;
    return hypot(vec2_distance(plan(point), plan(place)), beyond_step);
}

static void the_nearest_place_fits_and_is_as_near_as_that_of_the_inflated_mesh(void **state) {
    for (uint64_t seed = 0; seed < test_seed_count(20); seed++) {
        scene scene;
        open_scene(&scene, seed);
        face_filter filter = {is_plain_floor, scene.disc.mesh};
        face_filter inflated_filter = {is_plain_floor, scene.inflated};
        for (int i = 0; i < 100; i++) {
            nav_spot spot;
            assert_true(nav_random_spot(scene.disc.mesh, &scene.random, &spot));
            vec2 aside = random_step(&scene, spot.at, i % 4 ? 0 : 5);
            vec3 point = {aside.x, aside.y, spot.at.z};

            mesh_point wanted;
            if (!mesh_locate(scene.inflated, point, i % 2 ? &inflated_filter : NULL, &wanted)) continue;
            assert_int_equal(disc_nearest_place(&memory, scene.disc.mesh, scene.disc.radius, point,
                                                i % 2 ? &filter : NULL, &spot),
                             DISC_PLACE_FOUND);
            assert_in_scene(&scene, i % 2 == 0 || is_plain_floor(scene.disc.mesh, spot.face));
            assert_in_scene(&scene, disc_fits(&scene.disc, spot));
            assert_in_scene(&scene, brute_clearance(&scene, spot.at) >= 0.99 * scene.disc.radius);

            // Off the floor of a slope, both searches only estimate which point is nearest in height.
            double slack = scene.disc.mesh->level->stacked && i % 4 == 0 ? 1 : 0.01;
            double furthest =
                distance_with_height(&scene, point, mesh_point_position(scene.inflated, wanted));
            assert_in_scene(&scene, distance_with_height(&scene, point, spot.at) <= furthest + slack);
        }
        nav_destroy(scene.nav);
    }
}

/// Goes through the places for `goal` until one can be reached from `from`, and gives its distance.
static double nearest_reachable(scene *scene, nav_spot from, vec3 goal) {
    disc_places places;
    disc_places_begin(&places, &memory, scene->disc.mesh, scene->disc.radius, goal, NULL);
    nav_query query = {.mesh = scene->inflated, .from = from};
    nav_path path = {0};
    disc_place place = {.distance = 0};
    uint64_t work = 0;

    while (!path.complete) {
        double last = place.distance;
        disc_places_result result = disc_places_next(&places, &place, &work);
        if (result == DISC_PLACES_PENDING) continue;
        assert_in_scene(scene, result == DISC_PLACE_FOUND && place.distance >= last - 1e-5);
        assert_in_scene(scene, disc_fits(&scene->disc, place.spot));

        nav_spot target;
        assert_true(nav_snap(scene->inflated, place.spot.at, &target));
        query.to = target.at;
        assert_ok(nav_find_path(scene->nav, &query, &path, NULL));
    }
    free(path.corners.items);
    disc_places_end(&places);
    return place.distance;
}

static void every_connected_part_gets_its_nearest_place_in_rising_distance(void **state) {
    for (uint64_t seed = 0; seed < test_seed_count(40); seed++) {
        if (seed % LEVEL_KINDS > SLANTED) continue;
        scene scene;
        open_scene(&scene, seed);
        nav_query query = {.mesh = scene.inflated};
        nav_path path = {0};
        for (int i = 0; i < 20 && nav_random_spot(scene.inflated, &scene.random, &query.from); i++) {
            query.to = (vec3){between(&scene, 0, SIZE), between(&scene, 0, SIZE), 0};
            assert_ok(nav_find_path(scene.nav, &query, &path, NULL));
            vec3 end = path.corners.items[path.corners.count - 1].at;
            double furthest = vec2_distance(plan(end), plan(query.to));
            assert_in_scene(&scene, nearest_reachable(&scene, query.from, query.to) <= furthest + 1e-3);
        }
        free(path.corners.items);
        nav_destroy(scene.nav);
    }
}

static void a_search_fails_cleanly_without_memory_and_needs_none_where_the_disc_fits(void **state) {
    scene scene;
    open_scene(&scene, SLANTED);
    nav_spot spot;
    assert_true(random_free_spot(&scene, &spot));

    test_heap heap = {.fail_at = 1};
    skulk_allocator allocator = test_heap_allocator(&heap);
    const disc *disc = &scene.disc;
    assert_int_equal(disc_nearest_place(&allocator, disc->mesh, disc->radius, spot.at, NULL, &spot),
                     DISC_PLACE_FOUND);
    assert_int_equal(heap.requests, 0);

    vec3 far = {-1e300, 3, 0};
    while (disc_nearest_place(&allocator, disc->mesh, disc->radius, far, NULL, &spot) ==
           DISC_PLACES_NO_MEMORY) {
        assert_int_equal(heap.blocks, 0);
        heap = (test_heap){.fail_at = heap.fail_at + 1};
    }
    assert_true(heap.fail_at > 1 && spot.at.x < 2 * disc->radius);

    disc_places places;
    disc_places_begin(&places, &memory, disc->mesh, disc->radius, (vec3){-5, 3, 0}, NULL);
    places.furthest = 4.9;
    disc_place place;
    uint64_t work = 0;
    disc_places_result result = DISC_PLACES_PENDING;
    while (result == DISC_PLACES_PENDING) result = disc_places_next(&places, &place, &work);
    assert_int_equal(result, DISC_PLACES_DONE);
    disc_places_end(&places);

    assert_int_equal(disc_nearest_place(&memory, disc->mesh, 7, far, NULL, &spot), DISC_PLACES_DONE);
    assert_int_equal(disc_nearest_place(&memory, disc->mesh, 1e300, far, NULL, &spot), DISC_PLACES_DONE);
    assert_int_equal(disc_nearest_place(&memory, disc->mesh, 0, far, NULL, &spot), DISC_PLACE_FOUND);
    assert_close(spot.at.x, 0, 1e-6);
    nav_destroy(scene.nav);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_walk_stops_where_the_inflated_mesh_does_and_only_at_a_wall),
        cmocka_unit_test(a_disc_follows_every_path_of_the_inflated_mesh),
        cmocka_unit_test(a_shoved_disc_slides_along_walls_and_never_into_one),
        cmocka_unit_test(the_nearest_wall_is_as_far_as_brute_force_says_and_the_room_is_no_more),
        cmocka_unit_test(the_nearest_place_fits_and_is_as_near_as_that_of_the_inflated_mesh),
        cmocka_unit_test(every_connected_part_gets_its_nearest_place_in_rising_distance),
        cmocka_unit_test(a_search_fails_cleanly_without_memory_and_needs_none_where_the_disc_fits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
