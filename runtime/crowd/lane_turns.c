// Decides which end of a lane has its turn, from what those who use it or wait for it have lately said.
#include "crowd/lanes.h"

/// Once others wait, an end keeps its turn for this many seconds, or as long as the lane takes to walk. It
/// keeps it for only URGENT_SHARE of that against one who outranks all that have had this turn.
static const double TURN_SECONDS = 15;
static const double URGENT_SHARE = 0.3;

bool lane_is_used(const lane *lane, int end, double time) {
    return time - lane->ends[end].used_at < LANE_FRESH_SECONDS;
}

static bool has_waiters(const lane *lane, int end, double time) {
    return time - lane->ends[end].waited_at < LANE_FRESH_SECONDS;
}

bool lane_admits(const lane *lane, int end, double time, double speed, float priority, bool has_waited) {
    const lane_end *far = &lane->ends[1 - end];
    if (lane_is_used(lane, 1 - end, time)) return false;
    if (!has_waiters(lane, 1 - end, time)) return true;
    if (!lane_is_used(lane, end, time)) return lane->last_end != end;

    // All who waited for this turn get it, and newcomers for as long as it lasts.
    if (has_waited && time - lane->turn_began < LANE_FRESH_SECONDS) return true;
    double turn = greater(TURN_SECONDS, lane->length / greater(speed, 1 / VAST));
    if (far->priority > greater(priority, lane->turn_priority)) turn *= URGENT_SHARE;
    return time - greater(far->waiting_since, lane->turn_began) < turn;
}

bool lane_is_stuck(const lane *lane, double time) { return time - lane->moved_at > LANE_IDLE_SECONDS; }

void lane_note_use(lane *lane, int end, double time, float priority, bool gets_on) {
    if (gets_on) lane->moved_at = time;
    if (!lane_is_used(lane, end, time) && !lane_is_used(lane, 1 - end, time)) {
        lane->last_end = (uint8_t)end;
        lane->turn_began = time;
        lane->turn_priority = priority;
        lane->ends[end].lined_up[0] = lane->ends[end].lined_up[1] = 0;
    }
    lane->ends[end].used_at = time;
    lane->turn_priority = (float)greater(lane->turn_priority, priority);
}

void lane_note_wait(lane *lane, int end, double time, float priority) {
    lane_end *near = &lane->ends[end];
    if (!has_waiters(lane, end, time)) {
        near->waiting_since = time;
        near->priority = priority;
        near->lined_up[0] = near->lined_up[1] = 0;
    }
    near->waited_at = time;
    near->priority = (float)greater(near->priority, priority);
}
