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
    return SKULK_OK;
}
