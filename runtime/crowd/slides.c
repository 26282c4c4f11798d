// Keeps the list of slides, and takes each a step further.
#include "crowd/slides.h"

#include "crowd/collision.h"
#include "crowd/facing.h"
#include "crowd/footing.h"
#include "crowd/motion.h"
#include "crowd/neighbours.h"
#include "mesh/disc_sweep.h"

/// A host's own physics may hold a driven body a little off what it runs into. So within this many sizes, it
/// has hit that; and within the second number, it has gone the whole distance.
static const double DRIVEN_CONTACT = 0.2;
static const double DRIVEN_THERE = 0.02;
/// The dash of a driven body ends once its host has taken it no further for this many seconds.
static const double DRIVEN_PATIENCE = 5;
/// Sums of steps round, so a push with so few seconds left, or a dash with so many sizes, is over.
static const double ROUNDING_LEFT = 1e-9;

// The list.

/// The index of the first slide whose slot is at least `slot`; or the count.
static uint32_t position_of(const slide_array *slides, uint32_t slot) {
    uint32_t low = 0;
    uint32_t high = slides->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (slides->items[middle].slot < slot)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static slide *find_slide(const crowd *crowd, uint32_t slot) {
    uint32_t index = position_of(&crowd->slides, slot);
    bool is_there = index < crowd->slides.count && crowd->slides.items[index].slot == slot;
    return is_there ? &crowd->slides.items[index] : NULL;
}

bool crowd_reserve_slide(crowd *crowd) {
    return array_reserve(crowd->memory, &crowd->slides, (size_t)crowd->slides.count + 1);
}

static slide *obtain_slide(crowd *crowd, uint32_t slot, double pace) {
    slide *found = find_slide(crowd, slot);
    if (found) return found;

    slide_array *slides = &crowd->slides;
    ASSERT(slides->count < slides->capacity);
    slide *place = &slides->items[position_of(slides, slot)];
    memmove(place + 1, place, (size_t)(slides->items + slides->count++ - place) * sizeof *place);
    *place = (slide){.slot = slot, .pace = pace};
    return place;
}

void slides_forget(crowd *crowd, uint32_t slot) {
    slide_array *slides = &crowd->slides;
    slide *place = find_slide(crowd, slot);
    if (place) memmove(place, place + 1, (size_t)(slides->items + --slides->count - place) * sizeof *place);
}

const slide_array *slides_all(const crowd *crowd) { return &crowd->slides; }

bool slides_is_held(const crowd *crowd, uint32_t slot) { return crowd->bodies[slot].is_sliding; }

bool slides_restore(crowd *crowd, const slide *slide, bool is_held) {
    ASSERT(position_of(&crowd->slides, slide->slot) == crowd->slides.count);
    if (!array_push(crowd->memory, &crowd->slides, *slide)) return false;

    crowd->bodies[slide->slot].is_sliding = is_held;
    crowd_show_solidity(&crowd->bodies[slide->slot], &crowd->now[slide->slot]);
    return true;
}

// Commands.

void crowd_push(crowd *crowd, uint32_t slot, vec2 velocity, double seconds, double pace) {
    ASSERT(fabs(velocity.x) <= FASTEST_PUSH && fabs(velocity.y) <= FASTEST_PUSH);
    obtain_slide(crowd, slot, pace)->push = (knock_back){velocity, lesser(seconds, VAST)};
}

void crowd_dash(crowd *crowd, uint32_t slot, vec2 direction, double distance, double speed, double pace) {
    ASSERT(!has_order(&crowd->bodies[slot]));
    obtain_slide(crowd, slot, pace)->dash = (dash){.is_under_way = true,
                                                   .direction = direction,
                                                   .distance_left = lesser(distance, VAST),
                                                   .speed = speed,
                                                   .last_position = crowd->now[slot].at};
    facing_tell(&crowd->bodies[slot].facing, direction);
}

void crowd_end_dash(crowd *crowd, uint32_t slot) {
    slide *slide = find_slide(crowd, slot);
    if (slide) slide->dash = (dash){0};
}

const dash *crowd_current_dash(const crowd *crowd, uint32_t slot) {
    const slide *slide = find_slide(crowd, slot);
    return slide && slide->dash.is_under_way ? &slide->dash : NULL;
}

bool crowd_sweep(const crowd *crowd, uint32_t slot, vec2 to, vec3 *end) {
    const body *body = &crowd->bodies[slot];
    nav_spot spot = body->spot;
    bool is_clear = spot.face != NONE && disc_sweep(&body->build->disc, &spot, to);
    *end = spot.at;
    return is_clear;
}

/// Sets how fast the body moves or, if it is driven, how fast it would like to.
static void set_velocity(crowd *crowd, uint32_t slot, vec3 velocity) {
    body *body = &crowd->bodies[slot];
    motion_carry_on(&body->motion, plan(velocity));
    if (!is_driven(body)) motion_set_velocity(&body->motion, velocity);
}

static void scale_velocity(crowd *crowd, uint32_t slot, double factor) {
    motion *motion = &crowd->bodies[slot].motion;
    vec2 velocity = vec2_scale(vec2_unpack(motion->velocity), factor);
    motion_carry_on(motion, vec2_scale(vec2_unpack(motion->momentum), factor));
    if (is_driven(&crowd->bodies[slot])) return;

    motion_set_velocity(motion, (vec3){velocity.x, velocity.y, motion->climb * factor});
    crowd->now[slot].velocity = motion->velocity;
}

void crowd_limit_velocity(crowd *crowd, uint32_t slot) {
    const body *body = &crowd->bodies[slot];
    double speed = vec2_length(vec2_unpack(body->motion.momentum));
    if (speed > body->build->speed && !is_held(body)) scale_velocity(crowd, slot, body->build->speed / speed);
}

void crowd_change_pace(crowd *crowd, uint32_t slot, double old_pace, double pace) {
    slide *slide = find_slide(crowd, slot);
    if (slide) slide->pace = pace;
    scale_velocity(crowd, slot, old_pace > 0 ? lesser(pace / old_pace, VAST) : 0);

    // It has not looked around, nor at its target, while it was frozen.
    crowd_wake(crowd, slot);
    neighbours_note_arrival(&crowd->bodies[slot]);
    crowd->has_lost_bodies = true;
}

// A step.

/// Takes hold of the body, or lets it go. Either way it leaves its lane and its route, and sets about its
/// order afresh.
static void set_sliding(crowd *crowd, uint32_t slot, bool is_sliding) {
    body *body = &crowd->bodies[slot];
    if (body->is_sliding == is_sliding) return;

    body->is_sliding = is_sliding;
    set_velocity(crowd, slot, (vec3){0, 0, 0});
    crowd_restart_move(crowd, slot);
    crowd_wake(crowd, slot);
    neighbours_note_arrival(body);
    crowd->has_lost_bodies = true;
}

/// Moves the body to where a sweep has ended. A driven one only gets the velocity that would take it there.
static void move_to_stop(crowd *crowd, uint32_t slot, const collision *stop, double dt) {
    const body *body = &crowd->bodies[slot];
    vec3 way = vec3_sub(stop->spot.at, body->spot.at);
    set_velocity(crowd, slot, (vec3){way.x / dt, way.y / dt, way.z / dt});
    if (is_driven(body) || stop->distance == 0) return;

    footing_place(crowd, slot, stop->spot.at, stop->spot);
    footing_alert_neighbours(crowd, slot);
}

static void step_push(crowd *crowd, slide *slide, double dt) {
    knock_back *push = &slide->push;
    double seconds = lesser(push->seconds_left, dt * slide->pace);
    push->seconds_left = push->seconds_left - seconds > ROUNDING_LEFT ? push->seconds_left - seconds : 0;

    vec2 direction = vec2_unit_or(push->velocity, (vec2){1, 0});
    collision stop = collision_sweep(crowd, slide->slot, direction, vec2_length(push->velocity) * seconds);
    move_to_stop(crowd, slide->slot, &stop, dt);
    slide->dash.last_position = crowd->now[slide->slot].at;
}

/// Without memory the dash goes on, and has the same to report in the next step.
static void end_dash(crowd *crowd, slide *slide, report_kind kind, uint32_t other) {
    crowd_report report = {.body = slide->slot, .kind = kind, .link = NONE, .other = other};
    if (array_push(crowd->memory, &crowd->reports, report)) slide->dash = (dash){0};
}

static void end_dash_at(crowd *crowd, slide *slide, const collision *stop) {
    end_dash(crowd, slide, stop->body == NONE ? REPORT_WALL : REPORT_BODY, stop->body);
}

static void step_driven_dash(crowd *crowd, slide *slide, double stride, double dt) {
    dash *dash = &slide->dash;
    double size = crowd->bodies[slide->slot].build->size;
    vec2 position = crowd->now[slide->slot].at;
    double gain = vec2_dot(vec2_sub(position, dash->last_position), dash->direction);
    dash->last_position = position;
    dash->distance_left = clamp(dash->distance_left - gain, 0, dash->distance_left);
    dash->idle_seconds = gain > stride / 100 ? 0 : dash->idle_seconds + dt;

    double length = lesser(stride, dash->distance_left);
    collision stop = collision_sweep(crowd, slide->slot, dash->direction, length);
    move_to_stop(crowd, slide->slot, &stop, dt);

    double range = lesser(DRIVEN_CONTACT * size, dash->distance_left);
    collision contact = collision_sweep(crowd, slide->slot, dash->direction, range);
    if (dash->distance_left <= DRIVEN_THERE * size)
        end_dash(crowd, slide, REPORT_ARRIVED, NONE);
    else if (contact.is_stopped)
        end_dash_at(crowd, slide, &contact);
    else if (dash->idle_seconds > DRIVEN_PATIENCE)
        end_dash(crowd, slide, REPORT_BLOCKED, NONE);
}

static void step_dash(crowd *crowd, slide *slide, double dt) {
    dash *dash = &slide->dash;
    const body *body = &crowd->bodies[slide->slot];
    double stride = (dash->speed > 0 ? dash->speed * slide->pace : body->build->speed) * dt;
    if (is_driven(body)) {
        step_driven_dash(crowd, slide, stride, dt);
        return;
    }

    collision stop =
        collision_sweep(crowd, slide->slot, dash->direction, lesser(stride, dash->distance_left));
    move_to_stop(crowd, slide->slot, &stop, dt);
    dash->distance_left = greater(dash->distance_left - stop.distance, 0);

    if (stop.is_stopped)
        end_dash_at(crowd, slide, &stop);
    else if (dash->distance_left <= ROUNDING_LEFT * body->build->size)
        end_dash(crowd, slide, REPORT_ARRIVED, NONE);
    else if (stride == 0)
        end_dash(crowd, slide, REPORT_BLOCKED, NONE);
}

/// False once there is nothing left of the slide. The body stays held for the step in which that ends.
static bool step_slide(crowd *crowd, slide *slide, double dt) {
    bool is_pushed = slide->push.seconds_left > 0;
    if (!is_pushed && !slide->dash.is_under_way) {
        set_sliding(crowd, slide->slot, false);
        return false;
    }

    if (slide->pace == 0) return true;
    if (is_on_link(&crowd->bodies[slide->slot])) {
        slide->push.seconds_left = greater(slide->push.seconds_left - dt * slide->pace, 0);
        slide->dash.last_position = crowd->now[slide->slot].at;
        return true;
    }

    set_sliding(crowd, slide->slot, true);
    if (is_pushed)
        step_push(crowd, slide, dt);
    else
        step_dash(crowd, slide, dt);
    return true;
}

void slides_step(crowd *crowd, double dt) {
    slide_array *slides = &crowd->slides;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < slides->count; i++)
        if (step_slide(crowd, &slides->items[i], dt)) slides->items[kept++] = slides->items[i];
    slides->count = kept;
}
