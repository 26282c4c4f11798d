// The lifetime of a mesh, and iteration over its faces.
#include "mesh/mesh.h"

nav_mesh *mesh_create_empty(const skulk_allocator *memory, const prepared_level *level, double radius) {
    ASSERT(radius >= 0);
    nav_mesh *mesh = memory_take(memory, 1, sizeof *mesh);
    if (!mesh) return NULL;

    *mesh = (nav_mesh){
        .level = level,
        .base = mesh,
        .radius = radius,
        .lattice_radius = (int32_t)lesser(radius * level->lattice.scale, LATTICE_FLOOR),
        .edges.unused = NONE,
        .faces.unused = NONE,
        .nodes.unused = NONE,
    };
    return mesh;
}

void mesh_destroy(nav_mesh *mesh) {
    if (!mesh) return;

    const skulk_allocator *memory = &mesh->level->memory;
    array_free(memory, &mesh->edges);
    array_free(memory, &mesh->faces);
    array_free(memory, &mesh->nodes);
    array_free(memory, &mesh->segments);
    array_free(memory, &mesh->shapes);
    array_free(memory, &mesh->margin_surfaces);
    memory_free(memory, mesh);
}

void faces_in_box(face_cursor *cursor, const nav_mesh *mesh, ibox box) {
    cursor->mesh = mesh;
    cursor->box = box;
    cursor->face = NONE;
    cursor->stack[0] = MESH_ROOT;
    cursor->depth = 1;
}

uint32_t next_face(face_cursor *cursor) {
    const nav_mesh *mesh = cursor->mesh;
    for (;;) {
        // Finish the current leaf.
        while (cursor->face != NONE) {
            uint32_t face = cursor->face;
            cursor->face = mesh->faces.items[face].next;
            if (boxes_meet(mesh->faces.items[face].box, cursor->box)) return face;
        }
        if (cursor->depth == 0) return NONE;

        // Go on to the next node, depth first and low side first.
        const mesh_node *node = &mesh->nodes.items[cursor->stack[--cursor->depth]];
        if (!boxes_meet(node->box, cursor->box)) continue;
        cursor->face = node->faces;
        if (mesh_node_is_leaf(node)) continue;

        ASSERT(cursor->depth + 2 <= MESH_MOST_DEPTH);
        cursor->stack[cursor->depth++] = node->high;
        cursor->stack[cursor->depth++] = node->low;
    }
}
