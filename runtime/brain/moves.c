// Turns moves into the crowd's orders, and its reports into outcomes and events.
#include "brain/moves.h"

#include "brain/actions.h"
#include "brain/agents.h"
#include "brain/bodies.h"
#include "brain/budget.h"
#include "brain/core_fields.h"
#include "brain/events.h"
#include "brain/fields.h"
#include "brain/gait.h"
#include "brain/internal.h"
#include "brain/link_tracks.h"
#include "brain/messages.h"
#include "brain/pace.h"
#include "brain/patrol.h"
#include "brain/standoff.h"
#include "brain/track.h"
#include "crowd/slides.h"

#include <inttypes.h>

// What a kind of move becomes, if that is one order. ORDER_NONE for a point means that it needs a target, and
// for a target, that it ignores one.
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
    [REPORT_ARRIVED] = OUTCOME_DONE,      [REPORT_UNREACHABLE] = OUTCOME_UNREACHABLE,
    [REPORT_BLOCKED] = OUTCOME_BLOCKED,   [REPORT_GONE] = OUTCOME_GONE,
    [REPORT_WALL] = OUTCOME_WALL,         [REPORT_BODY] = OUTCOME_BODY,
    [REPORT_OBSTACLE] = OUTCOME_OBSTACLE, [REPORT_UNGROUNDED] = OUTCOME_UNGROUNDED,
};

// Ending.

// Ends the scheduler's side of a move, and leaves the crowd's order as it is.
static void end_move(brain *brain, agent *agent, outcome outcome) {
    if (agent->move_waiter) track_set_outcome(brain, agent->move_waiter, outcome);
    if (outcome != OUTCOME_REPLACED) agent->last_outcome = (uint8_t)outcome;
    agent->move_waiter = NULL;
    agent->move_is_orphan = false;

    agents_refer_to_move_goal(brain, agent, NULL);
    if (!agent->has_body) return;

    gait_end(brain, agent);
    patrol_end(brain, agent);
    standoff_end(brain, agent);
    crowd_end_dash(brain->sim.crowd, agent->slot);
}

static void cancel_order(brain *brain, const agent *agent) {
    crowd_order(brain->sim.crowd, agent->slot, &(order){.kind = ORDER_NONE, .target = NONE});
}

