// Turns moves into the crowd's orders, and its reports into outcomes and events.
#include "brain/moves.h"

#include "brain/actions.h"
#include "brain/agents.h"
#include "brain/bodies.h"
#include "brain/core_fields.h"
#include "brain/events.h"
#include "brain/fields.h"
#include "brain/internal.h"
#include "brain/messages.h"
#include "brain/track.h"

#include <inttypes.h>

// What a kind of move becomes. ORDER_NONE for a point means that it needs a target, and for a target, that
// it ignores one.
typedef struct move_orders {
    order_kind with_point;
    order_kind with_target;
    bool point_is_offset; // The point is ahead of the target and to its left, whichever axis is up.
} move_orders;

static const move_orders ORDERS_OF_MOVE[] = {
    [SKULK_MOVE_TO] = {.with_point = ORDER_GO_TO, .with_target = ORDER_APPROACH},
    [SKULK_MOVE_FOLLOW] = {.with_target = ORDER_FOLLOW},
    [SKULK_MOVE_ESCORT] = {.with_target = ORDER_ESCORT, .point_is_offset = true},
    [SKULK_MOVE_FLEE] = {.with_point = ORDER_FLEE, .with_target = ORDER_FLEE},
    [SKULK_MOVE_WANDER] = {.with_point = ORDER_WANDER},
};

// As scripts spell them.
static const char VERB_OF_ORDER[][8] = {
    [ORDER_NONE] = "stop",     [ORDER_GO_TO] = "move_to", [ORDER_APPROACH] = "move_to",
    [ORDER_FOLLOW] = "follow", [ORDER_ESCORT] = "escort", [ORDER_FLEE] = "flee",
    [ORDER_WANDER] = "wander",
};

static const outcome OUTCOME_OF_REPORT[] = {
    [REPORT_ARRIVED] = OUTCOME_DONE,
    [REPORT_UNREACHABLE] = OUTCOME_UNREACHABLE,
    [REPORT_BLOCKED] = OUTCOME_BLOCKED,
    [REPORT_GONE] = OUTCOME_GONE,
};

// Ending.

// Ends the scheduler's side of a move, and leaves the crowd's order as it is.
static void end_move(brain *brain, agent *agent, outcome outcome) {
    if (agent->move_waiter) track_set_outcome(brain, agent->move_waiter, outcome);
    agent->move_waiter = NULL;
    agent->move_is_orphan = false;

    agents_refer_to_move_goal(brain, agent, NULL);
}

void moves_end(brain *brain, agent *agent, outcome outcome) {
    end_move(brain, agent, outcome);
    if (agent->has_body)
        crowd_order(brain->sim.crowd, agent->slot, &(order){.kind = ORDER_NONE, .target = NONE});
}

void moves_stop(brain *brain, agent *agent, outcome outcome) {
    moves_end(brain, agent, outcome);
    actions_abort_crossing(brain, agent);
}

void moves_cancel(brain *brain, agent *agent) {
    agent->move_waiter = NULL;
    moves_end(brain, agent, OUTCOME_REPLACED);
}

void moves_orphan(brain *brain, agent *agent) {
    agent->move_waiter = NULL;
    agent->move_is_orphan = true;
    brain->sim.has_orphan_moves = true;
}

void moves_stop_orphans(brain *brain) {
    simulation *sim = &brain->sim;
    if (!sim->has_orphan_moves) return;

    for (uint32_t slot = 0; slot < sim->slots.count; slot++) {
        agent *agent = agent_in_slot(brain, slot);
        if (agent && agent->move_is_orphan) moves_end(brain, agent, OUTCOME_REPLACED);
    }
    sim->has_orphan_moves = false;
}

// Starting.

static skulk_status check_move(brain *brain, const skulk_move *move) {
    if ((size_t)move->kind >= COUNT_OF(ORDERS_OF_MOVE))
        return error_set(brain->error, SKULK_INVALID, "the move has no known kind");
    if (!vec3_is_finite(move->point))
        return error_set(brain->error, SKULK_INVALID, "the point holds NaN or infinity");
    if (!(isfinite(move->distance) && move->distance >= 0))
        return error_set(brain->error, SKULK_INVALID, "the distance is %s; expected a number from 0 up",
                         DECIMAL(move->distance));
    return SKULK_OK;
}

static bool has_target(const skulk_move *move) {
    return move->target.serial != 0 && ORDERS_OF_MOVE[move->kind].with_target != ORDER_NONE;
}

