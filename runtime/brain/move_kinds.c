// The table of the kinds of move, and the checks of what a move is given.
#include "brain/move_kinds.h"

#include "brain/agents.h"
#include "brain/bodies.h"
#include "brain/budget.h"
#include "brain/core_fields.h"
#include "brain/internal.h"
#include "brain/patrol.h"

static const move_kind KINDS[] = {
    [SKULK_MOVE_TO] = {AIMS_AT_EITHER, .with_point = ORDER_GO_TO, .with_target = ORDER_APPROACH},
    [SKULK_MOVE_FOLLOW] = {AIMS_AT_AGENT, .with_target = ORDER_FOLLOW},
    [SKULK_MOVE_ESCORT] = {AIMS_AT_AGENT, .with_target = ORDER_ESCORT, .point_is_offset = true},
    [SKULK_MOVE_FLEE] = {AIMS_AT_EITHER, .with_point = ORDER_FLEE, .with_target = ORDER_FLEE},
    [SKULK_MOVE_WANDER] = {AIMS_AT_NOTHING, .with_point = ORDER_WANDER},
    [SKULK_MOVE_PATROL] = {.aim = AIMS_AT_NOTHING},
    [SKULK_MOVE_KEEP_RANGE] = {.aim = AIMS_AT_AGENT},
    [SKULK_MOVE_DASH] = {.aim = AIMS_AT_EITHER},
};
_Static_assert(COUNT_OF(KINDS) == LAST_MOVE_KIND + 1, "LAST_MOVE_KIND must name the last row");

const move_kind *move_kind_of(skulk_move_kind kind) {
    ASSERT((size_t)kind < COUNT_OF(KINDS));
    return &KINDS[kind];
}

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

skulk_status move_kinds_check(brain *brain, const move_request *request) {
    const skulk_move *move = &request->move;
    const skulk_move_options *options = &request->options;
    if ((size_t)move->kind > LAST_MOVE_KIND)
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

skulk_status move_kinds_find_goal(brain *brain, const agent *mover, const skulk_move *move, agent **goal) {
    *goal = NULL;
    move_aim aim = move_kind_of(move->kind)->aim;
    if (aim == AIMS_AT_NOTHING) return SKULK_OK;
    if (move->target.serial == 0)
        return aim == AIMS_AT_AGENT ? error_set(brain->error, SKULK_GONE, "the move has no target")
                                    : SKULK_OK;

    TRY(agents_get(brain, move->target, goal));
    if (*goal == mover)
        return error_set(brain->error, SKULK_INVALID, "an agent cannot be the target of its own move");

    TRY(agents_check_not_final(brain, *goal));
    return bodies_require(brain, *goal);
}
