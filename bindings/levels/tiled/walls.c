// The walls that objects and the shapes of tiles make.
#include "levels/tiled/tiled.h"

// A line becomes a wall one pixel wide.
#define LINE_HALF_WIDTH 0.5

// An outline that is narrower than this share of its length is a line.
#define LEAST_WIDTH_SHARE 1e-6

bool outline_has_width(outline shape) {
    // The outline runs from its first point toward the furthest.
    vec2 first = plan(shape.points[0]);
    vec2 axis = {0};
    for (size_t i = 1; i < shape.count; i++) {
        vec2 to_point = vec2_sub(plan(shape.points[i]), first);
        if (fabs(to_point.x) + fabs(to_point.y) > fabs(axis.x) + fabs(axis.y)) axis = to_point;
    }

    // The test is written so that an outline with NaN in it has width. The level then refuses it.
    for (size_t i = 1; i < shape.count; i++) {
        double aside = vec2_cross(vec2_sub(plan(shape.points[i]), first), axis);
        if (!(fabs(aside) <= LEAST_WIDTH_SHARE * vec2_dot(axis, axis))) return true;
    }
    return false;
}

// A closed outline of no width, such as a rectangle 0 high, counts as the line that Tiled shows.
static skulk_status add_outline(tiled_map *map, outline shape) {
    ASSERT(shape.count > 0);
    if (shape.count > 1) map->has_walls = true;
    if (shape.is_closed && outline_has_width(shape))
        return reader_add_wall(map->reader, shape.where, shape.points, shape.count);

    // Each segment's wall has four corners, of which one has been counted.
    TRY(tiled_count_points(map, 3 * (shape.count - 1), shape.where));
    for (size_t i = 1; i < shape.count; i++)
        TRY(reader_add_thin_wall(map->reader, shape.where, shape.points[i - 1], shape.points[i],
                                 LINE_HALF_WIDTH));
    return SKULK_OK;
}

skulk_status tiled_add_tile_walls(tiled_map *map, const tile *tile, transform by, location where) {
    for (size_t i = 0; i < tile->shape_count; i++) {
        outline placed;
        TRY(tiled_transform_outline(map, tile->shapes[i], by, where, &placed));
        TRY(add_outline(map, placed));
    }
    return SKULK_OK;
}

skulk_status tiled_add_object_walls(tiled_map *map, const tiled_object *object) {
    // The shapes of a tile take the place of its box.
    const tile *tile = object->tile_use.tile;
    if (tile && tile->shape_count > 0) {
        transform to_box = tile_transform(object->tile_use, object->width, object->height);
        return tiled_add_tile_walls(map, tile, transform_then(to_box, object->placement),
                                    object->element->where);
    }

    outline shape;
    TRY(tiled_object_outline(map, object, &shape));
    return add_outline(map, shape);
}
