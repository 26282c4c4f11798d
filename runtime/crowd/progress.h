// Notices a body that gets nowhere, and has it settle, ask for the way, try another route or give up. Waiting
// behind others who get on is no reason to give up, however long it takes.
#ifndef SKULK_CROWD_PROGRESS_H
#define SKULK_CROWD_PROGRESS_H

#include "crowd/steering.h"

typedef enum obstruction {
    MET_FIXTURE = 1 << 0,    ///< One that it has to go round.
    MET_STANDER = 1 << 1,    ///< One that stands, and could make room.
    MET_GOAL_TAKEN = 1 << 2, ///< Its target, or one who stands at its goal.
    MET_TRAFFIC = 1 << 3,    ///< One that is moving.
    OBSTRUCTIONS = (1 << 4) - 1
} obstruction;

/// What is found by going from a stuck body to its blocker, to that one's blocker, and so on.
typedef enum queue_head {
    HEAD_GETS_ON,   ///< One that has lately made progress.
    HEAD_IS_STUCK,  ///< A cycle, or one that is stuck for no reason that is known.
    HEAD_IS_BARRED, ///< One that will not move.
    QUEUE_HEADS
} queue_head;

/// For a new move.
void progress_start(progress *progress);

/// The body sets out afresh, on a route whose length cannot be compared with the last.
static inline void progress_set_out(progress *progress) { progress->least_left = (float)VAST; }

/// The goal has moved by `distance`, so the way left may be that much longer through no fault of the body's.
static inline void progress_move_goal(progress *progress, double distance) {
    progress->least_left = narrow(progress->least_left + distance);
    progress->record_left = narrow(progress->record_left + distance);
}

static inline void progress_note_obstruction(progress *progress, obstruction obstruction) {
    progress->met |= (uint8_t)obstruction;
}

static inline void progress_note_queue(progress *progress, queue_head head) {
    progress->queue_head = (uint8_t)head;
}

/// The body has backed off, to let another by.
static inline void progress_note_setback(progress *progress) {
    if (progress->setbacks < UINT8_MAX) progress->setbacks++;
}

/// Adds to the time for which the body has had no route, and returns that.
static inline double progress_wait_for_route(progress *progress, double seconds) {
    progress->hindered_time += (float)seconds;
    return progress->hindered_time;
}

/// The body's first route has come.
static inline void progress_end_wait(progress *progress) { progress->hindered_time = 0; }

/// Judges a body that is on its way. It is called at each look that is due.
void progress_review(steering *steering, const preference *preference);

/// The same for one that is waiting its turn, or yielding. `is_idle` says that those it waits for are stuck.
void progress_review_wait(steering *steering, bool is_idle);

#endif
