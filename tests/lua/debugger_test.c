// skulk/debugger.h: a debugger never changes a run, whatever its client does. tests/dap has the client's
// view.
#include "support/test.h"

#include <skulk/debugger.h>
#include <skulk/skulk.h>

#include <stdio.h>
#include <stdlib.h>

// It uses up a small budget, so an instruction that is counted wrongly changes who thinks in which step.
static const char WORKER[] =
    "local skulk = require 'skulk'\n"
    "local toil = require 'toil'\n"
    "local function work(self)\n"
    "  local count = coroutine.wrap(function()\n"
    "    while true do\n"
    "      coroutine.yield(toil(90))\n"
    "    end\n"
    "  end)\n"
    "  for round = 1, 9 do\n"
    "    self.sum = toil(math.random(400)) + count()\n"
    "    self.name, self.time = tostring({}), self.world.time\n"
    "    pcall(function() toil(nil) end)\n"
    "    skulk.race(function() self:wander(3) end, function() skulk.wait(0.05) end)\n"
    "  end\n"
    "  while self.id == 4 do toil(7) end\n"
    "  return 'Work'\n"
    "end\n"
    "return skulk.behaviour {\n"
    "  params = { bag = { 1, 2 } }, start = 'Work',\n"
    "  senses = { friend = { tags = 'Worker', sight = 9, fill = 1, fade = 2 } },\n"
    "  states = { Work = { run = work, enter = function() toil(50) end } },\n"
    "}\n";
static const char TOIL[] = "return function(count)\n"
                           "  local sum = 0\n"
                           "  for i = 1, count do\n"
                           "    sum = sum + math.abs(i)\n"
                           "  end\n"
                           "  return sum\n"
                           "end\n";
enum { WORKER_LINES = 21, TOIL_LINES = 7, WORKERS = 6, STEPS = 70 };

// Every method that an expression may call, and each thing that reading could leave a trace in.
static const char *const LOOKS[] = {
    "self.bag, self.position, math.random(), tostring({}), print(1)",
    "self:recall 'friend', self:heard(), self:occupants 'seat', self:place_in_queue(self, 'seat')",
    "self:can_see(world:agent(1)), self:distance(world:agent(2)), world:find 'Worker', world:positions()",
    "world:within({5, 5}, 9), world:raycast({1, 1}, {40, 9})",
    "world:sweep({1, 1}, {40, 9}, 0.3), world:area_at {2, 2}, world:obstacle(1), world:bounds()",
};

typedef struct client {
    skulk_debugger *debugger;
    uint64_t random;
    char last_response[4096];
    int stops, answered_looks;
    int stopped_thread;
    int most_stops; ///< After these, it leaves.
} client;

static uint32_t draw(client *client, uint32_t count) {
    client->random = client->random * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(client->random >> 33) % count;
}

static void receive_message(void *user, const char *json, size_t length) {
    client *client = user;
    assert_int_equal(strlen(json), length);
    if (strstr(json, "\"type\":\"response\""))
        snprintf(client->last_response, sizeof client->last_response, "%s", json);

    const char *thread = strstr(json, "\"threadId\":");
    if (thread && strstr(json, "\"stopped\""))
        client->stopped_thread = atoi(thread + strlen("\"threadId\":"));
}

