// The fields that the core itself reads: what they may hold, their defaults, and handing them on.
#include "brain/fields.h"

#include "base/value.h"
#include "brain/agents.h"

#include <string.h>

#define LARGEST_TRAIT 1e9

skulk_value fields_default(uint32_t name, double speed) {
    switch (name) {
    case NAME_DRIVEN: return skulk_boolean(false);
    case NAME_SPEED: return skulk_integer(3);
    case NAME_ACCELERATION: return skulk_number(speed * 4);
    case NAME_RADIUS: return skulk_number(0.5);
    case NAME_HEIGHT: return skulk_integer(2);
    case NAME_TURN_RATE:
    case NAME_FOV: return skulk_integer(360);
    default: return name >= NAME_SPEED && name < CORE_NAME_COUNT ? skulk_integer(0) : skulk_nil();
    }
}

static skulk_status check_kind(brain *mind, uint32_t name, const skulk_value *value, skulk_kind wanted) {
    if (value->kind == wanted) return SKULK_OK;
    return error_set(mind->error, SKULK_INVALID, "\"%s\" is %s; expected %s", name_text(mind, name),
                     value_kind_name(value->kind), value_kind_name(wanted));
}

static skulk_status check_number(brain *mind, uint32_t name, const skulk_value *value) {
    if (value->kind != SKULK_INTEGER) TRY(check_kind(mind, name, value, SKULK_NUMBER));
    double number = skulk_value_number(*value, 0), least = name == NAME_PRIORITY ? -LARGEST_TRAIT : 0;
    if (number >= least && number <= LARGEST_TRAIT) return SKULK_OK;
    phrase found = {0};
    if (isfinite(number))
        phrase_add_number(&found, number);
    else
        phrase_add(&found, "%s", isnan(number) ? "NaN" : "infinity");
    return error_set(mind->error, SKULK_INVALID, "\"%s\" is %s; expected a number from %.0f to %.0f",
                     name_text(mind, name), found.text, least, LARGEST_TRAIT);
}

static skulk_status check_tag(brain *mind, const skulk_value *value) {
    TRY(check_kind(mind, NAME_TAG, value, SKULK_STRING));
    size_t length = value->as.string.length;
    if (length > 0 && length <= NAME_MOST_BYTES) return SKULK_OK;
    return error_set(mind->error, SKULK_INVALID, "\"tag\" has %zu bytes; expected 1 to %d", length,
                     NAME_MOST_BYTES);
}

static skulk_status check_target(brain *mind, const skulk_value *value) {
    skulk_value copy;
    TRY(check_kind(mind, NAME_TARGET, value, SKULK_AGENT));
    return values_keep(mind, value, "\"target\"", &copy);
}

skulk_status fields_check(brain *mind, uint32_t name, const skulk_value *value) {
    if (name < NAME_TARGET) {
        const char *hint = name == NAME_POSITION ? "; use teleport" : name == NAME_STATE ? "; use go" : "";
        return error_set(mind->error, SKULK_INVALID, "\"%s\" is read-only%s", name_text(mind, name), hint);
    }
    if (name >= CORE_NAME_COUNT || value->kind == SKULK_NIL) return SKULK_OK;
    nav_price prices[MOST_PRICES];
    uint32_t count;
    switch (name) {
    case NAME_TARGET: return check_target(mind, value);
    case NAME_TAG: return check_tag(mind, value);
    case NAME_DRIVEN: return check_kind(mind, name, value, SKULK_BOOLEAN);
    case NAME_COSTS: return fields_read_costs(mind, value, prices, &count);
    default: return check_number(mind, name, value);
    }
}

skulk_status fields_read_cost(brain *mind, const char *name, const skulk_value *value, double *out) {
    if (value->kind == SKULK_NIL || value->kind == SKULK_BOOLEAN) {
        *out = value->kind == SKULK_NIL || value->as.boolean ? -1 : INFINITY;
        return SKULK_OK;
    }
    *out = skulk_value_number(*value, NAN);
    if (*out >= 0 && *out <= LARGEST_TRAIT) return SKULK_OK;
    return error_set(mind->error, SKULK_INVALID,
                     "the cost of \"%s\" must be a number from 0 to %.0f, or false", name, LARGEST_TRAIT);
}

