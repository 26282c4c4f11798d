// What together_test.lua does, with a debugger attached and a recording under way. A world is rolled back,
// patched and edited in seeded random play, and must stay the same as a twin that plays straight through.
#include "support/test.h"

#include <skulk/debugger.h>
#include <skulk/skulk.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { STEPS = 120, STEPS_PER_PATCH = 35, LONGEST_ROLLBACK = 8, GUARDS = 4, LONGEST_TEXT = 8192 };

// A patch adds blank lines at the first %s, and changes a number. The breakpoint is on the line that emits
// "lap", so the twin's events say where the debugger must stop, and what it must find in the local `laps`.
static const char GUARD[] = "local skulk = require 'skulk'\n"
                            "local stroll = require 'stroll'\n"
                            "%slocal function patrol(self)\n"
                            "  local laps = 100 * self.id\n"
                            "  while true do\n"
                            "    stroll(self, 0.1%d * math.random())\n"
                            "    laps = laps + 1\n"
                            "    self:emit('lap', laps)\n"
                            "    local seen = self:recall 'intruder'\n"
                            "    self.awareness = seen and seen.awareness or 0\n"
                            "  end\n"
                            "end\n"
                            "return skulk.behaviour {\n"
                            "  senses = { intruder = { tags = 'Player', sight = 12, fill = 1, fade = 2 } },\n"
                            "  start = 'Patrol', states = { Patrol = patrol },\n"
                            "}\n";
enum { UNPATCHED_LAP_LINE = 8 };

// A track that waits in a race has frames that take `...`, which a load must rebuild for a return hook too.
static const char STROLL[] = "local skulk = require 'skulk'\n"
                             "return function(self, seconds)\n"
                             "  skulk.race(function() self:wander(6) end, function() skulk.wait(0.1) end)\n"
                             "  skulk.wait(seconds)\n"
                             "end\n";

static const char SCENE[] = "local skulk = require 'skulk'\n"
                            "local agents, rows = {}, {}\n"
                            "for y = 1, 14 do rows[y] = ('.'):rep(20) end\n"
                            "for i = 1, 4 do agents[i] = { at = { 4 * i, 5 }, behaviour = 'guard' } end\n"
                            "agents[5] = { at = { 10, 9 }, tag = 'Player' }\n"
                            "return { edition = 2, scripts = '.', agents = agents,\n"
                            "  level = { grid = rows, walls = { skulk.box(6, 6, 7, 9) } } }\n";

static uint32_t draw(uint64_t *random, uint32_t count) {
    *random = *random * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*random >> 33) % count;
}

#define append(text, ...) snprintf((text) + strlen(text), sizeof(text) - strlen(text), __VA_ARGS__)

// The host

/// All that the host sees of one step.
typedef struct outcome {
    uint64_t hash;
    char events[LONGEST_TEXT];
    char laps[LONGEST_TEXT]; ///< A line for each "lap": its agent and its number.
} outcome;

static void write_scripts(int patch) {
    char text[sizeof GUARD + STEPS];
    char blank_lines[STEPS] = "";
    memset(blank_lines, '\n', (size_t)patch);
    snprintf(text, sizeof text, GUARD, blank_lines, patch);
    test_scratch_file("guard.lua", text);
    test_scratch_file("stroll.lua", STROLL);
}

static skulk_scene *open_scene(uint64_t seed) {
    skulk_scene_options options;
    skulk_scene_options_init(&options);
    options.has_seed = true;
    options.seed = seed;
    options.watch = 0;

    skulk_scene *scene;
    skulk_error error;
    if (skulk_scene_open(test_scratch_file("scene.lua", SCENE), &options, &scene, &error) != SKULK_OK)
        test_fail("%s", error.message);
    return scene;
}

