// The calls of skulk/tactics.h, with null pointers, stale and foreign ids, and NaN.
#include "embed/misuse.h"

static void see_slot(void *user, const skulk_slot_view *slot) {}

static skulk_status answer;

static void ask_for_seat(skulk_call *call) {
    if (call->kind != SKULK_CALL_START) return;
    skulk_agent owner = spoil("another world's owner") ? set.foreign : set.hero;
    answer = skulk_call_occupy(call, call->agent, owner, NEEDED("seat"), 2);
}

static skulk_status from_track(void (*function)(skulk_call *call)) {
    answer = SKULK_IO;
    misuse_play((skulk_state){.tracks = &(skulk_code){.function = function}, .track_count = 1});
    return answer;
}

static void slots_refuse_wrong_arguments(void **state) {
    bool is_admitted;
    size_t count;
    MISUSE(from_track(ask_for_seat));
    MISUSE(skulk_agent_occupy(WORLD, GUARD, HERO, spoil("no name") ? "" : NEEDED("seat"), -1,
                              NEEDED(&is_admitted)));
    MISUSE(skulk_agent_vacate(WORLD, GUARD, HERO, NEEDED("seat"), NULL));
    MISUSE(skulk_agent_occupants(WORLD, HERO, NEEDED("seat"), NULL, 0, NEEDED(&count)));
    MISUSE(skulk_agent_queue_for(WORLD, HERO, NEEDED("seat"), NULL, 0, NEEDED(&count)));
    MISUSE(skulk_agent_place_in_queue(WORLD, GUARD, HERO, NEEDED("seat"), NEEDED(&count)));
    MISUSE(skulk_inspect_slots(WORLD, HERO, NEEDED(see_slot), NULL));
    assert_int_equal(skulk_call_occupy(NULL, set.guard, set.hero, "seat", 1), SKULK_INVALID);
}

static const skulk_move *a_move(skulk_move_kind kind) {
    static skulk_move move;
    skulk_move_init(&move);
    move.kind = kind;
    move.distance = an_amount(2);
    if (kind == SKULK_MOVE_KEEP_RANGE) move.target = spoil("another world's target") ? set.foreign : set.hero;
    return spoil("a null move") ? NULL : SIZED(&move);
}

static const skulk_move_options *move_options(skulk_move_kind kind) {
    static skulk_move_options options;
    static skulk_vec point;
    skulk_move_options_init(&options);
    options.speed = an_amount(2);
    options.stop_distance = spoil("NaN") ? NAN : 1;

    if (kind == SKULK_MOVE_PATROL) {
        point = a_point(5, 5);
        options.points = NEEDED(&point);
        options.point_count = 1;
        options.pause = an_amount(1);
    } else if (kind == SKULK_MOVE_KEEP_RANGE) {
        options.most = spoil("less than the least") ? 1 : an_amount(4);
        options.circle = spoil("a circle of 2") ? 2 : -1;
    }
    return SIZED(&options);
}

static void dash(skulk_call *call) {
    if (call->kind != SKULK_CALL_START) return;
    answer = skulk_call_move_with(call, call->agent, a_move(SKULK_MOVE_DASH), move_options(SKULK_MOVE_DASH));
}

static void moves_refuse_wrong_arguments(void **state) {
    for (skulk_move_kind kind = SKULK_MOVE_PATROL; kind <= SKULK_MOVE_DASH; kind++)
        MISUSE(skulk_agent_move_with(WORLD, GUARD, a_move(kind), move_options(kind)));
    MISUSE(from_track(dash));
    assert_int_equal(skulk_call_move_with(NULL, set.guard, NULL, NULL), SKULK_INVALID);
    skulk_move_options_init(NULL);
}

static void commands_refuse_wrong_arguments(void **state) {
    MISUSE(skulk_agent_push(WORLD, GUARD, a_point(spoil("an absurd speed") ? 1e10 : 1, 0), an_amount(1)));
    MISUSE(
        skulk_agent_look_at(WORLD, GUARD, spoil("a number") ? skulk_number(1) : skulk_point(a_point(1, 1))));
    MISUSE(skulk_agent_look_at(WORLD, GUARD,
                               skulk_agent_value(spoil("another world's") ? set.foreign : set.hero)));
    MISUSE(skulk_agent_set_pace(WORLD, GUARD, spoil("over the limit") ? 101 : an_amount(2)));
    MISUSE(skulk_agent_set_pace_for(WORLD, GUARD, an_amount(0), an_amount(2)));
    MISUSE(skulk_agent_set_flying(WORLD, GUARD, true));
}

static void questions_refuse_wrong_arguments(void **state) {
    skulk_agent_status status;
    skulk_agent_status_init(&status);
    bool is_stopped;
    const char *name;
    size_t count;
    MISUSE(skulk_agent_read_status(WORLD, GUARD, spoil("a null status") ? NULL : SIZED(&status)));
    MISUSE(skulk_world_sweep(WORLD, a_point(1, 1), a_point(5, 5), an_amount(0.5), NEEDED(&is_stopped), NULL));
    MISUSE(skulk_world_area_at(WORLD, a_point(1, 1), NEEDED(&name)));
    MISUSE(skulk_world_tagged_positions(WORLD, NULL, NULL, NULL, 1, NEEDED(&count)));
    assert_true(skulk_world_dt(NULL) == 0);
    skulk_agent_status_init(NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        misuse_test(slots_refuse_wrong_arguments),
        misuse_test(moves_refuse_wrong_arguments),
        misuse_test(commands_refuse_wrong_arguments),
        misuse_test(questions_refuse_wrong_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
