// Short lists of interned names: the tags that a condition or a sense looks for, and the noises that a sense
// hears.
#ifndef SKULK_BRAIN_NAME_LISTS_H
#define SKULK_BRAIN_NAME_LISTS_H

#include "base/names.h"

enum { MOST_LISTED_NAMES = 64 };

/// Checks the size of a list of the host's, and that no text in it is NULL. `what` names the list.
skulk_status name_list_check(const char *const *texts, size_t count, const char *what, skulk_error *error);

/// Fills an empty list with each of `texts`, once. It must be released even after a failure.
skulk_status name_list_hold(name_table *names, const char *const *texts, size_t count, const char *what,
                            index_array *list, skulk_error *error);

void name_list_release(name_table *names, index_array *list);

#endif
