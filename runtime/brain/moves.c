// Starts, ends and describes moves.
#include "brain/moves.h"

#include "brain/actions.h"
#include "brain/agents.h"
#include "brain/bodies.h"
#include "brain/core_fields.h"
#include "brain/fields.h"
#include "brain/gait.h"
#include "brain/internal.h"
#include "brain/pace.h"
#include "brain/patrol.h"
#include "brain/standoff.h"
#include "brain/track.h"
#include "crowd/slides.h"

#include <inttypes.h>

// Ending.

void moves_conclude(brain *brain, agent *agent, outcome outcome) {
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
    moves_conclude(brain, agent, outcome);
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

// Starting.

// The last step in starting a move that can fail. It ends the move before.
static skulk_status take_over(brain *brain, agent *agent, gait gait) {
    TRY(gait_set(brain, agent, gait));
    moves_conclude(brain, agent, OUTCOME_REPLACED);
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
    bool passes = request->options.pass && move->kind == SKULK_MOVE_TO;
    TRY(take_over(brain, agent, gait_from(&request->options, passes)));

    const move_kind *kind = move_kind_of(move->kind);
    vec3 offset = {move->point.x, move->point.y, 0};
    order order = {.kind = goal ? kind->with_target : kind->with_point,
                   .target = goal ? goal->slot : NONE,
                   .point = kind->point_is_offset ? offset : swap_axes(brain->up, move->point),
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
    case SKULK_MOVE_TO:
    case SKULK_MOVE_FOLLOW:
    case SKULK_MOVE_ESCORT:
    case SKULK_MOVE_FLEE:
    case SKULK_MOVE_WANDER: break;
    }
    return start_order(brain, agent, request, goal);
}

skulk_status moves_start(brain *brain, agent *agent, const move_request *request, track *waiter) {
    struct agent *goal;
    TRY(bodies_require(brain, agent));
    TRY(move_kinds_check(brain, request));
    TRY(agents_check_authority(brain, agent));
    TRY(move_kinds_find_goal(brain, agent, &request->move, &goal));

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

// Describing.

// As scripts spell it.
static const char *verb_of(const brain *brain, const agent *agent, order_kind kind) {
    if (patrol_of(brain, agent)) return "patrol";
    if (standoff_of(brain, agent)) return "keep_range";
    if (crowd_current_dash(brain->sim.crowd, agent->slot)) return "dash";

    switch (kind) {
    case ORDER_GO_TO:
    case ORDER_APPROACH: return "move_to";
    case ORDER_FOLLOW: return "follow";
    case ORDER_ESCORT: return "escort";
    case ORDER_FLEE: return "flee";
    case ORDER_WANDER: return "wander";
    case ORDER_NONE: break;
    }
    return "stop";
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
