// Both ends of the debugger's protocol. The first byte says who gets the rest: a game, from a stranger or
// from a debugger that it has let in, as a stream or as one request; or a debugger, as a reply.
#include "cli/lens.h"
#include "cli/palette.h"
#include "cli/remote.h"

#include <stdlib.h>

#define TOKEN "opensesame"

typedef enum victim { GAME_BY_STRANGER, GAME_BY_STREAM, GAME_BY_REQUEST, DEBUGGER, VICTIMS } victim;

static void must(skulk_status status) {
    if (status != SKULK_OK) abort();
}

static skulk_world *open_game(void) {
    static const skulk_vec floor[] = {{0, 0, 0}, {20, 0, 0}, {20, 20, 0}, {0, 20, 0}};
    static const skulk_rule rule = {{SKULK_WHEN_SEES, .name = "Player", .amount.field = "speed"}, "B"};
    static const skulk_state states[] = {{"A", .rules = &rule, .rule_count = 1}, {"B"}};

    skulk_level *level;
    skulk_world *world;
    must(skulk_level_create(NULL, &level, NULL));
    must(skulk_level_add_floor(level, (skulk_shape){floor, 4}, NULL));
    must(skulk_world_create(level, NULL, &world, NULL));
    skulk_level_destroy(level);

    skulk_behaviour behaviour;
    skulk_behaviour_init(&behaviour);
    behaviour.root = (skulk_state){"orc", .states = states, .state_count = 2, .start = "A"};
    must(skulk_world_define(world, &behaviour, 1));
    must(skulk_agent_spawn(world, &(skulk_spawn){sizeof(skulk_spawn), true, {5, 5, 0}, "orc"}, NULL));
    must(skulk_agent_spawn(world, &(skulk_spawn){sizeof(skulk_spawn), true, {15, 5, 0}, NULL, "Player"},
                           NULL));

    const char *address;
    must(skulk_world_listen(world, &(skulk_listen_options){sizeof(skulk_listen_options), .token = TOKEN},
                            &address));
    return world;
}

static void pass_bytes(skulk_world *world, connection *connection) {
    reader sent = connection_drain(connection);
    const void *reply;
    size_t size;
    skulk_world_relay(world, sent.at, sent.left, &reply, &size);
    connection_feed(connection, reply, size);
}

static void attack_game(victim victim, const uint8_t *data, size_t size) {
    skulk_world *world = open_game();
    client client;
    client_open_relayed(&client, TOKEN);
    if (victim == GAME_BY_STRANGER) connection_drain(&client.connection);

    if (victim == GAME_BY_REQUEST)
        connection_send(&client.connection, CHANNEL_WORLD, data, size);
    else
        write_raw(&client.connection.outbox.buffer, data, size);

    for (int i = 0; i < 4; i++) {
        pass_bytes(world, &client.connection);
        must(skulk_world_step(world, 0.01));
    }

    // Whatever was sent, the game runs on once the debugger has gone.
    double time = skulk_world_time(world);
    must(skulk_world_end_relay(world));
    must(skulk_world_step(world, 0.01));
    if (skulk_world_time(world) <= time) abort();
    client_close(&client);
    must(skulk_world_destroy(world));
}

static void read_field(void *user, const skulk_field_view *field) { *(size_t *)user += strlen(field->name); }

static void read_verdict(void *user, const skulk_verdict *verdict, bool has_parts) {
    *(size_t *)user += strlen(verdict->why);
}

static void read_line(void *user, const skulk_vec ends[2], const skulk_mark *mark) {
    if (mark->name) *(size_t *)user += strlen(mark->name);
}

static void look(remote *remote) {
    lens lens = {.remote = remote};
    skulk_agent agent = {.serial = 1};
    skulk_agent_view view;
    size_t bytes = 0;
    lens_read(lens, agent.serial, &view);
    lens_get(lens, agent, "previous");
    lens_fields(lens, agent, read_field, &bytes);
    lens_explain(lens, agent, read_verdict, &bytes);

    palette palette = {0};
    view.behaviour = "orc";
    palette_colour(&palette, lens, &view, view.state);
    palette_clear(&palette);

    skulk_draw_options options;
    skulk_draw_options_init(&options);
    options.line = read_line;
    options.user = &bytes;
    lens_draw(lens, &options);
}

static void attack_debugger(const uint8_t *data, size_t size) {
    remote remote = {.client = {connection_open(NULL, (loopback_socket){0}, LARGEST_FROM_GAME), true}};
    connection game = connection_open(NULL, (loopback_socket){0}, LARGEST_TO_GAME);

    for (int i = 0; i < 2; i++) {
        look(&remote);
        remote_request(&remote);
        connection_send(&game, CHANNEL_WORLD, data, size);
        reader reply = connection_drain(&game);
        connection_feed(&remote.client.connection, reply.at, reply.left);
        remote_receive(&remote, 0, NULL);
    }
    look(&remote);
    connection_close(&game);
    remote_close(&remote);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0) return 0;

    victim victim = (enum victim)(data[0] % VICTIMS);
    if (victim == DEBUGGER)
        attack_debugger(data + 1, size - 1);
    else
        attack_game(victim, data + 1, size - 1);
    return 0;
}
