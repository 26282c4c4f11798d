// Reads and sets an agent's fields, and hands the core's own on to the parts that use them.
#include "brain/fields.h"

#include "base/value.h"
#include "brain/active_states.h"
#include "brain/agents.h"
#include "brain/bodies.h"
#include "brain/budget.h"
#include "brain/core_fields.h"
#include "brain/internal.h"
#include "brain/state_params.h"
#include "brain/targets.h"
#include "brain/values.h"

#include <string.h>

// Reading.

// The recorded point can be stale if nothing watches the target, so a read takes a look of its own.
static skulk_value get_last_seen(const brain *brain, const agent *agent) {
    const struct agent *target = agent_target(brain, agent);
    if (target && bodies_can_see(brain, agent, target)) return bodies_pose(brain, target, NAME_POSITION);
    return field_list_get(&agent->fields, NAME_LAST_SEEN);
}

static skulk_value get_state_time(const brain *brain, const agent *agent) {
    if (!agent->exists) return field_list_get(&agent->fields, NAME_STATE_TIME);
    return skulk_number(active_states_time(brain, agent));
}

static skulk_value get_behaviour_name(const brain *brain, const agent *agent) {
    const behaviour *behaviour = agent_behaviour(brain, agent);
    return skulk_string(behaviour ? name_text(brain, behaviour->name) : NULL);
}

static skulk_value get_built_in(const brain *brain, const agent *agent, uint32_t name) {
    switch (name) {
    case NAME_ID: return skulk_integer((int64_t)agent->serial);
    case NAME_STATE: return skulk_string(name_text(brain, active_states_innermost(brain, agent)));
    case NAME_STATE_TIME: return get_state_time(brain, agent);
    case NAME_PREVIOUS: return skulk_string(name_text(brain, active_states_previous(brain, agent)));
    case NAME_LAST_SEEN: return get_last_seen(brain, agent);
    case NAME_EXISTS: return skulk_boolean(agent->exists);
    case NAME_BEHAVIOUR: return get_behaviour_name(brain, agent);
    case NAME_TARGET: return skulk_agent_value(agent->target);
    case NAME_CAUSE:
    case NAME_WORLD: return field_list_get(&agent->fields, name);
    default: return bodies_pose(brain, agent, name);
    }
}

skulk_value fields_get(const brain *brain, const agent *agent, uint32_t name, skulk_origin *origin) {
    skulk_origin unwanted_origin;
    if (!origin) origin = &unwanted_origin;

    *origin = SKULK_FROM_OWN;
    if (name == NONE) return skulk_nil();
    if (!name_is_stored(name)) return get_built_in(brain, agent, name);

    const field *own = field_list_find(&agent->fields, name);
    if (own && !own->from_spawn) return own->value;

    const behaviour *behaviour = agent_behaviour(brain, agent);
    const field *param =
        behaviour && behaviour->has_state_params ? state_params_find(brain, agent, name) : NULL;
    if (own && !param) {
        *origin = SKULK_FROM_SPAWN;
        return own->value;
    }

    if (!param && behaviour) param = field_list_find_in_layer(&behaviour->params, name, true);
    if (param) {
        *origin = SKULK_FROM_PARAMS;
        return param->value;
    }

    *origin = SKULK_FROM_DEFAULT;
    double speed = name == NAME_ACCELERATION ? fields_number(brain, agent, NAME_SPEED) : 0;
    return core_fields_default(name, speed);
}

skulk_value fields_get_by_text(const brain *brain, const agent *agent, const char *name) {
    return fields_get(brain, agent, names_find(&brain->names, name), NULL);
}

double fields_number(const brain *brain, const agent *agent, uint32_t name) {
    return skulk_value_number(fields_get(brain, agent, name, NULL), 0);
}

void fields_explain_kind(const brain *brain, const agent *agent, uint32_t name, const char *wanted,
                         phrase *words) {
    skulk_value value = fields_get(brain, agent, name, NULL);

    // A field that is nil may be a misspelt param.
    guess guess = {.name = name_text(brain, name)};
    if (value.kind == SKULK_NIL) {
        const field_list *params = &agent_behaviour(brain, agent)->params;
        for (uint32_t i = 0; i < params->count; i++)
            guess_offer(&guess, name_text(brain, params->items[i].name));
    }

    phrase_add(words, " needs %s, but the field \"%s\" is %s", wanted, guess.name,
               value_kind_name(value.kind));
    phrase_add_guess(words, &guess);
}

// Reading all of the core's fields at once, which every spawn and every restart does.

// By name: the value that a read finds among the agent's fields and its params, or NULL for the default.
typedef struct core_values {
    const skulk_value *of[CORE_NAME_COUNT];
} core_values;

// Lays one layer of `fields` over what has been gathered.
static void gather_layer(const field_list *fields, bool from_spawn, core_values *values) {
    for (uint32_t i = 0; i < fields->count; i++) {
        const field *field = &fields->items[i];
        if (name_is_core(field->name) && field->from_spawn == from_spawn)
            values->of[field->name] = &field->value;
    }
}

