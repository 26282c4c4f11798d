// Looks at the distance a few times a second, and has the body follow, flee, circle or stand.
#include "brain/standoff.h"

#include "brain/agents.h"
#include "brain/gait.h"
#include "brain/internal.h"
#include "brain/pace.h"
#include "crowd/slides.h"

// Seconds between looks at the distance, and before one that is cornered tries again to back off.
#define REVIEW_SECONDS 0.1
#define CORNERED_SECONDS 1.0

// A body that is out of range comes this share of the range back into it, so that it need not move again at
// once. A range too narrow for that counts as wider, by this share of the body's radius at each end.
#define MARGIN_SHARE 0.25

// One that circles aims at where it will be in so many seconds, and no further round than this angle.
#define LEAD_SECONDS 0.6
#define WIDEST_LEAD (PI / 6)

static standoff *find_record(const brain *brain, const agent *agent) {
    return side_table_find(&brain->sim.tactics.standoffs, agent->slot);
}

const standoff *standoff_of(const brain *brain, const agent *agent) {
    const standoff *standoff = find_record(brain, agent);
    return standoff && standoff->is_active ? standoff : NULL;
}

skulk_status standoff_reserve(brain *brain, const agent *agent, standoff **out) {
    *out = side_table_obtain(brain_pool(brain), &brain->sim.tactics.standoffs, agent->slot, sizeof **out);
    return *out ? SKULK_OK : error_no_memory(brain->error);
}

void standoff_end(brain *brain, const agent *agent) {
    standoff *standoff = find_record(brain, agent);
    if (standoff) standoff->is_active = false;
}

bool standoff_take_outcome(brain *brain, const agent *agent, outcome outcome) {
    standoff *standoff = find_record(brain, agent);
    if (!standoff || !standoff->is_active || outcome == OUTCOME_GONE) return false;

    bool has_failed = outcome != OUTCOME_DONE;
    if (has_failed && standoff->phase == STANDOFF_CIRCLING) standoff->circle = -standoff->circle;
    standoff->until_review = has_failed && standoff->phase == STANDOFF_BACKING_OFF ? CORNERED_SECONDS : 0;
    standoff->phase = STANDOFF_HOLDING;
    return true;
}

// One review.

typedef struct review {
    brain *brain;
    const agent *agent, *other;
    standoff *standoff;
    double near, far; // The distances that it backs off and closes in to.
} review;

// Without memory the body keeps its order until the next review.
static void give_order(const review *review, standoff_phase phase, order order) {
    gait gait = {.speed = review->standoff->speed,
                 .stop_distance = phase == STANDOFF_CLOSING_IN ? review->far : 0,
                 .passes = phase == STANDOFF_CIRCLING};
    if (gait_set(review->brain, review->agent, gait) != SKULK_OK) return;

    review->standoff->phase = phase;
    crowd_order(review->brain->sim.crowd, review->agent->slot, &order);
}

// Finds a point a little way round a circle that the body can walk straight to. It lies on a tangent, since a
// body that aimed at the circle itself would spiral in.
static bool find_way_round(const review *review, double radius, vec3 *out) {
    const crowd *crowd = review->brain->sim.crowd;
    uint32_t slot = review->agent->slot;
    const body_traits *traits = crowd_traits(crowd, slot);
    vec2 centre = plan(crowd_position(crowd, review->other->slot));

    double lead = greater(traits->speed * LEAD_SECONDS, 2 * traits->radius);
    double turn = lead < radius * WIDEST_LEAD ? lead / radius : WIDEST_LEAD;
    double angle = vec2_angle(vec2_sub(plan(crowd_position(crowd, slot)), centre));
    vec2 direction = vec2_from_angle(angle + review->standoff->circle * turn);
    return crowd_sweep(crowd, slot, vec2_add(centre, vec2_scale(direction, radius / vec2_from_angle(turn).x)),
                       out);
}

// It keeps to the middle of its range if it can, and turns back where no circle in that range is open.
static bool try_to_circle(const review *review) {
    const double radii[] = {(review->near + review->far) / 2, review->near, review->far};
    for (int turns = 0; turns < 2; turns++) {
        for (size_t i = 0; i < COUNT_OF(radii); i++) {
            order order = {.kind = ORDER_GO_TO, .target = NONE};
            if (!find_way_round(review, radii[i], &order.point)) continue;

            give_order(review, STANDOFF_CIRCLING, order);
            return true;
        }
        review->standoff->circle = -review->standoff->circle;
    }
    return false;
}

static standoff_phase choose_phase(const review *review) {
    const standoff *standoff = review->standoff;
    const senses *senses = &review->brain->sim.senses;
    uint32_t slot = review->agent->slot;
    uint32_t other = review->other->slot;

    double distance = range_between(senses_body_axis(senses, slot), senses_body_axis(senses, other));
    double margin = review->near - standoff->least;
    double slack = greater(MARGIN_SHARE * crowd_traits(review->brain->sim.crowd, slot)->radius - margin, 0);

    // A range does not reach through a wall.
    if (distance > standoff->most + slack) return STANDOFF_CLOSING_IN;
    if (!senses_can_see(senses, slot, FOV_COSINE_ALL_ROUND, other)) return STANDOFF_CLOSING_IN;
    if (distance < standoff->least - slack) return STANDOFF_BACKING_OFF;
    if (standoff->circle != 0) return STANDOFF_CIRCLING;

    // Following keeps up smoothly with one who walks away, so it goes on until the other has come nearer.
    bool keeps_following =
        standoff->phase == STANDOFF_CLOSING_IN && distance > review->far - margin / 2 - slack;
    return keeps_following ? STANDOFF_CLOSING_IN : STANDOFF_HOLDING;
}

static void review_standoff(brain *brain, const agent *agent, standoff *standoff) {
    double margin = MARGIN_SHARE * (standoff->most - standoff->least);
    review review = {.brain = brain,
                     .agent = agent,
                     .other = agent_referent(brain, agent, REFERENCE_MOVE_GOAL),
                     .standoff = standoff,
                     .near = standoff->least + margin,
                     .far = standoff->most - margin};
    ASSERT(review.other && review.other->has_body);

    standoff_phase phase = choose_phase(&review);
    if (phase == STANDOFF_CIRCLING && try_to_circle(&review)) return;

    uint32_t other = review.other->slot;
    if (phase == STANDOFF_CLOSING_IN)
        give_order(&review, phase, (order){.kind = ORDER_FOLLOW, .target = other});
    else if (phase == STANDOFF_BACKING_OFF)
        give_order(&review, phase, (order){.kind = ORDER_FLEE, .target = other, .distance = review.near});
    else
        give_order(&review, STANDOFF_HOLDING, (order){.kind = ORDER_NONE, .target = NONE});
}

void standoff_step(brain *brain, double dt) {
    side_table *standoffs = &brain->sim.tactics.standoffs;
    for (uint32_t i = standoffs->count; i-- > 0;) {
        uint32_t slot = standoffs->items[i].slot;
        standoff *standoff = standoffs->items[i].record;
        if (!standoff->is_active) {
            side_table_remove(brain_pool(brain), standoffs, slot);
            continue;
        }

        // Backing off ends by itself.
        if (standoff->phase == STANDOFF_BACKING_OFF) continue;
        const agent *agent = agent_in_slot(brain, slot);
        standoff->until_review -= dt * pace_of(brain, agent);
        if (standoff->until_review > TIME_TOLERANCE) continue;

        standoff->until_review = REVIEW_SECONDS;
        review_standoff(brain, agent, standoff);
    }
}
