// A list of names with a hash table, whose size is a power of two, and which is never more than half full.
#include "level/added_names.h"

#include "base/bytes.h"

enum { LEAST_SLOTS = 16 };

/// The slot that holds `name`, or else the empty one where it would go. Probing is linear.
static uint32_t find_slot(const added_names *names, const char *name) {
    const uint32_t *slots = names->slots.items;
    uint32_t mask = names->slots.count - 1;

    uint32_t slot = (uint32_t)hash_bytes(name, strlen(name)) & mask;
    while (slots[slot] != NONE && strcmp(names->texts.items[slots[slot]], name) != 0)
        slot = (slot + 1) & mask;
    return slot;
}

static void index_all(added_names *names) {
    for (uint32_t slot = 0; slot < names->slots.count; slot++) names->slots.items[slot] = NONE;
    for (uint32_t i = 0; i < names->texts.count; i++)
        names->slots.items[find_slot(names, names->texts.items[i])] = i;
}

uint32_t added_names_find(const added_names *names, const char *name) {
    return names->texts.count > 0 ? names->slots.items[find_slot(names, name)] : NONE;
}

bool added_names_push(const skulk_allocator *memory, added_names *names, const char *name) {
    ASSERT(added_names_find(names, name) == NONE);
    if (2 * names->texts.count >= names->slots.count) {
        uint32_t size = names->slots.count > 0 ? 2 * names->slots.count : LEAST_SLOTS;
        if (!array_reserve(memory, &names->slots, size)) return false;
        names->slots.count = size;
        index_all(names);
    }

    if (!array_reserve(memory, &names->texts, (size_t)names->texts.count + 1)) return false;
    char *copy = memory_copy_text(memory, name);
    if (!copy) return false;

    names->slots.items[find_slot(names, name)] = names->texts.count;
    names->texts.items[names->texts.count++] = copy;
    return true;
}

void added_names_truncate(const skulk_allocator *memory, added_names *names, uint32_t count) {
    if (count >= names->texts.count) return;

    while (names->texts.count > count) memory_free(memory, names->texts.items[--names->texts.count]);
    index_all(names);
}

void added_names_free(const skulk_allocator *memory, added_names *names) {
    added_names_truncate(memory, names, 0);
    array_free(memory, &names->texts);
    array_free(memory, &names->slots);
}
