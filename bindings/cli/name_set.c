#include "cli/name_set.h"

#include <skulk/engine.h>

#include <string.h>

/// Where `name` is, or belongs.
static size_t locate(const name_set *set, const char *name) {
    size_t low = 0, high = set->names.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(set->names.items[middle], name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool name_set_holds(const name_set *set, const char *name) {
    size_t index = locate(set, name);
    return index < set->names.count && strcmp(set->names.items[index], name) == 0;
}

bool name_set_add(name_set *set, const char *name, size_t length) {
    char *copy = memory_copy_span(NULL, name, length);
    bool is_new = !copy || !name_set_holds(set, copy);
    if (!copy || !is_new || !array_reserve(NULL, &set->names, set->names.count + 1)) {
        set->failed |= is_new;
        memory_free(NULL, copy);
        return is_new;
    }
    size_t index = locate(set, copy);
    char **place = &set->names.items[index];
    memmove(place + 1, place, (set->names.count++ - index) * sizeof *place);
    *place = copy;
    return true;
}

const char *name_set_keep(name_set *set, const char *name) {
    if (!name_set_holds(set, name)) name_set_add(set, name, strlen(name));
    return name_set_holds(set, name) ? set->names.items[locate(set, name)] : "";
}

const char *name_set_suggest(const name_set *set, const char *name) {
    if (name_set_holds(set, name)) return NULL;
    return skulk_suggest(name, (const char *const *)set->names.items, set->names.count);
}

void name_set_free(name_set *set) {
    for (size_t i = 0; i < set->names.count; i++) memory_free(NULL, set->names.items[i]);
    memory_free(NULL, set->names.items);
    *set = (name_set){0};
}