// Fills all of the order but its target.
static skulk_status make_order(brain *brain, const skulk_move *move, order *out) {
    const move_orders *orders = &ORDERS_OF_MOVE[move->kind];
    order_kind kind = has_target(move) ? orders->with_target : orders->with_point;
    if (kind == ORDER_NONE) return error_set(brain->error, SKULK_GONE, "the move has no target");

    vec3 offset = {move->point.x, move->point.y, 0};
    vec3 point = orders->point_is_offset ? offset : swap_axes(brain->up, move->point);
    *out = (order){.kind = kind, .target = NONE, .point = point, .distance = move->distance};
    return SKULK_OK;
}

static skulk_status find_goal(brain *brain, const agent *mover, skulk_agent id, agent **goal) {
    TRY(agents_get(brain, id, goal));
    if (*goal == mover)
        return error_set(brain->error, SKULK_INVALID, "an agent cannot be the target of its own move");

    TRY(agents_check_not_final(brain, *goal));
    return bodies_require(brain, *goal);
}

skulk_status moves_start(brain *brain, agent *agent, const skulk_move *move, track *waiter) {
    order order;
    TRY(bodies_require(brain, agent));
    TRY(check_move(brain, move));
    TRY(make_order(brain, move, &order));
    TRY(agents_check_authority(brain, agent));

    struct agent *goal = NULL;
    if (has_target(move)) {
        TRY(find_goal(brain, agent, move->target, &goal));
        order.target = goal->slot;
    }

    // A script can change its table of costs without the core's knowing, so each move reads that again.
    if (fields_get(brain, agent, NAME_COSTS, NULL).kind == SKULK_OBJECT)
        TRY(fields_apply_costs(brain, agent));

    // Nothing can fail from here on.
    end_move(brain, agent, OUTCOME_REPLACED);
    crowd_order(brain->sim.crowd, agent->slot, &order);
    agents_refer_to_move_goal(brain, agent, goal);
    agent->move_waiter = waiter;
    return SKULK_OK;
}

skulk_status moves_teleport(brain *brain, agent *agent, vec3 position) {
    ASSERT(agent->has_body);
    TRY(crowd_teleport(brain->sim.crowd, agent->slot, position, brain->error));

    actions_abort_crossing(brain, agent);
    agents_wake(brain, agent);
    return SKULK_OK;
}

// The crowd's reports.

// Asks the host to play the link that the body has come to.
static void request_crossing(brain *brain, agent *agent, const crowd_report *report) {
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

static void report_end(brain *brain, agent *agent, report_kind kind) {
    ASSERT((size_t)kind < COUNT_OF(OUTCOME_OF_REPORT));
    outcome outcome = OUTCOME_OF_REPORT[kind];
    end_move(brain, agent, outcome);
    if (outcome == OUTCOME_GONE) return;

    events_notify(brain, agent,
                  (skulk_event){.kind = SKULK_EVENT_ARRIVED, .message = outcome_reason(outcome)});
}

// Tells the host and the behaviour. If too much has been sent in this step, only the host hears.
static void report_trapped(brain *brain, agent *agent) {
    events_notify(brain, agent, (skulk_event){.kind = SKULK_EVENT_TRAPPED});
    if (agent_has_behaviour(agent)) (void)messages_send_event(brain, agent, "trapped", skulk_nil());
}

void moves_collect_reports(brain *brain) {
    uint32_t count;
    const crowd_report *reports = crowd_reports(brain->sim.crowd, &count);

    for (uint32_t i = 0; i < count; i++) {
        agent *agent = agent_in_slot(brain, reports[i].body);
        ASSERT(agent);
        if (reports[i].kind == REPORT_AT_LINK)
            request_crossing(brain, agent, &reports[i]);
        else if (reports[i].kind == REPORT_TRAPPED)
            report_trapped(brain, agent);
        else
            report_end(brain, agent, reports[i].kind);
    }
}

// Describing.

void moves_describe(const brain *brain, const agent *agent, phrase *words) {
    ASSERT(agent->has_body);
    order order = crowd_current_order(brain->sim.crowd, agent->slot);
    ASSERT((size_t)order.kind < COUNT_OF(VERB_OF_ORDER));
    phrase_add(words, "%s", VERB_OF_ORDER[order.kind]);

    const struct agent *goal = agent_referent(brain, agent, REFERENCE_MOVE_GOAL);
    if (goal)
        phrase_add(words, " #%" PRIu64, goal->serial);
    else if (order.kind == ORDER_GO_TO)
        phrase_add(words, " %s, %s", DECIMAL(round_to_hundredths(order.point.x)),
                   DECIMAL(round_to_hundredths(order.point.y)));
}
