// Archives each part of each body, and the lanes and retreats that bodies share.
#include "save/archive_steering.h"

#include "crowd/crossing.h"
#include "crowd/formation.h"
#include "crowd/progress.h"
#include "mesh/locate.h"

/// No direction is longer than this, squared, whatever rounding has done to it.
static const double LONGEST_DIRECTION = 1.01;
/// The least that a lane and a retreat take in a save.
enum { LANE_SIZE = 64, RETREAT_SIZE = 32 };

static void archive_direction(archive *archive, vec2f *direction) {
    archive_vec2f(archive, direction);
    archive_check(archive, vec2_square(vec2_unpack(*direction)) < LONGEST_DIRECTION);
}

static void archive_share(archive *archive, float *share) {
    archive_float(archive, share);
    archive_check(archive, *share >= 0 && *share <= 1);
}

static void archive_magnitude(archive *archive, float *magnitude) {
    archive_float(archive, magnitude);
    archive_check(archive, *magnitude >= 0);
}

/// A small number, such as a state, that is below `limit`.
static bool archive_below(archive *archive, uint8_t *number, unsigned limit) {
    archive_u8(archive, number);
    return archive_check(archive, *number < limit);
}

/// A slot, which may have been emptied.
static void archive_slot(archive *archive, const crowd *crowd, uint32_t *slot) {
    archive_u32(archive, slot);
    archive_check(archive, *slot < crowd->capacity);
}

// The parts of a body.

static void archive_schedule(archive *archive, schedule *schedule) {
    archive_float(archive, &schedule->until_look);
    archive_float(archive, &schedule->decide_at);
    archive_magnitude(archive, &schedule->since_decision);
    archive_u8(archive, &schedule->looks);
    archive_bool(archive, &schedule->must_look);
}

static void archive_neighbours(archive *archive, const crowd *crowd, uint32_t own_slot,
                               neighbours *neighbours) {
    archive_bool(archive, &neighbours->is_overfull);
    archive_u16(archive, &neighbours->touchable);
    archive_bool(archive, &neighbours->is_newcomer);
    archive_bool(archive, &neighbours->lasts_two_looks);
    archive_share(archive, &neighbours->sight);

    if (!archive_below(archive, &neighbours->count, MOST_CLOSE + 1)) return;
    for (uint32_t i = 0; i < neighbours->count; i++) {
        archive_slot(archive, crowd, &neighbours->slots[i]);
        archive_check(archive, neighbours->slots[i] != own_slot);
    }
}

static void archive_following(archive *archive, following *following) {
    archive_bool(archive, &following->has_strayed);
    archive_bool(archive, &following->has_bumped);
    archive_bool(archive, &following->is_rejoining);
    archive_bool(archive, &following->is_direct);
    archive_vec2f(archive, &following->waypoint);
    archive_vec2f(archive, &following->bend);
    archive_magnitude(archive, &following->swing);
}

static void archive_footing(archive *archive, footing *footing) {
    archive_below(archive, &footing->state, FOOTING_STATES);
    archive_bool(archive, &footing->is_reported);
    archive_bool(archive, &footing->may_be_free);
}

/// That a body is on a link is part of what it is. This adds only whether it waits for one.
static void archive_crossing(archive *archive, body *body) {
    bool waits = body->crossing.state == CROSSING_WAITS;
    archive_bool(archive, &waits);
    if (waits && archive_check(archive, !is_on_link(body))) body->crossing.state = CROSSING_WAITS;
}

static void archive_right_of_way(archive *archive, const crowd *crowd, right_of_way *right_of_way) {
    archive_float(archive, &right_of_way->seniority);
    archive_float(archive, &right_of_way->waited);
    archive_float(archive, &right_of_way->calm);
    archive_share(archive, &right_of_way->traffic);
    archive_u32(archive, &right_of_way->blocker);
    archive_check(archive, right_of_way->blocker == NONE || right_of_way->blocker < crowd->capacity);
}

static void archive_poise(archive *archive, poise *poise) {
    archive_i16(archive, &poise->heading_x);
    archive_i16(archive, &poise->heading_y);
    archive_magnitude(archive, &poise->debt);
    archive_magnitude(archive, &poise->since_reversal);
}

static void archive_queueing(archive *archive, const crowd *crowd, body *body) {
    queueing *queueing = &body->queueing;
    archive_below(archive, &queueing->state, QUEUEING_STATES);
    if (queueing->state == QUEUEING_NONE) {
        archive_float(archive, &queueing->searched);
        return;
    }

    archive_below(archive, &queueing->end, 2);
    archive_u16(archive, &queueing->lane);
    archive_check(archive, queueing->lane < crowd->lanes.count && has_order(body));
    if (queueing->state == QUEUEING_LINES_UP) archive_vec2f(archive, &queueing->place);
}

static void archive_yielding(archive *archive, yielding *yielding) {
    archive_bool(archive, &yielding->has_given_up);
    archive_bool(archive, &yielding->has_ticket);
    if (!yielding->has_ticket) return;
    archive_u32(archive, &yielding->ticket);
    archive_u32(archive, &yielding->renewed_at);
}

