// Every public call, with null pointers, stale and foreign ids, and NaN. abi_test.lua sees that none is
// missing.
#include "embed/misuse.h"

#define ERROR (&set.error)

static skulk_level *level_made;
static skulk_world *world_made;
static skulk_bytes bytes_made;

static skulk_status dropping(skulk_status status) {
    skulk_level_destroy(level_made);
    skulk_world_destroy(world_made);
    skulk_bytes_free(&bytes_made);
    level_made = NULL;
    world_made = NULL;
    return status;
}

static const skulk_spawn *a_spawn(void) {
    static skulk_spawn spawn;
    static skulk_entry field;
    field = (skulk_entry){spoil("a field without a name") ? skulk_nil() : skulk_string("speed"),
                          skulk_number(spoil("NaN") ? NAN : 2)};
    skulk_spawn_init(&spawn);
    spawn.at = a_point(2, 5);
    spawn.fields = NEEDED(&field);
    spawn.field_count = 1;
    return spoil("a null spawn") ? NULL : SIZED(&spawn);
}

static const skulk_link *a_link(void) {
    static skulk_link link;
    skulk_link_init(&link);
    link.from = a_point(1, 1);
    link.to = a_point(9, 1);
    link.cost = spoil("NaN") ? NAN : 1;
    return spoil("a null link") ? NULL : SIZED(&link);
}

static const skulk_grid *a_grid(void) {
    static const uint8_t cells[] = {SKULK_CELL_FLOOR}, wrong[] = {9};
    static skulk_grid grid;
    grid = (skulk_grid){
        spoil("a cell of no kind") ? wrong : NEEDED(cells), 1, 1, a_point(20, 0), an_amount(1), an_amount(1)};
    return NEEDED(&grid);
}

static const skulk_faces *some_faces(void) {
    static skulk_vec corners[] = {{20, 0, 0}, {29, 0, 0}, {0}};
    static uint32_t indices[] = {0, 1, 2};
    static skulk_faces faces;
    corners[2] = a_point(29, 9);
    indices[2] = spoil("an index out of range") ? 3 : 2;
    faces =
        (skulk_faces){NEEDED(corners), 3, NEEDED(indices), spoil("a face of two") ? indices + 2 : NULL, 1};
    return NEEDED(&faces);
}

static const skulk_level_options *level_options(void) {
    static skulk_level_options options;
    skulk_level_options_init(&options);
    options.max_climb = an_amount(1);
    if (spoil("an axis that is none")) options.up = (skulk_up)7;
    return SIZED(&options);
}

static size_t a_wall(void) {
    skulk_vec corners[] = {{1, 1, 0}, {5, 1, 0}, {1, 5, 0}};
    size_t id;
    assert_int_equal(skulk_level_add_wall(set.level, (skulk_shape){corners, 3}, NULL), SKULK_OK);
    assert_true(skulk_level_find_wall(set.level, (skulk_vec){2, 2, 0}, &id));
    assert_true(!skulk_level_find_wall(set.level, (skulk_vec){NAN, 2, 0}, &id) &&
                !skulk_level_find_wall(NULL, corners[0], &id));
    assert_true(skulk_level_wall(set.level, id, NULL, 0) == 3 && skulk_level_wall(NULL, id, corners, 3) == 0);
    return spoil("a floor's id") ? 0 : spoil("an id out of range") ? id + 1 : id;
}

