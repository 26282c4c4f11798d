// Sums separation, cohesion and alignment over a body's neighbours.
#include "crowd/swarm.h"

/// A pull below this share of a body's speed leaves it at rest, and none is above the second.
static const double FAINT_PULL = 0.05;
static const double STRONGEST_PULL = 2;
/// A pull deflects a walker by at most this share of its preferred speed.
static const double DEFLECTION = 0.8;
/// With no order, matching the others must not be a way to speed up for ever.
static const double IDLE_ALIGNMENT = 0.9;
/// Bodies on one point part in directions that are this many radians apart from slot to slot.
static const double GOLDEN_ANGLE = 2.4;
/// No term of a sum, and no weight, is larger.
static const double LARGEST_TERM = 1e3;
static const double LARGEST_WEIGHT = 1e6;

/// A sum in fixed point, in which the order of the terms does not matter.
typedef struct fixed_sum {
    int64_t x, y;
} fixed_sum;

enum { FIXED_ONE = 1 << 24 };

static void add_term(fixed_sum *sum, vec2 term) {
    sum->x += (int64_t)(clamp(term.x, -LARGEST_TERM, LARGEST_TERM) * FIXED_ONE);
    sum->y += (int64_t)(clamp(term.y, -LARGEST_TERM, LARGEST_TERM) * FIXED_ONE);
}

static vec2 weighted(fixed_sum sum, double weight) {
    return vec2_scale((vec2){(double)sum.x, (double)sum.y}, lesser(weight, LARGEST_WEIGHT) / FIXED_ONE);
}

void swarm_review(steering *steering, const view *view) {
    const body_build *build = steering->build;
    const body_traits *traits = &build->traits;
    fixed_sum apart = {0};
    fixed_sum together = {0};
    fixed_sum along = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < view->count && build->speed > 0; i++) {
        uint32_t slot = view->seen[i].slot;
        vec2 offset = vec2_unpack(view->seen[i].offset);
        double nearness = 1 - vec2_length(offset) / build->swarm_range;
        if (nearness < 0 || steering->crowd->bodies[slot].build->traits.swarm != traits->swarm) continue;

        vec2 toward = vec2_unit_or(offset, vec2_from_angle(steering->slot * GOLDEN_ANGLE));
        add_term(&apart, vec2_scale(toward, -nearness * nearness));
        add_term(&together, vec2_scale(toward, greater(view->seen[i].gap, 0) / build->swarm_range));
        add_term(&along, vec2_scale(vec2_unpack(steering->crowd->now[slot].velocity), 1 / build->speed));
        count++;
    }

    swarm_reset(&steering->body->annex->swarm);
    if (count == 0) return;
    double alignment =
        has_order(steering->body) ? traits->alignment : lesser(traits->alignment, IDLE_ALIGNMENT);
    vec2 pull = vec2_add(weighted(apart, traits->separation), weighted(together, traits->cohesion / count));
    pull = vec2_add(pull, weighted(along, alignment / count));
    if (vec2_length(pull) >= FAINT_PULL)
        steering->body->annex->swarm.pull =
            vec2_pack(vec2_scale(vec2_at_most(pull, STRONGEST_PULL), build->speed));
}

vec2 swarm_deflect(const swarm *swarm, const preference *preference, vec2 velocity) {
    return vec2_add(velocity, vec2_at_most(vec2_unpack(swarm->pull), DEFLECTION * preference->speed));
}
