// Stores and removes the values in a list of fields.
#include "brain/field_list.h"

#include "base/value.h"
#include "brain/core_fields.h"
#include "brain/internal.h"
#include "brain/values.h"

#include <string.h>

skulk_value field_list_get(const field_list *fields, uint32_t name) {
    const field *field = field_list_find(fields, name);
    return field ? field->value : skulk_nil();
}

// Sharing.

static bool is_shared(const field_list *fields) { return fields->count > 0 && fields->items[0].sharers > 0; }

bool field_list_share(brain *brain, field_list *fields, const field_list *other) {
    if (fields->count == 0 || fields->count != other->count || other->items[0].sharers == UINT16_MAX)
        return false;

    for (uint32_t i = 0; i < fields->count; i++) {
        const field *own = &fields->items[i];
        const field *theirs = &other->items[i];
        // The kinds that can be surely the same are never changed in place, and name nothing to keep alive.
        bool is_same_name = own->name == theirs->name && own->from_spawn && theirs->from_spawn;
        if (!is_same_name || !values_are_surely_same(&own->value, &theirs->value)) return false;
    }

    field_list_free(brain, fields);
    *fields = *other;
    fields->items[0].sharers++;
    return true;
}

// Replaces a shared list with a copy that has room for one more field. On failure it is still shared.
static skulk_status unshare(brain *brain, field_list *fields) {
    field_list copy = {0};
    if (!array_reserve(brain_pool(brain), &copy, (size_t)fields->count + 1))
        return error_no_memory(brain->error);
    ASSERT(copy.items);

    for (const field *shared = fields->items; shared < fields->items + fields->count; shared++) {
        field own = {.name = shared->name, .from_spawn = true};
        skulk_status status = values_keep(brain, &shared->value, "its value", &own.value);
        if (status != SKULK_OK) {
            field_list_free(brain, &copy);
            return status;
        }
        names_retain(&brain->names, own.name);
        copy.items[copy.count++] = own;
    }

    field_list_free(brain, fields);
    *fields = copy;
    return SKULK_OK;
}

// Removing.

void field_list_erase(brain *brain, field_list *fields, field *field) {
    size_t index = (size_t)(field - fields->items);
    ASSERT(index < fields->count && !is_shared(fields));

    names_release(&brain->names, field->name);
    values_release(brain, &field->value);
    fields->count--;
    memmove(field, field + 1, (fields->count - index) * sizeof *field);
}

void field_list_forget(brain *brain, field_list *fields, uint32_t name) {
    field *field = field_list_find(fields, name);
    if (field) field_list_erase(brain, fields, field);
}

void field_list_free(brain *brain, field_list *fields) {
    if (is_shared(fields)) {
        fields->items[0].sharers--;
        *fields = (field_list){0};
        return;
    }

    while (fields->count > 0) field_list_erase(brain, fields, &fields->items[fields->count - 1]);
    array_free(brain_pool(brain), fields);
}

// Storing.

// Adds a field whose value is nil. NULL if memory runs out.
static field *append_field(brain *brain, field_list *fields, uint32_t name, bool from_spawn) {
    if (!array_push(brain_pool(brain), fields,
                    (field){.name = name, .from_spawn = from_spawn, .value = skulk_nil()}))
        return NULL;

    names_retain(&brain->names, name);
    return &fields->items[fields->count - 1];
}

skulk_status field_list_put(brain *brain, field_list *fields, uint32_t name, bool from_spawn,
                            const skulk_value *value, skulk_value *old) {
    if (is_shared(fields)) TRY(unshare(brain, fields));
    field *field = field_list_find_in_layer(fields, name, from_spawn);
    if (!field && fields->count >= MOST_FIELDS)
        return error_set(brain->error, SKULK_LIMIT,
                         "no room for \"%s\": an agent has at most %d fields; use a table",
                         name_text(brain, name), MOST_FIELDS);

    skulk_value copy;
    skulk_status status = values_keep(brain, value, "its value", &copy);
    if (status != SKULK_OK)
        return error_set(brain->error, status, "the field \"%s\": %s", name_text(brain, name),
                         brain->error->message);

    if (!field) field = append_field(brain, fields, name, from_spawn);
    if (!field) {
        values_release(brain, &copy);
        return error_no_memory(brain->error);
    }

    *old = field->value;
    field->value = copy;
    return SKULK_OK;
}

// As field_list_put, but frees the old value.
static skulk_status replace(brain *brain, field_list *fields, uint32_t name, bool from_spawn,
                            const skulk_value *value) {
    skulk_value old;
    TRY(field_list_put(brain, fields, name, from_spawn, value, &old));
    values_release(brain, &old);
    return SKULK_OK;
}

static skulk_status add_entry(brain *brain, field_list *fields, const skulk_entry *entry) {
    const skulk_value *key = &entry->key;
    if (key->kind != SKULK_STRING || !key->as.string.text)
        return error_set(brain->error, SKULK_INVALID, "a field's name is %s; expected a string",
                         value_kind_name(key->kind));
    if (entry->value.kind == SKULK_NIL) return SKULK_OK;

    // A string of the host's need not end in a zero. The copy has room for one byte too many, so that
    // names_hold still refuses a name that is too long.
    char text[NAME_MOST_BYTES + 2] = "";
    size_t length = key->as.string.length;
    memcpy(text, key->as.string.text, length < sizeof text ? length : sizeof text - 1);

    uint32_t name;
    TRY(names_hold(&brain->names, text, "a field's name", &name, brain->error));
    skulk_status status = core_fields_check(brain, name, &entry->value);
    if (status == SKULK_OK) status = replace(brain, fields, name, true, &entry->value);
    names_release(&brain->names, name);
    return status;
}

skulk_status field_list_fill(brain *brain, field_list *fields, const skulk_entry *entries, size_t count) {
    if (count > 0 && !entries) return error_set(brain->error, SKULK_INVALID, "a list of fields is NULL");

    for (size_t i = 0; i < count; i++) TRY(add_entry(brain, fields, &entries[i]));
    return SKULK_OK;
}

void field_list_record(brain *brain, field_list *fields, uint32_t name, skulk_value value) {
    ASSERT(name_is_read_only(name));

    bool is_stored = false;
    if (value.kind != SKULK_NIL) is_stored = replace(brain, fields, name, false, &value) == SKULK_OK;
    if (!is_stored) field_list_forget(brain, fields, name);
}