/// Changes the level in about one step of four. `random` is a copy, so a step that is played again does the
/// same.
static void change_level(skulk_world *world, uint64_t random) {
    double x = draw(&random, 17);
    double y = draw(&random, 11);
    const skulk_vec corners[] = {{x, y, 0}, {x + 3, y, 0}, {x + 3, y + 1, 0}, {x, y + 1, 0}};
    skulk_shape box = {corners, 4};

    skulk_edit edit;
    skulk_status status = SKULK_OK;
    switch (draw(&random, 20)) {
    case 0: status = skulk_world_add_floor(world, box, NULL); break;
    case 1: status = skulk_world_add_pit(world, box, NULL); break;
    case 2: status = skulk_world_add_area(world, "mud", box, 3, NULL); break;
    case 3: status = skulk_obstacle_add_with(world, box, NULL, NULL); break;
    case 4:
        if (skulk_world_edit(world, 1 + draw(&random, 8), &edit) == SKULK_OK)
            status = skulk_edit_remove(world, edit);
        break;
    default: break;
    }
    if (status != SKULK_OK && status != SKULK_GONE) test_fail("%s", skulk_world_error(world));
}

static void take_outcome(skulk_world *world, outcome *out) {
    out->events[0] = out->laps[0] = '\0';
    for (const skulk_event *event; (event = skulk_world_next_event(world));) {
        if (event->kind == SKULK_EVENT_ERROR) test_fail("%s", event->message);
        append(out->events, "%s #%" PRIu64 " at %a, %a: %s\n", skulk_event_kind_name(event->kind),
               event->agent.serial, event->position.x, event->position.y,
               event->message ? event->message : "");
        if (event->kind == SKULK_EVENT_EMIT)
            append(out->laps, "#%" PRIu64 " %.0f\n", event->agent.serial, skulk_value_number(event->data, 0));
    }
    assert_int_equal(skulk_world_hash(world, &out->hash), SKULK_OK);
}

static void play_step(skulk_world *world, uint64_t dice, outcome *out) {
    change_level(world, dice);
    assert_int_equal(skulk_world_step(world, 1.0 / 30), SKULK_OK);
    take_outcome(world, out);
}

// The debugger's client

typedef struct client {
    skulk_debugger *debugger;
    uint64_t random;
    char response[LONGEST_TEXT];
    int stopped_thread;
    bool is_at_breakpoint;
    bool is_stepping; ///< It follows one agent to its next line, and the others pass their breakpoints.

    // Since the world's step began.
    bool has_stepped;
    char laps[LONGEST_TEXT]; ///< As in an outcome, but read from the stack at each breakpoint.
} client;

/// The number that follows `key` in `json`, which must hold that.
static int number_after(const char *json, const char *key) {
    assert_contains(json, key);
    return atoi(strstr(json, key) + strlen(key));
}

static void receive_message(void *user, const char *json, size_t length) {
    client *client = user;
    if (strstr(json, "\"type\":\"response\"")) {
        assert_true(length < sizeof client->response);
        memcpy(client->response, json, length + 1);
    } else if (strstr(json, "\"event\":\"stopped\"")) {
        client->stopped_thread = number_after(json, "\"threadId\":");
        client->is_at_breakpoint = strstr(json, "\"reason\":\"breakpoint\"") != NULL;
    }
}

