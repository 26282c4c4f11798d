// Stitches by a sweep. The loose edges are sorted along each seam, and two that overlap, face each other and
// are near enough in height are linked along their overlap.
#include "mesh/stitch.h"

#include "mesh/pools.h"

// A loose edge's sort key holds, from the top: a bit for a vertical seam, the position of the seam, and the
// edge's low end along it. Both numbers are measured from the low corner of the mesh.
enum { KEY_COORDINATE_BITS = 31, KEY_VERTICAL_BIT = 2 * KEY_COORDINATE_BITS };

static uint64_t seam_key(bool is_vertical, ipoint low_end) {
    ASSERT(low_end.x >= 0 && low_end.y >= 0);
    uint64_t position = (uint64_t)(is_vertical ? low_end.x : low_end.y);
    uint64_t along = (uint64_t)(is_vertical ? low_end.y : low_end.x);
    return (uint64_t)is_vertical << KEY_VERTICAL_BIT | position << KEY_COORDINATE_BITS | along;
}

static bool key_is_vertical(uint64_t key) { return key >> KEY_VERTICAL_BIT; }

static bool keys_share_seam(uint64_t a, uint64_t b) {
    return a >> KEY_COORDINATE_BITS == b >> KEY_COORDINATE_BITS;
}

bool stitch_reserve(const skulk_allocator *memory, stitcher *stitcher, nav_mesh *mesh) {
    size_t most_splits = stitch_most_splits(mesh);
    size_t most_loose = mesh->seam_count + most_splits;

    if (!array_reserve(memory, &mesh->edges, mesh->edges.count + most_splits)) return false;
    if (most_loose <= stitcher->loose.capacity && 2 * most_loose <= stitcher->order.capacity) return true;

    // The old arrays hold nothing that is worth copying. Sorting needs as much room again.
    size_t room = most_loose + most_loose / 2;
    stitcher_free(memory, stitcher);
    return array_reserve(memory, &stitcher->loose, room) && array_reserve(memory, &stitcher->order, 2 * room);
}

/// Joins to a loose edge the loose pieces that were split from it, for neighbours that are now gone.
static void undo_splits(nav_mesh *mesh, uint32_t edge) {
    mesh_edge *edges = mesh->edges.items;
    for (;;) {
        uint32_t piece = edges[edge].next;
        if (!edges[piece].is_split || edges[piece].twin != NONE) return;

        edges[edge].next = edges[piece].next;
        edges[edges[edge].next].previous = edge;
        mesh_free_edge(mesh, piece);
    }
}

static void add_loose_edge(stitcher *stitcher, const nav_mesh *mesh, uint32_t edge, ibox box) {
    ipoint from = mesh->edges.items[edge].at;
    ipoint to = edge_end(mesh, edge);
    ASSERT(from.x == to.x || from.y == to.y);
    ibox extent = box_around(from, to);
    if (!boxes_meet(extent, box)) return;

    // stitch_reserve has made room. A build without assertions still never writes past it.
    uint32_t index = stitcher->loose.count;
    bool has_room = index < stitcher->loose.capacity && 2 * (index + 1) <= stitcher->order.capacity;
    ASSERT(has_room);
    if (!has_room) return;

    bool is_vertical = from.x == to.x;
    loose_edge loose = {
        .edge = edge,
        .low = is_vertical ? extent.low.y : extent.low.x,
        .high = is_vertical ? extent.high.y : extent.high.x,
        .is_rising = is_vertical ? from.y < to.y : from.x < to.x,
    };
    uint32_t surface = mesh->faces.items[mesh->edges.items[edge].face].surface;
    surface_reach(mesh->level, surface, &loose.lowest, &loose.highest);

    ipoint low_end = ipoint_sub(extent.low, mesh->nodes.items[MESH_ROOT].box.low);
    stitcher->order.items[index] = (sort_item){seam_key(is_vertical, low_end), index};
    stitcher->loose.items[stitcher->loose.count++] = loose;
}

static void gather_loose_edges(stitcher *stitcher, nav_mesh *mesh, ibox box) {
    const mesh_edge *edges = mesh->edges.items;
    stitcher->loose.count = 0;

    face_cursor cursor;
    faces_in_box(&cursor, mesh, box);
    for (uint32_t face; (face = next_face(&cursor)) != NONE;) {
        uint32_t first = mesh->faces.items[face].edge;
        uint32_t edge = first;
        do {
            if (edges[edge].on_seam && edges[edge].twin == NONE) {
                undo_splits(mesh, edge);
                add_loose_edge(stitcher, mesh, edge, box);
            }
            edge = edges[edge].next;
        } while (edge != first);
    }
}

