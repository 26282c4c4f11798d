// Edits of the level, against worlds that are made afresh of the resulting shapes.
#include "nav/navs.h"
#include "nav/painting.h"

#include "base/memory.h"
#include "mesh/builder.h"

#include <skulk/agent.h>
#include <skulk/tactics.h>
#include <stdlib.h>

static const double RADII[] = {0, 0.3, 0.45, 0.7};

/// The two worlds may have different lattices.
#define ROUNDING_SLACK 2e-5

static double cost_of_path(skulk_world *world, skulk_vec from, skulk_vec to, double radius) {
    const skulk_path *path = find_path(world, from, to, radius);
    return path->complete ? path->cost : INFINITY;
}

static bool has_room(skulk_world *world, double radius) {
    skulk_vec point;
    return skulk_world_snap(world, AT(0, 0), radius, &point) == SKULK_OK;
}

/// Returns how many of the trips had a way.
static int compare_at_radius(skulk_world *edited, skulk_world *fresh, const skulk_vec *points, size_t count,
                             double radius) {
    assert_int_equal(has_room(edited, radius), has_room(fresh, radius));
    int complete_count = 0;
    for (size_t i = 0; i + 1 < count && has_room(fresh, radius); i++) {
        skulk_vec from = snapped(fresh, points[i], radius);
        skulk_vec to = snapped(fresh, points[i + 1], radius);
        assert_close(distance(snapped(edited, points[i], radius), points[i]), distance(from, points[i]),
                     ROUNDING_SLACK);

        // A point that has been moved to a wall may be on both sides of a gap, or on an area's border.
        if (distance(from, points[i]) > 0 || distance(to, points[i + 1]) > 0) continue;
        double cost = cost_of_path(edited, from, to, radius);
        double wanted = cost_of_path(fresh, from, to, radius);
        if (cost != wanted) assert_close(cost, wanted, ROUNDING_SLACK);
        complete_count += !isinf(wanted);
    }
    return complete_count;
}

static int compare_worlds(skulk_world *edited, skulk_world *fresh, const skulk_vec *points, size_t count,
                          double most_radius) {
    for (size_t i = 0; i + 1 < count; i++) {
        skulk_vec near = {(3 * points[i].x + points[i + 1].x) / 4, (3 * points[i].y + points[i + 1].y) / 4,
                          points[i].z};
        assert_int_equal(sees(edited, points[i], near), sees(fresh, points[i], near));
    }

    int complete_count = 0;
    for (size_t i = 0; i < COUNT_OF(RADII) && RADII[i] <= most_radius; i++)
        complete_count += compare_at_radius(edited, fresh, points, count, RADII[i]);
    return complete_count;
}

// Boxes of whole cells.

enum { POINTS_PER_COMPARISON = 40 };

static int compare_with_painting(skulk_world *world, const painting *painting, random_stream *random) {
    skulk_vec points[POINTS_PER_COMPARISON];
    for (size_t i = 0; i < COUNT_OF(points); i++) points[i] = painting_random_point(painting, random);

    // A body that is wider than a cell reaches a link whose end has no floor, which a new level cannot have.
    double most_radius = INFINITY;
    for (size_t i = 0; i < painting->stroke_count; i++)
        if (painting->strokes[i].kind == STROKE_LINK) most_radius = 0.5;

    skulk_world *fresh = painting_fresh_world(painting);
    int complete_count = compare_worlds(world, fresh, points, COUNT_OF(points), most_radius);
    skulk_world_destroy(fresh);
    return complete_count;
}

static void change_often(painting *painting, skulk_world *world, random_stream *random, int count) {
    for (int i = 0; i < count; i++) assert_ok(painting_change(painting, world, random));
}

static void an_edited_level_is_the_same_as_one_made_afresh(void **state) {
    (void)state;
    int complete_count = 0;
    for (uint64_t seed = 1; seed <= test_seed_count(4); seed++) {
        random_stream random = {seed};
        painting painting;
        painting_start(&painting, &random, seed % 2 == 0);
        skulk_world *world = into_world(painting_first_level(&painting));

        for (int round = 0; round < 3; round++) {
            change_often(&painting, world, &random, round == 1 ? 3 : 25);
            complete_count += compare_with_painting(world, &painting, &random);
        }

        painting_undo(&painting, world);
        skulk_world *first = into_world(painting_first_level(&painting));
        for (size_t i = 0; i < 2 * COUNT_OF(RADII); i++) {
            skulk_vec from = painting_random_point(&painting, &random);
            assert_same_path(world, first, from, painting_random_point(&painting, &random), RADII[i / 2]);
        }
        skulk_world_destroy(first);
        skulk_world_destroy(world);
    }
    assert_true(complete_count > 50);
}

