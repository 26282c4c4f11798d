// Objects: their templates, properties and outlines, and where tiles are drawn.
#include "levels/tiled/tiled.h"
#include "levels/turns.h"
#include "platform/number.h"
#include "platform/text.h"

#include <string.h>

// An ellipse's outline lies within this many pixels of the curve, as far as its corners allow.
#define ELLIPSE_ERROR 0.1
enum { FEWEST_ELLIPSE_CORNERS = 16, MOST_ELLIPSE_CORNERS = 128 };

transform transform_then(transform first, transform second) {
    skulk_vec origin = transform_point(second, (skulk_vec){first.x0, first.y0, 0});
    return (transform){
        second.xx * first.xx + second.xy * first.yx, second.xx * first.xy + second.xy * first.yy, origin.x,
        second.yx * first.xx + second.yy * first.yx, second.yx * first.xy + second.yy * first.yy, origin.y};
}

skulk_vec transform_point(transform by, skulk_vec point) {
    return (skulk_vec){by.xx * point.x + by.xy * point.y + by.x0, by.yx * point.x + by.yy * point.y + by.y0,
                       SKULK_GROUND};
}

transform tiled_tile_transform(tile_use use, double width, double height) {
    double own_width = use.tile->width, own_height = use.tile->height;
    double scale_x = width / own_width, scale_y = height / own_height;
    if (use.set->keeps_aspect) scale_x = scale_y = fmin(scale_x, scale_y);
    // Flips go about the middle of the image, the diagonal one first. The bottom left corner stays in place.
    transform by = {scale_x, 0, -own_width / 2 * scale_x, 0, scale_y, -own_height / 2 * scale_y};
    double middle_x = width / 2, middle_y = height / 2;
    if (use.flips & FLIP_DIAGONAL) {
        by = transform_then(by, (transform){0, 1, 0, 1, 0, 0});
        middle_x = height / 2;
        middle_y = height - width / 2;
    }
    return transform_then(
        by, (transform){use.flips & FLIP_ACROSS ? -1 : 1, 0, middle_x + use.set->offset_x * scale_x, 0,
                        use.flips & FLIP_DOWN ? -1 : 1, middle_y + use.set->offset_y * scale_y});
}

const element *tiled_property(const element *owner, const char *name) {
    const element *list = element_child(owner, "properties"), *property = list ? list->first : NULL;
    while (property && !text_same_any_case(element_text(property, "name"), name)) property = property->next;
    return property;
}

const char *tiled_property_text(const element *property) {
    const char *value = element_value(property, "value");
    return value ? value : property ? property->text : "";
}

const element *tiled_object_property(const tiled_object *object, const char *name) {
    const element *property = tiled_property(object->own, name);
    if (!property) property = tiled_property(object->base, name);
    if (!property && object->tile.set) property = tiled_property(object->tile.tile->node, name);
    return property;
}

static const element *find_shape(const element *node) {
    static const char *const shapes[] = {"polygon", "polyline", "ellipse", "point", "text"};
    const element *shape = NULL;
    for (size_t i = 0; i < COUNT_OF(shapes) && !shape; i++) shape = element_child(node, shapes[i]);
    return shape;
}

static skulk_status inherited_number(const tiled_map *map, const tiled_object *object, const char *name,
                                     double *out) {
    TRY(element_number(map->reading, object->base, name, out));
    return element_number(map->reading, object->own, name, out);
}

/// A template numbers its tile by a tileset of its own.
static skulk_status read_tile(tiled_map *map, const element *template_root, tiled_object *object) {
    const element *node = element_value(object->own, "gid") || !object->base ? object->own : object->base;
    int64_t gid = 0;
    TRY(element_integer(map->reading, node, "gid", INT32_MIN, UINT32_MAX, &gid));
    if (((uint32_t)gid & TILE_NUMBER) == 0) return SKULK_OK;
    if (node == object->own)
        return tiled_find_tile(map, map->tilesets.items, map->tilesets.count, (uint32_t)gid, node->where,
                               &object->tile);
    const element *reference = element_child(template_root, "tileset");
    if (!element_value(reference, "source"))
        return bad_data(map->reading, node->where, "the template has a tile, and names no tileset's file");
    numbered_tileset set;
    TRY(tiled_read_tileset(map, reference, &set));
    return tiled_find_tile(map, &set, 1, (uint32_t)gid, node->where, &object->tile);
}

