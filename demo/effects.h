// Shots and blasts. An `emit` or an action whose data has `at`, a point or an agent, shows as a line to
// there. One whose data has `radius` shows as a disc, round `at` or else round its agent.
#ifndef SKULK_DEMO_EFFECTS_H
#define SKULK_DEMO_EFFECTS_H

#include "cli/lens.h"

enum { KEPT_EFFECTS = 128 };

typedef struct effect {
    skulk_vec from, to;
    skulk_agent actor, target; ///< `target` is zeroed if `at` was a point.
    double radius;             ///< 0 for a line.
    double start, end;         ///< By the world's clock.
    uint64_t action; ///< 0 for an `emit`, which flashes. An action shows as a warning while it lasts.
} effect;

/// The newest ones, in a ring. A zeroed one is empty.
typedef struct effect_list {
    effect items[KEPT_EFFECTS];
    uint32_t next;
} effect_list;

void effects_take_event(effect_list *effects, lens lens, const skulk_event *event);

#endif