/// Gives the response to a request, which must succeed. In `format`, a backquote stands for a double quote.
static const char *ask(client *client, const char *command, const char *format, ...) {
    char arguments[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(arguments, sizeof arguments, format, values);
    va_end(values);
    for (char *at = arguments; (at = strchr(at, '`'));) *at = '"';

    char request[2048];
    snprintf(request, sizeof request, "{\"seq\":1,\"command\":\"%s\",\"arguments\":{%s}}", command,
             arguments);
    client->response[0] = '\0';
    assert_int_equal(skulk_debugger_receive(client->debugger, request, strlen(request)), SKULK_OK);
    assert_contains(client->response, "\"success\":true");
    return client->response;
}

/// Gives the variables of the first scope of a thread's innermost frame.
static const char *inspect_thread(client *client, int thread) {
    int frame = number_after(ask(client, "stackTrace", "`threadId`:%d", thread), "\"id\":");
    ask(client, "evaluate", "`frameId`:%d,`expression`:`%s`", frame,
        "math.random(), self:recall 'intruder', self:queue_for 'seat', world:edit(1), world:cell(2, 3)");
    int scope = number_after(ask(client, "scopes", "`frameId`:%d", frame), "\"variablesReference\":");
    return ask(client, "variables", "`variablesReference`:%d", scope);
}

/// The value in the variable of this name. Its members may come in any order.
static int value_of(const char *variables, const char *name_member) {
    assert_contains(variables, name_member);
    const char *variable = strstr(variables, name_member);
    while (*variable != '{') variable--;
    return number_after(variable, "\"value\":\"");
}

static bool inspect_and_go_on(void *user) {
    static const char *const steps[] = {"next", "stepIn", "stepOut"};
    client *client = user;

    inspect_thread(client, 1 + (int)draw(&client->random, GUARDS));
    const char *locals = inspect_thread(client, client->stopped_thread);
    if (client->is_at_breakpoint)
        append(client->laps, "#%d %d\n", client->stopped_thread, value_of(locals, "\"name\":\"laps\""));

    // Steps come in runs, so that some reach a wait, and are still under way at a load.
    uint32_t percent_that_step = client->is_at_breakpoint ? 8 : 75;
    client->is_stepping = draw(&client->random, 100) < percent_that_step;
    client->has_stepped |= client->is_stepping;
    ask(client, client->is_stepping ? steps[draw(&client->random, 3)] : "continue", "`threadId`:%d",
        client->stopped_thread);
    return true;
}

static void set_breakpoint(client *client, int patch) {
    ask(client, "setBreakpoints", "`source`:{`path`:`%s`},`breakpoints`:[{`line`:%d}]",
        test_scratch("guard.lua"), UNPATCHED_LAP_LINE + patch);
}

static void attach(client *client, skulk_world *world) {
    skulk_debugger_options options;
    skulk_debugger_options_init(&options);
    options.send = receive_message;
    options.wait = inspect_and_go_on;
    options.user = client;
    assert_int_equal(skulk_debugger_create(&options, &client->debugger, NULL), SKULK_OK);
    assert_int_equal(skulk_debugger_watch(client->debugger, world, false, NULL), SKULK_OK);

    ask(client, "initialize", "");
    ask(client, "attach", "");
    set_breakpoint(client, 0);
    ask(client, "configurationDone", "");
}

// The two worlds together

typedef struct match {
    uint64_t seed;
    skulk_scene *twin, *debugged;
    client client;

    // By step, from the twin.
    uint64_t dice[STEPS];
    skulk_bytes saves[STEPS];
    outcome outcomes[STEPS];

    /// After each step of the debugged world, in the order in which it played them.
    uint64_t played_hashes[STEPS * (LONGEST_ROLLBACK + 1)];
    uint32_t played_count;

    int hits_just_after_load, loads_while_stepping;
} match;

static void play_debugged_step(match *match, int step, bool follows_load) {
    client *client = &match->client;
    client->has_stepped = client->is_stepping;
    client->laps[0] = '\0';

    outcome found;
    const outcome *wanted = &match->outcomes[step];
    play_step(skulk_scene_world(match->debugged), match->dice[step], &found);
    if (found.hash != wanted->hash)
        test_fail("seed %" PRIu64 ": step %d has another hash", match->seed, step);
    assert_string_equal(found.events, wanted->events);
    assert_string_equal(found.laps, wanted->laps);
    match->played_hashes[match->played_count++] = found.hash;

    if (client->has_stepped) return;
    assert_string_equal(client->laps, wanted->laps);
    match->hits_just_after_load += follows_load && client->laps[0] != '\0';
}

static void apply_patch(match *match, int patch) {
    write_scripts(patch);
    assert_int_equal(skulk_scripts_reload(skulk_scene_scripts(match->twin)), SKULK_OK);
    assert_int_equal(skulk_scripts_reload(skulk_scene_scripts(match->debugged)), SKULK_OK);
    set_breakpoint(&match->client, patch);
}

static void play_match(match *match) {
    skulk_world *twin = skulk_scene_world(match->twin);
    skulk_world *debugged = skulk_scene_world(match->debugged);
    uint64_t random = match->seed;

    for (int step = 0; step < STEPS; step++) {
        int steps_since_patch = step % STEPS_PER_PATCH;
        if (step > 0 && steps_since_patch == 0) apply_patch(match, step / STEPS_PER_PATCH);

        match->dice[step] = draw(&random, UINT32_MAX);
        assert_int_equal(skulk_world_save(twin, &match->saves[step]), SKULK_OK);
        play_step(twin, match->dice[step], &match->outcomes[step]);

        // A patch is no part of a save, so no rollback goes past one.
        bool rolls_back = draw(&random, 4) == 0;
        int length = rolls_back ? (int)draw(&random, LONGEST_ROLLBACK + 1) : 0;
        int first = step - (length < steps_since_patch ? length : steps_since_patch);
        if (rolls_back) {
            const skulk_bytes *save = &match->saves[first];
            assert_int_equal(skulk_world_load(debugged, save->data, save->size), SKULK_OK);
            match->loads_while_stepping += match->client.is_stepping;
        }
        for (int again = first; again <= step; again++)
            play_debugged_step(match, again, rolls_back && again == first);
    }
}

static void check_recording(const match *match) {
    skulk_bytes file;
    skulk_world *debugged = skulk_scene_world(match->debugged);
    if (skulk_world_recording(debugged, &file) != SKULK_OK) test_fail("%s", skulk_world_error(debugged));

    skulk_replay_options options;
    skulk_replay_options_init(&options);
    options.restore_engine = skulk_scripts_restore;
    skulk_replay *replay;
    skulk_error error;
    if (skulk_replay_open(file.data, file.size, &options, &replay, &error) != SKULK_OK)
        test_fail("%s", error.message);

    skulk_replay_view view;
    skulk_replay_view_init(&view);
    for (uint32_t step = 0; step < match->played_count; step++) {
        if (skulk_replay_step(replay, &error) != SKULK_OK) test_fail("%s", error.message);
        assert_int_equal(skulk_replay_read(replay, &view), SKULK_OK);

        outcome found;
        take_outcome(view.world, &found);
        assert_int_equal(found.hash, match->played_hashes[step]);
    }
    assert_true(view.is_over);

    skulk_replay_close(replay);
    skulk_bytes_free(&file);
}

static bool can_keep_tracks(void) {
    write_scripts(0);
    skulk_scene *scene = open_scene(0);
    bool keeps_tracks = skulk_scripts_keeps_tracks(skulk_scene_scripts(scene));
    skulk_scene_close(scene);
    return keeps_tracks;
}

static void breakpoints_hit_through_rollbacks_and_patches_and_change_no_run_or_recording(void **state) {
    (void)state;
    if (!can_keep_tracks()) skip();

    int loads_while_stepping = 0;
    for (uint64_t seed = 1; seed <= test_seed_count(3); seed++) {
        write_scripts(0);
        match *match = calloc(1, sizeof *match);
        assert_non_null(match);
        match->seed = match->client.random = seed;
        match->twin = open_scene(seed);
        match->debugged = open_scene(seed);
        assert_int_equal(skulk_world_record(skulk_scene_world(match->debugged), NULL), SKULK_OK);
        attach(&match->client, skulk_scene_world(match->debugged));

        play_match(match);
        check_recording(match);
        assert_true(match->hits_just_after_load > 0);
        loads_while_stepping += match->loads_while_stepping;

        skulk_debugger_destroy(match->client.debugger);
        skulk_scene_close(match->debugged);
        skulk_scene_close(match->twin);
        for (int step = 0; step < STEPS; step++) skulk_bytes_free(&match->saves[step]);
        free(match);
    }
    assert_true(loads_while_stepping > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(breakpoints_hit_through_rollbacks_and_patches_and_change_no_run_or_recording),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
