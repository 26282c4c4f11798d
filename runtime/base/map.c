// Open addressing with linear probing. Removal shifts cells back, so there are no tombstones.
#include "base/map.h"

#include "base/random.h"

enum { EMPTY_KEY = 0, FIRST_CAPACITY = 16, MOST_KEYS = INT32_MAX / 2 };

// A map is at most three quarters full, so every probe comes to an empty cell soon.
static size_t most_keys_in(uint32_t capacity) { return (size_t)capacity / 4 * 3; }

static uint32_t wrap(const map *map, uint32_t index) { return index & (map->capacity - 1); }

// The index at which the probe for `key` starts.
static uint32_t home_of(const map *map, uint64_t key) { return wrap(map, (uint32_t)random_mix(key)); }

// The cell that holds `key`, or the empty one where it belongs.
static map_cell *probe(const map *map, uint64_t key) {
    ASSERT(map->count < map->capacity);

    uint32_t index = home_of(map, key);
    while (map->cells[index].key != EMPTY_KEY && map->cells[index].key != key) index = wrap(map, index + 1);
    return &map->cells[index];
}

map_value *map_find(const map *map, uint64_t key) {
    if (map->count == 0) return NULL;

    map_cell *cell = probe(map, key);
    return cell->key != EMPTY_KEY ? &cell->value : NULL;
}

bool map_reserve(const skulk_allocator *memory, map *map, size_t count) {
    if (count <= most_keys_in(map->capacity)) return true;
    if (count > MOST_KEYS) return false;

    struct map grown = {.count = map->count, .capacity = FIRST_CAPACITY};
    while (count > most_keys_in(grown.capacity)) grown.capacity *= 2;
    grown.cells = memory_zeroed(memory, grown.capacity, sizeof *grown.cells);
    if (!grown.cells) return false;

    for (uint32_t i = 0; i < map->capacity; i++) {
        const map_cell *cell = &map->cells[i];
        if (cell->key != EMPTY_KEY) *probe(&grown, cell->key) = *cell;
    }

    memory_free(memory, map->cells);
    *map = grown;
    return true;
}

map_value *map_put(const skulk_allocator *memory, map *map, uint64_t key) {
    ASSERT(key != EMPTY_KEY);

    map_value *found = map_find(map, key);
    if (found) return found;
    if (!map_reserve(memory, map, (size_t)map->count + 1)) return NULL;

    map_cell *cell = probe(map, key);
    *cell = (map_cell){.key = key};
    map->count++;
    return &cell->value;
}

void map_remove(map *map, uint64_t key) {
    if (!map_find(map, key)) return;

    // Later cells move back into the hole, unless that would put them before their home.
    uint32_t hole = (uint32_t)(probe(map, key) - map->cells);
    for (uint32_t at = wrap(map, hole + 1); map->cells[at].key != EMPTY_KEY; at = wrap(map, at + 1)) {
        uint32_t steps_from_home = wrap(map, at - home_of(map, map->cells[at].key));
        uint32_t steps_from_hole = wrap(map, at - hole);
        if (steps_from_home < steps_from_hole) continue;

        map->cells[hole] = map->cells[at];
        hole = at;
    }

    map->cells[hole].key = EMPTY_KEY;
    map->count--;
}

void map_free(const skulk_allocator *memory, map *map) {
    memory_free(memory, map->cells);
    *map = (struct map){0};
}