skulk_status tiled_read_object(tiled_map *map, const element *node, double x, double y, bool with_tile,
                               tiled_object *out) {
    *out = (tiled_object){.own = node, .shape = find_shape(node)};
    const element *template_root = NULL;
    if (element_value(node, "template")) {
        size_t index;
        TRY(tiled_link(map, node, "template", "template", &index));
        template_root = map->files.items[index].root;
        out->base = element_child(template_root, "object");
        if (!out->base) return bad_data(map->reading, template_root->where, "the template has no object");
        if (!out->shape) out->shape = find_shape(out->base);
    }
    if (with_tile) TRY(read_tile(map, template_root, out));

    double own_x = 0, own_y = 0, rotation = 0;
    TRY(element_integer(map->reading, node, "id", 0, INT64_MAX, &out->id));
    TRY(element_number(map->reading, node, "x", &own_x));
    TRY(element_number(map->reading, node, "y", &own_y));
    TRY(inherited_number(map, out, "rotation", &rotation));
    TRY(inherited_number(map, out, "width", &out->width));
    TRY(inherited_number(map, out, "height", &out->height));
    turn_ratios turn = turn_by_degrees(rotation);
    out->placing = (transform){turn.cosine, -turn.sine, x + own_x, turn.sine, turn.cosine, y + own_y};
    if (!out->tile.set) return SKULK_OK;

    out->shape = NULL;
    if (out->width == 0) out->width = out->tile.tile->width;
    if (out->height == 0) out->height = out->tile.tile->height;
    transform anchor = {1, 0, -out->tile.set->anchor_x * out->width,
                        0, 1, -out->tile.set->anchor_y * out->height};
    out->placing = transform_then(anchor, out->placing);
    return SKULK_OK;
}

static skulk_status add_point(tiled_map *map, const tiled_object *object, transform by, double x, double y) {
    if (++map->points_made > TILED_MAX_POINTS)
        return fail_at(map->reading, object->own->where, SKULK_LIMIT,
                       "past the limit of %d points in objects", TILED_MAX_POINTS);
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
                            (int)(length < 40 ? length : 40), text);
        TRY(add_point(map, object, object->placing, x, y));
        text += length;
    }
    return map->points.count > 0 ? SKULK_OK : add_point(map, object, object->placing, 0, 0);
}

static skulk_status add_ellipse(tiled_map *map, const tiled_object *object) {
    double across = object->width / 2, down = object->height / 2, radius = fmax(fabs(across), fabs(down));
    int corners = FEWEST_ELLIPSE_CORNERS;
    while (corners < MOST_ELLIPSE_CORNERS &&
           radius * (1 - turn_by_degrees(180.0 / corners).cosine) > ELLIPSE_ERROR)
        corners *= 2;
    for (int i = 0; i < corners; i++) {
        turn_ratios turn = turn_by_degrees(360.0 * i / corners);
        TRY(add_point(map, object, object->placing, across + across * turn.cosine, down + down * turn.sine));
    }
    return SKULK_OK;
}

static skulk_status add_points(tiled_map *map, const tiled_object *object) {
    if (element_is(object->shape, "polygon") || element_is(object->shape, "polyline"))
        return add_listed_points(map, object);
    if (element_is(object->shape, "point") || element_is(object->shape, "text") ||
        (object->width == 0 && object->height == 0))
        return add_point(map, object, object->placing, 0, 0);
    if (object->shape) return add_ellipse(map, object);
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
