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
    MISUSE(skulk_agent_queue(WORLD, HERO, NEEDED("seat"), NULL, 0, NEEDED(&count)));
    MISUSE(skulk_agent_place_in_queue(WORLD, GUARD, HERO, NEEDED("seat"), NEEDED(&count)));
    MISUSE(skulk_inspect_slots(WORLD, HERO, NEEDED(see_slot), NULL));
    assert_int_equal(skulk_call_occupy(NULL, set.guard, set.hero, "seat", 1), SKULK_INVALID);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        misuse_test(slots_refuse_wrong_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
