// A debugger and a game in one process, over a port that the test opens. What the debugger is shown is held
// against what the game's world says of itself.
#include "support/test.h"

#include "base/random.h"
#include "cli/lens.h"
#include "cli/remote.h"
#include "debug/server.h"
#include "platform/system.h"
#include "platform/text.h"

#include <stdio.h>

#define assert_ok(call) assert_int_equal((call), SKULK_OK)
#define STEP (1.0 / 60)
#define PATIENCE_SECONDS 20.0

typedef struct game {
    skulk_scene *scene;
    skulk_world *world;
    game_address address;
    text_buffer events; // Those that the host has taken.
} game;

typedef struct debugger {
    remote remote;
    text_buffer events, complaints;
} debugger;

static void list_event(text_buffer *list, const skulk_event *event) {
    text_format(list, "%d %g %d %s;", event->kind, event->time, (int)event->agent.serial,
                event->to ? event->to : "");
}

static void note_event(void *user, const skulk_event *event) {
    list_event(&((debugger *)user)->events, event);
}
static void note_complaint(void *user, const char *message) {
    text_add(&((debugger *)user)->complaints, message);
}

static game open_game(bool listens, skulk_allocator allocator) {
    game game = {0};
    skulk_scene_options options;
    skulk_scene_options_init(&options);
    options.watch = 0;
    options.allocator = allocator;
    assert_ok(skulk_scene_open("scripts/scenes/squad.lua", &options, &game.scene, NULL));
    game.world = skulk_scene_world(game.scene);
    if (!listens) return game;

    const char *address;
    assert_ok(skulk_world_listen(game.world, NULL, &address));
    assert_ok(game_address_parse(address, &game.address, NULL));
    return game;
}

static game listening_game(void) { return open_game(true, (skulk_allocator){0}); }

static void close_game(game *game) {
    assert_ok(skulk_scene_close(game->scene));
    text_free(&game->events);
}

static void step(game *game) {
    assert_ok(skulk_world_step(game->world, STEP));
    for (const skulk_event *event; (event = skulk_world_next_event(game->world));)
        list_event(&game->events, event);
}

static uint64_t hash_of(const game *game) {
    uint64_t hash;
    assert_ok(skulk_world_hash(game->world, &hash));
    return hash;
}

// Steps the game until the debugger has its next message.
static skulk_status exchange(game *game, debugger *debugger, skulk_error *error) {
    remote *remote = &debugger->remote;
    remote_request(remote);
    for (double end = system_seconds() + PATIENCE_SECONDS; system_seconds() < end;) {
        step(game);
        skulk_status status = remote_receive(remote, 0.005, error);
        if (status != SKULK_OK || (remote->client.is_admitted && !remote->awaits_reply)) return status;
    }
    test_fail("the game does not reply");
    return SKULK_BUSY;
}

static void attach(game *game, debugger *debugger) {
    *debugger = (struct debugger){
        .remote.listener = {.event = note_event, .complaint = note_complaint, .user = debugger}};
    assert_ok(client_open(&debugger->remote.client, &game->address, NULL));
    while (!debugger->remote.has_level) assert_ok(exchange(game, debugger, NULL));
}

static void leave(debugger *debugger) {
    remote_close(&debugger->remote);
    text_free(&debugger->events);
    text_free(&debugger->complaints);
}

// All that the sandbox reads, as one text.

static void list_line(void *out, const skulk_vec ends[2], const skulk_mark *mark) {
    text_format(out, "%d %s %a %a\n", mark->part, mark->name ? mark->name : "", (float)ends[0].x,
                (float)ends[1].y);
}

static void list_triangle(void *out, const skulk_vec corners[3], const skulk_mark *mark) {
    list_line(out, corners + 1, mark);
}

static void list_field(void *out, const skulk_field_view *field) {
    text_format(out, "%s %d %d %g\n", field->name, field->origin, field->value.kind,
                skulk_value_number(field->value, 0));
}

