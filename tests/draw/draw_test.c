#include "support/test.h"

#include <skulk/skulk.h>

enum { PARTS = 32 };

/// The area of each part's triangles and the length of its lines, seen from above.
typedef struct totals {
    skulk_up up;
    double amount[PARTS], farthest[PARTS], highest;
    char names[PARTS][32];
} totals;

static int index_of(skulk_part part) { return __builtin_ctz(part); }

static skulk_vec at(skulk_up up, double x, double y, double height) {
    return up == SKULK_UP_Y ? (skulk_vec){x, height, y} : (skulk_vec){x, y, height};
}

static skulk_vec note(totals *sum, skulk_vec point, const skulk_mark *mark) {
    point = at(sum->up, point.x, point.y, point.z);
    sum->farthest[index_of(mark->part)] = fmax(sum->farthest[index_of(mark->part)], point.x);
    sum->highest = fmax(sum->highest, point.z);
    if (mark->name) strncpy(sum->names[index_of(mark->part)], mark->name, 31);
    return point;
}

static void add_line(void *user, const skulk_vec ends[2], const skulk_mark *mark) {
    skulk_vec a = note(user, ends[0], mark), b = note(user, ends[1], mark);
    ((totals *)user)->amount[index_of(mark->part)] += hypot(b.x - a.x, b.y - a.y);
}

static void add_triangle(void *user, const skulk_vec corners[3], const skulk_mark *mark) {
    skulk_vec a = note(user, corners[0], mark), b = note(user, corners[1], mark),
              c = note(user, corners[2], mark);
    ((totals *)user)->amount[index_of(mark->part)] +=
        fabs((b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y)) / 2;
}

static skulk_draw_options adding_to(totals *sum, skulk_up up) {
    skulk_draw_options options;
    skulk_draw_options_init(&options);
    *sum = (totals){.up = up};
    options.line = add_line;
    options.triangle = add_triangle;
    options.user = sum;
    return options;
}

#define assert_drawn(sum, part, wanted, slack) assert_close((sum).amount[index_of(part)], wanted, slack)

static skulk_shape box(skulk_up up, double x0, double y0, double x1, double y1, double height) {
    static skulk_vec corners[4];
    for (int i = 0; i < 4; i++) corners[i] = at(up, i == 1 || i == 2 ? x1 : x0, i >= 2 ? y1 : y0, height);
    return (skulk_shape){corners, 4};
}

static skulk_world *world_of(skulk_level *level, test_heap *heap) {
    skulk_world_options options;
    skulk_world_options_init(&options);
    if (heap) options.allocator = test_heap_allocator(heap);
    skulk_world *world;
    assert_int_equal(skulk_world_create(level, &options, &world, NULL), SKULK_OK);
    skulk_level_destroy(level);
    return world;
}

/// A floor of 20 by 10, with a wall of 2 by 6 that starts at x = 9.
static skulk_level *room(skulk_up up) {
    skulk_level_options options;
    skulk_level_options_init(&options);
    options.up = up;
    skulk_level *level;
    assert_int_equal(skulk_level_create(&options, &level, NULL), SKULK_OK);
    skulk_level_add_floor(level, box(up, 0, 0, 20, 10, 0), NULL);
    skulk_level_add_wall(level, box(up, 9, 2, 11, 8, SKULK_GROUND), NULL);
    return level;
}

static skulk_agent spawn(skulk_world *world, double x, double y, const char *behaviour) {
    skulk_spawn wanted;
    skulk_spawn_init(&wanted);
    wanted.at = at(skulk_world_up(world), x, y, 0);
    wanted.behaviour = behaviour;
    skulk_agent agent;
    assert_int_equal(skulk_agent_spawn(world, &wanted, &agent), SKULK_OK);
    return agent;
}

