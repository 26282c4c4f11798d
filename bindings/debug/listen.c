// The public calls of skulk/listen.h.
#include "base/error.h"
#include "debug/script_channel.h"
#include "debug/server.h"

#include <skulk/debug.h>
#include <skulk/engine.h>

enum { RANDOM_TOKEN_BYTES = 12 };

#ifdef SKULK_NO_LISTEN
enum { CAN_LISTEN = false };
#else
enum { CAN_LISTEN = true };
#endif

void skulk_listen_options_init(skulk_listen_options *options) {
    if (options) *options = (skulk_listen_options){.size = sizeof *options, .has_socket = true};
}

static skulk_status check_options(const skulk_listen_options *options, skulk_error *error) {
    static const char letters[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    if (options->port > MOST_PORT)
        return error_set(error, SKULK_INVALID, "the port is %u; expected 0 to %d", (unsigned)options->port,
                         MOST_PORT);
    if (!options->token) return SKULK_OK;

    size_t length = strspn(options->token, letters);
    if (options->token[length] == '\0' && length >= SHORTEST_TOKEN && length <= LONGEST_TOKEN)
        return SKULK_OK;
    return error_set(error, SKULK_INVALID, "the token must be %d to %d letters and digits", SHORTEST_TOKEN,
                     LONGEST_TOKEN);
}

// The world's own random numbers would change the run, and can be guessed from its seed.
static skulk_status make_token(char token[2 * RANDOM_TOKEN_BYTES + 1], skulk_error *error) {
    static const char digits[] = "0123456789abcdef";
    uint8_t secret[RANDOM_TOKEN_BYTES];
    if (!system_random_bytes(secret, sizeof secret))
        return error_set(error, SKULK_UNSUPPORTED, "this system gives no random bytes; pass a token");

    for (size_t i = 0; i < sizeof secret; i++) {
        *token++ = digits[secret[i] >> 4];
        *token++ = digits[secret[i] & 15];
    }
    *token = '\0';
    return SKULK_OK;
}

static skulk_status start(skulk_world *world, const skulk_listen_options *given, skulk_error *error) {
    if (!CAN_LISTEN) return error_set(error, SKULK_UNSUPPORTED, "this Skulk was built with SKULK_NO_LISTEN");

    skulk_listen_options options;
    skulk_listen_options_init(&options);
    TRY(options_read(&options, sizeof options, given, "skulk_listen_options_init", error));
    TRY(check_options(&options, error));

    const debug_server *server = server_of(world);
    if (server && server_matches(server, &options)) return SKULK_OK;
    if (skulk_world_observer(world))
        return error_set(error, SKULK_INVALID, "the world %s already",
                         server ? "listens at another address" : "has an observer");

    char token[2 * RANDOM_TOKEN_BYTES + 1];
    if (!options.token) {
        TRY(make_token(token, error));
        options.token = token;
    }
    TRY(server_open(world, &options, error));

    skulk_status status = script_channel_open(world, server_of(world), error);
    if (status != SKULK_OK) skulk_world_set_observer(world, NULL);
    return status;
}

static skulk_status fail(skulk_world *world, skulk_status status, const char *message) {
    skulk_error error;
    error_write(&error, status, "%s", message);
    return skulk_engine_fail(world, &error);
}

skulk_status skulk_world_listen(skulk_world *world, const skulk_listen_options *options,
                                const char **address) {
    if (!world) return SKULK_INVALID;
    if (!address) return fail(world, SKULK_INVALID, "\"address\" is NULL");

    skulk_error error;
    if (start(world, options, &error) != SKULK_OK) return skulk_engine_fail(world, &error);
    *address = server_address(server_of(world));
    return SKULK_OK;
}

skulk_status skulk_world_stop_listening(skulk_world *world) {
    if (!world) return SKULK_INVALID;
    return server_of(world) ? skulk_world_set_observer(world, NULL) : SKULK_OK;
}

static skulk_status enter_relay(skulk_world *world, debug_server **server) {
    if (!world) return SKULK_INVALID;
    *server = server_of(world);
    if (!*server)
        return fail(world, SKULK_INVALID, "the world does not listen, so there is nothing to relay");
    if (skulk_engine_is_busy(world)) return fail(world, SKULK_BUSY, "cannot relay from inside a callback");
    return SKULK_OK;
}

skulk_status skulk_world_relay(skulk_world *world, const void *received, size_t size, const void **reply,
                               size_t *reply_size) {
    debug_server *server = NULL;
    TRY(enter_relay(world, &server));
    if (!reply || !reply_size || (!received && size > 0))
        return fail(world, SKULK_INVALID, "\"received\", \"reply\" or \"reply_size\" is NULL");

    reader bytes;
    bool is_welcome = server_relay(server, received, size, &bytes);
    *reply = bytes.left > 0 ? (const void *)bytes.at : "";
    *reply_size = bytes.left;
    return is_welcome ? SKULK_OK : fail(world, SKULK_GONE, "the debugger has been turned away");
}

skulk_status skulk_world_end_relay(skulk_world *world) {
    debug_server *server = NULL;
    TRY(enter_relay(world, &server));

    server_end_relay(server);
    return SKULK_OK;
}
