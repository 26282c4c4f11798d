// The pools of a mesh's edges, faces and nodes.
#include "mesh/pools.h"

uint32_t mesh_take_edge(nav_mesh *mesh) {
    uint32_t edge = mesh->edges.unused;
    if (edge == NONE) {
        ASSERT(mesh->edges.count < mesh->edges.capacity);
        return mesh->edges.count++;
    }

    ASSERT(mesh->edges.items[edge].face == NONE);
    mesh->edges.unused = mesh->edges.items[edge].next;
    return edge;
}

void mesh_free_edge(nav_mesh *mesh, uint32_t edge) {
    ASSERT(mesh->edges.items[edge].face != NONE);
    mesh->edges.items[edge].face = NONE;
    mesh->edges.items[edge].next = mesh->edges.unused;
    mesh->edges.unused = edge;
}

void mesh_link_edges(nav_mesh *mesh, uint32_t one, uint32_t other) {
    mesh_edge *edges = mesh->edges.items;
    const mesh_face *faces = mesh->faces.items;
    ASSERT(edges[one].twin == NONE && edges[other].twin == NONE);
    ASSERT(edges[one].face != edges[other].face);

    edges[one].twin = other;
    edges[other].twin = one;

    if (faces[edges[one].face].kind == FACE_FLOOR && faces[edges[other].face].kind == FACE_FLOOR) {
        edges[one].across = other;
        edges[other].across = one;
    }
}

uint32_t mesh_take_face(nav_mesh *mesh) {
    uint32_t face = mesh->faces.unused;
    if (face == NONE) {
        ASSERT(mesh->faces.count < mesh->faces.capacity);
        return mesh->faces.count++;
    }

    ASSERT(mesh->faces.items[face].kind == FACE_UNUSED);
    mesh->faces.unused = mesh->faces.items[face].next;
    return face;
}

static void remove_edge(nav_mesh *mesh, uint32_t id) {
    const mesh_edge *edge = &mesh->edges.items[id];
    if (edge->twin != NONE) {
        mesh_edge *twin = &mesh->edges.items[edge->twin];
        ASSERT(twin->twin == id);
        twin->twin = NONE;
        twin->across = NONE;
    }
    if (edge->on_seam && !edge->is_split) {
        ASSERT(mesh->seam_count > 0);
        mesh->seam_count--;
    }
    mesh_free_edge(mesh, id);
}

static void remove_face(nav_mesh *mesh, uint32_t id) {
    mesh_face *face = &mesh->faces.items[id];

    // The edges are freed last to first, so that the next face to take them has them in order.
    uint32_t edge = mesh->edges.items[face->edge].previous;
    while (edge != face->edge) {
        uint32_t previous = mesh->edges.items[edge].previous;
        remove_edge(mesh, edge);
        edge = previous;
    }
    remove_edge(mesh, face->edge);

    face->kind = FACE_UNUSED;
    face->next = mesh->faces.unused;
    mesh->faces.unused = id;
}

uint32_t mesh_add_node(const skulk_allocator *memory, nav_mesh *mesh, ibox box) {
    mesh_node leaf = {.box = box, .low = NONE, .high = NONE, .faces = NONE};
    uint32_t id = mesh->nodes.unused;
    if (id == NONE) return array_push(memory, &mesh->nodes, leaf) ? mesh->nodes.count - 1 : NONE;

    mesh->nodes.unused = mesh->nodes.items[id].low;
    mesh->nodes.items[id] = leaf;
    return id;
}

void mesh_remove_node(nav_mesh *mesh, uint32_t id) {
    if (id == NONE) return;
    ASSERT(id != MESH_ROOT);

    mesh_node *node = &mesh->nodes.items[id];
    for (uint32_t face = node->faces; face != NONE;) {
        uint32_t next = mesh->faces.items[face].next;
        remove_face(mesh, face);
        face = next;
    }
    mesh_remove_node(mesh, node->low);
    mesh_remove_node(mesh, node->high);

    node->low = mesh->nodes.unused;
    mesh->nodes.unused = id;
}

void mesh_sum_children(nav_mesh *mesh, uint32_t id) {
    mesh_node *node = &mesh->nodes.items[id];
    ASSERT(node->low != NONE && node->high != NONE && node->faces == NONE);
    const mesh_node *low = &mesh->nodes.items[node->low];
    const mesh_node *high = &mesh->nodes.items[node->high];

    node->floor_area = low->floor_area + high->floor_area;
    node->sides = low->sides + high->sides;
    node->borders = low->borders + high->borders;
    node->excess = low->excess + high->excess;
    node->stamp = random_mix(random_mix(low->stamp) + high->stamp);
}
