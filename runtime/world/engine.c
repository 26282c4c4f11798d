// The calls of engine.h.
#include "world/world.h"

#include "brain/agents.h"
#include "brain/events.h"
#include "brain/fields.h"
#include "brain/remains.h"
#include "brain/states.h"

void skulk_engine_init(skulk_engine *engine) {
    if (engine) *engine = brain_no_engine();
}

skulk_status skulk_engine_attach(skulk_world *world, const skulk_engine *engine) {
    skulk_engine chosen;
    TRY(world_enter_idle(world, "attach an engine to"));
    NEED(world, engine);
    skulk_engine_init(&chosen);
    TRY(options_read(&chosen, sizeof chosen, engine, "skulk_engine_init", &world->error));
    if (world->has_engine)
        return error_set(&world->error, SKULK_INVALID, "the world has its scripts already");
    if (chosen.agent_budget > LARGEST_BUDGET) chosen.agent_budget = LARGEST_BUDGET;
    if (chosen.step_budget > LARGEST_BUDGET) chosen.step_budget = LARGEST_BUDGET;
    world->mind.engine = chosen;
    world->has_engine = true;
    return SKULK_OK;
}

void *skulk_engine_user(const skulk_world *world) { return world ? world->mind.engine.user : NULL; }

skulk_allocator skulk_engine_allocator(const skulk_world *world) {
    return world ? world->options.allocator : (skulk_allocator){0};
}

bool skulk_engine_is_busy(const skulk_world *world) {
    return world && (world->mind.busy > 0 || world->mind.stepping || world->is_sealed);
}

void skulk_engine_set_busy(skulk_world *world, bool busy) {
    if (!world) return;
    if (busy)
        world->mind.busy++;
    else if (world->mind.busy > 0)
        world->mind.busy--;
    states_settle(&world->mind);
}

skulk_status skulk_engine_get(skulk_world *world, skulk_agent id, const char *name, skulk_value *out) {
    agent *who;
    TRY(world_enter(world));
    NEED(world, name);
    NEED(world, out);
    skulk_status status = agents_get(&world->mind, id, &who);
    *out = who ? fields_get(&world->mind, who, names_find(&world->mind.names, name), NULL) : skulk_nil();
    return status;
}

skulk_status skulk_engine_adopt(skulk_world *world, skulk_agent id, const char *name, uint32_t object) {
    agent *who;
    skulk_value kept;
    TRY(world_get_agent(world, id, &who));
    NEED(world, name);
    field *entry = fields_find(&who->fields, names_find(&world->mind.names, name));
    if (!entry || entry->value.kind != SKULK_TABLE)
        return error_set(&world->error, SKULK_NOT_FOUND, "the agent has no table of its own in \"%s\"", name);
    TRY(values_keep(&world->mind, &(skulk_value){SKULK_OBJECT, {.object = object}}, name, &kept));
    values_drop(&world->mind, &entry->value);
    entry->value = kept;
    return SKULK_OK;
}

void skulk_engine_mention(skulk_world *world, skulk_agent id) {
    if (world) remains_mark(&world->mind, id);
}

skulk_agent skulk_engine_agent(const skulk_world *world, uint64_t serial, uint32_t slot) {
    return world ? (skulk_agent){serial, slot, world->mind.cast.agent_ids.mark} : (skulk_agent){0};
}

skulk_status skulk_engine_evict(skulk_world *world, skulk_agent id, const char *message) {
    agent *who;
    TRY(world_get_agent(world, id, &who));
    NEED(world, message);
    states_fault(&world->mind, who, message);
    fields_drop_objects(&world->mind, who);
    states_settle(&world->mind);
    return SKULK_OK;
}

skulk_status skulk_engine_report(skulk_world *world, skulk_event_kind kind, const char *message) {
    TRY(world_enter(world));
    NEED(world, message);
    if (kind != SKULK_EVENT_LOG && kind != SKULK_EVENT_ERROR && kind != SKULK_EVENT_RELOAD)
        return error_set(&world->error, SKULK_INVALID, "an engine reports only log, error and reload events");
    return events_post(&world->mind, NULL, (skulk_event){.kind = kind, .message = message});
}

skulk_vec skulk_direction(double radians) {
    vec2 unit = vec2_from_angle(radians);
    return (skulk_vec){unit.x, unit.y, 0};
}

double skulk_angle(double x, double y) { return vec2_angle((vec2){x, y}); }

skulk_status skulk_engine_fail(skulk_world *world, const skulk_error *error) {
    TRY(world_enter(world));
    NEED(world, error);
    return error_set(&world->error, error->status, "%.*s", (int)sizeof error->message - 1, error->message);
}
