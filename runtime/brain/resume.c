// Polls each kind of wait, and resumes a track's code with the result.
#include "brain/resume.h"

#include "brain/calls.h"
#include "brain/evaluate.h"
#include "brain/internal.h"
#include "brain/lifecycle.h"
#include "brain/link_tracks.h"
#include "brain/move_reports.h"
#include "brain/open_actions.h"
#include "brain/pace.h"
#include "brain/path_requests.h"
#include "brain/tracks.h"

// A track whose waits end at once this many times in a row is taken to be in an endless loop.
enum { MOST_RESUMES = 1000 };

// Of a wait, a track, or a list of tracks.
typedef enum progress {
    PROGRESS_WAITING,
    PROGRESS_ENDED,
    PROGRESS_INTERRUPTED // The pass is, so the track may have been freed.
} progress;

// What a wait that has ended hands to its track.
typedef struct wait_result {
    skulk_value value;
    const char *reason;
    skulk_agent collider;  // The body that a dash has run into.
    uint64_t obstacle;     // The serial of the one at which a move has ended, or 0.
    message *message;      // The one that ended the wait, or NULL.
    action *action;        // If it is not NULL, it owns `value`, and is freed once the track has had that.
    uint64_t request;      // If it is not 0, it is closed once the track has had its answer.
    point_request *search; // The same, if it is not NULL.
} wait_result;

// A track can wait for branches, which are tracks themselves, so polling calls this in turn.
static progress run_list(turn *turn, track **list, track *parent);

// Polling. Each function that ends a wait also brings the track's clock up to the end of that wait.

static progress poll_timer(turn *turn, track *track) {
    if (!turn_is_due(turn, track->due)) {
        turn_wake_at(turn, track->due);
        return PROGRESS_WAITING;
    }

    track->clock = track->due;
    return PROGRESS_ENDED;
}

static progress poll_step(turn *turn, track *track) {
    if (track->wait_step == turn->brain->step) {
        turn_wake_at(turn, NEXT_STEP);
        return PROGRESS_WAITING;
    }

    track->clock = turn->time;
    return PROGRESS_ENDED;
}

// A move or an action takes at least one step, even if it fails at once.
static progress poll_outcome(turn *turn, track *track, wait_result *result) {
    if (!track->has_outcome) return PROGRESS_WAITING;
    if (poll_step(turn, track) == PROGRESS_WAITING) return PROGRESS_WAITING;

    bool is_done = track->outcome == OUTCOME_DONE;
    result->reason = outcome_reason(track->outcome);
    if (track->outcome == OUTCOME_BODY) result->collider = move_reports_collider(turn->brain, track);
    if (track->outcome == OUTCOME_OBSTACLE) result->obstacle = track->on.obstacle;
    result->action = track->wait == WAIT_ACTION ? track->on.action : NULL;
    result->value = is_done && result->action ? result->action->result : skulk_boolean(is_done);
    return PROGRESS_ENDED;
}

// A named slot that has room admits at once.
static progress poll_slot(turn *turn, track *track, wait_result *result) {
    if (!track->has_outcome || track->outcome != OUTCOME_DONE) return poll_outcome(turn, track, result);

    occupancy_confirm(track);
    if (track->wait_step != turn->brain->step) track->clock = turn->time;
    return PROGRESS_ENDED;
}

static progress poll_path(turn *turn, track *track, wait_result *result) {
    const plan_request *request = path_requests_find(turn->brain, track->on.request);
    if (request && request->state == REQUEST_WAITING) return PROGRESS_WAITING;

    track->clock = turn->time;
    result->request = track->on.request;
    return PROGRESS_ENDED;
}

static progress poll_point(turn *turn, track *track, wait_result *result) {
    if (!track->on.search->is_answered) return PROGRESS_WAITING;

    track->clock = turn->time;
    result->search = track->on.search;
    result->value = skulk_boolean(result->search->answer.count > 0);
    return PROGRESS_ENDED;
}

static void accept_match(turn *turn, track *track, const condition_match *match, wait_result *result) {
    evaluate_accept(turn, match);
    *result = (wait_result){.value = match->value, .message = match->message};
    if (match->message) track->message_cursor = match->message_cursor;

    // An `after` is a timer like any other, and a condition that held at once has taken no time.
    if (match->due > pace_step_start(turn->brain, turn->agent))
        track->clock = match->due;
    else if (track->wait_step != turn->brain->step)
        track->clock = turn->time;
}