// Slanted shapes, against brute force.

static void paths_among_pits_of_any_shape_are_shortest(void **state) {
    (void)state;
    static scene plan;
    int complete_count = 0;
    for (uint64_t seed = 1; seed <= test_seed_count(6); seed++) {
        random_stream random = {seed};
        random_scene(&plan, &random, 8, seed % 2);

        skulk_level *first = scene_level(&plan, 1);
        assert_ok(skulk_level_set_bounds(first, AT(-20, -20), AT(30, 30), NULL));
        skulk_world *world = into_world(first);
        for (size_t i = 1; i < plan.count; i++) {
            skulk_shape shape = shape_of(&plan.polygons[i]);
            assert_ok(
                (i < plan.floor_count ? skulk_world_add_floor : skulk_world_add_pit)(world, shape, NULL));
        }

        skulk_world *fresh = into_world(scene_level(&plan, plan.count));
        skulk_vec points[12];
        for (size_t i = 0; i < COUNT_OF(points); i++) points[i] = random_point(fresh, 0);
        for (size_t i = 0; i + 1 < COUNT_OF(points); i++) {
            double wanted = scene_shortest(&plan, points[i], points[i + 1]);
            double length = path_length(world, points[i], points[i + 1], 0);
            if (length != wanted) assert_close(length, wanted, 1e-3);
        }

        complete_count += compare_at_radius(world, fresh, points, COUNT_OF(points), 0.25);
        skulk_world_destroy(fresh);
        skulk_world_destroy(world);
    }
    assert_true(complete_count > 10);
}

// Floors over one another.

static skulk_edit add_as_piece(skulk_world *world, skulk_level *level, skulk_vec offset) {
    skulk_piece *piece;
    skulk_edit edit;
    assert_ok(skulk_piece_create(level, NULL, &piece, NULL));
    assert_ok(skulk_world_add_piece(world, piece, offset, &edit));
    skulk_piece_destroy(piece);
    skulk_level_destroy(level);
    return edit;
}

/// A deck at a height of 4, with a ramp up to it and a wall on it.
static void add_deck(skulk_level *level, double x, double y) {
    add_floor(level, RAMP(x, y, 0, x + 6, y + 3, 4));
    add_floor(level, SLAB(x + 6, y - 2, x + 14, y + 6, 4));
    add_wall(level, SLAB(x + 9, y - 1, x + 10, y + 4, 4));
}

static skulk_level *yard(void) {
    skulk_level *level = new_level();
    add_floor(level, SLAB(0, 0, 24, 16, 0));
    add_wall(level, SLAB(12, 3, 13, 14, 0));
    return level;
}

static void a_piece_can_lie_over_the_ground(void **state) {
    (void)state;
    skulk_level *deck = new_level();
    add_deck(deck, 0, 0);
    skulk_world *world = into_world(yard());
    skulk_edit edit = add_as_piece(world, deck, AT(1, 3));

    random_stream random = {1};
    for (int round = 0; round < 2; round++) {
        skulk_vec offset = AT(random_between(&random, 2, 5), random_between(&random, 3, 9));
        assert_ok(skulk_edit_move_piece(world, edit, offset));
        skulk_level *whole = yard();
        add_deck(whole, offset.x, offset.y);
        skulk_world *fresh = into_world(whole);

        int climb_count = 0;
        for (int i = 0; i < 30; i++) {
            double radius = RADII[i % 3];
            skulk_vec from = random_point(fresh, 0.5);
            skulk_vec to = random_point(fresh, 0.5);
            assert_close(path_length(world, from, to, radius), path_length(fresh, from, to, radius), 1e-4);
            climb_count += fabs(from.z - to.z) > 3;
        }
        assert_true(climb_count > 2);
        skulk_world_destroy(fresh);
    }
    skulk_world_destroy(world);
}

static void chunks_join_at_any_offset(void **state) {
    (void)state;
    skulk_level *room = new_level();
    assert_ok(skulk_level_set_bounds(room, AT(-8000, -8000), AT(8000, 8000), NULL));
    skulk_world *world = into_world(room);

    random_stream random = {1};
    for (int i = 0; i < 20; i++) {
        skulk_vec at = AT(random_between(&random, -7900, 7900), random_between(&random, -7900, 7900));
        double side = random_between(&random, 5, 30);
        for (int k = 0; k < 2; k++) {
            skulk_level *chunk = new_level();
            add_floor(chunk, BOX(0, 0, side, side));
            add_as_piece(world, chunk, AT(at.x + k * side, at.y));
        }

        skulk_vec from = AT(at.x + 1, at.y + 1);
        assert_close(path_length(world, from, AT(from.x + side, from.y), i % 2 * 0.4), side, 1e-3);
    }
    skulk_world_destroy(world);
}