static void gather_core_values(const brain *brain, const agent *agent, core_values *values) {
    *values = (core_values){0};

    const behaviour *behaviour = agent_behaviour(brain, agent);
    if (behaviour) gather_layer(&behaviour->params, true, values);
    gather_layer(&agent->fields, true, values);

    active_params params;
    state_params_list(brain, agent, &params);
    while (params.count > 0) gather_layer(params.lists[--params.count], true, values);
    gather_layer(&agent->fields, false, values);
}

static double core_number(const core_values *values, uint32_t name) {
    if (values->of[name]) return skulk_value_number(*values->of[name], 0);

    double speed = name == NAME_ACCELERATION ? core_number(values, NAME_SPEED) : 0;
    return core_fields_default_number(name, speed);
}

// NULL if the agent has no tag.
static const skulk_value *tag_in(const core_values *values) {
    const skulk_value *tag = values->of[NAME_TAG];
    return tag && tag->kind == SKULK_STRING ? tag : NULL;
}

// Bodies swarm with those of the same tag. The number comes from the tag's text, since no result may depend
// on the id of a name.
static uint32_t swarm_of(const skulk_value *tag) {
    return tag ? (uint32_t)hash_bytes(tag->as.string.text, tag->as.string.length) : 0;
}

static body_traits traits_from(const core_values *values) {
    const skulk_value *driven = values->of[NAME_DRIVEN];
    return (body_traits){
        .radius = core_number(values, NAME_RADIUS),
        .height = core_number(values, NAME_HEIGHT),
        .speed = core_number(values, NAME_SPEED),
        .acceleration = core_number(values, NAME_ACCELERATION),
        .turn_rate = core_number(values, NAME_TURN_RATE),
        .stop_distance = core_number(values, NAME_STOP_DISTANCE),
        .priority = core_number(values, NAME_PRIORITY),
        .separation = core_number(values, NAME_SEPARATION),
        .cohesion = core_number(values, NAME_COHESION),
        .alignment = core_number(values, NAME_ALIGNMENT),
        .swarm_range = core_number(values, NAME_SWARM_RANGE),
        .swarm = swarm_of(tag_in(values)),
        .driven = driven && value_is_true(driven),
    };
}

body_traits fields_body_traits(const brain *brain, const agent *agent) {
    core_values values;
    gather_core_values(brain, agent, &values);
    return traits_from(&values);
}

// Either may be NULL, for the default.
static bool is_surely_same(const skulk_value *value, const skulk_value *other) {
    return value && other ? values_are_surely_same(value, other) : value == other;
}

bool fields_have_same_core_params(const behaviour *behaviour, const struct behaviour *other) {
    core_values values = {0};
    core_values other_values = {0};
    gather_layer(&behaviour->params, true, &values);
    gather_layer(&other->params, true, &other_values);

    for (uint32_t name = 0; name < CORE_NAME_COUNT; name++)
        if (!is_surely_same(values.of[name], other_values.of[name])) return false;
    return true;
}

// Handing the core's fields on.

// `costs` may be NULL.
static skulk_status apply_costs(brain *brain, const agent *agent, const skulk_value *costs) {
    ASSERT(agent->has_body);
    nav_price prices[MOST_PRICES];
    uint32_t count;
    skulk_value given = costs ? *costs : skulk_nil();
    double height = crowd_traits(brain->sim.crowd, agent->slot)->height;
    TRY(core_fields_read_body_costs(brain, &given, height, prices, &count));
    return crowd_set_prices(brain->sim.crowd, agent->slot, prices, count, brain->error);
}

skulk_status fields_apply_costs(brain *brain, const agent *agent) {
    skulk_value costs = fields_get(brain, agent, NAME_COSTS, NULL);
    return apply_costs(brain, agent, &costs);
}

static skulk_status apply_tag(brain *brain, agent *agent, const skulk_value *text) {
    uint32_t tag = NONE;
    if (text) TRY(names_hold(&brain->names, text->as.string.text, "the tag", &tag, brain->error));

    bool is_set = tag == agent->tag || agents_set_tag(brain, agent, tag);
    names_release(&brain->names, tag);
    return is_set ? SKULK_OK : error_no_memory(brain->error);
}

static skulk_status apply_all_but_costs(brain *brain, agent *agent, const core_values *values) {
    ASSERT(agent->exists);
    TRY(apply_tag(brain, agent, tag_in(values)));
    agent->fov_cosine = senses_fov_cosine(core_number(values, NAME_FOV));
    if (agent_has_behaviour(agent)) agent->machine->think_interval = core_number(values, NAME_THINK);
    return agent->has_body ? bodies_set_traits(brain, agent, traits_from(values)) : SKULK_OK;
}