static void levels_refuse_wrong_arguments(void **state) {
    MISUSE(dropping(skulk_level_create(level_options(), NEEDED(&level_made), ERROR)));
    MISUSE(skulk_level_add_floor(LEVEL, a_shape(), ERROR));
    MISUSE(skulk_level_add_wall(LEVEL, a_shape(), ERROR));
    MISUSE(skulk_level_move_wall(LEVEL, a_wall(), (skulk_vec){a_number(1), a_number(1), 0}, ERROR));
    MISUSE(skulk_level_accept_saves_of(LEVEL, LEVEL, ERROR));
    MISUSE(skulk_level_add_pit(LEVEL, a_shape(), ERROR));
    MISUSE(skulk_level_add_area(LEVEL, "ice", a_shape(),
                                spoil("NaN")              ? NAN
                                : spoil("a cost below 0") ? -1
                                                          : 2,
                                ERROR));
    MISUSE(skulk_level_add_link(LEVEL, a_link(), ERROR));
    MISUSE(skulk_level_add_grid(LEVEL, a_grid(), ERROR));
    MISUSE(skulk_level_add_faces(LEVEL, some_faces(), ERROR));
    MISUSE(skulk_level_add_solids(LEVEL, some_faces(), ERROR));
    MISUSE(skulk_level_add_spawn(LEVEL, a_spawn(), ERROR));
    MISUSE(dropping(skulk_level_bake(LEVEL, NEEDED(&bytes_made), ERROR)));
    MISUSE(dropping(skulk_level_bake_prepared(LEVEL, NEEDED(&(double){0.5}), 1, NEEDED(&bytes_made), ERROR)));
    skulk_bytes baked;
    assert_int_equal(skulk_level_bake(set.level, &baked, NULL), SKULK_OK);
    MISUSE(dropping(skulk_level_unbake(NEEDED(baked.data), baked.size, NULL, NEEDED(&level_made), ERROR)));
    skulk_bytes_free(&baked);
}

static const skulk_read_options *read_options(void) {
    static skulk_read_options options;
    skulk_read_options_init(&options);
    options.up = spoil("an axis that is none") ? (skulk_up)7 : SKULK_UP_Z;
    options.cell_size = an_amount(0.5);
    options.agent_height = an_amount(2);
    options.max_climb = an_amount(1);
    options.max_slope = an_amount(45);
    options.wall_layer_count = spoil("null wall layers");
    options.ignore_layer_count = spoil("null layers to ignore");
    options.material_count = spoil("null materials");
    options.has_clip = spoil("an empty clip");
    options.max_drop = an_amount(0);
    options.max_jump = an_amount(0);
    options.lowest_agent = an_amount(0);
    return SIZED(&options);
}

static void readers_refuse_wrong_arguments(void **state) {
    const char grid[] = "height 1 width 1 map .";
    MISUSE(dropping(
        skulk_level_read(NEEDED("demo/embed/yard.map"), read_options(), NEEDED(&level_made), ERROR)));
    MISUSE(dropping(skulk_level_read_memory(NEEDED("a.map"), NEEDED(grid), sizeof grid - 1, read_options(),
                                            NEEDED(&level_made), ERROR)));
    MISUSE(dropping(skulk_level_read_geometry(some_faces(), read_options(), NEEDED(&level_made), ERROR)));
}

static void bow(skulk_call *call) {
    if (call->kind == SKULK_CALL_START) skulk_call_act(call, call->agent, "bow", skulk_nil());
}

static void start_action(void) {
    misuse_play((skulk_state){.tracks = &(skulk_code){.function = bow}, .track_count = 1});
    skulk_engine_fail(set.world, &(skulk_error){.status = SKULK_INVALID});
}

static void worlds_refuse_wrong_arguments(void **state) {
    skulk_world_options options;
    skulk_world_options_init(&options);
    uint64_t hash;
    uint64_t action;
    size_t action_count;
    MISUSE(dropping(skulk_world_create(LEVEL, SIZED(&options), NEEDED(&world_made), ERROR)));
    MISUSE(skulk_world_populate(WORLD, LEVEL));
    MISUSE(skulk_world_set_level(WORLD, LEVEL));
    MISUSE(skulk_world_step(WORLD, spoil("over a minute") ? 61 : an_amount(0.1)));
    MISUSE(
        (start_action(), skulk_world_finish(WORLD, spoil("an action that never was") ? 99 : 1, a_value())));
    MISUSE(skulk_world_open_actions(WORLD, NEEDED(&action), 1, NEEDED(&action_count)));
    MISUSE(skulk_world_noise(WORLD, NEEDED("bang"), a_point(1, 1), an_amount(5)));
    MISUSE(dropping(skulk_world_save(WORLD, NEEDED(&bytes_made))));
    MISUSE(skulk_world_load(WORLD, NEEDED(set.save.data), set.save.size - spoil("a cut-off save")));
    MISUSE(skulk_world_hash(WORLD, NEEDED(&hash)));
}

