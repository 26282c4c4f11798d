// The limits on the work that one map can ask for.
#include "levels/tiled/tiled.h"

skulk_status tiled_count_reuse(tiled_map *map, const tree_element *element, location where) {
    map->bytes_reused += element_size(element);
    if (map->bytes_reused <= READ_MAX_FILE_BYTES) return SKULK_OK;

    return past_limit(
        map->reader, where,
        "written out for each object that uses them, the templates, tiles and routes are past the "
        "limit of %zu bytes",
        READ_MAX_FILE_BYTES);
}

skulk_status tiled_count_points(tiled_map *map, size_t count, location where) {
    map->point_count += count;
    if (map->point_count <= TILED_MAX_POINTS) return SKULK_OK;

    return past_limit(map->reader, where, "past the limit of %d points of shapes and fields of spawns",
                      TILED_MAX_POINTS);
}
