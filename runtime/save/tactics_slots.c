// The section of named slots: a u32 count of slots, and for each of them:
//
// - the owner, as a u32;
// - the name, as a text;
// - the capacity that was last given, or -1, as an f64;
// - a u32 count of occupancies, in the order of asking. Each is its agent, a u8 of flags, and a lease's
//   holder.
#include "brain/internal.h"
#include "save/tactics.h"

enum { ADMITTED = 1 << 0, UNANSWERED = 1 << 1 };
enum { LEAST_SLOT_SIZE = 16, LEAST_OCCUPANCY_SIZE = 9 };

static void write_slot(writer *out, const brain *brain, const named_slot *slot) {
    write_u32(out, slot->owner->slot);
    write_text(out, name_text(brain, slot->name));
    write_f64(out, slot->capacity);

    write_u32(out, slot->count);
    for (const occupancy *occupancy = slot->first; occupancy; occupancy = occupancy->next) {
        write_u32(out, occupancy->occupant->slot);
        write_u8(out, (occupancy->is_admitted ? ADMITTED : 0) | (occupancy->is_new ? UNANSWERED : 0));
        write_lease_holder(out, brain, occupancy->lease.holder);
    }
}

void write_slots(writer *out, const brain *brain) {
    const side_table *users = &brain->sim.tactics.occupancy.users;
    uint32_t count = 0;
    for (uint32_t i = 0; i < users->count; i++)
        count += ((const slot_user *)users->items[i].record)->owned_count;
    if (count == 0) return;

    write_u32(out, count);
    for (uint32_t i = 0; i < users->count; i++) {
        const slot_user *user = users->items[i].record;
        for (const named_slot *slot = user->owned; slot; slot = slot->next) write_slot(out, brain, slot);
    }
}

static skulk_status restore_occupancy(brain *brain, reader *in, named_slot *slot) {
    agent *occupant;
    TRY(read_living_agent(brain, in, &occupant));
    uint8_t flags = read_u8(in);
    lease_holder holder = read_lease_holder(brain, in);
    TRY(check_section(brain, in, !occupant->is_final && (flags & (ADMITTED | UNANSWERED))));

    return occupancy_restore(brain, slot, occupant, holder, flags & ADMITTED, flags & UNANSWERED);
}

static skulk_status restore_slot(brain *brain, reader *in) {
    agent *owner;
    TRY(read_living_agent(brain, in, &owner));
    const char *name = read_text(in);
    double capacity = read_finite(in);
    uint32_t count = read_count(in, LEAST_OCCUPANCY_SIZE);
    bool has_something = capacity >= 0 || (capacity == NO_CAPACITY && count > 0);
    TRY(check_section(brain, in, name && has_something && !owner->is_final));

    named_slot *slot;
    TRY(occupancy_restore_slot(brain, owner, name, capacity, &slot));
    for (uint32_t i = 0; i < count; i++) TRY(restore_occupancy(brain, in, slot));
    return SKULK_OK;
}

skulk_status restore_slots(brain *brain, reader *in) {
    uint32_t count = read_count(in, LEAST_SLOT_SIZE);
    for (uint32_t i = 0; i < count; i++) TRY(restore_slot(brain, in));
    return check_section(brain, in, true);
}
