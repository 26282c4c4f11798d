// Agents' fields. A read finds the agent's own value, else the one given at spawn, else the behaviour's
// params, else the core's default.
#ifndef SKULK_BRAIN_FIELDS_H
#define SKULK_BRAIN_FIELDS_H

#include "brain/values.h"

#include <skulk/inspect.h>

enum { MOST_FIELDS = 1024 };

/// The names that the core knows are the first to be interned, so these are their ids.
enum {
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
    NAME_TARGET, // The first that can be set.
    NAME_TAG,
    NAME_COSTS,
    NAME_DRIVEN, // The first with a default.
    NAME_SPEED,  // The first number.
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
    CORE_NAME_COUNT
};

// fields.c: storing and reading.

skulk_status fields_name_core(brain *mind);
/// Adds the values of a spawn, or params.
skulk_status fields_fill(brain *mind, field_array *fields, const skulk_entry *entries, size_t count);
void fields_free(brain *mind, field_array *fields);
/// An own value before a spawn's; NULL if there is neither.
field *fields_find(const field_array *fields, uint32_t name);

/// What a script reads. `origin` may be NULL.
skulk_value fields_get(const brain *mind, const agent *who, uint32_t name, skulk_origin *origin);
skulk_status fields_set(brain *mind, agent *who, const char *text, const skulk_value *value);

/// Stores or drops one of the read-only values. If memory runs out, it reads as nil.
void fields_note(brain *mind, agent *who, uint32_t name, skulk_value value);
void fields_forget(brain *mind, agent *who, uint32_t name);

/// Position, velocity, facing or desired velocity; nil without a body.
skulk_value fields_pose(const brain *mind, const agent *who, uint32_t name);
/// Notes what can no longer be worked out once the agent is removed.
void fields_keep_pose(brain *mind, agent *who);
/// Replaces objects by plain copies, or drops them.
void fields_make_plain(brain *mind, agent *who);
void fields_drop_objects(brain *mind, agent *who);

// traits.c: the fields that the core itself reads.

/// Whether the core can use `value` for the field `name`.
skulk_status fields_check(brain *mind, uint32_t name, const skulk_value *value);
/// Nil unless `name` is one of the core's. `speed` is what acceleration follows.
skulk_value fields_default(uint32_t name, double speed);
body_traits fields_traits(const brain *mind, const agent *who);
/// Hands the agent's values to the crowd and the senses.
skulk_status fields_apply(brain *mind, agent *who);
skulk_status fields_apply_costs(brain *mind, agent *who);

enum { MOST_PRICES = 256 };

/// Reads what an area or a link is to cost: INFINITY for false, and below zero for true and nil.
skulk_status fields_read_cost(brain *mind, const char *name, const skulk_value *value, double *out);
/// Reads a `costs` table. Names that the level lacks are passed over, since a behaviour serves many levels.
skulk_status fields_read_costs(brain *mind, const skulk_value *costs, nav_price prices[MOST_PRICES],
                               uint32_t *count);

#endif
