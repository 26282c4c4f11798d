/// Lets a debugger attach to a running game: see docs/debugging.md. Debuggers are served at the start of each
/// skulk_world_step, on the caller's thread, and nothing waits for them. In a build with SKULK_NO_LISTEN
/// defined, skulk_world_listen fails with SKULK_UNSUPPORTED.
#ifndef SKULK_LISTEN_H
#define SKULK_LISTEN_H

#include <skulk/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Fill it with skulk_listen_options_init.
typedef struct skulk_listen_options {
    size_t size;
    uint32_t port;     ///< On 127.0.0.1. With 0, the default, the system picks a free one.
    bool has_socket;   ///< True by default. Without one, debuggers come through skulk_world_relay alone.
    const char *token; ///< 8 to 64 letters and digits. NULL, the default, makes a random one.
} skulk_listen_options;

SKULK_API void skulk_listen_options_init(skulk_listen_options *options);

/// Starts to listen. `address` gets "port:token", which lasts for as long as the world listens. If it does so
/// already, and the options ask for nothing else, that is the same address. `options` may be NULL. Fails with
/// SKULK_IO if the port is taken.
SKULK_API skulk_status skulk_world_listen(skulk_world *world, const skulk_listen_options *options,
                                          const char **address);

/// Closes the port and drops every debugger. It does nothing to a world that does not listen.
SKULK_API skulk_status skulk_world_stop_listening(skulk_world *world);

/// For a transport of the host's own: takes the bytes that have come from one debugger, and gives those that
/// are to go to it. They last until the next call on the world. Call it once a frame, with no bytes if none
/// have come. SKULK_GONE says that the debugger has been turned away: send the reply, and hang up.
SKULK_API skulk_status skulk_world_relay(skulk_world *world, const void *received, size_t size,
                                         const void **reply, size_t *reply_size);

/// Says that the relayed debugger has gone. The next bytes are a new one's.
SKULK_API skulk_status skulk_world_end_relay(skulk_world *world);

#ifdef __cplusplus
}
#endif
#endif