static void define_watcher(skulk_world *world) {
    const skulk_rule rules[] = {
        {{.kind = SKULK_WHEN_SEES, .name = "Player", .amount = {4}}, "Alert"},
        {{.kind = SKULK_WHEN_NEAR, .name = "Player", .amount = {.field = "notice"}}, "Alert"}};
    const skulk_state states[] = {{.name = "Watch", .rules = rules, .rule_count = 2}, {.name = "Alert"}};
    const skulk_entry params[] = {{skulk_string("notice"), skulk_number(3)},
                                  {skulk_string("fov"), skulk_number(90)}};
    skulk_behaviour watcher;
    skulk_behaviour_init(&watcher);
    watcher.root = (skulk_state){.name = "watcher", .states = states, .state_count = 2, .start = "Watch"};
    watcher.params = params;
    watcher.param_count = 2;
    assert_int_equal(skulk_world_define(world, &watcher, 1), SKULK_OK);
}

static void each_part_of_a_level_is_drawn_once_whichever_axis_is_up(void **state) {
    for (skulk_up up = SKULK_UP_Z; up <= SKULK_UP_Y; up++) {
        skulk_level *level = room(up);
        skulk_level_add_pit(level, box(up, 1, 1, 3, 2, SKULK_GROUND), NULL);
        skulk_level_add_area(level, "mud", box(up, 13, 1, 18, 4, SKULK_GROUND), 3, NULL);
        skulk_link link;
        skulk_link_init(&link);
        link.name = "jump";
        link.from = at(up, 8, 5, 0);
        link.to = at(up, 12, 5, 0);
        skulk_level_add_link(level, &link, NULL);
        skulk_world *world = world_of(level, NULL);
        skulk_obstacle crate;
        assert_int_equal(skulk_obstacle_add(world, box(up, 4, 6, 6, 8, SKULK_GROUND), &crate), SKULK_OK);

        totals sum;
        skulk_draw_options options = adding_to(&sum, up);
        assert_int_equal(skulk_world_draw(world, &options), SKULK_OK);
        assert_drawn(sum, SKULK_PART_FLOOR, 200 - 12 - 2 - 15 - 4, 1e-3);
        assert_drawn(sum, SKULK_PART_AREA, 15, 1e-3);
        assert_drawn(sum, SKULK_PART_PIT, 2, 1e-3);
        assert_drawn(sum, SKULK_PART_OBSTACLE, 4, 1e-3);
        assert_drawn(sum, SKULK_PART_WALL, 60 + 16 + 6 + 8, 1e-3);
        assert_drawn(sum, SKULK_PART_LINK, 4, 1e-3);
        assert_true(sum.amount[index_of(SKULK_PART_MESH)] > 0);
        assert_string_equal(sum.names[index_of(SKULK_PART_AREA)], "mud");
        assert_string_equal(sum.names[index_of(SKULK_PART_LINK)], "jump");
        assert_close(sum.highest, 0, 0);
        skulk_world_destroy(world);
    }
}

static void a_box_picks_a_floor_and_a_radius_shrinks_it(void **state) {
    skulk_level *level = room(SKULK_UP_Z);
    skulk_level_add_floor(level, box(SKULK_UP_Z, 0, 0, 5, 4, 6), NULL);
    skulk_world *world = world_of(level, NULL);
    spawn(world, 2, 2, NULL);
    totals sum;
    skulk_draw_options options = adding_to(&sum, SKULK_UP_Z);
    options.low.z = 3;
    skulk_world_draw(world, &options);
    assert_drawn(sum, SKULK_PART_FLOOR, 20, 1e-3);
    assert_drawn(sum, SKULK_PART_BODY, 0, 0);

    sum = (totals){0};
    options.radius = 1;
    skulk_world_draw(world, &options);
    assert_drawn(sum, SKULK_PART_FLOOR, 3 * 2, 0.1);
    skulk_world_destroy(world);
}

static void a_wall_that_an_editor_moves_is_drawn_where_it_went(void **state) {
    for (skulk_up up = SKULK_UP_Z; up <= SKULK_UP_Y; up++) {
        skulk_level *level = room(up);
        size_t id;
        assert_false(skulk_level_find_wall(level, at(up, 8, 5, 0), &id));
        assert_true(skulk_level_find_wall(level, at(up, 10, 5, 0), &id));
        assert_int_equal(skulk_level_move_wall(level, id, at(up, NAN, 0, 0), NULL), SKULK_INVALID);
        assert_int_equal(skulk_level_move_wall(level, id + 1, at(up, 1, 0, 0), NULL), SKULK_NOT_FOUND);
        assert_int_equal(skulk_level_move_wall(level, id, at(up, 10, 5, 0), NULL), SKULK_OK);
        skulk_vec first;
        assert_int_equal(skulk_level_wall(level, id, &first, 1), 4);
        assert_close(first.x, 19, 0);

        skulk_world *world = world_of(level, NULL);
        totals sum;
        skulk_draw_options options = adding_to(&sum, up);
        skulk_world_draw(world, &options);
        assert_drawn(sum, SKULK_PART_FLOOR, 200 - 1 * 3, 1e-3);
        skulk_world_destroy(world);
    }
}

