// Opens and closes the sandbox, and runs each frame: input, then time, then drawing.
#include "app.h"

#include "cli/console.h"
#include "cli/describe.h"
#include "cli/escape.h"
#include "panels/panels.h"
#include "stage/stage.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define TOP_BAR 44.0F
#define TIME_BAR 48.0F
#define INSPECTOR 356.0F
#define SMOOTHING 0.1

static void take_event(void *user, const skulk_event *event) {
    sandbox *app = user;
    journal_take(&app->log, app_lens(app), event);
    if (app->is_seeking) return;
    if (event->kind == SKULK_EVENT_ERROR) console_say("%s", event->message);
    if (!app->prints_states || event->kind != SKULK_EVENT_STATE) return;
    text_buffer line = {0};
    describe_event_line(&line, app->play->world, event);
    console_print("%s\n", text_string(&line));
    text_free(&line);
}

static void forget_gestures(sandbox *app) {
    app->gesture = (gesture){0};
    app->owes_walk = false;
    app->walked_at = 0;
}

static void forget_world(void *user) {
    journal_clear(&((sandbox *)user)->log);
    forget_gestures(user);
}

static skulk_bytes remember_journal(void *user) { return journal_remember(&((sandbox *)user)->log); }

static void recall_journal(void *user, skulk_world *world, skulk_bytes notes) {
    sandbox *app = user;
    journal_recall(&app->log, world, notes);
    forget_gestures(app);
}

static void note_reload(void *user, const char *problem) {
    journal_note_reload(&((sandbox *)user)->log, problem);
}

static void close_session(session *play) {
    if (play) session_close(play);
    memory_free(NULL, play);
}

const char *app_title(const sandbox *app) {
    return app_is_attached(app) ? app->game.title : session_title(app->play);
}

void app_show_usual_overlays(sandbox *app) {
    for (int i = 0; i < OVERLAYS; i++)
        app->overlays[i] = i != OVERLAY_MESH && i != OVERLAY_VELOCITIES && i != OVERLAY_TIMINGS;
}

void app_show_new_scene(sandbox *app) {
    if (app->screen.window) {
        char title[MESSAGE_SIZE];
        snprintf(title, sizeof title, "Skulk - %s", app_title(app));
        // SDL takes only UTF-8, which a file's name, or a title that has been cut, need not be.
        text_buffer valid = {0};
        escape_text(&valid, ESCAPE_LINE, title);
        SDL_SetWindowTitle(app->screen.window, text_string(&valid));
        text_free(&valid);
    }
    camera_look_at_level(&app->view, app_lens(app));
    memory_free(NULL, app->behaviour);
    app->behaviour = NULL;
    app->tool = TOOL_NONE;
    app->timing_count = 0;
    app->follows_chosen = false;
    unattended_choose(app);
}

skulk_status app_open(sandbox *app, const char *path, skulk_error *error) {
    session *play = memory_zeroed(NULL, 1, sizeof *play);
    char *kept = memory_copy_text(NULL, path);
    skulk_status status = play && kept ? SKULK_OK : error_no_memory(error);
    if (play && kept) {
        play->listener = (session_listener){.event = take_event,
                                            .restarted = forget_world,
                                            .reloaded = note_reload,
                                            .remember = remember_journal,
                                            .recall = recall_journal,
                                            .user = app};
        play->takes_snapshots = true;
        play->follows_disk = app->watches_recordings;
        play->recording.has_seed = app->has_seed && !recording_has_extension(path);
        play->recording.seed = app->seed;
        status = open_for_play(play, path, error);
    }
    if (!play || !kept || status != SKULK_OK) {
        close_session(play);
        memory_free(NULL, kept);
        return status;
    }

    // The new session has opened, so it takes the old one's place.
    if (!app->play) app_show_usual_overlays(app);
    attached_close(app);
    bool is_restart = app->path && strcmp(app->path, kept) == 0;
    close_session(app->play);
    memory_free(NULL, app->path);
    app->play = play;
    app->path = kept;
    app->is_paused = app->is_seeking = false;

    session_catch_up(play);
    if (!is_restart) app_show_new_scene(app);
    return SKULK_OK;
}

void app_open_later(sandbox *app, const char *path) {
    memory_free(NULL, app->next_path);
    app->next_path = memory_copy_text(NULL, path);
}