static const skulk_path_options *path_options(void) {
    static skulk_path_options options;
    static skulk_entry mud;
    mud = (skulk_entry){skulk_string("mud"), skulk_number(an_amount(2))};
    skulk_path_options_init(&options);
    options.radius = an_amount(0.5);
    options.height = an_amount(1.8);
    options.costs = spoil("costs that are no table") ? skulk_integer(1) : skulk_table(NEEDED(&mud), 1);
    return SIZED(&options);
}

static void queries_refuse_wrong_arguments(void **state) {
    const skulk_path *path;
    skulk_agent found;
    skulk_obstacle obstacle;
    skulk_request request;
    skulk_vec point, other;
    size_t count;
    bool blocked;
    double progress;
    MISUSE(skulk_world_path(WORLD, a_point(1, 1), a_point(5, 5), path_options(), NEEDED(&path)));
    MISUSE(skulk_world_request_path(WORLD, a_point(1, 1), a_point(5, 5), path_options(), NEEDED(&request)));
    MISUSE(skulk_request_poll(WORLD, a_request(), NEEDED(&path)));
    MISUSE(skulk_request_cancel(WORLD, a_request()));
    MISUSE(skulk_world_request(WORLD, spoil("a serial that never was") ? 99 : 1, NEEDED(&request)));
    MISUSE(skulk_world_snap(WORLD, a_point(1, 1), an_amount(0.5), NEEDED(&point)));
    MISUSE(skulk_world_random_point(WORLD, an_amount(0.5), NEEDED(&point)));
    MISUSE(skulk_world_raycast(WORLD, a_point(1, 1), a_point(5, 5), NEEDED(&blocked), NULL));
    MISUSE(skulk_world_prepare_paths(WORLD, an_amount(0.5)));
    MISUSE(skulk_world_prepare_paths_slice(WORLD, an_amount(0.5), an_amount(0.01), NEEDED(&progress)));
    MISUSE(skulk_world_bounds(WORLD, NEEDED(&point), NEEDED(&other)));
    MISUSE(skulk_world_find(WORLD, NULL, &found, 1, NEEDED(&count)));
    MISUSE(skulk_world_within(WORLD, a_point(1, 1), an_amount(5), NULL, &found, 1, NEEDED(&count)));
    MISUSE(skulk_world_agent(WORLD, set.hero.serial, NEEDED(&found)));
    MISUSE(skulk_world_obstacle(WORLD, 1, NEEDED(&obstacle)));
    MISUSE(skulk_world_positions(WORLD, NULL, &point, 1, NEEDED(&count)));
    MISUSE(skulk_world_set_cost(WORLD, NEEDED("mud"), skulk_number(an_amount(2))));
    MISUSE(skulk_obstacle_add(WORLD, a_shape(), NULL));
    MISUSE(skulk_obstacle_move(WORLD, an_obstacle(), a_shape()));
    MISUSE(skulk_obstacle_remove(WORLD, an_obstacle()));
}

static const skulk_move *a_move(skulk_move_kind kind) {
    static skulk_move move;
    skulk_move_init(&move);
    move.kind = spoil("a move of no kind") ? (skulk_move_kind)99 : kind;
    if (kind == SKULK_MOVE_FOLLOW) move.target = spoil("another world's target") ? set.foreign : set.hero;
    if (kind == SKULK_MOVE_TO || kind == SKULK_MOVE_FLEE) move.point = a_point(5, 5);
    if (kind == SKULK_MOVE_FLEE || kind == SKULK_MOVE_WANDER) move.distance = an_amount(3);
    return spoil("a null move") ? NULL : SIZED(&move);
}

