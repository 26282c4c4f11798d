// Tells the host what each layer has become, and warns of any that looks like collision and was not used.
#include "levels/tiled/tiled.h"

#include <inttypes.h>

// A shape that means nothing to Skulk, and most likely nothing to the game either unless it is collision.
static bool is_stray_shape(const tiled_object *object, const tiled_layer *layer) {
    bool is_marker = element_is(object->shape, "point") || element_is(object->shape, "text");
    bool has_extent = tiled_object_has_point_list(object) || object->width != 0 || object->height != 0;
    if (object->is_used || is_marker || !has_extent) return false;

    const char *class_name = tiled_object_class(object);
    if (name_suggests_collision(class_name) ||
        name_suggests_collision(element_string(layer->element, "name")))
        return true;

    bool has_properties = element_child(object->element, "properties") || object->template_object;
    return !object->tile_use.tile && !*class_name && !has_properties;
}

static void warn_of_unused(const tiled_map *map, const tiled_layer *layer, int64_t count, const char *what) {
    if (count == 0) return;

    const char *name = element_string(layer->element, "name");
    level_role later_role = role_of_name(name, READ_LATEST_EDITION);
    bool has_later_role = later_role != role_of_name(name, map->reader->options.edition);
    reader_warn(map->reader, layer->element->where,
                "layer \"%.100s\" has %" PRId64 " %s%s that block%s nothing; %sname it in wall_layers, or in "
                "ignore_layers",
                name, count, what, count == 1 ? "" : "s", count == 1 ? "s" : "",
                has_later_role ? "say edition = 2, or " : "");
}

static void explain_count(const tiled_map *map, const tiled_layer *layer, int64_t count, const char *what) {
    if (count == 0) return;
    reader_explain(map->reader, layer->element->where, "layer \"%.100s\": %s: %" PRId64,
                   element_string(layer->element, "name"), what, count);
}

static void report_layer(const tiled_map *map, const tiled_layer *layer) {
    const char *name = element_string(layer->element, "name");
    if (layer->is_ignored) {
        reader_explain(map->reader, layer->element->where, "layer \"%.100s\" is left out by ignore_layers",
                       name);
        return;
    }

    if (layer->role != AS_NOTHING)
        reader_explain(map->reader, layer->element->where, "layer \"%.100s\" holds %ss, because %s", name,
                       role_word(layer->role), layer->reason);
    explain_count(map, layer, layer->tally.filled_cells, "tiles that fill their cells");
    explain_count(map, layer, layer->tally.solid_tiles, "tiles that are walls because they are solid");
    explain_count(map, layer, layer->tally.shaped_tiles, "tiles that are walls by their collision shapes");
    explain_count(map, layer, layer->tally.objects, "objects of the layer's kind");

    warn_of_unused(map, layer, layer->tally.stray_shapes, "shape");
    if (name_suggests_collision(name)) warn_of_unused(map, layer, layer->tally.art_tiles, "tile");
}

void tiled_report(tiled_map *map) {
    for (uint32_t i = 0; i < map->objects.count; i++) {
        const tiled_object *object = &map->objects.items[i];
        tiled_layer *layer = &array_at(&map->layers, object->layer);
        layer->tally.stray_shapes += is_stray_shape(object, layer);
    }

    for (uint32_t i = 0; i < map->layers.count; i++) report_layer(map, &map->layers.items[i]);
}
