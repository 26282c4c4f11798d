// Checks a debugger's commands, and gives them to the world.
#include "debug/commands.h"

#include "base/error.h"
#include "debug/protocol.h"
#include "debug/wire.h"

#include <skulk/query.h>

typedef struct command {
    command_kind kind;
    uint64_t serial;
    const char *name;
    skulk_value value;
} command;

// An object's handle would reach into the script engine, and an agent's id is whole only at the top.
static bool is_plain(skulk_value value, bool is_top) {
    if (value.kind == SKULK_OBJECT || (value.kind == SKULK_AGENT && !is_top)) return false;

    for (size_t i = 0; value.kind == SKULK_TABLE && i < value.as.table.count; i++) {
        const skulk_entry *entry = &value.as.table.entries[i];
        if (!is_plain(entry->key, false) || !is_plain(entry->value, false)) return false;
    }
    return true;
}

static bool read_command(reader *in, wire_tables *tables, command *out) {
    uint8_t kind = read_u8(in);
    out->serial = read_u64(in);
    out->name = read_text(in);
    out->value = wire_read_value(in, tables);
    if (!read_check(in, kind < COMMAND_KINDS && out->name && is_plain(out->value, true))) return false;

    out->kind = (command_kind)kind;
    bool needs_point = kind == COMMAND_TELEPORT || kind == COMMAND_WALK || kind == COMMAND_SPAWN;
    return read_check(in, !needs_point || out->value.kind == SKULK_POINT);
}

static skulk_status spawn(skulk_world *world, const command *command) {
    skulk_spawn spawn;
    skulk_spawn_init(&spawn);
    spawn.behaviour = command->name;
    spawn.at = command->value.as.point;
    return skulk_agent_spawn(world, &spawn, NULL);
}

static skulk_status apply(skulk_world *world, const command *command) {
    if (command->kind == COMMAND_SPAWN) return spawn(world, command);

    skulk_agent agent;
    skulk_value value = command->value;
    TRY(skulk_world_agent(world, command->serial, &agent));
    if (value.kind == SKULK_AGENT) TRY(skulk_world_agent(world, value.as.agent.serial, &value.as.agent));

    switch (command->kind) {
    case COMMAND_SET: return skulk_agent_set(world, agent, command->name, value);
    case COMMAND_GO: return skulk_agent_go(world, agent, command->name);
    case COMMAND_SEND: return skulk_agent_send(world, agent, command->name, value);
    case COMMAND_TELEPORT: return skulk_agent_teleport(world, agent, value.as.point);
    case COMMAND_WALK: return skulk_agent_set_destination(world, agent, value.as.point);
    default: return skulk_agent_remove(world, agent);
    }
}

void commands_take_one(skulk_world *world, reader *in, writer *refusals) {
    wire_tables tables = {.memory = refusals->memory};
    command command;
    if (read_command(in, &tables, &command) && apply(world, &command) != SKULK_OK)
        write_text(refusals, skulk_world_error(world));
    wire_tables_free(&tables);
}
