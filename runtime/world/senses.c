// The public calls of skulk/senses.h.
#include <skulk/senses.h>

#include "brain/agents.h"
#include "brain/bodies.h"
#include "brain/inspect_senses.h"
#include "brain/noises.h"
#include "brain/tellings.h"
#include "world/world.h"

#include <string.h>

// Structs.

void skulk_memory_init(skulk_memory *memory) {
    if (memory) *memory = (skulk_memory){.size = sizeof *memory};
}

void skulk_audience_init(skulk_audience *audience) {
    if (audience) *audience = (skulk_audience){.size = sizeof *audience, .radius = INFINITY};
}

void skulk_noise_options_init(skulk_noise_options *options) {
    if (options) *options = (skulk_noise_options){.size = sizeof *options};
}

void skulk_heard_init(skulk_heard *heard) {
    if (heard) *heard = (skulk_heard){.size = sizeof *heard};
}

void skulk_condition_options_init(skulk_condition_options *options) {
    if (options) *options = (skulk_condition_options){.size = sizeof *options};
}

skulk_condition skulk_condition_with(const skulk_condition_options *options) {
    return (skulk_condition){.kind = SKULK_WHEN_WITH_OPTIONS, .test.user = (void *)options};
}

// Copies an answer to the host's struct, which may be the shorter one of an older header. Its size has been
// checked, and stays.
static void hand_out(void *out, const void *answer) {
    size_t size;
    memcpy(&size, out, sizeof size);
    memcpy((char *)out + sizeof size, (const char *)answer + sizeof size, size - sizeof size);
}

// Senses.

skulk_status skulk_agent_recall(skulk_world *world, skulk_agent id, const char *name, skulk_memory *out) {
    TRY(world_enter(world));
    NEED(world, name);
    NEED(world, out);

    brain *brain = world->brain;
    skulk_memory answer;
    TRY(options_read(&answer, sizeof answer, out, "skulk_memory_init", &world->error));
    skulk_memory_init(&answer);
    hand_out(out, &answer);

    agent *agent;
    const sense *sense;
    TRY(agents_get(brain, id, &agent));
    TRY(memories_find_sense(brain, agent, name, &sense));

    answer = memories_view(brain, memories_strongest(brain, agent, sense->name));
    hand_out(out, &answer);
    return SKULK_OK;
}

skulk_status skulk_agent_tell(skulk_world *world, skulk_agent id, const skulk_audience *audience,
                              const char *sense, bool *told) {
    RECORD(world, COMMAND_TELL, .agent = id, .options = audience, .name = sense, .out = told);
    bool unwanted;
    if (!told) told = &unwanted;
    *told = false;

    agent *agent;
    TRY(world_enter_agent(world, id, &agent));
    NEED(world, audience);
    NEED(world, sense);

    skulk_audience chosen;
    skulk_audience_init(&chosen);
    TRY(options_read(&chosen, sizeof chosen, audience, "skulk_audience_init", &world->error));
    return tellings_send(world->brain, agent, &chosen, sense, told);
}

skulk_status skulk_agent_can_see_point(skulk_world *world, skulk_agent id, skulk_vec point, bool *out) {
    TRY(world_enter(world));
    NEED(world, out);
    *out = false;

    vec3 place;
    agent *agent;
    TRY(world_read_point(world, "point", point, &place));
    TRY(agents_get(world->brain, id, &agent));

    *out = bodies_can_see_point(world->brain, agent, place);
    return SKULK_OK;
}

// Noises.

skulk_status skulk_world_noise_with(skulk_world *world, const char *name, skulk_vec at, double radius,
                                    const skulk_noise_options *options) {
    RECORD(world, COMMAND_NOISE, .name = name, .point = at, .number = radius, .options = options);
    vec3 point;
    TRY(world_enter(world));
    NEED(world, name);
    TRY(world_read_point(world, "at", at, &point));
    TRY(world_check_not_negative(world, "radius", radius));

    skulk_noise_options chosen;
    skulk_noise_options_init(&chosen);
    TRY(options_read(&chosen, sizeof chosen, options, "skulk_noise_options_init", &world->error));
    return noises_make(world->brain, name, point, radius, &chosen);
}

skulk_status skulk_world_noise(skulk_world *world, const char *name, skulk_vec at, double radius) {
    return skulk_world_noise_with(world, name, at, radius, NULL);
}

skulk_status skulk_agent_heard(skulk_world *world, skulk_agent id, skulk_heard *out) {
    TRY(world_enter(world));
    NEED(world, out);

    skulk_heard answer;
    TRY(options_read(&answer, sizeof answer, out, "skulk_heard_init", &world->error));
    skulk_heard_init(&answer);

    agent *agent;
    skulk_status status = agents_get(world->brain, id, &agent);
    if (status == SKULK_OK) answer = noises_heard(world->brain, agent);
    hand_out(out, &answer);
    return status;
}

// Debuggers.

skulk_status skulk_inspect_senses(skulk_world *world, skulk_agent id, sense_visitor *visit, void *user) {
    agent *agent;
    TRY(world_enter_agent(world, id, &agent));
    NEED(world, visit);

    inspect_senses(world->brain, agent, visit, user);
    return SKULK_OK;
}

skulk_status skulk_inspect_memories(skulk_world *world, skulk_agent id, memory_visitor *visit, void *user) {
    agent *agent;
    TRY(world_enter_agent(world, id, &agent));
    NEED(world, visit);

    inspect_memories(world->brain, agent, visit, user);
    return SKULK_OK;
}

skulk_status skulk_inspect_noises(skulk_world *world, noise_visitor *visit, void *user) {
    TRY(world_enter(world));
    NEED(world, visit);

    inspect_noises(world->brain, visit, user);
    return SKULK_OK;
}
