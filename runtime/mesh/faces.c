// Makes faces in four steps. Each layer of each triangle becomes a polygon. Neighbouring polygons are paired
// as twins. Diagonals are removed wherever the result stays convex. What is left is copied into the mesh.
#include "mesh/faces.h"

#include "mesh/hairlines.h"
#include "mesh/pools.h"

enum { WORK_PER_SIDE = 64, WORK_PER_PAIR = 2 };

/// Gives each half-edge a run of sides, one for each of its layers, and makes room for them all.
static bool reserve_sides(const skulk_allocator *memory, face_merger *merger, uint32_t edge_count,
                          const layering *layering) {
    if (!array_reserve(memory, &merger->first_side, edge_count)) return false;

    size_t total = 0;
    for (uint32_t edge = 0; edge < edge_count; edge++) {
        int64_t own = layering_layers_at(layering, edge).count;
        int64_t opposite = layering_layers_at(layering, half_edge_twin(edge)).count;
        if (!spend(layering->work, own * (WORK_PER_SIDE + WORK_PER_PAIR * opposite))) return false;

        merger->first_side.items[edge] = (uint32_t)total;
        total += (size_t)own;
    }

    // At most half of the sides are listed as diagonals, which leaves the room that sorting them needs.
    if (!array_reserve(memory, &merger->sides, total)) return false;
    if (!array_reserve(memory, &merger->diagonals, total)) return false;
    merger->sides.count = (uint32_t)total;
    merger->diagonals.count = 0;
    return true;
}

static void make_triangles(face_merger *merger, const triangulation *triangulation,
                           const layering *layering) {
    const half_edge *edges = triangulation->half_edges.items;
    const uint32_t *first_side = merger->first_side.items;

    for (uint32_t edge = 0; edge < triangulation->half_edges.count; edge++) {
        range layers = layering_layers_at(layering, edge);
        uint32_t next = edges[edge].next;
        for (uint32_t i = 0; i < layers.count; i++) {
            merger->sides.items[first_side[edge] + i] = (face_side){
                .at = triangulation->points[edges[edge].origin],
                .next = first_side[next] + i,
                .previous = first_side[edges[next].next] + i,
                .twin = NONE,
                .layer = layers.first + i,
                .edge = NONE,
            };
        }
    }
}

static range sides_of(const face_merger *merger, const layering *layering, uint32_t edge) {
    return (range){merger->first_side.items[edge], layering_layers_at(layering, edge).count};
}

/// Pairs each side in `left` with one in `right` that has the same surface. If their layers are alike in all
/// else too, the edge between them is a diagonal.
static void pair_same_surfaces(face_merger *merger, const layer *layers, range left, range right) {
    face_side *sides = merger->sides.items;
    for (uint32_t i = left.first; i < left.first + left.count; i++) {
        const layer *one = &layers[sides[i].layer];
        for (uint32_t k = right.first; k < right.first + right.count; k++) {
            const layer *other = &layers[sides[k].layer];
            if (sides[k].twin != NONE || one->surface != other->surface) continue;

            sides[i].twin = k;
            sides[k].twin = i;
            if (one->area == other->area && one->kind == other->kind) {
                // The key is inverted so that the longest diagonal sorts first.
                ipoint along = ipoint_sub(sides[i].at, sides[k].at);
                merger->diagonals.items[merger->diagonals.count++] =
                    (sort_item){~(uint64_t)dot(along, along), i};
            }
            break;
        }
    }
}

/// The side in `right` of the best surface that the side `left` can step to, and which has no better twin.
/// NONE if there is none.
static uint32_t best_step(const face_side *sides, const prepared_level *level, const layer *layers,
                          uint32_t left, range right) {
    uint32_t own = layers[sides[left].layer].surface;
    uint32_t best = NONE;
    for (uint32_t k = right.first; k < right.first + right.count; k++) {
        uint32_t surface = layers[sides[k].layer].surface;
        if (sides[k].twin != NONE) {
            uint32_t rival = layers[sides[sides[k].twin].layer].surface;
            if (rival == surface || !surface_outranks(level, own, rival)) continue;
        }

        bool is_better = best == NONE || surface_outranks(level, surface, layers[sides[best].layer].surface);
        if (is_better && surfaces_join(level, own, surface, sides[left].at, sides[k].at)) best = k;
    }
    return best;
}