static void list_verdict(void *out, const skulk_verdict *verdict, bool has_parts) {
    text_format(out, "%s %s %s %d %d\n", verdict->text, verdict->why, verdict->where, verdict->holds,
                has_parts);
}

static void list_state(void *out, const skulk_state_view *state) { text_format(out, "%s\n", state->name); }
static void list_edge(void *out, const skulk_edge_view *edge) { text_format(out, "%s\n", edge->label); }
static void list_range(void *out, const skulk_range_view *range) { text_format(out, "%g\n", range->radius); }
static void list_sense(void *out, const skulk_sense_view *sense) {
    text_format(out, "%g\n", sense->awareness);
}

static void list_shapes(lens lens, uint32_t parts, const skulk_agent *agent, text_buffer *out) {
    skulk_draw_options options;
    skulk_draw_options_init(&options);
    options.parts = parts;
    options.agents = agent;
    options.agent_count = 1;
    options.line = list_line;
    options.triangle = list_triangle;
    options.user = out;
    lens_draw(lens, &options);
}

static void survey(lens lens, text_buffer *out) {
    skulk_agent ids[64];
    size_t count = 0;
    text_cut(out, 0);
    list_shapes(lens, SKULK_PARTS_OF_LEVEL | SKULK_PART_SKETCH | SKULK_PART_TEXT, NULL, out);
    lens_find(lens, ids, COUNT_OF(ids), &count);

    for (size_t i = 0; i < count && i < COUNT_OF(ids); i++) {
        skulk_agent_view agent;
        if (!lens_read(lens, ids[i].serial, &agent) || !agent.behaviour) continue;
        text_format(out, "%s %a %g\n", agent.state, (float)agent.position.x,
                    skulk_value_number(lens_get(lens, agent.id, "speed"), -1));
        lens_fields(lens, agent.id, list_field, out);
        lens_explain(lens, agent.id, list_verdict, out);
        lens_ranges(lens, agent.id, list_range, out);
        lens_senses(lens, agent.id, list_sense, out);
        lens_states(lens, agent.behaviour, list_state, out);
        lens_edges(lens, agent.behaviour, list_edge, out);
        list_shapes(lens, SKULK_PART_PATH | SKULK_PART_BODY, &agent.id, out);
    }
}

// The game must be paused. Its answers come a few at a time.
static void assert_same_view(game *game, debugger *debugger) {
    text_buffer local = {0}, shown = {0};
    survey(lens_on(game->world), &local);
    for (double end = system_seconds() + PATIENCE_SECONDS; system_seconds() < end;) {
        survey((lens){.remote = &debugger->remote}, &shown);
        if (strcmp(text_string(&local), text_string(&shown)) == 0) break;
        assert_ok(exchange(game, debugger, NULL));
    }
    assert_true(local.length > 5000);
    assert_true(strcmp(text_string(&local), text_string(&shown)) == 0);
    text_free(&local);
    text_free(&shown);
}

static skulk_agent agent_numbered(game *game, uint64_t serial) {
    skulk_agent agent;
    assert_ok(skulk_world_agent(game->world, serial, &agent));
    return agent;
}

static void a_debugger_sees_what_the_game_does(void **state) {
    game game = listening_game();
    debugger debugger;
    attach(&game, &debugger);
    for (int i = 0; i < 120; i++) step(&game);
    debugger.remote.pauses = true;
    assert_ok(exchange(&game, &debugger, NULL));
    assert_same_view(&game, &debugger);

    // A new obstacle and a sketch come through too.
    skulk_agent_view agent;
    assert_true(lens_read(lens_on(game.world), 2, &agent));
    skulk_vec at = agent.position;
    const skulk_vec corners[] = {{at.x + 1, at.y, 0}, {at.x + 3, at.y, 0}, {at.x + 3, at.y + 2, 0}};
    skulk_obstacle obstacle;
    assert_ok(skulk_obstacle_add(game.world, (skulk_shape){corners, 3}, &obstacle));
    skulk_sketch sketch = {.size = sizeof sketch, .points = corners, .point_count = 3, .text = "here"};
    assert_ok(skulk_agent_draw(game.world, agent.id, &sketch));
    assert_same_view(&game, &debugger);

    leave(&debugger);
    close_game(&game);
}

