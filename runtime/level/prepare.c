// Prepares a level, step by step: chooses its lattice, turns its shapes into segments, welds those, indexes
// its solids, and copies its links.
#include "base/error.h"
#include "geometry/weld.h"
#include "level/floors.h"
#include "level/grids.h"
#include "level/overlays.h"
#include "level/tangle.h"

enum { MOST_EDGES = 1 << 24 };
/// The level's box is this many lattice units wider than its floors, so that no floor touches its sides.
enum { BOX_BORDER = 16 };

/// The box of all the floors and grids. It is empty if there are none.
static box3 floor_bounds(const skulk_level *level) {
    box3 bounds = EMPTY_BOX3;
    for (uint32_t i = 0; i < level->shapes.count; i++) {
        const level_shape *shape = &level->shapes.items[i];
        if (!shape_kind_is_floor(shape->kind)) continue;

        const vec3 *points = level_shape_points(level, shape);
        for (uint32_t k = 0; k < shape->count; k++) bounds = box3_with(bounds, points[k]);
    }

    for (uint32_t i = 0; i < level->grids.count; i++) {
        const level_grid *grid = &level->grids.items[i];
        vec3 far_corner = {grid->origin.x + grid->width * grid->cell_width,
                           grid->origin.y + grid->depth * grid->cell_depth, grid->origin.z};
        bounds = box3_with(box3_with(bounds, grid->origin), far_corner);
    }
    return bounds;
}

static skulk_status choose_lattice(prepared_level *prepared, const skulk_level *level, skulk_error *error) {
    box3 bounds = floor_bounds(level);
    if (bounds.low.x > bounds.high.x) return error_set(error, SKULK_BAD_DATA, "the level has no floor");
    prepared->bounds = bounds;
    prepared->flat = bounds.low.z == bounds.high.z;

    prepared->lattice = lattice_fit(plan(bounds.low), plan(bounds.high));
    ipoint low = snap_to_lattice(&prepared->lattice, plan(bounds.low));
    ipoint high = snap_to_lattice(&prepared->lattice, plan(bounds.high));
    prepared->box = box_grown(box_around(low, high), BOX_BORDER);
    return SKULK_OK;
}

/// No fewer than the distinct names of the level's areas and links.
static uint32_t most_names(const skulk_level *level) {
    uint32_t count = level->links.count;
    for (uint32_t i = 0; i < level->shapes.count; i++) count += level->shapes.items[i].name != NULL;
    return count;
}

static bool add_solid(prepared_level *prepared, ear_clipper *clipper, const vec3 *points, uint32_t count) {
    if (!clip_ears(&prepared->memory, clipper, points, count, EARS_FACE_ON)) return false;

    for (uint32_t i = 0; i < clipper->triangles.count; i += 3) {
        const uint32_t *index = &clipper->triangles.items[i];
        solid triangle = {points[index[0]], points[index[1]], points[index[2]]};
        if (!array_push(&prepared->memory, &prepared->solids, triangle)) return false;
    }
    return true;
}

/// Adds every shape that is not floor. It stops early once there are too many segments.
static bool add_overlays_and_solids(prepared_level *prepared, const skulk_level *level,
                                    ear_clipper *clipper) {
    prepared_area plain_floor = {.name = NONE, .cost = 1, .box = prepared->box};
    ASSERT(prepared->areas.count == PLAIN_FLOOR_AREA);
    if (!array_push(&prepared->memory, &prepared->areas, plain_floor)) return false;

    ipoint_array scratch = {0};
    bool added = true;
    for (uint32_t i = 0; added && i < level->shapes.count; i++) {
        if (prepared->segments.count > MOST_EDGES) break;

        const level_shape *shape = &level->shapes.items[i];
        const vec3 *points = level_shape_points(level, shape);
        if (shape->kind == SHAPE_SOLID)
            added = add_solid(prepared, clipper, points, shape->count);
        else if (!shape_kind_is_floor(shape->kind))
            added = overlay_add(prepared, shape, points, &scratch);
    }
    array_free(&prepared->memory, &scratch);
    return added;
}