static void agents_refuse_wrong_arguments(void **state) {
    skulk_agent_view view;
    skulk_agent_view_init(&view);
    skulk_value value;
    double distance;
    bool answer;
    MISUSE(skulk_agent_spawn(WORLD, a_spawn(), NULL));
    MISUSE(skulk_agent_remove(WORLD, GUARD));
    MISUSE(skulk_agent_read(WORLD, GUARD, spoil("a null view") ? NULL : SIZED(&view)));
    MISUSE(skulk_agent_get(WORLD, GUARD, NEEDED("speed"), NEEDED(&value)));
    MISUSE(skulk_agent_set(WORLD, GUARD, NEEDED("home"), a_value()));
    MISUSE(skulk_agent_set(WORLD, GUARD, spoil("a read-only name") ? "position" : "speed",
                           skulk_number(an_amount(2))));
    MISUSE(skulk_agent_hold(WORLD, spoil("another world's agent") ? set.foreign : set.hero));
    MISUSE(skulk_agent_let_go(WORLD, spoil("an agent that is not held") ? set.guard : HERO));
    MISUSE(skulk_agent_set_destination(WORLD, GUARD, a_point(5, 5)));
    MISUSE(skulk_agent_move(WORLD, GUARD, a_move(SKULK_MOVE_TO)));
    MISUSE(skulk_agent_move(WORLD, GUARD, a_move(SKULK_MOVE_FOLLOW)));
    MISUSE(skulk_agent_move(WORLD, GUARD, a_move(SKULK_MOVE_FLEE)));
    MISUSE(skulk_agent_move(WORLD, GUARD, a_move(SKULK_MOVE_WANDER)));
    MISUSE(skulk_agent_stop(WORLD, GUARD));
    MISUSE(skulk_agent_teleport(WORLD, GUARD, a_point(5, 5)));
    MISUSE(skulk_agent_set_position(WORLD, HERO, a_point(5, 5), (skulk_vec[]){a_point(1, 0)},
                                    (skulk_vec[]){a_point(0, 1)}));
    MISUSE(skulk_agent_face(WORLD, GUARD, a_point(5, 5)));
    MISUSE(skulk_agent_distance(WORLD, GUARD, HERO, NEEDED(&distance)));
    MISUSE(skulk_agent_distance_to(WORLD, GUARD, a_point(5, 5), NEEDED(&distance)));
    MISUSE(skulk_agent_can_see(WORLD, GUARD, HERO, NEEDED(&answer)));
    MISUSE(skulk_agent_claim(WORLD, GUARD, HERO, NEEDED(&answer)));
    MISUSE(skulk_agent_release(WORLD, GUARD));
    MISUSE(skulk_agent_send(WORLD, GUARD, NEEDED("hit"), a_value()));
    MISUSE(skulk_agent_emit(WORLD, GUARD, NEEDED("hit"), a_value()));
    MISUSE(skulk_agent_log(WORLD, GUARD, NEEDED("hello")));
    MISUSE(skulk_agent_go(WORLD, GUARD, spoil("an unknown state") ? "Idel" : NEEDED("Idle")));
}

static void do_nothing(skulk_call *call) {}

static skulk_condition a_condition(void) {
    static skulk_condition part;
    part =
        (skulk_condition){.kind = SKULK_WHEN_NEAR, .name = NEEDED("Player"), .amount.number = an_amount(3)};
    if (spoil("a test without code")) part.kind = SKULK_WHEN_TEST;
    if (spoil("a condition of no kind")) part.kind = (skulk_when)99;
    if (spoil("a condition that holds itself"))
        part = (skulk_condition){SKULK_WHEN_NOT, .parts = &part, .part_count = 1};
    return (skulk_condition){.kind = SKULK_WHEN_ANY, .parts = NEEDED(&part), .part_count = 1};
}

static const skulk_behaviour *a_behaviour(void) {
    static skulk_behaviour behaviour;
    static skulk_rule rule;
    static skulk_handler handler;
    static skulk_entry param;
    static skulk_state idle;
    static const skulk_code track = {.function = do_nothing};
    rule = (skulk_rule){.when = a_condition(), .go = NEEDED("Idle")};
    handler = (skulk_handler){NEEDED("hit"), track};
    param = (skulk_entry){skulk_string("home"), a_value()};
    idle = (skulk_state){.name = NEEDED("Idle"),
                         .rules = NEEDED(&rule),
                         .rule_count = 1,
                         .handlers = NEEDED(&handler),
                         .handler_count = 1,
                         .tracks = NEEDED(&track),
                         .track_count = 1,
                         .mention_count = spoil("null mentions")};
    skulk_behaviour_init(&behaviour);
    behaviour.root = (skulk_state){
        .name = NEEDED("bat"), .states = NEEDED(&idle), .state_count = 1, .start = NEEDED("Idle")};
    if (spoil("a state that holds itself")) behaviour.root.states = &behaviour.root;
    behaviour.params = NEEDED(&param);
    behaviour.param_count = 1;
    return spoil("a null behaviour") ? NULL : SIZED(&behaviour);
}

