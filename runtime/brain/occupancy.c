// Keeps the named slots, admits agents to them in the order of asking, and tells the tracks that wait.
#include "brain/occupancy.h"

#include "brain/budget.h"
#include "brain/fields.h"
#include "brain/internal.h"
#include "brain/track.h"

#include <inttypes.h>

enum { DEFAULT_CAPACITY = 1 };

static occupancy_table *table_of(brain *brain) { return &brain->sim.tactics.occupancy; }

// NULL if the agent has had no part in any named slot.
static slot_user *find_user(const brain *brain, const agent *agent) {
    return side_table_find(&brain->sim.tactics.occupancy.users, agent->slot);
}

static skulk_status obtain_user(brain *brain, const agent *agent, slot_user **out) {
    *out = side_table_obtain(brain_pool(brain), &table_of(brain)->users, agent->slot, sizeof **out);
    return *out ? SKULK_OK : error_no_memory(brain->error);
}

// Slots.

static named_slot *find_slot(const brain *brain, const agent *owner, uint32_t name) {
    const slot_user *user = find_user(brain, owner);
    named_slot *slot = user ? user->owned : NULL;
    while (slot && slot->name != name) slot = slot->next;
    return slot;
}

static uint32_t whole_capacity(double capacity) { return (uint32_t)clamp(capacity, 0, MOST_AGENTS); }

static uint32_t capacity_from_field(const brain *brain, const agent *owner, uint32_t name) {
    return whole_capacity(skulk_value_number(fields_get(brain, owner, name, NULL), DEFAULT_CAPACITY));
}

static uint32_t capacity_of(const brain *brain, const named_slot *slot) {
    if (slot->capacity >= 0) return whole_capacity(slot->capacity);
    return capacity_from_field(brain, slot->owner, slot->name);
}

bool occupancy_has_room(const brain *brain, const agent *owner, uint32_t name) {
    const named_slot *slot = find_slot(brain, owner, name);
    if (!slot) return capacity_from_field(brain, owner, name) > 0;
    return !slot->first_waiting && slot->admitted_count < capacity_of(brain, slot);
}

static skulk_status add_slot(brain *brain, agent *owner, const char *text, named_slot **out) {
    slot_user *user;
    TRY(obtain_user(brain, owner, &user));
    if (user->owned_count == MOST_NAMED_SLOTS)
        return error_set(brain->error, SKULK_LIMIT, "agent #%" PRIu64 " has %d slots, which is the most",
                         owner->serial, MOST_NAMED_SLOTS);

    uint32_t name;
    TRY(names_hold(&brain->names, text, "the slot's name", &name, brain->error));
    named_slot *slot = memory_take(brain_pool(brain), 1, sizeof *slot);
    if (!slot) {
        names_release(&brain->names, name);
        return error_no_memory(brain->error);
    }

    *slot = (named_slot){.owner = owner, .name = name, .capacity = NO_CAPACITY};
    named_slot **end = &user->owned;
    while (*end) end = &(*end)->next;
    *end = *out = slot;
    user->owned_count++;
    return SKULK_OK;
}

static void remove_slot(brain *brain, named_slot *slot) {
    ASSERT(!slot->first && !slot->is_watched);
    slot_user *user = find_user(brain, slot->owner);
    named_slot **link = &user->owned;
    while (*link != slot) link = &(*link)->next;
    *link = slot->next;
    user->owned_count--;

    names_release(&brain->names, slot->name);
    memory_free(brain_pool(brain), slot);
}

static void update_watch(brain *brain, named_slot *slot) {
    bool must_watch = slot->first_waiting && slot->capacity < 0;
    if (must_watch == slot->is_watched) return;
    slot->is_watched = must_watch;

    named_slot **first = &table_of(brain)->first_watched;
    if (must_watch) {
        slot->previous_watched = NULL;
        slot->next_watched = *first;
        if (*first) (*first)->previous_watched = slot;
        *first = slot;
    } else {
        if (slot->next_watched) slot->next_watched->previous_watched = slot->previous_watched;
        *(slot->previous_watched ? &slot->previous_watched->next_watched : first) = slot->next_watched;
    }
}

static void admit_first(brain *brain, named_slot *slot) {
    occupancy *occupancy = slot->first_waiting;
    slot->first_waiting = occupancy->next;
    slot->admitted_count++;

    occupancy->is_admitted = true;
    for (uint32_t i = 0; i < occupancy->waiters.count; i++)
        track_set_outcome(brain, occupancy->waiters.items[i], OUTCOME_DONE);
}

