#include "levels/reading.h"

#include "base/array.h"

#include <stdio.h>

#define SQUARE "v 0 0 0\nv 0 0 10\nv 10 0 10\nv 10 0 0\n"
#define BOX_FACES "f -6 -2 -1 -5\nf -8 -7 -3 -4\nf -8 -6 -5 -7\nf -4 -3 -1 -2\nf -8 -4 -2 -6\nf -7 -5 -1 -3\n"

static skulk_vec nearest(skulk_world *world, skulk_vec point) {
    assert_int_equal(skulk_world_snap(world, point, 0, &point), SKULK_OK);
    return point;
}

static void every_way_to_write_a_face_gives_the_same_level(void **state) {
    put_file("a.obj", SQUARE "f 1 2 3\nf 1 3 4\n");
    const skulk_level *triangles = read_level("a.obj");
    const char *forms[] = {SQUARE "f 1 2 3 4",
                           SQUARE "f -4 -3 -2 -1\nv 99 99 99\n",
                           SQUARE "vt 0 0\nvn 0 1 0\nf 1/1 2/1/1 3//1 4/1/1\nl 1 2\n",
                           SQUARE "f 1 2 \\\n 3 4 # four\n",
                           "f 1 2 3 4\n" SQUARE,
                           "v 0 0 0 1\nv 0 0 1e1 0.5 0.5 0.5\n\tv\t+10.0 0 10.\nv 10 0 .0\nf 1 2 3 4"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        put_file("a.obj", "%s", forms[i]);
        if (!levels_are_same(triangles, read_level("a.obj"))) test_fail("form %zu differs", i);
    }
}

static void a_concave_face_keeps_its_notch_from_any_corner_and_wound_either_way(void **state) {
    for (int first = 0; first < 12; first++) {
        int c[6];
        for (int k = 0; k < 6; k++) c[k] = (first + (first < 6 ? k : 6 - k)) % 6 + 1;
        put_file("a.obj", "v 0 0 0\nv 0 0 12\nv 4 0 12\nv 4 0 4\nv 12 0 4\nv 12 0 0\nf %d %d %d %d %d %d",
                 c[0], c[1], c[2], c[3], c[4], c[5]);
        // Round the inner corner, which voxels move by less than a cell.
        assert_close(
            path_length(world_of(read_level("a.obj")), (skulk_vec){2, 0, 10}, (skulk_vec){10, 0, 2}, 0),
            2 * sqrt(40), 0.4);
    }
}

static void floors_lie_on_the_true_surface_and_join_by_a_ramp(void **state) {
    put_sample("obj", "yard.obj");
    skulk_world *world = world_of(read_level("yard.obj"));
    assert_close(nearest(world, (skulk_vec){2, 1, 3}).y, 0, 0.05);
    assert_close(nearest(world, (skulk_vec){8.5, 1, 3}).y, 1, 0.2);
    assert_close(nearest(world, (skulk_vec){13.5, 3, 3}).y, 2, 0.1);
    assert_close(path_length(world, (skulk_vec){2, 0, 3}, (skulk_vec){13, 2, 3}, 0.5), 11, 1e-3);
    options.max_slope = 20;
    assert_true(
        path_length(world_of(read_level("yard.obj")), (skulk_vec){2, 0, 3}, (skulk_vec){13, 2, 3}, 0.5) < 0);
}

static void add_box(text_buffer *obj, double x0, double y0, double z0, double x1, double y1, double z1) {
    for (int i = 0; i < 8; i++)
        text_format(obj, "v %g %g %g\n", i & 1 ? x1 : x0, i & 2 ? y1 : y0, i & 4 ? z1 : z0);
    text_add(obj, BOX_FACES);
}

static skulk_world *corridor_with(double bottom, double top) {
    text_buffer obj = {0};
    add_box(&obj, 0, -1, 0, 20, 0, 6);
    add_box(&obj, 9, bottom, 0, 11, top, 6);
    put_text("a.obj", &obj);
    return world_of(read_level("a.obj"));
}

static bool passes(skulk_world *world) {
    return path_length(world, (skulk_vec){2, 0, 3}, (skulk_vec){18, 0, 3}, 0.5) > 0;
}

static void max_climb_and_agent_height_decide_what_can_be_passed(void **state) {
    assert_true(passes(corridor_with(0, 0.9)));
    assert_false(passes(corridor_with(0, 1)));
    assert_true(passes(corridor_with(2, 3)));
    assert_false(passes(corridor_with(1.9, 3)));
    options.max_climb = 0.4;
    options.agent_height = 1.5;
    assert_false(passes(corridor_with(0, 0.9)));
    assert_true(passes(corridor_with(1.9, 3)));
}

