// Finds a body's neighbours. Two bodies that could touch before either looks again are close, and each
// remembers the other.
#ifndef SKULK_CROWD_NEIGHBOURS_H
#define SKULK_CROWD_NEIGHBOURS_H

#include "crowd/steering.h"

typedef struct neighbour {
    uint32_t slot;
    float gap; ///< Between the two bodies' edges.
    vec2f offset;
} neighbour;

/// What a body sees in one look.
typedef struct view {
    neighbour seen[MOST_SEEN];
    uint32_t count;
    uint32_t close_count; ///< The first so many are close, and are sorted by their gaps.
} view;

void neighbours_start(neighbours *neighbours);

/// The body has appeared, jumped or grown. It looks at once, and then has its neighbours look.
static inline void neighbours_note_arrival(body *body) {
    body->neighbours.is_newcomer = true;
    body->schedule.must_look = true;
}

/// The look that the list was to last for has been skipped.
static inline void neighbours_note_skip(neighbours *neighbours) { neighbours->lasts_two_looks = false; }

/// Sets which of the close neighbours the body could touch before it next decides.
static inline void neighbours_mark_touchable(neighbours *neighbours, uint32_t bits) {
    neighbours->touchable = (uint16_t)bits;
}

/// Finds the close neighbours and remembers them. A far look also sees those ahead, and those of its swarm.
void neighbours_look(steering *steering, bool is_far, view *view);

/// About the box that the body's next far look will search.
grid_query neighbours_box_ahead(const body *body, const presence *me);

/// Finds only those that the body could touch in this step, for one that cannot remember them all.
void neighbours_glance(steering *steering, view *view);

/// Whether two bodies are at heights where they could touch, on a slope between them if need be. One that
/// flies is level with none that walks.
bool neighbours_are_level(const presence *one, const presence *other);

/// Heights alone cannot tell a slope or a step from another storey, so this asks the mesh about two bodies
/// that are level. `me` has this build, and stands on `spot`.
bool neighbours_share_floor(const body_build *build, nav_spot spot, const presence *me,
                            const presence *other);

#endif
