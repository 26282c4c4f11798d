// Applies a handover to one agent at a time, before its states are migrated.
#include "brain/handover.h"
#include "brain/internal.h"
#include "brain/leases.h"
#include "brain/lifecycle.h"
#include "brain/link_tracks.h"
#include "brain/tracks.h"

#include <inttypes.h>
#include <stdio.h>

// One active state that is being handed over.
typedef struct state_handover {
    brain *brain;
    handover *handover;
    agent *agent;
    uint32_t depth;
    const old_state *old;
    const skulk_code *codes; // Those of the state that it has become.
    uint32_t code_count;
    bool is_edited;
} state_handover;

// Telling the designer.

// The one reason for which a track ends, and nothing starts in its place.
static const char DELETED[] = "its function has been deleted";

static void note_restart(const state_handover *state, const char *reason) {
    handover *handover = state->handover;
    restart_note *note = handover->notes;
    while (note < handover->notes + handover->note_count &&
           strncmp(note->reason.text, reason, sizeof note->reason.text - 1) != 0)
        note++;

    if (note == handover->notes + MOST_RESTART_NOTES) {
        handover->other_restart_count++;
        return;
    }
    if (note == handover->notes + handover->note_count) {
        *note = (restart_note){.first_agent = state->agent->serial,
                               .first_state = agent_state_at(state->agent, state->depth)->name};
        phrase_add(&note->reason, "%s", reason);
        handover->note_count++;
    }
    note->count++;
}

void handover_describe_restarts(const brain *brain, const handover *handover, char *text, size_t size) {
    size_t length = 0;
    text[0] = '\0';
    for (const restart_note *note = handover->notes; note < handover->notes + handover->note_count; note++) {
        phrase who = {0};
        const char *verb = strcmp(note->reason.text, DELETED) == 0 ? "ends" : "restarts";
        phrase_add(&who, "agent #%" PRIu64 " %s a track of \"%.100s\"", note->first_agent, verb,
                   name_text(brain, note->first_state));
        if (note->count > 1) phrase_add(&who, ", as do %" PRIu32 " more", note->count - 1);
        length += (size_t)snprintf(text + length, size - length, "\n%s: %s", who.text, note->reason.text);
        ASSERT(length < size);
    }

    if (handover->other_restart_count > 0)
        snprintf(text + length, size - length, "\n%" PRIu32 " more tracks restart for other reasons",
                 handover->other_restart_count);
    else if (handover->restarts_all)
        snprintf(text + length, size - length, "\ntracks restart, since memory has run out");
}

// Tracks.

// The index among the present codes of the old one at `index`, or NONE. A function that is listed several
// times keeps its turn among those.
static uint32_t find_successor(const state_handover *state, uint32_t index) {
    if (index >= state->old->codes.end - state->old->codes.first) return NONE;
    if (!state->is_edited) return index < state->code_count ? index : NONE;

    void *const *old_codes = state->handover->codes.items + state->old->codes.first;
    uint32_t earlier = 0;
    for (uint32_t i = 0; i < index; i++) earlier += old_codes[i] == old_codes[index];
    for (uint32_t i = 0; i < state->code_count; i++)
        if (state->codes[i].user == old_codes[index] && earlier-- == 0) return i;
    return NONE;
}

// Whether the present code at `index` takes the place of none.
static bool is_new_code(const state_handover *state, uint32_t index) {
    if (!state->is_edited) return false;

    uint32_t unmatched = 0;
    for (uint32_t i = 0; i <= index; i++) unmatched += state->codes[i].user == state->codes[index].user;
    for (uint32_t i = state->old->codes.first; i < state->old->codes.end; i++)
        if (state->handover->codes.items[i] == state->codes[index].user && --unmatched == 0) return false;
    return true;
}

static bool has_new_code(const state_handover *state) {
    for (uint32_t index = 0; index < state->code_count; index++)
        if (is_new_code(state, index)) return true;
    return false;
}

static void set_where(track *track, const char *where) {
    track->code.where = where;
    for (struct track *branch = track_has_branches(track) ? track->on.branches : NULL; branch;
         branch = branch->next)
        set_where(branch, where);
}

// A state's tracks go in the order of their codes, and one that plays a link comes last.
static void insert_track(track **list, track *track) {
    bool is_last = track->link_role != LINK_ROLE_NONE;
    while (*list && (*list)->link_role == LINK_ROLE_NONE &&
           (is_last || (*list)->branch_index < track->branch_index))
        list = &(*list)->next;
    track->next = *list;
    *list = track;
}

static void start_track(const state_handover *state, uint32_t index) {
    brain *brain = state->brain;
    track model = {.clock = brain->sim.time, .slot = state->agent->slot};
    track *started;
    if (tracks_create(brain, &model, &state->codes[index], 1, &started) != SKULK_OK) {
        lifecycle_fault(brain, state->agent, brain->error->message);
        return;
    }

    started->branch_index = (uint16_t)index;
    insert_track(&agent_state_at(state->agent, state->depth)->tracks, started);
}

// Gives the present code of a track that plays a link; NULL if there is none. One whose crossing is over
// needs no code, and is cancelled in its agent's next turn.
static const skulk_code *find_link_code(const state_handover *state, const track *track, skulk_code *spare) {
    const skulk_code *code = link_tracks_code(state->brain, state->agent);
    if (code || state->is_edited || agent_behaviour(state->brain, state->agent)->links.count == 0)
        return code;

    *spare = (skulk_code){track->code.function, NULL, ""};
    return spare;
}

