#include "level/prepared.h"

#include "base/error.h"
#include "geometry/weld.h"
#include "level/floors.h"
#include "level/tangle.h"

#include <string.h>

/// A path can pass from one area to another at the corners of their outlines, so long edges get more.
enum { GATES_AROUND_AREA = 48, GATES_ACROSS_LEVEL = 128, MOST_ADDED_GATES = 4096 };
enum { MOST_EDGES = 1 << 24 };

static uint32_t *name_slot(const prepared_level *prepared, const char *name) {
    uint32_t mask = prepared->name_slots.count - 1, slot = (uint32_t)hash_bytes(name, strlen(name)) & mask;
    uint32_t *slots = prepared->name_slots.items;
    while (slots[slot] != NONE && strcmp(prepared->names.items[slots[slot]], name) != 0)
        slot = (slot + 1) & mask;
    return &slots[slot];
}

uint32_t prepared_find_name(const prepared_level *prepared, const char *name) {
    return name ? *name_slot(prepared, name) : NONE;
}

static bool add_name(prepared_level *prepared, const char *name, uint32_t *id) {
    *id = prepared_find_name(prepared, name);
    if (!name || *id != NONE) return true;
    if (!array_reserve(&prepared->memory, &prepared->names, prepared->names.count + 1)) return false;
    char *copy = memory_copy_text(&prepared->memory, name);
    if (!copy) return false;
    *id = *name_slot(prepared, name) = prepared->names.count;
    prepared->names.items[prepared->names.count++] = copy;
    return true;
}

static bool make_name_table(prepared_level *prepared, const skulk_level *level) {
    uint32_t named = level->links.count, size = 2;
    for (uint32_t i = 0; i < level->shapes.count; i++) named += level->shapes.items[i].name != NULL;
    while (size < 2 * named) size *= 2;
    if (!array_reserve(&prepared->memory, &prepared->name_slots, size)) return false;
    while (prepared->name_slots.count < size) prepared->name_slots.items[prepared->name_slots.count++] = NONE;
    return true;
}

static void measure(prepared_level *prepared, const skulk_level *level) {
    box3 box = EMPTY_BOX3;
    for (uint32_t i = 0; i < level->shapes.count; i++) {
        const level_shape *shape = &level->shapes.items[i];
        for (uint32_t k = 0; (shape->kind == SHAPE_FLOOR || shape->kind == SHAPE_FACE) && k < shape->count;
             k++)
            box = box3_with(box, level->points.items[shape->first + k]);
    }
    for (uint32_t i = 0; i < level->grids.count; i++) {
        const level_grid *grid = &level->grids.items[i];
        vec3 far_corner = {grid->origin.x + grid->width * grid->cell_width,
                           grid->origin.y + grid->depth * grid->cell_depth, grid->origin.z};
        box = box3_with(box3_with(box, grid->origin), far_corner);
    }
    prepared->bounds = box;
    prepared->flat = box.low.z == box.high.z;
    prepared->climb = level->max_climb;
}

prepared_shape prepared_shape_channel(const prepared_level *prepared, shape_role kind, const vec3 *points,
                                      size_t count, ibox box) {
    prepared_shape made = {.role = kind, .box = box, .low = INFINITY, .high = -INFINITY};
    // A shape stands on a floor up to a step above its top, or hangs over one up to two below its bottom.
    double slack = prepared->climb + 16 / prepared->lattice.scale;
    for (size_t i = 0; i < count; i++) {
        bool everywhere = prepared->flat || is_ground(points[i].z);
        made.low = lesser(made.low, everywhere ? -INFINITY : points[i].z - 2 * slack);
        made.high = greater(made.high, everywhere ? INFINITY : points[i].z + slack);
    }
    return made;
}

