// The other files that a map names: tilesets and templates.
#include "levels/tiled/parse.h"
#include "levels/tiled/tiled.h"
#include "platform/files.h"

#include <string.h>

// Reads and parses `file`, which is named at `from`.
static skulk_status read_tree(tiled_map *map, location from, const char *root_name, external_file *file) {
    const level_reader *reader = map->reader;
    ASSERT(map->bytes_read <= READ_MAX_FILE_BYTES);
    size_t bytes_left = READ_MAX_FILE_BYTES - map->bytes_read;

    skulk_bytes bytes;
    skulk_error cause;
    skulk_status status =
        file_read(&reader->options.files, reader->memory, file->path, bytes_left, &bytes, &cause);
    if (status == SKULK_LIMIT)
        return past_limit(reader, from, "with the %s %s, the map's files are past the limit of %zu bytes",
                          root_name, file->path, READ_MAX_FILE_BYTES);
    if (status != SKULK_OK)
        return fail_at(reader, from, status, "cannot read the %s %s", root_name, cause.message);
    map->bytes_read += bytes.size;

    status =
        parse_file(&map->trees, (source_file){file->path, bytes.data, bytes.size}, root_name, &file->root);
    skulk_bytes_free(&bytes);
    return status;
}

// Looks for a file among those that have been read. `index` becomes its index or, if it is not there, the
// index at which it belongs.
static bool find_file(const tiled_map *map, const char *path, const char *root_name, uint32_t *index) {
    uint32_t low = 0;
    uint32_t high = map->external_files.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        const external_file *file = map->external_files.items[middle];
        int order = strcmp(file->path, path);
        if (order == 0) order = strcmp(file->root->name, root_name);

        if (order == 0) {
            *index = middle;
            return true;
        }
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }

    *index = low;
    return false;
}

// Reads a file, and inserts it in the map's list at `index`.
static skulk_status add_file(tiled_map *map, location from, const char *path, const char *root_name,
                             uint32_t index) {
    uint32_t count = map->external_files.count;
    if (count == TILED_MAX_FILES)
        return past_limit(map->reader, from, "past the limit of %d tilesets and templates", TILED_MAX_FILES);
    TRY(reader_reserve(map->reader, from, &map->external_files, count + 1));

    external_file *file = arena_take(&map->trees.arena, 1, sizeof *file);
    if (!file) return no_memory_at(map->reader, from);
    file->path = arena_copy_text(&map->trees.arena, path, strlen(path));
    if (!file->path) return no_memory_at(map->reader, from);
    TRY(read_tree(map, from, root_name, file));

    external_file **slot = &map->external_files.items[index];
    memmove(slot + 1, slot, (count - index) * sizeof *slot);
    *slot = file;
    map->external_files.count++;
    return SKULK_OK;
}

skulk_status tiled_load_external(tiled_map *map, const tree_element *from, const char *key,
                                 const char *root_name, external_file **out) {
    char *path = reader_resolve_path(map->reader, from->where.path, element_string(from, key));
    if (!path) return no_memory_at(map->reader, from->where);

    uint32_t index;
    skulk_status status = SKULK_OK;
    if (!find_file(map, path, root_name, &index)) status = add_file(map, from->where, path, root_name, index);
    memory_free(map->reader->memory, path);
    TRY(status);

    *out = array_at(&map->external_files, index);
    return SKULK_OK;
}
