#include "mesh/faces.h"

enum { WORK_PER_SIDE = 64, WORK_PER_PAIR = 2 };

static range layers_of(const layering *found, uint32_t half) {
    uint32_t id = found->region_of.items[half];
    return id == NONE ? (range){0, 0} : found->regions.items[id].layers;
}

static bool add_sides(const skulk_allocator *memory, face_maker *maker, const triangulation *triangles,
                      const layering *found) {
    const half_edge *halves = triangles->halves.items;
    size_t total = 0;
    if (!array_reserve(memory, &maker->first_side, triangles->halves.count)) return false;
    uint32_t *first = maker->first_side.items;
    for (uint32_t e = 0; e < triangles->halves.count; e++) {
        first[e] = (uint32_t)total;
        int64_t count = layers_of(found, e).count;
        total += (size_t)count;
        if (!spend(found->work,
                   count * (WORK_PER_SIDE + WORK_PER_PAIR * (int64_t)layers_of(found, e ^ 1).count)))
            return false;
    }
    if (!array_reserve(memory, &maker->sides, total) || !array_reserve(memory, &maker->diagonals, total))
        return false;
    maker->sides.count = (uint32_t)total;
    for (uint32_t e = 0; e < triangles->halves.count; e++) {
        range list = layers_of(found, e);
        uint32_t next = halves[e].next;
        for (uint32_t k = 0; k < list.count; k++)
            maker->sides.items[first[e] + k] = (face_side){triangles->points[halves[e].origin],
                                                           first[next] + k,
                                                           first[halves[next].next] + k,
                                                           NONE,
                                                           list.first + k,
                                                           NONE};
    }
    return true;
}

/// Pairs the layers on either side of an edge: each with its own surface if it can, else with one that it
/// meets.
static void pair_sides(face_maker *maker, const prepared_level *level, const layering *found, uint32_t e) {
    uint32_t left = layers_of(found, e).count, right = layers_of(found, e ^ 1).count;
    uint32_t first = maker->first_side.items[e], second = maker->first_side.items[e ^ 1];
    for (int pass = 0; pass < (level->flat ? 1 : 2); pass++)
        for (uint32_t i = first; i < first + left; i++)
            for (uint32_t k = second; k < second + right && maker->sides.items[i].twin == NONE; k++) {
                face_side *a = &maker->sides.items[i], *b = &maker->sides.items[k];
                const layer *one = &found->layers.items[a->layer], *other = &found->layers.items[b->layer];
                if (b->twin != NONE ||
                    (pass == 0 ? one->surface != other->surface
                               : !surfaces_join(level, one->surface, other->surface, a->at, b->at)))
                    continue;
                a->twin = k;
                b->twin = i;
                ipoint along = ipoint_sub(a->at, b->at);
                if (pass == 0 && one->area == other->area && one->kind == other->kind)
                    maker->diagonals.items[maker->diagonals.count++] =
                        (sort_item){~(uint64_t)dot(along, along), i};
            }
}

/// Whether the corner at the start of `side` stays convex without it.
static bool stays_convex(const face_side *sides, const face_side *side) {
    ipoint in = ipoint_sub(side->at, sides[side->previous].at);
    ipoint out = ipoint_sub(sides[sides[sides[side->twin].next].next].at, side->at);
    int64_t turn = cross(in, out);
    return turn > 0 || (turn == 0 && dot(in, out) > 0);
}

static void chain(face_side *sides, uint32_t from, uint32_t to) {
    sides[from].next = to;
    sides[to].previous = from;
}

/// Takes out every diagonal that it can, longest first, and every corner in the middle of a straight wall.
static void merge(face_maker *maker) {
    face_side *sides = maker->sides.items;
    sort_items(maker->diagonals.items, maker->diagonals.items + maker->diagonals.count,
               maker->diagonals.count);
    for (uint32_t i = 0; i < maker->diagonals.count; i++) {
        face_side *side = &sides[maker->diagonals.items[i].index], *twin = &sides[side->twin];
        if (!stays_convex(sides, side) || !stays_convex(sides, twin)) continue;
        chain(sides, side->previous, twin->next);
        chain(sides, twin->previous, side->next);
        side->next = twin->next = NONE;
    }
    for (uint32_t i = 0; i < maker->sides.count; i++) {
        face_side *side = &sides[i];
        if (side->next == NONE || side->twin != NONE || sides[side->previous].twin != NONE ||
            orient(sides[side->previous].at, side->at, sides[side->next].at) != 0)
            continue;
        chain(sides, side->previous, side->next);
        side->next = NONE;
    }
}

uint32_t take_edge(nav_mesh *mesh) {
    uint32_t e = mesh->edges.unused;
    if (e == NONE) return mesh->edges.count++;
    mesh->edges.unused = mesh->edges.items[e].next;
    return e;
}

