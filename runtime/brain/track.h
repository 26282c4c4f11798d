// The record of a track: a piece of a behaviour's code that can wait, such as a Lua coroutine.
//
// tracks.h makes and cancels tracks, waits.h begins their waits, and resume.h ends those and runs the code.
#ifndef SKULK_BRAIN_TRACK_H
#define SKULK_BRAIN_TRACK_H

#include "brain/agents.h"
#include "brain/condition.h"
#include "brain/test_answers.h"

typedef enum wait_kind {
    WAIT_START, ///< It has not been called yet.
    WAIT_NONE,  ///< It is running, or has ended.
    WAIT_STEP,
    WAIT_TIME,
    WAIT_CONDITION,
    WAIT_MOVE,
    WAIT_ACTION,
    WAIT_PATH,
    WAIT_POINT,
    WAIT_SLOT,
    WAIT_RACE, ///< For the first of its branches to end.
    WAIT_ALL   ///< For all of its branches to end.
} wait_kind;

/// The condition that a track waits for. Its timers follow its nodes in the same block.
typedef struct awaited_condition {
    double since;
    test_answers test_answers;
    bool senses_now; ///< Range and sight are checked at once, whatever the agent's `think` is.
    condition_node nodes[];
} awaited_condition;

/// What a track has to do with the crossing of a link: see link_tracks.h.
typedef enum link_role {
    LINK_ROLE_NONE,
    LINK_ROLE_PLAYS,
    LINK_ROLE_ABORTED, ///< Its crossing is over, and it has yet to be cancelled.
    LINK_ROLE_BRANCH   ///< It is a branch of one that plays a link.
} link_role;

struct track {
    track *next; ///< Of the same state, or among the branches of the same track.
    skulk_code code;
    uintptr_t memory; ///< The code's own word.

    /// The time that it has waited up to. That is behind the world's by the part of a step that a timer
    /// overran. The next timer counts from it, so waits never drift.
    double clock;
    double due; ///< When its timer or its timeout runs out.

    uint64_t message_cursor; ///< It has had the messages before this one.
    uint32_t slot;           ///< Of its agent.
    uint32_t wait_step;      ///< The step in which its wait began.

    uint16_t branch_index;      ///< Among its parent's branches.
    uint16_t last_ended_branch; ///< Among its own.
    uint8_t nesting;            ///< How many tracks it is a branch within.

    uint8_t wait;    ///< A wait_kind.
    uint8_t outcome; ///< Of its move or action, once `has_outcome`.
    bool has_outcome;
    /// It has given false. When it ends, so does its parent's wait for all branches; or its link is not
    /// crossed.
    bool ends_siblings;
    uint8_t link_role; ///< A link_role.

    /// What it waits for, by `wait`.
    union {
        awaited_condition *condition; ///< Owned.
        agent *mover;                 ///< Not to be read once `has_outcome`.
        uint64_t collider;            ///< With OUTCOME_BODY: the serial of that body, and below it the slot.
        uint64_t obstacle;            ///< With OUTCOME_OBSTACLE: its serial.
        action *action;               ///< Owned. NULL if it could not be started.
        uint64_t request;             ///< Owned. The serial of its request for a path.
        struct point_request *search; ///< Owned.
        struct occupancy *occupancy;  ///< NULL once that has ended, or if it could not be asked for.
        track *branches;              ///< Owned.
    } on;
};

static inline double *awaited_timers(awaited_condition *condition) {
    return (double *)(condition->nodes + condition->nodes[0].size);
}

static inline uint32_t awaited_timer_count(const awaited_condition *condition) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < condition->nodes[0].size; i++)
        count += condition_has_timer(&condition->nodes[i]);
    return count;
}

/// Whether its code has started, and has yet to end.
static inline bool track_is_suspended(const track *track) {
    return track->wait != WAIT_START && track->wait != WAIT_NONE;
}

static inline bool track_has_branches(const track *track) {
    return track->wait == WAIT_RACE || track->wait == WAIT_ALL;
}

static inline bool track_awaits_outcome(const track *track) {
    return track->wait == WAIT_MOVE || track->wait == WAIT_ACTION || track->wait == WAIT_SLOT;
}

/// Tells the track how the move, the action or the wait for a named slot has ended, and wakes its agent.
static inline void track_set_outcome(brain *brain, track *track, outcome outcome) {
    ASSERT(track_awaits_outcome(track));
    track->has_outcome = true;
    track->outcome = (uint8_t)outcome;
    agents_wake_slot(brain, track->slot);
}

#endif