bool shape_reaches_surface(const prepared_shape *shape, const surface *plane) {
    if (plane->high < shape->low || plane->low > shape->high) return false;
    ibox box = shape->box;
    vec2 lowest = {plane->slope_x > 0 ? box.low.x : box.high.x, plane->slope_y > 0 ? box.low.y : box.high.y};
    vec2 highest = {plane->slope_x > 0 ? box.high.x : box.low.x, plane->slope_y > 0 ? box.high.y : box.low.y};
    return surface_height(plane, highest) >= shape->low && surface_height(plane, lowest) <= shape->high;
}

/// How far apart rounding alone can put two surfaces that meet.
static double rounding(const prepared_level *prepared, const surface *a, const surface *b) {
    return 8 / prepared->lattice.scale +
           4 * (fabs(a->slope_x) + fabs(a->slope_y) + fabs(b->slope_x) + fabs(b->slope_y));
}

void surface_reach(const prepared_level *prepared, uint32_t id, double *lowest, double *highest) {
    const surface *plane = &prepared->surfaces.items[id];
    double step = plane->climb + rounding(prepared, plane, plane);
    *lowest = plane->low - step;
    *highest = plane->high + step;
}

static double rise(const surface *from, const surface *to, ipoint at) {
    return surface_height(to, ipoint_to_vec2(at)) - surface_height(from, ipoint_to_vec2(at));
}

bool surfaces_join(const prepared_level *prepared, uint32_t one, uint32_t other, ipoint a, ipoint b) {
    if (one == other) return true;
    const surface *from = &prepared->surfaces.items[one], *to = &prepared->surfaces.items[other];
    double slack = rounding(prepared, from, to), at_a = rise(from, to, a), at_b = rise(from, to, b);
    // A step must be even. Else the side of a ramp would join the floor wherever its edge happened to be cut.
    return greater(fabs(at_a), fabs(at_b)) <= greater(from->climb, to->climb) + slack &&
           fabs(at_a - at_b) <= 2 * slack + 0.01 * ipoint_distance(a, b) / prepared->lattice.scale;
}

bool surfaces_collide(const prepared_level *prepared, uint32_t one, uint32_t other, const ipoint corners[3]) {
    const surface *from = &prepared->surfaces.items[one], *to = &prepared->surfaces.items[other];
    double step = greater(from->climb, to->climb) + rounding(prepared, from, to);
    double a = rise(from, to, corners[0]), b = rise(from, to, corners[1]), c = rise(from, to, corners[2]);
    return lesser(a, lesser(b, c)) <= step && greater(a, greater(b, c)) >= -step;
}

static bool add_gated_outline(prepared_level *prepared, const ipoint_array *outline, uint32_t channel_id) {
    double around = 0;
    for (uint32_t i = 0; i < outline->count; i++)
        around += ipoint_distance(outline->items[i], outline->items[(i + 1) % outline->count]);
    double across = ipoint_distance(prepared->box.low, prepared->box.high);
    double spacing = greater(lesser(around, 3 * across) / GATES_AROUND_AREA, across / GATES_ACROSS_LEVEL);
    spacing = greater(spacing, around / MOST_ADDED_GATES);
    for (uint32_t i = 0; i < outline->count; i++) {
        ipoint from = outline->items[i], to = outline->items[(i + 1) % outline->count], last = from;
        int64_t parts = (int64_t)lesser(ipoint_distance(from, to) / spacing, GATES_ACROSS_LEVEL) + 1;
        for (int64_t k = 1; k <= parts; k++) {
            ipoint next = {from.x + scale_exactly(to.x - from.x, k, parts),
                           from.y + scale_exactly(to.y - from.y, k, parts)};
            if (!segments_add(&prepared->memory, &prepared->segments, last, next, channel_id)) return false;
            last = next;
        }
    }
    return true;
}