static void rings_and_cones_come_from_the_rules_and_walls_cut_cones_short(void **state) {
    skulk_world *world = world_of(room(SKULK_UP_Z), NULL);
    define_watcher(world);
    skulk_agent agent = spawn(world, 2, 5, "watcher");
    skulk_agent_face(world, agent, (skulk_vec){20, 5, 0});
    skulk_agent_set(world, agent, "notice", skulk_number(2.5));
    skulk_world_step(world, 1);
    totals sum;
    skulk_draw_options options = adding_to(&sum, SKULK_UP_Z);
    skulk_world_draw(world, &options);
    assert_drawn(sum, SKULK_PART_RANGE, 2 * M_PI * 2.5, 0.02);
    assert_drawn(sum, SKULK_PART_SIGHT, M_PI * 4 * 4 / 4, 0.02);
    assert_string_equal(sum.names[index_of(SKULK_PART_RANGE)], "Alert");
    assert_string_equal(sum.names[index_of(SKULK_PART_BODY)], "Watch");

    skulk_agent_teleport(world, agent, (skulk_vec){7, 5, 0});
    sum = (totals){0};
    skulk_world_draw(world, &options);
    assert_drawn(sum, SKULK_PART_SIGHT, 2 * 4 / 2.0, 0.02);
    assert_close(sum.farthest[index_of(SKULK_PART_SIGHT)], 9, 1e-3);
    skulk_world_destroy(world);
}