/// False if memory runs out.
static bool archive_formation(archive *archive, const crowd *crowd, body *body) {
    archive_magnitude(archive, &body->leading.slow_for);
    bool is_joined = is_escort(body) && formation_is_joined(body);
    archive_bool(archive, &is_joined);
    if (!is_joined || !archive_check(archive, is_escort(body))) return true;
    if (!body_need_annex(crowd->memory, body)) return false;

    formation *formation = &body->annex->formation;
    archive_direction(archive, &formation->bearing);
    archive_vec2f(archive, &formation->offset);
    archive_float(archive, &formation->rise);
    return true;
}

static void archive_progress(archive *archive, progress *progress) {
    archive_float(archive, &progress->least_left);
    archive_float(archive, &progress->record_left);
    archive_magnitude(archive, &progress->stuck_time);
    archive_magnitude(archive, &progress->hindered_time);
    archive_magnitude(archive, &progress->idle_time);
    archive_below(archive, &progress->met, OBSTRUCTIONS + 1);
    archive_below(archive, &progress->queue_head, QUEUE_HEADS);
    archive_u8(archive, &progress->detours);
    archive_u8(archive, &progress->setbacks);
}

static void archive_arrival(archive *archive, arrival *arrival) {
    archive_below(archive, &arrival->state, ARRIVAL_STATES);
    archive_u8(archive, &arrival->wedges);
    if (arrival->state == ARRIVAL_CIRCLING) archive_vec2f(archive, &arrival->waypoint);
    if (arrival->state != ARRIVAL_SETTLED) return;
    archive_float(archive, &arrival->settled.distance);
    archive_float(archive, &arrival->settled.seconds);
}

static void archive_rest(archive *archive, rest *rest) {
    archive_below(archive, &rest->state, REST_STATES);
    archive_u8(archive, &rest->tries);
    archive_float(archive, &rest->seconds);
    archive_float(archive, &rest->nearest);
    archive_float(archive, &rest->home_z);
    archive_vec2(archive, &rest->home);
}

/// What follows from the body's build and its place is there already.
static void archive_presence(archive *archive, const body *body, presence *presence) {
    archive_vec2f(archive, &presence->velocity);
    archive_vec2f(archive, &presence->intent);
    archive_magnitude(archive, &presence->pace);
    archive_i16(archive, &presence->course_x);
    archive_i16(archive, &presence->course_y);
    archive_float(archive, &presence->rank.priority);
    archive_float(archive, &presence->rank.seniority);
    archive_u8(archive, &presence->hops);
    archive_u8(archive, &presence->traffic);

    archive_u16(archive, &presence->flags);
    archive_check(archive,
                  presence->flags <= PRESENCE_FLAGS && !(presence->flags & ASLEEP && has_order(body)));
    if (!is_driven(body)) return;
    archive_u16(archive, &presence->top_speed);
    archive_check(archive, presence->top_speed <= coarse_round_up(VAST));
}

/// A face's index depends on history, so the face is found again. What is stored is whether the body has one,
/// and whether that is barred to it. On an edge, faces_underfoot.h then tells the very face.
static void archive_spot(archive *archive, body *body) {
    enum { NO_FACE, OPEN_FACE, BARRED_FACE };
    const disc *disc = &body->build->disc;
    uint8_t face = body->spot.face == NONE                    ? NO_FACE
                   : disc_is_in_barred_area(disc, body->spot) ? BARRED_FACE
                                                              : OPEN_FACE;
    archive_u8(archive, &face);
    if (is_driven(body)) archive_vec3(archive, &body->spot.at);
    if (!archive_is_reading(archive) || face == NO_FACE) return;

    mesh_point floor;
    if (mesh_locate_underfoot(body->build->mesh, body->spot.at, &floor)) body->spot.face = floor.face;
    disc_take_side(disc, &body->spot, face == BARRED_FACE ? BARRED_SIDE : OPEN_SIDE);
    crossing_forget_face(body);
}

static bool archive_body(archive *archive, crowd *crowd, uint32_t slot) {
    body *body = &crowd->bodies[slot];
    archive_spot(archive, body);
    archive_schedule(archive, &body->schedule);
    archive_vec2f(archive, &body->motion.chosen);
    archive_vec2f(archive, &body->motion.momentum);
    archive_neighbours(archive, crowd, slot, &body->neighbours);
    archive_following(archive, &body->following);
    archive_footing(archive, &body->footing);
    archive_crossing(archive, body);
    archive_direction(archive, &body->avoidance.swerve);
    archive_right_of_way(archive, crowd, &body->right_of_way);
    archive_poise(archive, &body->poise);
    archive_queueing(archive, crowd, body);
    archive_yielding(archive, &body->yielding);
    if (!archive_formation(archive, crowd, body)) return false;
    if (body->build->swarm_range > 0) archive_vec2f(archive, &body->annex->swarm.pull);

    if (has_order(body)) {
        archive_progress(archive, &body->progress);
        archive_arrival(archive, &body->arrival);
    } else {
        archive_rest(archive, &body->rest);
    }

    presence *presence = &crowd->now[slot];
    archive_presence(archive, body, presence);
    if (archive_is_reading(archive)) {
        crowd_show_solidity(body, presence);
        crowd_mark_awake(crowd, slot, !(presence->flags & ASLEEP));
    }
    return archive_body_route(archive, crowd, body);
}

