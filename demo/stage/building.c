// The keys that dig, flood and build at the pointer. They work on a grid, so that squares join, and holding
// one draws with it.
#include "stage/stage.h"

#include <math.h>

/// The middle of the grid's cell under the pointer, at the height of the floor there.
static skulk_vec cell_under_pointer(sandbox *app, double width) {
    skulk_vec at = camera_unproject(&app->view, app->ui.pointer);
    at.x = (floor(at.x / width) + 0.5) * width;
    at.y = (floor(at.y / width) + 0.5) * width;
    return camera_pick(&app->view, app_lens(app), at);
}

static bool repeats_last_input(const sandbox *app, const input *next) {
    if (app->play->next_input == 0) return false;

    const input *last = &app->play->recording.inputs.items[app->play->next_input - 1];
    skulk_vec one = swap_axes(app->view.up, last->at);
    skulk_vec other = swap_axes(app->view.up, next->at);
    return last->kind == next->kind && one.x == other.x && one.y == other.y;
}

void building_take_key(sandbox *app, SDL_Keycode key) {
    bool is_building_key = key == SDLK_x || key == SDLK_c || key == SDLK_b;
    if (!is_building_key || !box_holds(app->stage, app->ui.pointer)) return;

    double width = stage_obstacle_width(app);
    input next = {.kind = key == SDLK_x   ? INPUT_DIG
                          : key == SDLK_c ? INPUT_FLOOD
                                          : INPUT_BUILD,
                  .at = cell_under_pointer(app, width),
                  .value = skulk_number(width)};
    if (!app->ui.is_repeat || !repeats_last_input(app, &next)) app_do(app, next);
}
