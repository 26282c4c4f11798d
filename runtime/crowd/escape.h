// Chooses where a body that flees runs to. It weighs the paths to a ring of points round the threat, one
// query after another, and the planner serves nobody else in its quick lane meanwhile.
#ifndef SKULK_CROWD_ESCAPE_H
#define SKULK_CROWD_ESCAPE_H

#include "crowd/body.h"

/// The points of a ring. A far ring is tried first, and a near one if no point of that gets away.
enum { ESCAPE_RING = 12 };

typedef enum escape_stage {
    ESCAPE_STRAIGHT, ///< It tries the way straight away from the threat.
    ESCAPE_WEIGHING,
    ESCAPE_CHOSEN,
    ESCAPE_STAGES
} escape_stage;

typedef struct escape {
    uint32_t slot; ///< Of the body whose escape is being chosen, or NONE.
    uint8_t stage; ///< An escape_stage.
    uint8_t tried; ///< How many points of the rings.
    vec2 threat;
    vec2 away; ///< The unit vector from the threat to the body.
    vec3 best;
    double best_score; ///< Lower is better. It means nothing until a point has been tried.
} escape;

void escape_start(escape *escape, uint32_t slot, const body *body, vec2 threat);

/// The goal of the next query.
vec3 escape_next_goal(const escape *escape, const body *body);

/// Takes the answer to that query. Returns whether it is the path to take.
bool escape_weigh(escape *escape, const body *body, const nav_path *path);

#endif