static bool add_area(prepared_level *prepared, const level_shape *shape, ibox box, uint32_t *id) {
    prepared_area area = {.cost = shape->cost, .box = box};
    if (!add_name(prepared, shape->name, &area.name)) return false;
    *id = prepared->areas.count - 1;
    prepared_area *last = &prepared->areas.items[*id];
    if (*id > 0 && last->name == area.name && last->cost == area.cost) {
        last->box = box_union(last->box, box);
        return true;
    }
    ++*id;
    return array_push(&prepared->memory, &prepared->areas, area);
}

static bool add_overlay(prepared_level *prepared, const level_shape *shape, const vec3 *points,
                        ipoint_array *outline) {
    if (!lattice_outline(&prepared->memory, &prepared->lattice, points, shape->count, outline)) return false;
    shape_role kind = shape->kind == SHAPE_WALL ? ROLE_WALL : shape->kind == SHAPE_PIT ? ROLE_PIT : ROLE_AREA;
    prepared_shape made = prepared_shape_channel(prepared, kind, points, shape->count,
                                                 outline_box(outline->items, outline->count));
    // Where a pit has no floor to lie on, it lies on a surface of its own.
    if (kind == ROLE_PIT)
        made.index = floors_level_surface(
            prepared, is_ground(points[0].z) ? prepared->bounds.low.z : points[0].z, 0, 0);
    if (made.index == NONE || (kind == ROLE_AREA && !add_area(prepared, shape, made.box, &made.index)))
        return false;
    uint32_t id = prepared->shapes.count;
    if (!array_push(&prepared->memory, &prepared->shapes, made)) return false;
    if (kind == ROLE_AREA) return add_gated_outline(prepared, outline, id);
    return segments_add_outline(&prepared->memory, &prepared->segments, outline->items, outline->count, id);
}

static bool add_solid(prepared_level *prepared, ear_clipper *cutter, const vec3 *points, uint32_t count) {
    bool added = clip_ears(&prepared->memory, cutter, points, count, EARS_FACE_ON);
    const uint32_t *index = cutter->triangles.items;
    for (uint32_t i = 0; added && i < cutter->triangles.count; i += 3)
        added = array_push(&prepared->memory, &prepared->solids,
                           (solid){points[index[i]], points[index[i + 1]], points[index[i + 2]]});
    return added;
}

static bool add_shapes(prepared_level *prepared, const skulk_level *level, ear_clipper *cutter) {
    ipoint_array outline = {0};
    bool added = array_push(&prepared->memory, &prepared->areas, (prepared_area){NONE, 1, prepared->box});
    for (uint32_t i = 0; added && i < level->shapes.count && prepared->segments.count <= MOST_EDGES; i++) {
        const level_shape *shape = &level->shapes.items[i];
        const vec3 *points = &level->points.items[shape->first];
        if (shape->kind == SHAPE_SOLID)
            added = add_solid(prepared, cutter, points, shape->count);
        else if (shape->kind != SHAPE_FLOOR && shape->kind != SHAPE_FACE)
            added = add_overlay(prepared, shape, points, &outline);
    }
    array_free(&prepared->memory, &outline);
    return added;
}

static bool index_solids(prepared_level *prepared) {
    box3 *boxes = memory_take(&prepared->memory, prepared->solids.count, sizeof *boxes);
    if (!boxes) return false;
    double pad = 1 / prepared->lattice.scale;
    for (uint32_t i = 0; i < prepared->solids.count; i++) {
        const solid *face = &prepared->solids.items[i];
        box3 box = box3_with(box3_with((box3){face->a, face->a}, face->b), face->c);
        boxes[i] = (box3){{box.low.x - pad, box.low.y - pad, box.low.z - pad},
                          {box.high.x + pad, box.high.y + pad, box.high.z + pad}};
    }
    bool built = box_tree_build(&prepared->memory, &prepared->solid_tree, boxes, prepared->solids.count);
    memory_free(&prepared->memory, boxes);
    return built;
}