void app_close(sandbox *app) {
    attached_close(app);
    close_session(app->play);
    journal_clear(&app->log);
    name_set_free(&app->menu_items);
    memory_free(NULL, app->path);
    memory_free(NULL, app->next_path);
    memory_free(NULL, app->behaviour);
    memory_free(NULL, app->figures.items);
    memory_free(NULL, app->dots.items);
    memory_free(NULL, app->ids.items);
    memory_free(NULL, app->positions.items);
    widgets_free(&app->ui);
    screen_close(&app->screen);
}

bool app_do(sandbox *app, input item) {
    // On the way to another moment, an input would cut the recording at one that nobody chose.
    if (app->is_seeking) return false;
    if (app_is_attached(app)) return attached_do(app, item);

    skulk_error error;
    if (session_input(app->play, item, &error) == SKULK_OK) return true;
    journal_say(&app->log, MESSAGE_REFUSAL, "%s", error.message);
    return false;
}

bool app_read(sandbox *app, uint64_t serial, skulk_agent_view *out) {
    return lens_read(app_lens(app), serial, out);
}

void app_choose(sandbox *app, uint64_t serial) {
    if (serial != app->chosen) app->scroll = app->verdicts_height = app->changes_height = 0;
    app->chosen = serial;
    app->follows_chosen &= serial != 0;
}

skulk_status app_draw(sandbox *app, skulk_error *error) {
    widgets *ui = &app->ui;
    TRY(canvas_begin(&ui->paint, app->screen.width, app->screen.height, app->screen.scale, error));
    float width = ui->paint.whole.width, height = ui->paint.whole.height;
    app->stage = (box){0, TOP_BAR, fmaxf(width - INSPECTOR, 1), fmaxf(height - TOP_BAR - TIME_BAR, 1)};
    menu_kind open_menu = app->menu;
    ui->is_covered = open_menu != MENU_NONE;

    ui_clip(ui, app->stage);
    stage_draw(app);
    panel_hud(app);
    panel_inspector(app, (box){app->stage.width, TOP_BAR, INSPECTOR, height - TOP_BAR});
    ui_clip(ui, ui->paint.whole);
    panel_top_bar(app, (box){0, 0, width, TOP_BAR});
    panel_timeline(app, (box){0, height - TIME_BAR, app->stage.width, TIME_BAR});
    ui->is_covered = false;
    if (open_menu != MENU_NONE) panel_menu(app);
    ui_draw_tip(ui);
    canvas_end(&ui->paint);

    if (open_menu == MENU_NONE) stage_take_pointer(app);
    stage_take_key(app);
    return SKULK_OK;
}

static void take_input(sandbox *app) {
    widgets_begin(&app->ui);
    SDL_Event event;
    // SDL_PollEvent must be called until it gives 0; left early, it gives the next frame no input.
    SDL_PumpEvents();
    for (bool takes_more = true;
         takes_more && SDL_PeepEvents(&event, 1, SDL_GETEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT) == 1;) {
        app->is_done |= event.type == SDL_QUIT;
        if (event.type == SDL_RENDER_DEVICE_RESET) screen_recover(&app->screen, &app->ui.paint);
        if (event.type == SDL_DROPFILE) app_open_later(app, event.drop.file);
        if (event.type == SDL_DROPFILE || event.type == SDL_DROPTEXT) SDL_free(event.drop.file);
        takes_more = widgets_take(&app->ui, &event, app->screen.points_per_unit);
    }
    screen_measure(&app->screen);
}

static void open_next(sandbox *app) {
    char *path = app->next_path;
    skulk_error error;
    app->next_path = NULL;
    if (path && app_open(app, path, &error) != SKULK_OK)
        journal_say(&app->log, MESSAGE_REFUSAL, "%s", error.message);
    memory_free(NULL, path);
}

skulk_status app_frame(sandbox *app, double seconds, skulk_error *error) {
    take_input(app);
    open_next(app);
    if (app_is_attached(app))
        attached_receive(app);
    else
        clock_advance(app, seconds);
    journal_age(&app->log, seconds);
    app->mark.age += seconds;

    double began = system_seconds();
    TRY(app_draw(app, error));
    if (app_is_attached(app)) attached_request(app);
    app->draw_seconds += (system_seconds() - began - app->draw_seconds) * SMOOTHING;
    app->frame_seconds += (seconds - app->frame_seconds) * SMOOTHING;
    return app->screen.window ? screen_show(&app->screen, &app->ui.paint, error) : SKULK_OK;
}
