#include "nav/mesh.h"

#include "nav/inflate.h"
#include "nav/workshop.h"

/// The most corners in a leaf. Large leaves make large faces, which search fast; small ones rebuild fast.
enum { TILE_CORNERS = 96, CARVED_CORNERS = 16, SMALLEST_LEAF = 256, FEW_SPOTS = 4 };
#define NEARLY_HALF 0.4913706

void faces_in_box(face_cursor *cursor, const nav_mesh *mesh, ibox box) {
    cursor->mesh = mesh;
    cursor->box = box;
    cursor->face = NONE;
    cursor->stack[0] = 0;
    cursor->depth = 1;
}

uint32_t next_face(face_cursor *cursor) {
    const nav_mesh *mesh = cursor->mesh;
    for (;;) {
        while (cursor->face != NONE) {
            uint32_t id = cursor->face;
            cursor->face = mesh->faces.items[id].next;
            if (boxes_meet(mesh->faces.items[id].box, cursor->box)) return id;
        }
        if (cursor->depth == 0) return NONE;
        const mesh_node *node = &mesh->nodes.items[cursor->stack[--cursor->depth]];
        if (!boxes_meet(node->box, cursor->box)) continue;
        cursor->face = node->faces;
        if (node->low == NONE) continue;
        cursor->stack[cursor->depth++] = node->high;
        cursor->stack[cursor->depth++] = node->low;
    }
}

uint32_t node_add(workshop *shop, ibox box) {
    nav_mesh *mesh = shop->mesh;
    mesh_node node = {.box = box, .low = NONE, .high = NONE, .faces = NONE};
    uint32_t id = mesh->nodes.unused;
    if (id == NONE) return array_push(shop->memory, &mesh->nodes, node) ? mesh->nodes.count - 1 : NONE;
    mesh->nodes.unused = mesh->nodes.items[id].low;
    mesh->nodes.items[id] = node;
    return id;
}

void node_remove(nav_mesh *mesh, uint32_t id) {
    if (id == NONE) return;
    mesh_node *node = &mesh->nodes.items[id];
    remove_faces(mesh, node);
    node_remove(mesh, node->low);
    node_remove(mesh, node->high);
    node->low = mesh->nodes.unused;
    mesh->nodes.unused = id;
}

void node_sum_halves(nav_mesh *mesh, uint32_t id) {
    mesh_node *nodes = mesh->nodes.items, *node = &nodes[id];
    node->floor_area = nodes[node->low].floor_area + nodes[node->high].floor_area;
    node->sides = nodes[node->low].sides + nodes[node->high].sides;
    node->borders = nodes[node->low].borders + nodes[node->high].borders;
    node->excess = nodes[node->low].excess + nodes[node->high].excess;
}

/// About half of a box, across its longer side. The line keeps well clear of round numbers: a cut is rounded,
/// and one a unit from the tip of a wall could blunt it, and so open a gap of no width.
static half_plane half_of(ibox box, bool above) {
    ipoint size = minus(box.high, box.low);
    bool along_y = size.y > size.x;
    int32_t middle =
        along_y ? box.low.y + (int32_t)(size.y * NEARLY_HALF) : box.low.x + (int32_t)(size.x * NEARLY_HALF);
    return (half_plane){along_y, above, middle + (middle % 2 == 0)};
}

static ibox box_within(ibox box, half_plane half) {
    ipoint *corner = half.above ? &box.low : &box.high;
    *(half.along_y ? &corner->y : &corner->x) = half.line;
    return box;
}

bool contents_narrow(workshop *shop, contents *inside, bool above) {
    half_plane half = half_of(inside->box, above);
    inside->box = box_within(inside->box, half);
    range all = inside->obstacles;
    if (!array_reserve(shop->memory, &shop->near, shop->near.count + all.count)) return false;
    inside->obstacles.first = shop->near.count;
    ibox grown = box_grown(inside->box, shop->mesh->reach);
    for (uint32_t i = 0; i < all.count; i++)
        if (boxes_meet(near_obstacle(shop, all, i)->box, grown))
            shop->near.items[shop->near.count++] = shop->near.items[all.first + i];
    inside->obstacles.count = shop->near.count - inside->obstacles.first;
    return strokes_clip(shop->memory, &shop->strokes, &inside->strokes, half, &shop->steps);
}