static void hand_over_track(const state_handover *state, track *track) {
    bool plays_link = track->link_role != LINK_ROLE_NONE;
    uint32_t index = plays_link ? NONE : find_successor(state, track->branch_index);
    skulk_code spare;
    const skulk_code *code = plays_link      ? find_link_code(state, track, &spare)
                             : index == NONE ? NULL
                                             : &state->codes[index];

    const map_value *problem = map_find(&state->handover->problems, (uintptr_t)track);
    if (code && !problem) {
        track->code = *code;
        set_where(track, code->where);
        if (!plays_link) track->branch_index = (uint16_t)index;
        insert_track(&agent_state_at(state->agent, state->depth)->tracks, track);
        return;
    }

    if (track_is_suspended(track)) {
        bool is_deleted = !code && !plays_link && !has_new_code(state);
        const char *reason =
            problem ? problem->pointer : "its function is gone from the state, or its tree has changed";
        note_restart(state, is_deleted ? DELETED : reason);
    }

    // A track that is made later may get this one's address.
    map_remove(&state->handover->problems, (uintptr_t)track);
    tracks_cancel_list(state->brain, state->agent, state->depth, &track, CANCEL_TO_RESTART);
    if (index != NONE) start_track(state, index);
}

static void hand_over_state(state_handover *state) {
    active_state *active = agent_state_at(state->agent, state->depth);
    if (!state->old || state->old->present == NONE) {
        // The tracks end as their state is left.
        for (const track *track = active->tracks; track; track = track->next)
            note_restart(state, "its state is gone");
        if (!state->old) tracks_cancel_state(state->brain, state->agent, state->depth, CANCEL_TO_RESTART);
        return;
    }

    const behaviour *present = agent_behaviour(state->brain, state->agent);
    index_range codes = behaviour_state(present, state->old->present)->tracks;
    state->code_count = codes.end - codes.first;
    state->codes = state->code_count > 0 ? &present->tracks.items[codes.first] : NULL;

    track *waiting = active->tracks;
    active->tracks = NULL;
    while (waiting) {
        track *track = waiting;
        waiting = track->next;
        track->next = NULL;
        hand_over_track(state, track);
    }

    // A track that has ended stays so.
    for (uint32_t index = 0; active->is_started && index < state->code_count; index++)
        if (is_new_code(state, index)) start_track(state, index);
}

// States.

static const old_state *old_state_at(const handover *handover, const agent *agent, uint32_t depth) {
    return handover_find_state(handover, agent->behaviour_index,
                               depth == 0 ? NONE : agent_state_at(agent, depth)->name);
}

// Moves the timers of `held` and `test` to where the present version has them.
static void move_timers(const brain *brain, handover *handover, agent *agent, const behaviour *old) {
    const behaviour *present = agent_behaviour(brain, agent);
    double *timers = agent->machine->timers;
    if (old == present || present->timer_count == 0) return;

    // Only the timers of states that have been entered are ever read.
    if (old->timer_count > 0) memcpy(handover->timers.items, timers, old->timer_count * sizeof *timers);
    for (uint32_t i = 0; i < present->timer_count; i++) timers[i] = NAN;

    for (uint32_t depth = 0; depth < agent->depth; depth++) {
        const active_state *active = agent_state_at(agent, depth);
        if (!active->is_entered || active->index == NONE) continue;

        index_range to = handover_timers(present, old_state_at(handover, agent, depth));
        index_range from = behaviour_timers(old, behaviour_state(old, active->index));
        if (to.end > to.first && to.end - to.first == from.end - from.first)
            memcpy(timers + to.first, handover->timers.items + from.first,
                   (to.end - to.first) * sizeof *timers);
    }
}

static uint32_t present_name(const brain *brain, const handover *handover, const agent *agent,
                             uint32_t name) {
    const old_state *old = name == NONE ? NULL : handover_find_state(handover, agent->behaviour_index, name);
    return old && old->present != NONE ? behaviour_state(agent_behaviour(brain, agent), old->present)->name
                                       : name;
}

static void rename_states(brain *brain, const handover *handover, agent *agent, const behaviour *old) {
    for (uint32_t depth = 1; depth < agent->depth; depth++) {
        active_state *active = agent_state_at(agent, depth);
        active->previous = present_name(brain, handover, agent, active->previous);

        uint32_t name = present_name(brain, handover, agent, active->name);
        if (name == active->name) continue;
        leases_rename_state(brain, agent, active->name, name);
        active->name = name;
        if (old == agent_behaviour(brain, agent)) active->index = behaviour_find_state(old, name);
    }
}

uint32_t handover_agent(brain *brain, handover *handover, agent *agent, const behaviour *old,
                        bool is_edited) {
    agent->machine->epoch++;
    move_timers(brain, handover, agent, old);

    for (uint32_t depth = agent->depth; depth-- > 0;) {
        state_handover state = {
            brain, handover, agent, depth, old_state_at(handover, agent, depth), .is_edited = is_edited};
        hand_over_state(&state);
    }

    rename_states(brain, handover, agent, old);
    return present_name(brain, handover, agent, agent->state);
}
