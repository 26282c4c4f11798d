// Writes and reads the section that user_data.h describes.
#include "save/user_data.h"

#include "brain/agents.h"
#include "brain/internal.h"
#include "save/file.h"

static void write_agents_data(writer *out, const agent *agent) {
    if (agent->user_data == 0) return;

    write_u64(out, agent->serial);
    write_u32(out, agent->slot);
    write_u64(out, agent->user_data);
}

void write_user_data(writer *out, const brain *brain) {
    const simulation *sim = &brain->sim;
    for (uint32_t slot = 0; slot < sim->slots.count; slot++)
        if (sim->slots.items[slot]) write_agents_data(out, sim->slots.items[slot]);
    for (uint32_t i = 0; i < sim->tombstones.count; i++)
        if (sim->tombstones.items[i]->is_marked) write_agents_data(out, sim->tombstones.items[i]);
}

skulk_status restore_user_data(brain *brain, reader in) {
    while (in.left > 0) {
        skulk_agent id = {.world = brain->sim.agent_ids.stamp};
        id.serial = read_u64(&in);
        id.slot = read_u32(&in);
        uint64_t data = read_u64(&in);

        agent *agent = in.failed ? NULL : agents_find(brain, id);
        if (!agent) return error_damaged_save(brain->error);
        agent->user_data = data;
    }
    return SKULK_OK;
}
