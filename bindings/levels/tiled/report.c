// Tells the host what each layer has become, and warns of any that looks like collision and was not used.
#include "levels/tiled/tiled.h"

#include <inttypes.h>

static bool is_unused_shape(const tiled_object *object) {
    bool has_extent = tiled_object_has_point_list(object) || object->width != 0 || object->height != 0;
    return !object->is_used && !tiled_object_is_marker(object) && has_extent;
}

static const char *collision_hint_of(const tiled_object *object) {
    const char *hint = element_collision_hint(object->element);
    if (!hint) hint = element_collision_hint(object->template_object);
    if (!hint && object->tile_use.tile) hint = object->tile_use.tile->collision_hint;
    if (!hint && name_suggests_collision(tiled_object_name(object))) hint = tiled_object_name(object);
    return hint;
}

// Whether an unused shape was likely drawn as collision: its layer or class says so, or it is bare, with no
// tile, class or property that would give it another purpose.
static bool is_stray_shape(const tiled_object *object, const tiled_layer *layer) {
    const char *class_name = tiled_object_class(object);
    if (layer->looks_solid || name_suggests_collision(class_name)) return true;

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

static void warn_of_hinted(const tiled_map *map, const tiled_layer *layer) {
    int64_t count = layer->tally.hinted;
    if (count == 0) return;

    // In a layer of tiles, `wall_layers` would make walls of the unmarked ones too.
    bool has_tiles = element_is(layer->element, "layer");
    reader_warn(map->reader, layer->element->where,
                "layer \"%.100s\" has %" PRId64
                " %s%s marked \"%.60s\" that block%s nothing; give %s a true \"collides\" property%s",
                element_string(layer->element, "name"), count, has_tiles ? "tile" : "shape",
                count == 1 ? "" : "s", layer->tally.collision_hint, count == 1 ? "s" : "",
                count == 1 ? "it" : "them",
                has_tiles ? " in the tileset" : ", or name the layer in wall_layers");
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
    explain_count(map, layer, layer->tally.pit_tiles, "tiles that are pits because of their class");
    explain_count(map, layer, layer->tally.shaped_tiles, "tiles that are walls by their collision shapes");
    explain_count(map, layer, layer->tally.objects, "objects of the layer's kind");

    warn_of_unused(map, layer, layer->tally.stray_shapes, "shape");
    if (layer->looks_solid) warn_of_unused(map, layer, layer->tally.art_tiles, "tile");
    warn_of_hinted(map, layer);
}

void tiled_report(tiled_map *map) {
    for (uint32_t i = 0; i < map->objects.count; i++) {
        const tiled_object *object = &map->objects.items[i];
        tiled_layer *layer = &array_at(&map->layers, object->layer);
        if (!is_unused_shape(object)) continue;

        const char *hint = collision_hint_of(object);
        if (is_stray_shape(object, layer)) {
            layer->tally.stray_shapes++;
        } else if (hint) {
            layer->tally.hinted++;
            layer->tally.collision_hint = hint;
        }
    }

    for (uint32_t i = 0; i < map->layers.count; i++) report_layer(map, &map->layers.items[i]);
}
