#include "mesh/stitch.h"

#include "mesh/faces.h"

bool stitch_reserve(const skulk_allocator *memory, stitcher *needle, nav_mesh *mesh) {
    // Each end of an edge on a seam can split one edge on the other side.
    size_t most = 3 * (size_t)mesh->seam_count;
    return array_reserve(memory, &mesh->edges, mesh->edges.count + 2 * (size_t)mesh->seam_count) &&
           array_reserve(memory, &needle->loose, most) && array_reserve(memory, &needle->order, 2 * most);
}

/// Undoes the splits after the loose edge `e` that nothing needs any more.
static void mend(nav_mesh *mesh, uint32_t e) {
    mesh_edge *edges = mesh->edges.items;
    for (uint32_t next = edges[e].next; edges[next].is_split && edges[next].twin == NONE;
         next = edges[e].next) {
        edges[e].next = edges[next].next;
        edges[edges[e].next].previous = e;
        give_back_edge(mesh, next);
    }
}

static void gather(stitcher *needle, nav_mesh *mesh, uint32_t face, ibox box) {
    const mesh_edge *edges = mesh->edges.items;
    ipoint corner = mesh->nodes.items[0].box.low;
    uint32_t first = mesh->faces.items[face].edge, e = first;
    do {
        if (edges[e].on_seam && edges[e].twin == NONE) {
            mend(mesh, e);
            ipoint a = edges[e].at, b = edge_end(mesh, e);
            ibox stretch = box_around(a, b);
            bool upright = a.x == b.x;
            ipoint low = ipoint_sub(stretch.low, corner);
            uint64_t key = upright ? (uint64_t)1 << 62 | (uint64_t)low.x << 31 | (uint64_t)low.y
                                   : (uint64_t)low.y << 31 | (uint64_t)low.x;
            if (boxes_meet(stretch, box) && needle->loose.count < needle->loose.capacity &&
                2 * needle->loose.count + 2 <= needle->order.capacity) {
                needle->order.items[needle->loose.count] = (sort_item){key, needle->loose.count};
                loose_edge *made = &needle->loose.items[needle->loose.count++];
                *made = upright ? (loose_edge){e, stretch.low.y, stretch.high.y, a.y < b.y, 0, 0}
                                : (loose_edge){e, stretch.low.x, stretch.high.x, a.x < b.x, 0, 0};
                surface_reach(mesh->level, mesh->faces.items[face].surface, &made->lowest, &made->highest);
            }
        }
        e = edges[e].next;
    } while (e != first);
}

static uint32_t split(nav_mesh *mesh, uint32_t e, ipoint at) {
    uint32_t made = take_edge(mesh);
    mesh_edge *edges = mesh->edges.items;
    edges[made] = (mesh_edge){at, edges[e].next, e, NONE, NONE, edges[e].face, true, true};
    edges[edges[e].next].previous = made;
    edges[e].next = made;
    return made;
}

/// The piece of `e`, which may have been split, that holds the stretch from `from` to `to`. NONE if some of
/// that is linked already.
static uint32_t piece_holding(const nav_mesh *mesh, uint32_t e, ipoint from, ipoint to) {
    ipoint along = ipoint_sub(to, from);
    while (dot(along, ipoint_sub(edge_end(mesh, e), from)) <= 0) e = mesh->edges.items[e].next;
    return mesh->edges.items[e].twin == NONE && dot(along, ipoint_sub(edge_end(mesh, e), to)) >= 0 ? e : NONE;
}

static uint32_t cut_out(nav_mesh *mesh, uint32_t e, ipoint from, ipoint to) {
    if (!same_point(mesh->edges.items[e].at, from)) e = split(mesh, e, from);
    if (!same_point(edge_end(mesh, e), to)) split(mesh, e, to);
    return e;
}

static void match(nav_mesh *mesh, const loose_edge *rising, const loose_edge *falling, bool upright,
                  bool same_surface) {
    const mesh_edge *edges = mesh->edges.items;
    ipoint from = edges[rising->edge].at, to = from;
    *(upright ? &from.y : &from.x) = imax(rising->low, falling->low);
    *(upright ? &to.y : &to.x) = imin(rising->high, falling->high);
    uint32_t one = mesh->faces.items[edges[rising->edge].face].surface;
    uint32_t other = mesh->faces.items[edges[falling->edge].face].surface;
    if ((one == other) != same_surface || !surfaces_join(mesh->level, one, other, from, to)) return;
    uint32_t a = piece_holding(mesh, rising->edge, from, to),
             b = piece_holding(mesh, falling->edge, to, from);
    if (a == NONE || b == NONE) return;
    a = cut_out(mesh, a, from, to);
    link_edges(mesh, a, cut_out(mesh, b, to, from));
}

void stitch(stitcher *needle, nav_mesh *mesh, ibox box) {
    needle->loose.count = 0;
    face_cursor cursor;
    faces_in_box(&cursor, mesh, box);
    for (uint32_t face; (face = next_face(&cursor)) != NONE;) gather(needle, mesh, face, box);
    uint32_t count = needle->loose.count;
    if (count == 0) return;
    sort_item *order = needle->order.items;
    sort_items(order, order + count, count);
    for (int pass = 0; pass < (mesh->level->flat ? 1 : 2); pass++)
        for (uint32_t i = 0; i < count; i++) {
            const loose_edge *a = &needle->loose.items[order[i].index];
            for (uint32_t k = i + 1; k < count && order[k].key >> 31 == order[i].key >> 31; k++) {
                const loose_edge *b = &needle->loose.items[order[k].index];
                if (b->low >= a->high) break;
                if (a->lowest <= b->highest && b->lowest <= a->highest && a->rising != b->rising)
                    match(mesh, a->rising ? a : b, a->rising ? b : a, order[i].key >> 62, pass == 0);
            }
        }
}

void stitcher_free(const skulk_allocator *memory, stitcher *needle) {
    array_free(memory, &needle->loose);
    array_free(memory, &needle->order);
}
