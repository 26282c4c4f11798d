// Notices two crowds that have jammed at a neck, and has them take turns.
#include "crowd/neck.h"

#include "crowd/queueing.h"
#include "crowd/route_walk.h"

/// A jam takes so many walkers within JAM_RADII, of whom so many go each way.
static const double JAM_RADII = 10;
enum { LEAST_IN_JAM = 8, LEAST_EACH_WAY = 2, MOST_IN_JAM = 192 };
/// Only a body that is this sure of oncoming traffic is near enough to the front to look for a neck.
static const float SURE_OF_TRAFFIC = 0.8F;
/// A neck is narrower than this many radii of the largest in the jam.
static const double NECK_RADII = 8.5;
/// In a passage that is longer than this many, two streams do better than turns.
static const double LONGEST_RADII = 16;
/// It is looked for at so many points of the route, a radius apart.
enum { SEARCH_POINTS = 8 };
/// Its lane is traced for a disc that fills this share of its width, so that two such cannot pass; or for the
/// largest in the jam, as long as that fills no more than the second share.
static const double LEAST_FILLED = 0.53;
static const double MOST_FILLED = 0.95;

/// The walkers round a body.
typedef struct jam {
    uint32_t slots[MOST_IN_JAM];
    uint32_t count, oncoming;
    double largest_radius;
} jam;

static void find_jam(const crowd *crowd, const presence *me, jam *jam) {
    double reach = JAM_RADII * me->radius;
    uint32_t found = crowd_gather(crowd, me->at, reach, jam->slots, MOST_IN_JAM);
    jam->count = jam->oncoming = 0;
    jam->largest_radius = me->radius;

    for (uint32_t i = 0; i < found; i++) {
        const presence *other = &crowd->now[jam->slots[i]];
        bool is_near = vec2_distance(other->at, me->at) < reach && neighbours_are_level(me, other);
        if (!is_near || !(other->flags & WALKING)) continue;

        jam->slots[jam->count++] = jam->slots[i];
        jam->oncoming += vec2_dot(course_of(other), course_of(me)) < 0;
        jam->largest_radius = greater(jam->largest_radius, other->radius);
    }
}

/// Finds the narrowest place on the next stretch of a body's route, and returns its width.
static double find_narrowest(const crowd *crowd, const body *body, double radius, route_walk *narrowest) {
    route_walk walk;
    route_walk_start(crowd, body, &walk);

    double least = INFINITY;
    for (int i = 0; i < SEARCH_POINTS && route_walk_on(body, &walk, i > 0 ? radius : 0); i++) {
        double width = lane_width_at(&body->build->disc, walk.spot, walk.heading, NECK_RADII * radius);
        if (width >= least) continue;
        least = width;
        *narrowest = walk;
    }
    return least;
}

/// Traces a lane through the neck. It opens that unless it is too long, lacks room to wait at an end, or
/// has others waiting at it already.
static void open_lane(crowd *crowd, const disc *disc, const route_walk *neck) {
    lane traced;
    crowd->search_credit -= lane_trace(disc, neck->spot, neck->heading, crowd->time, &traced);
    bool has_room = traced.ends[0].has_room && traced.ends[1].has_room;
    if (!has_room || traced.length > LONGEST_RADII * disc->radius) return;

    int end;
    for (uint32_t i = 0; i < traced.count; i++)
        if (lanes_find_busy(&crowd->lanes, &crowd->busy_lanes, 0, traced.points[i], neck->heading, &end) !=
            NONE)
            return;
    lanes_open_neck(crowd->memory, &crowd->lanes, &crowd->busy_lanes, &traced, crowd->time);
}

void neck_review(crowd *crowd, uint32_t slot) {
    const body *body = &crowd->bodies[slot];
    if (body->right_of_way.traffic < SURE_OF_TRAFFIC) return;
    if (body->queueing.state != QUEUEING_NONE || !queueing_takes_turns(body)) return;

    jam jam;
    find_jam(crowd, &crowd->now[slot], &jam);
    bool is_two_way = jam.oncoming >= LEAST_EACH_WAY && jam.count - jam.oncoming >= LEAST_EACH_WAY;
    if (jam.count < LEAST_IN_JAM || !is_two_way) return;

    route_walk neck;
    double width = find_narrowest(crowd, body, jam.largest_radius, &neck);
    crowd->search_credit -= SEARCH_POINTS;
    if (width >= NECK_RADII * jam.largest_radius) return;

    int end;
    if (lanes_find_busy(&crowd->lanes, &crowd->busy_lanes, jam.largest_radius, neck.spot.at, neck.heading,
                        &end) == NONE) {
        disc disc = body->build->disc;
        disc.radius = clamp(jam.largest_radius, LEAST_FILLED * width / 2, MOST_FILLED * width / 2);
        open_lane(crowd, &disc, &neck);
    }

    // They have searched this stretch for lanes before there was one.
    for (uint32_t i = 0; i < jam.count; i++) queueing_search_again(&crowd->bodies[jam.slots[i]].queueing);
}
