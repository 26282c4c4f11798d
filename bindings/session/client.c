// Reaches a game, greets it, and reads its welcome.
#include "session/client.h"

#include "base/error.h"
#include "platform/number.h"
#include "platform/system.h"

#define POLL_SECONDS 0.05

skulk_status game_address_parse(const char *text, game_address *out, skulk_error *error) {
    const char *colon = strchr(text, ':');
    int64_t port = 0;
    bool has_port = colon && number_parse_integer(text, (size_t)(colon - text), &port);
    size_t length = colon ? strlen(colon + 1) : 0;
    if (!has_port || port < 1 || port > MOST_PORT || length == 0 || length > LONGEST_TOKEN)
        return error_set(error, SKULK_INVALID,
                         "\"%s\" is no address; expected the PORT:TOKEN of world:listen()", text);

    *out = (game_address){.port = (uint32_t)port};
    memcpy(out->token, colon + 1, length);
    return SKULK_OK;
}

static void greet(client *client, loopback_socket socket, const char *token) {
    *client = (struct client){.connection = connection_open(NULL, socket, LARGEST_GREETING)};

    writer out = {0};
    write_raw(&out, PROTOCOL_MAGIC, PROTOCOL_MAGIC_SIZE);
    write_u32(&out, PROTOCOL_VERSION);
    write_text(&out, token);

    client->connection.is_broken = out.failed;
    connection_send(&client->connection, CHANNEL_GREETING, out.bytes.items, out.bytes.count);
    connection_flush(&client->connection);
    array_free(NULL, &out.bytes);
}

skulk_status client_open(client *client, const game_address *address, skulk_error *error) {
    *client = (struct client){.connection.is_broken = true};
    loopback_socket socket;
    TRY(socket_connect(address->port, &socket, error));

    greet(client, socket, address->token);
    return SKULK_OK;
}

void client_open_relayed(client *client, const char *token) { greet(client, (loopback_socket){0}, token); }

void client_close(client *client) {
    connection_close(&client->connection);
    client->is_admitted = false;
}

static skulk_status take_welcome(client *client, channel channel, reader in, skulk_error *error) {
    const void *magic = read_raw(&in, PROTOCOL_MAGIC_SIZE);
    uint32_t version = read_u32(&in);
    const char *refusal = read_text(&in);
    if (channel != CHANNEL_GREETING || in.failed || memcmp(magic, PROTOCOL_MAGIC, PROTOCOL_MAGIC_SIZE) != 0)
        return error_set(error, SKULK_INVALID, "what listens on that port is not Skulk");
    if (refusal) return error_set(error, SKULK_INVALID, "%s", refusal);
    if (version != PROTOCOL_VERSION)
        return error_set(error, SKULK_INVALID,
                         "the game speaks version %u of the protocol, and this debugger %d",
                         (unsigned)version, PROTOCOL_VERSION);

    connection_pop(&client->connection);
    client->connection.largest_message = LARGEST_FROM_GAME;
    client->is_admitted = true;
    return SKULK_OK;
}

skulk_status client_poll(client *client, double seconds, skulk_error *error) {
    connection *connection = &client->connection;
    channel channel;
    reader message;
    connection_flush(connection);
    if (!connection->is_broken && !connection_peek(connection, &channel, &message))
        socket_wait(connection->socket, seconds);
    connection_receive(connection);

    bool has_message = connection_peek(connection, &channel, &message);
    if (has_message && !client->is_admitted) return take_welcome(client, channel, message, error);
    if (has_message || !connection->is_broken) return SKULK_OK;
    return error_set(error, SKULK_GONE, "the game has closed the connection");
}

skulk_status client_await_welcome(client *client, double seconds, skulk_error *error) {
    double deadline = system_seconds() + seconds;
    while (!client->is_admitted) {
        if (system_seconds() > deadline)
            return error_set(error, SKULK_BUSY,
                             "the game does not answer; it does so only while it steps its world");
        TRY(client_poll(client, POLL_SECONDS, error));
    }
    return SKULK_OK;
}
