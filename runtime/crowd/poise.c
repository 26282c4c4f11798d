// Spaces out a body's reversals.
#include "crowd/poise.h"

/// A body means to turn back if its new direction is within this cosine of its heading, or further round.
static const double REVERSAL = 0.1;
/// The seconds between reversals. They are fewer for one that is asked to make way, or that can get going
/// again at BOLD of its preferred speed.
static const double POISE_SECONDS = 1.2;
static const double HURRIED_SECONDS = 0.5;
static const double BOLD = 0.7;
/// Each reversal adds so many seconds to a debt that time pays off, so only a few come in a burst. A body
/// does not turn back while it owes more than MOST_DEBT, unless it has to make way and owes under the last
/// number.
static const double REVERSAL_DEBT = 1.4;
static const double MOST_DEBT = 1.5;
static const double MOST_DEBT_TO_MAKE_WAY = 4.5;
/// Less than this share of its preferred speed is creeping, and less than the second does not set its
/// heading.
static const double CREEP = 0.04;
static const double STILL = 0.02;
/// A heading is left as it is while the square of the cosine to the body's velocity is above this.
static const double SAME_HEADING = 0.99;

static vec2 heading_of(const poise *poise) {
    return (vec2){poise->heading_x * (1.0 / INT16_MAX), poise->heading_y * (1.0 / INT16_MAX)};
}

static bool may_turn_back(const body *body, const presence *presence, double spacing) {
    const poise *poise = &body->poise;
    bool makes_way = presence->flags & MAKING_WAY || body->yielding.retreat;
    double most_debt = makes_way ? MOST_DEBT_TO_MAKE_WAY : MOST_DEBT;
    return poise->since_reversal >= spacing && poise->debt <= most_debt;
}

vec2 poise_steady(steering *steering, const encounters *encounters, bool has_contacts, vec2 chosen) {
    poise *poise = &steering->body->poise;
    const presence *shown = steering->shown;
    poise->since_reversal = (float)lesser(poise->since_reversal + steering->elapsed, 2 * POISE_SECONDS);
    poise->debt = (float)greater(poise->debt - steering->elapsed, 0);

    // Getting out of an overlap, or out of the way of a driven body, cannot wait.
    bool is_free = !has_contacts || encounters->depth > 0 || rank_is_urgent(shown->rank);
    double speed = vec2_length(chosen);
    bool creeps = !is_free && !encounters->pressed_by && speed < CREEP * shown->pace;
    if (speed < 1 / VAST || creeps) return (vec2){0, 0};

    vec2 heading = heading_of(poise);
    if (vec2_is_zero(heading) || vec2_dot(chosen, heading) >= REVERSAL * speed) return chosen;
    if (is_free) {
        poise->since_reversal = (float)(2 * POISE_SECONDS);
        poise->debt = (float)lesser(poise->debt, MOST_DEBT);
    }

    bool is_hurried = encounters->pressed_by || speed > BOLD * shown->pace;
    return may_turn_back(steering->body, shown, is_hurried ? HURRIED_SECONDS : POISE_SECONDS) ? chosen
                                                                                              : (vec2){0, 0};
}

vec2 poise_step(steering *steering, vec2 velocity) {
    poise *poise = &steering->body->poise;
    double ahead = vec2_dot(velocity, heading_of(poise));
    double square = vec2_square(velocity);
    if (ahead >= 0 && ahead * ahead >= SAME_HEADING * square) return velocity;
    if (ahead < 0 && !may_turn_back(steering->body, steering->was, HURRIED_SECONDS)) return (vec2){0, 0};

    double speed = sqrt(square);
    if (speed <= STILL * steering->build->speed) return velocity;
    if (ahead < 0) {
        poise->since_reversal = 0;
        poise->debt += (float)REVERSAL_DEBT;
    }

    double scale = INT16_MAX / speed;
    poise->heading_x = (int16_t)(velocity.x * scale);
    poise->heading_y = (int16_t)(velocity.y * scale);
    return velocity;
}
