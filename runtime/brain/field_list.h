// A list of named values: an agent's fields, or a behaviour's params.
//
// A name can be in a list twice, once in each of two layers. The agent's own value hides the one that was
// given at its spawn.
//
// Agents that were spawned alike share one list. The first to store a value in it gets a copy of its own.
#ifndef SKULK_BRAIN_FIELD_LIST_H
#define SKULK_BRAIN_FIELD_LIST_H

#include "base/array.h"
#include "brain/types.h"

enum { MOST_FIELDS = 1024 };

/// It holds its name, and owns its value.
typedef struct field {
    uint32_t name;
    bool from_spawn;
    uint16_t sharers; ///< In a list's first field: how many more agents than one hold the list.
    skulk_value value;
} field;

/// Its memory comes from the scheduler's pool.
typedef ARRAY(field) field_list;

/// The field that a read finds, or NULL.
static inline field *field_list_find(const field_list *fields, uint32_t name) {
    field *found = NULL;
    for (uint32_t i = 0; i < fields->count; i++) {
        if (fields->items[i].name != name) continue;

        found = &fields->items[i];
        if (!found->from_spawn) break;
    }
    return found;
}

/// The field in one layer, or NULL.
static inline field *field_list_find_in_layer(const field_list *fields, uint32_t name, bool from_spawn) {
    for (uint32_t i = 0; i < fields->count; i++) {
        field *field = &fields->items[i];
        if (field->name == name && field->from_spawn == from_spawn) return field;
    }
    return NULL;
}

/// The value that a read finds, or nil. The list goes on owning it.
skulk_value field_list_get(const field_list *fields, uint32_t name);

/// Puts a copy of `value` in one layer, and hands the value that was there, or nil, to the caller in `old`.
/// Even a nil gets a field, so that putting the old value back cannot fail.
skulk_status field_list_put(brain *brain, field_list *fields, uint32_t name, bool from_spawn,
                            const skulk_value *value, skulk_value *old);

/// Checks the host's entries and adds them to the spawn's layer. After a failure, some may have been added.
skulk_status field_list_fill(brain *brain, field_list *fields, const skulk_entry *entries, size_t count);

/// Stores one of the values that the core records, such as `cause`. If memory runs out, it reads as nil.
void field_list_record(brain *brain, field_list *fields, uint32_t name, skulk_value value);

/// Removes one of the list's fields. The others keep their order.
void field_list_erase(brain *brain, field_list *fields, field *field);

/// Removes the field that a read would find, if there is one.
void field_list_forget(brain *brain, field_list *fields, uint32_t name);

/// If two lists hold the same plain values, all from their spawns, frees `fields` and has it share `other`.
/// Returns whether it did.
bool field_list_share(brain *brain, field_list *fields, const field_list *other);

void field_list_free(brain *brain, field_list *fields);

#endif