static void behaviours_refuse_wrong_arguments(void **state) {
    MISUSE(skulk_world_define(WORLD, a_behaviour(), 1));
}

enum { GO, GIVE, FAIL, WAIT, WAIT_FOR, MOVE, ACT, PATH, BRANCH, REQUESTS };
static skulk_status answer;

static void request(skulk_call *call) {
    static const skulk_code branch = {.function = do_nothing};
    if (call->kind != SKULK_CALL_START && call->kind != SKULK_CALL_TEST) return;
    switch (*(int *)call->user) {
    case GO: answer = skulk_call_go(call, NEEDED("Done")); break;
    case GIVE: answer = skulk_call_give(call, a_value()); break;
    case FAIL: answer = skulk_call_fail(call, NEEDED("oops")); break;
    case WAIT: answer = skulk_call_wait(call, an_amount(1)); break;
    case WAIT_FOR:
        answer =
            skulk_call_wait_for(call, NEEDED((skulk_condition[]){a_condition()}), spoil("NaN") ? NAN : 1);
        break;
    case MOVE:
        answer = skulk_call_move(call, spoil("another world's agent") ? set.foreign : set.guard,
                                 a_move(SKULK_MOVE_TO));
        break;
    case ACT:
        answer = skulk_call_act(call, spoil("another world's agent") ? set.foreign : set.guard, NEEDED("bow"),
                                a_value());
        break;
    case PATH: answer = skulk_call_request_path(call, a_point(1, 1), a_point(5, 5), path_options()); break;
    default: answer = skulk_call_branch(call, NEEDED(&branch), 1, true); break;
    }
}

static skulk_status from_code(int which) {
    skulk_code code = {request, &which, NULL};
    skulk_rule rule = {.when = {.kind = SKULK_WHEN_TEST, .test = code}, .go = "Done"};
    answer = SKULK_IO;
    misuse_play((skulk_state){
        .tracks = &code, .track_count = which != GIVE, .rules = &rule, .rule_count = which == GIVE});
    return answer;
}

static void requests_of_code_refuse_wrong_arguments(void **state) {
    for (int which = 0; which < REQUESTS; which++) MISUSE(from_code(which));
    assert_int_equal(skulk_call_go(NULL, "Idle"), SKULK_INVALID);
    assert_int_equal(skulk_call_give(NULL, skulk_nil()), SKULK_INVALID);
    assert_int_equal(skulk_call_fail(NULL, "oops"), SKULK_INVALID);
    assert_int_equal(skulk_call_wait(NULL, 1), SKULK_INVALID);
    assert_int_equal(skulk_call_wait_for(NULL, NULL, 1), SKULK_INVALID);
    assert_int_equal(skulk_call_move(NULL, set.guard, NULL), SKULK_INVALID);
    assert_int_equal(skulk_call_act(NULL, set.guard, "bow", skulk_nil()), SKULK_INVALID);
    assert_int_equal(skulk_call_request_path(NULL, (skulk_vec){0}, (skulk_vec){0}, NULL), SKULK_INVALID);
    assert_int_equal(skulk_call_path(NULL, NULL), SKULK_INVALID);
    assert_int_equal(skulk_call_branch(NULL, NULL, 0, true), SKULK_INVALID);
}

static void see_field(void *user, const skulk_field_view *field) {}
static void see_track(void *user, const skulk_track_view *track) {}
static void see_range(void *user, const skulk_range_view *range) {}
static void see_state(void *user, const skulk_state_view *state) {}
static void see_edge(void *user, const skulk_edge_view *edge) {}
static void see_timing(void *user, const skulk_timing_view *timing) {}

static const char *a_behaviour_name(void) {
    return spoil("an unknown behaviour") ? "gaurd" : NEEDED("guard");
}

static const skulk_draw_options *draw_options(void) {
    static skulk_draw_options options;
    static skulk_agent agent;
    agent = spoil("another world's agent") ? set.foreign : set.guard;
    skulk_draw_options_init(&options);
    options.radius = an_amount(0.5);
    options.low.x = spoil("NaN") ? NAN : 0;
    options.agents = &agent;
    options.agent_count = 1;
    return spoil("null options") ? NULL : SIZED(&options);
}