skulk_status fields_apply(brain *brain, agent *agent) {
    core_values values;
    gather_core_values(brain, agent, &values);
    TRY(apply_all_but_costs(brain, agent, &values));
    return agent->has_body ? apply_costs(brain, agent, values.of[NAME_COSTS]) : SKULK_OK;
}

skulk_status fields_apply_as_saved(brain *brain, agent *agent) {
    core_values values;
    gather_core_values(brain, agent, &values);
    TRY(apply_all_but_costs(brain, agent, &values));

    const skulk_value *costs = values.of[NAME_COSTS];
    bool may_have_changed = costs && costs->kind == SKULK_OBJECT;
    return agent->has_body && !may_have_changed ? apply_costs(brain, agent, costs) : SKULK_OK;
}

// Writing.

// Applies the fields as they will be once `field` has its new value for good.
static skulk_status apply_new_value(brain *brain, agent *agent, field *field) {
    // A nil is about to be erased, and must not hide the layers below it. So for now it goes by a name that
    // nothing here reads.
    uint32_t name = field->name;
    if (field->value.kind == SKULK_NIL) field->name = NAME_WORLD;

    skulk_status status = fields_apply(brain, agent);
    field->name = name;
    return status;
}

// Puts back the value from before a change that could not be applied, and keeps the error of that change.
static void restore_old_value(brain *brain, agent *agent, field *field, skulk_value old) {
    values_release(brain, &field->value);
    field->value = old;
    if (old.kind == SKULK_NIL) field_list_erase(brain, &agent->fields, field);

    skulk_error error = *brain->error;
    fields_apply(brain, agent);
    *brain->error = error;
}

// Whether a change to this field may make one of the agent's conditions hold.
static bool affects_conditions(const brain *brain, const agent *agent, uint32_t name) {
    if (!agent_has_behaviour(agent)) return false;
    if (name == NAME_FOV || name == NAME_THINK) return true;

    // The default of `acceleration` follows `speed`.
    uint32_t changed = name_bit(brain, name);
    if (name == NAME_SPEED) changed |= name_bit(brain, NAME_ACCELERATION);
    return (agent->machine->watched_fields & changed) != 0;
}

static skulk_status set_own_value(brain *brain, agent *agent, uint32_t name, const skulk_value *value) {
    field_list *fields = &agent->fields;
    bool is_new = !field_list_find_in_layer(fields, name, false);
    if (is_new && value->kind == SKULK_NIL) return SKULK_OK;

    bool takes_memory = is_new || value->kind == SKULK_STRING || value->kind == SKULK_TABLE;
    if (takes_memory) TRY(budget_check_memory_for_field(brain));

    skulk_value old;
    TRY(field_list_put(brain, fields, name, false, value, &old));
    field *field = field_list_find_in_layer(fields, name, false);
    ASSERT(field);

    if (name_is_core(name) && agent->exists) {
        skulk_status status = apply_new_value(brain, agent, field);
        if (status != SKULK_OK) {
            restore_old_value(brain, agent, field, old);
            return status;
        }
    }

    values_release(brain, &old);
    if (field->value.kind == SKULK_NIL) field_list_erase(brain, fields, field);
    if (affects_conditions(brain, agent, name)) agents_wake(brain, agent);
    awareness_notice_field(brain, agent, name);
    return SKULK_OK;
}

static skulk_status set_interned(brain *brain, agent *agent, uint32_t name, const skulk_value *value) {
    TRY(core_fields_check(brain, name, value));
    if (name != NAME_TARGET) return set_own_value(brain, agent, name, value);

    targets_set(brain, agent, value->kind == SKULK_AGENT ? value->as.agent : (skulk_agent){0});
    return SKULK_OK;
}

skulk_status fields_set(brain *brain, agent *agent, const char *name, const skulk_value *value) {
    uint32_t interned;
    TRY(names_hold(&brain->names, name, "the field's name", &interned, brain->error));
    skulk_status status = set_interned(brain, agent, interned, value);
    names_release(&brain->names, interned);
    return status;
}

skulk_status fields_adopt_object(brain *brain, agent *agent, const char *name, uint32_t object) {
    field *field = field_list_find(&agent->fields, names_find(&brain->names, name));
    bool is_hidden = field && field->from_spawn && state_params_find(brain, agent, field->name);
    if (!field || is_hidden || field->value.kind != SKULK_TABLE)
        return error_set(brain->error, SKULK_NOT_FOUND, "the agent has no table of its own in \"%s\"", name);

    skulk_value kept;
    TRY(values_keep(brain, &(skulk_value){SKULK_OBJECT, {.object = object}}, name, &kept));
    values_release(brain, &field->value);
    field->value = kept;
    return SKULK_OK;
}

void fields_drop_objects(brain *brain, agent *agent) {
    for (uint32_t i = agent->fields.count; i-- > 0;) {
        field *field = &agent->fields.items[i];
        if (field->value.kind == SKULK_OBJECT) field_list_erase(brain, &agent->fields, field);
    }
}
