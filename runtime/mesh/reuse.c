#include "mesh/reuse.h"

#include "mesh/graft.h"

#include <string.h>

/// Where floors differ in height, a leaf also depends on what a survey finds elsewhere.
static bool are_comparable(const prepared_level *one, const prepared_level *other) {
    bool is_same_box = same_point(one->box.low, other->box.low) && same_point(one->box.high, other->box.high);
    return one->flat && other->flat && is_same_box;
}

static uint32_t find_node(const nav_mesh *mesh, ibox box) {
    const mesh_node *nodes = mesh->nodes.items;
    uint32_t id = MESH_ROOT;
    while (!box_contains(box, nodes[id].box)) {
        if (mesh_node_is_leaf(&nodes[id])) return NONE;
        id = box_contains(nodes[nodes[id].low].box, box) ? nodes[id].low : nodes[id].high;
    }
    return id;
}

uint32_t reuse_find_tile(const mesh_builder *builder, const kd_cell *cell) {
    const nav_mesh *former = builder->former;
    const nav_mesh *mesh = builder->mesh;
    if (!former || cell->segments.count == 0 || !are_comparable(former->level, mesh->level)) return NONE;

    uint32_t id = find_node(former, cell->box);
    const mesh_node *tile = id == NONE ? NULL : &former->nodes.items[id];
    if (!tile || !tile->is_tile || tile->segments.count != cell->segments.count) return NONE;

    const isegment *segments = &builder->segment_stack.items[cell->segments.first];
    if (memcmp(segments, &former->segments.items[tile->segments.first],
               cell->segments.count * sizeof *segments) != 0)
        return NONE;

    // In a flat level, every shape applies to the one surface.
    for (uint32_t i = 0; i < cell->segments.count; i++) {
        const prepared_shape *now = &mesh->shapes.items[segments[i].shape];
        const prepared_shape *before = &former->shapes.items[segments[i].shape];
        if (now->role != before->role || now->index != before->index) return NONE;
    }
    return id;
}

bool reuse_tile(mesh_builder *builder, uint32_t id, uint32_t tile) {
    if (!graft_node(builder, id, builder->former, tile)) return false;

    mesh_node *node = &builder->mesh->nodes.items[id];
    ASSERT(mesh_node_is_leaf(node));
    node->stamp = ++builder->last_stamp;
    builder->reused_count++;
    return spend(&builder->work, node->excess);
}