void give_back_edge(nav_mesh *mesh, uint32_t e) {
    mesh->edges.items[e].next = mesh->edges.unused;
    mesh->edges.items[e].face = NONE;
    mesh->edges.unused = e;
}

void link_edges(nav_mesh *mesh, uint32_t a, uint32_t b) {
    mesh_edge *one = &mesh->edges.items[a], *other = &mesh->edges.items[b];
    one->twin = b;
    other->twin = a;
    if (mesh->faces.items[one->face].kind != FACE_FLOOR || mesh->faces.items[other->face].kind != FACE_FLOOR)
        return;
    one->across = b;
    other->across = a;
}

static bool on_border(ibox box, ipoint a, ipoint b) {
    return (a.x == b.x && (a.x == box.low.x || a.x == box.high.x)) ||
           (a.y == b.y && (a.y == box.low.y || a.y == box.high.y));
}

static void add_face(nav_mesh *mesh, mesh_node *leaf, face_side *sides, uint32_t first, layer cover) {
    uint32_t id = mesh->faces.unused, s = first;
    if (id == NONE)
        id = mesh->faces.count++;
    else
        mesh->faces.unused = mesh->faces.items[id].next;
    do {
        sides[s].edge = take_edge(mesh);
        s = sides[s].next;
    } while (s != first);
    mesh_face *face = &mesh->faces.items[id];
    *face = (mesh_face){EMPTY_BOX, sides[first].edge, leaf->faces, cover.surface, cover.area, cover.kind};
    leaf->faces = id;
    do {
        const face_side *side = &sides[s], *next = &sides[side->next];
        bool on_seam = on_border(leaf->box, side->at, next->at);
        mesh->edges.items[side->edge] =
            (mesh_edge){side->at, next->edge, sides[side->previous].edge, NONE, NONE, id, on_seam, false};
        mesh->seam_count += on_seam;
        face->box = box_with(face->box, side->at);
        if (cover.kind == FACE_FLOOR) leaf->floor_area += (double)orient(sides[first].at, side->at, next->at);
        if (side->twin != NONE && sides[side->twin].edge != NONE)
            link_edges(mesh, side->edge, sides[side->twin].edge);
        s = side->next;
    } while (s != first);
}

bool make_faces(const skulk_allocator *memory, face_maker *maker, nav_mesh *mesh, mesh_node *leaf,
                const triangulation *triangles, const layering *found) {
    if (found->layers.count == 0) return true;
    if (!add_sides(memory, maker, triangles, found) ||
        !array_reserve(memory, &mesh->edges, (size_t)mesh->edges.count + maker->sides.count) ||
        !array_reserve(memory, &mesh->faces, (size_t)mesh->faces.count + maker->sides.count / 3))
        return false;
    maker->diagonals.count = 0;
    for (uint32_t e = 0; e < triangles->halves.count; e += 2) pair_sides(maker, mesh->level, found, e);
    merge(maker);
    for (uint32_t i = 0; i < maker->sides.count; i++) {
        const face_side *side = &maker->sides.items[i];
        if (side->next != NONE && side->edge == NONE)
            add_face(mesh, leaf, maker->sides.items, i, found->layers.items[side->layer]);
    }
    for (uint32_t i = 0; i < maker->sides.count; i++) {
        const face_side *side = &maker->sides.items[i];
        if (side->edge == NONE) continue;
        leaf->sides += found->layers.items[side->layer].kind == FACE_FLOOR;
        leaf->borders += is_border(mesh, side->edge);
    }
    return true;
}

void remove_faces(nav_mesh *mesh, const mesh_node *leaf) {
    for (uint32_t id = leaf->faces, after; id != NONE; id = after) {
        mesh_face *face = &mesh->faces.items[id];
        // Last to first, so that the next face to take them has them in order.
        for (uint32_t e = mesh->edges.items[face->edge].previous;;) {
            mesh_edge edge = mesh->edges.items[e];
            if (edge.twin != NONE)
                mesh->edges.items[edge.twin].twin = mesh->edges.items[edge.twin].across = NONE;
            mesh->seam_count -= edge.on_seam && !edge.is_split;
            give_back_edge(mesh, e);
            if (e == face->edge) break;
            e = edge.previous;
        }
        after = face->next;
        face->kind = FACE_UNUSED;
        face->next = mesh->faces.unused;
        mesh->faces.unused = id;
    }
}

void face_maker_free(const skulk_allocator *memory, face_maker *maker) {
    array_free(memory, &maker->sides);
    array_free(memory, &maker->first_side);
    array_free(memory, &maker->diagonals);
}