static progress poll_condition(turn *turn, track *track, wait_result *result) {
    awaited_condition *condition = track->on.condition;
    condition_use use = {.root = condition->nodes,
                         .timers = awaited_timers(condition),
                         .since = condition->since,
                         .message_cursor = track->message_cursor,
                         .first_message = agent_state_at(turn->agent, turn->depth)->first_message,
                         .senses_now = condition->senses_now,
                         .answers = &condition->test_answers};
    condition_match match;
    bool holds = evaluate_condition(turn, &use, &match);
    if (turn_settle(turn)) return PROGRESS_INTERRUPTED;

    if (holds) {
        accept_match(turn, track, &match, result);
    } else {
        // A wait that times out gives nil.
        if (poll_timer(turn, track) == PROGRESS_WAITING) return PROGRESS_WAITING;
        result->value = skulk_nil();
    }

    tracks_free_condition(turn->brain, condition);
    return PROGRESS_ENDED;
}

static progress poll_branches(turn *turn, track *track, wait_result *result) {
    progress progress = run_list(turn, &track->on.branches, track);
    if (progress == PROGRESS_ENDED) result->value = skulk_integer(track->last_ended_branch);
    return progress;
}

// While later messages are to come, a wait from an earlier step ends only by the message that is being taken.
static bool is_held_back(const turn *turn, const track *track) {
    if (!turn->early_message || track->wait_step == turn->brain->step) return false;
    if (track->wait == WAIT_START || track_has_branches(track)) return false;
    return track->wait != WAIT_CONDITION ||
           !evaluate_mentions(track->on.condition->nodes, turn->early_message);
}

static progress poll_wait(turn *turn, track *track, wait_result *result) {
    if (is_held_back(turn, track)) return PROGRESS_WAITING;

    switch ((wait_kind)track->wait) {
    case WAIT_START:
    case WAIT_NONE: return PROGRESS_ENDED;
    case WAIT_STEP: return poll_step(turn, track);
    case WAIT_TIME: return poll_timer(turn, track);
    case WAIT_CONDITION: return poll_condition(turn, track, result);
    case WAIT_MOVE:
    case WAIT_ACTION: return poll_outcome(turn, track, result);
    case WAIT_PATH: return poll_path(turn, track, result);
    case WAIT_POINT: return poll_point(turn, track, result);
    case WAIT_SLOT: return poll_slot(turn, track, result);
    case WAIT_RACE:
    case WAIT_ALL: return poll_branches(turn, track, result);
    }
    return PROGRESS_ENDED;
}

// Running.

// Runs the track's code, up to its next wait or its end.
static progress resume(turn *turn, track *track, const wait_result *result) {
    call call = {.view = {.kind = track->wait == WAIT_START ? SKULK_CALL_START : SKULK_CALL_RESUME,
                          .value = result->value,
                          .reason = result->reason,
                          .sender = result->collider,
                          .memory = track->memory},
                 .agent = turn->agent,
                 .depth = turn->depth,
                 .track = track,
                 .obstacle = result->obstacle,
                 .request = result->request,
                 .search = result->search};
    skulk_entry link[LINK_ENTRIES];
    if (track->wait == WAIT_START && track->link_role == LINK_ROLE_PLAYS)
        call.view.value = link_tracks_describe(turn->brain, turn->agent, link);

    track->wait = WAIT_NONE;
    calls_run(turn->brain, &call, &track->code);
    if (track->wait == WAIT_NONE && track->link_role == LINK_ROLE_PLAYS)
        link_tracks_finish(turn->brain, track);

    track->memory = call.view.memory;
    if (result->action) open_actions_destroy(turn->brain, result->action);
    if (result->request) path_requests_close(turn->brain, result->request);
    if (result->search) point_requests_close(turn->brain, result->search);

    if (turn_finish_call(turn, &call, result->message)) return PROGRESS_INTERRUPTED;
    return track->wait == WAIT_NONE ? PROGRESS_ENDED : PROGRESS_WAITING;
}

