// The hash by which a save knows its own level. Released saves hold it, so neither what goes into it nor the
// order may ever change.
#include "base/error.h"
#include "base/random.h"
#include "base/sort.h"
#include "level/baked_format.h"

#include <string.h>

/// Takes words, and either mixes them into its hash or keeps them for later.
typedef struct hasher {
    uint64_t hash;
    hash_words *kept; ///< NULL to mix them.
    const skulk_allocator *memory;
    bool failed;
} hasher;

static void mix_bits(hasher *hasher, uint64_t bits) {
    if (hasher->kept)
        hasher->failed |= !array_push(hasher->memory, hasher->kept, bits);
    else
        hasher->hash = random_mix(hasher->hash ^ bits) + 1;
}

static void mix_number(hasher *hasher, double number) { mix_bits(hasher, sort_key(number)); }

/// `text` may be NULL.
static void mix_text(hasher *hasher, const char *text) {
    mix_bits(hasher, text ? hash_bytes(text, strlen(text)) : 0);
}

static void mix_point(hasher *hasher, vec3 point) {
    mix_number(hasher, point.x);
    mix_number(hasher, point.y);
    mix_number(hasher, point.z);
}

static void mix_words(hasher *hasher, const hash_words *words) {
    for (uint32_t i = 0; i < words->count; i++) mix_bits(hasher, words->items[i]);
}

// Each of these four takes one kind of thing, from number `first` on.

static void mix_points(hasher *hasher, const skulk_level *level, uint32_t first) {
    for (uint32_t i = first; i < level->points.count; i++) mix_point(hasher, level->points.items[i]);
}

static void mix_shapes(hasher *hasher, const skulk_level *level, uint32_t first) {
    for (uint32_t i = first; i < level->shapes.count; i++) {
        const level_shape *shape = &level->shapes.items[i];
        mix_bits(hasher, baked_shape_kind(shape->kind));
        mix_bits(hasher, shape->count);
        mix_number(hasher, shape->cost);
        mix_text(hasher, shape->name);
    }
}

static void mix_grids(hasher *hasher, const skulk_level *level, uint32_t first) {
    for (uint32_t i = first; i < level->grids.count; i++) {
        const level_grid *grid = &level->grids.items[i];
        mix_point(hasher, grid->origin);
        mix_number(hasher, grid->cell_width);
        mix_number(hasher, grid->cell_depth);
        mix_number(hasher, grid->width);
        mix_bits(hasher, hash_bytes(grid->cells, level_grid_cell_count(grid)));
    }
}

static void mix_links(hasher *hasher, const skulk_level *level, uint32_t first) {
    for (uint32_t i = first; i < level->links.count; i++) {
        const level_link *link = &level->links.items[i];
        mix_point(hasher, link->from);
        mix_point(hasher, link->to);
        mix_text(hasher, link->name);
        mix_text(hasher, link->action);
        mix_number(hasher, link->cost);
        mix_bits(hasher, link->both_ways);
    }
}

static hasher hash_up_to_shapes(const skulk_level *level) {
    hasher hasher = {.hash = baked_up(level->up)};
    mix_number(&hasher, level->max_climb);
    mix_points(&hasher, level, 0);
    return hasher;
}

uint64_t level_fingerprint(const skulk_level *level) {
    hasher hasher = hash_up_to_shapes(level);
    mix_shapes(&hasher, level, 0);
    mix_grids(&hasher, level, 0);
    mix_links(&hasher, level, 0);
    if (level->has_room) {
        mix_point(&hasher, level->room.low);
        mix_point(&hasher, level->room.high);
    }
    return hasher.hash;
}

uint64_t level_full_fingerprint(const skulk_level *level) {
    uint64_t hash = level_fingerprint(level);
    for (uint32_t i = 0; i < level->links.count; i++)
        hash = random_mix(hash + level->links.items[i].capacity);
    return hash;
}

// The former level.

uint64_t level_former_fingerprint(const skulk_level *level) {
    const former_level *former = &level->former;
    ASSERT(former->exists);

    hasher hasher = {.hash = former->hash};
    mix_points(&hasher, level, former->own.points);
    mix_words(&hasher, &former->shapes);
    mix_shapes(&hasher, level, former->own.shapes);
    mix_words(&hasher, &former->grids);
    mix_grids(&hasher, level, former->own.grids);
    mix_words(&hasher, &former->links);
    mix_links(&hasher, level, former->own.links);
    return hasher.hash;
}

void level_set_former(skulk_level *level, former_level former) {
    former_level_free(&level->memory, &level->former);
    former.exists = true;
    former.own =
        (level_counts){level->points.count, level->shapes.count, level->grids.count, level->links.count};
    level->former = former;
}

skulk_status skulk_level_accept_saves_of(skulk_level *level, const skulk_level *older, skulk_error *error) {
    if (!level || !older) return error_set(error, SKULK_INVALID, "%s is NULL", level ? "older" : "level");

    former_level former = {.hash = hash_up_to_shapes(older).hash};
    hasher keeper = {.memory = &level->memory, .kept = &former.shapes};
    mix_shapes(&keeper, older, 0);
    keeper.kept = &former.grids;
    mix_grids(&keeper, older, 0);
    keeper.kept = &former.links;
    mix_links(&keeper, older, 0);

    if (keeper.failed) {
        former_level_free(&level->memory, &former);
        return error_no_memory(error);
    }
    level_set_former(level, former);
    return SKULK_OK;
}
