#include "mesh/mesh.h"

#include "mesh/builder.h"
#include "mesh/inflate.h"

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

uint32_t node_add(mesh_builder *builder, ibox box) {
    nav_mesh *mesh = builder->mesh;
    mesh_node node = {.box = box, .low = NONE, .high = NONE, .faces = NONE};
    uint32_t id = mesh->nodes.unused;
    if (id == NONE) return array_push(builder->memory, &mesh->nodes, node) ? mesh->nodes.count - 1 : NONE;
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
    ipoint size = ipoint_sub(box.high, box.low);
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

bool contents_narrow(mesh_builder *builder, contents *inside, bool above) {
    half_plane half = half_of(inside->box, above);
    inside->box = box_within(inside->box, half);
    range all = inside->obstacles;
    if (!array_reserve(builder->memory, &builder->near, builder->near.count + all.count)) return false;
    inside->obstacles.first = builder->near.count;
    ibox grown = box_grown(inside->box, builder->mesh->lattice_radius);
    for (uint32_t i = 0; i < all.count; i++)
        if (boxes_meet(near_obstacle(builder, all, i)->box, grown))
            builder->near.items[builder->near.count++] = builder->near.items[all.first + i];
    inside->obstacles.count = builder->near.count - inside->obstacles.first;
    return strokes_clip(builder->memory, &builder->strokes, &inside->strokes, half, &builder->steps);
}

uint32_t contents_corners(const mesh_builder *builder, const contents *inside, bool with_obstacles,
                          uint32_t enough) {
    uint32_t corners = 0, weight = builder->mesh->lattice_radius ? 4 : 1;
    ibox box = inside->box;
    for (uint32_t i = 0; i < inside->strokes.count && corners < enough; i++)
        corners += starts_at_corner(&builder->strokes.items[inside->strokes.first + i]);
    for (uint32_t i = 0; with_obstacles && i < inside->obstacles.count && corners < enough; i++) {
        const ipoint_array *outline = &near_obstacle(builder, inside->obstacles, i)->outline;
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
static bool has_few_spots(const mesh_builder *builder, const contents *inside, bool with_obstacles) {
    spots few = {.count = 0};
    for (uint32_t i = 0; i < inside->strokes.count; i++) {
        const stroke *edge = &builder->strokes.items[inside->strokes.first + i];
        if (starts_at_corner(edge) && !add_spot(&few, edge->from)) return false;
    }
    for (uint32_t i = 0; with_obstacles && i < inside->obstacles.count; i++) {
        const ipoint_array *outline = &near_obstacle(builder, inside->obstacles, i)->outline;
        for (uint32_t k = 0; k < outline->count; k++)
            if (box_holds(inside->box, outline->items[k]) && !add_spot(&few, outline->items[k])) return false;
    }
    return true;
}

bool contents_are_crowded(const mesh_builder *builder, const contents *inside, bool with_obstacles) {
    ipoint size = ipoint_sub(inside->box.high, inside->box.low);
    uint32_t most = TILE_CORNERS;
    if (with_obstacles && inside->obstacles.count)
        most = builder->mesh->lattice_radius ? 2 * CARVED_CORNERS : CARVED_CORNERS;
    return imax(size.x, size.y) > SMALLEST_LEAF &&
           contents_corners(builder, inside, with_obstacles, most + 1) > most &&
           !has_few_spots(builder, inside, with_obstacles);
}

bool node_grow(mesh_builder *builder, uint32_t id, contents inside, bool in_tile) {
    nav_mesh *mesh = builder->mesh;
    if (!in_tile && builder->bare && is_all_too_near(builder->bare, inside.box, mesh->lattice_radius))
        inside.strokes.count = 0;
    if (!in_tile && !contents_are_crowded(builder, &inside, false)) {
        mesh_node *tile = &mesh->nodes.items[id];
        tile->is_tile = in_tile = true;
        if (!strokes_copy(builder->memory, &mesh->strokes, &builder->strokes, inside.strokes, &tile->strokes))
            return false;
    }
    if (in_tile && !contents_are_crowded(builder, &inside, true)) return leaf_build(builder, id, inside);
    // The halves take the whole's place on the stack, so that it holds each stroke about once.
    contents halves[2] = {inside, inside};
    if (!contents_narrow(builder, &halves[1], true) || !contents_narrow(builder, &halves[0], false))
        return false;
    uint32_t freed = halves[1].strokes.first - inside.strokes.first;
    strokes_move_down(&builder->strokes, halves[1].strokes.first, inside.strokes.first);
    for (int above = 0; above < 2; above++) {
        contents *half = &halves[above];
        half->strokes.first -= freed;
        builder->strokes.count = half->strokes.first + half->strokes.count;
        builder->near.count = half->obstacles.first + half->obstacles.count;
        uint32_t child = node_add(builder, half->box);
        *(above ? &mesh->nodes.items[id].high : &mesh->nodes.items[id].low) = child;
        if (child == NONE || !node_grow(builder, child, *half, in_tile)) return false;
    }
    node_sum_halves(mesh, id);
    return true;
}

static bool build(mesh_builder *builder, nav_mesh *mesh, const nav_mesh *bare) {
    const skulk_allocator *memory = builder->memory;
    const prepared_level *level = mesh->level;
    contents all = {.box = level->box};
    if (!list_obstacles(builder, &all) || node_add(builder, all.box) == NONE ||
        !array_reserve(memory, &mesh->channels, level->channels.count))
        return false;
    for (; mesh->channels.count < level->channels.count; mesh->channels.count++)
        mesh->channels.items[mesh->channels.count] = level->channels.items[mesh->channels.count];
    ipoint size = ipoint_sub(all.box.high, all.box.low);
    bool fits = mesh->lattice_radius < LATTICE_FLOOR && mesh->lattice_radius < imin(size.x, size.y);
    if (mesh->lattice_radius == 0
            ? !strokes_copy(memory, &builder->strokes, &level->strokes, (range){0, level->strokes.count},
                            &all.strokes)
            : fits && !inflate_level(memory, mesh, bare, &builder->strokes, &builder->work))
        return false;
    if (!strokes_clip_to_box(memory, &builder->strokes, 0, all.box, &builder->steps)) return false;
    all.strokes = (range){0, builder->strokes.count};
    builder->bare = bare;
    mesh->spare_work = builder->work.left;
    if (!node_grow(builder, 0, all, false) || !stitch_reserve(memory, &builder->needle, mesh)) return false;
    stitch(&builder->needle, mesh, all.box);
    return true;
}

static nav_mesh *create(mesh_builder *builder, const prepared_level *level, const nav_mesh *bare,
                        double radius, const obstacle_array *obstacles) {
    builder->work.left = 0;
    nav_mesh *mesh = memory_take(builder->memory, 1, sizeof *mesh);
    if (!mesh) return NULL;
    *mesh = (nav_mesh){.level = level, .base = mesh, .radius = radius};
    mesh->lattice_radius = (int32_t)lesser(radius * level->lattice.scale, LATTICE_FLOOR);
    mesh->edges.unused = mesh->faces.unused = mesh->nodes.unused = NONE;
    mesh_builder_start(builder, mesh, obstacles);
    bool built = build(builder, mesh, bare);
    mesh_builder_tidy(builder);
    if (built) return mesh;
    mesh_destroy(mesh);
    return NULL;
}

/// Builds a mesh, to learn which surfaces overlap and which run into each other.
static nav_mesh *survey(mesh_builder *builder, prepared_level *level, const obstacle_array *obstacles) {
    level->stacked = false;
    builder->surveyed = level;
    nav_mesh *mesh = create(builder, level, NULL, 0, obstacles);
    builder->surveyed = NULL;
    return mesh;
}

nav_mesh *mesh_create_base(mesh_builder *builder, prepared_level *level, const obstacle_array *obstacles) {
    if (level->flat || level->surveyed) return create(builder, level, NULL, 0, obstacles);
    level->surveyed = true;
    nav_mesh *mesh = survey(builder, level, obstacles);
    if (mesh && builder->cuts.count) {
        mesh_destroy(mesh);
        if (!sort_array_tidy(builder->memory, &builder->cuts)) return NULL;
        level->cuts = builder->cuts;
        builder->cuts = (sort_array){0};
        mesh = survey(builder, level, obstacles);
    }
    // A load builds without the survey, so a mesh whose excess may hold some of that work is not kept.
    if (!mesh || (!level->stacked && mesh->nodes.items[0].excess == 0)) return mesh;
    mesh_destroy(mesh);
    return create(builder, level, NULL, 0, obstacles);
}

nav_mesh *mesh_create_inflated(mesh_builder *builder, const nav_mesh *bare, double radius,
                               const obstacle_array *obstacles) {
    return create(builder, bare->level, bare, radius, obstacles);
}

void mesh_destroy(nav_mesh *mesh) {
    if (!mesh) return;
    const skulk_allocator *memory = &mesh->level->memory;
    array_free(memory, &mesh->edges);
    array_free(memory, &mesh->faces);
    array_free(memory, &mesh->nodes);
    array_free(memory, &mesh->strokes);
    array_free(memory, &mesh->channels);
    array_free(memory, &mesh->band_surfaces);
    memory_free(memory, mesh);
}
