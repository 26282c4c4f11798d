#include "nav/mesh.h"

#include "base/error.h"
#include "nav/faces.h"
#include "nav/inflate.h"
#include "nav/stitch.h"

#include <string.h>

/// The most corners in a leaf. Large leaves make large faces, which search fast; small ones rebuild fast.
enum { TILE_CORNERS = 96, CARVED_CORNERS = 16, SMALLEST_LEAF = 256 };

/// What a build may spend; see arrange.h. A radius makes neighbouring edges cross, so it gets more.
enum {
    WORK_FOR_ANY_MESH = 1 << 28,
    WORK_PER_CLIP = 4,
    WORK_PER_STROKE = 768,
    WORK_PER_INFLATED_STROKE = 4096
};
#define NEARLY_HALF 0.4913706

typedef struct replacement {
    nav_mesh *mesh;
    uint32_t node, fresh;
} replacement;

struct workshop {
    const skulk_allocator *memory;
    nav_mesh *mesh;
    const nav_mesh *bare; ///< Set while a mesh for a radius is first built.
    const obstacle_array *obstacles;
    ibox changed[2];
    nav_ground *surveyed; ///< Set while a ground's first mesh is built.
    sort_array cuts;
    stroke_array strokes; ///< A stack: each node's follow its parent's.
    index_array near;     ///< The same, of obstacles.
    sort_array steps;
    arrangement arranged;
    triangulation triangles;
    layering found;
    face_maker maker;
    stitcher needle;
    ARRAY(replacement) replacements;
};

/// What a node is built from, on the workshop's stacks.
typedef struct contents {
    ibox box;
    range strokes, obstacles;
} contents;

workshop *workshop_create(const skulk_allocator *memory) {
    workshop *shop = memory_zeroed(memory, 1, sizeof *shop);
    if (!shop) return NULL;
    shop->memory = memory;
    shop->found.work_left = &shop->arranged.work_left;
    return shop;
}

skulk_status workshop_failure(workshop *shop, skulk_error *error) {
    if (shop->arranged.work_left >= 0) return error_no_memory(error);
    shop->arranged.work_left = 0;
    return error_set(error, SKULK_LIMIT,
                     "the shapes cross or overlap too often; the limit is about a million crossings");
}

void workshop_destroy(workshop *shop) {
    if (!shop) return;
    const skulk_allocator *memory = shop->memory;
    array_free(memory, &shop->cuts);
    array_free(memory, &shop->strokes);
    array_free(memory, &shop->near);
    array_free(memory, &shop->steps);
    array_free(memory, &shop->replacements);
    arrangement_free(memory, &shop->arranged);
    triangulation_free(memory, &shop->triangles);
    layering_free(memory, &shop->found);
    face_maker_free(memory, &shop->maker);
    stitcher_free(memory, &shop->needle);
    memory_free(memory, shop);
}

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

static uint32_t add_node(workshop *shop, ibox box) {
    nav_mesh *mesh = shop->mesh;
    mesh_node node = {.box = box, .low = NONE, .high = NONE, .faces = NONE};
    uint32_t id = mesh->nodes.unused;
    if (id == NONE) return array_push(shop->memory, &mesh->nodes, node) ? mesh->nodes.count - 1 : NONE;
    mesh->nodes.unused = mesh->nodes.items[id].low;
    mesh->nodes.items[id] = node;
    return id;
}

