// The calls of skulk/points.h, with null pointers, stale and foreign ids, and NaN.
#include "embed/misuse.h"

static const skulk_point_options *some_options(void) {
    static skulk_place around;
    static skulk_place watcher;
    static skulk_point_options options;
    around = (skulk_place){.point = a_point(3, 3)};
    watcher = (skulk_place){.agent = spoil("another world's watcher") ? set.foreign : set.hero};

    skulk_point_options_init(&options);
    options.around = &around;
    options.beyond = an_amount(1);
    options.within = spoil("NaN for within") ? NAN : spoil("within less than beyond") ? 0.5 : 5;
    options.seen_from = NEEDED(&watcher);
    options.seen_from_count = spoil("too many watchers") ? 33 : 1;
    return SIZED(&options);
}

static skulk_status answer;

static void search(skulk_call *call) {
    if (call->kind != SKULK_CALL_START) return;

    const skulk_vec *points;
    size_t count;
    assert_int_equal(skulk_call_points(call, &points, &count), SKULK_INVALID);
    answer = skulk_call_find_point(call, call->agent, some_options());
}

static skulk_status from_track(void) {
    answer = SKULK_IO;
    misuse_play((skulk_state){.tracks = &(skulk_code){.function = search}, .track_count = 1});
    return answer;
}

static void points_refuse_wrong_arguments(void **state) {
    skulk_vec point;
    bool flag;
    MISUSE(from_track());
    MISUSE(skulk_agent_keep_point(WORLD, GUARD, a_point(2, 2), an_amount(1), NEEDED(&flag)));
    MISUSE(skulk_world_random_point_with(WORLD, some_options(), NEEDED(&point), NEEDED(&flag)));
    skulk_point_options_init(NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {misuse_test(points_refuse_wrong_arguments)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
