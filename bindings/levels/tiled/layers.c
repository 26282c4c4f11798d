// The list of a map's layers, with their groups flattened out, and what each is for.
#include "levels/tiled/tiled.h"
#include "platform/text.h"

#include <stdio.h>

static bool is_layer(const tree_element *element) {
    return element_is(element, "layer") || element_is(element, "objectgroup") || element_is(element, "group");
}

static bool has_name(const tree_element *layer, const char *name) {
    return text_same_any_case(element_string(layer, "name"), name);
}

level_role tiled_role_of_name(tiled_map *map, const char *name) {
    level_role role = role_of_name(name, map->reader->options.edition);
    if (role != role_of_name(name, 1)) map->needs_edition_2 = true;
    return role;
}

static void offer_role(tiled_layer *layer, level_role role, const char *reason) {
    if (layer->role != AS_NOTHING) return;
    layer->role = role;
    layer->reason = reason;
}

// The host's word goes first, then the layer's own, and then its group's.
static void choose_role(tiled_map *map, const tiled_layer *group, tiled_layer *layer) {
    const skulk_read_options *options = &map->reader->options;
    const char *name = element_string(layer->element, "name");

    if (name_is_among(name, options->wall_layers, options->wall_layer_count))
        offer_role(layer, AS_WALL, "wall_layers names it");
    offer_role(layer, tiled_role_of_name(map, element_class(layer->element)), "of its class");
    if (element_is_solid(layer->element)) offer_role(layer, AS_WALL, "it is solid");
    offer_role(layer, tiled_role_of_name(map, name), "of its name");
    offer_role(layer, group->role, "its group does");

    // Tiles can only be walls and pits.
    bool needs_objects = layer->role == AS_AREA || layer->role == AS_LINK;
    if (needs_objects && element_is(layer->element, "layer")) layer->role = AS_NOTHING;
}

static skulk_status read_offset(const level_reader *reader, tiled_layer *layer) {
    vec2 own = {0};
    TRY(element_number(reader, layer->element, "offsetx", &own.x));
    TRY(element_number(reader, layer->element, "offsety", &own.y));
    layer->offset = vec2_add(own, layer->offset);
    return SKULK_OK;
}

static skulk_status read_layer(tiled_map *map, const tiled_layer *group, tiled_layer *layer) {
    const level_reader *reader = map->reader;
    layer->is_ignored = group->is_ignored || reader_ignores(reader, element_string(layer->element, "name"));
    layer->looks_solid = group->looks_solid || element_collision_hint(layer->element) ||
                         name_suggests_collision(element_string(layer->element, "name"));

    // A host that leaves out the only wall layer knows that the map is then open.
    choose_role(map, group, layer);
    if (role_blocks(layer->role)) map->has_walls = true;
    if (layer->is_ignored) return SKULK_OK;

    // Tiled, too, draws a layer whose offset it cannot read without one.
    layer->offset = group->offset;
    skulk_status status = read_offset(reader, layer);
    return layer->role == AS_NOTHING ? reader_leave_out(reader, status, "the offset") : status;
}

static skulk_status list_group(tiled_map *map, const tiled_layer *group) {
    for (const tree_element *child = group->element->first_child; child; child = child->next) {
        if (!is_layer(child)) continue;

        tiled_layer layer = {.element = child};
        TRY(read_layer(map, group, &layer));
        TRY(reader_push(map->reader, child->where, &map->layers, layer));
        if (element_is(child, "group")) TRY(list_group(map, &layer));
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
    TRY(list_group(map, &(tiled_layer){.element = map->root}));

    // One list of layers to ignore may serve many maps, so a name that is missing from this one is no
    // failure.
    const skulk_read_options *options = &map->reader->options;
    char names[LAYER_NAMES_SIZE];
    for (size_t i = 0; i < options->ignore_layer_count; i++)
        if (!has_layer(map, options->ignore_layers[i]))
            reader_warn(map->reader, whole_file(map->root->where.path),
                        "ignore_layers names \"%.100s\", which is no layer of this map (layers: %s)",
                        options->ignore_layers[i], tiled_layer_names(map, names));

    for (size_t i = 0; i < options->wall_layer_count; i++) {
        if (has_layer(map, options->wall_layers[i])) continue;

        return fail_at(map->reader, whole_file(map->root->where.path), SKULK_NOT_FOUND,
                       "wall_layers names \"%.100s\", which is no layer of this map (layers: %s)",
                       options->wall_layers[i], tiled_layer_names(map, names));
    }
    return SKULK_OK;
}
