// Occupies, vacates and lists named slots.
#include "lua/api/slots.h"

#include "lua/api/agent.h"
#include "lua/api/handles.h"
#include "lua/common/check.h"

#include <math.h>
#include <skulk/tactics.h>

// What calls cost a script: any of them, and each agent in a list.
enum { METHOD_WORK = 100, LISTED_AGENT_WORK = 16 };

enum { OWNER_INDEX = 2, NAME_INDEX, CAPACITY_INDEX };

// More than a world has agents.
#define VAST_CAPACITY 1e9

static const agent_handle *begin_method(lua_State *L) {
    const agent_handle *self = handles_check_agent(L, NULL, SELF_INDEX);
    bridge_charge(L, self->bridge, METHOD_WORK);
    return self;
}

static slot_arguments read_slot(lua_State *L, const agent_handle *self) {
    slot_arguments arguments = {.capacity = -1};
    if (!lua_isnil(L, OWNER_INDEX)) arguments.owner = handles_check_agent(L, self->bridge, OWNER_INDEX)->id;
    arguments.name = check_text(L, NAME_INDEX, "the slot's name");
    return arguments;
}

slot_arguments slots_read_arguments(lua_State *L, const agent_handle *self) {
    slot_arguments arguments = read_slot(L, self);
    if (lua_isnoneornil(L, CAPACITY_INDEX)) return arguments;

    bool is_unlimited = lua_tonumber(L, CAPACITY_INDEX) == INFINITY;
    double capacity = is_unlimited
                          ? VAST_CAPACITY
                          : agent_read_amount(L, self->bridge, self->id, CAPACITY_INDEX, "the capacity");
    if (capacity != floor(capacity)) luaL_error(L, "the capacity is %f; expected a whole number", capacity);
    arguments.capacity = (int64_t)fmin(capacity, VAST_CAPACITY);
    return arguments;
}

int slots_try_to_occupy(lua_State *L) {
    const agent_handle *self = begin_method(L);
    slot_arguments asked = slots_read_arguments(L, self);

    bool is_admitted = false;
    skulk_status status = SKULK_GONE;
    if (asked.owner.serial != 0)
        status = skulk_agent_occupy(self->bridge->world, self->id, asked.owner, asked.name, asked.capacity,
                                    &is_admitted);
    bridge_try_unless_gone(L, self->bridge, status);

    lua_pushboolean(L, is_admitted);
    if (is_admitted) return 1;
    lua_pushstring(L, status == SKULK_GONE ? "gone" : "full");
    return 2;
}

static int agent_vacate(lua_State *L) {
    const agent_handle *self = begin_method(L);
    const bridge *bridge = self->bridge;
    slot_arguments asked = read_slot(L, self);

    bool has_vacated = false;
    if (asked.owner.serial != 0)
        bridge_try_unless_gone(
            L, bridge, skulk_agent_vacate(bridge->world, self->id, asked.owner, asked.name, &has_vacated));
    lua_pushboolean(L, has_vacated);
    return 1;
}

static int agent_place_in_queue(lua_State *L) {
    const agent_handle *self = begin_method(L);
    const bridge *bridge = self->bridge;
    slot_arguments asked = read_slot(L, self);

    size_t place = 0;
    if (asked.owner.serial != 0)
        bridge_try_unless_gone(
            L, bridge, skulk_agent_place_in_queue(bridge->world, self->id, asked.owner, asked.name, &place));
    bridge_charge(L, bridge, place);

    if (place == 0)
        lua_pushnil(L);
    else
        lua_pushinteger(L, (lua_Integer)place);
    return 1;
}

typedef skulk_status slot_lister(skulk_world *world, skulk_agent owner, const char *slot, skulk_agent *agents,
                                 size_t capacity, size_t *count);

static int return_list(lua_State *L, slot_lister *list) {
    enum { NAME = 2, USUAL_CAPACITY = 64 };
    const agent_handle *self = begin_method(L);
    bridge *bridge = self->bridge;
    const char *name = check_text(L, NAME, "the slot's name");

    // Making a larger buffer may run a host's finalizer, so the question is repeated until its answer fits.
    skulk_agent usual_buffer[USUAL_CAPACITY];
    skulk_agent *agents = usual_buffer;
    size_t count = 0;
    for (size_t capacity = USUAL_CAPACITY;; capacity = count) {
        bridge_try_unless_gone(L, bridge,
                               list(bridge_world(L, bridge), self->id, name, agents, capacity, &count));
        if (count <= capacity) break;
        agents = lua_newuserdatauv(L, count * sizeof *agents, 0);
    }
    bridge_charge(L, bridge, count * LISTED_AGENT_WORK);

    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        handles_push_agent(L, bridge, agents[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int agent_occupants(lua_State *L) { return return_list(L, skulk_agent_occupants); }
static int agent_queue_for(lua_State *L) { return return_list(L, skulk_agent_queue_for); }

const luaL_Reg SLOT_METHODS[] = {{"vacate", agent_vacate},
                                 {"occupants", agent_occupants},
                                 {"queue_for", agent_queue_for},
                                 {"place_in_queue", agent_place_in_queue},
                                 {0}};
