// Writes and checks the members that many sections have.
#include "save/members.h"

#include "brain/core_fields.h"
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

bool restore_prices(const nav *nav, v1_list saved, nav_price *prices) {
    if (saved.count > MOST_PRICES) return false;

    for (v1_price price; v1_next_price(&saved, &price);) {
        if (!nav_has_price_name(nav, price.name)) return false;
        *prices++ = (nav_price){.name = price.name, .cost = price.cost};
    }
    return true;
}

void write_id(writer *out, skulk_agent id) {
    write_u64(out, id.serial);
    write_u32(out, id.slot);
}
