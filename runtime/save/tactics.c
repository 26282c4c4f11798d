// What the sections of tactics.h share.
#include "save/tactics.h"

#include "brain/internal.h"
#include "save/file.h"

skulk_status check_section(brain *brain, reader *in, bool holds) {
    return read_check(in, holds) ? SKULK_OK : error_damaged_save(brain->error);
}

skulk_status read_living_agent(brain *brain, reader *in, agent **out) {
    uint32_t slot = read_u32(in);
    *out = slot < brain->sim.slots.count ? agent_in_slot(brain, slot) : NULL;
    if (!*out) return error_damaged_save(brain->error);
    return check_section(brain, in, true);
}

skulk_status read_next_agent(brain *brain, reader *in, uint32_t *least_slot, agent **out) {
    TRY(read_living_agent(brain, in, out));
    TRY(check_section(brain, in, (*out)->slot >= *least_slot));
    *least_slot = (*out)->slot + 1;
    return SKULK_OK;
}

double read_between(reader *in, double least, double most) {
    double number = read_finite(in);
    return read_check(in, number >= least && number <= most) ? number : least;
}

void write_lease_holder(writer *out, const brain *brain, lease_holder holder) {
    write_u32(out, holder.slot);
    write_text(out, name_text(brain, holder.state));
}

lease_holder read_lease_holder(const brain *brain, reader *in) {
    lease_holder holder = {.slot = read_u32(in), .state = NONE};
    const char *state = read_text(in);
    if (state) holder.state = names_find(&brain->names, state);

    read_check(in, (!state || holder.state != NONE) && leases_is_valid_holder(brain, holder));
    return holder;
}

skulk_status restore_tactics(brain *brain, v2_tactics sections) {
    if (sections.slots.left > 0) TRY(restore_slots(brain, &sections.slots));
    if (sections.gaits.left > 0) TRY(restore_gaits(brain, &sections.gaits));
    if (sections.patrols.left > 0) TRY(restore_patrols(brain, &sections.patrols));
    if (sections.standoffs.left > 0) TRY(restore_standoffs(brain, &sections.standoffs));
    if (sections.gazes.left > 0) TRY(restore_gazes(brain, &sections.gazes));
    if (sections.points.left > 0) TRY(restore_kept_points(brain, &sections.points));
    if (sections.notes.left > 0) TRY(restore_notes(brain, &sections.notes));

    // A slide goes at its agent's pace.
    if (sections.paces.left > 0) TRY(restore_paces(brain, &sections.paces));
    if (sections.slides.left > 0) TRY(restore_slides(brain, &sections.slides));
    return SKULK_OK;
}