// Gives whether the request has succeeded. In `format`, a backquote stands for a double quote.
static bool ask(client *client, const char *command, const char *format, ...) {
    char arguments[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(arguments, sizeof arguments, format, values);
    va_end(values);
    for (char *at = arguments; (at = strchr(at, '`'));) *at = '"';

    char request[2048];
    snprintf(request, sizeof request, "{\"seq\":1,\"command\":\"%s\",\"arguments\":{%s}}", command,
             arguments);
    client->last_response[0] = '\0';
    assert_int_equal(skulk_debugger_receive(client->debugger, request, strlen(request)), SKULK_OK);
    return strstr(client->last_response, "\"success\":true") != NULL;
}

static int number_in_response(const client *client, const char *key) {
    const char *at = strstr(client->last_response, key);
    return at ? atoi(at + strlen(key)) : 0;
}

static void move_breakpoint(client *client) {
    static const char *const extras[] = {"", ",`condition`:`self.bag[1] == math.random(9)`",
                                         ",`logMessage`:`{self.position}`,`hitCondition`:`% 50`"};
    bool is_in_module = draw(client, 2);
    ask(client, "setBreakpoints", "`source`:{`path`:`%s`},`breakpoints`:[{`line`:%d%s}]",
        test_scratch(is_in_module ? "toil.lua" : "worker.lua"),
        1 + draw(client, is_in_module ? TOIL_LINES : WORKER_LINES), extras[draw(client, 3)]);
}

// Looks round, changes a breakpoint, and goes on in some way.
static bool act_at_random(void *user) {
    static const char *const ways[] = {"continue", "continue", "next", "stepIn", "stepOut"};
    client *client = user;
    if (++client->stops > client->most_stops) return false;

    ask(client, "threads", "");
    ask(client, "stackTrace", "`threadId`:%d", 1 + draw(client, WORKERS));
    int frame = number_in_response(client, "\"id\":");
    client->answered_looks += ask(client, "evaluate", "`frameId`:%d,`context`:`repl`,`expression`:`%s`",
                                  frame, LOOKS[client->stops % 5]);

    ask(client, "scopes", "`frameId`:%d", frame);
    int first_scope = number_in_response(client, "\"variablesReference\":");
    for (int i = 0; i < 3; i++) ask(client, "variables", "`variablesReference`:%d", first_scope + i);

    move_breakpoint(client);
    ask(client, ways[draw(client, 5)], "`threadId`:%d", client->stopped_thread);
    return true;
}

static skulk_status open_client(client *client, skulk_allocator allocator) {
    skulk_debugger_options options;
    skulk_debugger_options_init(&options);
    options.allocator = allocator;
    options.send = receive_message;
    options.wait = act_at_random;
    options.user = client;
    return skulk_debugger_create(&options, &client->debugger, NULL);
}

static skulk_status start_session(client *client, skulk_world *world) {
    skulk_status status = skulk_debugger_watch(client->debugger, world, false, NULL);
    ask(client, "initialize", "");
    ask(client, "setExceptionBreakpoints", "`filters`:[`fault`]");
    ask(client, "setFunctionBreakpoints", "`breakpoints`:[{`name`:`*`}]");
    move_breakpoint(client);
    ask(client, "configurationDone", "");
    ask(client, "pause", "`threadId`:1");
    return status;
}

static skulk_scene *open_scene(skulk_allocator allocator) {
    test_scratch_file("worker.lua", WORKER);
    test_scratch_file("toil.lua", TOIL);
    const char *path = test_scratch_file(
        "scene.lua",
        "local agents = {}\n"
        "for i = 1, 6 do agents[i] = { at = { 2 * i, 5 }, behaviour = 'worker', tag = 'Worker' } end\n"
        "return { edition = 2, scripts = '.', agent_budget = 9000, step_budget = 3000, agents = agents,\n"
        "  level = { floors = { require 'skulk'.box(0, 0, 30, 20) } } }\n");

    skulk_scene_options options;
    skulk_scene_options_init(&options);
    options.allocator = allocator;
    options.watch = 0;
    skulk_scene *scene;
    skulk_error error;
    if (skulk_scene_open(path, &options, &scene, &error) != SKULK_OK) test_fail("%s", error.message);
    return scene;
}

static uint64_t step_and_hash(skulk_world *world) {
    uint64_t hash;
    assert_int_equal(skulk_world_step(world, 1.0 / 30), SKULK_OK);
    assert_int_equal(skulk_world_hash(world, &hash), SKULK_OK);
    return hash;
}

static int effort(void) {
    const char *text = getenv("SKULK_TEST_EFFORT");
    return text && atoi(text) > 0 ? atoi(text) : 1;
}

static void a_client_that_comes_steps_looks_and_leaves_changes_no_hash(void **state) {
    (void)state;
    uint64_t expected[STEPS];
    skulk_scene *plain = open_scene((skulk_allocator){0});
    for (int step = 0; step < STEPS; step++) expected[step] = step_and_hash(skulk_scene_world(plain));

    skulk_value fault;
    skulk_agent runaway;
    assert_int_equal(skulk_world_agent(skulk_scene_world(plain), 4, &runaway), SKULK_OK);
    skulk_agent_get(skulk_scene_world(plain), runaway, "fault", &fault);
    assert_int_equal(fault.kind, SKULK_STRING);
    skulk_scene_close(plain);

    for (int seed = 0; seed < 4 * effort(); seed++) {
        client client = {.random = (uint64_t)seed, .most_stops = 100};
        skulk_scene *scene = open_scene((skulk_allocator){0});
        assert_int_equal(open_client(&client, (skulk_allocator){0}), SKULK_OK);

        // On the system's Lua, a track that is older than the debugger loses a part of its count.
#ifdef SKULK_OWN_LUA
        int arrival = seed % 4 * STEPS / 5;
#else
        int arrival = 0;
#endif
        for (int step = 0; step < STEPS; step++) {
            if (step == arrival) assert_int_equal(start_session(&client, skulk_scene_world(scene)), SKULK_OK);
            if (step > arrival) ask(&client, "pause", "");
            if (step_and_hash(skulk_scene_world(scene)) != expected[step])
                test_fail("seed %d, step %d", seed, step);
        }

        assert_true(client.stops > 20 && client.answered_looks >= client.stops - 1);
        skulk_debugger_destroy(client.debugger);
        skulk_scene_close(scene);
    }
}

static void a_world_has_one_debugger_and_either_may_end_first(void **state) {
    (void)state;
    client first = {.most_stops = 5};
    client second = {.most_stops = 5};
    skulk_scene *scene = open_scene((skulk_allocator){0});
    skulk_world *world = skulk_scene_world(scene);
    assert_int_equal(open_client(&first, (skulk_allocator){0}), SKULK_OK);
    assert_int_equal(open_client(&second, (skulk_allocator){0}), SKULK_OK);

    assert_int_equal(start_session(&first, world), SKULK_OK);
    assert_int_equal(skulk_debugger_watch(second.debugger, world, false, NULL), SKULK_BUSY);
    step_and_hash(world);
    skulk_debugger_destroy(first.debugger);
    step_and_hash(world);

    assert_int_equal(start_session(&second, world), SKULK_OK);
    step_and_hash(world);
    assert_true(first.stops > 0 && second.stops > 0);
    skulk_scene_close(scene);

    assert_false(ask(&second, "evaluate", "`expression`:`1`"));
    assert_contains(second.last_response, "no world");
    skulk_debugger_destroy(second.debugger);
}

static void count_call(skulk_host_call *call) { ++*(int *)call->user; }

static void only_a_statement_calls_the_host_or_changes_the_level(void **state) {
    (void)state;
    int calls = 0;
    client client = {0};
    skulk_scene *scene = open_scene((skulk_allocator){0});
    assert_int_equal(open_client(&client, (skulk_allocator){0}), SKULK_OK);
    assert_int_equal(skulk_debugger_watch(client.debugger, skulk_scene_world(scene), false, NULL), SKULK_OK);
    skulk_scripts_add_function(skulk_scene_scripts(scene), "count", count_call, &calls);

    const char *request = "`context`:`repl`,`expression`:`%s`";
    assert_true(ask(&client, "evaluate", request,
                    "local first = world:agent(1); first.crate = world:add_obstacle(skulk.box(1, 1, 2, 2))"));

    const char *const changes[] = {"skulk.host.count()", "world:agent(1).crate:remove()", "require 'other'"};
    for (int i = 0; i < 3; i++) {
        assert_false(ask(&client, "evaluate", request, changes[i]));
        assert_contains(client.last_response, "could change the run");
    }
    assert_int_equal(calls, 0);
    assert_true(ask(&client, "evaluate", request, "do skulk.host.count() end"));
    assert_int_equal(calls, 1);

    skulk_debugger_destroy(client.debugger);
    skulk_scene_close(scene);
}

static bool send_rubbish(void *user) {
    static const char *const commands[] = {"setBreakpoints", "setFunctionBreakpoints",
                                           "stackTrace",     "scopes",
                                           "variables",      "setVariable",
                                           "evaluate",       "source",
                                           "exceptionInfo",  "stepBack",
                                           "attach",         "pause"};
    static const char *const keys[] = {
        "threadId", "frameId",     "variablesReference", "expression", "name",  "value",
        "source",   "breakpoints", "sourceReference",    "startFrame", "levels"};
    static const char *const values[] = {"1",
                                         "-1",
                                         "1e300",
                                         "2147483647",
                                         "0.5",
                                         "null",
                                         "``",
                                         "`self`",
                                         "`\xff(`",
                                         "{`path`:`toil.lua`}",
                                         "[[]]",
                                         "`error{}`",
                                         "[{`line`:2147483647},{`line`:3,`hitCondition`:`% 0`},7]"};
    client *client = user;

    for (int i = 0; i < 1500; i++) {
        ask(client, commands[draw(client, 12)], "`%s`:%s,`%s`:%s", keys[draw(client, 11)],
            values[draw(client, 13)], keys[draw(client, 11)], values[draw(client, 13)]);
        assert_contains(client->last_response, "\"success\":");
    }
    assert_int_equal(skulk_debugger_receive(client->debugger, "[1", 2), SKULK_BAD_DATA);
    assert_int_equal(skulk_debugger_receive(client->debugger, "{\"command\":3}", 13), SKULK_BAD_DATA);

    assert_true(ask(client, "evaluate", "`expression`:`sum`"));
    assert_contains(client->last_response, "\"result\":\"1275\"");
    client->stops++;
    return false;
}

static void every_wrong_request_gets_an_answer_and_does_no_harm(void **state) {
    (void)state;
    client client = {0};
    skulk_debugger_options options;
    skulk_debugger_options_init(&options);
    options.send = receive_message;
    options.user = &client;
    assert_int_equal(skulk_debugger_create(&options, &client.debugger, NULL), SKULK_INVALID);
    options.wait = send_rubbish;
    assert_int_equal(skulk_debugger_create(&options, &client.debugger, NULL), SKULK_OK);

    skulk_scene *scene = open_scene((skulk_allocator){0});
    assert_int_equal(skulk_debugger_watch(client.debugger, skulk_scene_world(scene), false, NULL), SKULK_OK);
    ask(&client, "setBreakpoints", "`source`:{`path`:`%s`},`breakpoints`:[{`line`:6}]",
        test_scratch("toil.lua"));
    ask(&client, "configurationDone", "");
    step_and_hash(skulk_scene_world(scene));

    assert_int_equal(client.stops, 1);
    assert_int_equal(skulk_debugger_get_phase(client.debugger), SKULK_DEBUGGER_ENDED);
    skulk_debugger_destroy(client.debugger);
    skulk_scene_close(scene);
}

static void any_allocation_can_fail_and_nothing_leaks(void **state) {
    (void)state;
    bool has_failed = true;
    bool is_thorough = getenv("SKULK_TEST_THOROUGH");
    for (long skipped = 0; has_failed; skipped += is_thorough ? 1 : 1 + skipped / (4 * effort())) {
        test_heap heap = {0};
        client client = {.most_stops = 4};
        skulk_scene *scene = open_scene(test_heap_allocator(&heap));
        heap.fail_at = heap.requests + 1 + skipped;

        if (open_client(&client, test_heap_allocator(&heap)) == SKULK_OK)
            start_session(&client, skulk_scene_world(scene));
        skulk_world_step(skulk_scene_world(scene), 0.05);
        has_failed = heap.requests >= heap.fail_at;

        skulk_debugger_destroy(client.debugger);
        skulk_scene_close(scene);
        assert_int_equal(heap.blocks, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_client_that_comes_steps_looks_and_leaves_changes_no_hash),
        cmocka_unit_test(a_world_has_one_debugger_and_either_may_end_first),
        cmocka_unit_test(only_a_statement_calls_the_host_or_changes_the_level),
        cmocka_unit_test(every_wrong_request_gets_an_answer_and_does_no_harm),
        cmocka_unit_test(any_allocation_can_fail_and_nothing_leaks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
