// Objects that are pits, areas and links.
#include "levels/tiled/tiled.h"
#include "platform/number.h"

#include <string.h>

// The most that a level takes.
#define LARGEST_AREA_COST 1e6
#define LARGEST_LINK_AMOUNT 1e9

// The object's property of this name. A wrong one moves no wall, so it gets a warning and the usual value.
static double read_amount(const tiled_map *map, const tiled_object *object, const char *name, double usual,
                          double largest) {
    const tree_element *property = tiled_object_property(object, name);
    if (!property) return usual;

    const char *text = property_text(property);
    double amount;
    if (number_parse(text, strlen(text), &amount) && amount >= 0 && amount <= largest) return amount;

    reader_warn(map->reader, property->where,
                "%s: \"%s\" is \"%.40s\", and must be a number from 0 to %.0f; it is left out",
                tiled_object_label(object).text, name, text, largest);
    return usual;
}

// A cost of `false` bars the way, as it does in an agent's `costs`.
static double read_cost(const tiled_map *map, const tiled_object *object, double usual, double largest) {
    bool is_barred = strcmp(property_text(tiled_object_property(object, "cost")), "false") == 0;
    return is_barred ? INFINITY : read_amount(map, object, "cost", usual, largest);
}

static const char *text_or_null(const char *text) { return *text ? text : NULL; }

static skulk_status add_pit_or_area(tiled_map *map, const tiled_object *object, outline shape) {
    const level_reader *reader = map->reader;
    if (!shape.is_closed || !outline_has_width(shape)) {
        reader_warn(reader, shape.where, "%s has no width, and so is no %s", tiled_object_label(object).text,
                    role_word(object->role));
        return SKULK_OK;
    }
    if (object->role == AS_PIT) return reader_add_pit(reader, shape.where, shape.points, shape.count);

    double cost = read_cost(map, object, 1, LARGEST_AREA_COST);
    const char *name = text_or_null(tiled_object_name(object));
    return reader_add_area(reader, shape.where, name, cost, shape.points, shape.count);
}

static skulk_status add_link(tiled_map *map, const tiled_object *object, outline shape) {
    const level_reader *reader = map->reader;
    if (shape.is_closed || shape.count < 2) {
        reader_warn(reader, shape.where, "%s is no link: draw one as a polyline, from its start to its end",
                    tiled_object_label(object).text);
        return SKULK_OK;
    }

    skulk_link link;
    skulk_link_init(&link);
    link.from = reader_point(reader, shape.points[0]);
    link.to = reader_point(reader, shape.points[shape.count - 1]);
    link.name = text_or_null(tiled_object_name(object));
    link.action = text_or_null(property_text(tiled_object_property(object, "action")));
    link.both_ways = property_is_true(tiled_object_property(object, "both_ways"));
    link.cost = read_cost(map, object, link.cost, LARGEST_LINK_AMOUNT);
    link.capacity = (size_t)ceil(read_amount(map, object, "capacity", 0, LARGEST_LINK_AMOUNT));
    return reader_locate_error(reader, shape.where,
                               skulk_level_add_link(reader->level, &link, reader->error));
}

skulk_status tiled_add_feature(tiled_map *map, const tiled_object *object) {
    outline shape;
    TRY(tiled_object_outline(map, object, &shape));
    return object->role == AS_LINK ? add_link(map, object, shape) : add_pit_or_area(map, object, shape);
}
