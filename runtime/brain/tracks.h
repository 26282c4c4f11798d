// Tracks: code that waits. A track that waits for its branches has them as a list of its own.
#ifndef SKULK_BRAIN_TRACKS_H
#define SKULK_BRAIN_TRACKS_H

#include "brain/calls.h"
#include "brain/orders.h"
#include "brain/watch.h"

enum { MOST_BRANCHES = 1024, MOST_BRANCH_DEPTH = 64, MOST_RESUMES = 1000 };

typedef enum wait_kind {
    WAIT_START, ///< It has not been called yet.
    WAIT_NONE,  ///< It is running, or has ended.
    WAIT_STEP,
    WAIT_TIME,
    WAIT_CONDITION,
    WAIT_MOVE,
    WAIT_ACTION,
    WAIT_RACE,
    WAIT_ALL
} wait_kind;

/// A wait's own condition. Its memos follow its nodes.
typedef struct awaited {
    double since;
    bool forced;
    node nodes[];
} awaited;

struct track {
    track *next;
    skulk_code code;
    uintptr_t memory;
    /// The time that it has waited up to. That is behind the world's by the part of a step that a timer
    /// overran, and the next timer counts from it, so waits never drift.
    double clock;
    double due;
    uint64_t cursor;     ///< It has had the messages before this one.
    uint32_t slot;       ///< Its agent's.
    uint32_t step;       ///< When its wait began.
    uint16_t index;      ///< Among its parent's branches.
    uint16_t last_ended; ///< Among its own.
    uint8_t nesting;
    uint8_t wait;    ///< A wait_kind.
    uint8_t outcome; ///< Of a move or an action, once `is_resolved`.
    bool is_resolved;
    bool ends_all; ///< Its end is that of its parent's `all`.
    union {
        awaited *condition;
        agent *mover;
        action *action;
        track *branches;
    } on;
};

// tracks.c: running and cancelling.

/// Makes the tracks of the state that `now` is at, if it has none yet, and runs those that are ready. True if
/// the pass is void.
bool tracks_run(turn *now);
/// Ends the tracks of one of an agent's states. If they are `restarting`, their moves go on until then.
void tracks_cancel(brain *mind, agent *who, uint32_t depth, bool restarting);
/// Frees a list of tracks, and runs no code.
void tracks_free(brain *mind, track *list);
/// The move or the action that it waits for has ended.
void tracks_resolve(brain *mind, track *waiting, outcome result);
/// Makes a list of tracks like `model`, one for each code.
skulk_status tracks_make(brain *mind, const track *model, const skulk_code *codes, size_t count, track **out);

// waits.c: what a running track asks for.

skulk_status waits_time(brain *mind, call *made, double seconds);
skulk_status waits_condition(brain *mind, call *made, const skulk_condition *condition, double timeout);
skulk_status waits_move(brain *mind, call *made, skulk_agent id, const skulk_move *move);
skulk_status waits_action(brain *mind, call *made, skulk_agent id, const char *name, skulk_value data);
skulk_status waits_branches(brain *mind, call *made, const skulk_code *codes, size_t count, bool all);

#endif
