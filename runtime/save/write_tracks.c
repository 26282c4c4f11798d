// Writes the section TRAK. After a track's clock, and its outcome if it has one, comes what its wait calls
// for:
//
// - Time: the f64 time at which it is due.
// - Condition: the same, which may be infinite; its f64 start; a u8 that is 1 if it senses at once; timers.
// - Move: the mover's u32 slot; or the id of the body, or the u64 of the obstacle, that it ran into.
// - Action: its u64 id, or 0 if it never started. Its name; and its actor's u32 slot, or its result.
// - Path: the u64 id of its request.
// - Point: see kept_searches.c.
// - Slot: the owner's u32 slot, or V1_NONE if it has been turned away; the name; the occupant's slot.
// - Race, all: a list of tracks.
#include "base/value.h"
#include "brain/internal.h"
#include "brain/move_reports.h"
#include "brain/open_actions.h"
#include "brain/tombstones.h"
#include "brain/track.h"
#include "save/kept.h"

_Static_assert((int)KEPT_WAITS == (int)WAIT_ALL + 1 && (int)KEPT_POINT == (int)WAIT_POINT,
               "waits are stored by number");

typedef struct track_writer {
    writer *out;
    const brain *brain;
    bool is_hash;
    map places; // Of the requests for points, by address.
} track_writer;

static bool is_kept(const brain *brain, const agent *agent) {
    return agent && handover_covers(agent_behaviour(brain, agent));
}

// What the engine is shown.

bool list_kept(brain *brain, handover *handover, bool is_hash) {
    for (uint32_t slot = 0; slot < brain->sim.slots.count; slot++) {
        const agent *agent = agent_in_slot(brain, slot);
        if (!is_kept(brain, agent)) continue;
        if (!handover_list_tracks(brain, handover, agent)) return false;

        bool needs_states = !is_hash && !handover_has_agent(handover, agent);
        if (needs_states &&
            !handover_add_behaviour(brain, handover, agent->behaviour_index, agent_behaviour(brain, agent)))
            return false;
    }
    return handover_list_objects(brain, handover);
}

static size_t count_suspended(const track *list) {
    size_t count = 0;
    for (const track *track = list; track; track = track->next)
        count +=
            track_is_suspended(track) + (track_has_branches(track) ? count_suspended(track->on.branches) : 0);
    return count;
}

const agent *agent_of_kept_track(const brain *brain, size_t index) {
    size_t passed = 0;
    for (uint32_t slot = 0; slot < brain->sim.slots.count; slot++) {
        const agent *agent = agent_in_slot(brain, slot);
        for (uint32_t depth = 0; is_kept(brain, agent) && depth < agent->depth; depth++)
            passed += count_suspended(agent_state_at(agent, depth)->tracks);
        if (passed > index) return agent;
    }
    return NULL;
}

void mark_kept_agents(brain *brain, bool is_hash) {
    if (brain->sim.tombstones.count == 0) return;
    tombstones_mark_tracks(brain);
    if (!is_hash) tombstones_mark_events(brain);
}

// Tracks.

void write_kept_id(writer *out, skulk_agent id) {
    write_u64(out, id.serial);
    write_u32(out, id.serial ? id.slot : 0);
}

static void write_timers(writer *out, const double *timers, index_range range) {
    write_u16(out, (uint16_t)(range.end - range.first));
    for (uint32_t i = range.first; i < range.end; i++) {
        bool is_running = !isnan(timers[i]);
        write_u8(out, is_running);
        if (is_running) write_f64(out, timers[i]);
    }
}

// Ids may differ between worlds that have loaded a save without tracks, so a hash leaves them out.
static void write_action_head(const track_writer *writer, const action *action) {
    write_u64(writer->out, writer->is_hash ? 1 : action->id);
    write_text(writer->out, name_text(writer->brain, action->name));
}

static void write_action(const track_writer *writer, const action *action) {
    if (!action) {
        write_u64(writer->out, 0);
        return;
    }

    write_action_head(writer, action);
    if (action->actor)
        write_u32(writer->out, action->actor->slot);
    else
        value_write(writer->out, &action->result);
}

static void write_occupancy(const track_writer *writer, const occupancy *occupancy) {
    write_u32(writer->out, occupancy ? occupancy->slot->owner->slot : NONE);
    if (!occupancy) return;

    write_text(writer->out, name_text(writer->brain, occupancy->slot->name));
    write_u32(writer->out, occupancy->occupant->slot);
}

static void write_list(const track_writer *writer, const track *list);

static void write_wait(const track_writer *writer, const track *track) {
    struct writer *out = writer->out;
    switch ((wait_kind)track->wait) {
    case WAIT_TIME: write_f64(out, track->due); break;
    case WAIT_CONDITION:
        write_f64(out, track->due);
        write_f64(out, track->on.condition->since);
        write_u8(out, track->on.condition->senses_now);
        write_timers(out, awaited_timers(track->on.condition),
                     (index_range){0, awaited_timer_count(track->on.condition)});
        break;
    case WAIT_MOVE:
        if (!track->has_outcome) write_u32(out, track->on.mover->slot);
        if (track->has_outcome && track->outcome == OUTCOME_BODY)
            write_kept_id(out, move_reports_collider(writer->brain, track));
        if (track->has_outcome && track->outcome == OUTCOME_OBSTACLE) write_u64(out, track->on.obstacle);
        break;
    case WAIT_ACTION: write_action(writer, track->on.action); break;
    case WAIT_PATH: write_u64(out, track->on.request); break;
    case WAIT_POINT: {
        const map_value *place = map_find(&writer->places, (uintptr_t)track->on.search);
        write_point_request(out, writer->brain, track->on.search, place ? place->number : 0);
        break;
    }
    case WAIT_SLOT: write_occupancy(writer, track->on.occupancy); break;
    case WAIT_RACE:
    case WAIT_ALL: write_list(writer, track->on.branches); break;
    default: break;
    }
}

