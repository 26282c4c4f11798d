// Carries messages between a peer and a skulk_debugger.
#include "debug/script_channel.h"

#include "base/error.h"

#ifdef SKULK_WITH_LUA

#include <skulk/debugger.h>
#include <skulk/engine.h>

#include <stdio.h>

#define WAIT_SECONDS 0.05

typedef struct script_channel {
    skulk_world *world;
    skulk_allocator memory;
    debug_server *server;

    skulk_debugger *debugger; // It outlasts a peer that leaves during a stop.
    uint32_t peer;            // 0 if none has the debugger.
    bool is_holding;          // The debugger is in the middle of a stop.
} script_channel;

static void send_to_peer(void *user, const char *json, size_t length) {
    const script_channel *channel = user;
    server_send(channel->server, channel->peer, CHANNEL_SCRIPTS, json, length);
}

static bool wait_for_peer(void *user) {
    script_channel *channel = user;
    channel->is_holding = true;
    bool is_there = server_wait(channel->server, channel->peer, WAIT_SECONDS);
    channel->is_holding = false;
    return is_there;
}

static void drop_debugger(script_channel *channel) {
    channel->peer = 0;
    if (channel->is_holding) return;

    skulk_debugger_destroy(channel->debugger);
    channel->debugger = NULL;
}

static skulk_status admit(script_channel *channel, uint32_t peer, skulk_error *error) {
    if (channel->peer != 0 || channel->is_holding)
        return error_set(error, SKULK_BUSY, "another editor is attached to the game's scripts");
    drop_debugger(channel);

    skulk_debugger_options options;
    skulk_debugger_options_init(&options);
    options.allocator = channel->memory;
    options.send = send_to_peer;
    options.wait = wait_for_peer;
    options.user = channel;
    TRY(skulk_debugger_create(&options, &channel->debugger, error));
    TRY(skulk_debugger_watch(channel->debugger, channel->world, false, error));

    channel->peer = peer;
    return SKULK_OK;
}

static void receive(void *user, uint32_t peer, const void *data, size_t size) {
    script_channel *channel = user;
    skulk_error error;
    if (peer == channel->peer || admit(channel, peer, &error) == SKULK_OK) {
        skulk_debugger_receive(channel->debugger, data, size);
        return;
    }

    char refusal[sizeof error.message + 1];
    snprintf(refusal, sizeof refusal, "%c%s", SCRIPT_REFUSAL_MARK, error.message);
    server_send(channel->server, peer, CHANNEL_SCRIPTS, refusal, strlen(refusal));
}

static void leave(void *user, uint32_t peer) {
    script_channel *channel = user;
    if (peer == channel->peer) drop_debugger(channel);
}

static void close_channel(void *user) {
    script_channel *channel = user;
    ASSERT(!channel->is_holding);
    drop_debugger(channel);

    skulk_allocator memory = channel->memory;
    memory_free(&memory, channel);
}

skulk_status script_channel_open(skulk_world *world, debug_server *server, skulk_error *error) {
    skulk_allocator memory = skulk_engine_allocator(world);
    script_channel *channel = memory_take(&memory, 1, sizeof *channel);
    if (!channel) return error_no_memory(error);

    *channel = (script_channel){.world = world, .memory = memory, .server = server};
    server_set_script_handler(server, (channel_handler){channel, receive, leave, close_channel});
    return SKULK_OK;
}

#else

// Without a handler, the server hangs up on whoever uses the channel.
skulk_status script_channel_open(skulk_world *world, debug_server *server, skulk_error *error) {
    (void)world;
    (void)server;
    (void)error;
    return SKULK_OK;
}

#endif