static void remove_node(nav_mesh *mesh, uint32_t id) {
    if (id == NONE) return;
    mesh_node *node = &mesh->nodes.items[id];
    remove_faces(mesh, node);
    remove_node(mesh, node->low);
    remove_node(mesh, node->high);
    node->low = mesh->nodes.unused;
    mesh->nodes.unused = id;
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

static const obstacle *near_obstacle(const workshop *shop, range list, uint32_t i) {
    return &shop->obstacles->items[shop->near.items[list.first + i]];
}

/// Narrows `inside` to one of its halves.
static bool narrow(workshop *shop, contents *inside, bool above) {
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
    shop->arranged.work_left -= WORK_PER_CLIP * (int64_t)inside->strokes.count;
    return shop->arranged.work_left >= 0 &&
           strokes_clip(shop->memory, &shop->strokes, &inside->strokes, half, &shop->steps);
}

static bool is_crowded(const workshop *shop, const contents *inside, bool with_obstacles) {
    ipoint size = minus(inside->box.high, inside->box.low);
    if (imax(size.x, size.y) <= SMALLEST_LEAF) return false;
    uint32_t corners = 0, most = TILE_CORNERS;
    for (uint32_t i = 0; i < inside->strokes.count && corners <= most; i++)
        corners += starts_at_corner(&shop->strokes.items[inside->strokes.first + i]);
    if (with_obstacles && inside->obstacles.count)
        most = shop->mesh->reach ? 2 * CARVED_CORNERS : CARVED_CORNERS;
    for (uint32_t i = 0; with_obstacles && i < inside->obstacles.count && corners <= most; i++) {
        const ipoint_array *outline = &near_obstacle(shop, inside->obstacles, i)->outline;
        for (uint32_t k = 0; k < outline->count; k++)
            if (box_holds(inside->box, outline->items[k])) corners += shop->mesh->reach ? 4 : 1;
    }
    return corners > most;
}

static bool add_obstacle_strokes(workshop *shop, contents *inside) {
    channel_array *channels = &shop->found.obstacles;
    channels->count = 0;
    if (inside->obstacles.count == 0) return true;
    // The leaf's own strokes are on top of the stack, so these follow them.
    uint32_t first = shop->strokes.count;
    for (uint32_t i = 0; i < inside->obstacles.count; i++) {
        const obstacle *shape = near_obstacle(shop, inside->obstacles, i);
        if (!inflate_obstacle(shop->memory, &shop->strokes, &shape->outline, shop->mesh->reach,
                              shop->mesh->channels.count + channels->count) ||
            !array_push(shop->memory, channels, shape->shape) ||
            !array_push(shop->memory, channels, shape->shape))
            return false;
    }
    if (!strokes_clip_to_box(shop->memory, &shop->strokes, first, inside->box, &shop->steps)) return false;
    inside->strokes.count = shop->strokes.count - inside->strokes.first;
    return true;
}

static bool add_faces(workshop *shop, uint32_t id, range strokes) {
    const skulk_allocator *memory = shop->memory;
    mesh_node *leaf = &shop->mesh->nodes.items[id];
    nav_ground *surveyed = shop->surveyed;
    return arrange(memory, &shop->arranged, &shop->strokes.items[strokes.first], strokes.count, leaf->box) &&
           triangulate(memory, &shop->triangles, &shop->arranged) &&
           find_layers(memory, &shop->found, shop->mesh, &shop->triangles, leaf->box) &&
           (!surveyed || survey_layers(memory, &shop->found, surveyed, &shop->triangles, &shop->cuts,
                                       &surveyed->stacked)) &&
           make_faces(memory, &shop->maker, shop->mesh, leaf, &shop->triangles, &shop->found);
}

/// Meshes the strokes that bear on the heights in `shop->found`.
static bool add_storey(workshop *shop, uint32_t id, range all) {
    range own = {shop->strokes.count, 0};
    if (!array_reserve(shop->memory, &shop->strokes, (size_t)own.first + all.count)) return false;
    for (uint32_t i = all.first; i < all.first + all.count; i++) {
        const channel *shape = channel_of(shop->mesh, &shop->found, shop->strokes.items[i].channel);
        if (shape->low <= shop->found.high && shape->high >= shop->found.low)
            shop->strokes.items[own.first + own.count++] = shop->strokes.items[i];
    }
    return add_faces(shop, id, own);
}

/// Floors that are more than a step apart throughout a leaf are meshed apart, so that they do not cut each
/// other up.
static bool add_storeys(workshop *shop, uint32_t id, range strokes) {
    const nav_ground *ground = shop->mesh->ground;
    sort_array *floors = &shop->steps;
    floors->count = 0;
    for (uint32_t i = strokes.first; i < strokes.first + strokes.count; i++) {
        const channel *shape = channel_of(shop->mesh, &shop->found, shop->strokes.items[i].channel);
        if ((shape->kind == CHANNEL_FLOOR || shape->kind == CHANNEL_PIT) &&
            !array_push(shop->memory, floors,
                        (sort_item){sort_key(ground->surfaces.items[shape->index].low), shape->index}))
            return false;
    }
    if (!sort_array_sort(shop->memory, floors)) return false;
    for (uint32_t i = 0; i < floors->count;) {
        shop->found.low = shop->found.high = ground->surfaces.items[floors->items[i].index].low;
        for (; i < floors->count; i++) {
            const surface *plane = &ground->surfaces.items[floors->items[i].index];
            if (plane->low > shop->found.high + ground->climb + 1024 / ground->grid.scale) break;
            shop->found.high = greater(shop->found.high, plane->high);
        }
        if (!add_storey(shop, id, strokes)) return false;
    }
    return true;
}

static bool build_leaf(workshop *shop, uint32_t id, contents inside) {
    if (inside.strokes.count == 0) return true;
    shop->found.low = -INFINITY;
    shop->found.high = INFINITY;
    return add_obstacle_strokes(shop, &inside) &&
           (shop->mesh->ground->stacked ? add_storeys : add_faces)(shop, id, inside.strokes);
}

static bool copy_strokes(const skulk_allocator *memory, stroke_array *to, const stroke_array *from,
                         range part, range *copy) {
    if (!array_reserve(memory, to, (size_t)to->count + part.count)) return false;
    if (part.count) memcpy(to->items + to->count, from->items + part.first, part.count * sizeof(stroke));
    *copy = (range){to->count, part.count};
    to->count += part.count;
    return true;
}

/// Builds all that is below a new node. On failure it holds what was built, for remove_node.
static bool grow(workshop *shop, uint32_t id, contents inside, bool in_tile) {
    nav_mesh *mesh = shop->mesh;
    if (!in_tile && shop->bare && is_all_too_near(shop->bare, inside.box, mesh->reach))
        inside.strokes.count = 0;
    if (!in_tile && !is_crowded(shop, &inside, false)) {
        mesh_node *tile = &mesh->nodes.items[id];
        tile->is_tile = in_tile = true;
        if (!copy_strokes(shop->memory, &mesh->strokes, &shop->strokes, inside.strokes, &tile->strokes))
            return false;
    }
    if (in_tile && !is_crowded(shop, &inside, true)) return build_leaf(shop, id, inside);
    uint32_t stroke_count = shop->strokes.count, near_count = shop->near.count;
    for (int above = 0; above < 2; above++) {
        contents half = inside;
        uint32_t child = narrow(shop, &half, above) ? add_node(shop, half.box) : NONE;
        *(above ? &mesh->nodes.items[id].high : &mesh->nodes.items[id].low) = child;
        if (child == NONE || !grow(shop, child, half, in_tile)) return false;
        mesh->nodes.items[id].floor_area += mesh->nodes.items[child].floor_area;
        shop->strokes.count = stroke_count;
        shop->near.count = near_count;
    }
    return true;
}

/// Empties the stacks, and puts on them the obstacles that come near `mesh`.
static bool start_work(workshop *shop, nav_mesh *mesh, const obstacle_array *obstacles, contents *all) {
    shop->mesh = mesh;
    shop->obstacles = obstacles;
    shop->bare = NULL;
    shop->arranged.work_left = WORK_FOR_ANY_MESH + WORK_PER_STROKE * (int64_t)mesh->ground->strokes.count;
    shop->strokes.count = shop->near.count = 0;
    if (!array_reserve(shop->memory, &shop->near, obstacles->count)) return false;
    for (uint32_t i = 0; i < obstacles->count; i++)
        if (boxes_meet(obstacles->items[i].box, box_grown(mesh->ground->box, mesh->reach)))
            shop->near.items[shop->near.count++] = i;
    *all = (contents){mesh->ground->box, {0, 0}, {0, shop->near.count}};
    return true;
}

static bool build(workshop *shop, nav_mesh *mesh, const nav_mesh *bare, const obstacle_array *obstacles) {
    const skulk_allocator *memory = shop->memory;
    const nav_ground *ground = mesh->ground;
    contents all;
    if (!start_work(shop, mesh, obstacles, &all) || add_node(shop, all.box) == NONE ||
        !array_reserve(memory, &mesh->channels, ground->channels.count))
        return false;
    for (; mesh->channels.count < ground->channels.count; mesh->channels.count++)
        mesh->channels.items[mesh->channels.count] = ground->channels.items[mesh->channels.count];
    ipoint size = minus(all.box.high, all.box.low);
    bool fits = mesh->reach < LATTICE_FLOOR && mesh->reach < imin(size.x, size.y);
    if (mesh->reach == 0 ? !copy_strokes(memory, &shop->strokes, &ground->strokes,
                                         (range){0, ground->strokes.count}, &all.strokes)
                         : fits && !inflate_level(memory, mesh, bare, &shop->strokes))
        return false;
    if (!strokes_clip_to_box(memory, &shop->strokes, 0, all.box, &shop->steps)) return false;
    all.strokes = (range){0, shop->strokes.count};
    shop->bare = bare;
    if (bare) shop->arranged.work_left += WORK_PER_INFLATED_STROKE * (int64_t)shop->strokes.count;
    if (!grow(shop, 0, all, false) || !stitch_reserve(memory, &shop->needle, mesh)) return false;
    stitch(&shop->needle, mesh, all.box);
    return true;
}

static nav_mesh *create(workshop *shop, const nav_ground *ground, const nav_mesh *bare, double radius,
                        const obstacle_array *obstacles) {
    nav_mesh *mesh = memory_take(shop->memory, 1, sizeof *mesh);
    if (!mesh) return NULL;
    *mesh = (nav_mesh){.ground = ground, .base = mesh, .radius = radius};
    mesh->reach = (int32_t)lesser(radius * ground->grid.scale, LATTICE_FLOOR);
    mesh->edges.unused = mesh->faces.unused = mesh->nodes.unused = NONE;
    bool built = build(shop, mesh, bare, obstacles);
    array_free(shop->memory, &shop->strokes);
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
    if (!mesh || !ground->stacked) return mesh;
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

static bool is_changed(const workshop *shop, ibox box) {
    box = box_grown(box, shop->mesh->reach);
    return boxes_meet(box, shop->changed[0]) || boxes_meet(box, shop->changed[1]);
}

static bool refresh(workshop *shop, uint32_t id, contents inside, bool in_tile) {
    nav_mesh *mesh = shop->mesh;
    mesh_node node = mesh->nodes.items[id];
    if (node.is_tile &&
        !copy_strokes(shop->memory, &shop->strokes, &mesh->strokes, node.strokes, &inside.strokes))
        return false;
    in_tile |= node.is_tile;
    if (in_tile && (node.low == NONE || !is_crowded(shop, &inside, true))) {
        if (!array_reserve(shop->memory, &shop->replacements, shop->replacements.count + 1)) return false;
        uint32_t fresh = add_node(shop, node.box);
        if (fresh == NONE) return false;
        shop->replacements.items[shop->replacements.count++] = (replacement){mesh, id, fresh};
        return grow(shop, fresh, inside, true);
    }
    uint32_t stroke_count = shop->strokes.count, near_count = shop->near.count;
    for (int above = 0; above < 2; above++) {
        uint32_t child = above ? node.high : node.low;
        contents half = inside;
        if (!is_changed(shop, mesh->nodes.items[child].box)) continue;
        if (!narrow(shop, &half, above) || !refresh(shop, child, half, in_tile)) return false;
        shop->strokes.count = stroke_count;
        shop->near.count = near_count;
    }
    return true;
}

bool mesh_prepare(workshop *shop, nav_mesh *mesh, const obstacle_array *obstacles, const ibox changed[2]) {
    contents all;
    shop->changed[0] = changed[0];
    shop->changed[1] = changed[1];
    return start_work(shop, mesh, obstacles, &all) &&
           (!is_changed(shop, all.box) || refresh(shop, 0, all, false)) &&
           stitch_reserve(shop->memory, &shop->needle, mesh);
}

void mesh_abandon(workshop *shop) {
    for (uint32_t i = 0; i < shop->replacements.count; i++)
        remove_node(shop->replacements.items[i].mesh, shop->replacements.items[i].fresh);
    shop->replacements.count = 0;
}

/// Puts the fresh node's children and faces in the old one's place, and frees the old ones.
static void replace(replacement change) {
    mesh_node *nodes = change.mesh->nodes.items, old = nodes[change.node], fresh = nodes[change.fresh];
    for (uint32_t id = 0; id != change.node;) {
        nodes[id].floor_area += fresh.floor_area - old.floor_area;
        ibox low = nodes[nodes[id].low].box;
        id = box_holds(low, old.box.high) ? nodes[id].low : nodes[id].high;
    }
    fresh.is_tile = old.is_tile;
    fresh.strokes = old.strokes;
    nodes[change.node] = fresh;
    nodes[change.fresh] = old;
    remove_node(change.mesh, change.fresh);
}

void mesh_commit(workshop *shop, void (*rebuilt)(void *user, nav_mesh *mesh, ibox box), void *user) {
    for (uint32_t i = 0; i < shop->replacements.count; i++) replace(shop->replacements.items[i]);
    for (uint32_t i = 0; i < shop->replacements.count; i++) {
        replacement change = shop->replacements.items[i];
        ibox box = change.mesh->nodes.items[change.node].box;
        stitch(&shop->needle, change.mesh, box);
        rebuilt(user, change.mesh, box);
    }
    shop->replacements.count = 0;
}