static void a_walker_shows_its_path_velocity_and_claim_and_drawing_changes_nothing(void **state) {
    uint64_t hashes[2];
    for (int draws = 0; draws < 2; draws++) {
        skulk_world *world = world_of(room(SKULK_UP_Z), NULL);
        define_watcher(world);
        skulk_agent walker = spawn(world, 1, 1, "watcher"), other = spawn(world, 18, 9, NULL);
        bool claimed;
        skulk_agent_claim(world, walker, other, &claimed);
        skulk_agent_set_destination(world, walker, (skulk_vec){19, 1, 0});
        totals sum;
        for (int i = 0; i < 60; i++) {
            skulk_world_step(world, 1.0 / 60);
            skulk_draw_options options = adding_to(&sum, SKULK_UP_Z);
            options.agents = &walker;
            options.agent_count = 1;
            if (draws) assert_int_equal(skulk_world_draw(world, &options), SKULK_OK);
        }
        skulk_value place;
        skulk_agent_get(world, walker, "position", &place);
        assert_drawn(sum, SKULK_PART_PATH, draws * (19 - place.as.point.x), 0.01);
        assert_drawn(sum, SKULK_PART_VELOCITY, draws * 1.5, 0.01);
        assert_drawn(sum, SKULK_PART_CLAIM, draws * hypot(18 - place.as.point.x, 8), 0.01);
        assert_drawn(sum, SKULK_PART_BODY, draws * (M_PI + 0.5), 0.03);
        skulk_world_hash(world, &hashes[draws]);
        skulk_world_destroy(world);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

static void ask_for_seat(skulk_call *call) {
    if (call->kind == SKULK_CALL_START)
        skulk_call_occupy(call, call->agent, *(skulk_agent *)call->user, "seat", -1);
}

static void a_slot_shows_its_occupant_and_its_queue_in_order(void **state) {
    skulk_world *world = world_of(room(SKULK_UP_Z), NULL);
    skulk_agent bench = spawn(world, 1, 1, NULL);
    skulk_behaviour sitter;
    skulk_behaviour_init(&sitter);
    sitter.root = (skulk_state){
        .name = "sitter", .tracks = &(skulk_code){ask_for_seat, &bench, NULL}, .track_count = 1};
    assert_int_equal(skulk_world_define(world, &sitter, 1), SKULK_OK);

    spawn(world, 3, 1, "sitter");
    spawn(world, 1, 4, "sitter");
    spawn(world, 5, 4, "sitter");
    assert_int_equal(skulk_world_step(world, 0), SKULK_OK);

    totals sum;
    skulk_draw_options options = adding_to(&sum, SKULK_UP_Z);
    assert_int_equal(skulk_world_draw(world, &options), SKULK_OK);
    assert_drawn(sum, SKULK_PART_SLOT, 2, 1e-9);
    assert_drawn(sum, SKULK_PART_QUEUE, 3 + 4, 1e-9);
    assert_string_equal(sum.names[index_of(SKULK_PART_QUEUE)], "seat");
    skulk_world_destroy(world);
}

static void meddle(void *user, const skulk_vec ends[2], const skulk_mark *mark) {
    skulk_obstacle crate;
    assert_int_equal(skulk_world_step(user, 0.1), SKULK_BUSY);
    assert_int_equal(skulk_obstacle_add(user, box(SKULK_UP_Z, 1, 1, 2, 2, 0), &crate), SKULK_BUSY);
    assert_int_equal(skulk_world_destroy(user), SKULK_BUSY);
}

static void a_callback_cannot_change_the_world_that_is_being_drawn(void **state) {
    skulk_world *world = world_of(room(SKULK_UP_Z), NULL);
    spawn(world, 2, 2, NULL);
    skulk_draw_options options;
    skulk_draw_options_init(&options);
    options.line = meddle;
    options.user = world;
    assert_int_equal(skulk_world_draw(world, &options), SKULK_OK);
    assert_contains(skulk_world_error(world), "drawing callback");
    assert_int_equal(skulk_world_destroy(world), SKULK_OK);
}

static void wrong_options_and_refused_memory_get_an_error_that_says_why(void **state) {
    test_heap heap = {0};
    skulk_world *world = world_of(room(SKULK_UP_Z), &heap);
    spawn(world, 2, 2, NULL);
    totals sum;
    skulk_draw_options good = adding_to(&sum, SKULK_UP_Z), bad = good;
    assert_int_equal(skulk_world_draw(NULL, &good), SKULK_INVALID);
    assert_int_equal(skulk_world_draw(world, NULL), SKULK_INVALID);
    bad.radius = NAN;
    assert_int_equal(skulk_world_draw(world, &bad), SKULK_INVALID);
    assert_contains(skulk_world_error(world), "radius");
    bad = good;
    bad.high.y = NAN;
    assert_int_equal(skulk_world_draw(world, &bad), SKULK_INVALID);
    bad = good;
    bad.agents = &(skulk_agent){.serial = 99, .slot = 7, .world = 12345};
    bad.agent_count = 1;
    assert_int_equal(skulk_world_draw(world, &bad), SKULK_INVALID);

    good.radius = 0.3;
    skulk_status status = SKULK_NO_MEMORY;
    for (long nth = 1; status == SKULK_NO_MEMORY; nth++) {
        heap.fail_at = heap.requests + nth;
        status = skulk_world_draw(world, &good);
        assert_true(nth > 1 || status == SKULK_NO_MEMORY);
    }
    assert_int_equal(status, SKULK_OK);
    skulk_world_destroy(world);
    assert_int_equal(heap.blocks, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_part_of_a_level_is_drawn_once_whichever_axis_is_up),
        cmocka_unit_test(a_box_picks_a_floor_and_a_radius_shrinks_it),
        cmocka_unit_test(a_wall_that_an_editor_moves_is_drawn_where_it_went),
        cmocka_unit_test(rings_and_cones_come_from_the_rules_and_walls_cut_cones_short),
        cmocka_unit_test(a_walker_shows_its_path_velocity_and_claim_and_drawing_changes_nothing),
        cmocka_unit_test(a_slot_shows_its_occupant_and_its_queue_in_order),
        cmocka_unit_test(a_callback_cannot_change_the_world_that_is_being_drawn),
        cmocka_unit_test(wrong_options_and_refused_memory_get_an_error_that_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
