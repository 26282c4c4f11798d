#include "support/test.h"

#include "cli/describe.h"
#include "session/shadow.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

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
    session_catch_up(play);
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
                                  skulk_point((skulk_vec){1 / 3., -2, SKULK_GROUND}),
                                  skulk_agent_value((skulk_agent){.serial = 2})};
    item.value = values[lrand48() % 7];
    if (item.kind == INPUT_MOVE_WALL) item.at = (skulk_vec){drand48() - 0.5, drand48() - 0.5, 0};
    if (item.kind == INPUT_REMOVE && lrand48() % 4) return;
    if (item.kind == INPUT_EDIT_FILE || item.kind == INPUT_RELOAD) {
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
        assert_true(play.recording.inputs.count > 20);
        assert_int_equal(session_save(&play, test_scratch("run.skrec"), NULL), SKULK_OK);
        remove(test_scratch("enemy.lua"));
        assert_int_equal(session_open(&replay, test_scratch("run.skrec"), NULL), SKULK_OK);
        for (int i = 0; i < 3; i++) {
            uint32_t step = (uint32_t)(lrand48() % STEPS);
            assert_int_equal(hash_at(&play, step), hashes[step]);
        }
        assert_int_equal(hash_at(&replay, STEPS), hashes[STEPS]);
        assert_int_equal(replay.recording.hash, hashes[STEPS]);
        session_close(&play);
        session_close(&replay);
    }
}

static bool count_name(void *user, const char *name) { return ++*(int *)user; }

static void on_a_full_disk_the_old_recording_stays_and_nothing_is_left_behind(void **state) {
    session play;
    skulk_error error;
    struct rlimit usual;
    int before = 0, after = 0;
    open_room(&play);
    const char *path = test_scratch_file("old.skrec", "old");
    system_list_folder(test_scratch(""), count_name, &before, NULL);
    signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, usual.rlim_max});
    skulk_status status = session_save(&play, path, &error);
    setrlimit(RLIMIT_FSIZE, &usual);
    session_close(&play);
    assert_int_equal(status, SKULK_IO);
    assert_contains(error.message, "old.skrec: cannot be written");
    assert_int_equal(system_stamp(path).size, strlen("old"));
    system_list_folder(test_scratch(""), count_name, &after, NULL);
    assert_int_equal(after, before);
}

static skulk_status parse(const char *text, size_t size, text_buffer *written, skulk_error *error) {
    char *copy = memory_copy_span(NULL, text, size);
    recording recorded = {0};
    skulk_status status = recording_parse(&recorded, "a.skrec", copy, size, error);
    if (status == SKULK_OK && written) recording_write(&recorded, written);
    recording_free(&recorded);
    memory_free(NULL, copy);
    return status;
}

#define SAMPLE "tests/fuzz/seeds/recording/version-1.skrec"

static void assert_field(session *play, uint64_t serial, const char *name, const char *wanted) {
    skulk_value value;
    text_buffer words = {0};
    assert_int_equal(skulk_agent_get(play->world, session_agent(play, serial), name, &value), SKULK_OK);
    describe_value(&words, SKULK_UP_Z, value);
    assert_string_equal(text_string(&words), wanted);
    text_free(&words);
}

static bool is_floor(session *play, double x, double y) {
    skulk_vec nearest;
    assert_int_equal(skulk_world_snap(play->world, (skulk_vec){x, y, 0}, 0, &nearest), SKULK_OK);
    return hypot(nearest.x - x, nearest.y - y) < 0.01;
}

