// What a bake makes of 3D geometry besides a plain floor: its height, its seams, its areas and its links.
#include "levels/reading.h"

#include "base/memory.h"

#include <stdio.h>

#define BOX_FACES "f -6 -2 -1 -5\nf -8 -7 -3 -4\nf -8 -6 -5 -7\nf -4 -3 -1 -2\nf -8 -4 -2 -6\nf -7 -5 -1 -3\n"

static double between(uint64_t *seed, double low, double high) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * (double)(*seed >> 11) / 0x1p53;
}

static void add_box(text_buffer *obj, double x0, double y0, double z0, double x1, double y1, double z1) {
    for (int i = 0; i < 8; i++)
        text_format(obj, "v %g %g %g\n", i & 1 ? x1 : x0, i & 2 ? y1 : y0, i & 4 ? z1 : z0);
    text_add(obj, BOX_FACES);
}

/// Rough ground of squares 2 wide, from x = `first` * 2 to `last` * 2, and `rows` deep. Any part of it is the
/// same for the same seed.
static void add_ground(text_buffer *obj, uint64_t seed, int first, int last, int rows) {
    for (int x = first; x < last; x++) {
        for (int z = 0; z < rows; z++) {
            for (int k = 0; k < 4; k++) {
                int corner_x = x + k / 2, corner_z = z + (k == 1 || k == 2);
                uint64_t own = seed * 1000003 + (uint64_t)(corner_x * 977 + corner_z) * 0x9E3779B97F4A7C15U;
                text_format(obj, "v %d %.6f %d\n", 2 * corner_x, sin(corner_x / 3.0) + between(&own, 0, 0.8),
                            2 * corner_z);
            }
            text_add(obj, "f -4 -3 -2\nf -4 -2 -1\n");
        }
    }
}

static bool is_blocked(skulk_world *world, skulk_vec from, skulk_vec to) {
    bool blocked;
    assert_int_equal(skulk_world_raycast(world, from, to, &blocked, NULL), SKULK_OK);
    return blocked;
}

static void a_floor_is_within_a_fifth_of_rough_ground(void **state) {
    for (uint64_t seed = 1; seed <= 3; seed++) {
        text_buffer obj = {0};
        add_ground(&obj, seed, 0, 12, 12);
        add_box(&obj, 8, -1, 8, 12, 4, 11);
        put_text("a.obj", &obj);
        skulk_world *world = world_of(read_level("a.obj"));

        for (int i = 0; i < 2000; i++) {
            skulk_vec at;
            assert_int_equal(skulk_world_random_point(world, 0.3, &at), SKULK_OK);
            if (!is_blocked(world, (skulk_vec){at.x, at.y + 0.2, at.z}, (skulk_vec){at.x, at.y - 0.2, at.z}))
                test_fail("seed %d: the floor is off the ground at %g, %g, %g", (int)seed, at.x, at.y, at.z);
        }
    }
}

static void a_floor_never_climbs_the_back_of_a_face(void **state) {
    // A boulder's underside rises from below the ground to 0.8 above it.
    put_file("a.obj",
             "v -9 0 -9\nv -9 0 19\nv 19 0 19\nv 19 0 -9\nf 1 2 3 4\n"
             "v 0 -0.5 0\nv 9 0.8 0\nv 0 6 0\nv 9 6 0\nv 0 -0.5 9\nv 9 0.8 9\nv 0 6 9\nv 9 6 9\n" BOX_FACES);
    skulk_world *world = world_of(read_level("a.obj"));
    skulk_vec nearest;
    assert_int_equal(skulk_world_snap(world, (skulk_vec){7, 0, 4.5}, 0, &nearest), SKULK_OK);
    assert_true(nearest.x == 7 && nearest.y == 0);
}

// Seams.

/// A path along each of many lines across `x` is straight, unless the floor has a crack there.
static void assert_no_seam_at(skulk_world *world, double x, double low_z, double high_z) {
    for (int i = 0; i <= 50; i++) {
        double z = low_z + (high_z - low_z) * i / 50;
        double length = path_length(world, (skulk_vec){x - 1.5, SKULK_GROUND, z},
                                    (skulk_vec){x + 1.5, SKULK_GROUND, z}, 0.4);
        if (fabs(length - 3) > 1e-3) test_fail("the path across x = %g at z = %g is %g long", x, z, length);
    }
}