// Saves.

static uint64_t hash_of(skulk_world *world) {
    uint64_t hash;
    assert_ok(skulk_world_hash(world, &hash));
    return hash;
}

static void spawn_walkers(skulk_world *world, skulk_agent *walkers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        skulk_entry fields[] = {{skulk_string("radius"), skulk_number(0.3)}};
        skulk_spawn spawn;
        skulk_spawn_init(&spawn);
        spawn.has_body = true;
        spawn.at = random_point(world, 0);
        spawn.fields = fields;
        spawn.field_count = COUNT_OF(fields);
        assert_ok(skulk_agent_spawn(world, &spawn, &walkers[i]));
    }
    assert_ok(skulk_agent_set_flying(world, walkers[0], true));
}

/// Edits the level and sends the walkers about. Its steps are so short that searches last for many.
static void play(skulk_world *world, painting *painting, random_stream random, size_t walker_count) {
    for (int step = 0; step < 40; step++) {
        if (step % 2 == 0) assert_ok(painting_change(painting, world, &random));

        skulk_agent walker;
        assert_ok(skulk_world_agent(world, 1 + random_bits(&random) % walker_count, &walker));
        assert_ok(skulk_agent_set_destination(world, walker, painting_random_point(painting, &random)));
        assert_ok(skulk_world_step(world, step < 10 ? 0.04 : 0.0005));
    }
}

static void rename_ids(painting *painting, skulk_world *world) {
    for (stroke *stroke = painting->strokes; stroke < painting->strokes + painting->stroke_count; stroke++) {
        if (stroke->kind == STROKE_OBSTACLE)
            assert_ok(skulk_world_obstacle(world, stroke->obstacle.serial, &stroke->obstacle));
        else
            assert_ok(skulk_world_edit(world, stroke->edit.serial, &stroke->edit));
    }
}

static void a_save_holds_the_edits_and_plays_on_alike(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= test_seed_count(3); seed++) {
        random_stream random = {seed};
        static painting now, saved;
        painting_start(&now, &random, seed % 2 == 0);
        skulk_world *world = into_world(painting_first_level(&now));
        skulk_world *other = into_world(painting_first_level(&now));
        skulk_agent walkers[6];
        spawn_walkers(world, walkers, COUNT_OF(walkers));

        skulk_bytes first, middle;
        uint64_t first_hash = hash_of(world);
        assert_ok(skulk_world_save(world, &first));
        play(world, &now, (random_stream){seed + 100}, COUNT_OF(walkers));
        assert_ok(skulk_world_save(world, &middle));
        saved = now;
        play(world, &now, (random_stream){seed + 200}, COUNT_OF(walkers));
        uint64_t last_hash = hash_of(world);

        // In a world that has never seen the edits; and in the same one, back across them.
        skulk_world *loaders[] = {other, world};
        for (size_t i = 0; i < COUNT_OF(loaders); i++) {
            assert_ok(skulk_world_load(loaders[i], middle.data, middle.size));
            now = saved;
            rename_ids(&now, loaders[i]);
            play(loaders[i], &now, (random_stream){seed + 200}, COUNT_OF(walkers));
            assert_int_equal(hash_of(loaders[i]), last_hash);
        }

        // No history shows in a path.
        for (size_t i = 0; i < 2 * COUNT_OF(RADII); i++) {
            skulk_vec from = painting_random_point(&now, &random);
            assert_same_path(world, other, from, painting_random_point(&now, &random), RADII[i % 3]);
        }

        assert_ok(skulk_world_load(world, first.data, first.size));
        assert_int_equal(hash_of(world), first_hash);
        skulk_bytes_free(&first);
        skulk_bytes_free(&middle);
        skulk_world_destroy(world);
        skulk_world_destroy(other);
    }
}

