// Lists of patches. As with obstacles, a list is a snapshot of a level's edits that costs a pointer for each.
#ifndef SKULK_NAV_PATCH_LIST_H
#define SKULK_NAV_PATCH_LIST_H

#include "mesh/patch.h"

/// By rising id, so the edits come first and then the blocks of cells. A list is one user of each of its
/// patches. A zeroed one is empty.
typedef ARRAY(level_patch *) patch_list;

void patch_list_free(const skulk_allocator *memory, patch_list *list);
/// Makes `to` hold what `from` does. False, with `to` as it was, if memory runs out.
bool patch_list_copy(const skulk_allocator *memory, patch_list *to, const patch_list *from);

/// NULL if the list has no such id.
level_patch *patch_list_find(const patch_list *list, uint64_t id);

/// How many of its patches are edits.
uint32_t patch_list_edit_count(const patch_list *list);

/// Makes `patch` the list's patch `id`, or takes that out if `patch` is NULL. To add an id, the caller has
/// reserved the room.
void patch_list_put(const skulk_allocator *memory, patch_list *list, uint64_t id, level_patch *patch);

typedef struct patch_difference {
    uint64_t id;
    level_patch *held, *wanted; ///< Either is NULL if its list lacks the id.
} patch_difference;

/// Finds the least id above `after` for which two lists are not alike. False if there is none.
bool patch_lists_differ(const patch_list *held, const patch_list *wanted, uint64_t after,
                        patch_difference *out);

#endif