static void inspection_refuses_wrong_arguments(void **state) {
    const skulk_vec *corners;
    size_t count;
    MISUSE(skulk_inspect_fields(WORLD, GUARD, NEEDED(see_field), NULL));
    MISUSE(skulk_inspect_tracks(WORLD, GUARD, NEEDED(see_track), NULL));
    MISUSE(skulk_inspect_ranges(WORLD, GUARD, NEEDED(see_range), NULL));
    MISUSE(skulk_inspect_path(WORLD, GUARD, NEEDED(&corners), NEEDED(&count)));
    MISUSE(skulk_inspect_states(WORLD, a_behaviour_name(), NEEDED(see_state), NULL));
    MISUSE(skulk_inspect_edges(WORLD, a_behaviour_name(), NEEDED(see_edge), NULL));
    MISUSE(skulk_inspect_params(WORLD, a_behaviour_name(), NEEDED(see_field), NULL));
    MISUSE(skulk_world_draw(WORLD, draw_options()));
    MISUSE(skulk_inspect_set_clock(WORLD, NULL, NULL));
    MISUSE(skulk_inspect_timings(WORLD, NEEDED(see_timing), NULL));
}

static void engines_refuse_wrong_arguments(void **state) {
    skulk_engine engine;
    skulk_engine_init(&engine);
    skulk_value value;
    MISUSE(skulk_engine_attach(WORLD, spoil("a null engine") ? NULL : SIZED(&engine)));
    MISUSE(skulk_engine_get(WORLD, GUARD, NEEDED("speed"), NEEDED(&value)));
    MISUSE(skulk_engine_evict(WORLD, GUARD, NEEDED("too big")));
    MISUSE(skulk_engine_report(WORLD, spoil("a kind about an agent") ? SKULK_EVENT_STATE : SKULK_EVENT_LOG,
                               NEEDED("hello")));
    assert_int_equal(skulk_engine_adopt(NULL, set.guard, "home", 1), SKULK_INVALID);
    assert_int_equal(skulk_engine_adopt(set.world, set.foreign, "home", 1), SKULK_INVALID);
    assert_int_equal(skulk_engine_adopt(set.world, set.guard, NULL, 1), SKULK_INVALID);
    assert_int_equal(skulk_engine_fail(set.world, NULL), SKULK_INVALID);
    assert_int_equal(skulk_engine_fail(NULL, &(skulk_error){.status = SKULK_INVALID}), SKULK_INVALID);
}

static void host_function(skulk_host_call *call) {}

static void open_scripts(void) {
    assert_int_equal(skulk_scripts_open(set.world, NULL, NULL, &set.scripts), SKULK_OK);
}
#define SCRIPTS (open_scripts(), NEEDED(set.scripts))

static void scripts_and_scenes_refuse_wrong_arguments(void **state) {
    skulk_scripts_options options;
    skulk_scripts_options_init(&options);
    MISUSE(skulk_scripts_open(WORLD, "demo/embed", SIZED(&options), NULL));
    MISUSE(skulk_scripts_add_source(SCRIPTS, NEEDED("bat"), NEEDED("return 1")));
    MISUSE(skulk_scripts_add_function(SCRIPTS, NEEDED("roll"), NEEDED(host_function), NULL));
    MISUSE(skulk_scripts_reload(SCRIPTS));
    assert_false(skulk_scripts_keeps_tracks(NULL));
    skulk_scripts_options_init_sized(NULL, sizeof(skulk_scripts_options));
    assert_int_equal(skulk_engine_set_keeper(NULL, NULL), SKULK_INVALID);

    skulk_scene_options scene_options;
    skulk_scene_options_init(&scene_options);
    skulk_scene *scene = NULL;
    MISUSE(skulk_scene_open(NEEDED("demo/embed/yard.map"), SIZED(&scene_options), NEEDED(&scene), ERROR));
    assert_int_equal(skulk_scene_close(scene), SKULK_OK);
}

