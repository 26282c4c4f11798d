// Copies nodes from the top down. A leaf's faces and edges get new indices, so its twins are renumbered last.
#include "mesh/graft.h"

#include "mesh/pools.h"

static uint32_t count_edges(const nav_mesh *mesh, const mesh_face *face) {
    uint32_t count = 0;
    uint32_t edge = face->edge;
    do {
        count++;
        edge = mesh->edges.items[edge].next;
    } while (edge != face->edge);
    return count;
}

/// Copies the edges of a face, without the splits that stitching made, and returns the first. An edge inside
/// the leaf still has its twin's number in the model.
static uint32_t copy_edges(mesh_builder *builder, uint32_t face, const nav_mesh *model, uint32_t first) {
    nav_mesh *mesh = builder->mesh;
    mesh_edge *edges = mesh->edges.items;
    uint32_t first_copy = NONE;
    uint32_t last_copy = NONE;

    uint32_t edge = first;
    do {
        const mesh_edge *original = &model->edges.items[edge];
        if (!original->is_split) {
            uint32_t copy = mesh_take_edge(mesh);
            builder->copy_of_edge.items[edge] = copy;
            edges[copy] = *original;
            edges[copy].face = face;
            edges[copy].previous = last_copy;
            if (original->on_seam) edges[copy].twin = edges[copy].across = NONE;
            mesh->seam_count += original->on_seam;

            if (last_copy == NONE)
                first_copy = copy;
            else
                edges[last_copy].next = copy;
            last_copy = copy;
        }
        edge = original->next;
    } while (edge != first);

    ASSERT(first_copy != NONE);
    edges[last_copy].next = first_copy;
    edges[first_copy].previous = last_copy;
    return first_copy;
}

static void renumber_twins(const mesh_builder *builder, uint32_t first_face) {
    const nav_mesh *mesh = builder->mesh;
    for (uint32_t face = first_face; face != NONE; face = mesh->faces.items[face].next) {
        uint32_t id = mesh->faces.items[face].edge;
        do {
            mesh_edge *edge = &mesh->edges.items[id];
            if (edge->twin != NONE) edge->twin = builder->copy_of_edge.items[edge->twin];
            if (edge->across != NONE) edge->across = edge->twin;
            id = edge->next;
        } while (id != mesh->faces.items[face].edge);
    }
}

static bool copy_faces(mesh_builder *builder, uint32_t id, const nav_mesh *model, uint32_t first_face) {
    nav_mesh *mesh = builder->mesh;
    const mesh_face *originals = model->faces.items;

    size_t face_count = mesh->faces.count;
    size_t edge_count = mesh->edges.count;
    for (uint32_t face = first_face; face != NONE; face = originals[face].next) {
        face_count++;
        edge_count += count_edges(model, &originals[face]);
    }
    if (!array_reserve(builder->memory, &mesh->faces, face_count)) return false;
    if (!array_reserve(builder->memory, &mesh->edges, edge_count)) return false;
    if (!array_reserve(builder->memory, &builder->copy_of_edge, model->edges.capacity)) return false;

    uint32_t *link = &mesh->nodes.items[id].faces;
    for (uint32_t face = first_face; face != NONE; face = originals[face].next) {
        *link = mesh_take_face(mesh);
        mesh_face *copy = &mesh->faces.items[*link];
        *copy = originals[face];
        copy->edge = copy_edges(builder, *link, model, originals[face].edge);
        link = &copy->next;
    }
    renumber_twins(builder, mesh->nodes.items[id].faces);
    return true;
}

bool graft_node(mesh_builder *builder, uint32_t id, const nav_mesh *model, uint32_t original) {
    nav_mesh *mesh = builder->mesh;
    const mesh_node *from = &model->nodes.items[original];
    mesh_node *node = &mesh->nodes.items[id];
    ASSERT(mesh != model && node->faces == NONE && mesh_node_is_leaf(node));

    node->floor_area = from->floor_area;
    node->sides = from->sides;
    node->borders = from->borders;
    node->excess = from->excess;
    node->stamp = from->stamp;
    if (mesh_node_is_leaf(from)) return copy_faces(builder, id, model, from->faces);

    // A child is attached before it is filled, so that it is freed with its parent after a failure.
    uint32_t low = mesh_add_node(builder->memory, mesh, model->nodes.items[from->low].box);
    mesh->nodes.items[id].low = low;
    if (low == NONE || !graft_node(builder, low, model, from->low)) return false;

    uint32_t high = mesh_add_node(builder->memory, mesh, model->nodes.items[from->high].box);
    mesh->nodes.items[id].high = high;
    return high != NONE && graft_node(builder, high, model, from->high);
}
