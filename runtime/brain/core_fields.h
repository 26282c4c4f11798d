// The fields that the core itself knows: their names, their defaults, and what they may hold.
#ifndef SKULK_BRAIN_CORE_FIELDS_H
#define SKULK_BRAIN_CORE_FIELDS_H

#include "brain/types.h"
#include "nav/nav.h"

/// These names are the first to be interned, so these are their ids.
enum {
    // Read-only. The core works them out or records them.
    NAME_ID,
    NAME_POSITION,
    NAME_VELOCITY,
    NAME_FACING,
    NAME_DESIRED_VELOCITY,
    NAME_STATE,
    NAME_STATE_TIME,
    NAME_CAUSE,
    NAME_LAST_SEEN,
    NAME_EXISTS,
    NAME_WORLD,
    NAME_PREVIOUS,
    NAME_BEHAVIOUR,

    // It can be set, but is kept in the agent's record and not among its fields.
    NAME_TARGET,

    // Stored as any other field is.
    NAME_TAG,
    NAME_COSTS,
    NAME_DRIVEN,
    NAME_SPEED,
    NAME_ACCELERATION,
    NAME_TURN_RATE,
    NAME_RADIUS,
    NAME_HEIGHT,
    NAME_STOP_DISTANCE,
    NAME_PRIORITY,
    NAME_SEPARATION,
    NAME_COHESION,
    NAME_ALIGNMENT,
    NAME_SWARM_RANGE,
    NAME_FOV,
    NAME_THINK,

    CORE_NAME_COUNT,
    FIRST_NAME_WITH_DEFAULT = NAME_DRIVEN,
    FIRST_NUMBER_NAME = NAME_SPEED
};

/// No number in a core field, and no cost, is larger.
#define LARGEST_NUMBER 1e9

enum { FULL_TURN_DEGREES = 360, MOST_PRICES = 256 };

static inline bool name_is_core(uint32_t name) { return name < CORE_NAME_COUNT; }
static inline bool name_is_read_only(uint32_t name) { return name < NAME_TARGET; }

/// Whether a read of the name goes through the agent's fields, its behaviour's params and the defaults.
static inline bool name_is_stored(uint32_t name) { return name > NAME_TARGET; }

/// Whether it is the position, velocity, facing or desired velocity.
static inline bool name_is_pose(uint32_t name) {
    return name >= NAME_POSITION && name <= NAME_DESIRED_VELOCITY;
}

/// Interns the core's names. The table of names must be empty.
skulk_status core_fields_intern_names(brain *brain);

/// Nil unless the core has a default for `name`. That of `acceleration` follows from `speed`.
skulk_value core_fields_default(uint32_t name, double speed);
/// The same for a field that holds a number.
double core_fields_default_number(uint32_t name, double speed);

/// Fails with SKULK_INVALID if the field is read-only, or the core cannot use `value` for it.
skulk_status core_fields_check(brain *brain, uint32_t name, const skulk_value *value);

/// Reads what the area or link `name` is to cost. False gives INFINITY. True and nil give a cost below zero,
/// which stands for the level's own.
skulk_status core_fields_read_cost(brain *brain, const char *name, const skulk_value *value, double *out);

/// Reads a `costs` table, or nil. Names that the level lacks are passed over, since a behaviour serves many
/// levels.
skulk_status core_fields_read_costs(brain *brain, const skulk_value *costs, nav_price prices[MOST_PRICES],
                                    uint32_t *count);

/// The same for a body, which is also barred from the areas whose ceilings are below its `height`.
skulk_status core_fields_read_body_costs(brain *brain, const skulk_value *costs, double height,
                                         nav_price prices[MOST_PRICES], uint32_t *count);

#endif
