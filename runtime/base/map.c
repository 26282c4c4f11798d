#include "base/map.h"

#include "base/random.h"

static uint32_t home(const map *table, uint64_t key) {
    return (uint32_t)random_mix(key) & (table->capacity - 1);
}

// The cell that holds `key`, or the empty one where it belongs.
static map_cell *probe(const map *table, uint64_t key) {
    uint32_t at = home(table, key);
    while (table->cells[at].key != 0 && table->cells[at].key != key) at = (at + 1) & (table->capacity - 1);
    return &table->cells[at];
}

map_value *map_find(const map *table, uint64_t key) {
    if (table->count == 0) return NULL;
    map_cell *cell = probe(table, key);
    return cell->key != 0 ? &cell->value : NULL;
}

bool map_reserve(const skulk_allocator *memory, map *table, size_t count) {
    if (count <= (size_t)table->capacity / 4 * 3) return true;
    if (count > INT32_MAX / 2) return false;
    map grown = {.count = table->count, .capacity = 16};
    while (count > (size_t)grown.capacity / 4 * 3) grown.capacity *= 2;
    grown.cells = memory_zeroed(memory, grown.capacity, sizeof *grown.cells);
    if (!grown.cells) return false;
    for (uint32_t i = 0; i < table->capacity; i++)
        if (table->cells[i].key != 0) *probe(&grown, table->cells[i].key) = table->cells[i];
    memory_free(memory, table->cells);
    *table = grown;
    return true;
}

map_value *map_put(const skulk_allocator *memory, map *table, uint64_t key) {
    map_value *found = map_find(table, key);
    if (found) return found;
    if (!map_reserve(memory, table, (size_t)table->count + 1)) return NULL;
    map_cell *cell = probe(table, key);
    *cell = (map_cell){.key = key};
    table->count++;
    return &cell->value;
}

void map_remove(map *table, uint64_t key) {
    if (!map_find(table, key)) return;
    uint32_t mask = table->capacity - 1, hole = (uint32_t)(probe(table, key) - table->cells);
    // Later cells move back into the hole, unless that would put them before their home.
    for (uint32_t at = (hole + 1) & mask; table->cells[at].key != 0; at = (at + 1) & mask) {
        if (((at - home(table, table->cells[at].key)) & mask) < ((at - hole) & mask)) continue;
        table->cells[hole] = table->cells[at];
        hole = at;
    }
    table->cells[hole].key = 0;
    table->count--;
}

void map_free(const skulk_allocator *memory, map *table) {
    memory_free(memory, table->cells);
    *table = (map){0};
}