static void write_list(const track_writer *writer, const track *list) {
    struct writer *out = writer->out;
    uint16_t count = 0;
    for (const track *track = list; track; track = track->next) count++;
    write_u16(out, count);

    for (const track *track = list; track; track = track->next) {
        bool has_outcome = track_awaits_outcome(track) && track->has_outcome;
        unsigned flags = (has_outcome ? KEPT_HAS_OUTCOME : 0) | (track->ends_siblings ? KEPT_GAVE_FALSE : 0) |
                         (track->link_role == LINK_ROLE_PLAYS ? KEPT_PLAYS_LINK : 0) |
                         (track->link_role == LINK_ROLE_ABORTED ? KEPT_LINK_IS_OVER : 0);
        write_u32(out, track->branch_index | (uint32_t)track->wait << 16 | flags << 24);
        write_f64(out, track->clock);
        if (has_outcome) write_u8(out, track->outcome);
        write_wait(writer, track);
    }
}

static void write_agent(const track_writer *writer, const agent *agent) {
    const behaviour *behaviour = agent_behaviour(writer->brain, agent);
    write_u32(writer->out, agent->slot);
    write_u8(writer->out, agent->is_deferred);

    for (uint32_t depth = 0; depth < agent->depth; depth++) {
        const active_state *active = agent_state_at(agent, depth);
        index_range timers = {0};
        if (active->is_entered)
            timers = behaviour_timers(behaviour, behaviour_state(behaviour, active->index));

        write_u8(writer->out, active->is_started);
        write_timers(writer->out, agent->machine->timers, timers);
        write_list(writer, active->tracks);
    }
}

// The rest.

// The slots that would be made next anyway are left out, since a failed spawn can leave one.
static void write_free_slots(writer *out, const simulation *sim) {
    uint32_t first = 0;
    while (first < sim->free_slots.count && sim->free_slots.items[first] == sim->slots.count - 1 - first)
        first++;

    write_u32(out, sim->free_slots.count - first);
    for (uint32_t i = first; i < sim->free_slots.count; i++) write_u32(out, sim->free_slots.items[i]);
}

static void write_behaviours(writer *out, const brain *brain, const handover *handover) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < handover->states.count; i++) count += handover->states.items[i].name == NONE;
    write_u32(out, count);

    for (uint32_t first = 0; first < handover->states.count;) {
        uint32_t index = 0;
        while (handover->behaviours.items[index].first != first || handover->behaviours.items[index].end == 0)
            index++;
        uint32_t end = handover->behaviours.items[index].end;

        write_text(out, name_text(brain, brain->behaviours.items[index]->name));
        write_u32(out, end - first);
        for (; first < end; first++) {
            const old_state *state = &handover->states.items[first];
            write_text(out, name_text(brain, state->name));
            write_u32(out, state->rules);
            write_u32(out, state->build);
            write_u32(out, state->codes.end - state->codes.first);
        }
    }
}

static const action *crossing_in_slot(const brain *brain, uint32_t slot) {
    const agent *agent = agent_in_slot(brain, slot);
    return agent ? open_actions_crossing(agent) : NULL;
}

static void write_crossings(const track_writer *writer) {
    const brain *brain = writer->brain;
    uint32_t slot_count = brain->sim.open_actions.count > 0 ? brain->sim.slots.count : 0;
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < slot_count; slot++) count += crossing_in_slot(brain, slot) != NULL;
    write_u32(writer->out, count);

    for (uint32_t slot = 0; slot < slot_count && count > 0; slot++) {
        const action *crossing = crossing_in_slot(brain, slot);
        if (!crossing) continue;
        write_u32(writer->out, slot);
        write_action_head(writer, crossing);
    }
}

void write_tracks(writer *out, const brain *brain, const handover *handover, bool is_hash) {
    const simulation *sim = &brain->sim;
    track_writer writer = {.out = out, .brain = brain, .is_hash = is_hash};
    for (const point_request *request = sim->tactics.point_queue.first; request && !out->failed;
         request = request->next) {
        map_value *place = map_put(brain->memory, &writer.places, (uintptr_t)request);
        if (place) place->number = writer.places.count;
        out->failed |= !place;
    }

    // Work that is left over is not saved up.
    int64_t allowance = sim->tactics.point_queue.allowance;
    write_u64(out, sim->first_deferred);
    write_u64(out, sim->walked_ranges.first_put_off);
    write_u64(out, (uint64_t)(allowance < 0 ? allowance : 0));
    write_free_slots(out, sim);
    write_behaviours(out, brain, handover);

    uint32_t count = 0;
    for (uint32_t slot = 0; slot < sim->slots.count; slot++)
        count += is_kept(brain, agent_in_slot(brain, slot));
    write_u32(out, count);
    for (uint32_t slot = 0; slot < sim->slots.count; slot++)
        if (is_kept(brain, agent_in_slot(brain, slot))) write_agent(&writer, agent_in_slot(brain, slot));

    write_crossings(&writer);
    map_free(brain->memory, &writer.places);
}