static skulk_status refuse_edges(skulk_error *error) {
    return error_set(error, SKULK_LIMIT, "the level's grids and shapes have more than %d edges", MOST_EDGES);
}

static skulk_status add_shapes(prepared_level *prepared, const skulk_level *level, skulk_error *error) {
    // A small grid file can describe a vast number of edges, so they are counted before any is stored.
    if (grids_have_more_edges(level, MOST_EDGES)) return refuse_edges(error);

    budget work = {.left = MOST_EXCESS};
    ear_clipper clipper = {.work = &work};
    bool added = floors_add(prepared, level, &clipper) && add_overlays_and_solids(prepared, level, &clipper);
    ear_clipper_free(&prepared->memory, &clipper);

    if (budget_is_overdrawn(&work))
        return error_set(error, SKULK_LIMIT,
                         "too many solids, or floors that are not plane, have hundreds of points; the limit "
                         "is about 50 of 1,000 points, so cut them into smaller faces");
    if (!added) return error_no_memory(error);
    if (prepared->segments.count > MOST_EDGES) return refuse_edges(error);
    return SKULK_OK;
}

static bool build_solid_tree(prepared_level *prepared) {
    box3 *boxes = memory_take(&prepared->memory, prepared->solids.count, sizeof *boxes);
    if (!boxes) return false;

    // Each box is padded by a lattice unit, so that a flat one has some thickness.
    double padding = 1 / prepared->lattice.scale;
    for (uint32_t i = 0; i < prepared->solids.count; i++) {
        const solid *triangle = &prepared->solids.items[i];
        box3 box = box3_with(box3_with((box3){triangle->a, triangle->a}, triangle->b), triangle->c);
        boxes[i] = (box3){{box.low.x - padding, box.low.y - padding, box.low.z - padding},
                          {box.high.x + padding, box.high.y + padding, box.high.z + padding}};
    }

    bool built = box_tree_build(&prepared->memory, &prepared->solid_tree, boxes, prepared->solids.count);
    memory_free(&prepared->memory, boxes);
    return built;
}

static bool add_links(prepared_level *prepared, const skulk_level *level) {
    if (!array_reserve(&prepared->memory, &prepared->links, level->links.count)) return false;

    for (uint32_t i = 0; i < level->links.count; i++) {
        const level_link *given = &level->links.items[i];
        prepared_link link = {
            .from = given->from,
            .to = given->to,
            .cost = given->cost,
            .both_ways = given->both_ways,
            .capacity = given->capacity,
        };
        if (!prepared_add_name(prepared, given->name, &link.name)) return false;
        if (given->action) {
            link.action = memory_copy_text(&prepared->memory, given->action);
            if (!link.action) return false;
        }
        prepared->links.items[prepared->links.count++] = link;
    }
    return true;
}

static skulk_status prepare(prepared_level *prepared, const skulk_level *level, skulk_error *error) {
    prepared->climb = level->max_climb;
    TRY(choose_lattice(prepared, level, error));
    if (!prepared_reserve_names(prepared, most_names(level))) return error_no_memory(error);

    TRY(add_shapes(prepared, level, error));
    if (is_hopeless_tangle(prepared)) return refuse_tangle(0, error);
    if (!segments_weld(&prepared->memory, &prepared->segments)) return error_no_memory(error);

    if (!build_solid_tree(prepared)) return error_no_memory(error);
    if (!add_links(prepared, level)) return error_no_memory(error);
    prepared->fingerprint = level_fingerprint(level);
    prepared->former_fingerprint =
        level->former.exists ? level_former_fingerprint(level) : prepared->fingerprint;
    return SKULK_OK;
}

skulk_status prepared_level_create(const skulk_allocator *memory, const skulk_level *level,
                                   prepared_level **out, skulk_error *error) {
    *out = NULL;
    prepared_level *prepared = memory_zeroed(memory, 1, sizeof *prepared);
    if (!prepared) return error_no_memory(error);
    prepared->memory = *memory;
    prepared->users = 1;

    skulk_status status = prepare(prepared, level, error);
    if (status == SKULK_OK)
        *out = prepared;
    else
        prepared_level_release(prepared);
    return status;
}
