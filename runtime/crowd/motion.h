// A body's move in one step. Each pair of bodies shares out the gap between them, and neither takes more than
// its share, so they stay apart whatever they have decided. The mesh has the last word.
#ifndef SKULK_CROWD_MOTION_H
#define SKULK_CROWD_MOTION_H

#include "crowd/solver.h"
#include "crowd/steering.h"

/// Sets the velocity that the body accelerates toward until it next decides.
static inline void motion_choose(motion *motion, vec2 velocity) { motion->chosen = vec2_pack_down(velocity); }

/// Sets the velocity that the body is seen to have.
static inline void motion_set_velocity(motion *motion, vec3 velocity) {
    motion->velocity = vec2_pack(plan(velocity));
    motion->climb = velocity.z == 0 ? 0 : narrow(velocity.z);
}

/// Has the body go on at this velocity, as it does off the end of a link.
static inline void motion_carry_on(motion *motion, vec2 velocity) {
    motion->momentum = motion->chosen = vec2_pack_down(velocity);
}

/// Stops the body dead, without braking.
static inline void motion_halt(motion *motion) { motion->momentum = (vec2f){0, 0}; }

/// The body, or a wall near it, has moved.
static inline void motion_forget_room(motion *motion) { motion->room = motion->face_room = 0; }

/// Finds how far the body can move without asking the mesh, if it has used up most of what it knew.
void motion_measure_room(steering *steering);

/// The walls within `range` of the body, as its centre meets them. Returns how many.
uint32_t motion_walls_near(const steering *steering, double range, nav_wall walls[MOST_WALLS]);

/// The half-planes, at most MOST_WALLS, that keep the body off the walls beside it for `seconds`.
uint32_t motion_wall_planes(const steering *steering, double seconds, half_plane *out);

/// Accelerates toward the chosen velocity, and moves. If `stop` is not NULL, the move stays within it.
void motion_step(steering *steering, const half_plane *stop);

#endif
