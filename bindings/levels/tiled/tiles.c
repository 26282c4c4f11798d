// Finding tiles by their gids, and flipping and scaling them as Tiled draws them.
#include "levels/tiled/tiles.h"

#include <inttypes.h>
#include <stdlib.h>

static int compare_ids(const void *a, const void *b) {
    const tile *first = a;
    const tile *second = b;
    return (first->id > second->id) - (first->id < second->id);
}

skulk_status tileset_sort(const level_reader *reader, tileset *tileset) {
    tile *tiles = tileset->listed_tiles;
    qsort(tiles, tileset->listed_count, sizeof *tiles, compare_ids);

    for (size_t i = 1; i < tileset->listed_count; i++)
        if (tiles[i].id == tiles[i - 1].id && (tile_collides(&tiles[i]) || tile_collides(&tiles[i - 1])))
            return bad_data(reader, tileset->element->where, "the tileset has two tiles with the id %" PRId64,
                            tiles[i].id);
    return SKULK_OK;
}

// The last tileset that starts at or before `number`, or NULL.
static const tileset_use *find_tileset(const tileset_use *tilesets, size_t count, int64_t number) {
    size_t low = 0;
    size_t high = count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (tilesets[middle].first_gid <= number)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? &tilesets[low - 1] : NULL;
}

skulk_status tile_find(const level_reader *reader, const tileset_use *tilesets, size_t count, uint32_t gid,
                       location where, tile_use *out) {
    ASSERT(!gid_is_empty(gid));

    int64_t number = gid & GID_NUMBER_MASK;
    const tileset_use *use = find_tileset(tilesets, count, number);
    if (!use) return bad_data(reader, where, "tile %" PRId64 " is out of range: it is in no tileset", number);

    const tileset *tileset = use->tileset;
    tile key = {.id = number - use->first_gid};
    const tile *listed = bsearch(&key, tileset->listed_tiles, tileset->listed_count, sizeof key, compare_ids);

    // A listed tile may be past the count, in a collection of images that has lost some.
    bool is_past_count = tileset->tile_count != TILE_COUNT_UNKNOWN && key.id >= tileset->tile_count;
    *out = (tile_use){
        .tileset = tileset,
        .tile = listed ? listed : &tileset->default_tile,
        .flips = gid & ~GID_NUMBER_MASK,
        .is_past_count = is_past_count && !listed,
    };
    return SKULK_OK;
}

void tile_warn_past_count(const level_reader *reader, location where, const char *user, tile_use use,
                          uint32_t gid) {
    reader_warn(
        reader, where,
        "%s has tile %" PRIu32 ", which is past the %" PRId64 " of tileset \"%.100s\"; it counts as a "
        "tile without shapes",
        user, gid & GID_NUMBER_MASK, use.tileset->tile_count, element_string(use.tileset->element, "name"));
}

transform tile_transform(tile_use use, double width, double height) {
    const tile *tile = use.tile;
    ASSERT(tile->width > 0 && tile->height > 0);

    vec2 scale = {width / tile->width, height / tile->height};
    if (use.tileset->keeps_aspect) scale.x = scale.y = fmin(scale.x, scale.y);

    // Flips go about the middle of the image, so it is scaled with that at the origin.
    transform centred = {
        .xx = scale.x,
        .x0 = -tile->width / 2 * scale.x,
        .yy = scale.y,
        .y0 = -tile->height / 2 * scale.y,
    };
    vec2 middle = {width / 2, height / 2};

    // The diagonal flip comes first. It swaps the box's sides, and the bottom left corner stays in place.
    if (use.flips & GID_FLIP_DIAGONAL && !use.turns_by_sixths) {
        centred = transform_then(centred, (transform){.xy = 1, .yx = 1});
        middle = (vec2){height / 2, height - width / 2};
    }

    transform flip = {.xx = use.flips & GID_FLIP_HORIZONTAL ? -1 : 1,
                      .yy = use.flips & GID_FLIP_VERTICAL ? -1 : 1};
    centred = transform_then(centred, flip);

    if (use.turns_by_sixths) {
        int degrees = (use.flips & GID_FLIP_DIAGONAL ? 60 : 0) + (use.flips & GID_TURN_120 ? 120 : 0);
        vec2 x_axis = vec2_from_degrees(degrees);
        centred = transform_then(
            centred, (transform){.xx = x_axis.x, .xy = -x_axis.y, .yx = x_axis.y, .yy = x_axis.x});
    }

    vec2 offset = use.tileset->offset;
    return transform_then(
        centred, transform_translation(middle.x + offset.x * scale.x, middle.y + offset.y * scale.y));
}
