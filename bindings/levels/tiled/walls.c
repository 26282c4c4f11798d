// What counts as a wall, and the walls that objects and tiles' shapes make.
#include "levels/tiled/tiled.h"
#include "platform/text.h"

#include <math.h>

// A line becomes a wall one pixel wide.
#define LINE_HALF_WIDTH 0.5

bool tiled_names_wall(const char *name) {
    return text_same_any_case(name, "wall") || text_same_any_case(name, "walls") ||
           text_same_any_case(name, "collision");
}

/// Tiled 1.9 calls it `class`; the versions before and after call it `type`, but for layers and tilesets.
static const char *class_of(const element *node) {
    const char *name = element_text(node, "class");
    return *name ? name : element_text(node, "type");
}

bool tiled_is_solid(const element *node) {
    return tiled_names_wall(class_of(node)) ||
           value_is_true(tiled_property_text(tiled_property(node, "collides"))) ||
           value_is_true(tiled_property_text(tiled_property(node, "solid")));
}

static bool object_is_solid(const tiled_object *object) {
    const char *name = class_of(object->own);
    if (!*name) name = class_of(object->base);
    if (!*name && object->tile.set) name = class_of(object->tile.tile->node);
    return tiled_names_wall(name) || (object->tile.set && object->tile.set->plain.is_solid) ||
           value_is_true(tiled_property_text(tiled_object_property(object, "collides"))) ||
           value_is_true(tiled_property_text(tiled_object_property(object, "solid")));
}

static bool has_width(outline shape) {
    skulk_vec first = shape.points[0], along = {0};
    for (size_t i = 1; i < shape.count; i++) {
        skulk_vec to = {shape.points[i].x - first.x, shape.points[i].y - first.y, 0};
        if (fabs(to.x) + fabs(to.y) > fabs(along.x) + fabs(along.y)) along = to;
    }
    for (size_t i = 1; i < shape.count; i++) {
        double aside = (shape.points[i].x - first.x) * along.y - (shape.points[i].y - first.y) * along.x;
        if (!(fabs(aside) <= 1e-6 * (along.x * along.x + along.y * along.y))) return true;
    }
    return false;
}

/// A closed outline of no width, such as a rectangle 0 high, counts as the line that Tiled shows.
static skulk_status add_outline(tiled_map *map, outline shape) {
    const reader *reading = map->reading;
    map->has_walls |= shape.count > 1;
    if (shape.is_closed && has_width(shape))
        return reader_add_wall(reading, shape.where, shape.points, shape.count);
    // Each stretch has four corners, of which one has been counted.
    TRY(tiled_count_points(map, 3 * (shape.count - 1), shape.where));
    for (size_t i = 1; i < shape.count; i++)
        TRY(reader_add_fence(reading, shape.where, shape.points[i - 1], shape.points[i], LINE_HALF_WIDTH));
    return SKULK_OK;
}

skulk_status tiled_add_tile_shapes(tiled_map *map, tile_use use, transform by, place where) {
    for (size_t i = 0; i < use.tile->shape_count; i++) {
        outline shape = use.tile->shapes[i];
        TRY(tiled_count_points(map, shape.count, where));
        if (!list_reserve(map->reading->heap, &map->points, shape.count))
            return no_memory_at(map->reading, shape.where);
        for (size_t k = 0; k < shape.count; k++) map->points.items[k] = transform_point(by, shape.points[k]);
        shape.points = map->points.items;
        TRY(add_outline(map, shape));
    }
    return SKULK_OK;
}

skulk_status tiled_add_object_walls(tiled_map *map, const tiled_object *object, bool in_wall_layer) {
    if (object->tile.set && object->tile.tile->shape_count > 0) {
        transform by = tiled_tile_transform(object->tile, object->width, object->height);
        return tiled_add_tile_shapes(map, object->tile, transform_then(by, object->placing),
                                     object->own->where);
    }
    if (!in_wall_layer && !object_is_solid(object)) return SKULK_OK;
    outline shape;
    TRY(tiled_object_outline(map, object, &shape));
    return add_outline(map, shape);
}
