// Accepts connections, checks their greetings, and hands on their messages.
//
// Serving a message may run a script, which may stop at a breakpoint and call server_wait. So a message is
// copied before it is served, and a peer is looked up again afterwards.
#include "debug/server.h"

#include "base/error.h"
#include "debug/viewer.h"
#include "platform/system.h"

#include <skulk/engine.h>

#include <stdio.h>

// The first place is kept for the debugger that the host relays.
enum { RELAYED_PLACE = 0, PLACE_COUNT = 9, MOST_MESSAGES_PER_STEP = 16 };

#define SECONDS_BETWEEN_ACCEPTS 0.05

typedef struct peer {
    uint32_t number; // 0 in a free place.
    bool is_admitted;
    bool is_refused; // It goes once it has been told why.
    connection connection;
    viewer viewer;
} peer;

struct debug_server {
    skulk_world *world;
    skulk_allocator memory;
    loopback_socket listener;
    uint32_t port;
    char token[LONGEST_TOKEN + 1]; // Zeroes fill the rest.
    char address[sizeof "65535:" + LONGEST_TOKEN];
    double next_accept_time;

    peer peers[PLACE_COUNT];
    uint32_t last_number;
    channel_handler scripts;

    // CHANNEL_WORLD serves one request at a time.
    writer request;
    reply_workspace workspace;
};

// Peers.

static peer *find_peer(debug_server *server, uint32_t number) {
    for (peer *peer = server->peers; peer < server->peers + PLACE_COUNT; peer++)
        if (peer->number == number && peer->is_admitted && !peer->connection.is_broken) return peer;
    return NULL;
}

static void add_peer(debug_server *server, peer *place, loopback_socket socket) {
    ASSERT(place->number == 0);
    *place = (peer){.number = ++server->last_number,
                    .connection = connection_open(&server->memory, socket, LARGEST_GREETING),
                    .viewer.events.memory = &server->memory};
}

static void drop_peer(debug_server *server, peer *peer) {
    uint32_t number = peer->is_admitted ? peer->number : 0;
    connection_close(&peer->connection);
    viewer_free(&peer->viewer);
    *peer = (struct peer){0};

    if (number != 0 && server->scripts.leave) server->scripts.leave(server->scripts.user, number);
}

// A free place or else the oldest stranger's, so that those without the token keep nobody out. NULL if every
// place has a debugger.
static peer *make_room(debug_server *server) {
    peer *oldest = NULL;
    for (peer *peer = server->peers + RELAYED_PLACE + 1; peer < server->peers + PLACE_COUNT; peer++)
        if (!peer->is_admitted && (!oldest || peer->number < oldest->number)) oldest = peer;

    if (oldest && oldest->number != 0) drop_peer(server, oldest);
    return oldest;
}

// Most steps have nobody to accept, so they do not ask the system.
static void accept_newcomers(debug_server *server) {
    if (!server->listener.is_open) return;
    double now = system_seconds();
    if (now < server->next_accept_time) return;
    server->next_accept_time = now + SECONDS_BETWEEN_ACCEPTS;

    // A newcomer gets the chance to speak before a later one can take its place.
    loopback_socket socket = socket_accept(server->listener);
    if (!socket.is_open) return;
    server->next_accept_time = now;

    peer *place = make_room(server);
    if (place)
        add_peer(server, place, socket);
    else
        socket_close(&socket);
}

// Greetings.

// It takes as long whichever letter is wrong.
static bool is_right_token(const debug_server *server, const char *token) {
    size_t length = strlen(token);
    unsigned difference = length > LONGEST_TOKEN;
    for (size_t i = 0; i <= LONGEST_TOKEN; i++)
        difference |= (unsigned char)(server->token[i] ^ (i < length ? token[i] : '\0'));
    return difference == 0;
}

static void send_welcome(debug_server *server, peer *peer, const char *refusal) {
    writer out = {.memory = &server->memory};
    write_raw(&out, PROTOCOL_MAGIC, PROTOCOL_MAGIC_SIZE);
    write_u32(&out, PROTOCOL_VERSION);
    write_text(&out, refusal);

    peer->connection.is_broken |= out.failed;
    connection_send(&peer->connection, CHANNEL_GREETING, out.bytes.items, out.bytes.count);
    array_free(&server->memory, &out.bytes);

    peer->is_refused = refusal != NULL;
    peer->is_admitted = refusal == NULL;
    if (peer->is_admitted) peer->connection.largest_message = LARGEST_TO_GAME;
}

