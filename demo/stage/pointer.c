// The mouse on the stage. A click chooses an agent or moves the hero; a drag moves what it began on.
#include "stage/stage.h"

#include <math.h>
#include <string.h>

#define DRAG_DISTANCE 4.0F
#define LEAST_REACH 9.0F
#define ZOOM_PER_NOTCH 1.2
#define OBSTACLE_POINTS 40.0

static hover_target find_agent(sandbox *app) {
    const dot *found = NULL;
    float nearest = INFINITY;
    for (size_t i = 0; i < app->dots.count; i++) {
        const dot *body = &app->dots.items[i];
        float x = body->at.x - app->ui.pointer.x, y = body->at.y - app->ui.pointer.y;
        float reach = SDL_max(body->radius + 1, LEAST_REACH);
        if (x * x + y * y > reach * reach || x * x + y * y >= nearest) continue;
        nearest = x * x + y * y;
        found = body;
    }
    if (!found) return (hover_target){.kind = HOVER_FLOOR};
    return (hover_target){HOVER_AGENT, found->id.serial, camera_unproject(&app->view, found->at)};
}

hover_target stage_find_hovered(sandbox *app) {
    hover_target agent = find_agent(app);
    if (agent.kind == HOVER_AGENT || app_is_attached(app) || session_plays_game(app->play)) return agent;
    skulk_vec at = camera_unproject(&app->view, app->ui.pointer);
    for (size_t i = app->play->obstacles.count; i-- > 0;) {
        const square_obstacle *obstacle = &app->play->obstacles.items[i];
        skulk_vec centre = swap_axes(app->view.up, obstacle->centre);
        if (fmax(fabs(at.x - centre.x), fabs(at.y - centre.y)) < obstacle->width / 2)
            return (hover_target){HOVER_OBSTACLE, i, centre};
    }
    size_t wall = 0;
    if (skulk_level_find_wall(session_level(app->play), swap_axes(app->view.up, at), &wall))
        return (hover_target){HOVER_WALL, wall, at};
    return (hover_target){.kind = HOVER_FLOOR};
}

skulk_vec stage_under_pointer(sandbox *app) {
    return camera_pick(&app->view, app_lens(app), camera_unproject(&app->view, app->ui.pointer));
}

double stage_obstacle_width(const sandbox *app) {
    return exp2(round(log2(OBSTACLE_POINTS / app->view.zoom)));
}

/// Until one is picked from the menu: the chosen agent's.
static const char *behaviour_to_spawn(sandbox *app) {
    skulk_agent_view agent;
    if (app->behaviour) return app->behaviour;
    return app_read(app, app->chosen, &agent) && !is_player(&agent) ? agent.behaviour : NULL;
}

void stage_place(sandbox *app, tool_kind tool) {
    skulk_vec at = stage_under_pointer(app);
    if (tool == TOOL_OBSTACLE)
        app_do(
            app,
            (input){.kind = INPUT_ADD_OBSTACLE, .at = at, .value = skulk_number(stage_obstacle_width(app))});
    else if (behaviour_to_spawn(app))
        app_do(app, (input){.kind = INPUT_SPAWN, .name = behaviour_to_spawn(app), .at = at});
    else
        scenes_open_menu(app, MENU_BEHAVIOURS);
}

/// An agent that is dragged over a wall stays on the nearest floor.
static void drag_agent(sandbox *app, skulk_vec to) {
    skulk_agent_view agent;
    skulk_vec at = camera_pick(&app->view, app_lens(app), to);
    if (!app_read(app, app->gesture.held.subject, &agent) || agent.is_final) return;
    skulk_world_snap(app->play->world, at, 0, &at);
    app_do(app, (input){.kind = INPUT_TELEPORT, .subject = agent.id.serial, .at = at});
}

static void drag(sandbox *app) {
    gesture *gesture = &app->gesture;
    skulk_up up = app->view.up;
    skulk_vec now = camera_unproject(&app->view, app->ui.pointer);
    skulk_vec to = {gesture->held.at.x + now.x - gesture->from.x,
                    gesture->held.at.y + now.y - gesture->from.y, gesture->held.at.z};
    skulk_vec by = {now.x - gesture->reached.x, now.y - gesture->reached.y, 0};
    if (gesture->held.kind == HOVER_FLOOR) {
        camera_pan(&app->view, gesture->last.x - app->ui.pointer.x, gesture->last.y - app->ui.pointer.y);
        app->follows_chosen = false;
    } else if (gesture->held.kind == HOVER_AGENT) {
        drag_agent(app, to);
    } else if (gesture->held.kind == HOVER_OBSTACLE) {
        app_do(
            app,
            (input){.kind = INPUT_MOVE_OBSTACLE, .subject = gesture->held.subject, .at = swap_axes(up, to)});
    } else if (app_do(app, (input){.kind = INPUT_MOVE_WALL,
                                   .subject = gesture->held.subject,
                                   .at = swap_axes(up, by)})) {
        gesture->reached = now;
    }
    gesture->last = app->ui.pointer;
}

static void press(sandbox *app) {
    const widgets *ui = &app->ui;
    skulk_vec at = camera_unproject(&app->view, ui->pointer);
    app->gesture =
        (gesture){.is_held = true, .start = ui->pointer, .last = ui->pointer, .from = at, .reached = at};
    if (ui->pressed == SDL_BUTTON_LEFT && app->tool == TOOL_NONE) app->gesture.held = stage_find_hovered(app);
    if (app->gesture.held.kind == HOVER_AGENT) app_choose(app, app->gesture.held.subject);
}

static void click(sandbox *app) {
    if (app->tool != TOOL_NONE)
        stage_place(app, app->tool);
    else if (app->gesture.held.kind != HOVER_AGENT)
        hero_walk_to_pointer(app);
    app->tool = TOOL_NONE;
}

void stage_take_pointer(sandbox *app) {
    const widgets *ui = &app->ui;
    gesture *gesture = &app->gesture;
    bool is_on_stage = !ui->is_taken && box_holds(app->stage, ui->pointer);
    if (is_on_stage && ui->wheel != 0) camera_zoom(&app->view, ui->pointer, pow(ZOOM_PER_NOTCH, ui->wheel));
    if (is_on_stage && ui->pressed) press(app);
    if (!gesture->is_held) return;

    gesture->is_drag |=
        hypotf(ui->pointer.x - gesture->start.x, ui->pointer.y - gesture->start.y) > DRAG_DISTANCE;
    if (gesture->is_drag && (ui->pointer.x != gesture->last.x || ui->pointer.y != gesture->last.y)) drag(app);
    if (!gesture->is_drag && ui->released == SDL_BUTTON_LEFT) click(app);
    if (!gesture->is_drag && ui->released == SDL_BUTTON_RIGHT) abilities_use(app, 0);
    if (!ui->held) *gesture = (struct gesture){0};
}
