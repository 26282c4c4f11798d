// Sends noises to those in earshot, and keeps the loudest that each has heard.
#include "brain/noises.h"

#include "brain/agents.h"
#include "brain/awareness.h"
#include "brain/budget.h"
#include "brain/edition.h"
#include "brain/internal.h"
#include "brain/messages.h"
#include "brain/values.h"
#include "nav/planning.h"

#include <stdio.h>

// Of so many different names in one step, an agent of edition 2 hears only the loudest noise of each.
enum { MOST_COMPARED_NAMES = 32 };

// Records.

skulk_status noise_create(brain *brain, const noise *draft, const char *name, noise **out) {
    if (draft->data.kind != SKULK_NIL) TRY(budget_check_memory(brain));
    noise *noise = memory_take(brain_pool(brain), 1, sizeof *noise);
    if (!noise) return error_no_memory(brain->error);

    *noise = *draft;
    noise->holds = 1;
    noise->name = NONE;
    noise->data = skulk_nil();

    skulk_status status = names_hold(&brain->names, name, "the noise's name", &noise->name, brain->error);
    if (status == SKULK_OK) status = values_keep_plain(brain, &draft->data, "the data", &noise->data);
    if (status != SKULK_OK) {
        noise_release(brain, noise);
        return status;
    }

    *out = noise;
    return SKULK_OK;
}

noise *noise_retain(noise *noise) {
    if (noise) noise->holds++;
    return noise;
}

void noise_release(brain *brain, noise *noise) {
    if (!noise || --noise->holds > 0) return;

    names_release(&brain->names, noise->name);
    values_release(brain, &noise->data);
    memory_free(brain_pool(brain), noise);
}

double noise_loudness(const noise *noise, double distance) {
    return noise->radius > 0 ? clamp(1 - distance / noise->radius, 0, 1) : 1;
}

bool noises_reserve(brain *brain, uint32_t count) {
    return array_reserve(brain->memory, &brain->sim.hearing.hearers, count);
}

void noises_free(brain *brain) { array_free(brain->memory, &brain->sim.hearing.hearers); }

// Making.

// Listeners get the point, so "on the ground" must become a real height.
static vec3 at_real_height(const brain *brain, vec3 point) {
    if (!is_ground(point.z)) return point;

    nav_spot floor;
    bool has_floor = nav_snap(&nav_current_mesh(brain->sim.nav)->mesh, point, &floor);
    point.z = has_floor ? floor.at.z : nav_bounds(brain->sim.nav).low.z;
    return point;
}

// `centre` is the point as it was given. One on the ground is level with every floor.
static skulk_status send_through_walls(brain *brain, noise *noise, vec3 centre, slot_list listeners) {
    message *last_before = brain->sim.outbox_last;

    for (uint32_t i = 0; i < listeners.count; i++) {
        const agent *listener = agent_in_slot(brain, listeners.items[i].index);
        if (!agent_has_behaviour(listener)) continue;

        double distance = range_to_point(senses_body_axis(&brain->sim.senses, listener->slot), centre);
        skulk_status status =
            messages_send_noise(brain, listener, (heard_noise){noise, noise_loudness(noise, distance)});
        if (status != SKULK_OK) {
            messages_take_back(brain, last_before);
            return status;
        }
    }
    return SKULK_OK;
}

static skulk_status send(brain *brain, const noise *draft, const char *name, vec3 centre, bool by_path) {
    senses *senses = &brain->sim.senses;
    if (!by_path) {
        if (!senses_list_within(senses, centre, draft->radius, NULL)) return error_no_memory(brain->error);
        if (senses_found(senses).count == 0) return SKULK_OK;
    }

    noise *noise;
    TRY(noise_create(brain, draft, name, &noise));
    skulk_status status = by_path ? path_noises_add(brain, noise)
                                  : send_through_walls(brain, noise, centre, senses_found(senses));
    noise_release(brain, noise);
    return status;
}

static void add_to_log(brain *brain, const noise *noise, const char *name, bool by_path) {
    // A released debugger would not know what to do with the shapes of noises.
    bool is_old = edition_of_world(brain) == EDITION_1 && edition_of_running_code(brain) == EDITION_1;
    if (noise->is_plain && is_old) return;

    hearing *hearing = &brain->sim.hearing;
    logged_noise *entry = &hearing->log[hearing->logged_count++ % LOGGED_NOISES];
    *entry = (logged_noise){
        .position = noise->position, .radius = noise->radius, .time = brain->sim.time, .by_path = by_path};
    snprintf(entry->name, sizeof entry->name, "%s", name);
}

