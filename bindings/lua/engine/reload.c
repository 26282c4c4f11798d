// Reloads when the host asks, or when a poll before a step finds a change.
#include "lua/engine/reload.h"

#include "lua/engine/modules.h"
#include "lua/guard/memory.h"

#include <math.h>

// In seconds of game time or of the clock's, whichever pass first. A change counts once two polls agree on
// it, so it takes at most twice this long.
#define POLL_INTERVAL 0.06

void reload_init(skulk_scripts *scripts, bool is_watching) {
    scripts->reload = (reload_state){.is_watching = is_watching, .last_poll = system_seconds()};
}

void reload_watch_level(skulk_scripts *scripts, source_list *sources,
                        skulk_status (*rebuild)(void *user, skulk_error *error), void *user) {
    scripts->reload.level = (level_watch){.sources = sources, .rebuild = rebuild, .user = user};
}

void reload_note_added_source(skulk_scripts *scripts) { scripts->reload.has_added_source = true; }

static source_change poll_level(const skulk_scripts *scripts) {
    source_list *sources = scripts->reload.level.sources;
    return sources ? sources_poll(sources) : SOURCES_UNCHANGED;
}

static void reload_level(skulk_scripts *scripts) {
    level_watch *level = &scripts->reload.level;
    sources_accept(level->sources);
    level->result.status = level->rebuild(level->user, &level->result);
    if (level->result.status != SKULK_OK)
        skulk_engine_report(scripts->world, SKULK_EVENT_ERROR, level->result.message);
}

skulk_status reload_scripts(skulk_scripts *scripts, bool has_changed, skulk_error *error) {
    bool is_recorded =
        recording_begin_call(scripts, has_changed ? ENGINE_RELOAD_CHANGES : ENGINE_RELOAD, NULL, NULL);
    sources_accept(&scripts->sources);
    scripts->reload.has_added_source = false;
    skulk_status status = modules_reload(scripts, error);

    // A file that stays broken fails every reload, but is reported as an event only when something has
    // changed.
    if (status != SKULK_OK && has_changed)
        skulk_engine_report(scripts->world, SKULK_EVENT_ERROR, error->message);
    guard_collect_some(&scripts->guard);

    if (is_recorded) skulk_engine_end_input(scripts->world, status == SKULK_NO_MEMORY);
    return status;
}

skulk_status skulk_scripts_reload(skulk_scripts *scripts) {
    if (!scripts) return SKULK_INVALID;
    skulk_error error;
    if (skulk_engine_is_busy(scripts->world)) {
        error_write(&error, SKULK_BUSY,
                    "cannot reload a world from inside its own callback; do it after the step");
        return skulk_engine_fail(scripts->world, &error);
    }

    if (poll_level(scripts) != SOURCES_UNCHANGED) reload_level(scripts);

    bool has_changed =
        sources_poll(&scripts->sources) != SOURCES_UNCHANGED || scripts->reload.has_added_source;
    if (reload_scripts(scripts, has_changed, &error) != SKULK_OK)
        return skulk_engine_fail(scripts->world, &error);

    // A level that stays broken fails every reload too.
    const skulk_error *level_result = &scripts->reload.level.result;
    return level_result->status == SKULK_OK ? SKULK_OK : skulk_engine_fail(scripts->world, level_result);
}

// When steps are far apart, waiting for a second poll would take longer than any editor does to save.
static bool should_reload(source_change change, double time_since_poll) {
    bool are_polls_rare = time_since_poll > 2 * POLL_INTERVAL;
    return change == SOURCES_CHANGED || (change == SOURCES_CHANGING && are_polls_rare);
}

static void before_step(void *user, double dt) {
    skulk_scripts *scripts = user;
    if (scripts->spectator.user) scripts->spectator.before_step(scripts->spectator.user);

    reload_state *reload = &scripts->reload;
    if (!reload->is_watching) return;

    double now = system_seconds();
    reload->game_time_since_poll += dt;
    double time_since_poll = fmax(reload->game_time_since_poll, now - reload->last_poll);
    if (time_since_poll < POLL_INTERVAL) return;
    reload->game_time_since_poll = 0;
    reload->last_poll = now;

    if (should_reload(poll_level(scripts), time_since_poll)) reload_level(scripts);

    // A failure reaches the host as an event.
    skulk_error error;
    if (should_reload(sources_poll(&scripts->sources), time_since_poll) || reload->has_added_source)
        reload_scripts(scripts, true, &error);
}

void reload_set_callbacks(skulk_engine *engine) { engine->before_step = before_step; }
