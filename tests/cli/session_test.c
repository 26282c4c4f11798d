#include "support/test.h"

#include "cli/session.h"

#include <stdio.h>
#include <stdlib.h>

static void ignore(void *user, const skulk_event *event) {}

static void save_enemy(int range) {
    char text[512];
    snprintf(
        text, sizeof text,
        "local skulk = require 'skulk' -- 100%% of 1 + 1, caf\xC3\xA9\r\n"
        "return skulk.behaviour { start = 'Roam', on = { hit = function(self) return 'Rest' end }, states = "
        "{\n"
        "  Roam = function(self) while true do self:wander(%d) self:act('look', { seconds = 0.2 }) end end,\n"
        "  Rest = { skulk.when.after(0.3):go 'Roam' } } } %s",
        range, range % 4 == 0 ? "typo" : "");
    test_scratch_file("enemy.lua", text);
}

static void open_room(session *play) {
    save_enemy(3);
    const char *path = test_scratch_file(
        "room.lua",
        "local skulk = require 'skulk' return { scripts = '.',\n"
        "level = { floors = { skulk.box(0, 0, 20, 20) }, walls = { skulk.box(9, 6, 11, 14) } },\n"
        "agents = { { at = { 2, 2 }, tag = 'Player' }, { at = { 15, 10 }, behaviour = 'enemy' } } }");
    *play = (session){.listener = {ignore}};
    skulk_error error;
    if (session_open(play, path, &error) != SKULK_OK) test_fail("%s", error.message);
}

static uint64_t hash_at(session *play, uint32_t step) {
    if (step < play->step) assert_int_equal(session_restart(play, NULL), SKULK_OK);
    session_settle(play);
    while (play->step < step) assert_int_equal(session_step(play, NULL), SKULK_OK);
    uint64_t hash;
    assert_int_equal(skulk_world_hash(play->world, &hash), SKULK_OK);
    return hash;
}

/// Many of these are refused, which must leave no trace either.
static void act_at_random(session *play) {
    static const char *const names[] = {"enemy", "hit", "Rest", "speed", "a b\n%+'", ""};
    input item = {.kind = (input_kind)(lrand48() % INPUT_KINDS),
                  .subject = (uint64_t)lrand48() % 4,
                  .name = names[lrand48() % 6],
                  .at = {drand48() * 24, drand48() * 20, SKULK_GROUND}};
    const skulk_value values[] = {skulk_nil(),
                                  skulk_boolean(false),
                                  skulk_integer(2),
                                  skulk_number(1 / 3.),
                                  skulk_string(names[4]),
                                  skulk_point(item.at),
                                  skulk_agent_value((skulk_agent){.serial = 2})};
    item.value = values[lrand48() % 7];
    if (item.kind == INPUT_WALL) item.at = (skulk_vec){drand48() - 0.5, drand48() - 0.5, 0};
    if (item.kind == INPUT_REMOVE && lrand48() % 4) return;
    if (item.kind <= INPUT_RELOAD) {
        save_enemy((int)(lrand48() % 8) + 1);
        play->may_be_stale = true;
        assert_int_equal(session_watch(play, NULL), SKULK_OK);
    } else {
        session_input(play, item, NULL);
    }
}

static void any_run_of_inputs_and_edits_replays_to_the_same_hashes_also_from_a_file(void **state) {
    enum { STEPS = 200 };
    for (long seed = 1; seed <= 8; seed++) {
        srand48(seed);
        session play, replay = {.listener = {ignore}};
        open_room(&play);
        uint64_t hashes[STEPS + 1];
        for (uint32_t step = 0; step <= STEPS; step++) {
            hash_at(&play, step);
            while (lrand48() % 3 == 0) act_at_random(&play);
            hashes[step] = hash_at(&play, step);
        }
        assert_true(play.tape.inputs.count > 20);
        assert_int_equal(session_save(&play, test_scratch("run.skrec"), NULL), SKULK_OK);
        remove(test_scratch("enemy.lua"));
        assert_int_equal(session_open(&replay, test_scratch("run.skrec"), NULL), SKULK_OK);
        for (int i = 0; i < 3; i++) {
            uint32_t step = (uint32_t)(lrand48() % STEPS);
            assert_int_equal(hash_at(&play, step), hashes[step]);
        }
        assert_int_equal(hash_at(&replay, STEPS), hashes[STEPS]);
        assert_int_equal(replay.tape.hash, hashes[STEPS]);
        session_close(&play);
        session_close(&replay);
    }
}

