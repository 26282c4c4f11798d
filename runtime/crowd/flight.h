// Chooses where a body that flees runs to. It weighs the paths to a ring of points round the threat, one
// query after another, and the planner serves nobody else in its quick lane meanwhile.
#ifndef SKULK_CROWD_FLIGHT_H
#define SKULK_CROWD_FLIGHT_H

#include "crowd/body.h"

/// The points of a ring. A far ring is tried first, and a near one if no point of that gets away.
enum { FLIGHT_RING = 12 };

typedef enum flight_stage {
    FLIGHT_STRAIGHT, ///< It tries the way straight away from the threat.
    FLIGHT_WEIGHING,
    FLIGHT_CHOSEN,
    FLIGHT_STAGES
} flight_stage;

typedef struct flight {
    uint32_t slot; ///< Of the body whose flight is being chosen, or NONE.
    uint8_t stage; ///< A flight_stage.
    uint8_t tried; ///< How many points of the rings.
    vec2 threat;
    vec2 away; ///< The unit vector from the threat to the body.
    vec3 best;
    double best_score; ///< Lower is better. It means nothing until a point has been tried.
} flight;

void flight_start(flight *flight, uint32_t slot, const body *body, vec2 threat);

/// The goal of the next query.
vec3 flight_next_goal(const flight *flight, const body *body);

/// Takes the answer to that query. Returns whether it is the path to take.
bool flight_weigh(flight *flight, const body *body, const nav_path *path);

#endif
