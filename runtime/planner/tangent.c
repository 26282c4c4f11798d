#include "planner/tangent.h"

/// A path that is this many radians from taut still counts as taut. Being generous only adds legs that lose
/// to shorter ones, while being strict would let rounding lose the shortest.
static const double LOOSE_TURN = 0.02;

/// Two circles that overlap by less than this share still have a tangent between them.
static const double LOOSE_OVERLAP = 0.001;

/// Moving one end of a tangent can move the other, but each time by far less.
enum { MOST_ADJUSTMENTS = 3 };

static vec2 left_normal(vec2 direction) { return (vec2){-direction.y, direction.x}; }

/// Whether a path can have this heading somewhere on its way round a pivot.
static bool can_head(const pivot *pivot, turn_direction turn, vec2 heading, double slack) {
    if (turn == TURN_ANY || pivot->is_wound) return true;

    vec2 with_walls = vec2_scale(heading, turn);
    bool is_past_first_wall = vec2_cross(pivot->in_unit, with_walls) <= slack;
    bool is_before_second_wall = vec2_cross(with_walls, pivot->out_unit) <= slack;
    bool is_forward = vec2_dot(with_walls, vec2_add(pivot->in_unit, pivot->out_unit)) >= -slack;
    return is_past_first_wall && is_before_second_wall && is_forward;
}

bool tangent_of_circles(const pivot_arrival *source, const pivot *target, turn_direction turn,
                        vec2 *direction) {
    const pivot *from = source->pivot;
    vec2 between = ipoint_to_vec2(ipoint_sub(target->centre.at, from->centre.at));
    double distance = vec2_length(between);

    // Between two points that coincide, any direction will do.
    if (distance == 0) {
        *direction = source->heading;
        return source->turn == TURN_ANY || turn == TURN_ANY;
    }

    // The tangent is the line between the centres, turned until it clears both circles. A point may lie a
    // little inside a circle, as a body does that leans on a corner.
    double sine = ((int)source->turn * from->radius - (int)turn * target->radius) / distance;
    bool joins_two_circles = source->turn != TURN_ANY && turn != TURN_ANY;
    if (joins_two_circles && fabs(sine) > 1 + LOOSE_OVERLAP) return false;
    sine = clamp(sine, -1, 1);

    vec2 along = vec2_scale(between, 1 / distance);
    double cosine = sqrt(1 - sine * sine);
    *direction = vec2_sub(vec2_scale(along, cosine), vec2_scale(left_normal(along), sine));

    // The shorter the leg, the more the polygons' tangent can differ from the circles'.
    double radius = greater(from->radius, target->radius);
    double slack = LOOSE_TURN * (1 + radius / (distance * cosine + 1));
    return can_head(target, turn, *direction, slack) && can_head(from, source->turn, *direction, slack);
}

/// The vertex at which a line in this direction touches a pivot's polygon.
static int touching_vertex(const pivot *pivot, const pivot_vertex *vertices, turn_direction turn,
                           vec2 direction) {
    vec2 outward = vec2_scale(left_normal(direction), turn);
    int best = 0;
    double furthest = -INFINITY;
    for (int i = 0; i < (int)pivot->vertices.count; i++) {
        double distance =
            vec2_dot(ipoint_to_vec2(ipoint_sub(vertices[i].place.at, pivot->centre.at)), outward);
        if (distance <= furthest) continue;
        furthest = distance;
        best = i;
    }
    return best;
}

/// A run of a polygon's vertices, in the order in which a path passes them.
typedef struct polygon_run {
    const pivot_vertex *vertices;
    int first, last;
    turn_direction turn;
} polygon_run;

static polygon_run whole_run(const pivot *pivot, const pivot_vertex *vertices, turn_direction turn) {
    int highest = (int)pivot->vertices.count - 1;
    return turn == TURN_LEFT ? (polygon_run){vertices, highest, 0, turn}
                             : (polygon_run){vertices, 0, highest, turn};
}

