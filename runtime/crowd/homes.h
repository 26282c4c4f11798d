// Obstacles that have an owner. The owner may stand in one, and those who chase it stop at the obstacle's
// side.
#ifndef SKULK_CROWD_HOMES_H
#define SKULK_CROWD_HOMES_H

#include "crowd/crowd.h"

typedef struct home {
    uint32_t owner; ///< A slot.
    uint64_t obstacle;
} home;

/// By rising owner, and then by rising obstacle.
typedef ARRAY(home) home_array;

/// Makes sure that one more can be added. False if memory runs out.
bool homes_reserve(crowd *crowd);
/// There must be room. The obstacle is newer than any other of that owner's.
void homes_add(crowd *crowd, uint32_t owner, uint64_t obstacle);

void homes_forget_obstacle(crowd *crowd, uint64_t obstacle);
void homes_forget_owner(crowd *crowd, uint32_t owner);

/// An obstacle of the body's own that it would touch if it stood at `at`; or NULL.
const obstacle *homes_find(const crowd *crowd, uint32_t owner, vec3 at);

/// Whether the owner stands so deep in an obstacle of its own that a chaser at `from` comes to that first. If
/// so, `side` gets the nearest point of its outline.
bool homes_find_side(const crowd *crowd, uint32_t owner, vec2 from, vec2 *side);

#endif
