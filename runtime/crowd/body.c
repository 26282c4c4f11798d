// Tells a body's parts of what happens to the body as a whole.
#include "crowd/body.h"

#include "crowd/arrival.h"
#include "crowd/avoidance.h"
#include "crowd/following.h"
#include "crowd/progress.h"
#include "crowd/queueing.h"
#include "crowd/rest.h"
#include "crowd/right_of_way.h"
#include "crowd/schedule.h"
#include "crowd/yielding.h"

bool body_need_annex(const skulk_allocator *memory, body *body) {
    if (!body->annex) body->annex = memory_zeroed(memory, 1, sizeof *body->annex);
    return body->annex != NULL;
}

bool body_prepare_for(const skulk_allocator *memory, body *body, const body_build *build) {
    bool is_plain = !build->traits.driven && build->swarm_range == 0;
    return is_plain || body_need_annex(memory, body);
}

void body_take_route(body *body, bool is_first, bool starts_over) {
    ASSERT(has_order(body));
    following_reset(&body->following);
    queueing_search_again(&body->queueing);
    schedule_look_now(&body->schedule);
    if (body->arrival.state != ARRIVAL_SETTLED) arrival_resume(&body->arrival);

    // Being backed out of a passage is no progress, even if it takes a new route to get there again.
    if (is_first) progress_end_wait(&body->progress);
    if (is_first || starts_over) progress_set_out(&body->progress);
}

void body_notice_change(body *body) {
    if (is_arriving(body, ARRIVAL_SETTLED)) arrival_resume(&body->arrival);
}

void body_start_move(crowd *crowd, uint32_t slot) {
    body *body = &crowd->bodies[slot];
    body->following = (following){0};
    avoidance_reset(&body->avoidance);
    right_of_way_reset(&body->right_of_way);
    queueing_leave(&body->queueing);
    yielding_reset(crowd, slot, false);
    schedule_look_now(&body->schedule);

    if (has_order(body)) {
        progress_start(&body->progress);
        body->arrival = (arrival){.state = ARRIVAL_APPROACHING};
    } else {
        rest_start(&body->rest, false);
    }
}