static bool add_links(prepared_level *prepared, const skulk_level *level) {
    if (!array_reserve(&prepared->memory, &prepared->links, level->links.count)) return false;
    for (uint32_t i = 0; i < level->links.count; i++) {
        const level_link *link = &level->links.items[i];
        prepared_link made = {NONE, NULL, link->from, link->to, link->cost, link->both_ways};
        if (!add_name(prepared, link->name, &made.name)) return false;
        made.action = link->action ? memory_copy_text(&prepared->memory, link->action) : NULL;
        if (link->action && !made.action) return false;
        prepared->links.items[prepared->links.count++] = made;
    }
    return true;
}

static skulk_status refuse_edges(skulk_error *error) {
    return error_set(error, SKULK_LIMIT, "the level's grids and shapes have more than %d edges", MOST_EDGES);
}

static skulk_status add_strokes(prepared_level *prepared, const skulk_level *level, skulk_error *error) {
    if (floors_grids_exceed(level, MOST_EDGES)) return refuse_edges(error);
    budget work = {MOST_EXCESS, 0};
    ear_clipper cutter = {.work = &work};
    bool added = floors_add(prepared, level, &cutter) && add_shapes(prepared, level, &cutter);
    ear_clipper_free(&prepared->memory, &cutter);
    if (work.left < 0)
        return error_set(error, SKULK_LIMIT,
                         "too many solids, or floors that are not plane, have hundreds of points; the limit "
                         "is about 50 of 1,000 points, so cut them into smaller faces");
    if (!added) return error_no_memory(error);
    if (prepared->segments.count > MOST_EDGES) return refuse_edges(error);
    if (is_hopeless_tangle(prepared)) return refuse_tangle(0, error);
    return segments_weld(&prepared->memory, &prepared->segments) ? SKULK_OK : error_no_memory(error);
}

static skulk_status fill(prepared_level *prepared, const skulk_level *level, skulk_error *error) {
    measure(prepared, level);
    box3 bounds = prepared->bounds;
    if (bounds.low.x > bounds.high.x) return error_set(error, SKULK_BAD_DATA, "the level has no floor");
    prepared->lattice = lattice_fit(plan(bounds.low), plan(bounds.high));
    prepared->box = box_grown(box_around(snap_to_lattice(&prepared->lattice, plan(bounds.low)),
                                         snap_to_lattice(&prepared->lattice, plan(bounds.high))),
                              16);
    if (!make_name_table(prepared, level)) return error_no_memory(error);
    TRY(add_strokes(prepared, level, error));
    prepared->fingerprint = level_fingerprint(level);
    return index_solids(prepared) && add_links(prepared, level) ? SKULK_OK : error_no_memory(error);
}

skulk_status prepared_level_create(const skulk_allocator *memory, const skulk_level *level,
                                   prepared_level **out, skulk_error *error) {
    *out = memory_zeroed(memory, 1, sizeof **out);
    if (!*out) return error_no_memory(error);
    (*out)->memory = *memory;
    (*out)->users = 1;
    skulk_status status = fill(*out, level, error);
    if (status == SKULK_OK) return SKULK_OK;
    prepared_level_release(*out);
    *out = NULL;
    return status;
}

void prepared_level_release(prepared_level *prepared) {
    if (!prepared || --prepared->users > 0) return;
    skulk_allocator memory = prepared->memory;
    for (uint32_t i = 0; i < prepared->names.count; i++) memory_free(&memory, prepared->names.items[i]);
    for (uint32_t i = 0; i < prepared->links.count; i++)
        memory_free(&memory, prepared->links.items[i].action);
    array_free(&memory, &prepared->segments);
    array_free(&memory, &prepared->shapes);
    array_free(&memory, &prepared->surfaces);
    array_free(&memory, &prepared->collisions);
    array_free(&memory, &prepared->areas);
    array_free(&memory, &prepared->links);
    array_free(&memory, &prepared->names);
    array_free(&memory, &prepared->name_slots);
    array_free(&memory, &prepared->solids);
    box_tree_free(&memory, &prepared->solid_tree);
    memory_free(&memory, prepared);
}
