// Names the core's fields, and checks the values that they are given.
#include "brain/core_fields.h"

#include "base/value.h"
#include "brain/internal.h"
#include "brain/values.h"

#include <string.h>

#define LEVELS_OWN_COST (-1.0)

#define DEFAULT_RADIUS 0.5
enum { DEFAULT_SPEED = 3, DEFAULT_HEIGHT = 2, DEFAULT_ACCELERATION_PER_SPEED = 4 };

static const char NAMES[CORE_NAME_COUNT][20] = {
    [NAME_ID] = "id",
    [NAME_POSITION] = "position",
    [NAME_VELOCITY] = "velocity",
    [NAME_FACING] = "facing",
    [NAME_DESIRED_VELOCITY] = "desired_velocity",
    [NAME_STATE] = "state",
    [NAME_STATE_TIME] = "state_time",
    [NAME_CAUSE] = "cause",
    [NAME_LAST_SEEN] = "last_seen",
    [NAME_EXISTS] = "exists",
    [NAME_WORLD] = "world",
    [NAME_PREVIOUS] = "previous",
    [NAME_BEHAVIOUR] = "behaviour",
    [NAME_TARGET] = "target",
    [NAME_TAG] = "tag",
    [NAME_COSTS] = "costs",
    [NAME_DRIVEN] = "driven",
    [NAME_SPEED] = "speed",
    [NAME_ACCELERATION] = "acceleration",
    [NAME_TURN_RATE] = "turn_rate",
    [NAME_RADIUS] = "radius",
    [NAME_HEIGHT] = "height",
    [NAME_STOP_DISTANCE] = "stop_distance",
    [NAME_PRIORITY] = "priority",
    [NAME_SEPARATION] = "separation",
    [NAME_COHESION] = "cohesion",
    [NAME_ALIGNMENT] = "alignment",
    [NAME_SWARM_RANGE] = "swarm_range",
    [NAME_FOV] = "fov",
    [NAME_THINK] = "think",
};

skulk_status core_fields_intern_names(brain *brain) {
    for (uint32_t name = 0; name < CORE_NAME_COUNT; name++) {
        uint32_t id;
        TRY(names_pin(&brain->names, NAMES[name], "a name", &id, brain->error));
        ASSERT(id == name);
    }
    return SKULK_OK;
}

double core_fields_default_number(uint32_t name, double speed) {
    switch (name) {
    case NAME_SPEED: return DEFAULT_SPEED;
    case NAME_ACCELERATION: return speed * DEFAULT_ACCELERATION_PER_SPEED;
    case NAME_RADIUS: return DEFAULT_RADIUS;
    case NAME_HEIGHT: return DEFAULT_HEIGHT;
    case NAME_TURN_RATE:
    case NAME_FOV: return FULL_TURN_DEGREES;
    default: return 0;
    }
}

skulk_value core_fields_default(uint32_t name, double speed) {
    if (name == NAME_DRIVEN) return skulk_boolean(false);
    if (name < FIRST_NUMBER_NAME || !name_is_core(name)) return skulk_nil();

    double number = core_fields_default_number(name, speed);
    bool is_whole = name != NAME_ACCELERATION && name != NAME_RADIUS;
    return is_whole ? skulk_integer((int64_t)number) : skulk_number(number);
}

static skulk_status check_kind(brain *brain, uint32_t name, const skulk_value *value, skulk_kind expected) {
    if (value->kind == expected) return SKULK_OK;
    return error_set(brain->error, SKULK_INVALID, "\"%s\" is %s; expected %s", name_text(brain, name),
                     value_kind_name(value->kind), value_kind_name(expected));
}

// Costs.

skulk_status core_fields_read_cost(brain *brain, const char *name, const skulk_value *value, double *out) {
    if (value->kind == SKULK_NIL || value->kind == SKULK_BOOLEAN) {
        bool is_barred = value->kind == SKULK_BOOLEAN && !value->as.boolean;
        *out = is_barred ? INFINITY : LEVELS_OWN_COST;
        return SKULK_OK;
    }

    *out = skulk_value_number(*value, NAN);
    if (*out >= 0 && *out <= LARGEST_NUMBER) return SKULK_OK;
    return error_set(brain->error, SKULK_INVALID,
                     "the cost of \"%s\" must be a number from 0 to %.0f, or false", name, LARGEST_NUMBER);
}

