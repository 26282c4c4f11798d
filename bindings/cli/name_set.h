// Sorted sets of names.
#ifndef SKULK_CLI_NAME_SET_H
#define SKULK_CLI_NAME_SET_H

#include "base/array.h"

/// It owns a copy of each name. A zeroed one is empty.
typedef struct name_set {
    ARRAY(char *) names; ///< In the order of strcmp, and each name once.
    bool failed;         ///< Memory ran out, so a name is missing.
} name_set;

/// False if the name was there already.
bool name_set_add(name_set *set, const char *name);
/// The same for the first `length` bytes of `name`.
bool name_set_add_span(name_set *set, const char *name, size_t length);
/// Adds the name if need be, and gives the set's own copy; "" if memory ran out.
const char *name_set_intern(name_set *set, const char *name);
/// Whether `name` is a member.
bool name_set_contains(const name_set *set, const char *name);
/// The member that `name` is likely a misspelling of; NULL if there is none, or `name` is a member.
const char *name_set_suggest(const name_set *set, const char *name);
/// Frees the names, and leaves the set empty.
void name_set_free(name_set *set);

#endif
