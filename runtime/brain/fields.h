// An agent's fields, as scripts read and set them. A read finds the agent's own value, else a param of an
// active state, else the value that was given at its spawn, else its behaviour's param, else the core's
// default.
#ifndef SKULK_BRAIN_FIELDS_H
#define SKULK_BRAIN_FIELDS_H

#include "brain/behaviour.h"
#include "brain/types.h"
#include "crowd/crowd.h"

#include <skulk/inspect.h>

// Reading. The agent may be a tombstone. A value lasts until the field changes.

/// `name` is an interned name, or NONE, which reads as nil. `origin` may be NULL.
skulk_value fields_get(const brain *brain, const agent *agent, uint32_t name, skulk_origin *origin);

skulk_value fields_get_by_text(const brain *brain, const agent *agent, const char *name);

/// 0 if the field holds no number.
double fields_number(const brain *brain, const agent *agent, uint32_t name);

/// Adds that the field does not hold what is `wanted`, such as "a number", with a guess at a misspelt param.
void fields_explain_kind(const brain *brain, const agent *agent, uint32_t name, const char *wanted,
                         phrase *words);

/// The fields that steering reads.
body_traits fields_body_traits(const brain *brain, const agent *agent);

// Writing.

/// Gives the agent its own value, or drops that for nil. After a failure, the field is as it was.
skulk_status fields_set(brain *brain, agent *agent, const char *name, const skulk_value *value);

/// Replaces the plain table in a field by the engine's `object`. Fails with SKULK_NOT_FOUND if there is none.
skulk_status fields_adopt_object(brain *brain, agent *agent, const char *name, uint32_t object);

/// Removes the fields that hold objects of the engine.
void fields_drop_objects(brain *brain, agent *agent);

/// Hands the values of the core's fields to the crowd and the senses. The agent must exist.
skulk_status fields_apply(brain *brain, agent *agent);

/// The same after a load. A script may have changed its table of costs since the core last read that, so then
/// the body keeps the prices that it was saved with.
skulk_status fields_apply_as_saved(brain *brain, agent *agent);

/// The same for `costs` alone. The agent must have a body.
skulk_status fields_apply_costs(brain *brain, const agent *agent);

/// Whether the params of two behaviours are sure to give the same values to all of the core's fields.
bool fields_have_same_core_params(const behaviour *behaviour, const struct behaviour *other);

#endif
