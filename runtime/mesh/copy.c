// Copies the arrays of a mesh.
#include "mesh/copy.h"

#include "mesh/stitch.h"

#include <string.h>

/// A copy has room for one more item for every so many, so that the first obstacle does not move a whole
/// array.
enum { ITEMS_PER_SPARE = 8 };

/// Replaces `*items`, which is the original's pointer, with room for a copy. After a failure it is NULL.
static bool make_room(const skulk_allocator *memory, void *items, uint32_t count, uint32_t *capacity,
                      size_t item_size, uint32_t extra) {
    *capacity = count + count / ITEMS_PER_SPARE + extra;
    void *room = memory_take(memory, *capacity, item_size);
    memcpy(items, (const void *)&room, sizeof room);
    return room != NULL;
}

#define MAKE_ROOM(memory, array, extra)                                                                      \
    make_room((memory), (void *)&(array)->items, (array)->count, &(array)->capacity, sizeof *(array)->items, \
              (extra))

bool mesh_begin_copy(nav_mesh *copy, const nav_mesh *mesh) {
    const skulk_allocator *memory = &mesh->level->memory;
    *copy = *mesh;
    if (mesh->base == mesh) copy->base = copy;

    // Every array is tried, so that none is left pointing at the original's.
    bool has_room = MAKE_ROOM(memory, &copy->edges, stitch_most_splits(mesh));
    has_room &= MAKE_ROOM(memory, &copy->faces, 0);
    has_room &= MAKE_ROOM(memory, &copy->nodes, 0);
    has_room &= MAKE_ROOM(memory, &copy->segments, 0);
    has_room &= MAKE_ROOM(memory, &copy->shapes, 0);
    has_room &= MAKE_ROOM(memory, &copy->margin_surfaces, 0);
    return has_room;
}

static void copy_items(void *to, const void *from, uint64_t count, size_t item_size, copy_part part) {
    size_t first = (size_t)(count * part.index / part.count) * item_size;
    size_t end = (size_t)(count * (part.index + 1) / part.count) * item_size;
    if (end > first) memcpy((char *)to + first, (const char *)from + first, end - first);
}

#define COPY_ITEMS(to, from, part) \
    copy_items((to).items, (from).items, (from).count, sizeof *(from).items, (part))

void mesh_continue_copy(nav_mesh *copy, const nav_mesh *mesh, copy_part part) {
    ASSERT(part.index < part.count);
    COPY_ITEMS(copy->edges, mesh->edges, part);
    COPY_ITEMS(copy->faces, mesh->faces, part);
    COPY_ITEMS(copy->nodes, mesh->nodes, part);
    COPY_ITEMS(copy->segments, mesh->segments, part);
    COPY_ITEMS(copy->shapes, mesh->shapes, part);
    COPY_ITEMS(copy->margin_surfaces, mesh->margin_surfaces, part);
}

bool mesh_copy(nav_mesh *copy, const nav_mesh *mesh) {
    if (!mesh_begin_copy(copy, mesh)) return false;

    mesh_continue_copy(copy, mesh, (copy_part){0, 1});
    return true;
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