void moves_end(brain *brain, agent *agent, outcome outcome) {
    end_move(brain, agent, outcome);
    if (agent->has_body) cancel_order(brain, agent);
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

// Checking.

skulk_move_options moves_default_options(void) {
    return (skulk_move_options){.size = sizeof(skulk_move_options), .stop_distance = -1};
}

static skulk_status check_option(brain *brain, const char *name, double number, double least) {
    if (number >= least && number <= LARGEST_NUMBER) return SKULK_OK;
    return error_set(brain->error, SKULK_INVALID, "\"%s\" is %s; expected a number from %s to %.0f", name,
                     DECIMAL(number), DECIMAL(least), LARGEST_NUMBER);
}

static skulk_status check_patrol(brain *brain, const skulk_move_options *options) {
    TRY(check_option(brain, "pause", options->pause, 0));
    if (options->point_count > MOST_PATROL_POINTS)
        return error_set(brain->error, SKULK_LIMIT, "a patrol may have %d points", MOST_PATROL_POINTS);
    if (options->point_count > 0 && !options->points)
        return error_set(brain->error, SKULK_INVALID, "the patrol's points are NULL");

    for (size_t i = 0; i < options->point_count; i++)
        if (!vec3_is_finite(options->points[i]))
            return error_set(brain->error, SKULK_INVALID, "point %zu of the patrol holds NaN or infinity",
                             i + 1);
    return budget_check_memory(brain);
}

static skulk_status check_range(brain *brain, const move_request *request) {
    TRY(check_option(brain, "least", request->move.distance, 0));
    TRY(check_option(brain, "most", request->options.most, request->move.distance));

    int circle = request->options.circle;
    if (circle >= -1 && circle <= 1) return SKULK_OK;
    return error_set(brain->error, SKULK_INVALID, "\"circle\" is %d; expected 1 or -1, or 0 for none",
                     circle);
}

static skulk_status check_request(brain *brain, const move_request *request) {
    const skulk_move *move = &request->move;
    const skulk_move_options *options = &request->options;
    if ((size_t)move->kind > SKULK_MOVE_DASH)
        return error_set(brain->error, SKULK_INVALID, "the move has no known kind");
    if (!vec3_is_finite(move->point))
        return error_set(brain->error, SKULK_INVALID, "the point holds NaN or infinity");
    if (!(isfinite(move->distance) && move->distance >= 0))
        return error_set(brain->error, SKULK_INVALID, "the distance is %s; expected a number from 0 up",
                         DECIMAL(move->distance));

    TRY(check_option(brain, "speed", options->speed, 0));
    if (!(options->stop_distance < 0)) TRY(check_option(brain, "stop_distance", options->stop_distance, 0));
    if (move->kind == SKULK_MOVE_PATROL) return check_patrol(brain, options);
    return move->kind == SKULK_MOVE_KEEP_RANGE ? check_range(brain, request) : SKULK_OK;
}

// `goal` becomes NULL for a move that has none.
static skulk_status find_goal(brain *brain, const agent *mover, const skulk_move *move, agent **goal) {
    *goal = NULL;
    if (move->kind == SKULK_MOVE_WANDER || move->kind == SKULK_MOVE_PATROL) return SKULK_OK;

    if (move->target.serial == 0) {
        bool takes_point =
            move->kind == SKULK_MOVE_TO || move->kind == SKULK_MOVE_FLEE || move->kind == SKULK_MOVE_DASH;
        return takes_point ? SKULK_OK : error_set(brain->error, SKULK_GONE, "the move has no target");
    }

    TRY(agents_get(brain, move->target, goal));
    if (*goal == mover)
        return error_set(brain->error, SKULK_INVALID, "an agent cannot be the target of its own move");

    TRY(agents_check_not_final(brain, *goal));
    return bodies_require(brain, *goal);
}

// Starting.

// The last step in starting a move that can fail. It ends the move before.
static skulk_status take_over(brain *brain, agent *agent, gait gait) {
    TRY(gait_set(brain, agent, gait));
    end_move(brain, agent, OUTCOME_REPLACED);
    gait_resume(brain, agent);
    return SKULK_OK;
}

static gait gait_from(const skulk_move_options *options, bool passes) {
    return (gait){.speed = options->speed,
                  .stop_distance = options->stop_distance < 0 ? -1 : options->stop_distance,
                  .passes = passes};
}

static skulk_status start_order(brain *brain, agent *agent, const move_request *request, struct agent *goal) {
    const skulk_move *move = &request->move;
    ASSERT((size_t)move->kind < COUNT_OF(ORDERS_OF_MOVE));
    TRY(take_over(brain, agent,
                  gait_from(&request->options, request->options.pass && move->kind == SKULK_MOVE_TO)));

    const move_orders *orders = &ORDERS_OF_MOVE[move->kind];
    vec3 offset = {move->point.x, move->point.y, 0};
    order order = {.kind = goal ? orders->with_target : orders->with_point,
                   .target = goal ? goal->slot : NONE,
                   .point = orders->point_is_offset ? offset : swap_axes(brain->up, move->point),
                   .distance = move->distance};
    crowd_order(brain->sim.crowd, agent->slot, &order);
    agents_refer_to_move_goal(brain, agent, goal);
    return SKULK_OK;
}

static skulk_status start_patrol(brain *brain, agent *agent, const skulk_move_options *options) {
    patrol *patrol;
    TRY(patrol_reserve(brain, agent, options->point_count, &patrol));

    bool goes_on = patrol_is_under_way(brain, agent, options);
    TRY(take_over(brain, agent, gait_from(options, options->pause == 0 && options->point_count > 1)));
    if (goes_on)
        patrol_resume(brain, agent);
    else
        patrol_start(brain, agent, options);
    return SKULK_OK;
}

static skulk_status start_standoff(brain *brain, agent *agent, const move_request *request,
                                   struct agent *other) {
    const skulk_move_options *options = &request->options;
    standoff *standoff;
    TRY(standoff_reserve(brain, agent, &standoff));
    TRY(take_over(brain, agent, (gait){.speed = options->speed}));

    *standoff = (struct standoff){.least = request->move.distance,
                                  .most = options->most,
                                  .speed = options->speed,
                                  .circle = options->circle,
                                  .is_active = true};
    cancel_order(brain, agent);
    agents_refer_to_move_goal(brain, agent, other);
    return SKULK_OK;
}

// One that is on the very point dashes the way that it faces.
static vec2 direction_to(const crowd *crowd, uint32_t slot, vec3 point) {
    vec2 way = vec2_sub(vec2_scale(plan(point), 0.5), vec2_scale(plan(crowd_position(crowd, slot)), 0.5));
    double longest = greater(fabs(way.x), fabs(way.y));
    if (longest == 0) return crowd_facing(crowd, slot);

    way = (vec2){way.x / longest, way.y / longest};
    return vec2_scale(way, 1 / vec2_length(way));
}

static skulk_status start_dash(brain *brain, agent *agent, const move_request *request,
                               const struct agent *toward) {
    crowd *crowd = brain->sim.crowd;
    if (!crowd_reserve_slide(crowd)) return error_no_memory(brain->error);
    TRY(take_over(brain, agent, OWN_GAIT));

    vec3 point = toward ? crowd_position(crowd, toward->slot) : swap_axes(brain->up, request->move.point);
    cancel_order(brain, agent);
    crowd_dash(crowd, agent->slot, direction_to(crowd, agent->slot, point), request->move.distance,
               request->options.speed, pace_of(brain, agent));
    return SKULK_OK;
}

static skulk_status start(brain *brain, agent *agent, const move_request *request, struct agent *goal) {
    switch (request->move.kind) {
    case SKULK_MOVE_PATROL: return start_patrol(brain, agent, &request->options);
    case SKULK_MOVE_KEEP_RANGE: return start_standoff(brain, agent, request, goal);
    case SKULK_MOVE_DASH: return start_dash(brain, agent, request, goal);
    default: return start_order(brain, agent, request, goal);
    }
}

skulk_status moves_start(brain *brain, agent *agent, const move_request *request, track *waiter) {
    struct agent *goal;
    TRY(bodies_require(brain, agent));
    TRY(check_request(brain, request));
    TRY(agents_check_authority(brain, agent));
    TRY(find_goal(brain, agent, &request->move, &goal));

    // A script can change its table of costs without the core's knowing, so each move reads that again.
    if (fields_get(brain, agent, NAME_COSTS, NULL).kind == SKULK_OBJECT)
        TRY(fields_apply_costs(brain, agent));

    TRY(start(brain, agent, request, goal));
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

skulk_agent moves_collider(const brain *brain, const track *track) {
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
    end_move(brain, agent, outcome);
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
        else if (reports[i].kind == REPORT_LOST_FLOOR)
            report_lost_floor(brain, agent);
        else
            report_end(brain, agent, &reports[i]);
    }
}

// Describing.

// As scripts spell it.
static const char *verb_of(const brain *brain, const agent *agent, order_kind kind) {
    if (patrol_of(brain, agent)) return "patrol";
    if (standoff_of(brain, agent)) return "keep_range";
    if (crowd_current_dash(brain->sim.crowd, agent->slot)) return "dash";

    ASSERT((size_t)kind < COUNT_OF(VERB_OF_ORDER));
    return VERB_OF_ORDER[kind];
}

bool moves_is_under_way(const brain *brain, const agent *agent) {
    const crowd *crowd = brain->sim.crowd;
    if (!agent->has_body) return false;
    if (crowd_current_order(crowd, agent->slot).kind != ORDER_NONE) return true;
    return patrol_of(brain, agent) || standoff_of(brain, agent) || crowd_current_dash(crowd, agent->slot);
}

void moves_describe(const brain *brain, const agent *agent, phrase *words) {
    ASSERT(agent->has_body);
    order order = crowd_current_order(brain->sim.crowd, agent->slot);
    phrase_add(words, "%s", verb_of(brain, agent, order.kind));

    const struct agent *goal = agent_referent(brain, agent, REFERENCE_MOVE_GOAL);
    if (goal)
        phrase_add(words, " #%" PRIu64, goal->serial);
    else if (order.kind == ORDER_GO_TO)
        phrase_add(words, " %s, %s", DECIMAL(round_to_hundredths(order.point.x)),
                   DECIMAL(round_to_hundredths(order.point.y)));
}