/// Pairs each side in `left` that has no twin yet with one in `right` that a body can step to.
///
/// A side has one twin, but a stair may be one step from both the next stair and the ground under that. The
/// surfaces' ranks decide, and never the order of the layers, which any obstacle in the leaf can change.
static void pair_steps(face_side *sides, const prepared_level *level, const layer *layers, range left,
                       range right) {
    for (uint32_t i = left.first; i < left.first + left.count; i++) {
        // A side that loses its twin to a better one looks again.
        for (uint32_t seeker = i; seeker != NONE && sides[seeker].twin == NONE;) {
            uint32_t twin = best_step(sides, level, layers, seeker, right);
            if (twin == NONE) break;

            uint32_t loser = sides[twin].twin;
            if (loser != NONE) sides[loser].twin = NONE;
            sides[seeker].twin = twin;
            sides[twin].twin = seeker;
            seeker = loser;
        }
    }
}

static void pair_sides(face_merger *merger, const prepared_level *level, const layering *layering,
                       uint32_t edge_count) {
    for (uint32_t edge = 0; edge < edge_count; edge += 2) {
        range left = sides_of(merger, layering, edge);
        range right = sides_of(merger, layering, half_edge_twin(edge));
        pair_same_surfaces(merger, layering->layers.items, left, right);
        if (!level->flat) pair_steps(merger->sides.items, level, layering->layers.items, left, right);
    }
}

/// Whether the corner at the start of `diagonal` stays convex, or straight, once the diagonal is gone.
static bool stays_convex(const face_side *sides, const face_side *diagonal) {
    const face_side *outgoing = &sides[sides[diagonal->twin].next];
    ipoint in = ipoint_sub(diagonal->at, sides[diagonal->previous].at);
    ipoint out = ipoint_sub(sides[outgoing->next].at, diagonal->at);
    int64_t turn = cross(in, out);
    return turn > 0 || (turn == 0 && dot(in, out) > 0);
}

static void chain_sides(face_side *sides, uint32_t from, uint32_t to) {
    sides[from].next = to;
    sides[to].previous = from;
}

/// Removes every diagonal that it can, longest first.
static void remove_diagonals(face_merger *merger) {
    face_side *sides = merger->sides.items;
    sort_array *diagonals = &merger->diagonals;
    ASSERT(2 * diagonals->count <= diagonals->capacity);
    sort_items(diagonals->items, diagonals->items + diagonals->count, diagonals->count);

    for (uint32_t i = 0; i < diagonals->count; i++) {
        face_side *side = &sides[diagonals->items[i].index];
        if (side->twin == NONE) continue; // It was next to a hairline, or in one.

        face_side *twin = &sides[side->twin];
        if (!stays_convex(sides, side) || !stays_convex(sides, twin)) continue;

        chain_sides(sides, side->previous, twin->next);
        chain_sides(sides, twin->previous, side->next);
        side->next = NONE;
        twin->next = NONE;
    }
}

/// Removes each corner in the middle of a straight wall. A corner at which a neighbour joins must stay.
static void remove_straight_corners(face_merger *merger) {
    face_side *sides = merger->sides.items;
    for (uint32_t i = 0; i < merger->sides.count; i++) {
        face_side *side = &sides[i];
        if (side->next == NONE) continue;

        const face_side *previous = &sides[side->previous];
        bool is_between_walls = side->twin == NONE && previous->twin == NONE;
        if (!is_between_walls || orient(previous->at, side->at, sides[side->next].at) != 0) continue;

        chain_sides(sides, side->previous, side->next);
        side->next = NONE;
    }
}

/// Whether the segment from `a` to `b` lies on a side of `box`.
static bool lies_on_boundary(ibox box, ipoint a, ipoint b) {
    bool on_left_or_right = a.x == b.x && (a.x == box.low.x || a.x == box.high.x);
    bool on_bottom_or_top = a.y == b.y && (a.y == box.low.y || a.y == box.high.y);
    return on_left_or_right || on_bottom_or_top;
}

