// The public calls of skulk/engine.h, for those who bind a script language.
#include "brain/agents.h"
#include "brain/edition.h"
#include "brain/events.h"
#include "brain/fields.h"
#include "brain/handover.h"
#include "brain/lifecycle.h"
#include "brain/states.h"
#include "brain/tombstones.h"
#include "world/world.h"

// Attaching.

void skulk_engine_init_sized(skulk_engine *engine, size_t size) {
    const skulk_engine defaults = brain_default_engine();
    options_init(engine, size, &defaults, sizeof defaults);
}

void(skulk_engine_init)(skulk_engine *engine) {
    skulk_engine_init_sized(engine, offsetof(skulk_engine, close) + sizeof engine->close);
}

skulk_status skulk_engine_attach(skulk_world *world, const skulk_engine *engine) {
    TRY(world_enter_idle(world, "attach an engine to"));
    NEED(world, engine);

    skulk_engine chosen;
    skulk_engine_init(&chosen);
    TRY(options_read(&chosen, sizeof chosen, engine, "skulk_engine_init", &world->error));
    return brain_attach_engine(world->brain, &chosen);
}

skulk_status skulk_engine_set_keeper(skulk_world *world, const skulk_keeper *keeper) {
    TRY(world_enter_idle(world, "attach a keeper to"));
    NEED(world, keeper);

    skulk_keeper chosen = {.size = sizeof chosen};
    TRY(options_read(&chosen, sizeof chosen, keeper, "setting its size", &world->error));
    return handover_attach_keeper(world->brain, &chosen);
}

void *skulk_engine_user(const skulk_world *world) { return world ? brain_engine(world->brain)->user : NULL; }

skulk_allocator skulk_engine_allocator(const skulk_world *world) {
    return world ? world->options.allocator : (skulk_allocator){0};
}

// Being busy.

bool skulk_engine_is_busy(const skulk_world *world) {
    if (!world) return false;
    return world->refuses_calls || brain_is_busy(world->brain);
}

void skulk_engine_set_busy(skulk_world *world, bool busy) {
    if (world) brain_set_engine_busy(world->brain, busy);
}

// Objects in fields.

uint32_t skulk_engine_edition(const skulk_world *world) {
    return world ? edition_of_running_code(world->brain) : 0;
}

skulk_status skulk_engine_get(skulk_world *world, skulk_agent id, const char *name, skulk_value *out) {
    TRY(world_enter(world));
    NEED(world, name);
    NEED(world, out);

    // A removed agent gives SKULK_GONE, and its last value too if that has been kept.
    agent *agent;
    skulk_status status = agents_get(world->brain, id, &agent);
    *out = agent ? edition_read(world->brain, skulk_engine_edition(world), agent, name) : skulk_nil();
    return status;
}

skulk_status skulk_engine_adopt(skulk_world *world, skulk_agent id, const char *name, uint32_t object) {
    agent *agent;
    TRY(world_enter_agent(world, id, &agent));
    NEED(world, name);

    return fields_adopt_object(world->brain, agent, name, object);
}

skulk_status skulk_engine_evict(skulk_world *world, skulk_agent id, const char *message) {
    agent *agent;
    TRY(world_enter_agent(world, id, &agent));
    NEED(world, message);

    lifecycle_fault(world->brain, agent, message);
    fields_drop_objects(world->brain, agent);
    states_settle(world->brain);
    return SKULK_OK;
}

// Saves.

void skulk_engine_mention(skulk_world *world, skulk_agent id) {
    if (world) tombstones_mark(world->brain, id);
}

skulk_agent skulk_engine_agent(const skulk_world *world, uint64_t serial, uint32_t slot) {
    return world ? agents_make_id(world->brain, serial, slot) : (skulk_agent){0};
}

// Telling the host.

skulk_status skulk_engine_report(skulk_world *world, skulk_event_kind kind, const char *message) {
    RECORD(world, COMMAND_REPORT, .integer = kind, .name = message);
    TRY(world_enter(world));
    NEED(world, message);

    bool is_report = kind == SKULK_EVENT_LOG || kind == SKULK_EVENT_ERROR || kind == SKULK_EVENT_RELOAD;
    if (!is_report)
        return error_set(&world->error, SKULK_INVALID, "an engine reports only log, error and reload events");
    return events_post(world->brain, NULL, (skulk_event){.kind = kind, .message = message});
}

skulk_status skulk_engine_fail(skulk_world *world, const skulk_error *error) {
    TRY(world_enter(world));
    NEED(world, error);

    // The engine's message need not end in a zero.
    int most_length = (int)sizeof error->message - 1;
    return error_set(&world->error, error->status, "%.*s", most_length, error->message);
}

// Trigonometry.

skulk_vec skulk_direction(double radians) {
    vec2 unit = vec2_from_angle(radians);
    return (skulk_vec){unit.x, unit.y, 0};
}

double skulk_angle(double x, double y) { return vec2_angle((vec2){x, y}); }
