// With nobody at the window, the sandbox itself picks an agent and a moment to show.
#include "app.h"

#include "cli/console.h"
#include "stage/stage.h"

#include <math.h>

enum { STEPS_PER_LOOK = 6 };

void unattended_choose(sandbox *app) {
    skulk_world *world = app->play->world;
    double best = -1;
    app_choose(app, 0);
    stage_list_bodies(app);
    for (size_t i = 0; i < app->ids.count; i++) {
        skulk_agent_view agent;
        if (!app_read(app, app->ids.items[i].serial, &agent)) continue;
        const agent_history *history = journal_history(&app->log, agent.id);
        if (!history || !agent.behaviour || agent.is_final || is_player(&agent)) continue;
        double distance = 0;
        if (app->log.hero.serial) skulk_agent_distance(world, agent.id, app->log.hero, &distance);
        // Of those on the move, one that is far off has the most to show; of the rest, one that is near.
        double nearness = 1 / (2 + distance);
        double interest = 0.05 * history->change_count + (agent.is_moving ? 2 - nearness : nearness);
        if (interest > best) app_choose(app, agent.id.serial);
        best = fmax(best, interest);
    }
}

/// More for many different states, and for many bodies on the move.
static double liveliness(sandbox *app) {
    double score = 0, walkers = 0;
    stage_take_census(app);
    for (size_t i = 0; i < app->tally_count; i++)
        if (app->tallies[i].colour != COLOUR_GREY) score += 1 + log(app->tallies[i].count) / 4;
    for (size_t i = 0; i < app->figures.count; i++) walkers += app->figures.items[i].agent.is_moving;
    return score + sqrt(walkers);
}

static skulk_status step(sandbox *app, skulk_error *error) {
    journal_age(&app->log, 1 / session_steps_per_second(app->play));
    return session_step(app->play, error);
}

skulk_status unattended_play(sandbox *app, uint32_t steps, bool picks_moment, skulk_error *error) {
    session *play = app->play;
    uint32_t moment = steps;
    double best = 0;
    app->prints_states = true;
    TRY(session_watch(play, error));
    TRY(app_draw(app, error));
    while (play->step < steps && !console_has_failed()) {
        TRY(step(app, error));
        double score = picks_moment && play->step % STEPS_PER_LOOK == 0 ? liveliness(app) : -1;
        if (score >= best) moment = play->step;
        best = fmax(best, score);
    }
    app->prints_states = false;
    if (!console_flush()) return SKULK_OK;
    // A fault is what most needs to be seen.
    if (moment < steps && app->log.fault_count == 0) TRY(session_restart(play, error));
    while (play->step < moment) TRY(step(app, error));
    unattended_choose(app);
    widgets_begin(&app->ui);
    return app_draw(app, error);
}
