// Spaces out a body's looks and decisions.
#include "crowd/schedule.h"

/// Below this slot, neighbouring slots look in different steps. Above it, they do so in blocks, since a large
/// crowd is held up by memory, which is quicker to read in runs.
enum { FEW_SLOTS = 512, SLOTS_PER_BLOCK = 32 };
/// The stride shares no factor with the number of phases, so it visits them all, far apart.
enum { PHASES = 12, PHASE_STRIDE = 5 };

void schedule_start(schedule *schedule, uint32_t slot) {
    uint32_t turn = slot < FEW_SLOTS ? slot : slot / SLOTS_PER_BLOCK;
    *schedule = (struct schedule){
        .until_look = (float)(LOOK_SECONDS * (turn * PHASE_STRIDE % PHASES + 0.5) / PHASES),
        .looks = (uint8_t)(turn / PHASES),
    };
}

look schedule_begin_look(schedule *schedule) {
    look look = {.is_due = schedule->until_look <= 0,
                 .is_far = schedule->must_look || schedule->looks % 2 == 0};
    schedule->must_look = false;
    if (look.is_due) {
        schedule->until_look = (float)greater(schedule->until_look + LOOK_SECONDS, 0);
        schedule->looks++;
    }

    // Something has cut short a skipped look, which is now to be taken after all.
    if (schedule->until_look > LOOK_SECONDS) {
        schedule->until_look -= (float)LOOK_SECONDS;
        schedule->looks--;
    }
    return look;
}

void schedule_end_decision(steering *steering, const preference *preference, bool has_contacts) {
    body *body = steering->body;
    schedule *schedule = &body->schedule;
    double speed = steering->build->speed;
    double coasting = speed * speed / steering->build->acceleration + speed * LOOK_SECONDS;
    bool is_near_turn = preference->speed > 0 && preference->straight < coasting;

    // A body that has to stop on a point decides in every step, as does one that cannot plan ahead.
    bool must_stop =
        is_near_turn && (preference->stops || body->route.at_link || preference->left < coasting);
    bool is_returning = !has_order(body) && body->rest.state == REST_RETURNING;
    if (must_stop || is_returning || body->neighbours.is_overfull || is_driven(body)) {
        schedule_decide_now(schedule);
        return;
    }

    bool is_busy = has_contacts || is_near_turn || is_escort(body) || body->order.kind == ORDER_FLEE;
    schedule->decide_at = is_busy && schedule->until_look > DECISION_SECONDS ? (float)DECISION_SECONDS : 0;
}

bool schedule_try_skip(steering *steering, const preference *preference) {
    body *body = steering->body;
    schedule *schedule = &body->schedule;
    bool is_alone = body->neighbours.lasts_two_looks && body->neighbours.count == 0;
    bool next_is_near = schedule->looks % 2 == 1 && schedule->until_look <= LOOK_SECONDS;
    if (!is_alone || !next_is_near || !has_order(body) || body->order.target != NONE) return false;

    double speed = steering->build->speed;
    double clear = speed * (speed / steering->build->acceleration + 2 * LOOK_SECONDS);
    bool walks_freely = body->progress.stuck_time == 0 && !body->following.is_rejoining;
    if (!walks_freely || preference->straight <= clear || body->yielding.retreat) return false;

    schedule->until_look += (float)LOOK_SECONDS;
    schedule->looks++;
    return true;
}
