// The sections of paces, gazes and notes. The first two are a u32 count of records, by rising slot, and a
// record starts with that slot, as a u32.
//
// - PACE: f64 pace, seconds left, and lasting pace.
// - GAZE: the target's u64 serial, which is 0 for none, and its u32 slot; a point; a lease's holder.
// - NOTE: the f64 length of the last step; a u32 count of faulted agents, and for each its slot and text.
#include "brain/agents.h"
#include "brain/gaze.h"
#include "brain/internal.h"
#include "brain/pace.h"
#include "brain/status.h"
#include "save/tactics.h"

// Paces.

void write_paces(writer *out, const brain *brain) {
    const side_table *paces = &brain->sim.tactics.paces;
    if (paces->count == 0) return;

    write_u32(out, paces->count);
    for (uint32_t i = 0; i < paces->count; i++) {
        write_u32(out, paces->items[i].slot);
        const pace_record *record = paces->items[i].record;
        write_f64(out, record->pace);
        write_f64(out, record->seconds_left);
        write_f64(out, record->lasting_pace);
    }
}

skulk_status restore_paces(brain *brain, reader *in) {
    uint32_t least_slot = 0;
    for (uint32_t left = read_count(in, sizeof(uint32_t)); left > 0; left--) {
        agent *agent;
        TRY(read_next_agent(brain, in, &least_slot, &agent));

        pace_record *pace =
            side_table_obtain(brain_pool(brain), &brain->sim.tactics.paces, agent->slot, sizeof *pace);
        if (!pace) return error_no_memory(brain->error);
        pace->pace = read_between(in, 0, HIGHEST_PACE);
        pace->seconds_left = read_between(in, 0, INFINITY);
        pace->lasting_pace = read_between(in, 0, HIGHEST_PACE);
    }
    return check_section(brain, in, true);
}

// Gazes.

void write_gazes(writer *out, const brain *brain) {
    const side_table *gazes = &brain->sim.tactics.gazes;
    if (gazes->count == 0) return;

    write_u32(out, gazes->count);
    for (uint32_t i = 0; i < gazes->count; i++) {
        const gaze *gaze = gazes->items[i].record;
        write_u32(out, gaze->slot);
        write_u64(out, gaze->target.serial);
        write_u32(out, gaze->target.slot);
        write_vec3(out, gaze->point);
        write_lease_holder(out, brain, gaze->lease.holder);
    }
}

skulk_status restore_gazes(brain *brain, reader *in) {
    uint32_t least_slot = 0;
    for (uint32_t left = read_count(in, sizeof(uint32_t)); left > 0; left--) {
        agent *agent;
        TRY(read_next_agent(brain, in, &least_slot, &agent));

        uint64_t serial = read_u64(in);
        skulk_agent target = agents_make_id(brain, serial, read_u32(in));
        vec3 point = read_vec3(in);
        lease_holder holder = read_lease_holder(brain, in);
        TRY(check_section(brain, in, agent->has_body));
        TRY(gaze_begin(brain, agent, target, point, holder));
    }
    return check_section(brain, in, true);
}

// Notes.

static bool is_faulted(const brain *brain, side_entry entry) {
    return agent_in_slot(brain, entry.slot)->is_faulted;
}

void write_notes(writer *out, const brain *brain) {
    write_f64(out, brain->sim.dt);

    const side_table *faults = &brain->sim.tactics.faults;
    uint32_t count = 0;
    for (uint32_t i = 0; i < faults->count; i++) count += is_faulted(brain, faults->items[i]);
    write_u32(out, count);

    for (uint32_t i = 0; i < faults->count; i++) {
        if (!is_faulted(brain, faults->items[i])) continue;
        write_u32(out, faults->items[i].slot);
        write_text(out, faults->items[i].record);
    }
}

skulk_status restore_notes(brain *brain, reader *in) {
    brain->sim.dt = read_between(in, 0, 1);

    uint32_t least_slot = 0;
    for (uint32_t left = read_count(in, sizeof(uint32_t)); left > 0; left--) {
        agent *agent;
        TRY(read_next_agent(brain, in, &least_slot, &agent));

        const char *text = read_text(in);
        TRY(check_section(brain, in, text != NULL));
        if (!status_record_fault(brain, agent, text)) return error_no_memory(brain->error);
    }
    return check_section(brain, in, true);
}
