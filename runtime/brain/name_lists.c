// Holds and releases lists of names.
#include "brain/name_lists.h"

#include "base/error.h"

skulk_status name_list_check(const char *const *texts, size_t count, const char *what, skulk_error *error) {
    if (count > MOST_LISTED_NAMES)
        return error_set(error, SKULK_LIMIT, "%s has %zu names; expected at most %d", what, count,
                         MOST_LISTED_NAMES);

    for (size_t i = 0; i < count; i++)
        if (!texts || !texts[i]) return error_set(error, SKULK_INVALID, "%s is or holds NULL", what);
    return SKULK_OK;
}

skulk_status name_list_hold(name_table *names, const char *const *texts, size_t count, const char *what,
                            index_array *list, skulk_error *error) {
    ASSERT(list->count == 0);
    TRY(name_list_check(texts, count, what, error));
    if (!array_reserve(names->memory, list, count)) return error_no_memory(error);

    for (size_t i = 0; i < count; i++) {
        uint32_t name;
        TRY(names_hold(names, texts[i], "a name in a list", &name, error));
        if (index_array_has(list, name))
            names_release(names, name);
        else
            list->items[list->count++] = name;
    }
    return SKULK_OK;
}

void name_list_release(name_table *names, index_array *list) {
    for (uint32_t i = 0; i < list->count; i++) names_release(names, list->items[i]);
    array_free(names->memory, list);
}
