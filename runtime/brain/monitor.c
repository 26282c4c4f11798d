// Calls the world's monitor, and lists an agent's tracks for it.
#include "brain/monitor.h"

#include "brain/internal.h"
#include "brain/track.h"

void monitor_set(brain *brain, monitor monitor) { brain->monitor = monitor; }

void monitor_notify(brain *brain, skulk_milestone milestone, const agent *agent, const char *text,
                    const char *where) {
    if (!brain->monitor.function) return;

    // Nothing is settled until the code that has led here is ready for it.
    brain->busy_depth++;
    brain->monitor.function(brain->monitor.user, milestone, agent_id(brain, agent), text, where);
    brain->busy_depth--;
}

static void show_list(const brain *brain, const track *list, uint32_t state_name, engine_track_visitor *visit,
                      void *user) {
    for (const track *track = list; track; track = track->next) {
        bool is_running = brain->running && brain->running->track == track;
        if (track->code.function == brain->engine.function && (is_running || track_is_suspended(track))) {
            visit(user, &(skulk_engine_track){.state = name_text(brain, state_name),
                                              .memory = track->memory,
                                              .depth = track->nesting,
                                              .is_running = is_running});
        }
        if (track_has_branches(track)) show_list(brain, track->on.branches, state_name, visit, user);
    }
}

void monitor_show_tracks(const brain *brain, const agent *agent, engine_track_visitor *visit, void *user) {
    if (!agent_has_behaviour(agent)) return;

    for (uint32_t depth = 0; depth < agent->depth; depth++) {
        const active_state *active = agent_state_at(agent, depth);
        show_list(brain, active->tracks, active->name, visit, user);
    }
}