static void what_was_asked_between_edits_changes_no_answer(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= test_seed_count(2); seed++) {
        random_stream random = {seed};
        painting painting;
        painting_start(&painting, &random, seed % 2 == 0);
        skulk_world *world = into_world(painting_first_level(&painting));
        for (int i = 0; i < 25; i++) {
            assert_ok(painting_change(&painting, world, &random));
            polygon outline = random_polygon(&random, 2, false);
            if (i % 4 == 0) assert_ok(skulk_world_add_floor(world, shape_of(&outline), NULL));
            find_path(world, painting_random_point(&painting, &random), AT(10, 10), 0.3);
        }

        skulk_bytes save;
        skulk_world *loaded = into_world(painting_first_level(&painting));
        assert_ok(skulk_world_save(world, &save));
        assert_ok(skulk_world_load(loaded, save.data, save.size));
        assert_ok(skulk_world_prepare_paths(loaded, 0.3));
        for (int i = 0; i < 20; i++) {
            skulk_vec from = painting_random_point(&painting, &random);
            assert_same_path(world, loaded, from, painting_random_point(&painting, &random), i % 2 * 0.3);

            skulk_vec one = random_point(world, 0.3);
            skulk_vec other = random_point(loaded, 0.3);
            assert_memory_equal(&one, &other, sizeof one);
        }
        skulk_bytes_free(&save);
        skulk_world_destroy(loaded);
        skulk_world_destroy(world);
    }
}

// New versions of a level.

static skulk_level *rooms_with_wall_at(double x) {
    skulk_level *level = rooms_level(8);
    add_wall(level, BOX(x, 10, x + 1.5, 12));
    return level;
}

static uint32_t count_tiles(const nav_mesh *mesh) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < mesh->nodes.count; i++) count += mesh->nodes.items[i].is_tile;
    return count;
}

static void a_new_version_of_a_level_rebuilds_only_what_changed(void **state) {
    (void)state;
    nav *old = nav_of_level(rooms_with_wall_at(10));
    assert_ok(nav_prepare_paths(old, 0.4, 1, NULL, NULL));

    nav *same, *renewed;
    skulk_level *level = rooms_with_wall_at(10);
    assert_ok(nav_create_heir(old, level, &same, NULL));
    assert_ptr_equal(same->bare, old->bare);
    skulk_level_destroy(level);

    level = rooms_with_wall_at(11);
    assert_ok(nav_create_heir(old, level, &renewed, NULL));
    const bare_level *bare = renewed->bare;
    uint32_t tile_count = count_tiles(bare->meshes.items[0]->mesh) + count_tiles(bare->meshes.items[1]->mesh);
    assert_in_range(bare->builder->reused_count, tile_count * 3 / 4, tile_count - 2);

    nav *fresh = nav_of_level(level);
    random_stream random = {1};
    for (int i = 0; i < 20; i++) {
        nav_query query = {
            .from = {{9, 11, 0}, NONE}, .to = random_floor_point(fresh, &random), .radius = i % 2 * 0.4};
        assert_true(paths_are_identical(ask_nav(renewed, query), ask_plain_search(fresh, query)));
    }

    nav *navs[] = {old, same, renewed, fresh};
    for (size_t i = 0; i < COUNT_OF(navs); i++) nav_destroy(navs[i]);
}

// Failures.

static void an_edit_that_runs_out_of_memory_changes_nothing(void **state) {
    (void)state;
    random_stream random = {7};
    painting painting;
    painting_start(&painting, &random, true);
    test_heap heap = {0};
    skulk_world_options options;
    skulk_world_options_init(&options);
    options.allocator = test_heap_allocator(&heap);

    skulk_world *world;
    skulk_level *level = painting_first_level(&painting);
    assert_ok(skulk_world_create(level, &options, &world, NULL));
    skulk_level_destroy(level);

    int failure_count = 0;
    bool is_thorough = getenv("SKULK_TEST_THOROUGH");
    for (uint64_t change = 0; change < test_seed_count(24); change++) {
        uint64_t before = hash_of(world);
        random_stream start = random;
        for (long failing = 1;; failing += is_thorough ? 1 : 1 + failing / 8) {
            random = start;
            heap.fail_at = heap.requests + failing;
            skulk_status status = painting_change(&painting, world, &random);
            heap.fail_at = 0;
            if (status == SKULK_OK) break;

            assert_int_equal(status, SKULK_NO_MEMORY);
            assert_int_equal(hash_of(world), before);
            failure_count++;
        }
    }
    assert_true(failure_count > 100);
    assert_true(compare_with_painting(world, &painting, &random) > 0);

    skulk_world_destroy(world);
    assert_int_equal(heap.blocks, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edited_level_is_the_same_as_one_made_afresh),
        cmocka_unit_test(paths_among_pits_of_any_shape_are_shortest),
        cmocka_unit_test(a_piece_can_lie_over_the_ground),
        cmocka_unit_test(chunks_join_at_any_offset),
        cmocka_unit_test(a_save_holds_the_edits_and_plays_on_alike),
        cmocka_unit_test(what_was_asked_between_edits_changes_no_answer),
        cmocka_unit_test(a_new_version_of_a_level_rebuilds_only_what_changed),
        cmocka_unit_test(an_edit_that_runs_out_of_memory_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
