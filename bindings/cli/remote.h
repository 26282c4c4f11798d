// A world in another program, as far as its replies have shown it. Call remote_receive before each frame and
// remote_request after it; between them, read the world through lens.h.
#ifndef SKULK_CLI_REMOTE_H
#define SKULK_CLI_REMOTE_H

#include "cli/answer_cache.h"
#include "cli/name_set.h"
#include "session/client.h"

/// What remote_receive tells its owner. Any function may be NULL.
typedef struct remote_listener {
    /// Gets each of the world's events, which lasts only for the call. Its `name` and `message` are never
    /// NULL.
    void (*event)(void *user, const skulk_event *event);
    /// A command was refused, or events were lost.
    void (*complaint)(void *user, const char *message);
    /// The world's time has gone back, or it is another world.
    void (*restarted)(void *user);
    /// A behaviour's diagram has come.
    void (*learned)(void *user);
    /// The answer to remote_ask_for_recording.
    void (*recording)(void *user, const void *data, size_t size);
    void *user;
} remote_listener;

/// Zero it, set `listener`, and open `client`.
typedef struct remote {
    client client;
    remote_listener listener;

    // What the next request carries.
    bool pauses, is_timed;
    uint32_t owed_steps; ///< How many single steps the paused game is to take.
    writer commands;
    uint32_t command_count;
    bool awaits_reply;

    // What the replies have brought.
    world_summary summary;
    bool is_stale; ///< All this is from an earlier connection, and perhaps another world.
    answer_cache cache;
    name_set names; ///< Those in agents' views, which must last.
    ARRAY(skulk_agent) ids;
    ARRAY(skulk_vec) positions;
    index_array body_of_slot; ///< For each agent's slot, its index in `ids` and `positions`.

    ARRAY(wire_shape) level;
    bool has_level;
    uint64_t level_version;
    double next_level_time; ///< By the system's clock: a large level is not asked for often.
} remote;

/// Closes the client, and frees all but `listener`.
void remote_close(remote *remote);
/// Starts over on a client that has been opened again. What is known stays until the game replies.
void remote_resume(remote *remote);

/// Takes the reply, if it has come within `seconds`. Fails as client_poll does, and with SKULK_BAD_DATA if it
/// is malformed.
skulk_status remote_receive(remote *remote, double seconds, skulk_error *error);
/// Sends the next request, unless one is out.
void remote_request(remote *remote);

/// Queues a command for the next request. `name` may be NULL.
void remote_command(remote *remote, command_kind kind, uint64_t serial, const char *name, skulk_value value);
void remote_ask_for_recording(remote *remote);

/// Where the last reply put the agent's body. False if it has none.
bool remote_position(const remote *remote, skulk_agent agent, skulk_vec *out);

#endif