static void take_greeting(debug_server *server, peer *peer, reader in) {
    const void *magic = read_raw(&in, PROTOCOL_MAGIC_SIZE);
    uint32_t version = read_u32(&in);
    const char *token = read_text(&in);
    if (in.failed || !token || memcmp(magic, PROTOCOL_MAGIC, PROTOCOL_MAGIC_SIZE) != 0) {
        peer->connection.is_broken = true;
        return;
    }

    char mismatch[160];
    snprintf(mismatch, sizeof mismatch,
             "the game's Skulk " SKULK_VERSION " speaks version %d of the protocol, and this debugger "
             "version %u; use the tools of the game's release",
             PROTOCOL_VERSION, (unsigned)version);

    if (version != PROTOCOL_VERSION)
        send_welcome(server, peer, mismatch);
    else
        send_welcome(server, peer, is_right_token(server, token) ? NULL : "the token is not this game's");
}

// Messages.

static void serve_request(debug_server *server, peer *peer, reader message) {
    writer *copy = &server->request;
    copy->bytes.count = 0;
    copy->failed = false;
    write_raw(copy, message.at, message.left);

    uint32_t number = peer->number;
    double start_time = system_seconds();
    reader request = {.at = copy->bytes.items, .left = copy->bytes.count, .failed = copy->failed};
    bool is_sound = viewer_take_request(&peer->viewer, &server->workspace, &request);
    if (peer->number != number) return;

    if (is_sound && viewer_write_reply(&peer->viewer, &server->workspace, &request)) {
        const writer *reply = &server->workspace.reply;
        connection_send(&peer->connection, CHANNEL_WORLD, reply->bytes.items, reply->bytes.count);
        connection_flush(&peer->connection);
        viewer_charge(&peer->viewer, &server->workspace, system_seconds() - start_time);
    } else {
        peer->connection.is_broken = true;
    }
}

static void serve_script_message(debug_server *server, peer *peer, reader message) {
    char *copy = memory_copy_span(&server->memory, (const char *)message.at, message.left);
    if (copy && server->scripts.receive)
        server->scripts.receive(server->scripts.user, peer->number, copy, message.left);
    else
        peer->connection.is_broken = true;
    memory_free(&server->memory, copy);
}

// Serves the peer's oldest message. False if it has none that can be served now. `may_request` is cleared by
// a request, so that no step serves two.
static bool serve_message(debug_server *server, peer *peer, bool *may_request) {
    connection *connection = &peer->connection;
    channel channel;
    reader message;
    if (peer->is_refused || connection->is_broken || !connection_peek(connection, &channel, &message))
        return false;

    // A debugger that does not read its replies gets no more of them.
    bool is_request = peer->is_admitted && channel == CHANNEL_WORLD;
    bool is_due = *may_request && connection_unsent(connection) == 0 && viewer_is_due(&peer->viewer);
    if (is_request && !is_due) return false;
    connection_pop(connection);

    if (peer->is_admitted == (channel == CHANNEL_GREETING)) {
        connection->is_broken = true;
    } else if (channel == CHANNEL_GREETING) {
        take_greeting(server, peer, message);
        connection_flush(connection);
    } else if (is_request) {
        *may_request = false;
        serve_request(server, peer, message);
    } else {
        serve_script_message(server, peer, message);
    }
    return true;
}

static void serve_peer(debug_server *server, peer *peer, bool may_request) {
    uint32_t number = peer->number;
    connection_flush(&peer->connection);
    connection_receive(&peer->connection);

    for (int i = 0; i < MOST_MESSAGES_PER_STEP; i++)
        if (!serve_message(server, peer, &may_request) || peer->number != number) break;
    if (peer->number != number) return;
    connection_flush(&peer->connection);

    // The host has yet to hear that a relayed debugger is turned away.
    bool is_over = peer->connection.is_broken || peer->is_refused;
    if (is_over && peer != &server->peers[RELAYED_PLACE]) drop_peer(server, peer);
}

static void serve_peers(debug_server *server, bool may_request) {
    accept_newcomers(server);
    for (peer *peer = server->peers; peer < server->peers + PLACE_COUNT; peer++)
        if (peer->number != 0) serve_peer(server, peer, may_request);
}

// The observer.

static bool before_step(void *user) {
    debug_server *server = user;
    serve_peers(server, true);

    bool is_paused = false;
    bool is_timed = false;
    bool allows_step = false;
    for (peer *peer = server->peers; peer < server->peers + PLACE_COUNT; peer++) {
        if (!peer->is_admitted || peer->connection.is_broken) continue;
        viewer_begin_step(&peer->viewer);
        is_paused |= viewer_pauses(&peer->viewer);
        is_timed |= peer->viewer.is_timed;
        allows_step |= viewer_spend_step(&peer->viewer);
    }

    server->workspace.is_paused = is_paused;
    workspace_time_steps(&server->workspace, is_timed);
    return !is_paused || allows_step;
}

