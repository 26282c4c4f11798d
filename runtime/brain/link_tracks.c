// Starts, ends and aborts the track in which a behaviour plays a link.
#include "brain/link_tracks.h"

#include "brain/bodies.h"
#include "brain/core_fields.h"
#include "brain/internal.h"
#include "brain/lifecycle.h"
#include "brain/open_actions.h"
#include "brain/tracks.h"

// Whether the body stands at a link that has an action, which the host has not been asked to play.
static bool awaits_behaviour(const brain *brain, const agent *agent, uint32_t *link) {
    vec3 end;
    return agent->has_body && crowd_played_link(brain->sim.crowd, agent->slot, link, &end) &&
           !open_actions_crossing(agent);
}

const skulk_code *link_tracks_code(const brain *brain, const agent *agent) {
    const behaviour *behaviour = agent_behaviour(brain, agent);
    if (!behaviour || behaviour->links.count == 0 || agent->is_final || agent->is_faulted) return NULL;

    uint32_t link;
    if (!awaits_behaviour(brain, agent, &link)) return NULL;

    const char *action = nav_link_action(brain->sim.nav, link);
    uint32_t name = action ? names_find(&brain->names, action) : NONE;
    for (uint32_t i = 0; i < behaviour->links.count; i++)
        if (behaviour->links.items[i].event == name) return &behaviour->links.items[i].code;
    return NULL;
}

// The place in the root state's list that holds the link's track, or else the end of that list.
static track **find_place(const agent *agent) {
    track **place = &agent_state_at(agent, 0)->tracks;
    while (*place && (*place)->link_role == LINK_ROLE_NONE) place = &(*place)->next;
    return place;
}

static bool cancel_track(turn *turn, track **place) {
    track *cancelled = *place;
    *place = cancelled->next;
    cancelled->next = NULL;
    tracks_cancel_list(turn->brain, turn->agent, 0, &cancelled, CANCEL_FOR_GOOD);
    return turn_settle(turn);
}

static bool start_track(turn *turn, const skulk_code *code, track **place) {
    brain *brain = turn->brain;
    if (tracks_create(brain, &(track){.clock = turn->time, .slot = turn->slot}, code, 1, place) == SKULK_OK) {
        (*place)->link_role = LINK_ROLE_PLAYS;
        return false;
    }

    lifecycle_fault(brain, turn->agent, brain->error->message);
    return turn_settle(turn);
}

bool link_tracks_update(turn *turn) {
    brain *brain = turn->brain;
    agent *agent = turn->agent;
    track **place = find_place(agent);

    uint32_t link;
    if (*place) {
        if ((*place)->link_role == LINK_ROLE_PLAYS && awaits_behaviour(brain, agent, &link)) return false;
        if (cancel_track(turn, place)) return true;
        place = find_place(agent);
    }

    const skulk_code *code = link_tracks_code(brain, agent);
    return code && start_track(turn, code, place);
}

skulk_value link_tracks_describe(const brain *brain, const agent *agent, skulk_entry entries[LINK_ENTRIES]) {
    uint32_t link;
    vec3 end;
    if (!crowd_played_link(brain->sim.crowd, agent->slot, &link, &end)) return skulk_nil();

    const char *name = nav_link_name(brain->sim.nav, link);
    entries[0] = (skulk_entry){skulk_string("from"), bodies_pose(brain, agent, NAME_POSITION)};
    entries[1] = (skulk_entry){skulk_string("to"), skulk_point(swap_axes(brain->up, end))};
    entries[2] = (skulk_entry){skulk_string("action"), skulk_string(nav_link_action(brain->sim.nav, link))};
    entries[3] = (skulk_entry){skulk_string("name"), skulk_string(name)};
    return skulk_table(entries, name ? LINK_ENTRIES : LINK_ENTRIES - 1);
}

void link_tracks_finish(brain *brain, const track *track) {
    ASSERT(track->link_role == LINK_ROLE_PLAYS);
    crowd_finish_link(brain->sim.crowd, track->slot, !track->ends_siblings);
}

void link_tracks_abort(brain *brain, agent *agent) {
    if (!agent_has_behaviour(agent)) return;

    uint32_t link;
    if (awaits_behaviour(brain, agent, &link)) crowd_finish_link(brain->sim.crowd, agent->slot, false);

    track *track = agent->depth > 0 ? *find_place(agent) : NULL;
    if (!track) return;
    track->link_role = LINK_ROLE_ABORTED;
    agents_wake(brain, agent);
}

void link_tracks_follow_reload(brain *brain, const agent *agent) {
    uint32_t link;
    if (awaits_behaviour(brain, agent, &link) && !link_tracks_code(brain, agent))
        crowd_finish_link(brain->sim.crowd, agent->slot, false);
}