static void every_record_and_input_of_version_1_still_does_what_it_did(void **state) {
    static const struct {
        uint64_t serial;
        const char *name, *value;
    } fields[] = {{1, "position", "(4.5, 2)"},
                  {1, "speed", "4.5"},
                  {2, "target", "#1"},
                  {2, "home", "(3, 4)"},
                  {2, "name", "\"Zo\xC3\xA9 100%\""},
                  {2, "awake", "true"},
                  {2, "shy", "false"},
                  {2, "lives", "-3"},
                  {2, "note", "nil"},
                  {2, "heard", "\"hello\""},
                  {2, "hurt", "11"},
                  {2, "state", "\"B\""},
                  {2, "position", "(16, 16)"},
                  {2, "mood", "\"after the edit\""},
                  {4, "position", "(18, 3)"},
                  {4, "kin", "\"bats\""},
                  {5, "position", "(2, 13)"},
                  {5, "tag", "\"Player\""},
                  {5, "radius", "0.25"},
                  {5, "speed", "5"}};
    session play = {.listener = {ignore}};
    assert_int_equal(session_open(&play, SAMPLE, NULL), SKULK_OK);
    const recording *recorded = &play.recording;
    assert_string_equal(recorded->skulk_version, "0.1.0");
    assert_true(recorded->has_seed && recorded->seed == 7 && recorded->steps == 120 &&
                recorded->hash == 0x0123456789ABCDEF);
    assert_null(recorded->versions.items[recorded->files.items[3].first_version].data);
    uint32_t kinds = 0;
    for (size_t i = 0; i < recorded->inputs.count; i++) kinds |= 1U << recorded->inputs.items[i].kind;
    assert_int_equal(kinds, (1U << INPUT_DIG) - 1); // Those from here on are newer than the sample.

    hash_at(&play, 7);
    assert_field(&play, 2, "mood", "\"before\"");
    assert_true(!is_floor(&play, 5.9, 15.9) && !is_floor(&play, 5, 10) && !is_floor(&play, 9.5, 6.2));
    hash_at(&play, recorded->steps);
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        assert_field(&play, fields[i].serial, fields[i].name, fields[i].value);
    assert_int_equal(session_agent(&play, 3).serial, 0);
    assert_true(is_floor(&play, 5, 15) && !is_floor(&play, 5, 18) && is_floor(&play, 5, 10));
    assert_true(is_floor(&play, 9.5, 6.2) && !is_floor(&play, 11.9, 14.4));
    session_close(&play);
}

static void actions_that_are_cancelled_are_not_kept_until_they_would_have_ended(void **state) {
    session play;
    open_room(&play);
    test_scratch_file(
        "enemy.lua",
        "local skulk = require 'skulk' return skulk.behaviour { start = 'Roam', states = {\n"
        "Roam = function(self) while true do\n"
        "  skulk.race(function() self:act('sleep', { seconds = 1e9 }) end, function() skulk.wait(0.03) end)\n"
        "end end } }");
    assert_int_equal(session_watch(&play, NULL), SKULK_OK);
    hash_at(&play, 200);
    assert_in_range(play.actions.count, 1, 3);
    assert_true(play.actions.items[play.actions.count - 1].id > 50);
    session_close(&play);
}

static void a_recording_reads_the_same_with_a_bom_crlf_and_comments_and_never_when_cut_off(void **state) {
    skulk_bytes sample;
    assert_int_equal(system_read_file(NULL, SAMPLE, 1 << 20, &sample, NULL), SKULK_OK);
    const char *text = sample.data;
    text_buffer mailed = {0}, written = {0};
    text_add(&mailed, "\xEF\xBB\xBF");
    for (const char *c = text; *c; c++)
        text_format(&mailed, *c == '\n' ? " \r\n\r\n# caf\xC3\xA9 at 5\r\n" : "%c", *c);
    assert_int_equal(parse(mailed.data, mailed.length, &written, NULL), SKULK_OK);
    assert_string_equal(written.data, text);

    skulk_error error;
    for (size_t size = 0; size < sample.size - 1; size++) {
        assert_int_equal(parse(text, size, NULL, &error), SKULK_BAD_DATA);
        assert_contains(error.message, size < strlen("skulk recording 1") ? "a.skrec:1:" : "cut off");
    }
    skulk_bytes_free(&sample);
    text_free(&mailed);
    text_free(&written);
}

