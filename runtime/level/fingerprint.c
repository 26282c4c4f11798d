// The hash by which a save knows its own level. Released saves hold it, so neither what goes into it nor the
// order may ever change.
#include "base/random.h"
#include "base/sort.h"
#include "level/baked_format.h"

#include <string.h>

static void mix_bits(uint64_t *hash, uint64_t bits) { *hash = random_mix(*hash ^ bits) + 1; }

static void mix_number(uint64_t *hash, double number) { mix_bits(hash, sort_key(number)); }

/// `text` may be NULL.
static void mix_text(uint64_t *hash, const char *text) {
    mix_bits(hash, text ? hash_bytes(text, strlen(text)) : 0);
}

static void mix_point(uint64_t *hash, vec3 point) {
    mix_number(hash, point.x);
    mix_number(hash, point.y);
    mix_number(hash, point.z);
}

static void mix_shape(uint64_t *hash, const level_shape *shape) {
    mix_bits(hash, baked_shape_kind(shape->kind));
    mix_bits(hash, shape->count);
    mix_number(hash, shape->cost);
    mix_text(hash, shape->name);
}

static void mix_grid(uint64_t *hash, const level_grid *grid) {
    mix_point(hash, grid->origin);
    mix_number(hash, grid->cell_width);
    mix_number(hash, grid->cell_depth);
    mix_number(hash, grid->width);
    mix_bits(hash, hash_bytes(grid->cells, level_grid_cell_count(grid)));
}

static void mix_link(uint64_t *hash, const level_link *link) {
    mix_point(hash, link->from);
    mix_point(hash, link->to);
    mix_text(hash, link->name);
    mix_text(hash, link->action);
    mix_number(hash, link->cost);
    mix_bits(hash, link->both_ways);
}

uint64_t level_fingerprint(const skulk_level *level) {
    uint64_t hash = baked_up(level->up);
    mix_number(&hash, level->max_climb);

    for (uint32_t i = 0; i < level->points.count; i++) mix_point(&hash, level->points.items[i]);
    for (uint32_t i = 0; i < level->shapes.count; i++) mix_shape(&hash, &level->shapes.items[i]);
    for (uint32_t i = 0; i < level->grids.count; i++) mix_grid(&hash, &level->grids.items[i]);
    for (uint32_t i = 0; i < level->links.count; i++) mix_link(&hash, &level->links.items[i]);
    return hash;
}
