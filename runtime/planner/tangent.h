// The straight legs of a shortest path. A disc that rounds a corner follows a polygon, the same one that a
// mesh grown by its radius has, and goes from one corner to the next along a common tangent of their
// polygons.
#ifndef SKULK_PLANNER_TANGENT_H
#define SKULK_PLANNER_TANGENT_H

#include "planner/pivots.h"

/// The way that a path goes round a pivot. The value is also the step from one vertex to the next.
typedef enum turn_direction {
    TURN_LEFT = -1, ///< Against the direction of the corner's walls.
    TURN_ANY = 0,   ///< At a pivot that is a bare point.
    TURN_RIGHT = 1
} turn_direction;

/// A path that has come to a vertex of a pivot.
typedef struct pivot_arrival {
    const pivot *pivot;
    const pivot_vertex *vertices;
    int vertex;
    turn_direction turn;
    vec2 heading; ///< A unit vector. The path may turn from it only toward the wall.
} pivot_arrival;

/// A leg, as the vertex where it leaves one pivot and the vertex where it meets the next.
typedef struct tangent {
    int from, to;
} tangent;

/// The common tangent of the two pivots' circles, as a unit vector. False if there is none, or if no taut
/// path could take it. This needs no polygon, and rules out most pairs.
bool tangent_of_circles(const pivot_arrival *source, const pivot *target, turn_direction turn,
                        vec2 *direction);

/// The common tangent of their polygons, which is close to `direction`. False if the path would have to turn
/// away from the source's wall to take it.
bool tangent_of_polygons(const pivot_arrival *source, const pivot *target, const pivot_vertex *vertices,
                         turn_direction turn, vec2 direction, tangent *out);

#endif