/// Above zero if `point` is on the open side of the line from `vertex` to the next, below on the wall's side.
static int64_t side_of_edge(const polygon_run *run, int vertex, ipoint point) {
    int64_t side = orient(run->vertices[vertex].place.at, run->vertices[vertex + run->turn].place.at, point);
    return run->turn == TURN_LEFT ? -side : side;
}

/// The vertex near `vertex` at which a path leaves the polygon for `point`.
static int adjust_departure(const polygon_run *run, int vertex, ipoint point) {
    while (vertex != run->last && side_of_edge(run, vertex, point) < 0) vertex += run->turn;
    while (vertex != run->first && side_of_edge(run, vertex - run->turn, point) > 0) vertex -= run->turn;
    return vertex;
}

/// The vertex near `vertex` at which a path from `point` meets the polygon.
static int adjust_arrival(const polygon_run *run, int vertex, ipoint point) {
    while (vertex != run->first && side_of_edge(run, vertex - run->turn, point) < 0) vertex -= run->turn;
    while (vertex != run->last && side_of_edge(run, vertex, point) > 0) vertex += run->turn;
    return vertex;
}

/// A point that touches a corner's circle may be inside its polygon, and so has no tangent. It is joined to
/// the next vertex on its way: `toward` is 1 for a path that starts at the point, and -1 for one that ends
/// there.
static int vertex_beside(const polygon_run *run, int vertex, ipoint point, vec2 direction, int toward) {
    double ahead =
        toward * vec2_dot(ipoint_to_vec2(ipoint_sub(run->vertices[vertex].place.at, point)), direction);
    int end = toward > 0 ? run->last : run->first;
    return ahead < 0 && vertex != end ? vertex + toward * run->turn : vertex;
}

bool tangent_of_polygons(const pivot_arrival *source, const pivot *target, const pivot_vertex *vertices,
                         turn_direction turn, vec2 direction, tangent *out) {
    const pivot *from = source->pivot;
    polygon_run leaving = whole_run(from, source->vertices, source->turn);
    polygon_run meeting = whole_run(target, vertices, turn);
    leaving.first = source->vertex;

    // Start from the vertices that the circles' tangent touches. The path cannot go back to an earlier
    // vertex, but the one just before may tie with its own.
    tangent leg = {touching_vertex(from, source->vertices, source->turn, direction),
                   touching_vertex(target, vertices, turn, direction)};
    int vertices_passed = (leg.from - source->vertex) * source->turn;
    if (vertices_passed < -1) return false;
    if (vertices_passed < 0) leg.from = source->vertex;

    if (source->turn == TURN_ANY && pivot_touches(target, from->centre.at)) {
        leg.to = vertex_beside(&meeting, leg.to, from->centre.at, direction, 1);
    } else if (turn == TURN_ANY && pivot_touches(from, target->centre.at)) {
        leg.from = vertex_beside(&leaving, leg.from, target->centre.at, direction, -1);
        *out = leg;
        return true;
    } else {
        for (int round = 0; round < MOST_ADJUSTMENTS; round++) {
            tangent before = leg;
            leg.to = adjust_arrival(&meeting, leg.to, source->vertices[leg.from].place.at);
            leg.from = adjust_departure(&leaving, leg.from, vertices[leg.to].place.at);
            if (leg.from == before.from && leg.to == before.to) break;
        }
    }
    *out = leg;
    if (source->turn == TURN_ANY || leg.from != source->vertex) return true;

    // The path arrives and leaves at one vertex, so it must turn toward the wall there.
    vec2 onward = ipoint_to_vec2(ipoint_sub(vertices[leg.to].place.at, source->vertices[leg.from].place.at));
    double turn_away = (int)source->turn * vec2_cross(source->heading, onward);
    return turn_away <= LOOSE_TURN * vec2_length(onward) + ROUNDING;
}