static void note_event(void *user, const skulk_event *event) {
    debug_server *server = user;
    for (peer *peer = server->peers; peer < server->peers + PLACE_COUNT; peer++)
        if (peer->viewer.is_watching) viewer_note_event(&peer->viewer, event);
}

static void close_server(void *user) {
    debug_server *server = user;
    for (peer *peer = server->peers; peer < server->peers + PLACE_COUNT; peer++)
        if (peer->number != 0) drop_peer(server, peer);
    if (server->scripts.close) server->scripts.close(server->scripts.user);

    skulk_allocator memory = server->memory;
    socket_close(&server->listener);
    workspace_free(&server->workspace);
    array_free(&memory, &server->request.bytes);
    memory_free(&memory, server);
}

skulk_status server_open(skulk_world *world, const skulk_listen_options *options, skulk_error *error) {
    skulk_allocator memory = skulk_engine_allocator(world);
    debug_server *server = memory_zeroed(&memory, 1, sizeof *server);
    if (!server) return error_no_memory(error);

    server->world = world;
    server->memory = memory;
    server->request.memory = &server->memory;
    server->workspace = workspace_open(world, &server->memory);
    server->port = options->has_socket ? options->port : 0;
    memcpy(server->token, options->token, strlen(options->token));

    skulk_observer observer;
    skulk_observer_init(&observer);
    observer.user = server;
    observer.before_step = before_step;
    observer.event = note_event;
    observer.close = close_server;

    skulk_status status =
        options->has_socket ? socket_listen(&server->port, &server->listener, error) : SKULK_OK;
    snprintf(server->address, sizeof server->address, "%u:%s", (unsigned)(uint16_t)server->port,
             server->token);
    if (status == SKULK_OK) {
        status = skulk_world_set_observer(world, &observer);
        if (status != SKULK_OK) error_write(error, status, "%s", skulk_world_error(world));
    }
    if (status != SKULK_OK) close_server(server);
    return status;
}

debug_server *server_of(const skulk_world *world) {
    const skulk_observer *observer = skulk_world_observer(world);
    return observer && observer->before_step == before_step ? observer->user : NULL;
}

const char *server_address(const debug_server *server) { return server->address; }

bool server_matches(const debug_server *server, const skulk_listen_options *options) {
    bool has_port = server->listener.is_open && (options->port == 0 || options->port == server->port);
    if (options->has_socket && !has_port) return false;
    return !options->token || strcmp(options->token, server->token) == 0;
}

// For CHANNEL_SCRIPTS.

void server_set_script_handler(debug_server *server, channel_handler handler) {
    if (server->scripts.close) server->scripts.close(server->scripts.user);
    server->scripts = handler;
}

bool server_send(debug_server *server, uint32_t number, channel channel, const void *data, size_t size) {
    peer *peer = find_peer(server, number);
    if (!peer) return false;

    connection_send(&peer->connection, channel, data, size);
    connection_flush(&peer->connection);
    return !peer->connection.is_broken;
}

bool server_wait(debug_server *server, uint32_t number, double seconds) {
    peer *peer = find_peer(server, number);
    if (!peer || !peer->connection.socket.is_open) return false;

    channel channel = CHANNEL_WORLD;
    reader message;
    bool has_work = connection_peek(&peer->connection, &channel, &message) && channel != CHANNEL_WORLD;
    if (!has_work) socket_wait(peer->connection.socket, lesser(seconds, SECONDS_BETWEEN_ACCEPTS));

    serve_peers(server, false);
    return find_peer(server, number) != NULL;
}

// A transport of the host's.

bool server_relay(debug_server *server, const void *received, size_t size, reader *reply) {
    peer *peer = &server->peers[RELAYED_PLACE];
    *reply = (reader){0};
    if (peer->number == 0 && size == 0) return true;
    if (peer->number == 0) add_peer(server, peer, (loopback_socket){0});

    connection_feed(&peer->connection, received, size);
    if (!peer->connection.is_broken) *reply = connection_drain(&peer->connection);
    return !peer->connection.is_broken && !peer->is_refused;
}

void server_end_relay(debug_server *server) {
    peer *peer = &server->peers[RELAYED_PLACE];
    if (peer->number != 0) drop_peer(server, peer);
}