// Deals with a track that never really waits.
static progress stop_endless_loop(turn *turn, track *track) {
    // Timers that are merely far shorter than a step are no fault. They lose the time that they owe.
    if (track->wait == WAIT_TIME) {
        track->wait = WAIT_STEP;
        return poll_step(turn, track);
    }

    phrase words = {0};
    phrase_add_where(&words, track->code.where);
    phrase_add(&words, "endless loop: the track's waits ended at once %d times in one step; add a wait()",
               MOST_RESUMES);
    lifecycle_fault(turn->brain, turn->agent, words.text);
    turn_settle(turn);
    return PROGRESS_INTERRUPTED;
}

// Resumes the track for as long as its waits are over.
static progress run_track(turn *turn, track *track) {
    // It ended in an earlier pass, by naming a state that its own outlives.
    if (track->wait == WAIT_NONE) return PROGRESS_ENDED;

    for (uint32_t resumes = 0; resumes < MOST_RESUMES;) {
        wait_result result = {.value = {SKULK_BOOLEAN, {.boolean = true}}};
        uint64_t cursor_before = track->message_cursor;
        progress progress = poll_wait(turn, track, &result);
        if (progress != PROGRESS_ENDED) return progress;

        // Messages run out, so a loop over them is not endless.
        if (track->message_cursor == cursor_before) resumes++;

        progress = resume(turn, track, &result);
        if (progress != PROGRESS_WAITING) return progress;
    }
    return stop_endless_loop(turn, track);
}

// The parent goes on from where its branch left off. True if this ends the parent's wait.
static bool join_branch(track *parent, const track *branch) {
    parent->last_ended_branch = branch->branch_index;
    parent->clock = greater(parent->clock, branch->clock);
    if (branch->message_cursor > parent->message_cursor) parent->message_cursor = branch->message_cursor;

    return parent->wait == WAIT_RACE || branch->ends_siblings;
}

// Runs a list of tracks, and frees those that end. `parent` is NULL for a state's own tracks.
static progress run_list(turn *turn, track **list, track *parent) {
    for (track **link = list; *link;) {
        track *track = *link;
        progress progress = run_track(turn, track);
        if (progress == PROGRESS_INTERRUPTED) return PROGRESS_INTERRUPTED;
        if (progress == PROGRESS_WAITING) {
            link = &track->next;
            continue;
        }

        *link = track->next;
        bool ends_parents_wait = parent ? join_branch(parent, track) : false;
        memory_free(brain_pool(turn->brain), track);

        if (ends_parents_wait) {
            tracks_cancel_list(turn->brain, turn->agent, turn->depth, list, CANCEL_FOR_GOOD);
            return turn_settle(turn) ? PROGRESS_INTERRUPTED : PROGRESS_ENDED;
        }
    }
    return *list ? PROGRESS_WAITING : PROGRESS_ENDED;
}

static skulk_status start_tracks(const turn *turn, active_state *active) {
    ASSERT(!active->tracks);
    brain *brain = turn->brain;
    const behaviour *behaviour = agent_behaviour(brain, turn->agent);
    index_range codes = behaviour_state(behaviour, active->index)->tracks;
    if (codes.first == codes.end) return SKULK_OK;

    // The tracks of a new state count from its entry, which an overdue timer may have put earlier in the
    // step. Restarted tracks count from now.
    bool is_new_state = active->since > pace_step_start(brain, turn->agent);
    track model = {.clock = is_new_state ? active->since : turn->time, .slot = turn->slot};
    return tracks_create(brain, &model, &behaviour->tracks.items[codes.first], codes.end - codes.first,
                         &active->tracks);
}

bool resume_tracks(turn *turn) {
    active_state *active = agent_state_at(turn->agent, turn->depth);
    if (!active->is_started) {
        if (start_tracks(turn, active) != SKULK_OK) {
            lifecycle_fault(turn->brain, turn->agent, turn->brain->error->message);
            return turn_settle(turn);
        }
        active->is_started = true;
        active->first_message = turn->first_message;
    }

    bool may_play_link = turn->depth == 0 && agent_behaviour(turn->brain, turn->agent)->links.count > 0;
    if (may_play_link && link_tracks_update(turn)) return true;
    return run_list(turn, &active->tracks, NULL) == PROGRESS_INTERRUPTED;
}