// The price's name is NONE if the entry changes nothing on this level.
static skulk_status read_price(brain *brain, const skulk_entry *entry, nav_price *price) {
    const skulk_value *key = &entry->key;
    bool is_name =
        key->kind == SKULK_STRING && key->as.string.text && key->as.string.length <= NAME_MOST_BYTES;
    if (!is_name)
        return error_set(brain->error, SKULK_INVALID,
                         "a key of \"costs\" is not the name of an area or a link");

    // A string of the host's need not end in a zero.
    char name[NAME_MOST_BYTES + 1] = "";
    memcpy(name, key->as.string.text, key->as.string.length);

    TRY(core_fields_read_cost(brain, name, &entry->value, &price->cost));
    price->name = price->cost < 0 ? NONE : nav_find_price_name(brain->sim.nav, name);
    return SKULK_OK;
}

skulk_status core_fields_read_costs(brain *brain, const skulk_value *costs, nav_price prices[MOST_PRICES],
                                    uint32_t *count) {
    *count = 0;
    if (costs->kind == SKULK_NIL) return SKULK_OK;

    skulk_value table;
    TRY(values_view_plain(brain, costs, "\"costs\"", &table));
    TRY(check_kind(brain, NAME_COSTS, &table, SKULK_TABLE));

    bool lacks_entries = table.as.table.count > 0 && !table.as.table.entries;
    if (table.as.table.count > MOST_PRICES || lacks_entries)
        return error_set(brain->error, SKULK_INVALID, "\"costs\" must list at most %d names", MOST_PRICES);

    for (size_t i = 0; i < table.as.table.count; i++) {
        TRY(read_price(brain, &table.as.table.entries[i], &prices[*count]));
        if (prices[*count].name != NONE) (*count)++;
    }
    return SKULK_OK;
}

skulk_status core_fields_read_body_costs(brain *brain, const skulk_value *costs, double height,
                                         nav_price prices[MOST_PRICES], uint32_t *count) {
    TRY(core_fields_read_costs(brain, costs, prices, count));
    nav_bar_low_ceilings(brain->sim.nav, height, prices, count, MOST_PRICES);
    return SKULK_OK;
}

// Checking.

static skulk_status check_costs(brain *brain, const skulk_value *value) {
    nav_price prices[MOST_PRICES];
    uint32_t count;
    return core_fields_read_costs(brain, value, prices, &count);
}

static skulk_status check_number(brain *brain, uint32_t name, const skulk_value *value) {
    if (value->kind != SKULK_INTEGER) TRY(check_kind(brain, name, value, SKULK_NUMBER));

    double number = skulk_value_number(*value, 0);
    double least = name == NAME_PRIORITY ? -LARGEST_NUMBER : 0;
    if (number >= least && number <= LARGEST_NUMBER) return SKULK_OK;

    phrase found = {0};
    if (isfinite(number))
        phrase_add_number(&found, number);
    else
        phrase_add(&found, "%s", isnan(number) ? "NaN" : "infinity");
    return error_set(brain->error, SKULK_INVALID, "\"%s\" is %s; expected a number from %.0f to %.0f",
                     name_text(brain, name), found.text, least, LARGEST_NUMBER);
}

static skulk_status check_tag(brain *brain, const skulk_value *value) {
    TRY(check_kind(brain, NAME_TAG, value, SKULK_STRING));

    size_t length = value->as.string.length;
    if (length > 0 && length <= NAME_MOST_BYTES) return SKULK_OK;
    return error_set(brain->error, SKULK_INVALID, "\"tag\" has %zu bytes; expected 1 to %d", length,
                     NAME_MOST_BYTES);
}

static skulk_status check_target(brain *brain, const skulk_value *value) {
    TRY(check_kind(brain, NAME_TARGET, value, SKULK_AGENT));

    // Keeping the value checks that the agent is from this world. The copy of an id owns nothing to free.
    skulk_value copy;
    return values_keep(brain, value, "\"target\"", &copy);
}

static skulk_status refuse_read_only(brain *brain, uint32_t name) {
    const char *hint = "";
    if (name == NAME_POSITION) hint = "; use teleport";
    if (name == NAME_STATE) hint = "; use go";
    return error_set(brain->error, SKULK_INVALID, "\"%s\" is read-only%s", name_text(brain, name), hint);
}

skulk_status core_fields_check(brain *brain, uint32_t name, const skulk_value *value) {
    if (name_is_read_only(name)) return refuse_read_only(brain, name);
    if (!name_is_core(name) || value->kind == SKULK_NIL) return SKULK_OK;

    switch (name) {
    case NAME_TARGET: return check_target(brain, value);
    case NAME_TAG: return check_tag(brain, value);
    case NAME_DRIVEN: return check_kind(brain, name, value, SKULK_BOOLEAN);
    case NAME_COSTS: return check_costs(brain, value);
    default: return check_number(brain, name, value);
    }
}
