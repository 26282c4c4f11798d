// Playing the hero. One with a behaviour plays by itself until it is sent "take_control", and strikes when
// it is sent "attack". For one without, the sandbox does the striking.
#include "stage/stage.h"

#include "platform/files.h"

#include <math.h>
#include <string.h>

enum { STEPS_BETWEEN_WALKS = 6, MOST_STRUCK = 32, REACH_IN_RADII = 4 };

#define TAKE_CONTROL "take_control"

bool hero_is_controlled(const sandbox *app) {
    const input *inputs = app->play->recording.inputs.items;
    for (size_t i = 0; i < app->play->next_input; i++)
        if (inputs[i].kind == INPUT_SEND && inputs[i].subject == app->log.hero.serial &&
            strcmp(inputs[i].name, TAKE_CONTROL) == 0)
            return true;
    return false;
}

/// False if there is no hero to command.
static bool take_control(sandbox *app, skulk_agent_view *hero) {
    if (app->log.is_lost || !app_read(app, app->log.hero.serial, hero) || !hero->has_body) return false;
    if (!hero->behaviour || hero_is_controlled(app)) return true;
    return app_do(app, (input){.kind = INPUT_SEND, .subject = hero->id.serial, .name = TAKE_CONTROL});
}

static bool walk(sandbox *app, skulk_vec to) {
    skulk_agent_view hero;
    bool was_controlled = hero_is_controlled(app);
    if (!take_control(app, &hero)) return false;
    // The script hears of its loss of control only in the next step, and may stop the hero then.
    app->owes_walk = hero.behaviour && !was_controlled;
    app->walked_to = to;
    app->walked_at = app->play->step;
    return app_do(app, (input){.kind = INPUT_WALK, .subject = hero.id.serial, .at = to});
}

bool hero_is_wanted(const sandbox *app) {
    if (app_is_attached(app) || session_plays_game(app->play)) return false;
    return !app->log.hero.serial && !text_same_any_case(file_extension(app->play->recording.scene), ".lua");
}

/// Tiled's and LDtk's maps are in pixels; the other formats are in cells or metres.
static double radius_for_level(const sandbox *app) {
    const char *extension = file_extension(app->play->recording.scene);
    bool is_tiled = text_same_any_case(extension, ".tmx") || text_same_any_case(extension, ".tmj") ||
                    text_same_any_case(extension, ".json");
    bool is_ldtk = text_same_any_case(extension, ".ldtk") || text_same_any_case(extension, ".ldtkl");
    return is_tiled || is_ldtk ? 6 : 0.4;
}

void hero_walk_to_pointer(sandbox *app) {
    if (hero_is_wanted(app)) {
        app_do(app, (input){.kind = INPUT_SPAWN_PLAYER,
                            .at = stage_under_pointer(app),
                            .value = skulk_number(radius_for_level(app))});
        return;
    }
    if (walk(app, stage_under_pointer(app)))
        app->mark = (ripple){.at = app->walked_to, .colour = COLOUR_WHITE};
}

void hero_send_pointer(sandbox *app, const char *event) {
    skulk_agent_view hero;
    if (!take_control(app, &hero)) return;

    skulk_vec at = stage_under_pointer(app);
    app->mark = (ripple){.at = at, .colour = COLOUR_ORANGE};
    app_do(app,
           (input){.kind = INPUT_SEND, .subject = hero.id.serial, .name = event, .value = skulk_point(at)});
}

void hero_after_step(sandbox *app) {
    if (app->owes_walk) {
        app->owes_walk = false;
        walk(app, app->walked_to);
    }

    // In the past, following would wipe out the recording that is being played.
    bool is_in_present = app->play->step == app->play->recording.steps;
    if (!app->hero_follows_pointer || !is_in_present) return;

    bool is_pointer_free = !app->gesture.is_held && box_holds(app->stage, app->ui.pointer);
    bool is_due = app->play->step >= app->walked_at + STEPS_BETWEEN_WALKS;
    point last = camera_project(&app->view, app->walked_to);
    bool has_moved = hypotf(last.x - app->ui.pointer.x, last.y - app->ui.pointer.y) > 2;
    if (is_pointer_free && is_due && has_moved) walk(app, stage_under_pointer(app));
}

void stage_hit(sandbox *app, uint64_t serial) {
    app_do(app, (input){.kind = INPUT_HIT, .subject = serial, .value = skulk_integer(HIT_DAMAGE)});
}

void hero_attack(sandbox *app) {
    skulk_agent_view hero;
    if (!take_control(app, &hero)) return;
    app->mark = (ripple){.at = hero.position, .reach = REACH_IN_RADII * hero.radius, .colour = COLOUR_ORANGE};
    if (hero.behaviour) {
        app_do(app, (input){.kind = INPUT_SEND, .subject = hero.id.serial, .name = "attack"});
        return;
    }
    skulk_agent struck[MOST_STRUCK];
    size_t count = 0;
    skulk_world_within(app->play->world, hero.position, app->mark.reach, NULL, struck, MOST_STRUCK, &count);
    for (size_t i = 0; i < count && i < MOST_STRUCK; i++)
        if (struck[i].serial != hero.id.serial) stage_hit(app, struck[i].serial);
}