static void put_ground_with_steps(uint64_t seed, int first, int last, double step_x) {
    text_buffer obj = {0};
    add_ground(&obj, seed, first, last, 10);
    double height = sin(step_x / 6) + 0.4;
    for (int i = 0; i < 3; i++)
        add_box(&obj, step_x - 0.9, height - 0.1, 3.1 + 5 * i, step_x + 0.7, height + 0.1 * i, 5.5 + 5 * i);
    put_text("a.obj", &obj);
}

static void tiles_meet_without_a_seam_and_are_the_same_on_any_threads(void **state) {
    // The clip is two tiles wide, which meet at x = 80.
    put_ground_with_steps(1, 0, 80, 80);
    options.has_clip = true;
    options.clip_high = (skulk_vec){160, 0, 20};
    options.threads = 1;
    const skulk_level *level = read_level("a.obj");
    assert_no_seam_at(world_of(level), 80, 1, 19);

    options.threads = 3;
    assert_true(levels_are_same(level, read_level("a.obj")));
}

static void a_clipped_floor_reaches_its_sides_and_no_further(void **state) {
    put_ground_with_steps(2, 0, 10, 10);
    options.has_clip = true;
    options.clip_low = (skulk_vec){0, 0, 2.5};
    options.clip_high = (skulk_vec){10.1, 0, 20};

    skulk_vec low, high;
    assert_int_equal(skulk_world_bounds(world_of(read_level("a.obj")), &low, &high), SKULK_OK);
    assert_true(low.x == 0 && low.z == 2.5 && high.x == 10.1 && high.z == 20);

    options.clip_low.x = 100;
    options.clip_high.x = 110;
    assert_refused("a.obj", SKULK_BAD_DATA, "a.obj: the level has no floor in clip");

    put_file("a.obj", "v -3e9 0 -9\nv 200 0 900\nv 200 0 -9\nf 1 2 3\n");
    assert_refused("a.obj", SKULK_LIMIT, "a.obj: a face reaches 102");

    put_sample("grid", "room.map");
    assert_refused("room.map", SKULK_INVALID, "room.map: clip is only for 3D geometry");
}

static void four_kilometres_are_within_the_limits_of_a_bake(void **state) {
    text_buffer obj = {0};
    add_box(&obj, 0, -1, 0, 10, 0, 10);
    add_box(&obj, 3990, -1, 3990, 4000, 0, 4000);
    put_text("a.obj", &obj);
    assert_close(path_length(world_of(read_level("a.obj")), (skulk_vec){3992, 0, 3995},
                             (skulk_vec){3998, 0, 3995}, 0.5),
                 6, 1e-2);
}

// Areas.

static const char *area_at(skulk_world *world, double x, double y, double z) {
    const char *name;
    assert_int_equal(skulk_world_area_at(world, (skulk_vec){x, y, z}, &name), SKULK_OK);
    return name ? name : "";
}

static void materials_are_areas_but_not_under_or_on_a_bridge(void **state) {
    text_buffer obj = {0};
    add_box(&obj, 0, -1, 0, 9, 0, 30);
    add_box(&obj, 15, -1, 0, 24, 0, 30);
    add_box(&obj, 8, 0.3, 26, 16, 0.5, 29);
    text_add(&obj, "usemtl Deep Water\n");
    add_box(&obj, 9, -1, 0, 15, 0, 30);
    put_text("a.obj", &obj);
    options.areas_by_material = (skulk_material_area[]){{"Deep Water", "water", 4}, {"Lava", NULL, 9}};
    options.material_count = 2;

    skulk_world *world = world_of(read_level("a.obj"));
    assert_contains(warnings(), "areas_by_material names \"Lava\", which no face has");
    assert_string_equal(area_at(world, 12, 0, 5), "water");
    assert_string_equal(area_at(world, 5, 0, 5), "");
    assert_string_equal(area_at(world, 12, 0.5, 27.5), "");

    const skulk_path *path;
    assert_int_equal(skulk_world_path(world, (skulk_vec){5, 0, 3}, (skulk_vec){20, 0, 3}, NULL, &path),
                     SKULK_OK);
    assert_close(path->cost, 9 + 6 * 4, 2);
}