static skulk_status read_price(brain *mind, const skulk_entry *entry, nav_price *out) {
    char name[NAME_MOST_BYTES + 1] = "";
    const skulk_value *key = &entry->key;
    if (key->kind != SKULK_STRING || !key->as.string.text || key->as.string.length > NAME_MOST_BYTES)
        return error_set(mind->error, SKULK_INVALID,
                         "a key of \"costs\" is not the name of an area or a link");
    memcpy(name, key->as.string.text, key->as.string.length);
    TRY(fields_read_cost(mind, name, &entry->value, &out->cost));
    out->name = out->cost < 0 ? NONE : nav_find_name(mind->cast.nav, name);
    return SKULK_OK;
}

skulk_status fields_read_costs(brain *mind, const skulk_value *costs, nav_price prices[MOST_PRICES],
                               uint32_t *count) {
    skulk_value table;
    *count = 0;
    if (costs->kind == SKULK_NIL) return SKULK_OK;
    TRY(values_view(mind, costs, "\"costs\"", &table));
    TRY(check_kind(mind, NAME_COSTS, &table, SKULK_TABLE));
    if (table.as.table.count > MOST_PRICES || (table.as.table.count > 0 && !table.as.table.entries))
        return error_set(mind->error, SKULK_INVALID, "\"costs\" must list at most %d names", MOST_PRICES);
    for (size_t i = 0; i < table.as.table.count; i++) {
        TRY(read_price(mind, &table.as.table.entries[i], &prices[*count]));
        if (prices[*count].name != NONE) ++*count;
    }
    return SKULK_OK;
}

static double number(const brain *mind, const agent *who, uint32_t name) {
    return skulk_value_number(fields_get(mind, who, name, NULL), 0);
}

body_traits fields_traits(const brain *mind, const agent *who) {
    skulk_value tag = fields_get(mind, who, NAME_TAG, NULL),
                driven = fields_get(mind, who, NAME_DRIVEN, NULL);
    return (body_traits){
        .radius = number(mind, who, NAME_RADIUS),
        .height = number(mind, who, NAME_HEIGHT),
        .speed = number(mind, who, NAME_SPEED),
        .acceleration = number(mind, who, NAME_ACCELERATION),
        .turn_rate = number(mind, who, NAME_TURN_RATE),
        .stop_distance = number(mind, who, NAME_STOP_DISTANCE),
        .priority = number(mind, who, NAME_PRIORITY),
        .separation = number(mind, who, NAME_SEPARATION),
        .cohesion = number(mind, who, NAME_COHESION),
        .alignment = number(mind, who, NAME_ALIGNMENT),
        .swarm_range = number(mind, who, NAME_SWARM_RANGE),
        .swarm =
            tag.kind == SKULK_STRING ? (uint32_t)hash_bytes(tag.as.string.text, tag.as.string.length) : 0,
        .driven = value_is_true(&driven),
    };
}

skulk_status fields_apply_costs(brain *mind, agent *who) {
    nav_price prices[MOST_PRICES];
    uint32_t count;
    skulk_value costs = fields_get(mind, who, NAME_COSTS, NULL);
    TRY(fields_read_costs(mind, &costs, prices, &count));
    return crowd_set_prices(mind->cast.bodies, who->slot, prices, count, mind->error);
}

skulk_status fields_apply(brain *mind, agent *who) {
    skulk_value text = fields_get(mind, who, NAME_TAG, NULL);
    uint32_t tag = NONE;
    if (text.kind == SKULK_STRING)
        TRY(names_pin(&mind->names, text.as.string.text, "the tag", &tag, mind->error));
    if (tag != who->tag && !agents_set_tag(mind, who, tag)) return error_no_memory(mind->error);
    double fov = number(mind, who, NAME_FOV);
    who->cone = fov >= 360 ? -1 : vec2_from_angle(fov / 2 * RADIANS_PER_DEGREE).x;
    if (who->kind != NONE) who->head->think = number(mind, who, NAME_THINK);
    if (!who->has_body) return SKULK_OK;
    body_traits traits = fields_traits(mind, who);
    TRY(crowd_set_traits(mind->cast.bodies, who->slot, &traits, mind->error));
    return fields_apply_costs(mind, who);
}
