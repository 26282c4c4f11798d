// Values that the scheduler owns, which may be the script engine's objects.
#ifndef SKULK_BRAIN_VALUES_H
#define SKULK_BRAIN_VALUES_H

#include "brain/brain.h"

/// Checks `value` and copies it; an object is shared. `what` names it in messages.
skulk_status values_keep(brain *mind, const skulk_value *value, const char *what, skulk_value *out);
/// The same, but an object is copied too.
skulk_status values_keep_plain(brain *mind, const skulk_value *value, const char *what, skulk_value *out);
/// Leaves nil.
void values_drop(brain *mind, skulk_value *kept);

/// `value` itself or, for an object, a plain copy that lasts until the engine's next call.
skulk_status values_view(brain *mind, const skulk_value *value, const char *what, skulk_value *out);

static inline bool value_is_true(const skulk_value *value) {
    return value->kind != SKULK_NIL && (value->kind != SKULK_BOOLEAN || value->as.boolean);
}

#endif