/// How far a body of this height strays from z = 3 on its way along it.
static double detour_of(skulk_world *world, double height) {
    skulk_entry fields[] = {{skulk_string("height"), skulk_number(height)},
                            {skulk_string("radius"), skulk_number(0.3)}};
    skulk_spawn spawn;
    skulk_spawn_init(&spawn);
    spawn.at = (skulk_vec){2, 0, 3};
    spawn.fields = fields;
    spawn.field_count = COUNT_OF(fields);

    skulk_agent agent;
    skulk_agent_view view;
    skulk_agent_view_init(&view);
    assert_int_equal(skulk_agent_spawn(world, &spawn, &agent), SKULK_OK);
    assert_int_equal(skulk_agent_set_destination(world, agent, (skulk_vec){18, 0, 3}), SKULK_OK);
    double furthest = 0;
    for (int i = 0; i < 200; i++) {
        skulk_world_step(world, 0.1);
        skulk_agent_read(world, agent, &view);
        furthest = fmax(furthest, view.position.z);
    }
    assert_close(view.position.x, 18, 0.1);
    skulk_agent_remove(world, agent);
    return furthest;
}

static void each_body_takes_the_nearest_gate_that_it_fits_under(void **state) {
    // A wall has gates that are 1.2, 2 and 3 high, and then it ends.
    text_buffer obj = {0};
    add_box(&obj, 0, -1, 0, 20, 0, 20);
    add_box(&obj, 9, 1.2, 0, 11, 4, 5);
    add_box(&obj, 9, 2, 5, 11, 4, 10);
    add_box(&obj, 9, 3, 10, 11, 4, 15);
    put_text("a.obj", &obj);
    options.lowest_agent = 1;
    skulk_world *world = world_of(read_level("a.obj"));

    const double heights[] = {1, 1.2, 1.3, 2, 2.1, 3, 3.5};
    const double gates[] = {3, 3, 5, 5, 10, 10, 15};
    for (size_t i = 0; i < COUNT_OF(heights); i++)
        assert_close(detour_of(world, heights[i]), gates[i] + 0.4, 0.6);
}

// Links.

static bool leads(skulk_world *world, skulk_vec from, skulk_vec to, const char *barred) {
    skulk_entry cost = {skulk_string(barred), skulk_boolean(false)};
    skulk_path_options wish;
    skulk_path_options_init(&wish);
    wish.radius = 0.4;
    wish.costs = skulk_table(&cost, 1);
    const skulk_path *path;
    assert_int_equal(skulk_world_path(world, from, to, &wish, &path), SKULK_OK);
    return path->complete;
}

static void a_ledge_gets_drops_that_lead_down_and_never_through_a_railing(void **state) {
    skulk_vec top = {4, 3, 4}, ground = {14, 0, 4};
    for (int has_railing = 0; has_railing <= 1; has_railing++) {
        text_buffer obj = {0};
        add_box(&obj, 0, -1, 0, 20, 0, 8);
        add_box(&obj, 0, 0, 0, 8, 3, 8);
        if (has_railing) add_box(&obj, 7.9, 3, 0, 8, 4.2, 8);
        put_text("a.obj", &obj);

        options.max_drop = 3;
        skulk_world *world = world_of(read_level("a.obj"));
        assert_int_equal(leads(world, top, ground, "jump"), !has_railing);
        assert_false(leads(world, top, ground, "drop") || leads(world, ground, top, "jump"));

        options.max_drop = 2.9;
        assert_false(leads(world_of(read_level("a.obj")), top, ground, "jump"));
    }
}

static void a_gap_gets_jumps_both_ways_if_it_is_narrow_enough_and_clear(void **state) {
    skulk_vec near = {4, 0, 4}, far = {14, 0, 4};
    for (int has_glass = 0; has_glass <= 1; has_glass++) {
        text_buffer obj = {0};
        add_box(&obj, 0, -1, 0, 8, 0, 8);
        add_box(&obj, 10.5, -1, 0, 18, 0, 8);
        if (has_glass) add_box(&obj, 9.2, 1.5, -5, 9.3, 3, 13);
        put_text("a.obj", &obj);

        options.max_jump = 2.5;
        skulk_world *world = world_of(read_level("a.obj"));
        assert_int_equal(leads(world, near, far, "drop"), !has_glass);
        assert_int_equal(leads(world, far, near, "drop"), !has_glass);
        assert_false(leads(world, near, far, "jump"));

        options.max_jump = 2.3;
        assert_false(leads(world_of(read_level("a.obj")), near, far, "drop"));
    }
}

