// Carries the client's requests to a game, and the game's responses and events back.
#ifdef SKULK_WITH_CJSON

#include "cli/dap/attach.h"

#include "debug/script_channel.h"
#include "platform/system.h"
#include "session/client.h"

// A game answers only while it steps its world.
#define ANSWER_SECONDS 10.0

// The client and the game are waited for in turn, each this long.
#define TURN_SECONDS 0.002

typedef struct relay {
    adapter *adapter;
    client game;
    int unwanted_responses; ///< The game owes these to requests that have been answered here already.
    bool is_attached;       ///< The game has answered `attach` itself.
} relay;

// True if the message was a request and has been sent, so that the game owes a response.
static bool send_to_game(relay *relay, const cJSON *request) {
    const char *command = cJSON_GetStringValue(dap_member(request, "command"));
    if (!dap_member_is(request, "type", "request") || !command || !*command) return false;

    char *json = cJSON_PrintUnformatted(request);
    if (json) connection_send(&relay->game.connection, CHANNEL_SCRIPTS, json, strlen(json));
    connection_flush(&relay->game.connection);
    cJSON_free(json);
    return json != NULL;
}

static skulk_status take_from_game(relay *relay, reader message, skulk_error *error) {
    const char *text = (const char *)message.at;
    if (message.left > 0 && text[0] == SCRIPT_REFUSAL_MARK)
        return error_set(error, SKULK_BUSY, "%.*s", (int)message.left - 1, text + 1);

    cJSON *parsed = cJSON_ParseWithLength(text, message.left);
    bool is_response = dap_member_is(parsed, "type", "response");
    if (is_response && relay->unwanted_responses > 0) {
        relay->unwanted_responses--;
        cJSON_Delete(parsed);
    } else if (!cJSON_IsObject(parsed) || dap_member_is(parsed, "event", "initialized")) {
        cJSON_Delete(parsed);
    } else {
        if (is_response) relay->is_attached = true;
        dap_stream_write(&relay->adapter->stream, parsed);
    }
    return SKULK_OK;
}

static skulk_status serve_game(relay *relay, skulk_error *error) {
    connection *connection = &relay->game.connection;
    TRY(client_poll(&relay->game, TURN_SECONDS, error));

    channel channel;
    reader message;
    for (; connection_peek(connection, &channel, &message); connection_pop(connection))
        if (channel == CHANNEL_SCRIPTS) TRY(take_from_game(relay, message, error));
    return SKULK_OK;
}

static void serve_client(relay *relay) {
    adapter *adapter = relay->adapter;
    cJSON *request = dap_stream_read(&adapter->stream, TURN_SECONDS);

    // Hanging up is enough to let the game go on, and works even if that has stopped stepping.
    if (dap_member_is(request, "command", "disconnect"))
        adapter_pass_on(adapter, request);
    else
        send_to_game(relay, request);
    cJSON_Delete(request);
}

static skulk_status join(relay *relay, const cJSON *request, skulk_error *error) {
    const char *text = cJSON_GetStringValue(dap_member(dap_member(request, "arguments"), "address"));
    if (!text) return error_set(error, SKULK_INVALID, "\"address\" must be the PORT:TOKEN of world:listen()");

    game_address address;
    TRY(game_address_parse(text, &address, error));
    TRY(client_open(&relay->game, &address, error));
    TRY(client_await_welcome(&relay->game, ANSWER_SECONDS, error));

    // The game's debugger hears all that this process's has, and so gives the breakpoints the same ids.
    for (const cJSON *early = relay->adapter->early_requests->child; early; early = early->next)
        relay->unwanted_responses += send_to_game(relay, early);
    send_to_game(relay, request);

    for (double deadline = system_seconds() + ANSWER_SECONDS; !relay->is_attached;) {
        if (system_seconds() > deadline)
            return error_set(error, SKULK_BUSY, "the game has stopped answering");
        TRY(serve_game(relay, error));
    }
    return SKULK_OK;
}

skulk_status dap_attach(adapter *adapter, const cJSON *request, skulk_error *error) {
    relay relay = {.adapter = adapter};
    skulk_status status = join(&relay, request, error);

    while (status == SKULK_OK && !adapter_is_over(adapter) && serve_game(&relay, NULL) == SKULK_OK)
        serve_client(&relay);
    client_close(&relay.game);
    if (!relay.is_attached) return status;

    adapter_announce_end(adapter);
    while (!adapter_is_over(adapter)) adapter_serve(adapter, ADAPTER_POLL_SECONDS);
    return SKULK_OK;
}

#else

// ISO C allows no empty file.
typedef int relay;

#endif
