// Values that the scheduler owns, which may be objects of the script engine. In each call, `what` names the
// value in messages.
#ifndef SKULK_BRAIN_VALUES_H
#define SKULK_BRAIN_VALUES_H

#include "brain/types.h"

/// Checks `value` and gives a copy, which values_release frees. An object is not copied, but retained.
skulk_status values_keep(brain *brain, const skulk_value *value, const char *what, skulk_value *out);

/// The same, but an object is copied too, as plain values.
skulk_status values_keep_plain(brain *brain, const skulk_value *value, const char *what, skulk_value *out);

/// Frees a value that was kept, and leaves nil.
void values_release(brain *brain, skulk_value *kept);

/// Gives `value` itself or, for an object, a plain copy that lasts until the engine's next call.
skulk_status values_view_plain(brain *brain, const skulk_value *value, const char *what, skulk_value *out);

/// Whether two booleans, numbers or strings are the same to the bit. It is false for every other kind.
bool values_are_surely_same(const skulk_value *value, const skulk_value *other);

/// As in Lua, only nil and false are not true.
static inline bool value_is_true(const skulk_value *value) {
    if (value->kind == SKULK_BOOLEAN) return value->as.boolean;
    return value->kind != SKULK_NIL;
}

#endif
