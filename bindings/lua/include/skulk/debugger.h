/// Breakpoints in Lua behaviours. A debugger speaks the Debug Adapter Protocol, one JSON message at a time,
/// and leaves the transport to its host. `skulk dap` is such a host, and so is a world that listens, so most
/// games need nothing from here. See docs/breakpoints.md.
#ifndef SKULK_DEBUGGER_H
#define SKULK_DEBUGGER_H

#include <skulk/scripts.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Use it on the thread of the world that it watches.
typedef struct skulk_debugger skulk_debugger;

/// Fill it with skulk_debugger_options_init. Both functions are needed.
typedef struct skulk_debugger_options {
    size_t size;
    skulk_allocator allocator; ///< For all but the JSON, which takes the C library's memory.
    /// Passes a response or an event to the client. The text lasts for the call.
    void (*send)(void *user, const char *json, size_t length);
    /// Is called again and again while the world is stopped, from inside the call that stopped. It waits a
    /// while for requests, and gives them to skulk_debugger_receive. It must not change the world or destroy
    /// the debugger. False says that the client is gone, which ends the session and lets the world go on.
    bool (*wait)(void *user);
    void *user;
} skulk_debugger_options;

SKULK_API void skulk_debugger_options_init(skulk_debugger_options *options);

/// Fails with SKULK_UNSUPPORTED in a build without cJSON.
SKULK_API skulk_status skulk_debugger_create(const skulk_debugger_options *options, skulk_debugger **out,
                                             skulk_error *error);
/// NULL is allowed. It may come before or after the end of the world that it watches.
SKULK_API void skulk_debugger_destroy(skulk_debugger *debugger);

/// Watches the world's scripts, in place of any earlier world's. The breakpoints stay. `is_replay` promises
/// that the host can play this very run again from here, which lets the client step backwards and change
/// nothing. Fails with SKULK_INVALID if the world has no Lua scripts, and with SKULK_BUSY if they are running
/// or have another debugger.
SKULK_API skulk_status skulk_debugger_watch(skulk_debugger *debugger, skulk_world *world, bool is_replay,
                                            skulk_error *error);

/// Answers one request, which comes without its header. Call it between steps, or from `wait`. Fails with
/// SKULK_BAD_DATA on a text that is no request; a request that fails gets a response that says so.
SKULK_API skulk_status skulk_debugger_receive(skulk_debugger *debugger, const char *json, size_t length);

typedef enum skulk_debugger_phase {
    SKULK_DEBUGGER_CONFIGURING, ///< The client has yet to send `configurationDone`, so nothing stops.
    SKULK_DEBUGGER_RUNNING,
    SKULK_DEBUGGER_STOPPED,
    SKULK_DEBUGGER_REWINDING, ///< It needs the replay from its start: make a new world, and watch that.
    SKULK_DEBUGGER_SEEKING,   ///< It is on its way to an earlier moment: step fast, and show no events.
    SKULK_DEBUGGER_ENDED      ///< The client has left.
} skulk_debugger_phase;

/// SKULK_DEBUGGER_ENDED for NULL.
SKULK_API skulk_debugger_phase skulk_debugger_get_phase(const skulk_debugger *debugger);

#ifdef __cplusplus
}
#endif
#endif