// Admits as many as there is room for, and frees a slot that has nothing to remember.
static void settle_slot(brain *brain, named_slot *slot) {
    uint32_t capacity = slot->first_waiting ? capacity_of(brain, slot) : 0;
    while (slot->first_waiting && slot->admitted_count < capacity) admit_first(brain, slot);

    update_watch(brain, slot);
    if (!slot->first && slot->capacity < 0) remove_slot(brain, slot);
}

// Occupancies.

static occupancy *find_occupancy(const brain *brain, const agent *occupant, const named_slot *slot) {
    const slot_user *user = find_user(brain, occupant);
    occupancy *occupancy = user ? user->occupancies : NULL;
    while (occupancy && occupancy->slot != slot) occupancy = occupancy->next_of_occupant;
    return occupancy;
}

static void free_occupancy(brain *brain, occupancy *occupancy) {
    array_free(brain_pool(brain), &occupancy->waiters);
    memory_free(brain_pool(brain), occupancy);
}

// The tracks that wait for it get `outcome`. The caller settles the slot.
static void remove_occupancy(brain *brain, occupancy *occupancy, outcome outcome) {
    for (uint32_t i = 0; i < occupancy->waiters.count; i++) {
        track *waiter = occupancy->waiters.items[i];
        track_set_outcome(brain, waiter, outcome);
        waiter->on.occupancy = NULL;
    }

    named_slot *slot = occupancy->slot;
    if (slot->first_waiting == occupancy) slot->first_waiting = occupancy->next;
    if (occupancy->is_admitted) slot->admitted_count--;
    slot->count--;
    *(occupancy->previous ? &occupancy->previous->next : &slot->first) = occupancy->next;
    *(occupancy->next ? &occupancy->next->previous : &slot->last) = occupancy->previous;

    slot_user *user = find_user(brain, occupancy->occupant);
    struct occupancy **link = &user->occupancies;
    while (*link != occupancy) link = &(*link)->next_of_occupant;
    *link = occupancy->next_of_occupant;
    user->occupancy_count--;

    leases_end(brain, &occupancy->lease);
    free_occupancy(brain, occupancy);
}

static void end_occupancy(brain *brain, occupancy *occupancy, outcome outcome) {
    named_slot *slot = occupancy->slot;
    remove_occupancy(brain, occupancy, outcome);
    settle_slot(brain, slot);
}

static void expire(brain *brain, lease *lease) { end_occupancy(brain, (occupancy *)lease, OUTCOME_REPLACED); }

// Puts the agent at the end of the slot's queue. The caller settles the slot.
static skulk_status add_occupancy(brain *brain, named_slot *slot, agent *occupant, lease_holder holder,
                                  occupancy **out) {
    slot_user *user;
    TRY(leases_reserve(brain, holder));
    TRY(obtain_user(brain, occupant, &user));
    if (user->occupancy_count == MOST_NAMED_SLOTS)
        return error_set(brain->error, SKULK_LIMIT,
                         "agent #%" PRIu64 " occupies %d slots, which is the most; vacate some",
                         occupant->serial, MOST_NAMED_SLOTS);

    occupancy *added = memory_take(brain_pool(brain), 1, sizeof *added);
    if (!added) return error_no_memory(brain->error);
    *added = (occupancy){.slot = slot, .occupant = occupant, .previous = slot->last, .is_new = true};
    if (!array_reserve(brain_pool(brain), &added->waiters, 1)) {
        free_occupancy(brain, added);
        return error_no_memory(brain->error);
    }

    *(slot->last ? &slot->last->next : &slot->first) = added;
    slot->last = added;
    slot->count++;
    if (!slot->first_waiting) slot->first_waiting = added;

    added->next_of_occupant = user->occupancies;
    user->occupancies = added;
    user->occupancy_count++;
    leases_begin(brain, &added->lease, holder, expire);
    *out = added;
    return SKULK_OK;
}

// Asking.

static skulk_status ask_again(brain *brain, occupancy *occupancy, lease_holder holder) {
    if (!array_reserve(brain_pool(brain), &occupancy->waiters, (size_t)occupancy->waiters.count + 1))
        return error_no_memory(brain->error);
    occupancy->is_orphan = false;

    // Of two states that have asked, the outer one keeps it.
    if (leases_outlasts(brain, holder, occupancy->lease.holder)) occupancy->lease.holder = holder;
    return SKULK_OK;
}

