// The other files that a map names, and what it takes from them again and again.
#include "levels/tiled/tiled.h"
#include "platform/files.h"
#include "platform/system.h"

#include <string.h>

static skulk_status read_linked(tiled_map *map, place from, const char *root_name, linked_file *file) {
    const reader *reading = map->reading;
    skulk_bytes bytes;
    skulk_error why;
    skulk_status status = file_read(&reading->options.files, reading->heap, file->path,
                                    READ_MAX_FILE_BYTES - map->bytes_read, &bytes, &why);
    if (status == SKULK_LIMIT)
        return fail_at(reading, from, status,
                       "with the %s %s, the map's files are past the limit of %zu bytes", root_name,
                       file->path, READ_MAX_FILE_BYTES);
    if (status != SKULK_OK)
        return fail_at(reading, from, status, "cannot read the %s %s", root_name, why.message);
    map->bytes_read += bytes.size;
    status =
        tree_parse(&map->trees, (source_file){file->path, bytes.data, bytes.size}, root_name, &file->root);
    skulk_bytes_free(&bytes);
    return status;
}

static skulk_status find_or_read(tiled_map *map, place from, const char *path, const char *root_name,
                                 linked_file **out) {
    size_t low = 0;
    for (size_t high = map->files.count; low < high;) {
        size_t middle = (low + high) / 2;
        *out = map->files.items[middle];
        int order = strcmp((*out)->path, path);
        if (order == 0) order = strcmp((*out)->root->name, root_name);
        if (order == 0) return SKULK_OK;
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    if (map->files.count == TILED_MAX_FILES)
        return fail_at(map->reading, from, SKULK_LIMIT, "past the limit of %d tilesets and templates",
                       TILED_MAX_FILES);
    linked_file *file = *out = arena_take(&map->trees.memory, 1, sizeof *file);
    path = arena_copy_text(&map->trees.memory, path, strlen(path));
    if (!file || !path || !list_reserve(map->reading->heap, &map->files, map->files.count + 1))
        return no_memory_at(map->reading, from);
    file->path = path;
    TRY(read_linked(map, from, root_name, file));
    linked_file **slot = &map->files.items[low];
    memmove(slot + 1, slot, (map->files.count++ - low) * sizeof *slot);
    *slot = file;
    return SKULK_OK;
}

skulk_status tiled_link(tiled_map *map, const element *from, const char *key, const char *root_name,
                        linked_file **out) {
    const char *name = element_text(from, key);
    char *path = file_beside(map->reading->heap, from->where.path, name);
    if (!path) return no_memory_at(map->reading, from->where);
    // Tiled writes forward slashes everywhere; people and scripts on Windows may not.
    char *named = SYSTEM_SEPARATOR == '/' ? path + strlen(path) - strlen(name) : path;
    for (char *slash = strchr(named, '\\'); slash; slash = strchr(slash, '\\')) *slash = '/';
    // Tiled does this too, and a host's archive seldom knows "..".
    file_tidy(path);
    skulk_status status = find_or_read(map, from->where, path, root_name, out);
    heap_free(map->reading->heap, path);
    return status;
}

skulk_status tiled_reuse(tiled_map *map, const element *node, place where) {
    map->bytes_reused += element_size(node);
    if (map->bytes_reused <= READ_MAX_FILE_BYTES) return SKULK_OK;
    return fail_at(map->reading, where, SKULK_LIMIT,
                   "written out for each object that uses them, the templates, tiles and routes are past the "
                   "limit of %zu bytes",
                   READ_MAX_FILE_BYTES);
}
