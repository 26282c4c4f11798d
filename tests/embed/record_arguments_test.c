// The calls of skulk/record.h and skulk/replay.h, with null pointers, wrong sizes and NaN.
#include "embed/misuse.h"

static skulk_world *new_world(void) {
    skulk_world_destroy(set.other_world);
    assert_int_equal(skulk_world_create(set.level, NULL, &set.other_world, NULL), SKULK_OK);
    return set.other_world;
}

static void recording_refuses_wrong_arguments(void **state) {
    MISUSE(skulk_world_stop_recording(WORLD));
    skulk_record_options_init(NULL);

    misuse_begin();
    skulk_world *world = new_world();
    const skulk_record_options wrong[] = {{0},
                                          {sizeof *wrong + 8},
                                          {sizeof *wrong, .seconds = NAN},
                                          {sizeof *wrong, .seconds = -1},
                                          {sizeof *wrong, .memory_limit = 1},
                                          {sizeof *wrong, .memory_limit = SIZE_MAX}};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        assert_int_equal(skulk_world_record(world, &wrong[i]), SKULK_INVALID);
    assert_int_equal(skulk_world_record(NULL, NULL), SKULK_INVALID);

    skulk_bytes file;
    assert_int_equal(skulk_world_recording(world, &file), SKULK_INVALID);
    assert_int_equal(skulk_world_record(world, NULL), SKULK_OK);
    assert_int_equal(skulk_world_recording(NULL, &file), SKULK_INVALID);
    assert_int_equal(skulk_world_recording(world, NULL), SKULK_INVALID);
}

static void replaying_refuses_wrong_arguments(void **state) {
    misuse_begin();
    skulk_bytes file, snapshot;
    assert_int_equal(skulk_world_record(new_world(), NULL), SKULK_OK);
    assert_int_equal(skulk_world_recording(set.other_world, &file), SKULK_OK);

    skulk_replay *replay;
    skulk_replay_options_init(NULL);
    assert_int_equal(skulk_replay_open(NULL, file.size, NULL, &replay, NULL), SKULK_INVALID);
    assert_int_equal(skulk_replay_open(file.data, file.size, NULL, NULL, NULL), SKULK_INVALID);
    assert_int_equal(skulk_replay_open(file.data, file.size, &(skulk_replay_options){0}, &replay, NULL),
                     SKULK_INVALID);
    for (size_t size = 0; size < 40; size++)
        assert_int_equal(skulk_replay_open(file.data, size, NULL, &replay, NULL), SKULK_BAD_DATA);
    assert_int_equal(skulk_replay_open(file.data, file.size, NULL, &replay, NULL), SKULK_OK);

    skulk_replay_view view = {0};
    assert_int_equal(skulk_replay_read(replay, &view), SKULK_INVALID);
    skulk_replay_view_init(NULL);
    skulk_replay_view_init(&view);
    assert_int_equal(skulk_replay_read(NULL, &view), SKULK_INVALID);
    assert_int_equal(skulk_replay_read(replay, NULL), SKULK_INVALID);
    assert_int_equal(skulk_replay_read(replay, &view), SKULK_OK);
    assert_int_equal(skulk_world_record(view.world, NULL), SKULK_UNSUPPORTED);

    assert_int_equal(skulk_replay_step(NULL, NULL), SKULK_INVALID);
    assert_int_equal(skulk_replay_snapshot(NULL, &snapshot, NULL), SKULK_INVALID);
    assert_int_equal(skulk_replay_snapshot(replay, NULL, NULL), SKULK_INVALID);
    assert_int_equal(skulk_replay_snapshot(replay, &snapshot, NULL), SKULK_UNSUPPORTED);
    assert_int_equal(skulk_replay_go_to(NULL, NULL, 0, NULL), SKULK_INVALID);
    assert_int_equal(skulk_replay_go_to(replay, "x", 1, NULL), SKULK_INVALID);
    assert_int_equal(skulk_replay_go_to(replay, file.data, file.size, NULL), SKULK_BAD_DATA);
    assert_int_equal(skulk_replay_go_to(replay, NULL, 0, NULL), SKULK_OK);
    assert_int_equal(skulk_replay_step(replay, NULL), SKULK_OK);

    assert_int_equal(skulk_replay_close(NULL), SKULK_OK);
    assert_int_equal(skulk_replay_close(replay), SKULK_OK);
    skulk_bytes_free(&file);
}

static void an_engines_calls_refuse_wrong_arguments(void **state) {
    misuse_begin();
    skulk_world *world = new_world();
    assert_int_equal(skulk_engine_set_recordable(NULL, NULL), SKULK_INVALID);
    assert_int_equal(skulk_engine_set_recordable(world, NULL), SKULK_INVALID);
    assert_int_equal(skulk_engine_set_recordable(world, &(skulk_recordable){sizeof(skulk_recordable)}),
                     SKULK_INVALID);
    assert_int_equal(skulk_scripts_restore(NULL, skulk_table(NULL, 0)), SKULK_INVALID);
    assert_int_equal(skulk_scripts_restore(world, skulk_nil()), SKULK_INVALID);
    assert_int_equal(skulk_scripts_restore(world, skulk_table(NULL, 0)), SKULK_INVALID);

    assert_false(skulk_engine_begin_input(NULL, skulk_nil()));
    assert_non_null(skulk_engine_ask(NULL, NULL, NULL, 0, NULL, NULL).error);
    skulk_engine_set_looking(NULL, true);
    skulk_engine_end_input(NULL, false);
    assert_int_equal(skulk_world_record(world, NULL), SKULK_OK);
    skulk_engine_end_input(world, false);
}

int main(void) {
    const struct CMUnitTest tests[] = {misuse_test(recording_refuses_wrong_arguments),
                                       misuse_test(replaying_refuses_wrong_arguments),
                                       misuse_test(an_engines_calls_refuse_wrong_arguments)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