skulk_status occupancy_ask(brain *brain, const slot_request *request, occupancy **out) {
    TRY(agents_check_not_final(brain, request->occupant));
    TRY(agents_check_not_final(brain, request->owner));
    TRY(budget_check_memory_for_field(brain));

    named_slot *slot = find_slot(brain, request->owner, names_find(&brain->names, request->name));
    if (!slot) TRY(add_slot(brain, request->owner, request->name, &slot));

    lease_holder holder = leases_running_holder(brain);
    *out = find_occupancy(brain, request->occupant, slot);
    skulk_status status =
        *out ? ask_again(brain, *out, holder) : add_occupancy(brain, slot, request->occupant, holder, out);

    if (status == SKULK_OK && request->capacity >= 0) slot->capacity = whole_capacity(request->capacity);
    settle_slot(brain, slot);
    return status;
}

skulk_status occupancy_try(brain *brain, const slot_request *request, bool *is_admitted) {
    occupancy *occupancy;
    TRY(occupancy_ask(brain, request, &occupancy));

    *is_admitted = occupancy->is_admitted;
    if (occupancy->is_admitted)
        occupancy->is_new = false;
    else if (occupancy->waiters.count == 0)
        end_occupancy(brain, occupancy, OUTCOME_REPLACED);
    return SKULK_OK;
}

bool occupancy_vacate(brain *brain, const agent *occupant, const agent *owner, const char *name) {
    const named_slot *slot = find_slot(brain, owner, names_find(&brain->names, name));
    occupancy *occupancy = find_occupancy(brain, occupant, slot);
    if (!occupancy) return false;

    end_occupancy(brain, occupancy, OUTCOME_REPLACED);
    return true;
}

// Reading.

size_t occupancy_list(const brain *brain, const agent *owner, const char *name, slot_part part,
                      skulk_agent *ids, size_t most) {
    const named_slot *slot = find_slot(brain, owner, names_find(&brain->names, name));
    if (!slot) return 0;

    size_t count = part == SLOT_QUEUE ? slot->count - slot->admitted_count : slot->admitted_count;
    const occupancy *occupancy = part == SLOT_QUEUE ? slot->first_waiting : slot->first;
    for (size_t i = 0; i < count && i < most; i++, occupancy = occupancy->next)
        ids[i] = agent_id(brain, occupancy->occupant);
    return count;
}

size_t occupancy_place_in_queue(const brain *brain, const agent *occupant, const agent *owner,
                                const char *name) {
    const named_slot *slot = find_slot(brain, owner, names_find(&brain->names, name));
    const occupancy *occupancy = find_occupancy(brain, occupant, slot);

    size_t place = 0;
    for (; occupancy && !occupancy->is_admitted; occupancy = occupancy->previous) place++;
    return place;
}

bool occupancy_view(const brain *brain, const agent *owner, uint32_t index, skulk_slot_view *out) {
    const slot_user *user = find_user(brain, owner);
    if (!user || index >= user->owned_count) return false;

    const named_slot *slot = user->owned;
    while (index-- > 0) slot = slot->next;
    *out = (skulk_slot_view){.name = name_text(brain, slot->name),
                             .capacity = capacity_of(brain, slot),
                             .occupant_count = slot->admitted_count,
                             .queue_length = slot->count - slot->admitted_count};
    return true;
}

// Tracks.

void occupancy_await(occupancy *occupancy, track *track) {
    ASSERT(track->wait == WAIT_SLOT && occupancy->waiters.count < occupancy->waiters.capacity);
    occupancy->waiters.items[occupancy->waiters.count++] = track;
    track->on.occupancy = occupancy;

    // The track is running, so it needs no waking.
    track->has_outcome = occupancy->is_admitted;
    track->outcome = OUTCOME_DONE;
}

static occupancy *stop_waiting(track *track) {
    occupancy *occupancy = track->on.occupancy;
    track->on.occupancy = NULL;

    uint32_t index = 0;
    while (array_at(&occupancy->waiters, index) != track) index++;
    occupancy->waiters.items[index] = occupancy->waiters.items[--occupancy->waiters.count];
    return occupancy;
}

void occupancy_confirm(track *track) { stop_waiting(track)->is_new = false; }

