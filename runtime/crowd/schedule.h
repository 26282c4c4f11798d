// When a body looks around, and when it decides how to move. It looks ten times a second, and far ahead at
// every other look. It decides at each look and, among others or at a corner, once between.
#ifndef SKULK_CROWD_SCHEDULE_H
#define SKULK_CROWD_SCHEDULE_H

#include "crowd/steering.h"

typedef struct look {
    bool is_due; ///< It is one of the ten a second, and not an extra one.
    bool is_far;
} look;

/// Gives a new body its turn, so that the crowd's looks are spread evenly over the steps.
void schedule_start(schedule *schedule, uint32_t slot);

static inline void schedule_look_now(schedule *schedule) { schedule->must_look = true; }

static inline void schedule_decide_now(schedule *schedule) { schedule->decide_at = 1; }

static inline void schedule_pass_time(schedule *schedule, double dt) {
    schedule->until_look -= (float)dt;
    schedule->since_decision += (float)dt;
}

static inline bool schedule_must_decide(const schedule *schedule) {
    return schedule->until_look <= schedule->decide_at || schedule->must_look;
}

static inline bool schedule_must_look(const schedule *schedule) {
    return schedule->until_look <= 0 || schedule->must_look;
}

/// Returns the seconds since the last decision.
static inline double schedule_begin_decision(schedule *schedule) {
    double elapsed = schedule->since_decision;
    schedule->since_decision = 0;
    return elapsed;
}

look schedule_begin_look(schedule *schedule);

/// Sets when the body is to decide again.
void schedule_end_decision(steering *steering, const preference *preference, bool has_contacts);

/// Skips the next look of a body that walks freely to a fixed point with nobody near. Returns whether it did.
bool schedule_try_skip(steering *steering, const preference *preference);

#endif
