// Begins and ends the lives of tracks.
#include "brain/tracks.h"

#include "brain/actions.h"
#include "brain/calls.h"
#include "brain/internal.h"
#include "brain/moves.h"
#include "brain/open_actions.h"
#include "brain/path_requests.h"

void tracks_free_condition(brain *brain, awaited_condition *condition) {
    condition_release(&brain->names, condition->nodes, condition->nodes[0].size);
    memory_free(brain_pool(brain), condition);
}

void tracks_free(brain *brain, track *list) {
    while (list) {
        track *track = list;
        list = track->next;

        if (track_has_branches(track)) tracks_free(brain, track->on.branches);
        if (track->wait == WAIT_CONDITION) tracks_free_condition(brain, track->on.condition);
        if (track->wait == WAIT_ACTION && track->on.action) open_actions_destroy(brain, track->on.action);
        if (track->wait == WAIT_PATH) path_requests_close(brain, track->on.request);
        if (track->wait == WAIT_POINT) point_requests_close(brain, track->on.search);
        memory_free(brain_pool(brain), track);
    }
}

skulk_status tracks_create(brain *brain, const track *model, const skulk_code *codes, size_t count,
                           track **out) {
    // The list is built from its end, so that it has the order of `codes`.
    track *list = NULL;
    for (size_t i = count; i-- > 0;) {
        track *track = memory_take(brain_pool(brain), 1, sizeof *track);
        if (!track) {
            tracks_free(brain, list);
            return error_no_memory(brain->error);
        }

        *track = (struct track){.next = list,
                                .code = codes[i],
                                .clock = model->clock,
                                .message_cursor = model->message_cursor,
                                .slot = model->slot,
                                .branch_index = (uint16_t)i,
                                .nesting = model->nesting,
                                .link_role =
                                    model->link_role == LINK_ROLE_NONE ? LINK_ROLE_NONE : LINK_ROLE_BRANCH,
                                .wait = WAIT_START};
        list = track;
    }

    *out = list;
    return SKULK_OK;
}

// Ends the move, the action or the wait for a named slot, if the track waits for one.
static void cancel_wait(brain *brain, track *track, cancel_reason reason) {
    if (track->wait == WAIT_MOVE && !track->has_outcome) {
        ASSERT(track->on.mover->move_waiter == track);
        if (reason == CANCEL_TO_RESTART)
            moves_orphan(brain, track->on.mover);
        else
            moves_cancel(brain, track->on.mover);
    }

    if (track->wait == WAIT_SLOT) occupancy_cancel_wait(brain, track, reason == CANCEL_TO_RESTART);

    if (track->wait == WAIT_ACTION && track->on.action) {
        actions_cancel(brain, track->on.action);
        track->on.action = NULL;
    }
}

void tracks_cancel_list(brain *brain, agent *agent, uint32_t depth, track **list, cancel_reason reason) {
    while (*list) {
        // The track leaves the list before any code runs.
        track *track = *list;
        *list = track->next;
        track->next = NULL;

        if (track_has_branches(track)) tracks_cancel_list(brain, agent, depth, &track->on.branches, reason);
        cancel_wait(brain, track, reason);

        if (track_is_suspended(track)) {
            call call = {
                .view = {.kind = SKULK_CALL_CANCEL, .memory = track->memory}, .agent = agent, .depth = depth};
            calls_run(brain, &call, &track->code);
        }
        tracks_free(brain, track);
    }
}

void tracks_cancel_state(brain *brain, agent *agent, uint32_t depth, cancel_reason reason) {
    active_state *active = agent_state_at(agent, depth);
    agent->machine->epoch++;
    active->is_started = false;
    tracks_cancel_list(brain, agent, depth, &active->tracks, reason);
}

void tracks_cancel_to_restart(brain *brain, agent *agent) {
    for (uint32_t depth = agent->depth; depth-- > 0;)
        tracks_cancel_state(brain, agent, depth, CANCEL_TO_RESTART);
}

static void drop_list(brain *brain, const track *list) {
    for (const track *track = list; track; track = track->next) {
        if (track_has_branches(track)) drop_list(brain, track->on.branches);
        if (track_is_suspended(track)) brain->keeper.drop(brain->engine.user, track->memory);
    }
}

void tracks_drop(brain *brain, const agent *agent) {
    for (uint32_t depth = 0; depth < agent->depth; depth++)
        drop_list(brain, agent_state_at(agent, depth)->tracks);
}
