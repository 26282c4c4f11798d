// Turns the ground's floor faces in a leaf into shapes, and then adds a margin for each wall within reach.
#include "mesh/ground_leaf.h"

#include "mesh/bypass.h"
#include "mesh/inflate.h"
#include "mesh/offset.h"

/// A radius makes a strip and a fan of each corner, so a leaf takes fewer than at radius 0.
enum { MOST_GROUND_CORNERS = 24 };

/// Each wall near a leaf adds this much to its allowance, up to so many walls.
enum { ALLOWANCE_PER_WALL = 1 << 16, MOST_COUNTED_WALLS = 256 };
enum { WORK_PER_FACE = 128, WORK_PER_COMPARISON = 1 };

/// A margin reaches no more than this many lattice units beyond the radius.
enum { MARGIN_SLACK = 8 };

bool ground_is_crowded(const mesh_builder *builder, ibox box) {
    const nav_mesh *ground = builder->overlay.ground;
    const mesh_edge *edges = ground->edges.items;
    uint32_t corners = 0;

    face_cursor cursor;
    faces_in_box(&cursor, ground, box);
    for (uint32_t face; corners <= MOST_GROUND_CORNERS && (face = next_face(&cursor)) != NONE;) {
        uint32_t first = ground->faces.items[face].edge;
        uint32_t edge = first;
        do {
            corners += is_border(ground, edge) && box_holds(box, edges[edge].at);
            edge = edges[edge].next;
        } while (edge != first);
    }

    // All the walls within a radius go into a leaf, so dividing one that is smaller gains nothing.
    ipoint size = ipoint_sub(box.high, box.low);
    return corners > MOST_GROUND_CORNERS && imax(size.x, size.y) > builder->mesh->lattice_radius;
}

/// The number that the segments of a shape have. NONE if memory runs out.
static uint32_t add_shape(mesh_builder *builder, prepared_shape shape) {
    prepared_shape_array *shapes = &builder->layering.ground_shapes;
    return array_push(builder->memory, shapes, shape) ? FIRST_RUN_SHAPE + shapes->count - 1 : NONE;
}

// Floors.

/// The faces of one surface and area share a shape. NONE if memory or work runs out.
static uint32_t shape_for_face(mesh_builder *builder, const mesh_face *face) {
    const prepared_shape_array *shapes = &builder->layering.ground_shapes;
    if (!spend(&builder->work, WORK_PER_FACE + WORK_PER_COMPARISON * (int64_t)shapes->count)) return NONE;
    for (uint32_t i = 0; i < shapes->count; i++)
        if (shapes->items[i].index == face->surface && shapes->items[i].area == face->area)
            return FIRST_RUN_SHAPE + i;

    const surface *surface = &builder->mesh->level->surfaces.items[face->surface];
    prepared_shape floor = {.role = ROLE_FLOOR,
                            .index = face->surface,
                            .area = face->area,
                            .low = surface->low,
                            .high = surface->high};
    return add_shape(builder, floor);
}

/// Whether an edge lies between two faces of one shape, both of which go into the leaf.
static bool is_inner_edge(const nav_mesh *ground, uint32_t id, ibox box) {
    const mesh_edge *edge = &ground->edges.items[id];
    if (edge->across == NONE) return false;

    const mesh_face *face = &ground->faces.items[edge->face];
    const mesh_face *beyond = &ground->faces.items[ground->edges.items[edge->across].face];
    return face->surface == beyond->surface && face->area == beyond->area && boxes_meet(beyond->box, box);
}

static bool add_floors(mesh_builder *builder, ibox box) {
    const nav_mesh *ground = builder->overlay.ground;
    const mesh_edge *edges = ground->edges.items;

    face_cursor cursor;
    faces_in_box(&cursor, ground, box);
    for (uint32_t id; (id = next_face(&cursor)) != NONE;) {
        const mesh_face *face = &ground->faces.items[id];
        if (face->kind != FACE_FLOOR) continue;
        uint32_t shape = shape_for_face(builder, face);
        if (shape == NONE) return false;

        uint32_t edge = face->edge;
        do {
            if (!is_inner_edge(ground, edge, box) &&
                !segments_add(builder->memory, &builder->segment_stack, edges[edge].at,
                              edge_end(ground, edge), shape))
                return false;
            edge = edges[edge].next;
        } while (edge != face->edge);
    }
    return true;
}

// Margins.

/// Whether `item` is in the list, from index `first` on.
static bool is_listed(const index_array *list, uint32_t first, uint32_t item) {
    for (uint32_t i = first; i < list->count; i++)
        if (list->items[i] == item) return true;
    return false;
}

/// Lists the neighbours of a face that the margin of `wall` spreads to, unless they are listed.
static bool list_neighbours(mesh_builder *builder, const mesh_face *face, uint32_t wall) {
    const nav_mesh *ground = builder->overlay.ground;
    const mesh_edge *edges = ground->edges.items;
    index_array *faces = &builder->near_faces;

    uint32_t edge = face->edge;
    do {
        uint32_t across = edges[edge].across;
        bool is_new = across != NONE &&
                      margin_crosses_edge(ground, wall, edge, builder->mesh->lattice_radius) &&
                      !is_listed(faces, 0, edges[across].face);
        if (is_new && !array_push(builder->memory, faces, edges[across].face)) return false;
        edge = edges[edge].next;
    } while (edge != face->edge);
    return true;
}