/// Copies the polygon that has the side `first` into the mesh, and links it to the faces copied before it.
static void add_face(nav_mesh *mesh, mesh_node *leaf, face_side *sides, uint32_t first, layer layer) {
    // Each edge refers to its neighbours, so all the indices are taken before any edge is filled.
    uint32_t id = mesh_take_face(mesh);
    uint32_t current = first;
    do {
        sides[current].edge = mesh_take_edge(mesh);
        current = sides[current].next;
    } while (current != first);

    mesh_face *face = &mesh->faces.items[id];
    *face = (mesh_face){
        .box = EMPTY_BOX,
        .edge = sides[first].edge,
        .next = leaf->faces,
        .surface = layer.surface,
        .area = layer.area,
        .kind = layer.kind,
    };
    leaf->faces = id;

    do {
        const face_side *side = &sides[current];
        const face_side *next = &sides[side->next];
        const face_side *previous = &sides[side->previous];
        ASSERT(next->previous == current && !same_point(side->at, next->at));
        ASSERT(orient(previous->at, side->at, next->at) >= 0);

        bool on_seam = lies_on_boundary(leaf->box, side->at, next->at);
        mesh->edges.items[side->edge] = (mesh_edge){
            .at = side->at,
            .next = next->edge,
            .previous = previous->edge,
            .twin = NONE,
            .across = NONE,
            .face = id,
            .on_seam = on_seam,
        };
        if (on_seam) mesh->seam_count++;
        face->box = box_with(face->box, side->at);
        if (layer.kind == FACE_FLOOR) leaf->floor_area += (double)orient(sides[first].at, side->at, next->at);

        if (side->twin != NONE) {
            const face_side *twin = &sides[side->twin];
            ASSERT(twin->twin == current && same_point(twin->at, next->at));
            if (twin->edge != NONE) mesh_link_edges(mesh, side->edge, twin->edge);
        }
        current = side->next;
    } while (current != first);
}

static void copy_to_mesh(face_merger *merger, nav_mesh *mesh, mesh_node *leaf, const layer *layers) {
    face_side *sides = merger->sides.items;
    for (uint32_t i = 0; i < merger->sides.count; i++)
        if (sides[i].next != NONE && sides[i].edge == NONE)
            add_face(mesh, leaf, sides, i, layers[sides[i].layer]);

    // Borders can be counted only now that all the faces are linked.
    for (uint32_t i = 0; i < merger->sides.count; i++) {
        if (sides[i].edge == NONE) continue;
        leaf->sides += layers[sides[i].layer].kind == FACE_FLOOR;
        leaf->borders += is_border(mesh, sides[i].edge);
    }
}

bool faces_add(const skulk_allocator *memory, face_merger *merger, nav_mesh *mesh, mesh_node *leaf,
               const triangulation *triangulation, const layering *layering) {
    ASSERT(mesh_node_is_leaf(leaf));
    if (layering->layers.count == 0) return true;

    // Reserve for the case that nothing merges. So copying to the mesh cannot fail.
    uint32_t edge_count = triangulation->half_edges.count;
    if (!reserve_sides(memory, merger, edge_count, layering)) return false;
    if (!array_reserve(memory, &mesh->edges, (size_t)mesh->edges.count + merger->sides.count)) return false;
    if (!array_reserve(memory, &mesh->faces, (size_t)mesh->faces.count + merger->sides.count / 3))
        return false;

    make_triangles(merger, triangulation, layering);
    pair_sides(merger, mesh->level, layering, edge_count);
    if (!hairlines_remove(memory, merger, mesh, triangulation, layering)) return false;

    remove_diagonals(merger);
    remove_straight_corners(merger);
    copy_to_mesh(merger, mesh, leaf, layering->layers.items);
    return true;
}

void face_merger_free(const skulk_allocator *memory, face_merger *merger) {
    array_free(memory, &merger->sides);
    array_free(memory, &merger->first_side);
    array_free(memory, &merger->diagonals);
    array_free(memory, &merger->layer_sizes);
}
