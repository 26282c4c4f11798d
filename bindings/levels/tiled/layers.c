// The list of a map's layers, with their groups flattened out, and which of them are walls.
#include "levels/tiled/tiled.h"
#include "platform/text.h"

#include <stdio.h>

static bool is_layer(const tree_element *element) {
    return element_is(element, "layer") || element_is(element, "objectgroup") || element_is(element, "group");
}

static bool has_name(const tree_element *layer, const char *name) {
    return text_same_any_case(element_string(layer, "name"), name);
}

// A layer is a wall layer if it says so itself, or if the host does.
static bool is_wall_layer(const skulk_read_options *options, const tree_element *layer) {
    if (name_means_wall(element_string(layer, "name")) || element_is_solid(layer)) return true;

    for (size_t i = 0; i < options->wall_layer_count; i++)
        if (has_name(layer, options->wall_layers[i])) return true;
    return false;
}

static skulk_status list_group(tiled_map *map, tiled_layer group) {
    const level_reader *reader = map->reader;
    for (const tree_element *child = group.element->first_child; child; child = child->next) {
        if (!is_layer(child)) continue;

        vec2 offset = {0};
        TRY(element_number(reader, child, "offsetx", &offset.x));
        TRY(element_number(reader, child, "offsety", &offset.y));
        tiled_layer layer = {
            .element = child,
            .offset = vec2_add(offset, group.offset),
            .is_wall = group.is_wall || is_wall_layer(&reader->options, child),
        };

        if (layer.is_wall) map->has_walls = true;
        TRY(reader_push(reader, child->where, &map->layers, layer));
        if (element_is(child, "group")) TRY(list_group(map, layer));
    }
    return SKULK_OK;
}

const char *tiled_layer_names(const tiled_map *map, char out[LAYER_NAMES_SIZE]) {
    enum { MOST_NAMES = 20, MOST_LETTERS = 30 };
    _Static_assert(MOST_NAMES * (MOST_LETTERS + sizeof ", ") + sizeof ", ..." <= LAYER_NAMES_SIZE,
                   "the names fit");

    snprintf(out, LAYER_NAMES_SIZE, "none");
    size_t length = 0;
    for (uint32_t i = 0; i < map->layers.count && i < MOST_NAMES; i++) {
        const char *separator = i > 0 ? ", " : "";
        const char *name = element_string(map->layers.items[i].element, "name");
        length += (size_t)snprintf(out + length, LAYER_NAMES_SIZE - length, "%s%.*s", separator, MOST_LETTERS,
                                   name);
    }

    if (map->layers.count > MOST_NAMES) snprintf(out + length, LAYER_NAMES_SIZE - length, ", ...");
    return out;
}

static bool has_layer(const tiled_map *map, const char *name) {
    for (uint32_t i = 0; i < map->layers.count; i++)
        if (has_name(map->layers.items[i].element, name)) return true;
    return false;
}

skulk_status tiled_list_layers(tiled_map *map) {
    TRY(list_group(map, (tiled_layer){.element = map->root}));

    const skulk_read_options *options = &map->reader->options;
    for (size_t i = 0; i < options->wall_layer_count; i++) {
        if (has_layer(map, options->wall_layers[i])) continue;

        char names[LAYER_NAMES_SIZE];
        return fail_at(map->reader, whole_file(map->root->where.path), SKULK_NOT_FOUND,
                       "wall_layers names \"%.100s\", which is no layer of this map (layers: %s)",
                       options->wall_layers[i], tiled_layer_names(map, names));
    }
    return SKULK_OK;
}
