// A digest of a level, by which a save knows its own. Saves hold it, so it must never change.
#include "base/random.h"
#include "base/sort.h"
#include "level/level.h"

#include <string.h>

static uint64_t with_bits(uint64_t hash, uint64_t bits) { return random_mix(hash ^ bits) + 1; }
static uint64_t with_number(uint64_t hash, double number) { return with_bits(hash, sort_key(number)); }
static uint64_t with_text(uint64_t hash, const char *text) {
    return with_bits(hash, text ? hash_bytes(text, strlen(text)) : 0);
}
static uint64_t with_point(uint64_t hash, vec3 a) {
    return with_number(with_number(with_number(hash, a.x), a.y), a.z);
}

uint64_t level_fingerprint(const skulk_level *level) {
    uint64_t hash = with_number(level->up, level->max_climb);
    for (uint32_t i = 0; i < level->points.count; i++) hash = with_point(hash, level->points.items[i]);
    for (uint32_t i = 0; i < level->shapes.count; i++) {
        const level_shape *shape = &level->shapes.items[i];
        hash = with_bits(with_bits(hash, shape->kind), shape->count);
        hash = with_text(with_number(hash, shape->cost), shape->name);
    }
    for (uint32_t i = 0; i < level->grids.count; i++) {
        const level_grid *grid = &level->grids.items[i];
        hash = with_point(with_point(hash, grid->origin),
                          (vec3){grid->cell_width, grid->cell_depth, grid->width});
        hash = with_bits(hash, hash_bytes(grid->cells, (size_t)grid->width * grid->depth));
    }
    for (uint32_t i = 0; i < level->links.count; i++) {
        const level_link *link = &level->links.items[i];
        hash = with_text(with_text(with_point(with_point(hash, link->from), link->to), link->name),
                         link->action);
        hash = with_bits(with_number(hash, link->cost), link->both_ways);
    }
    return hash;
}