uint32_t contents_corners(const workshop *shop, const contents *inside, bool with_obstacles,
                          uint32_t enough) {
    uint32_t corners = 0, weight = shop->mesh->reach ? 4 : 1;
    ibox box = inside->box;
    for (uint32_t i = 0; i < inside->strokes.count && corners < enough; i++)
        corners += starts_at_corner(&shop->strokes.items[inside->strokes.first + i]);
    for (uint32_t i = 0; with_obstacles && i < inside->obstacles.count && corners < enough; i++) {
        const ipoint_array *outline = &near_obstacle(shop, inside->obstacles, i)->outline;
        for (uint32_t k = 0; k < outline->count; k++) corners += weight * box_holds(box, outline->items[k]);
    }
    return corners;
}

/// A few different points, from among many.
typedef struct spots {
    ipoint at[FEW_SPOTS];
    uint32_t count;
} spots;

/// False if there is no room for it.
static bool add_spot(spots *few, ipoint at) {
    for (uint32_t i = 0; i < few->count; i++)
        if (same_point(few->at[i], at)) return true;
    if (few->count == FEW_SPOTS) return false;
    few->at[few->count++] = at;
    return true;
}

/// No dividing parts corners that lie on one spot, as those of a tower's storeys do.
static bool has_few_spots(const workshop *shop, const contents *inside, bool with_obstacles) {
    spots few = {.count = 0};
    for (uint32_t i = 0; i < inside->strokes.count; i++) {
        const stroke *edge = &shop->strokes.items[inside->strokes.first + i];
        if (starts_at_corner(edge) && !add_spot(&few, edge->from)) return false;
    }
    for (uint32_t i = 0; with_obstacles && i < inside->obstacles.count; i++) {
        const ipoint_array *outline = &near_obstacle(shop, inside->obstacles, i)->outline;
        for (uint32_t k = 0; k < outline->count; k++)
            if (box_holds(inside->box, outline->items[k]) && !add_spot(&few, outline->items[k])) return false;
    }
    return true;
}

bool contents_are_crowded(const workshop *shop, const contents *inside, bool with_obstacles) {
    ipoint size = minus(inside->box.high, inside->box.low);
    uint32_t most = TILE_CORNERS;
    if (with_obstacles && inside->obstacles.count)
        most = shop->mesh->reach ? 2 * CARVED_CORNERS : CARVED_CORNERS;
    return imax(size.x, size.y) > SMALLEST_LEAF &&
           contents_corners(shop, inside, with_obstacles, most + 1) > most &&
           !has_few_spots(shop, inside, with_obstacles);
}

bool node_grow(workshop *shop, uint32_t id, contents inside, bool in_tile) {
    nav_mesh *mesh = shop->mesh;
    if (!in_tile && shop->bare && is_all_too_near(shop->bare, inside.box, mesh->reach))
        inside.strokes.count = 0;
    if (!in_tile && !contents_are_crowded(shop, &inside, false)) {
        mesh_node *tile = &mesh->nodes.items[id];
        tile->is_tile = in_tile = true;
        if (!strokes_copy(shop->memory, &mesh->strokes, &shop->strokes, inside.strokes, &tile->strokes))
            return false;
    }
    if (in_tile && !contents_are_crowded(shop, &inside, true)) return leaf_build(shop, id, inside);
    // The halves take the whole's place on the stack, so that it holds each stroke about once.
    contents halves[2] = {inside, inside};
    if (!contents_narrow(shop, &halves[1], true) || !contents_narrow(shop, &halves[0], false)) return false;
    uint32_t freed = halves[1].strokes.first - inside.strokes.first;
    strokes_move_down(&shop->strokes, halves[1].strokes.first, inside.strokes.first);
    for (int above = 0; above < 2; above++) {
        contents *half = &halves[above];
        half->strokes.first -= freed;
        shop->strokes.count = half->strokes.first + half->strokes.count;
        shop->near.count = half->obstacles.first + half->obstacles.count;
        uint32_t child = node_add(shop, half->box);
        *(above ? &mesh->nodes.items[id].high : &mesh->nodes.items[id].low) = child;
        if (child == NONE || !node_grow(shop, child, *half, in_tile)) return false;
    }
    node_sum_halves(mesh, id);
    return true;
}

