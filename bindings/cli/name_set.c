// A set of names as a sorted array.
#include "cli/name_set.h"

#include <skulk/engine.h>

#include <string.h>

/// The index at which `name` is, or belongs.
static size_t lower_bound(const name_set *set, const char *name) {
    size_t low = 0;
    size_t high = set->names.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(set->names.items[middle], name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/// The set's own copy of `name`, or NULL.
static const char *find(const name_set *set, const char *name) {
    size_t index = lower_bound(set, name);
    if (index == set->names.count || strcmp(set->names.items[index], name) != 0) return NULL;
    return set->names.items[index];
}

bool name_set_contains(const name_set *set, const char *name) { return find(set, name) != NULL; }

bool name_set_add_span(name_set *set, const char *name, size_t length) {
    char *copy = memory_copy_span(NULL, name, length);
    if (copy && name_set_contains(set, copy)) {
        memory_free(NULL, copy);
        return false;
    }

    size_t count = set->names.count;
    if (!copy || !array_reserve(NULL, &set->names, count + 1)) {
        memory_free(NULL, copy);
        set->failed = true;
        return true;
    }

    size_t index = lower_bound(set, copy);
    char **place = &set->names.items[index];
    memmove(place + 1, place, (count - index) * sizeof *place);
    *place = copy;
    set->names.count++;
    return true;
}

bool name_set_add(name_set *set, const char *name) {
    if (name_set_contains(set, name)) return false;
    return name_set_add_span(set, name, strlen(name));
}

const char *name_set_intern(name_set *set, const char *name) {
    name_set_add(set, name);
    const char *copy = find(set, name);
    return copy ? copy : "";
}

const char *name_set_suggest(const name_set *set, const char *name) {
    if (name_set_contains(set, name)) return NULL;
    return skulk_suggest(name, (const char *const *)set->names.items, set->names.count);
}

void name_set_free(name_set *set) {
    for (size_t i = 0; i < set->names.count; i++) memory_free(NULL, set->names.items[i]);
    memory_free(NULL, set->names.items);
    *set = (name_set){0};
}
