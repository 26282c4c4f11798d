// The level as one mesh sees it: the bare level, with the surfaces, areas and links of that mesh's patches in
// their slots. A slot that no patch has holds an area of plain floor, or a link that is barred.
#ifndef SKULK_NAV_EDITED_LEVEL_H
#define SKULK_NAV_EDITED_LEVEL_H

#include "nav/patch_list.h"

typedef struct edited_level {
    /// It borrows all that it points at. An array is the bare level's until a patch needs a slot in it.
    prepared_level level;
    const prepared_level *bare;
    bool owns_slots[SLOT_KINDS];

    uint32_t opening_count; ///< Of its patches that may make a path cheaper.
    uint32_t solid_count;   ///< Of its patches that have solids.
} edited_level;

/// One with no patches. NULL if memory runs out.
edited_level *edited_level_create(const prepared_level *bare);
/// Accepts NULL.
void edited_level_destroy(edited_level *edited);

/// Makes room for a patch's slots. False if memory runs out.
bool edited_level_reserve(edited_level *edited, const level_patch *patch);

// A change erases the patches that go, then writes those that come, and then settles. None of it can fail.

void edited_level_erase(edited_level *edited, const level_patch *patch);
void edited_level_write(edited_level *edited, const level_patch *patch);
/// Ends each array at the last slot that is taken, and indexes the links. It is needed only if some patch of
/// the change has slots.
void edited_level_settle(edited_level *edited, const patch_list *patches);

/// How many slots of a kind a level has.
uint32_t level_slot_count(const prepared_level *level, slot_kind kind);

#endif
