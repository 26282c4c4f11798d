// The outline of an object of each shape.
#include "levels/scanner.h"
#include "levels/tiled/tiled.h"
#include "platform/number.h"

#include <string.h>

// A rounded outline lies within this many pixels of the curve, as far as its corners allow.
#define CURVE_ERROR 0.1
enum { FEWEST_CURVE_CORNERS = 16, MOST_CURVE_CORNERS = 128 };

static skulk_status add_transformed_point(tiled_map *map, const tiled_object *object, transform by,
                                          vec2 point) {
    location where = object->element->where;
    TRY(tiled_count_points(map, 1, where));

    skulk_vec placed = transform_point(by, (skulk_vec){point.x, point.y, 0});
    return reader_push(map->reader, where, &map->outline_points, placed);
}

// Adds a point that is measured from the object's own origin.
static skulk_status add_point(tiled_map *map, const tiled_object *object, vec2 point) {
    return add_transformed_point(map, object, object->placement, point);
}

// Parses "x,y".
static bool parse_point(word pair, vec2 *out) {
    const char *comma = memchr(pair.text, ',', pair.length);
    if (!comma) return false;

    size_t x_length = (size_t)(comma - pair.text);
    if (!number_parse(pair.text, x_length, &out->x)) return false;
    return number_parse(comma + 1, pair.length - x_length - 1, &out->y);
}

static skulk_status add_point_list(tiled_map *map, const tiled_object *object) {
    const tree_element *shape = object->shape;
    const char *text = element_string(shape, "points");
    text += strspn(text, WHITESPACE);
    if (!*text) return add_point(map, object, (vec2){0});

    while (*text) {
        word pair = {text, strcspn(text, WHITESPACE)};
        vec2 point;
        if (!parse_point(pair, &point))
            return bad_data(map->reader, shape->where,
                            "the %s has \"%.*s\" where a point such as 1.5,2 should be", shape->name,
                            WORD_SHOWN(pair));
        TRY(add_point(map, object, point));

        text += pair.length;
        text += strspn(text, WHITESPACE);
    }
    return SKULK_OK;
}

// How many corners a whole circle of this radius needs.
static int count_curve_corners(double radius) {
    int count = FEWEST_CURVE_CORNERS;
    for (; count < MOST_CURVE_CORNERS; count *= 2) {
        // An edge is furthest from the circle at its middle.
        double error = radius * (1 - vec2_from_degrees(180.0 / count).x);
        if (error <= CURVE_ERROR) break;
    }
    return count;
}

// Adds the object's box, with each corner a quarter of an ellipse that has these two radii.
static skulk_status add_rounded_box(tiled_map *map, const tiled_object *object, vec2 radii) {
    double right = object->width - radii.x;
    double bottom = object->height - radii.y;
    const vec2 centres[] = {{right, bottom}, {radii.x, bottom}, {radii.x, radii.y}, {right, radii.y}};
    bool has_flat_top = object->width != 2 * radii.x;
    bool has_flat_sides = object->height != 2 * radii.y;
    int corner_count = count_curve_corners(fmax(fabs(radii.x), fabs(radii.y)));

    for (int quarter = 0; quarter < 4; quarter++) {
        // A quarter needs its last point only if a straight edge lies between it and the next quarter.
        bool straight_edge_follows = quarter % 2 == 0 ? has_flat_top : has_flat_sides;
        int point_count = corner_count / 4 + straight_edge_follows;

        for (int i = 0; i < point_count; i++) {
            vec2 direction = vec2_from_degrees(90 * quarter + 360.0 * i / corner_count);
            vec2 from_centre = {radii.x * direction.x, radii.y * direction.y};
            TRY(add_point(map, object, vec2_add(centres[quarter], from_centre)));
        }
    }
    return SKULK_OK;
}

// Adds the corners of a rectangle, or those of a tile object's image.
static skulk_status add_box(tiled_map *map, const tiled_object *object) {
    transform by = object->placement;
    vec2 size = {object->width, object->height};

    const tile *tile = object->tile_use.tile;
    if (tile) {
        by = transform_then(tile_transform(object->tile_use, size.x, size.y), by);
        size = (vec2){tile->width, tile->height};
    }

    const vec2 corners[] = {{0, 0}, {size.x, 0}, {size.x, size.y}, {0, size.y}};
    for (size_t i = 0; i < COUNT_OF(corners); i++) TRY(add_transformed_point(map, object, by, corners[i]));
    return SKULK_OK;
}

static skulk_status add_shape(tiled_map *map, const tiled_object *object) {
    if (tiled_object_has_point_list(object)) return add_point_list(map, object);

    bool has_no_size = object->width == 0 && object->height == 0;
    if (tiled_object_is_marker(object) || has_no_size) return add_point(map, object, (vec2){0});

    if (element_is(object->shape, "ellipse"))
        return add_rounded_box(map, object, (vec2){object->width / 2, object->height / 2});

    if (element_is(object->shape, "capsule")) {
        double radius = fmin(fabs(object->width), fabs(object->height)) / 2;
        vec2 radii = {copysign(radius, object->width), copysign(radius, object->height)};
        return add_rounded_box(map, object, radii);
    }

    return add_box(map, object);
}

skulk_status tiled_object_outline(tiled_map *map, const tiled_object *object, outline *out) {
    map->outline_points.count = 0;
    TRY(add_shape(map, object));
    ASSERT(map->outline_points.count > 0);

    *out = (outline){
        .points = map->outline_points.items,
        .count = map->outline_points.count,
        .is_closed = !element_is(object->shape, "polyline"),
        .where = object->element->where,
    };
    return SKULK_OK;
}

skulk_status tiled_transform_outline(tiled_map *map, outline shape, transform by, location where,
                                     outline *out) {
    ASSERT(shape.points != map->outline_points.items);
    TRY(tiled_count_points(map, shape.count, where));
    TRY(reader_reserve(map->reader, shape.where, &map->outline_points, shape.count));

    *out = shape;
    out->points = map->outline_points.items;
    for (size_t i = 0; i < shape.count; i++) out->points[i] = transform_point(by, shape.points[i]);
    return SKULK_OK;
}