// What bodies share.

static void archive_lane_end(archive *archive, lane_end *end) {
    archive_direction(archive, &end->outward);
    archive_bool(archive, &end->has_room);
    archive_u16(archive, &end->lined_up[0]);
    archive_u16(archive, &end->lined_up[1]);
    archive_float(archive, &end->priority);
    archive_double(archive, &end->used_at);
    archive_double(archive, &end->waited_at);
    archive_double(archive, &end->waiting_since);
}

static void archive_lane(archive *archive, lane *lane) {
    archive_below(archive, &lane->last_end, 2);
    archive_magnitude(archive, &lane->radius);
    archive_magnitude(archive, &lane->length);
    archive_float(archive, &lane->turn_priority);
    archive_double(archive, &lane->turn_began);
    archive_double(archive, &lane->moved_at);
    archive_double(archive, &lane->touched_at);
    archive_lane_end(archive, &lane->ends[0]);
    archive_lane_end(archive, &lane->ends[1]);

    if (!archive_below(archive, &lane->count, LANE_POINTS + 1)) return;
    for (uint32_t i = 0; i < lane->count; i++) archive_vec3(archive, &lane->points[i]);
}

static bool archive_lanes(archive *archive, crowd *crowd) {
    uint32_t count = crowd->lanes.count;
    archive_count(archive, &count, LANE_SIZE);
    if (!archive_check(archive, count <= MOST_LANES)) return true;

    for (uint32_t i = 0; i < count; i++) {
        if (archive_is_reading(archive) && !array_push(crowd->memory, &crowd->lanes, (lane){0})) return false;
        archive_lane(archive, &crowd->lanes.items[i]);
    }
    return true;
}

static void archive_head_count(archive *archive, head_count *count) {
    archive_u16(archive, &count->bound);
    archive_u16(archive, &count->delayed);
}

static void archive_bottlenecks(archive *archive, bottleneck_table *table) {
    archive_float(archive, &table->round_age);
    if (!archive_below(archive, &table->count, MOST_BOTTLENECKS + 1)) return;

    for (bottleneck *bottleneck = table->items; bottleneck < table->items + table->count; bottleneck++) {
        archive_vec3(archive, &bottleneck->centre);
        archive_magnitude(archive, &bottleneck->radius);
        archive_magnitude(archive, &bottleneck->toll_per_body);
        archive_head_count(archive, &bottleneck->last);
        archive_head_count(archive, &bottleneck->current);
    }
}

static void archive_retreat(archive *archive, const crowd *crowd, retreat *retreat) {
    archive_slot(archive, crowd, &retreat->leader);
    archive_slot(archive, crowd, &retreat->pusher);
    archive_below(archive, &retreat->state, RETREAT_STATES);
    archive_bool(archive, &retreat->is_step_back);
    archive_u8(archive, &retreat->searches);
    archive_float(archive, &retreat->age);
    archive_float(archive, &retreat->seconds);
    archive_float(archive, &retreat->least_left);

    refuge_path *path = &retreat->path;
    archive_bool(archive, &path->is_partial);
    archive_vec3(archive, &path->junction);
    if (!archive_below(archive, &path->count, RETREAT_CORNERS + 1)) return;
    for (uint32_t i = 0; i < path->count; i++) archive_vec3(archive, &path->corners[i]);
}

static bool archive_retreats(archive *archive, crowd *crowd) {
    uint32_t count = crowd->retreats.count;
    archive_count(archive, &count, RETREAT_SIZE);
    if (!archive_check(archive, count <= MOST_RETREATS)) return true;

    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot = archive_is_reading(archive) ? NONE : crowd->retreats.items[i].body;
        archive_u32(archive, &slot);
        if (!archive_check(archive, crowd_has(crowd, slot) && !(crowd->now[slot].flags & ASLEEP)))
            return true;

        retreat *retreat = retreat_add(crowd, slot);
        if (!retreat) return false;
        archive_retreat(archive, crowd, retreat);
    }
    return true;
}

bool archive_steering(archive *archive, crowd *crowd) {
    archive_double(archive, &crowd->search_credit);
    archive_double(archive, &crowd->top_speed);
    archive_bottlenecks(archive, &crowd->bottlenecks);
    if (!archive_lanes(archive, crowd)) return false;

    for (uint32_t slot = 0; slot < crowd->capacity; slot++)
        if (crowd_has(crowd, slot) && !archive_body(archive, crowd, slot)) return false;
    return archive_retreats(archive, crowd) && archive_planner(archive, crowd);
}