static void sight_is_tested_against_the_triangles(void **state) {
    skulk_world *world = corridor_with(0, 1.2);
    for (int high = 0; high <= 1; high++) {
        bool blocked;
        skulk_world_raycast(world, (skulk_vec){2, 0.5 + high, 3}, (skulk_vec){18, 0.5 + high, 3}, &blocked,
                            NULL);
        assert_int_equal(blocked, !high);
    }
}

static void a_spiral_ramp_is_walked_turn_by_turn_at_its_own_height(void **state) {
    enum { STEPS = 24, TURNS = 4 };
    for (int size = 0; size < 6; size++) {
        double inner = 1 + size * 0.5, outer = 3.5 + size, rise = 2.4 + size * 0.2,
               middle = (inner + outer) / 2;
        text_buffer obj = {0};
        for (int i = 0; i <= STEPS * TURNS; i++) {
            double angle = 2 * M_PI * i / STEPS, y = rise * i / STEPS;
            text_format(&obj, "v %f %f %f\nv %f %f %f\n%s", inner * cos(angle), y, inner * sin(angle),
                        outer * cos(angle), y, outer * sin(angle), i ? "f -4 -2 -1 -3\n" : "");
        }
        put_text("a.obj", &obj);
        skulk_world *world = world_of(read_level("a.obj"));
        for (int i = 1; i < STEPS * TURNS; i++) {
            skulk_vec at = {middle * cos(2 * M_PI * i / STEPS), rise * i / STEPS,
                            middle * sin(2 * M_PI * i / STEPS)};
            assert_close(nearest(world, at).y, at.y, 0.3);
        }
        double laps =
            path_length(world, (skulk_vec){-middle, rise / 2, 0}, (skulk_vec){-middle, rise * 3.5, 0}, 0.3) /
            (2 * M_PI);
        assert_true(laps > 3 * inner && laps < 3 * middle);
    }
}

static double between(uint64_t *seed, double low, double high) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * (double)(*seed >> 11) / 0x1p53;
}

static void add_clutter(text_buffer *obj, uint64_t *seed, bool is_plank) {
    double x = between(seed, -14, 14), z = between(seed, -14, 14), y = is_plank ? between(seed, 0, 5) : 0;
    double yaw = between(seed, 0, 7), pitch = is_plank ? between(seed, -0.7, 0.7) : 0;
    double length = between(seed, 0.1, is_plank ? 9 : 2), width = between(seed, 0.1, 3);
    double height = is_plank ? 0.15 : between(seed, 0.2, 3);
    for (int i = 0; i < 8; i++) {
        double u = i & 1 ? length : -length, v = i & 2 ? height : -height, w = i & 4 ? width : -width;
        double along = u * cos(pitch) - v * sin(pitch);
        text_format(obj, "v %f %f %f\n", x + along * cos(yaw) - w * sin(yaw),
                    y + u * sin(pitch) + v * cos(pitch), z + along * sin(yaw) + w * cos(yaw));
    }
    text_add(obj, BOX_FACES);
}

static skulk_world *cluttered_yard(uint64_t seed) {
    text_buffer obj = {0};
    add_box(&obj, -16, -1, -16, 16, 0, 16);
    for (int i = 0; i < 50; i++) add_clutter(&obj, &seed, i % 2);
    put_text("a.obj", &obj);
    return world_of(read_level("a.obj"));
}

static void visit_lines(skulk_world *world, uint32_t parts,
                        void (*visit)(void *user, const skulk_vec ends[2], const skulk_mark *mark),
                        void *user) {
    skulk_draw_options drawing;
    skulk_draw_options_init(&drawing);
    drawing.parts = parts;
    drawing.line = visit;
    drawing.user = user;
    assert_int_equal(skulk_world_draw(world, &drawing), SKULK_OK);
}

static void note_cliff(void *user, const skulk_vec ends[2], const skulk_mark *mark) {
    double *worst = user, run = hypot(ends[0].x - ends[1].x, ends[0].z - ends[1].z);
    *worst = fmax(*worst, fabs(ends[0].y - ends[1].y) - 1.2 * run);
}

static void among_random_planks_and_crates_no_floor_leaps_to_another_storey(void **state) {
    for (uint64_t scene = 1; scene <= 12; scene++) {
        double worst = -INFINITY;
        visit_lines(cluttered_yard(scene), SKULK_PARTS_OF_LEVEL, note_cliff, &worst);
        if (!(worst > 0 && worst < options.agent_height))
            test_fail("scene %d has a leap of %g", (int)scene, worst);
    }
}

typedef struct edge_list {
    ARRAY(skulk_vec) ends;
} edge_list;

static void note_edge(void *user, const skulk_vec ends[2], const skulk_mark *mark) {
    edge_list *edges = user;
    assert_true(array_push(NULL, &edges->ends, ends[0]) && array_push(NULL, &edges->ends, ends[1]));
}

