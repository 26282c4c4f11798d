// The game's end: it lets debuggers in, and passes their messages to the channels. It is the world's
// observer. A debugger that has been let in is a peer, and is known by a number that is never used again.
#ifndef SKULK_DEBUG_SERVER_H
#define SKULK_DEBUG_SERVER_H

#include "debug/connection.h"

#include <skulk/listen.h>

typedef struct debug_server debug_server;

/// Serves CHANNEL_SCRIPTS. Its functions are called at the start of a step, and from server_wait.
typedef struct channel_handler {
    void *user;
    /// `data` lasts for the call, which may use server_send and server_wait.
    void (*receive)(void *user, uint32_t peer, const void *data, size_t size);
    /// A peer has gone, whether or not it used the channel.
    void (*leave)(void *user, uint32_t peer);
    /// The server is going, and every peer has left.
    void (*close)(void *user);
} channel_handler;

/// Makes the world's server, which the world then owns. The options have been checked, and have a token.
skulk_status server_open(skulk_world *world, const skulk_listen_options *options, skulk_error *error);
/// NULL if the world does not listen.
debug_server *server_of(const skulk_world *world);

/// "port:token".
const char *server_address(const debug_server *server);
/// Whether it is all that these options ask for.
bool server_matches(const debug_server *server, const skulk_listen_options *options);

/// The one that it replaces is closed.
void server_set_script_handler(debug_server *server, channel_handler handler);

/// Queues a message, and sends what can be sent now. False if the peer has gone.
bool server_send(debug_server *server, uint32_t peer, channel channel, const void *data, size_t size);

/// Holds the game inside a step: waits up to `seconds` for the peer, and hands on what has come for
/// CHANNEL_SCRIPTS. Call it in a loop. False if the peer has gone, or is relayed by the host, which cannot
/// run meanwhile. Requests on CHANNEL_WORLD wait for the next step.
bool server_wait(debug_server *server, uint32_t peer, double seconds);

/// The two halves of skulk_world_relay and skulk_world_end_relay. The first gives false if the debugger has
/// been turned away.
bool server_relay(debug_server *server, const void *received, size_t size, reader *reply);
void server_end_relay(debug_server *server);

#endif
