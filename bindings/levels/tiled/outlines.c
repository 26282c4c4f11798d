// The outline of an object of each shape.
#include "base/maths.h"
#include "levels/scan.h"
#include "levels/tiled/tiled.h"
#include "platform/number.h"

#include <string.h>

// A rounded outline lies within this many pixels of the curve, as far as its corners allow.
#define CURVE_ERROR 0.1
enum { FEWEST_CURVE_CORNERS = 16, MOST_CURVE_CORNERS = 128 };

skulk_status tiled_count_points(tiled_map *map, size_t count, place where) {
    map->points_made += count;
    if (map->points_made <= TILED_MAX_POINTS) return SKULK_OK;
    return fail_at(map->reading, where, SKULK_LIMIT,
                   "past the limit of %d points of shapes and fields of spawns", TILED_MAX_POINTS);
}

static skulk_status add_point(tiled_map *map, const tiled_object *object, transform by, double x, double y) {
    TRY(tiled_count_points(map, 1, object->own->where));
    if (list_push(map->reading->heap, &map->points, transform_point(by, (skulk_vec){x, y, 0})))
        return SKULK_OK;
    return no_memory_at(map->reading, object->own->where);
}

static skulk_status add_listed_points(tiled_map *map, const tiled_object *object) {
    const char *text = element_text(object->shape, "points");
    for (text += strspn(text, " \t\r\n"); *text; text += strspn(text, " \t\r\n")) {
        size_t length = strcspn(text, " \t\r\n");
        const char *comma = memchr(text, ',', length);
        double x, y;
        if (!comma || !number_parse(text, (size_t)(comma - text), &x) ||
            !number_parse(comma + 1, (size_t)(text + length - comma - 1), &y))
            return bad_data(map->reading, object->shape->where,
                            "the %s has \"%.*s\" where a point such as 1.5,2 should be", object->shape->name,
                            WORD_SHOWN(((word){text, length})));
        TRY(add_point(map, object, object->placing, x, y));
        text += length;
    }
    return map->points.count > 0 ? SKULK_OK : add_point(map, object, object->placing, 0, 0);
}

/// The object's box, with each corner a quarter of an ellipse that has these two radii.
static skulk_status add_rounded(tiled_map *map, const tiled_object *object, double across, double down) {
    int corners = FEWEST_CURVE_CORNERS;
    while (corners < MOST_CURVE_CORNERS &&
           fmax(fabs(across), fabs(down)) * (1 - vec2_from_degrees(180.0 / corners).x) > CURVE_ERROR)
        corners *= 2;
    for (int quarter = 0; quarter < 4; quarter++) {
        double x = quarter == 0 || quarter == 3 ? object->width - across : across;
        double y = quarter < 2 ? object->height - down : down;
        bool runs_straight = quarter % 2 ? object->height != 2 * down : object->width != 2 * across;
        for (int i = 0; i < corners / 4 + runs_straight; i++) {
            vec2 turn = vec2_from_degrees(90 * quarter + 360.0 * i / corners);
            TRY(add_point(map, object, object->placing, x + across * turn.x, y + down * turn.y));
        }
    }
    return SKULK_OK;
}

static skulk_status add_points(tiled_map *map, const tiled_object *object) {
    if (element_is(object->shape, "polygon") || element_is(object->shape, "polyline"))
        return add_listed_points(map, object);
    if (element_is(object->shape, "point") || element_is(object->shape, "text") ||
        (object->width == 0 && object->height == 0))
        return add_point(map, object, object->placing, 0, 0);
    if (element_is(object->shape, "ellipse"))
        return add_rounded(map, object, object->width / 2, object->height / 2);
    if (element_is(object->shape, "capsule")) {
        double radius = fmin(fabs(object->width), fabs(object->height)) / 2;
        return add_rounded(map, object, copysign(radius, object->width), copysign(radius, object->height));
    }
    transform by = object->placing;
    double width = object->width, height = object->height;
    if (object->tile.set) {
        by = transform_then(tiled_tile_transform(object->tile, width, height), by);
        width = object->tile.tile->width;
        height = object->tile.tile->height;
    }
    for (int i = 0; i < 4; i++)
        TRY(add_point(map, object, by, i == 1 || i == 2 ? width : 0, i >= 2 ? height : 0));
    return SKULK_OK;
}

skulk_status tiled_object_outline(tiled_map *map, const tiled_object *object, outline *out) {
    map->points.count = 0;
    TRY(add_points(map, object));
    *out = (outline){map->points.items, map->points.count, !element_is(object->shape, "polyline"),
                     object->own->where};
    return SKULK_OK;
}