static bool has_floor_at(skulk_world *world, skulk_vec at) {
    skulk_vec found = nearest(world, at);
    return hypot(found.x - at.x, found.z - at.z) < 1e-4 && fabs(found.y - at.y) < 0.1;
}

// In this yard, Recast leaves edges on a plank with a vertex on one side and not on the other.
static void triangles_that_meet_in_a_t_leave_no_crack_in_the_floor(void **state) {
    skulk_world *world = cluttered_yard(10);
    edge_list edges = {0};
    visit_lines(world, SKULK_PART_WALL, note_edge, &edges);
    assert_true(edges.ends.count > 100);
    for (const skulk_vec *a = edges.ends.items; a < edges.ends.items + edges.ends.count; a += 2) {
        skulk_vec b = a[1], at = {(a->x + b.x) / 2, (a->y + b.y) / 2, (a->z + b.z) / 2};
        double length = hypot(b.x - a->x, b.z - a->z), x = (b.z - a->z) / length / 100,
               z = (a->x - b.x) / length / 100;
        if (length > 0.2 && has_floor_at(world, (skulk_vec){at.x + x, at.y, at.z + z}) &&
            has_floor_at(world, (skulk_vec){at.x - x, at.y, at.z - z}))
            test_fail("the floor is on both sides of its edge at %g, %g, %g", at.x, at.y, at.z);
    }
    memory_free(NULL, edges.ends.items);
}

static double hill(double x, double y) { return 3 * sin(x / 7) * cos(y / 9) + 0.6 * sin(x / 2.1 + y / 3); }

static void note_progress(void *user, double done) {
    double *seen = user;
    assert_true(done > seen[0] && done <= 1);
    seen[0] = done;
    seen[1]++;
}

static void hills_from_memory_with_z_up_have_no_cracks_and_report_progress(void **state) {
    enum { SIDE = 51 };
    static skulk_vec vertices[SIDE * SIDE];
    static uint32_t indices[6 * SIDE * SIDE];
    skulk_faces faces = {vertices, COUNT_OF(vertices), indices, NULL, 0};
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        uint32_t x = i % SIDE, y = i / SIDE, square[] = {i, i + 1, i + SIDE + 1, i, i + SIDE + 1, i + SIDE};
        vertices[i] = (skulk_vec){x, y, hill(x, y)};
        if (x == SIDE - 1 || y == SIDE - 1) continue;
        memcpy(&indices[3 * faces.face_count], square, sizeof square);
        faces.face_count += 2;
    }
    double progress[2] = {-1, 0};
    options.up = SKULK_UP_Z;
    options.progress = note_progress;
    options.progress_user = progress;
    skulk_level *level;
    assert_int_equal(skulk_level_read_geometry(&faces, &options, &level, NULL), SKULK_OK);
    assert_true(progress[0] == 1 && progress[1] > 10);
    skulk_world *world = world_of(level);
    skulk_level_destroy(level);
    for (int i = 0; i < 300; i++) {
        skulk_vec a, b;
        skulk_world_random_point(world, 1, &a);
        skulk_world_random_point(world, 1, &b);
        assert_close(a.z, hill(a.x, a.y), 0.4);
        assert_close(path_length(world, a, b, 0.5), hypot(a.x - b.x, a.y - b.y), 1e-3);
    }
}

