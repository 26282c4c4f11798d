#include "nav/slots.h"

#include "base/error.h"
#include "nav/edited_level.h"

/// How many slots there are after the bare level's, and what a message calls them.
static const struct {
    uint32_t most;
    const char *what;
} SLOT_LIMITS[SLOT_KINDS] = {
    [SURFACE_SLOTS] = {1 << 20, "floors that differ in height or slope"},
    [AREA_SLOTS] = {1 << 16, "areas"},
    [LINK_SLOTS] = {1 << 16, "links"},
};

/// Lists the slots that patches take, but for one patch: each run with its start for a key, and its length.
static bool list_taken(const skulk_allocator *memory, const patch_list *patches, slot_kind kind,
                       uint64_t left_out, sort_array *out) {
    uint32_t edit_count = patch_list_edit_count(patches);
    for (uint32_t i = 0; i < edit_count; i++) {
        const level_patch *patch = patches->items[i];
        sort_item run = {patch->plan.first_slots[kind], patch_slot_count(patch, kind)};
        if (run.index > 0 && patch->plan.id != left_out && !array_push(memory, out, run)) return false;
    }
    return sort_array_sort(memory, out);
}

/// Finds the first gap that is long enough. False if memory runs out.
static bool find_gap(const prepared_level *bare, const patch_list *patches, level_patch *patch,
                     slot_kind kind) {
    sort_array taken = {0};
    bool is_listed = list_taken(&bare->memory, patches, kind, patch->plan.id, &taken);

    uint32_t first = level_slot_count(bare, kind);
    for (uint32_t i = 0; i < taken.count && taken.items[i].key < first + patch_slot_count(patch, kind); i++)
        first = (uint32_t)taken.items[i].key + taken.items[i].index;
    patch->plan.first_slots[kind] = first;

    array_free(&bare->memory, &taken);
    return is_listed;
}

static bool is_in_range(const prepared_level *bare, const level_patch *patch, slot_kind kind) {
    uint64_t first = patch->plan.first_slots[kind];
    uint32_t count = patch_slot_count(patch, kind);
    uint64_t least = level_slot_count(bare, kind);
    return count == 0 ? first == 0 : first >= least && first + count <= least + SLOT_LIMITS[kind].most;
}

skulk_status slots_choose(const prepared_level *bare, const patch_list *patches, level_patch *patch,
                          skulk_error *error) {
    const level_patch *old = patch_list_find(patches, patch->plan.id);
    for (slot_kind kind = 0; kind < SLOT_KINDS; kind++) {
        uint32_t count = patch_slot_count(patch, kind);
        if (count == 0)
            patch->plan.first_slots[kind] = 0;
        else if (old && count <= patch_slot_count(old, kind))
            patch->plan.first_slots[kind] = old->plan.first_slots[kind];
        else if (!find_gap(bare, patches, patch, kind))
            return error_no_memory(error);

        if (!is_in_range(bare, patch, kind))
            return error_set(error, SKULK_LIMIT, "a world's edits may have %u %s in all",
                             (unsigned)SLOT_LIMITS[kind].most, SLOT_LIMITS[kind].what);
    }
    return SKULK_OK;
}

bool slots_are_in_range(const prepared_level *bare, const level_patch *patch) {
    for (slot_kind kind = 0; kind < SLOT_KINDS; kind++)
        if (!is_in_range(bare, patch, kind)) return false;
    return true;
}

skulk_status slots_check_apart(const prepared_level *bare, const patch_list *patches, skulk_error *error) {
    for (slot_kind kind = 0; kind < SLOT_KINDS; kind++) {
        sort_array taken = {0};
        bool is_listed = list_taken(&bare->memory, patches, kind, 0, &taken);
        bool are_apart = true;
        for (uint32_t i = 1; i < taken.count; i++)
            are_apart &= taken.items[i - 1].key + taken.items[i - 1].index <= taken.items[i].key;
        array_free(&bare->memory, &taken);

        if (!is_listed) return error_no_memory(error);
        if (!are_apart) return error_set(error, SKULK_BAD_DATA, "two edits share a slot");
    }
    return SKULK_OK;
}
