#include "nav/edited_level.h"

#include "level/link_index.h"

edited_level *edited_level_create(const prepared_level *bare) {
    edited_level *edited = memory_take(&bare->memory, 1, sizeof *edited);
    if (edited) *edited = (edited_level){.level = *bare, .bare = bare};
    return edited;
}

void edited_level_destroy(edited_level *edited) {
    if (!edited) return;

    const skulk_allocator *memory = &edited->bare->memory;
    if (edited->owns_slots[SURFACE_SLOTS]) array_free(memory, &edited->level.surfaces);
    if (edited->owns_slots[AREA_SLOTS]) array_free(memory, &edited->level.areas);
    if (edited->owns_slots[LINK_SLOTS]) {
        array_free(memory, &edited->level.links);
        array_free(memory, &edited->level.link_ends);
    }
    memory_free(memory, edited);
}

uint32_t level_slot_count(const prepared_level *level, slot_kind kind) {
    if (kind == SURFACE_SLOTS) return level->surfaces.count;
    return kind == AREA_SLOTS ? level->areas.count : level->links.count;
}

/// The slots that a patch takes here. Those who fly know no areas.
static range slots_of(const edited_level *edited, const level_patch *patch, slot_kind kind) {
    bool is_left_out = kind == AREA_SLOTS && edited->level.pits_are_floor;
    uint32_t count = is_left_out ? 0 : patch_slot_count(patch, kind);
    return (range){count > 0 ? patch->plan.first_slots[kind] : 0, count};
}

/// Makes a copy of an array's `count` items. NULL if memory runs out.
static void *copy_items(const skulk_allocator *memory, const void *items, uint32_t count, size_t item_size) {
    void *copy = memory_take(memory, count, item_size);
    if (copy && count > 0) memcpy(copy, items, count * item_size);
    return copy;
}

#define COPY_ITEMS(memory, array) copy_items(memory, (array)->items, (array)->count, sizeof *(array)->items)
#define TAKE_OVER(array, copy) ((array)->items = (copy), (array)->capacity = (array)->count)

static bool take_own_copy(edited_level *edited, slot_kind kind) {
    const skulk_allocator *memory = &edited->bare->memory;
    prepared_level *level = &edited->level;

    if (kind == SURFACE_SLOTS) {
        surface *surfaces = COPY_ITEMS(memory, &level->surfaces);
        if (!surfaces) return false;
        TAKE_OVER(&level->surfaces, surfaces);
    } else if (kind == AREA_SLOTS) {
        prepared_area *areas = COPY_ITEMS(memory, &level->areas);
        if (!areas) return false;
        TAKE_OVER(&level->areas, areas);
    } else {
        prepared_link *links = COPY_ITEMS(memory, &level->links);
        indexed_link_end *ends = links ? COPY_ITEMS(memory, &level->link_ends) : NULL;
        if (!ends) {
            memory_free(memory, links);
            return false;
        }
        TAKE_OVER(&level->links, links);
        TAKE_OVER(&level->link_ends, ends);
    }

    edited->owns_slots[kind] = true;
    return true;
}

bool edited_level_reserve(edited_level *edited, const level_patch *patch) {
    const skulk_allocator *memory = &edited->bare->memory;
    prepared_level *level = &edited->level;

    size_t ends[SLOT_KINDS];
    for (slot_kind kind = 0; kind < SLOT_KINDS; kind++) {
        range slots = slots_of(edited, patch, kind);
        ends[kind] = (size_t)slots.first + slots.count;
        if (slots.count > 0 && !edited->owns_slots[kind] && !take_own_copy(edited, kind)) return false;
    }

    return array_reserve(memory, &level->surfaces, ends[SURFACE_SLOTS]) &&
           array_reserve(memory, &level->areas, ends[AREA_SLOTS]) &&
           array_reserve(memory, &level->links, ends[LINK_SLOTS]) &&
           array_reserve(memory, &level->link_ends, 2 * ends[LINK_SLOTS]);
}

static void clear_slot(prepared_level *level, slot_kind kind, uint32_t slot) {
    vec3 nowhere = level->bounds.low;
    if (kind == SURFACE_SLOTS) level->surfaces.items[slot] = (surface){.height = 0};
    if (kind == AREA_SLOTS) level->areas.items[slot] = (prepared_area){.name = NONE, .cost = 1};
    if (kind == LINK_SLOTS)
        level->links.items[slot] = (prepared_link){
            .name = NONE, .from = nowhere, .to = nowhere, .cost = INFINITY, .is_vacant = true};
}

static void set_slot_count(prepared_level *level, slot_kind kind, uint32_t count) {
    for (uint32_t slot = level_slot_count(level, kind); slot < count; slot++) clear_slot(level, kind, slot);

    if (kind == SURFACE_SLOTS) level->surfaces.count = count;
    if (kind == AREA_SLOTS) level->areas.count = count;
    if (kind == LINK_SLOTS) level->links.count = count;
}

static bool may_open(const edited_level *edited, const level_patch *patch) {
    return edited->level.pits_are_floor ? patch->may_open_air : patch->may_open;
}

void edited_level_erase(edited_level *edited, const level_patch *patch) {
    edited->opening_count -= may_open(edited, patch);
    edited->solid_count -= patch_has_solids(patch);

    for (slot_kind kind = 0; kind < SLOT_KINDS; kind++) {
        range slots = slots_of(edited, patch, kind);
        for (uint32_t i = 0; i < slots.count; i++) clear_slot(&edited->level, kind, slots.first + i);
    }
}

void edited_level_write(edited_level *edited, const level_patch *patch) {
    prepared_level *level = &edited->level;
    const prepared_level *contents = patch->contents;
    edited->opening_count += may_open(edited, patch);
    edited->solid_count += patch_has_solids(patch);

    for (slot_kind kind = 0; kind < SLOT_KINDS; kind++) {
        range slots = slots_of(edited, patch, kind);
        if (slots.first + slots.count > level_slot_count(level, kind))
            set_slot_count(level, kind, slots.first + slots.count);

        for (uint32_t i = 0, slot = slots.first; i < slots.count; i++, slot++) {
            if (kind == SURFACE_SLOTS) level->surfaces.items[slot] = contents->surfaces.items[i];
            if (kind == AREA_SLOTS)
                level->areas.items[slot] = contents->areas.items[PLAIN_FLOOR_AREA + 1 + i];
            if (kind == LINK_SLOTS) level->links.items[slot] = contents->links.items[i];
        }
    }
}

void edited_level_settle(edited_level *edited, const patch_list *patches) {
    uint32_t edit_count = patch_list_edit_count(patches);
    for (slot_kind kind = 0; kind < SLOT_KINDS; kind++) {
        uint32_t count = level_slot_count(edited->bare, kind);
        for (uint32_t i = 0; edited->owns_slots[kind] && i < edit_count; i++) {
            range slots = slots_of(edited, patches->items[i], kind);
            if (slots.first + slots.count > count) count = slots.first + slots.count;
        }
        set_slot_count(&edited->level, kind, count);
    }

    if (edited->owns_slots[LINK_SLOTS]) link_index_fill(&edited->level);
}