static void wrong_geometry_is_refused_with_its_line(void **state) {
    const char *cases[][2] = {
        {SQUARE "f 1 2 3\nf 1 2 5\n", "a.obj:6: vertex index 5 is out of range: the file has 4 vertices"},
        {SQUARE "f 0 1 2\n", "a.obj:5: vertex index 0"},
        {SQUARE "f 1 2 -5\n", "a.obj:5: vertex index -5"},
        {SQUARE "f 1 2 4294967297\n", "a.obj:5: vertex index 4294967297"},
        {SQUARE "f 1 2", "a.obj:5: the face is cut off"},
        {SQUARE "f 1/1/1 2/2/2 3/3/3 4", "a.obj:5: the file is cut off: it ends inside the corner \"4\""},
        {SQUARE "f 1/1 2/2 3/3 4/", "a.obj:5: the file is cut off"},
        {SQUARE "f 1 2 3", "a.obj:5: the file seems cut off"},
        {SQUARE "f 1 2 3 4\nv 1 2 3\nvt 0.", "a.obj:7: the file seems cut off"},
        {SQUARE "v 1 2", "a.obj:5: the vertex is cut off"},
        {SQUARE "v 1,5 2 3", "a.obj:5: the vertex has \"1,5\""},
        {SQUARE, "no floor"},
        {"v 0 0 0\nv 10 0 0\nv 10 10 0\nf 1 2 3", "no face is level enough to stand on (up is \"y\""},
        {"v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3", "nowhere is there room to stand"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put_file("a.obj", "%s", cases[i][0]);
        assert_refused("a.obj", SKULK_BAD_DATA, cases[i][1]);
    }
    options.cell_size = 0;
    assert_refused("a.obj", SKULK_INVALID, "cell_size");
}

typedef struct trip {
    skulk_vec from, to;
    double length;
} trip;

static size_t read_trips(trip *trips, size_t room) {
    FILE *file = fopen(SHARED "solid/dungeon.paths", "r");
    size_t count = 0;
    for (trip *t = trips; count < room && fscanf(file, "%lf %lf %lf %lf %lf %lf %lf", &t->from.x, &t->from.y,
                                                 &t->from.z, &t->to.x, &t->to.y, &t->to.z, &t->length) == 7;
         t++)
        count++;
    fclose(file);
    assert_true(count > 0);
    return count;
}

static void dungeon_paths_are_within_5_percent_of_detours_and_shorter_on_average(void **state) {
    need_shared(SHARED "solid/dungeon.obj");
    skulk_world *world = world_of(read_level(SHARED "solid/dungeon.obj"));
    trip trips[256];
    double ours = 0, theirs = 0;
    for (size_t i = 0, count = read_trips(trips, COUNT_OF(trips)); i < count; i++) {
        double length = path_length(world, trips[i].from, trips[i].to, 0.3);
        if (length < 0 || length > trips[i].length * 1.05)
            test_fail("line %zu: %g, and Detour's is %g", i + 1, length, trips[i].length);
        ours += length;
        theirs += trips[i].length;
    }
    assert_true(ours < theirs);
}

/// Whether the dungeon's own triangles are within a step of the feet.
static bool is_on_ground(skulk_world *world, skulk_vec at) {
    bool blocked;
    skulk_world_raycast(world, (skulk_vec){at.x, at.y + 0.9, at.z}, (skulk_vec){at.x, at.y - 0.9, at.z},
                        &blocked, NULL);
    return blocked;
}

static void an_agent_walks_each_dungeon_path_on_the_ground(void **state) {
    need_shared(SHARED "solid/dungeon.obj");
    skulk_world *world = world_of(read_level(SHARED "solid/dungeon.obj"));
    trip trips[256];
    for (size_t i = 0, count = read_trips(trips, COUNT_OF(trips)); i < count; i++) {
        skulk_entry radius = {skulk_string("radius"), skulk_number(0.3)};
        skulk_spawn spawn;
        skulk_spawn_init(&spawn);
        spawn.at = trips[i].from;
        spawn.fields = &radius;
        spawn.field_count = 1;
        skulk_agent agent;
        skulk_agent_view view;
        skulk_agent_view_init(&view);
        assert_int_equal(skulk_agent_spawn(world, &spawn, &agent), SKULK_OK);
        assert_int_equal(skulk_agent_set_destination(world, agent, trips[i].to), SKULK_OK);
        double deadline = skulk_world_time(world) + trips[i].length / 3 * 1.2 + 2;
        do {
            skulk_world_step(world, 0.05);
            skulk_agent_read(world, agent, &view);
            if (!is_on_ground(world, view.position))
                test_fail("line %zu: off the ground at %g, %g, %g", i + 1, view.position.x, view.position.y,
                          view.position.z);
        } while (view.is_moving && skulk_world_time(world) < deadline);
        skulk_vec end = view.position, goal = trips[i].to;
        // Detour's heights are rough, so they serve only to tell the storey.
        if (hypot(end.x - goal.x, end.z - goal.z) > 0.3 || fabs(end.y - goal.y) > 1.5)
            test_fail("line %zu: ends at %g, %g, %g", i + 1, end.x, end.y, end.z);
        skulk_agent_remove(world, agent);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        reading_test(every_way_to_write_a_face_gives_the_same_level),
        reading_test(a_concave_face_keeps_its_notch_from_any_corner_and_wound_either_way),
        reading_test(floors_lie_on_the_true_surface_and_join_by_a_ramp),
        reading_test(max_climb_and_agent_height_decide_what_can_be_passed),
        reading_test(sight_is_tested_against_the_triangles),
        reading_test(a_spiral_ramp_is_walked_turn_by_turn_at_its_own_height),
        reading_test(among_random_planks_and_crates_no_floor_leaps_to_another_storey),
        reading_test(triangles_that_meet_in_a_t_leave_no_crack_in_the_floor),
        reading_test(hills_from_memory_with_z_up_have_no_cracks_and_report_progress),
        reading_test(wrong_geometry_is_refused_with_its_line),
        reading_test(dungeon_paths_are_within_5_percent_of_detours_and_shorter_on_average),
        reading_test(an_agent_walks_each_dungeon_path_on_the_ground),
    };
    return cmocka_run_group_tests(tests, reading_reset, NULL);
}
