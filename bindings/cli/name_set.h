// Sets of names.
#ifndef SKULK_CLI_NAME_SET_H
#define SKULK_CLI_NAME_SET_H

#include "base/array.h"

/// Sorted, and each name once. It owns copies. A zeroed one is empty.
typedef struct name_set {
    ARRAY(char *) names;
    bool failed;
} name_set;

/// False if the name was there already.
bool name_set_add(name_set *set, const char *name, size_t length);
/// Adds it if need be, and gives the set's own copy; "" if memory ran out.
const char *name_set_keep(name_set *set, const char *name);
bool name_set_holds(const name_set *set, const char *name);
/// The member that `name` is likely a misspelling of; NULL if there is none, or `name` is a member.
const char *name_set_suggest(const name_set *set, const char *name);
void name_set_free(name_set *set);

#endif
