// Turns the crowd's reports into the outcomes of moves, events for the host, and crossings of links.
#include "brain/move_reports.h"

#include "brain/actions.h"
#include "brain/agents.h"
#include "brain/bodies.h"
#include "brain/core_fields.h"
#include "brain/events.h"
#include "brain/internal.h"
#include "brain/link_tracks.h"
#include "brain/messages.h"
#include "brain/moves.h"
#include "brain/patrol.h"
#include "brain/standoff.h"
#include "brain/track.h"

static const outcome OUTCOME_OF_REPORT[] = {
    [REPORT_ARRIVED] = OUTCOME_DONE,      [REPORT_UNREACHABLE] = OUTCOME_UNREACHABLE,
    [REPORT_BLOCKED] = OUTCOME_BLOCKED,   [REPORT_GONE] = OUTCOME_GONE,
    [REPORT_WALL] = OUTCOME_WALL,         [REPORT_BODY] = OUTCOME_BODY,
    [REPORT_OBSTACLE] = OUTCOME_OBSTACLE, [REPORT_UNGROUNDED] = OUTCOME_UNGROUNDED,
};

// Has the behaviour, or else the host, play the link that the body has come to.
static void request_crossing(brain *brain, agent *agent, const crowd_report *report) {
    if (link_tracks_code(brain, agent)) {
        agents_wake(brain, agent);
        return;
    }

    const nav *nav = brain->sim.nav;
    const char *link_name = nav_link_name(nav, report->link);
    skulk_entry entries[] = {
        {skulk_string("from"), bodies_pose(brain, agent, NAME_POSITION)},
        {skulk_string("to"), skulk_point(swap_axes(brain->up, report->link_end))},
        {skulk_string("link"), skulk_string(link_name)},
    };

    // A link that has no name leaves the last entry out.
    skulk_value data = skulk_table(entries, COUNT_OF(entries) - (link_name ? 0 : 1));

    action *crossing;
    skulk_status status =
        actions_start(brain, agent, nav_link_action(nav, report->link), data, NULL, &crossing);
    if (status != SKULK_OK) crowd_finish_link(brain->sim.crowd, agent->slot, false);
}

// The id is kept in the track, since the body may be removed before the track is resumed.
static void note_collider(const brain *brain, track *track, uint32_t slot) {
    track->on.collider = agent_in_slot(brain, slot)->serial << SLOT_BITS | slot;
}

skulk_agent move_reports_collider(const brain *brain, const track *track) {
    ASSERT(track->wait == WAIT_MOVE && track->outcome == OUTCOME_BODY);
    return agents_make_id(brain, track->on.collider >> SLOT_BITS, track->on.collider % MOST_AGENTS);
}

static void report_end(brain *brain, agent *agent, const crowd_report *report) {
    ASSERT((size_t)report->kind < COUNT_OF(OUTCOME_OF_REPORT));
    outcome outcome = OUTCOME_OF_REPORT[report->kind];
    if (outcome == OUTCOME_WALL && crowd_is_ungrounded(brain->sim.crowd, agent->slot))
        outcome = OUTCOME_UNGROUNDED;
    if (outcome == OUTCOME_DONE && patrol_take_arrival(brain, agent)) return;
    if (outcome != OUTCOME_UNGROUNDED && standoff_take_outcome(brain, agent, outcome)) return;

    if (outcome == OUTCOME_BODY && agent->move_waiter)
        note_collider(brain, agent->move_waiter, report->other);
    if (outcome == OUTCOME_OBSTACLE && agent->move_waiter) agent->move_waiter->on.obstacle = report->obstacle;
    moves_conclude(brain, agent, outcome);
    if (outcome == OUTCOME_GONE) return;

    skulk_event event = {.kind = SKULK_EVENT_ARRIVED, .message = outcome_reason(outcome)};
    if (outcome == OUTCOME_OBSTACLE) event.data = skulk_integer((int64_t)report->obstacle);
    events_notify(brain, agent, event);
}

// Tells the host and the behaviour. If too much has been sent in this step, only the host hears.
static void report_trapped(brain *brain, agent *agent) {
    events_notify(brain, agent, (skulk_event){.kind = SKULK_EVENT_TRAPPED});
    if (agent_has_behaviour(agent)) (void)messages_send_event(brain, agent, "trapped", skulk_nil());
}

// The crowd has ended any order. A dash, or a patrol that pauses, has none.
static void report_lost_floor(brain *brain, agent *agent) {
    if (moves_is_under_way(brain, agent))
        report_end(brain, agent, &(crowd_report){.kind = REPORT_UNGROUNDED});
    actions_abort_crossing(brain, agent);

    events_notify(brain, agent, (skulk_event){.kind = SKULK_EVENT_UNGROUNDED});
    if (agent_has_behaviour(agent)) (void)messages_send_event(brain, agent, "ungrounded", skulk_nil());
}

void move_reports_collect(brain *brain) {
    uint32_t count;
    const crowd_report *reports = crowd_reports(brain->sim.crowd, &count);

    for (uint32_t i = 0; i < count; i++) {
        agent *agent = agent_in_slot(brain, reports[i].body);
        ASSERT(agent);
        if (reports[i].kind == REPORT_AT_LINK)
            request_crossing(brain, agent, &reports[i]);
        else if (reports[i].kind == REPORT_TRAPPED)
            report_trapped(brain, agent);
        else if (reports[i].kind == REPORT_LOST_FLOOR)
            report_lost_floor(brain, agent);
        else
            report_end(brain, agent, &reports[i]);
    }
}
