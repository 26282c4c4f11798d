// Spaces out a body's reversals.
#include "crowd/poise.h"

/// A body turns back if its new direction is within this cosine of its last, or further round.
static const double REVERSAL = 0.1;
/// The seconds between reversals. They are fewer for one that is asked to make way, or that can get going
/// again at BOLD of its preferred speed.
static const double POISE_SECONDS = 1.2;
static const double HURRIED_SECONDS = 0.5;
static const double BOLD = 0.7;
/// Less than this share of its preferred speed is creeping.
static const double CREEP = 0.04;

vec2 poise_steady(steering *steering, const encounters *encounters, bool has_contacts, vec2 chosen) {
    poise *poise = &steering->body->poise;
    const presence *shown = steering->shown;
    poise->since_reversal = (float)lesser(poise->since_reversal + steering->elapsed, 2 * POISE_SECONDS);

    // Getting out of an overlap, or out of the way of a driven body, cannot wait.
    bool is_free = !has_contacts || encounters->depth > 0 || rank_is_urgent(shown->rank);
    double speed = vec2_length(chosen);
    bool creeps = !is_free && !encounters->pressed_by && speed < CREEP * shown->pace;
    if (speed < 1 / VAST || creeps) return (vec2){0, 0};

    vec2 direction = vec2_scale(chosen, 1 / speed);
    vec2 heading = {poise->heading_x * (1.0 / INT16_MAX), poise->heading_y * (1.0 / INT16_MAX)};
    if (!vec2_is_zero(heading) && vec2_dot(direction, heading) < REVERSAL) {
        bool is_hurried = encounters->pressed_by || speed > BOLD * shown->pace;
        if (!is_free && poise->since_reversal < (is_hurried ? HURRIED_SECONDS : POISE_SECONDS))
            return (vec2){0, 0};
        poise->since_reversal = 0;
    }

    poise->heading_x = (int16_t)(direction.x * INT16_MAX);
    poise->heading_y = (int16_t)(direction.y * INT16_MAX);
    return chosen;
}