static void looking_changes_no_run_and_takes_no_event(void **state) {
    game watched = listening_game();
    debugger debugger;
    text_buffer shown = {0};
    attach(&watched, &debugger);
    debugger.remote.is_timed = true;
    for (int i = 0; i < 200; i++) {
        survey((lens){.remote = &debugger.remote}, &shown);
        for (int unseen = 0; unseen < 3; unseen++) step(&watched);
        assert_ok(exchange(&watched, &debugger, NULL));
    }

    game alone = open_game(false, (skulk_allocator){0});
    while (skulk_world_time(alone.world) < skulk_world_time(watched.world)) step(&alone);
    assert_true(hash_of(&alone) == hash_of(&watched));
    assert_string_equal(text_string(&alone.events), text_string(&watched.events));
    assert_true(debugger.events.length > 100);
    assert_contains(text_string(&alone.events), text_string(&debugger.events));

    text_free(&shown);
    leave(&debugger);
    close_game(&alone);
    close_game(&watched);
}

static void the_game_obeys_and_says_what_it_refuses(void **state) {
    game game = listening_game();
    debugger debugger;
    attach(&game, &debugger);
    debugger.remote.pauses = true;
    remote_command(&debugger.remote, COMMAND_SET, 2, "speed", skulk_number(7.5));
    remote_command(&debugger.remote, COMMAND_SET, 2, "rival", skulk_agent_value((skulk_agent){.serial = 3}));
    remote_command(&debugger.remote, COMMAND_REMOVE, 4, NULL, skulk_nil());
    remote_command(&debugger.remote, COMMAND_GO, 2, "Nowhere", skulk_nil());
    assert_ok(exchange(&game, &debugger, NULL));

    lens own = lens_on(game.world);
    skulk_agent_view removed;
    assert_close(lens_get(own, agent_numbered(&game, 2), "speed").as.number, 7.5, 0);
    assert_int_equal(lens_get(own, agent_numbered(&game, 2), "rival").as.agent.serial, 3);
    assert_false(lens_read(own, 4, &removed));
    assert_contains(text_string(&debugger.complaints), "Nowhere");

    leave(&debugger);
    close_game(&game);
}

static void a_pause_lasts_until_its_debugger_leaves(void **state) {
    game game = listening_game();
    for (int visit = 0; visit < 2; visit++) {
        debugger debugger;
        attach(&game, &debugger);
        debugger.remote.pauses = true;
        assert_ok(exchange(&game, &debugger, NULL));

        double paused_at = skulk_world_time(game.world);
        debugger.remote.owed_steps = 3;
        for (int i = 0; i < 10; i++) assert_ok(exchange(&game, &debugger, NULL));
        assert_close(skulk_world_time(game.world), paused_at + 3 * STEP, 1e-9);
        assert_true(debugger.remote.summary.is_paused);

        leave(&debugger);
        for (int i = 0; i < 1000 && skulk_world_time(game.world) < paused_at + 4.5 * STEP; i++) step(&game);
        assert_true(skulk_world_time(game.world) > paused_at + 4.5 * STEP);
    }
    close_game(&game);
}

static void a_wrong_token_or_version_is_told_so(void **state) {
    game game = listening_game();
    skulk_error error;
    debugger debugger = {0};
    game_address guessed = game.address;
    guessed.token[strlen(guessed.token) - 1] = '\0';
    assert_ok(client_open(&debugger.remote.client, &guessed, NULL));
    assert_int_equal(exchange(&game, &debugger, &error), SKULK_INVALID);
    assert_string_equal(error.message, "the token is not this game's");
    leave(&debugger);

    // The greeting is changed on its way: its version follows the size, the channel and the magic.
    client *client = &debugger.remote.client;
    client_open_relayed(client, game.address.token);
    client->connection.outbox.buffer.bytes.items[5 + PROTOCOL_MAGIC_SIZE] = 9;
    assert_ok(socket_connect(game.address.port, &client->connection.socket, NULL));
    connection_flush(&client->connection);
    assert_int_equal(exchange(&game, &debugger, &error), SKULK_INVALID);
    assert_contains(error.message, "version 1 of the protocol, and this debugger version 9");

    leave(&debugger);
    close_game(&game);
}

