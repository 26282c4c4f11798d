// Restores the sections of tactics.h in their order, and stores the holders of their leases.
#include "save/tactics.h"

#include "brain/internal.h"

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
