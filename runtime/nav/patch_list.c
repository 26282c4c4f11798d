#include "nav/patch_list.h"

static void release_all(const skulk_allocator *memory, patch_list *list) {
    for (uint32_t i = 0; i < list->count; i++) patch_release(memory, list->items[i]);
    list->count = 0;
}

void patch_list_free(const skulk_allocator *memory, patch_list *list) {
    release_all(memory, list);
    array_free(memory, list);
}

bool patch_list_copy(const skulk_allocator *memory, patch_list *to, const patch_list *from) {
    ASSERT(to != from);
    if (!array_reserve(memory, to, from->count)) return false;

    release_all(memory, to);
    for (uint32_t i = 0; i < from->count; i++) to->items[i] = patch_retain(from->items[i]);
    to->count = from->count;
    return true;
}

/// The index of the first patch whose id is at least `id`; or the count.
static uint32_t position_of(const patch_list *list, uint64_t id) {
    uint32_t low = 0;
    uint32_t high = list->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (list->items[middle]->plan.id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

level_patch *patch_list_find(const patch_list *list, uint64_t id) {
    uint32_t at = position_of(list, id);
    return at < list->count && list->items[at]->plan.id == id ? list->items[at] : NULL;
}

uint32_t patch_list_edit_count(const patch_list *list) { return position_of(list, FIRST_BLOCK_ID); }

void patch_list_put(const skulk_allocator *memory, patch_list *list, uint64_t id, level_patch *patch) {
    ASSERT(!patch || patch->plan.id == id);
    uint32_t at = position_of(list, id);
    level_patch *old = patch_list_find(list, id);

    if (patch && !old) {
        ASSERT(list->count < list->capacity);
        for (uint32_t i = list->count++; i > at; i--) list->items[i] = list->items[i - 1];
    } else if (old && !patch) {
        list->count--;
        for (uint32_t i = at; i < list->count; i++) list->items[i] = list->items[i + 1];
    }

    if (patch) list->items[at] = patch_retain(patch);
    patch_release(memory, old);
}

bool patch_lists_differ(const patch_list *held, const patch_list *wanted, uint64_t after,
                        patch_difference *out) {
    uint32_t i = position_of(held, after + 1);
    uint32_t k = position_of(wanted, after + 1);
    for (; i < held->count && k < wanted->count; i++, k++)
        if (held->items[i] != wanted->items[k] && !patches_are_alike(held->items[i], wanted->items[k])) break;

    level_patch *one = i < held->count ? held->items[i] : NULL;
    level_patch *other = k < wanted->count ? wanted->items[k] : NULL;
    if (one && (!other || one->plan.id <= other->plan.id)) {
        bool is_wanted = other && other->plan.id == one->plan.id;
        *out = (patch_difference){one->plan.id, one, is_wanted ? other : NULL};
        return true;
    }

    if (other) *out = (patch_difference){other->plan.id, NULL, other};
    return other != NULL;
}
