// The reader of Tiled's maps, from the top: the header, the tilesets, the layers, the floor and the spawns.
#include "levels/formats.h"
#include "levels/tiled/parse.h"
#include "levels/tiled/tiled.h"
#include "platform/paths.h"
#include "platform/text.h"

static skulk_status read_header(tiled_map *map) {
    const level_reader *reader = map->reader;
    const tree_element *root = map->root;

    TRY(element_number(reader, root, "tilewidth", &map->tile_width));
    TRY(element_number(reader, root, "tileheight", &map->tile_height));
    if (map->tile_width <= 0 || map->tile_height <= 0)
        return bad_data(reader, root->where, "the map needs a tilewidth and a tileheight above 0");

    map->is_infinite = text_is_true(element_string(root, "infinite"));
    TRY(tiled_read_box(reader, root, &map->box));

    vec2 tile_size = {map->tile_width, map->tile_height};
    return projection_read(reader, root, tile_size, box_height(map->box), &map->projection);
}

// Tiles are only listed here, since the size of an infinite map is not known until all of its chunks are.
static skulk_status read_layers(tiled_map *map) {
    TRY(tiled_list_layers(map));

    for (uint32_t i = 0; i < map->layers.count; i++) {
        tiled_layer *layer = &map->layers.items[i];
        if (layer->is_ignored) continue;
        if (element_is(layer->element, "layer")) TRY(tiled_list_chunks(map, layer));
        if (element_is(layer->element, "objectgroup")) TRY(tiled_read_object_layer(map, layer));
    }
    return SKULK_OK;
}

// A map without walls most likely marks them in some other way. A host that passes `wall_layers` knows
// better.
static skulk_status check_has_walls(const tiled_map *map) {
    if (map->has_walls || map->reader->options.wall_layers) return SKULK_OK;

    const char *path = map->root->where.path;
    char names[LAYER_NAMES_SIZE];
    return bad_data(
        map->reader, whole_file(path),
        "no walls found; name a layer \"walls\", or pass wall_layers (layers: %s), as in a scene with "
        "level = { file = \"%s\", wall_layers = { \"NAME\" } }",
        tiled_layer_names(map, names), file_name(path));
}

static skulk_status read_map(tiled_map *map, source_file file, floor_grid *grid) {
    TRY(parse_file(&map->trees, file, "map", &map->root));
    TRY(read_header(map));
    TRY(tiled_read_map_tilesets(map));
    TRY(read_layers(map));
    TRY(tiled_read_chunks(map, grid));

    TRY(check_has_walls(map));
    TRY(tiled_add_floor(map, grid));
    TRY(tiled_add_spawns(map));
    tiled_report(map);
    return SKULK_OK;
}

static void free_map(tiled_map *map) {
    const skulk_allocator *memory = map->reader->memory;
    array_free(memory, &map->external_files);
    array_free(memory, &map->tilesets);
    array_free(memory, &map->layers);
    array_free(memory, &map->objects);
    array_free(memory, &map->chunks);
    array_free(memory, &map->outline_points);
    arena_free(&map->trees.arena);
}

static skulk_status read_in_edition(const level_reader *reader, source_file file, bool *needs_edition_2) {
    tiled_map map = {
        .reader = reader,
        .trees = {.reader = reader, .arena.memory = reader->memory},
        .bytes_read = file.size,
    };
    floor_grid grid = {0};
    skulk_status status = read_map(&map, file, &grid);
    *needs_edition_2 = map.needs_edition_2;

    memory_free(reader->memory, grid.cells);
    free_map(&map);
    return status;
}

// A game that moves to edition 2 still opens the saves that were made on the map as edition 1 reads it.
static skulk_status accept_saves_of_edition_1(const level_reader *reader, source_file file) {
    level_reader older;
    TRY(reader_fork(reader, whole_file(file.path), &older));
    older.options.edition = 1;

    // A map that edition 1 refuses has no such saves.
    bool needs_edition_2;
    skulk_status status = read_in_edition(&older, file, &needs_edition_2);
    if (status == SKULK_OK) status = skulk_level_accept_saves_of(reader->level, older.level, NULL);
    skulk_level_destroy(older.level);
    return status == SKULK_NO_MEMORY ? no_memory_at(reader, whole_file(file.path)) : SKULK_OK;
}

skulk_status read_tiled_file(level_reader *reader, source_file file) {
    bool needs_edition_2;
    TRY(read_in_edition(reader, file, &needs_edition_2));
    return needs_edition_2 ? accept_saves_of_edition_1(reader, file) : SKULK_OK;
}
