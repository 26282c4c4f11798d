// The keyboard. panels/keys.c lists these on the screen.
#include "stage/stage.h"

enum { PAN_POINTS = 60, JUMP_STEPS = 2 * STEPS_PER_SECOND };

#define ZOOM_PER_PRESS 1.4

static void take_view_key(sandbox *app, SDL_Keycode key) {
    camera *view = &app->view;
    int right = (key == SDLK_d) - (key == SDLK_a), down = (key == SDLK_s) - (key == SDLK_w);
    if (right || down) camera_pan(view, (float)(right * PAN_POINTS), (float)(down * PAN_POINTS));
    if (key == SDLK_HOME || key == SDLK_0) view->is_fitted = true;
    if (right || down || view->is_fitted) app->follows_chosen = false;
    if (key == SDLK_PLUS || key == SDLK_EQUALS || key == SDLK_KP_PLUS)
        camera_zoom(view, box_centre(app->stage), ZOOM_PER_PRESS);
    if (key == SDLK_MINUS || key == SDLK_KP_MINUS)
        camera_zoom(view, box_centre(app->stage), 1 / ZOOM_PER_PRESS);
    if (key == SDLK_PAGEUP || key == SDLK_PAGEDOWN) camera_pick_floor(view, key == SDLK_PAGEUP ? 1 : -1);
}

static void take_time_key(sandbox *app, SDL_Keycode key) {
    switch (key) {
    case SDLK_PERIOD: app->is_paused = app->wants_step = true; break;
    case SDLK_COMMA: clock_seek(app, clock_step(app) - 1.0); break;
    case SDLK_LEFT: clock_seek(app, (double)clock_step(app) - JUMP_STEPS); break;
    case SDLK_RIGHT: clock_seek(app, (double)clock_step(app) + JUMP_STEPS); break;
    case SDLK_UP: clock_change_pace(app, 1); break;
    case SDLK_DOWN: clock_change_pace(app, -1); break;
    default: break;
    }
}

/// An obstacle under the pointer goes first; failing that, the chosen agent.
static void remove_something(sandbox *app) {
    hover_target found = stage_find_hovered(app);
    if (found.kind == HOVER_OBSTACLE)
        app_do(app, (input){.kind = INPUT_REMOVE_OBSTACLE, .subject = found.subject});
    else if (app->chosen)
        app_do(app, (input){.kind = INPUT_REMOVE, .subject = app->chosen});
}

static void back_out(sandbox *app) {
    if (app->menu == MENU_NONE && app->tool == TOOL_NONE) app_choose(app, 0);
    app->menu = MENU_NONE;
    app->tool = TOOL_NONE;
}

static void toggle_menu(sandbox *app, menu_kind menu) {
    scenes_open_menu(app, app->menu == menu ? MENU_NONE : menu);
}

/// Holding one of these does it once.
static void take_single_key(sandbox *app, SDL_Keycode key) {
    bool is_on_stage = box_holds(app->stage, app->ui.pointer);
    if (key == SDLK_p) app->is_paused ^= true;
    if (key == SDLK_r && !app_is_attached(app)) app_open_later(app, app->path);
    if (key == SDLK_m) app->hero_follows_pointer ^= true;
    if (key == SDLK_f) app->follows_chosen = !app->follows_chosen && app->chosen;
    if (key >= SDLK_1 && key < SDLK_1 + OVERLAYS) app->overlays[key - SDLK_1] ^= true;
    if ((key == SDLK_o || key == SDLK_n) && is_on_stage)
        stage_place(app, key == SDLK_o ? TOOL_OBSTACLE : TOOL_AGENT);
    if (is_on_stage) abilities_take_key(app, key);
    if (key == SDLK_DELETE || key == SDLK_BACKSPACE) remove_something(app);
    if (key == SDLK_ESCAPE) back_out(app);
    if (key == SDLK_TAB) toggle_menu(app, MENU_SCENES);
    if (key == SDLK_k || key == SDLK_F1) toggle_menu(app, MENU_KEYS);
}

void stage_take_key(sandbox *app) {
    SDL_Keysym key = app->ui.key;
    if (!key.sym || (key.mod & KMOD_ALT)) return;
    if (key.mod & (KMOD_CTRL | KMOD_GUI)) {
        if (key.sym == SDLK_s && !app->ui.is_repeat) recordings_save(app, key.mod & KMOD_SHIFT);
        app->is_done |= key.sym == SDLK_q;
        return;
    }
    take_view_key(app, key.sym);
    take_time_key(app, key.sym);
    building_take_key(app, key.sym);
    if (key.sym == SDLK_SPACE) hero_attack(app);
    if (key.sym == SDLK_h && app->chosen) stage_hit(app, app->chosen);
    if (!app->ui.is_repeat) take_single_key(app, key.sym);
}