static void a_damaged_or_newer_recording_is_refused_with_its_line(void **state) {
#define HEAD "skulk recording 1\nscene 'a\nsteps 9\n"
    static const char *const cases[][2] = {
        {"skulk recording 3 packed\n",
         "a.skrec:1: a recording of version 3; this Skulk reads up to version 2"},
        {HEAD "camera 1 2\nend\n", "a.skrec:4: unknown record \"camera\"; the file comes from a later Skulk"},
        {HEAD "at 1 noise 1,2,3\nend\n",
         "a.skrec:4: unknown input \"noise\"; the file comes from a later Skulk"},
        {"return {}\n", "a.skrec:1: not a recording"},
        {HEAD "file 'a 0\nend\n", "a.skrec:4: the file names contents that no line"},
        {HEAD "contents 'x\nfile 'a 0\nat 0 edit 0 1\nend\n", "a.skrec:6: the edit names"},
        {HEAD "at 5 remove 1\nat 4 remove 1\nend\n", "a.skrec:5: step 4 is out of order"},
        {HEAD "at 10 remove 1\nend\n", "a.skrec:4: step 10"},
        {HEAD "at 5 walk 1 nan,0,0\nend\n", "a.skrec:4: this \"at\" line is damaged"},
        {HEAD "at 5 walk 1 1,0\nend\n", "a.skrec:4: this \"at\" line is damaged"},
        {HEAD "at 5 set 1 'speed ~4,5\nend\n", "a.skrec:4: this \"at\" line is damaged"},
        {HEAD "at 5 go 1 'A%00B\nend\n", "a.skrec:4: this \"at\" line is damaged"},
        {HEAD "contents 'a%4\nend\n", "a.skrec:4: this \"contents\" line is damaged"},
        {HEAD "contents 'a%\x11\x12\nend\n", "a.skrec:4: this \"contents\" line is damaged"},
        {HEAD "seed 1\nseed 2\nend\n", "a.skrec:5: a second \"seed\" line"},
        {HEAD "end\n" HEAD, "a.skrec:5: there is more after"},
        {"skulk recording 1\nscene 'a\nend\n", "a.skrec:3: the recording has no \"steps\" line"},
        {"skulk recording 1\nsteps 36288001\nend\n", "a.skrec:2: a run may last 604800 seconds"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        skulk_error error;
        assert_int_not_equal(parse(cases[i][0], strlen(cases[i][0]), NULL, &error), SKULK_OK);
        assert_contains(error.message, cases[i][1]);
    }
}

static void open_room_that_keeps_tracks(session *play) {
    save_enemy(3);
    const char *path = test_scratch_file(
        "room.lua",
        "local skulk = require 'skulk' return { scripts = '.', keep_tracks = true,\n"
        "level = { floors = { skulk.box(0, 0, 20, 20) }, walls = { skulk.box(9, 6, 11, 14) } },\n"
        "agents = { { at = { 2, 2 }, tag = 'Player' }, { at = { 15, 10 }, behaviour = 'enemy' } } }");
    *play = (session){.listener = {ignore}, .takes_snapshots = true, .snapshots.most_size = 40000};
    assert_int_equal(session_open(play, path, NULL), SKULK_OK);
    if (!skulk_scripts_keeps_tracks(skulk_scene_scripts(play->scene))) {
        session_close(play);
        skip();
    }
}

static void snapshots_and_a_recording_from_the_middle_give_the_moments_that_playing_did(void **state) {
    enum { STEPS = 200 };
    uint64_t hashes[STEPS + 1];
    session play;
    srand48(5);
    open_room_that_keeps_tracks(&play);

    for (uint32_t step = 0; step <= STEPS; step++) {
        hash_at(&play, step);
        if (step % 3 == 0) act_at_random(&play);
        hashes[step] = hash_at(&play, step);
        if (step % 7 == 0) play.snapshots.seconds_since = 1;
    }
    assert_true(play.snapshots.snapshots.count > 5 && play.snapshots.size <= play.snapshots.most_size);

    uint32_t longest_replay = 0;
    for (int jump = 0; jump < 30; jump++) {
        uint32_t step = (uint32_t)lrand48() % STEPS;
        assert_int_equal(session_approach(&play, step, NULL), SKULK_OK);
        if (step - play.step > longest_replay) longest_replay = step - play.step;
        assert_true(hash_at(&play, step) == hashes[step]);
    }
    assert_true(longest_replay < STEPS / 4);

    const char *path = test_scratch_file("rest.skrec", "");
    hash_at(&play, STEPS / 2);
    assert_int_equal(session_save_rest(&play, path, NULL), SKULK_OK);
    session_close(&play);

    play = (session){.listener = {ignore}};
    assert_int_equal(session_open(&play, path, NULL), SKULK_OK);
    assert_int_equal(play.step, STEPS / 2);
    for (uint32_t step = STEPS / 2; step <= STEPS; step++) assert_true(hash_at(&play, step) == hashes[step]);
    session_close(&play);
}

/// Plays as the sandbox does in a scene whose snapshots are slow. Gives whether a shadow has been set to
/// work.
static bool play_with_shadow(session *play, uint32_t step) {
    play->keeps_frames = true;
    play->snapshots.seconds_to_take = 1;
    play->snapshots.seconds_since = step % 5 == 0;
    if (step % 10 == 0)
        while (shadow_collect(play)) system_sleep(0.0002);

    hash_at(play, step);
    play->keeps_frames = false;
    return play->shadow != NULL;
}

static void assert_snapshots_give(session *play, const uint64_t *hashes) {
    while (shadow_collect(play)) system_sleep(0.0002);
    const snapshot_list *list = &play->snapshots;
    assert_true(list->snapshots.count > 5);

    for (uint32_t i = list->snapshots.count; i-- > 0;) {
        uint32_t step = list->snapshots.items[i].step;
        assert_int_equal(session_approach(play, step, NULL), SKULK_OK);
        assert_true(hash_at(play, step) == hashes[step]);
    }
}

static void snapshots_from_another_thread_give_the_moments_that_playing_did(void **state) {
    enum { STEPS = 150 };
    if (system_core_count() < 2) skip();
    uint64_t hashes[STEPS + 1];
    session play;
    srand48(8);
    open_room_that_keeps_tracks(&play);
    play.snapshots.most_size = 0;
    hashes[0] = hash_at(&play, 0);
    hash_at(&play, 1);

    // Twice it goes back, and takes another course while the shadow is at work.
    bool has_had_shadow = false;
    for (uint32_t step = 1, turns = 0; step <= STEPS; step++) {
        has_had_shadow |= play_with_shadow(&play, step);
        if (step == 60 + 40 * turns && turns++ < 2) {
            step -= 17;
            assert_int_equal(session_approach(&play, step, NULL), SKULK_OK);
            hash_at(&play, step);
            input knock = {.kind = INPUT_TELEPORT, .subject = 1, .at = {3 + turns, 3, 0}};
            assert_int_equal(session_input(&play, knock, NULL), SKULK_OK);
        }
        if (step % 3 == 0) act_at_random(&play);
        hashes[step] = hash_at(&play, step);
    }
    assert_true(has_had_shadow);
    assert_snapshots_give(&play, hashes);
    session_close(&play);
}

static void snapshots_from_another_thread_do_so_in_a_games_recording_too(void **state) {
    enum { STEPS = 100 };
    if (system_core_count() < 2) skip();
    session play;
    open_room_that_keeps_tracks(&play);
    assert_int_equal(skulk_world_record(play.world, NULL), SKULK_OK);

    uint64_t hashes[STEPS + 1];
    for (uint32_t step = 0; step <= STEPS; step++) hashes[step] = hash_at(&play, step);
    skulk_bytes file;
    assert_int_equal(skulk_world_recording(play.world, &file), SKULK_OK);
    session_close(&play);

    play = (session){.listener = {ignore}, .takes_snapshots = true};
    assert_int_equal(session_open_recording(&play, "game.skrec", file, NULL), SKULK_OK);
    for (uint32_t step = 1; step <= STEPS; step++) play_with_shadow(&play, step);
    assert_non_null(play.shadow);
    assert_snapshots_give(&play, hashes);
    session_close(&play);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_run_of_inputs_and_edits_replays_to_the_same_hashes_also_from_a_file),
        cmocka_unit_test(snapshots_and_a_recording_from_the_middle_give_the_moments_that_playing_did),
        cmocka_unit_test(snapshots_from_another_thread_give_the_moments_that_playing_did),
        cmocka_unit_test(snapshots_from_another_thread_do_so_in_a_games_recording_too),
        cmocka_unit_test(on_a_full_disk_the_old_recording_stays_and_nothing_is_left_behind),
        cmocka_unit_test(every_record_and_input_of_version_1_still_does_what_it_did),
        cmocka_unit_test(actions_that_are_cancelled_are_not_kept_until_they_would_have_ended),
        cmocka_unit_test(a_recording_reads_the_same_with_a_bom_crlf_and_comments_and_never_when_cut_off),
        cmocka_unit_test(a_damaged_or_newer_recording_is_refused_with_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
