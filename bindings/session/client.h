// The debugger's end of a connection to a game. Once it is let in, use its `connection` for the channels.
#ifndef SKULK_SESSION_CLIENT_H
#define SKULK_SESSION_CLIENT_H

#include "debug/connection.h"

/// A game's "port:token".
typedef struct game_address {
    uint32_t port;
    char token[LONGEST_TOKEN + 1];
} game_address;

typedef struct client {
    connection connection;
    bool is_admitted;
} client;

/// Fails with SKULK_INVALID, and says what an address looks like.
skulk_status game_address_parse(const char *text, game_address *out, skulk_error *error);

/// Connects and greets, and does not wait for the answer. Close the client also on failure.
skulk_status client_open(client *client, const game_address *address, skulk_error *error);
/// The same with no socket: the caller carries the connection's bytes.
void client_open_relayed(client *client, const char *token);
void client_close(client *client);

/// Sends and receives what it can, waiting up to `seconds` for bytes, and takes the game's welcome. Fails
/// with SKULK_INVALID if the game refuses, and with SKULK_GONE once it has gone and no message is left to
/// read.
skulk_status client_poll(client *client, double seconds, skulk_error *error);

/// Polls until the client is let in, which happens in a step of the game. Fails with SKULK_BUSY if that takes
/// longer than `seconds`.
skulk_status client_await_welcome(client *client, double seconds, skulk_error *error);

#endif