/// Lists the faces that can be walked to from a wall, without going further than the radius.
static bool list_near_faces(mesh_builder *builder, uint32_t wall) {
    const nav_mesh *ground = builder->overlay.ground;
    index_array *faces = &builder->near_faces;
    faces->count = 0;
    if (!array_push(builder->memory, faces, ground->edges.items[wall].face)) return false;

    for (uint32_t i = 0; i < faces->count; i++) {
        if (!spend(&builder->work, WORK_PER_FACE + WORK_PER_COMPARISON * (int64_t)faces->count)) return false;
        if (!list_neighbours(builder, &ground->faces.items[faces->items[i]], wall)) return false;
    }
    return true;
}

static bool draw_margin(mesh_builder *builder, uint32_t wall, margin_part part, prepared_shape margin) {
    offset_job job = {builder->memory, &builder->segment_stack, add_shape(builder, margin),
                      builder->mesh->lattice_radius};
    return job.shape != NONE && inflate_one_wall(job, builder->overlay.ground, wall, part);
}

/// Adds a part of a wall's margin, which applies to the surfaces of the near faces.
static bool add_margin_on_near_faces(mesh_builder *builder, uint32_t wall, margin_part part) {
    const nav_mesh *ground = builder->overlay.ground;
    index_array *surfaces = &builder->layering.ground_margin_surfaces;
    prepared_shape margin = {
        .role = ROLE_WALL_MARGIN, .surfaces.first = surfaces->count, .low = INFINITY, .high = -INFINITY};

    for (uint32_t i = 0; i < builder->near_faces.count; i++) {
        uint32_t surface = ground->faces.items[builder->near_faces.items[i]].surface;
        if (is_listed(surfaces, margin.surfaces.first, surface)) continue;
        if (!array_push(builder->memory, surfaces, surface)) return false;

        margin.surfaces.count++;
        margin.low = lesser(margin.low, ground->level->surfaces.items[surface].low);
        margin.high = greater(margin.high, ground->level->surfaces.items[surface].high);
    }
    return draw_margin(builder, wall, part, margin);
}

static bool add_margin(mesh_builder *builder, uint32_t wall) {
    const nav_mesh *ground = builder->overlay.ground;

    // Where no floor lies over another, a margin is a wall on every surface.
    if (!ground->level->stacked) {
        prepared_shape margin = {.role = ROLE_WALL, .low = -INFINITY, .high = INFINITY};
        return draw_margin(builder, wall, MARGIN_WHOLE, margin);
    }

    // Those who bypass the wall must still keep clear of its corner.
    if (!list_near_faces(builder, wall)) return false;
    if (bypass_is_among(ground, wall, &builder->near_faces)) {
        if (!add_margin_on_near_faces(builder, wall, MARGIN_CORNER)) return false;
        bypass_leave_out(ground, wall, builder->mesh->lattice_radius, &builder->near_faces);
    }
    return add_margin_on_near_faces(builder, wall, MARGIN_WHOLE);
}

static bool add_margins(mesh_builder *builder, ibox box) {
    const nav_mesh *ground = builder->overlay.ground;
    const mesh_edge *edges = ground->edges.items;
    ibox reach = box_grown(box, builder->mesh->lattice_radius + MARGIN_SLACK);
    uint32_t wall_count = 0;

    face_cursor cursor;
    faces_in_box(&cursor, ground, reach);
    for (uint32_t id; (id = next_face(&cursor)) != NONE;) {
        const mesh_face *face = &ground->faces.items[id];
        if (face->kind != FACE_FLOOR) continue;

        uint32_t edge = face->edge;
        do {
            bool is_wall = edges[edge].across == NONE;
            if (is_wall && boxes_meet(box_around(edges[edge].at, edge_end(ground, edge)), reach)) {
                if (wall_count++ < MOST_COUNTED_WALLS) builder->work.left += ALLOWANCE_PER_WALL;
                if (!add_margin(builder, edge)) return false;
            }
            edge = edges[edge].next;
        } while (edge != face->edge);
    }
    return true;
}

bool ground_replace_segments(mesh_builder *builder, kd_cell *cell) {
    ASSERT(cell_is_on_top(builder, cell));
    layering *layering = &builder->layering;
    segment_array *stack = &builder->segment_stack;
    layering->is_from_ground = true;
    layering->ground_shapes.count = 0;
    layering->ground_margin_surfaces.count = 0;

    uint32_t first = stack->count;
    int32_t radius = builder->mesh->lattice_radius;
    bool may_have_room =
        radius < LATTICE_FLOOR && !inflate_covers_box(builder->overlay.ground, cell->box, radius);
    if (may_have_room && !add_floors(builder, cell->box)) return false;
    if (stack->count > first && !add_margins(builder, cell->box)) return false;
    if (!segments_clip_to_box(builder->memory, stack, first, cell->box, &builder->sort_scratch)) return false;

    cell->segments = (range){first, stack->count - first};
    return layering_add_run(builder->memory, layering, &layering->ground_shapes) != NONE;
}