static bool build(workshop *shop, nav_mesh *mesh, const nav_mesh *bare) {
    const skulk_allocator *memory = shop->memory;
    const nav_ground *ground = mesh->ground;
    contents all = {.box = ground->box};
    if (!list_obstacles(shop, &all) || node_add(shop, all.box) == NONE ||
        !array_reserve(memory, &mesh->channels, ground->channels.count))
        return false;
    for (; mesh->channels.count < ground->channels.count; mesh->channels.count++)
        mesh->channels.items[mesh->channels.count] = ground->channels.items[mesh->channels.count];
    ipoint size = minus(all.box.high, all.box.low);
    bool fits = mesh->reach < LATTICE_FLOOR && mesh->reach < imin(size.x, size.y);
    if (mesh->reach == 0 ? !strokes_copy(memory, &shop->strokes, &ground->strokes,
                                         (range){0, ground->strokes.count}, &all.strokes)
                         : fits && !inflate_level(memory, mesh, bare, &shop->strokes, &shop->work))
        return false;
    if (!strokes_clip_to_box(memory, &shop->strokes, 0, all.box, &shop->steps)) return false;
    all.strokes = (range){0, shop->strokes.count};
    shop->bare = bare;
    mesh->spare_work = shop->work.left;
    if (!node_grow(shop, 0, all, false) || !stitch_reserve(memory, &shop->needle, mesh)) return false;
    stitch(&shop->needle, mesh, all.box);
    return true;
}

static nav_mesh *create(workshop *shop, const nav_ground *ground, const nav_mesh *bare, double radius,
                        const obstacle_array *obstacles) {
    shop->work.left = 0;
    nav_mesh *mesh = memory_take(shop->memory, 1, sizeof *mesh);
    if (!mesh) return NULL;
    *mesh = (nav_mesh){.ground = ground, .base = mesh, .radius = radius};
    mesh->reach = (int32_t)lesser(radius * ground->grid.scale, LATTICE_FLOOR);
    mesh->edges.unused = mesh->faces.unused = mesh->nodes.unused = NONE;
    workshop_start(shop, mesh, obstacles);
    bool built = build(shop, mesh, bare);
    workshop_tidy(shop);
    if (built) return mesh;
    mesh_destroy(mesh);
    return NULL;
}

/// Builds a mesh, to learn which surfaces overlap and which run into each other.
static nav_mesh *survey(workshop *shop, nav_ground *ground, const obstacle_array *obstacles) {
    ground->stacked = false;
    shop->surveyed = ground;
    nav_mesh *mesh = create(shop, ground, NULL, 0, obstacles);
    shop->surveyed = NULL;
    return mesh;
}

nav_mesh *mesh_create_base(workshop *shop, nav_ground *ground, const obstacle_array *obstacles) {
    if (ground->flat || ground->surveyed) return create(shop, ground, NULL, 0, obstacles);
    ground->surveyed = true;
    nav_mesh *mesh = survey(shop, ground, obstacles);
    if (mesh && shop->cuts.count) {
        mesh_destroy(mesh);
        if (!sort_array_tidy(shop->memory, &shop->cuts)) return NULL;
        ground->cuts = shop->cuts;
        shop->cuts = (sort_array){0};
        mesh = survey(shop, ground, obstacles);
    }
    // A load builds without the survey, so a mesh whose excess may hold some of that work is not kept.
    if (!mesh || (!ground->stacked && mesh->nodes.items[0].excess == 0)) return mesh;
    mesh_destroy(mesh);
    return create(shop, ground, NULL, 0, obstacles);
}

nav_mesh *mesh_create_inflated(workshop *shop, const nav_mesh *bare, double radius,
                               const obstacle_array *obstacles) {
    return create(shop, bare->ground, bare, radius, obstacles);
}

void mesh_destroy(nav_mesh *mesh) {
    if (!mesh) return;
    const skulk_allocator *memory = &mesh->ground->memory;
    array_free(memory, &mesh->edges);
    array_free(memory, &mesh->faces);
    array_free(memory, &mesh->nodes);
    array_free(memory, &mesh->strokes);
    array_free(memory, &mesh->channels);
    array_free(memory, &mesh->band_surfaces);
    memory_free(memory, mesh);
}