static void calls_without_a_status_take_null(void **state) {
    misuse_begin();
    skulk_level_options_init(NULL);
    skulk_link_init(NULL);
    skulk_spawn_init(NULL);
    skulk_read_options_init(NULL);
    skulk_world_options_init(NULL);
    (skulk_path_options_init)(NULL);
    skulk_path_options_init_sized(NULL, 0);
    skulk_agent_view_init(NULL);
    skulk_move_init(NULL);
    skulk_draw_options_init(NULL);
    skulk_behaviour_init(NULL);
    skulk_engine_init(NULL);
    skulk_scripts_options_init(NULL);
    skulk_scene_options_init(NULL);
    skulk_bytes_free(NULL);
    skulk_level_destroy(NULL);
    skulk_engine_set_busy(NULL, true);
    skulk_engine_mention(NULL, set.guard);
    skulk_engine_mention(set.world, set.foreign);
    assert_int_equal(skulk_world_destroy(NULL), SKULK_OK);
    assert_int_equal(skulk_scene_close(NULL), SKULK_OK);
    assert_true(!skulk_scene_world(NULL) && !skulk_scene_scripts(NULL) && !skulk_scene_level(NULL));
    assert_true(!skulk_scene_title(NULL) && !skulk_scene_folder(NULL));
    assert_true(skulk_scene_spawn_count(NULL) == 0 && !skulk_scene_spawn(NULL, 0));
    assert_true(skulk_level_up(NULL) == SKULK_UP_Z && skulk_world_up(NULL) == SKULK_UP_Z);
    assert_true(skulk_level_spawn_count(NULL) == 0 && !skulk_level_spawn(NULL, 0) &&
                !skulk_level_spawn(set.level, 0));
    assert_int_equal(skulk_world_seed(NULL), 0);
    skulk_world_options_init_sized(NULL, 0);
    skulk_behaviour_init_sized(NULL, 0);
    skulk_link_init_sized(NULL, 0);
    skulk_read_options_init_sized(NULL, 0);
    skulk_scene_options_init_sized(NULL, 0);
    assert_int_equal(skulk_world_edition(NULL), 0);
    assert_int_equal(skulk_engine_edition(NULL), 0);
    assert_int_equal(skulk_agent_edition(NULL, (skulk_agent){0}), 0);
    assert_string_equal(skulk_version(), SKULK_VERSION);
    assert_true(skulk_world_time(NULL) == 0 && skulk_world_random(NULL) == 0 &&
                !skulk_world_next_event(NULL));
    assert_string_equal(skulk_event_kind_name((skulk_event_kind)99), "");
    assert_true(!skulk_agent_exists(NULL, set.guard) && !skulk_agent_exists(set.world, set.foreign));
    assert_true(!skulk_agent_is(NULL, set.guard, set.guard) &&
                !skulk_agent_is(set.world, set.guard, set.foreign));
    assert_true(!skulk_engine_allocator(NULL).reallocate && !skulk_engine_is_busy(NULL));
    assert_null(skulk_engine_user(NULL));
    assert_true(!(fabs(skulk_direction(NAN).x) > 1) && !(fabs(skulk_angle(NAN, INFINITY)) > 4));
    assert_true(skulk_engine_agent(NULL, 1, 0).serial == 0);
    assert_true(!skulk_suggest(NULL, (const char *[]){"a"}, 1) && !skulk_suggest("a", NULL, 1));
    assert_true(skulk_string(NULL).kind == SKULK_NIL &&
                skulk_value_get(skulk_table(NULL, 0), NULL).kind == SKULK_NIL);
    assert_true(skulk_value_get(skulk_table(NULL, 3), "a").kind == SKULK_NIL);
    assert_true(skulk_value_number(skulk_boolean(true), 2) == 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        misuse_test(levels_refuse_wrong_arguments),
        misuse_test(readers_refuse_wrong_arguments),
        misuse_test(worlds_refuse_wrong_arguments),
        misuse_test(queries_refuse_wrong_arguments),
        misuse_test(agents_refuse_wrong_arguments),
        misuse_test(behaviours_refuse_wrong_arguments),
        misuse_test(requests_of_code_refuse_wrong_arguments),
        misuse_test(inspection_refuses_wrong_arguments),
        misuse_test(engines_refuse_wrong_arguments),
        misuse_test(scripts_and_scenes_refuse_wrong_arguments),
        misuse_test(calls_without_a_status_take_null),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