static void a_max_jump_far_wider_than_the_scene_gives_the_links_of_one_that_just_spans_it(void **state) {
    put_file("a.obj", "v 0 0 0\nv 0 0 5\nv 5 0 5\nv 5 0 0\nf 1 2 3 4\n"
                      "v 25 0 0\nv 25 0 5\nv 30 0 5\nv 30 0 0\nf 5 6 7 8\n");
    options.max_jump = 30;
    const skulk_level *spanning = read_level("a.obj");

    options.max_jump = 1e15;
    const skulk_level *boundless = read_level("a.obj");
    assert_true(levels_are_same(spanning, boundless));
    assert_true(leads(world_of(boundless), (skulk_vec){2, 0, 2}, (skulk_vec){28, 0, 2}, "drop"));
}

// Files.

#define SQUARE "v 0 0 0\nv 0 0 10\nv 10 0 10\nv 10 0 0\n"

static void a_stray_face_a_closing_comment_or_an_ignored_object_changes_nothing(void **state) {
    put_file("a.obj", SQUARE "f 1 2 3 4\n");
    const skulk_level *plain = read_level("a.obj");

    put_file("a.obj", SQUARE "f 1 2\nf 1 2 3 4\nv 5 5 5\n# 1 face");
    assert_true(levels_are_same(plain, read_level("a.obj")));
    assert_contains(warnings(), "a.obj:5: warning: the face has 2 corners");

    options.ignore_layers = (const char *[]){"Sky dome"};
    options.ignore_layer_count = 1;
    put_file("a.obj", SQUARE "f 1 2 3 4\n");
    plain = read_level("a.obj");
    put_file("a.obj", SQUARE "v 5 1 5\no Sky dome\nf 1 2 5\no Ground\nf 1 2 3 4\n");
    assert_true(levels_are_same(plain, read_level("a.obj")));

    // A face may be in several groups, and the last line may be blank.
    options.ignore_layers = (const char *[]){"far", "Trees"};
    options.ignore_layer_count = 2;
    put_file("a.obj", SQUARE "v 5 1 5\ng sky far\nf 1 2 5\ng\nf 1 2 3 4\nv 5 5 5\n  ");
    assert_true(levels_are_same(plain, read_level("a.obj")));
    assert_contains(warnings(), "ignore_layers names \"Trees\", which leaves out no object or group");

    put_file("a.obj", SQUARE "g far\nf 1 2 3 4\n");
    assert_refused("a.obj", SKULK_BAD_DATA, "ignore_layers leaves out every face");
}

static void a_scene_with_no_floor_says_which_option_would_find_some(void **state) {
    const char *cases[][2] = {
        {"v 0 0 0\nv 10 0 0\nv 10 10 0\nf 1 2 3\n", "; up = \"z\" would find some"},
        {"v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n", "; cell_size = 0.03 would find some"},
        {SQUARE "v 0 1.5 0\nv 0 1.5 10\nv 10 1.5 10\nv 10 1.5 0\nf 1 2 3 4\nf 8 7 6 5\n",
         "; agent_height = 1 would find some"},
        {"v 0 0 0\nv 0 0 10\nv 10 12 10\nv 10 12 0\nf 1 2 3 4\n", "; max_slope = 60 would find some"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put_file("a.obj", "%s", cases[i][0]);
        assert_refused("a.obj", SKULK_BAD_DATA, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        reading_test(a_floor_is_within_a_fifth_of_rough_ground),
        reading_test(a_floor_never_climbs_the_back_of_a_face),
        reading_test(tiles_meet_without_a_seam_and_are_the_same_on_any_threads),
        reading_test(a_clipped_floor_reaches_its_sides_and_no_further),
        reading_test(four_kilometres_are_within_the_limits_of_a_bake),
        reading_test(materials_are_areas_but_not_under_or_on_a_bridge),
        reading_test(each_body_takes_the_nearest_gate_that_it_fits_under),
        reading_test(a_ledge_gets_drops_that_lead_down_and_never_through_a_railing),
        reading_test(a_gap_gets_jumps_both_ways_if_it_is_narrow_enough_and_clear),
        reading_test(a_max_jump_far_wider_than_the_scene_gives_the_links_of_one_that_just_spans_it),
        reading_test(a_stray_face_a_closing_comment_or_an_ignored_object_changes_nothing),
        reading_test(a_scene_with_no_floor_says_which_option_would_find_some),
    };
    return cmocka_run_group_tests(tests, reading_reset, NULL);
}
