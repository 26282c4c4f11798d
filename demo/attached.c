// The sandbox as a window on a running game. The game keeps its own time and files, so there is no session:
// the panels read the game through the lens, and inputs become commands.
#include "app.h"

#include "cli/remote.h"

#include <stdio.h>

#define WELCOME_SECONDS 10.0
#define POLL_SECONDS 0.01
#define SECONDS_BETWEEN_TRIES 0.5

// This many replies are enough to learn of a small game's agents, and to choose one.
enum { FIRST_REPLIES = 6 };

// What the game tells.

static void take_event(void *user, const skulk_event *event) {
    sandbox *app = user;
    journal_take(&app->log, app_lens(app), event);
}

static void take_complaint(void *user, const char *message) {
    journal_say(&((sandbox *)user)->log, MESSAGE_REFUSAL, "%s", message);
}

static void forget_world(void *user) { journal_clear(&((sandbox *)user)->log); }

static void forget_colours(void *user) { ((sandbox *)user)->log.styles.count = 0; }

static void save_recording(void *user, const void *data, size_t size) {
    char path[MESSAGE_SIZE];
    recordings_choose_name("game", path);

    skulk_error error;
    recordings_report(user, path, system_write_file(path, data, size, &error), &error);
}

// Coming and going.

static skulk_status await_level(remote *remote, skulk_error *error) {
    TRY(client_await_welcome(&remote->client, WELCOME_SECONDS, error));

    for (double deadline = system_seconds() + WELCOME_SECONDS; !remote->has_level;) {
        if (system_seconds() > deadline)
            return error_set(error, SKULK_BUSY, "the game has stopped answering");
        remote_request(remote);
        TRY(remote_receive(remote, POLL_SECONDS, error));
    }
    return SKULK_OK;
}

static void choose_first_agent(sandbox *app) {
    remote *remote = app->game.remote;
    uint32_t enough = remote->cache.reply_count + FIRST_REPLIES;
    double deadline = system_seconds() + 1;

    while (remote->cache.reply_count < enough && system_seconds() < deadline) {
        unattended_choose(app);
        remote_request(remote);
        if (remote_receive(remote, POLL_SECONDS, NULL) != SKULK_OK) return;
    }
}

skulk_status attached_open(sandbox *app, const game_address *address, skulk_error *error) {
    ASSERT(!app->play);
    app->play = memory_zeroed(NULL, 1, sizeof *app->play);
    app->path = memory_copy_text(NULL, "");
    app->game = (attachment){.remote = memory_zeroed(NULL, 1, sizeof(remote)), .address = *address};
    remote *remote = app->game.remote;
    if (!app->play || !app->path || !remote) return error_no_memory(error);

    remote->listener = (remote_listener){.event = take_event,
                                         .complaint = take_complaint,
                                         .restarted = forget_world,
                                         .learned = forget_colours,
                                         .recording = save_recording,
                                         .user = app};
    skulk_status status = client_open(&remote->client, address, error);
    if (status == SKULK_OK) status = await_level(remote, error);
    if (status != SKULK_OK) return error_set(error, status, "skulk-demo: cannot attach: %s", error->message);

    snprintf(app->game.title, sizeof app->game.title, "Game on port %u", (unsigned)address->port);
    app_show_usual_overlays(app);
    app_show_new_scene(app);
    choose_first_agent(app);
    return SKULK_OK;
}

void attached_close(sandbox *app) {
    if (app->game.remote) remote_close(app->game.remote);
    memory_free(NULL, app->game.remote);
    app->game = (attachment){0};
}

static void lose_game(sandbox *app, const skulk_error *error) {
    attachment *game = &app->game;
    client_close(&game->remote->client);
    game->is_lost = true;
    game->next_try_time = system_seconds() + SECONDS_BETWEEN_TRIES;
    app->is_paused = false;

    bool was_refused = error->status == SKULK_INVALID || error->status == SKULK_BAD_DATA;
    if (was_refused) journal_say(&app->log, MESSAGE_REFUSAL, "%s", error->message);
}

// A game that is started again with the same port and token gets its window back.
static void try_again(attachment *game) {
    if (system_seconds() < game->next_try_time) return;
    game->next_try_time = system_seconds() + SECONDS_BETWEEN_TRIES;

    if (client_open(&game->remote->client, &game->address, NULL) == SKULK_OK) remote_resume(game->remote);
}

// Each frame.

void attached_receive(sandbox *app) {
    attachment *game = &app->game;
    remote *remote = game->remote;
    if (!remote->client.connection.socket.is_open) try_again(game);
    if (!remote->client.connection.socket.is_open) return;

    skulk_error error;
    uint32_t reply_count = remote->cache.reply_count;
    if (remote_receive(remote, 0, &error) != SKULK_OK) {
        lose_game(app, &error);
    } else if (remote->cache.reply_count != reply_count) {
        game->is_lost = false;
        if (app->overlays[OVERLAY_TIMINGS]) clock_note_timings(app);
    }
}

void attached_request(sandbox *app) {
    remote *remote = app->game.remote;
    remote->pauses = app->is_paused;
    remote->is_timed = app->overlays[OVERLAY_TIMINGS];
    remote->owed_steps += app->wants_step;
    app->wants_step = false;
    remote_request(remote);
}

void attached_save_recording(sandbox *app) { remote_ask_for_recording(app->game.remote); }

bool attached_do(sandbox *app, input item) {
    remote *remote = app->game.remote;
    const skulk_entry damage = {skulk_string("damage"), item.value};
    skulk_value at = skulk_point(item.at);
    if (app->game.is_lost) return false;

    switch (item.kind) {
    case INPUT_SET: remote_command(remote, COMMAND_SET, item.subject, item.name, item.value); break;
    case INPUT_GO: remote_command(remote, COMMAND_GO, item.subject, item.name, skulk_nil()); break;
    case INPUT_SEND: remote_command(remote, COMMAND_SEND, item.subject, item.name, item.value); break;
    case INPUT_HIT: remote_command(remote, COMMAND_SEND, item.subject, "hit", skulk_table(&damage, 1)); break;
    case INPUT_WALK: remote_command(remote, COMMAND_WALK, item.subject, NULL, at); break;
    case INPUT_TELEPORT: remote_command(remote, COMMAND_TELEPORT, item.subject, NULL, at); break;
    case INPUT_REMOVE: remote_command(remote, COMMAND_REMOVE, item.subject, NULL, skulk_nil()); break;
    case INPUT_SPAWN: remote_command(remote, COMMAND_SPAWN, 0, item.name, at); break;
    default:
        take_complaint(app, "The level is the game's own, and cannot be changed from here.");
        return false;
    }
    return true;
}
