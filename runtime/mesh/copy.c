// Copies the arrays of a mesh.
#include "mesh/copy.h"

#include "mesh/stitch.h"

#include <string.h>

/// A copy has this share of room to spare, so that the first obstacle does not move a whole array.
enum { SPARE_SHARE = 8 };

/// Replaces `*items`, which is the original's pointer, with a copy. After a failure it is NULL.
static bool copy_items(const skulk_allocator *memory, void *items, uint32_t count, uint32_t *capacity,
                       size_t item_size, uint32_t extra) {
    const void *original;
    memcpy((void *)&original, items, sizeof original);

    *capacity = count + count / SPARE_SHARE + extra;
    void *copy = memory_take(memory, *capacity, item_size);
    if (copy && count > 0) memcpy(copy, original, count * item_size);
    memcpy(items, (const void *)&copy, sizeof copy);
    return copy != NULL;
}

#define COPY_ARRAY(memory, array, extra)                                              \
    copy_items((memory), (void *)&(array)->items, (array)->count, &(array)->capacity, \
               sizeof *(array)->items, (extra))

bool mesh_copy(nav_mesh *copy, const nav_mesh *mesh) {
    const skulk_allocator *memory = &mesh->level->memory;
    *copy = *mesh;
    if (mesh->base == mesh) copy->base = copy;

    // Every array is tried, so that none is left pointing at the original's.
    bool is_copied = COPY_ARRAY(memory, &copy->edges, stitch_most_splits(mesh));
    is_copied &= COPY_ARRAY(memory, &copy->faces, 0);
    is_copied &= COPY_ARRAY(memory, &copy->nodes, 0);
    is_copied &= COPY_ARRAY(memory, &copy->segments, 0);
    is_copied &= COPY_ARRAY(memory, &copy->shapes, 0);
    is_copied &= COPY_ARRAY(memory, &copy->margin_surfaces, 0);
    return is_copied;
}

void mesh_free_copy(nav_mesh *copy) {
    const skulk_allocator *memory = &copy->level->memory;
    array_free(memory, &copy->edges);
    array_free(memory, &copy->faces);
    array_free(memory, &copy->nodes);
    array_free(memory, &copy->segments);
    array_free(memory, &copy->shapes);
    array_free(memory, &copy->margin_surfaces);
}
