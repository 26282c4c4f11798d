// Keeps a sorted array of records, and searches it by halves.
#include "brain/side_table.h"

#include <string.h>

// The index of the first entry whose slot is at least `slot`; or the count.
static uint32_t position_of(const side_table *table, uint32_t slot) {
    uint32_t low = 0;
    uint32_t high = table->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (table->items[middle].slot < slot)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool has_at(const side_table *table, uint32_t index, uint32_t slot) {
    return index < table->count && table->items[index].slot == slot;
}

void *side_table_find(const side_table *table, uint32_t slot) {
    uint32_t index = position_of(table, slot);
    return has_at(table, index, slot) ? table->items[index].record : NULL;
}

void *side_table_obtain(const skulk_allocator *memory, side_table *table, uint32_t slot, size_t size) {
    uint32_t index = position_of(table, slot);
    if (has_at(table, index, slot)) return table->items[index].record;

    if (!array_reserve(memory, table, (size_t)table->count + 1)) return NULL;
    void *record = memory_zeroed(memory, 1, size);
    if (!record) return NULL;

    memmove(&table->items[index + 1], &table->items[index], (table->count - index) * sizeof(side_entry));
    table->items[index] = (side_entry){slot, record};
    table->count++;
    return record;
}

void side_table_remove(const skulk_allocator *memory, side_table *table, uint32_t slot) {
    uint32_t index = position_of(table, slot);
    if (!has_at(table, index, slot)) return;

    memory_free(memory, table->items[index].record);
    table->count--;
    memmove(&table->items[index], &table->items[index + 1], (table->count - index) * sizeof(side_entry));
}

void side_table_free(const skulk_allocator *memory, side_table *table) {
    for (uint32_t i = 0; i < table->count; i++) memory_free(memory, table->items[i].record);
    array_free(memory, table);
}