static void strangers_get_nothing_and_keep_nobody_out(void **state) {
    game game = listening_game();
    loopback_socket silent[12];
    for (size_t i = 0; i < COUNT_OF(silent); i++)
        assert_ok(socket_connect(game.address.port, &silent[i], NULL));

    // This one goes straight to a request.
    debugger stranger = {0};
    loopback_socket socket;
    assert_ok(socket_connect(game.address.port, &socket, NULL));
    stranger.remote.client = (client){connection_open(NULL, socket, LARGEST_FROM_GAME), .is_admitted = true};
    remote_command(&stranger.remote, COMMAND_REMOVE, 2, NULL, skulk_nil());
    assert_int_equal(exchange(&game, &stranger, NULL), SKULK_GONE);
    assert_true(skulk_agent_exists(game.world, agent_numbered(&game, 2)));

    debugger debugger;
    attach(&game, &debugger);
    for (size_t i = 0; i < COUNT_OF(silent); i++) socket_close(&silent[i]);
    leave(&stranger);
    leave(&debugger);
    close_game(&game);
}

// A transport of the host's own.

static void pass_bytes(game *game, client *client) {
    reader sent = connection_drain(&client->connection);
    const void *reply;
    size_t size;
    if (skulk_world_relay(game->world, sent.at, sent.left, &reply, &size) != SKULK_OK)
        client->connection.is_broken = true;
    connection_feed(&client->connection, reply, size);
}

static void attach_by_relay(game *game, remote *remote) {
    assert_ok(skulk_world_end_relay(game->world));
    *remote = (struct remote){0};
    client_open_relayed(&remote->client, game->address.token);
    for (int i = 0; i < 4; i++) {
        remote_request(remote);
        pass_bytes(game, &remote->client);
        step(game);
        pass_bytes(game, &remote->client);
        assert_ok(remote_receive(remote, 0, NULL));
    }
    assert_true(remote->has_level && remote->ids.count > 0);
}

static void a_debugger_that_never_reads_costs_bounded_memory(void **state) {
    test_heap heap = {0};
    game game = open_game(true, test_heap_allocator(&heap));
    debugger debugger;
    attach(&game, &debugger);

    skulk_agent talker = agent_numbered(&game, 2);
    static char speech[2000];
    memset(speech, 'a', sizeof speech - 1);
    for (int i = 0; i < 1000; i++) assert_ok(skulk_agent_log(game.world, talker, speech));
    double before = skulk_world_time(game.world);
    for (int i = 0; i < 60; i++) step(&game);
    assert_close(skulk_world_time(game.world), before + 1, 1e-9);

    assert_ok(exchange(&game, &debugger, NULL));
    assert_contains(text_string(&debugger.complaints), "events came too fast");
    leave(&debugger);
    close_game(&game);
    assert_int_equal(heap.blocks, 0);
}

static void damaged_requests_harm_no_game(void **state) {
    game game = listening_game();
    random_stream random = {0};
    text_buffer shown = {0};
    int dropped = 0;
    for (int trial = 0; trial < 100; trial++) {
        remote remote;
        attach_by_relay(&game, &remote);
        survey((lens){.remote = &remote}, &shown);
        const skulk_entry entry = {skulk_string("damage"), skulk_integer(0)};
        remote_command(&remote, COMMAND_SEND, 2, "poke", skulk_table(&entry, 1));
        remote_request(&remote);

        byte_queue *request = &remote.client.connection.outbox;
        uint32_t size = request->buffer.bytes.count - request->start;
        request->buffer.bytes.items[request->start + random_bits(&random) % size] ^= (uint8_t)(1 + trial * 2);
        pass_bytes(&game, &remote.client);
        step(&game);
        pass_bytes(&game, &remote.client);
        dropped += remote.client.connection.is_broken;
        remote_close(&remote);
    }
    assert_in_range(dropped, 10, 90);
    text_free(&shown);
    close_game(&game);
}