/// Splits a loose edge at a point inside it, and returns the second piece.
static uint32_t split_edge(nav_mesh *mesh, uint32_t edge, ipoint at) {
    mesh_edge *edges = mesh->edges.items;
    ASSERT(edges[edge].on_seam && edges[edge].twin == NONE);
    ASSERT(dot(ipoint_sub(at, edges[edge].at), ipoint_sub(edge_end(mesh, edge), at)) > 0);

    uint32_t piece = mesh_take_edge(mesh);
    edges[piece] = (mesh_edge){
        .at = at,
        .next = edges[edge].next,
        .previous = edge,
        .twin = NONE,
        .across = NONE,
        .face = edges[edge].face,
        .on_seam = true,
        .is_split = true,
    };
    edges[edges[edge].next].previous = piece;
    edges[edge].next = piece;
    return piece;
}

/// The piece of `edge`, which may have been split since it was gathered, that runs at least from `from` to
/// `to`. NONE if some of that interval is linked already.
static uint32_t loose_piece_covering(const nav_mesh *mesh, uint32_t edge, ipoint from, ipoint to) {
    ipoint along = ipoint_sub(to, from);
    uint32_t piece = edge;
    while (dot(along, ipoint_sub(edge_end(mesh, piece), from)) <= 0) piece = mesh->edges.items[piece].next;

    bool reaches_end = dot(along, ipoint_sub(edge_end(mesh, piece), to)) >= 0;
    return reaches_end && mesh->edges.items[piece].twin == NONE ? piece : NONE;
}

/// Splits `edge` as needed, and returns the piece that runs exactly from `from` to `to`.
static uint32_t trim_edge(nav_mesh *mesh, uint32_t edge, ipoint from, ipoint to) {
    if (!same_point(mesh->edges.items[edge].at, from)) edge = split_edge(mesh, edge, from);
    if (!same_point(edge_end(mesh, edge), to)) split_edge(mesh, edge, to);
    return edge;
}

/// As inside a leaf, a surface is linked to itself before any steps to other surfaces are.
typedef enum stitch_pass { LINK_SAME_SURFACES, LINK_STEPS } stitch_pass;

/// Links two edges along their overlap, if their surfaces join there and it is still loose on both.
static void link_overlap(nav_mesh *mesh, const loose_edge *rising, const loose_edge *falling,
                         bool is_vertical, stitch_pass pass) {
    const mesh_edge *edges = mesh->edges.items;
    uint32_t one = mesh->faces.items[edges[rising->edge].face].surface;
    uint32_t other = mesh->faces.items[edges[falling->edge].face].surface;
    if (pass != (one == other ? LINK_SAME_SURFACES : LINK_STEPS)) return;

    int32_t low = imax(rising->low, falling->low);
    int32_t high = imin(rising->high, falling->high);
    ASSERT(low < high);
    ipoint on_seam = edges[rising->edge].at;
    ipoint from = is_vertical ? (ipoint){on_seam.x, low} : (ipoint){low, on_seam.y};
    ipoint to = is_vertical ? (ipoint){on_seam.x, high} : (ipoint){high, on_seam.y};
    if (!surfaces_join(mesh->level, one, other, from, to)) return;

    uint32_t forward = loose_piece_covering(mesh, rising->edge, from, to);
    uint32_t backward = loose_piece_covering(mesh, falling->edge, to, from);
    if (forward == NONE || backward == NONE) return;

    forward = trim_edge(mesh, forward, from, to);
    backward = trim_edge(mesh, backward, to, from);
    ASSERT(same_point(edges[forward].at, edge_end(mesh, backward)));
    ASSERT(same_point(edges[backward].at, edge_end(mesh, forward)));
    mesh_link_edges(mesh, forward, backward);
}

/// Tries each pair of loose edges that overlap on one seam.
static void sweep(const stitcher *stitcher, nav_mesh *mesh, stitch_pass pass) {
    const sort_item *order = stitcher->order.items;
    uint32_t count = stitcher->loose.count;

    for (uint32_t i = 0; i < count; i++) {
        const loose_edge *one = &stitcher->loose.items[order[i].index];
        for (uint32_t k = i + 1; k < count && keys_share_seam(order[i].key, order[k].key); k++) {
            const loose_edge *other = &stitcher->loose.items[order[k].index];
            if (other->low >= one->high) break;

            bool heights_overlap = one->lowest <= other->highest && other->lowest <= one->highest;
            if (!heights_overlap || one->is_rising == other->is_rising) continue;

            const loose_edge *rising = one->is_rising ? one : other;
            const loose_edge *falling = one->is_rising ? other : one;
            link_overlap(mesh, rising, falling, key_is_vertical(order[i].key), pass);
        }
    }
}

void stitch_box(stitcher *stitcher, nav_mesh *mesh, ibox box) {
    gather_loose_edges(stitcher, mesh, box);
    uint32_t count = stitcher->loose.count;
    if (count == 0) return;

    sort_items(stitcher->order.items, stitcher->order.items + count, count);
    sweep(stitcher, mesh, LINK_SAME_SURFACES);
    if (!mesh->level->flat) sweep(stitcher, mesh, LINK_STEPS);
}

void stitcher_free(const skulk_allocator *memory, stitcher *stitcher) {
    array_free(memory, &stitcher->loose);
    array_free(memory, &stitcher->order);
}
