// The lifetime of a prepared level, and its table of names.
#include "level/prepared.h"

#include "base/bytes.h"

#include <string.h>

void prepared_level_release(prepared_level *prepared) {
    if (!prepared) return;
    ASSERT(prepared->users > 0);
    if (--prepared->users > 0) return;

    skulk_allocator memory = prepared->memory; // A copy, since the level itself is freed with it.
    for (uint32_t i = 0; i < prepared->names.count; i++) memory_free(&memory, prepared->names.items[i]);
    for (uint32_t i = 0; i < prepared->links.count; i++)
        memory_free(&memory, prepared->links.items[i].action);

    array_free(&memory, &prepared->segments);
    array_free(&memory, &prepared->shapes);
    array_free(&memory, &prepared->surfaces);
    array_free(&memory, &prepared->areas);
    array_free(&memory, &prepared->links);
    array_free(&memory, &prepared->link_ends);
    array_free(&memory, &prepared->names);
    array_free(&memory, &prepared->name_slots);
    array_free(&memory, &prepared->solids);
    box_tree_free(&memory, &prepared->solid_tree);
    array_free(&memory, &prepared->collisions);
    memory_free(&memory, prepared);
}

bool prepared_reserve_names(prepared_level *prepared, uint32_t most) {
    ASSERT(prepared->name_slots.count == 0);

    // The table's size is a power of two, and it is never more than half full.
    uint32_t size = 2;
    while (size < 2 * most) size *= 2;
    return fill_to(&prepared->memory, &prepared->name_slots, size, NONE);
}

/// The slot that holds `name`, or else the empty one where it would go. Probing is linear.
static uint32_t find_slot(const prepared_level *prepared, const char *name) {
    const uint32_t *slots = prepared->name_slots.items;
    uint32_t mask = prepared->name_slots.count - 1;

    uint32_t slot = (uint32_t)hash_bytes(name, strlen(name)) & mask;
    while (slots[slot] != NONE && strcmp(prepared->names.items[slots[slot]], name) != 0)
        slot = (slot + 1) & mask;
    return slot;
}

uint32_t prepared_find_name(const prepared_level *prepared, const char *name) {
    if (!name) return NONE;
    uint32_t own = prepared->name_slots.items[find_slot(prepared, name)];
    if (own != NONE || !prepared->added_names) return own;

    uint32_t added = added_names_find(prepared->added_names, name);
    return added == NONE ? NONE : prepared->names.count + added;
}

bool prepared_add_name(prepared_level *prepared, const char *name, uint32_t *id) {
    *id = prepared_find_name(prepared, name);
    if (!name || *id != NONE) return true;

    ASSERT(2 * prepared->names.count < prepared->name_slots.count);
    if (!array_reserve(&prepared->memory, &prepared->names, prepared->names.count + 1)) return false;
    char *copy = memory_copy_text(&prepared->memory, name);
    if (!copy) return false;

    *id = prepared->names.count++;
    prepared->names.items[*id] = copy;
    prepared->name_slots.items[find_slot(prepared, name)] = *id;
    return true;
}