// The channel for scripts.

typedef struct holder {
    debug_server *server;
    client *client;
    bool is_released;
    int left_count;
} holder;

static void take_script_message(void *user, uint32_t peer, const void *data, size_t size) {
    holder *holder = user;
    holder->is_released = strcmp(data, "go") == 0;
    if (holder->is_released) return;

    assert_true(server_send(holder->server, peer, CHANNEL_SCRIPTS, "held", 4));
    connection_send(&holder->client->connection, CHANNEL_SCRIPTS, "go", 2);
    connection_flush(&holder->client->connection);
    while (!holder->is_released) assert_true(server_wait(holder->server, peer, 1));
}

static void count_leaver(void *user, uint32_t peer) { ((holder *)user)->left_count++; }

static void a_channel_can_hold_the_game_inside_a_step(void **state) {
    game game = listening_game();
    debugger debugger;
    attach(&game, &debugger);
    holder holder = {server_of(game.world), &debugger.remote.client};
    server_set_script_handler(holder.server, (channel_handler){&holder, take_script_message, count_leaver});

    connection_send(&holder.client->connection, CHANNEL_SCRIPTS, "hold", 4);
    connection_flush(&holder.client->connection);
    for (int i = 0; i < 1000 && !holder.is_released; i++) step(&game);

    channel channel;
    reader message;
    assert_ok(client_poll(holder.client, PATIENCE_SECONDS, NULL));
    assert_true(connection_peek(&holder.client->connection, &channel, &message));
    assert_memory_equal(message.at, "held", 4);

    close_game(&game);
    assert_int_equal(holder.left_count, 1);
    leave(&debugger);
}

// Sketches.

static void a_sketch_stays_for_its_seconds(void **state) {
    game game = open_game(false, (skulk_allocator){0});
    const skulk_vec ends[] = {{1, 2, 0}, {3, 4, 0}};
    skulk_sketch sketch;
    skulk_sketch_init(&sketch);
    sketch.text = "brief";
    assert_ok(skulk_agent_draw(game.world, agent_numbered(&game, 2), &sketch));
    sketch = (skulk_sketch){.size = sizeof sketch, .points = ends, .point_count = 2, .seconds = 0.5};
    assert_ok(skulk_agent_draw(game.world, agent_numbered(&game, 2), &sketch));

    text_buffer shapes = {0};
    for (int steps = 0; steps <= 30; steps++, step(&game)) {
        text_cut(&shapes, 0);
        list_shapes(lens_on(game.world), SKULK_PART_SKETCH | SKULK_PART_TEXT, NULL, &shapes);
        assert_int_equal(strstr(text_string(&shapes), "brief") != NULL, steps == 0);
        assert_int_equal(strstr(text_string(&shapes), " 0x1p+0 0x1p+2") != NULL, steps < 30);
    }
    text_free(&shapes);
    close_game(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_debugger_sees_what_the_game_does),
                                       cmocka_unit_test(looking_changes_no_run_and_takes_no_event),
                                       cmocka_unit_test(the_game_obeys_and_says_what_it_refuses),
                                       cmocka_unit_test(a_pause_lasts_until_its_debugger_leaves),
                                       cmocka_unit_test(a_wrong_token_or_version_is_told_so),
                                       cmocka_unit_test(strangers_get_nothing_and_keep_nobody_out),
                                       cmocka_unit_test(a_debugger_that_never_reads_costs_bounded_memory),
                                       cmocka_unit_test(damaged_requests_harm_no_game),
                                       cmocka_unit_test(a_channel_can_hold_the_game_inside_a_step),
                                       cmocka_unit_test(a_sketch_stays_for_its_seconds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
