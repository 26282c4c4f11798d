// CHANNEL_WORLD, at the game's end: carries out a debugger's requests, and writes the replies.
#ifndef SKULK_DEBUG_VIEWER_H
#define SKULK_DEBUG_VIEWER_H

#include "debug/answers.h"

/// What the game keeps for one debugger. Zero it, and set the memory of `events`.
typedef struct viewer {
    bool is_watching; ///< It has sent a request, so it wants the events.
    bool pauses, is_timed;
    double request_time;    ///< Of its last request, by the system's clock.
    uint32_t allowed_steps; ///< While it pauses the game.
    writer events;          ///< Since its last reply.
    uint64_t lost_events;
    double debt; ///< The seconds that its replies have taken, less what the steps since have allowed.
} viewer;

/// What serves the replies to all debuggers.
typedef struct reply_workspace {
    answerer answerer;
    writer refusals; ///< Of the last request's commands.
    writer reply;
    bool is_paused;
    bool has_set_clock;
} reply_workspace;

/// `memory` must outlive it.
reply_workspace workspace_open(skulk_world *world, const skulk_allocator *memory);
void workspace_free(reply_workspace *workspace);
/// Gives the world a clock, or takes it back. A clock of the host's is left alone.
void workspace_time_steps(reply_workspace *workspace, bool is_timed);

void viewer_free(viewer *viewer);
void viewer_note_event(viewer *viewer, const skulk_event *event);
/// A reply about a crowd takes about as long as a step, so those are spaced out. Each step pays off some of
/// what they have cost, and the next is due when little is owed.
void viewer_begin_step(viewer *viewer);
bool viewer_is_due(const viewer *viewer);
void viewer_charge(viewer *viewer, const reply_workspace *workspace, double seconds);

/// Whether it wants the game paused, and has said so lately.
bool viewer_pauses(const viewer *viewer);
/// Whether it allows one more step of a paused game, which is then counted.
bool viewer_spend_step(viewer *viewer);

/// Reads a request up to its questions, and carries out its commands. Those may run scripts, during which the
/// debugger may leave: `viewer` is not touched once they have begun. False if the request is rubbish.
bool viewer_take_request(viewer *viewer, reply_workspace *workspace, reader *request);
/// Reads the questions, and fills the workspace's `reply`. False if they are rubbish, or memory runs out.
bool viewer_write_reply(viewer *viewer, reply_workspace *workspace, reader *request);

#endif