skulk_status noises_make(brain *brain, const char *name, vec3 position, double radius,
                         const skulk_noise_options *options) {
    noise draft = {.position = at_real_height(brain, position), .radius = radius, .data = options->data};

    // The maker may have been removed, as a bomb is that has gone off.
    skulk_agent from = options->from;
    id_validity validity = from.serial != 0 ? agents_check_id(brain, from) : ID_VALID;
    if (validity == ID_FOREIGN)
        return error_set(brain->error, SKULK_INVALID, "\"from\" is not from this world");
    if (from.serial != 0 && validity == ID_VALID) draft.from = agents_make_id(brain, from.serial, from.slot);
    draft.is_plain = from.serial == 0 && options->data.kind == SKULK_NIL && !options->by_path;

    TRY(send(brain, &draft, name, position, options->by_path));
    add_to_log(brain, &draft, name, options->by_path);
    return SKULK_OK;
}

// Hearing.

static void forget_last_step(brain *brain) {
    index_array *hearers = &brain->sim.hearing.hearers;
    while (hearers->count > 0) {
        agent *agent = agent_in_slot(brain, hearers->items[--hearers->count]);
        if (!agent || !agent_has_behaviour(agent)) continue;

        noise_release(brain, agent->machine->heard.noise);
        agent->machine->heard = (heard_noise){0};
    }
}

void noises_offer(brain *brain, agent *agent, heard_noise heard) {
    heard_noise *loudest = &agent->machine->heard;
    if (loudest->noise && loudest->loudness >= heard.loudness) return;

    if (!loudest->noise) {
        index_array *hearers = &brain->sim.hearing.hearers;
        ASSERT(hearers->count < hearers->capacity);
        hearers->items[hearers->count++] = agent->slot;
    }

    noise_retain(heard.noise);
    noise_release(brain, loudest->noise);
    *loudest = heard;
}

// Spends all but the loudest noise of each name, so that `when.hears` gives that one.
static void drown_quieter_noises(message **inbox, uint32_t count) {
    message *loudest[MOST_COMPARED_NAMES];
    uint32_t name_count = 0;

    for (uint32_t i = 0; i < count; i++) {
        message *message = inbox[i];
        if (!message->is_noise) continue;

        uint32_t place = 0;
        while (place < name_count && loudest[place]->name != message->name) place++;

        if (place == name_count) {
            if (name_count < MOST_COMPARED_NAMES) loudest[name_count++] = message;
        } else if (message->heard.loudness > loudest[place]->heard.loudness) {
            loudest[place]->is_spent = true;
            loudest[place] = message;
        } else {
            message->is_spent = true;
        }
    }
}

static void listen(brain *brain, agent *agent, message **inbox, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (!inbox[i]->is_noise) continue;

        heard_noise heard = inbox[i]->heard;
        const noise *noise = heard.noise;
        noises_offer(brain, agent, heard);
        if (noise->from.serial == 0) continue;
        awareness_hear(brain, agent, noise->name, agents_find(brain, noise->from), noise->position,
                       heard.loudness);
    }

    if (count > 1 && edition_of_agent(brain, agent) >= EDITION_2) drown_quieter_noises(inbox, count);
}

void noises_listen(brain *brain) {
    forget_last_step(brain);

    // Each agent's messages lie together.
    simulation *sim = &brain->sim;
    for (uint32_t first = 0; first < sim->inbox.count;) {
        agent *agent = agents_find(brain, sim->inbox.items[first]->to);
        uint32_t end = agent->machine->inbox_end;
        ASSERT(agent->machine->inbox_first == first && end > first);

        listen(brain, agent, &sim->inbox.items[first], end - first);
        first = end;
    }
}

skulk_heard noises_heard(const brain *brain, const agent *agent) {
    const noise *noise = agent_has_behaviour(agent) ? agent->machine->heard.noise : NULL;
    if (!noise) return (skulk_heard){.size = sizeof(skulk_heard)};

    return (skulk_heard){.size = sizeof(skulk_heard),
                         .name = name_text(brain, noise->name),
                         .position = swap_axes(brain->up, noise->position),
                         .loudness = agent->machine->heard.loudness,
                         .from = noise->from,
                         .data = noise->data};
}
