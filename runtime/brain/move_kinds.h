// The kinds of move: what each takes, and the order that it becomes.
//
// To add one, add it to the end of `skulk_move_kind`, and give it a row in move_kinds.c and a case in `start`
// in moves.c. The easy way is to build it from the orders that the crowd has, as patrol.c does: it then needs
// a side table in tactics.h, which save/tactics.h stores. A new `order_kind` needs steering in
// crowd/travel.c, a goal in crowd/goal.c and crowd/routing.c, and a number in save/crowd_codes.c.
#ifndef SKULK_BRAIN_MOVE_KINDS_H
#define SKULK_BRAIN_MOVE_KINDS_H

#include "brain/types.h"
#include "crowd/crowd.h"

#include <skulk/tactics.h>

enum { LAST_MOVE_KIND = SKULK_MOVE_DASH };

/// Which of a move's `target` and `point` can be its goal.
typedef enum move_aim { AIMS_AT_NOTHING, AIMS_AT_AGENT, AIMS_AT_EITHER } move_aim;

typedef struct move_kind {
    move_aim aim;
    order_kind with_point, with_target; ///< Both are ORDER_NONE for a move that is not one order.
    bool point_is_offset;               ///< It is ahead of the target and to its left, whichever axis is up.
} move_kind;

const move_kind *move_kind_of(skulk_move_kind kind);

/// A move as the host has described it, in the level's axes.
typedef struct move_request {
    skulk_move move;
    skulk_move_options options;
} move_request;

skulk_move_options moves_default_options(void);

/// Fails with SKULK_INVALID if the kind is unknown, or a number is out of range.
skulk_status move_kinds_check(brain *brain, const move_request *request);

/// Finds the agent that a move aims at; `goal` becomes NULL if there is to be none. Fails with SKULK_GONE if
/// that is missing or out of play.
skulk_status move_kinds_find_goal(brain *brain, const agent *mover, const skulk_move *move, agent **goal);

#endif