void occupancy_cancel_wait(brain *brain, track *track, bool will_restart) {
    if (!track->on.occupancy) return;
    occupancy *occupancy = stop_waiting(track);
    if (!occupancy->is_new || occupancy->waiters.count > 0) return;

    if (will_restart)
        occupancy->is_orphan = table_of(brain)->has_orphans = true;
    else
        end_occupancy(brain, occupancy, OUTCOME_REPLACED);
}

void occupancy_describe(const brain *brain, const occupancy *occupancy, phrase *words) {
    const named_slot *slot = occupancy->slot;
    phrase_add(words, "occupy \"%s\" of #%" PRIu64, name_text(brain, slot->name), slot->owner->serial);
}

// The scheduler.

void occupancy_begin_step(brain *brain) {
    for (named_slot *slot = table_of(brain)->first_watched, *next; slot; slot = next) {
        next = slot->next_watched;
        settle_slot(brain, slot);
    }
}

void occupancy_end_orphans(brain *brain) {
    occupancy_table *table = table_of(brain);
    if (!table->has_orphans) return;
    table->has_orphans = false;

    for (uint32_t i = 0; i < table->users.count; i++) {
        const slot_user *user = table->users.items[i].record;
        for (occupancy *occupancy = user->occupancies, *next; occupancy; occupancy = next) {
            next = occupancy->next_of_occupant;
            if (occupancy->is_orphan) end_occupancy(brain, occupancy, OUTCOME_REPLACED);
        }
    }
}

void occupancy_leave_play(brain *brain, const agent *agent) {
    const slot_user *user = find_user(brain, agent);
    if (!user) return;

    while (user->owned) {
        named_slot *slot = user->owned;
        while (slot->first) remove_occupancy(brain, slot->first, OUTCOME_GONE);
        update_watch(brain, slot);
        remove_slot(brain, slot);
    }
    while (user->occupancies) end_occupancy(brain, user->occupancies, OUTCOME_GONE);
    side_table_remove(brain_pool(brain), &table_of(brain)->users, agent->slot);
}

static void free_slot(brain *brain, named_slot *slot) {
    for (occupancy *occupancy = slot->first, *next; occupancy; occupancy = next) {
        next = occupancy->next;
        free_occupancy(brain, occupancy);
    }
    names_release(&brain->names, slot->name);
    memory_free(brain_pool(brain), slot);
}

void occupancy_free(brain *brain) {
    occupancy_table *table = table_of(brain);
    for (uint32_t i = 0; i < table->users.count; i++) {
        const slot_user *user = table->users.items[i].record;
        for (named_slot *slot = user->owned, *next; slot; slot = next) {
            next = slot->next;
            free_slot(brain, slot);
        }
    }
    side_table_free(brain_pool(brain), &table->users);
}

// Loading.

static skulk_status error_damaged_slots(brain *brain) {
    return error_set(brain->error, SKULK_BAD_DATA, "the save's slots are damaged");
}

skulk_status occupancy_restore_slot(brain *brain, agent *owner, const char *name, double capacity,
                                    named_slot **out) {
    if (find_slot(brain, owner, names_find(&brain->names, name))) return error_damaged_slots(brain);

    TRY(add_slot(brain, owner, name, out));
    (*out)->capacity = capacity;
    return SKULK_OK;
}

skulk_status occupancy_restore(brain *brain, named_slot *slot, agent *occupant, lease_holder holder,
                               bool is_admitted, bool is_new) {
    bool jumps_queue = is_admitted && slot->first_waiting;
    if (jumps_queue || find_occupancy(brain, occupant, slot)) return error_damaged_slots(brain);

    occupancy *occupancy;
    TRY(add_occupancy(brain, slot, occupant, holder, &occupancy));
    if (is_admitted) admit_first(brain, slot);
    update_watch(brain, slot);

    // It is an orphan unless its track is restored too.
    occupancy->is_new = occupancy->is_orphan = is_new;
    table_of(brain)->has_orphans |= is_new;
    return SKULK_OK;
}

skulk_status occupancy_restore_wait(brain *brain, const agent *occupant, const agent *owner, const char *name,
                                    track *track) {
    const named_slot *slot = find_slot(brain, owner, names_find(&brain->names, name));
    occupancy *occupancy = find_occupancy(brain, occupant, slot);
    if (!occupancy) return error_damaged_slots(brain);
    if (!array_reserve(brain_pool(brain), &occupancy->waiters, (size_t)occupancy->waiters.count + 1))
        return error_no_memory(brain->error);

    occupancy->is_orphan = false;
    occupancy_await(occupancy, track);
    return SKULK_OK;
}