static skulk_status parse(const char *text, size_t size, text_buffer *written, skulk_error *error) {
    char *copy = heap_copy_text(NULL, text, size);
    recording tape = {0};
    skulk_status status = recording_parse(&tape, "a.skrec", copy, size, error);
    if (status == SKULK_OK && written) recording_write(&tape, written);
    recording_free(&tape);
    heap_free(NULL, copy);
    return status;
}

#define SAMPLE "tests/fuzz/seeds/recording/version-1.skrec"

static void a_recording_of_version_1_still_plays(void **state) {
    session play = {.listener = {ignore}};
    assert_int_equal(session_open(&play, SAMPLE, NULL), SKULK_OK);
    hash_at(&play, play.tape.steps);
    skulk_value position, mood;
    skulk_agent_get(play.world, session_agent(&play, 1), "position", &position);
    assert_close(position.as.point.x, 4.5, 0.01);
    skulk_agent_get(play.world, session_agent(&play, 2), "mood", &mood);
    assert_string_equal(mood.as.string.text, "after the edit");
    session_close(&play);
}

static void a_recording_reads_the_same_with_a_bom_crlf_and_blank_lines_and_never_when_cut_off(void **state) {
    skulk_bytes sample;
    assert_int_equal(system_read_file(NULL, SAMPLE, 1 << 20, &sample, NULL), SKULK_OK);
    const char *text = sample.data;
    text_buffer mailed = {0}, written = {0};
    text_add(&mailed, "\xEF\xBB\xBF");
    for (const char *c = text; *c; c++)
        text_add_bytes(&mailed, *c == '\n' ? " \r\n\r\n" : c, *c == '\n' ? 5 : 1);
    assert_int_equal(parse(mailed.data, mailed.length, &written, NULL), SKULK_OK);
    assert_string_equal(written.data, text);

    skulk_error error;
    for (size_t size = 0; size < (size_t)(strstr(text, "\nend ") - text) + 5; size++) {
        assert_int_equal(parse(text, size, NULL, &error), SKULK_BAD_DATA);
        assert_contains(error.message, "a.skrec:");
    }
    skulk_bytes_free(&sample);
    text_free(&mailed);
    text_free(&written);
}

static void a_damaged_or_newer_recording_is_refused_with_its_line(void **state) {
    static const char *const cases[][2] = {
        {"skulk recording 2\n", "a.skrec:1: a recording of version 2"},
        {"return {}\n", "a.skrec:1: not a recording"},
        {"skulk recording 1\nscene 'a\nfile 'a 0\nend 1\n", "a.skrec:3:"},
        {"skulk recording 1\nscene 'a\nversion 'x\nfile 'a 0\nat 0 edit 0 ' 0 0 0 1\nend 1\n", "a.skrec:5:"},
        {"skulk recording 1\nscene 'a\nat 5 walk 1 ' 0 0 0 nil\nat 4 walk 1 ' 0 0 0 nil\nend 9\n",
         "a.skrec:4:"},
        {"skulk recording 1\nscene 'a\nat 5 walk 1 ' nan 0 0 nil\nend 9\n", "a.skrec:3:"},
        {"skulk recording 1\nscene 'a%4\nend 9\n", "a.skrec:2:"},
        {"skulk recording 1\nscene 'a\nend 99999999999\n", "a.skrec:3:"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        skulk_error error;
        assert_int_not_equal(parse(cases[i][0], strlen(cases[i][0]), NULL, &error), SKULK_OK);
        assert_contains(error.message, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_run_of_inputs_and_edits_replays_to_the_same_hashes_also_from_a_file),
        cmocka_unit_test(a_recording_of_version_1_still_plays),
        cmocka_unit_test(a_recording_reads_the_same_with_a_bom_crlf_and_blank_lines_and_never_when_cut_off),
        cmocka_unit_test(a_damaged_or_newer_recording_is_refused_with_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
