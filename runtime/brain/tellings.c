// Queues what agents tell each other, and delivers it.
#include "brain/tellings.h"

#include "brain/agents.h"
#include "brain/awareness.h"
#include "brain/bodies.h"
#include "brain/internal.h"
#include "brain/name_lists.h"

// Drops all but the first `kept`.
static void truncate_list(brain *brain, uint32_t kept) {
    telling_list *tellings = &brain->sim.tellings;
    while (tellings->count > kept) names_release(&brain->names, tellings->items[--tellings->count].tag);
}

void tellings_free(brain *brain) {
    truncate_list(brain, 0);
    array_free(brain_pool(brain), &brain->sim.tellings);
}

// Sending.

skulk_status tellings_add(brain *brain, const telling *telling, const char *tag) {
    telling_list *tellings = &brain->sim.tellings;
    if (tellings->count == MOST_TELLINGS)
        return error_set(brain->error, SKULK_LIMIT, "agents told each other more than %d things in one step",
                         MOST_TELLINGS);
    if (!array_reserve(brain_pool(brain), tellings, tellings->count + 1))
        return error_no_memory(brain->error);

    struct telling copy = *telling;
    copy.tag = NONE;
    if (tag) TRY(names_hold(&brain->names, tag, "the tag to tell", &copy.tag, brain->error));
    tellings->items[tellings->count++] = copy;
    return SKULK_OK;
}

static skulk_status check_audience(brain *brain, const agent *teller, const skulk_audience *audience) {
    if (!(audience->radius >= 0))
        return error_set(brain->error, SKULK_INVALID, "\"radius\" is %s; expected a number from 0 up",
                         DECIMAL(audience->radius));
    if (isfinite(audience->radius)) TRY(bodies_require(brain, teller));

    agent *listener;
    if (audience->agent.serial != 0) return agents_get(brain, audience->agent, &listener);
    return name_list_check(audience->tags, audience->tag_count, "the list of tags", brain->error);
}

static skulk_status add_for_audience(brain *brain, telling *telling, const skulk_audience *audience) {
    if (audience->agent.serial != 0) {
        telling->listener = agents_make_id(brain, audience->agent.serial, audience->agent.slot);
        return tellings_add(brain, telling, NULL);
    }

    for (size_t i = 0; i < audience->tag_count; i++) TRY(tellings_add(brain, telling, audience->tags[i]));
    return SKULK_OK;
}

skulk_status tellings_send(brain *brain, const agent *teller, const skulk_audience *audience,
                           const char *sense, bool *told) {
    const struct sense *own;
    TRY(memories_find_sense(brain, teller, sense, &own));
    TRY(check_audience(brain, teller, audience));

    const sense_memory *memory = memories_strongest(brain, teller, own->name);
    if (!memory) return SKULK_OK;

    telling telling = {.memory = *memory, .teller = agent_id(brain, teller), .radius = audience->radius};
    if (isfinite(audience->radius)) telling.centre = crowd_position(brain->sim.crowd, teller->slot);

    uint32_t count_before = brain->sim.tellings.count;
    skulk_status status = add_for_audience(brain, &telling, audience);
    if (status != SKULK_OK) truncate_list(brain, count_before);
    *told = status == SKULK_OK;
    return status;
}

// Delivering.

static void deliver_to_listener(brain *brain, const telling *telling, agent *listener) {
    if (!listener || listener->serial == telling->teller.serial) return;

    if (isfinite(telling->radius)) {
        if (!listener->has_body) return;

        body_axis body = senses_body_axis(&brain->sim.senses, listener->slot);
        if (!range_includes(telling->radius, range_to_point(body, telling->centre))) return;
    }
    awareness_learn(brain, listener, &telling->memory);
}

static void deliver_to_teller_of(brain *brain, const telling *earlier, const telling *telling) {
    agent *listener = agents_find(brain, earlier->teller);
    if (listener && listener->tag == telling->tag) deliver_to_listener(brain, telling, listener);
}

// If memory runs out, nobody is told.
static void deliver_to_tag(brain *brain, const telling *telling) {
    senses *senses = &brain->sim.senses;
    tag_list tags = {&telling->tag, 1};
    bool is_listed = isfinite(telling->radius)
                         ? senses_list_within(senses, telling->centre, telling->radius, &tags)
                         : senses_list_tagged(senses, tags);
    if (!is_listed) return;

    slot_list audience = senses_found(senses);
    for (uint32_t i = 0; i < audience.count; i++) {
        agent *listener = agent_in_slot(brain, audience.items[i].index);
        if (listener->serial != telling->teller.serial) awareness_learn(brain, listener, &telling->memory);
    }
}

// Whether `earlier` has taught everybody but its own teller all that `telling` could.
static bool outdoes(const telling *earlier, const telling *telling) {
    const sense_memory *known = &earlier->memory;
    const sense_memory *news = &telling->memory;
    if (earlier->tag == NONE || earlier->tag != telling->tag || isfinite(earlier->radius)) return false;
    if (known->sense != news->sense || known->serial != news->serial) return false;
    return known->awareness >= news->awareness && known->time >= news->time;
}

void tellings_deliver(brain *brain) {
    const telling_list *tellings = &brain->sim.tellings;
    const telling *last_to_all = NULL;

    for (uint32_t i = 0; i < tellings->count; i++) {
        const telling *telling = &tellings->items[i];
        if (telling->tag == NONE) {
            deliver_to_listener(brain, telling, agents_find(brain, telling->listener));
        } else if (last_to_all && outdoes(last_to_all, telling)) {
            // When an alarm has spread, a whole garrison may tell itself the same thing in one step.
            deliver_to_teller_of(brain, last_to_all, telling);
        } else {
            deliver_to_tag(brain, telling);
            last_to_all = telling;
        }
    }
    truncate_list(brain, 0);
}
