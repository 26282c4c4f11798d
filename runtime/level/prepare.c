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

/// The smallest box that holds both in plan, at the heights of the first.
static box3 widened_to(box3 box, box3 other) {
    box = box3_with(box, (vec3){other.low.x, other.low.y, box.low.z});
    return box3_with(box, (vec3){other.high.x, other.high.y, box.low.z});
}

static box3 with_as_much_on_each_side(box3 box) {
    vec3 size = vec3_sub(box.high, box.low);
    return (box3){{box.low.x - size.x, box.low.y - size.y, box.low.z},
                  {box.high.x + size.x, box.high.y + size.y, box.high.z}};
}

static ibox box_with_border(const lattice *lattice, box3 box) {
    ipoint low = snap_to_lattice(lattice, plan(box.low));
    ipoint high = snap_to_lattice(lattice, plan(box.high));
    return box_grown(box_around(low, high), BOX_BORDER);
}

/// The diagonal of the floors' box, in lattice units; 0 if there is no floor.
static double diagonal_of(const lattice *lattice, box3 floors) {
    if (box3_is_empty(floors)) return 0;
    ibox box = box_with_border(lattice, floors);
    return ipoint_distance(box.low, box.high);
}

static lattice lattice_for(box3 box) { return lattice_fit(plan(box.low), plan(box.high)); }

static skulk_status choose_lattice(prepared_level *prepared, const skulk_level *level, level_form form,
                                   skulk_error *error) {
    box3 floors = level_floor_bounds(level);
    bool has_floor = !box3_is_empty(floors);
    if (!has_floor && !level->has_room) return error_set(error, SKULK_BAD_DATA, "the level has no floor");

    prepared->flat = !has_floor || floors.low.z == floors.high.z;
    prepared->bounds = has_floor ? floors : level->room;
    if (level->has_room) prepared->bounds = widened_to(prepared->bounds, level->room);
    prepared->room = level->has_room ? prepared->bounds : with_as_much_on_each_side(floors);

    box3 covered = form.is_wide ? prepared->room : prepared->bounds;
    prepared->lattice = lattice_for(covered);
    prepared->box = box_with_border(&prepared->lattice, covered);
    prepared->floor_diagonal = diagonal_of(&prepared->lattice, floors);
    prepared->plane_tolerance = 1 / prepared->lattice.scale;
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
            added = prepared->is_placed || add_solid(prepared, clipper, points, shape->count);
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

/// The steps that a whole level and a piece share. The lattice must have been chosen.
static skulk_status add_all_but_solid_tree(prepared_level *prepared, const skulk_level *level,
                                           skulk_error *error) {
    prepared->climb = level->max_climb;
    if (!prepared_reserve_names(prepared, most_names(level))) return error_no_memory(error);

    TRY(add_shapes(prepared, level, error));
    if (is_hopeless_tangle(prepared)) return refuse_tangle(0, error);
    if (!segments_weld(&prepared->memory, &prepared->segments)) return error_no_memory(error);
    return add_links(prepared, level) ? SKULK_OK : error_no_memory(error);
}

/// Readies a level for floors at any height. A flat one needs no survey, since it has one surface.
static void deepen(prepared_level *prepared) {
    prepared->is_deep = true;
    if (!prepared->flat) return;

    prepared->flat = false;
    prepared->surveyed = prepared->stacked = true;
}

static skulk_status prepare(prepared_level *prepared, const skulk_level *level, level_form form,
                            skulk_error *error) {
    TRY(choose_lattice(prepared, level, form, error));
    TRY(add_all_but_solid_tree(prepared, level, error));
    if (!build_solid_tree(prepared)) return error_no_memory(error);

    bool has_room_for_storeys = level->has_room && level->room.low.z != level->room.high.z;
    if (form.is_deep || has_room_for_storeys) deepen(prepared);

    prepared->fingerprint = level_fingerprint(level);
    prepared->former_fingerprint =
        level->former.exists ? level_former_fingerprint(level) : prepared->fingerprint;
    return SKULK_OK;
}

/// NULL if memory runs out.
static prepared_level *create_empty(const skulk_allocator *memory) {
    prepared_level *prepared = memory_take(memory, 1, sizeof *prepared);
    if (prepared) *prepared = (prepared_level){.memory = *memory, .users = 1};
    return prepared;
}

/// Gives the level to the caller if `status` is SKULK_OK, and otherwise frees it.
static skulk_status hand_over(prepared_level *prepared, skulk_status status, prepared_level **out) {
    *out = status == SKULK_OK ? prepared : NULL;
    if (status != SKULK_OK) prepared_level_release(prepared);
    return status;
}

skulk_status prepared_level_create(const skulk_allocator *memory, const skulk_level *level, level_form form,
                                   prepared_level **out, skulk_error *error) {
    prepared_level *prepared = create_empty(memory);
    skulk_status status = prepared ? prepare(prepared, level, form, error) : error_no_memory(error);
    return hand_over(prepared, status, out);
}

// A piece, on another level's lattice.

/// The piece's own points are kept, and the lattice is moved the other way. So its surfaces come out as they
/// do when it is prepared alone.
static void borrow_lattice(prepared_level *prepared, const prepared_level *host, box3 floors, vec2 offset) {
    bool has_floor = !box3_is_empty(floors);
    prepared->is_placed = true;
    prepared->flat = has_floor ? floors.low.z == floors.high.z : host->flat;
    prepared->bounds = has_floor ? floors : host->bounds;

    prepared->lattice = host->lattice;
    prepared->lattice.origin = vec2_sub(host->lattice.origin, vec2_scale(offset, host->lattice.scale));
    prepared->box = host->box;
    prepared->floor_diagonal = has_floor ? diagonal_of(&prepared->lattice, floors) : host->floor_diagonal;
    prepared->plane_tolerance = 1 / lattice_for(prepared->bounds).scale;
}

/// Keeps the walls, pits and areas of a piece to the heights of its own floors.
static void keep_to_own_floors(prepared_level *prepared) {
    double low = prepared->bounds.low.z - 2 * prepared_step(prepared);
    double high = prepared->bounds.high.z + prepared_step(prepared);
    for (uint32_t i = 0; i < prepared->shapes.count; i++) {
        prepared_shape *shape = &prepared->shapes.items[i];
        if (isinf(shape->low)) shape->low = low;
        if (isinf(shape->high)) shape->high = high;
    }
}

static void raise_by(prepared_level *prepared, double rise) {
    for (uint32_t i = 0; i < prepared->shapes.count; i++) {
        prepared->shapes.items[i].low += rise;
        prepared->shapes.items[i].high += rise;
    }

    for (uint32_t i = 0; i < prepared->surfaces.count; i++) {
        surface *surface = &prepared->surfaces.items[i];
        surface->height += rise;
        surface->low += rise;
        surface->high += rise;
    }
}

static skulk_status prepare_on(prepared_level *prepared, const prepared_level *host, const skulk_level *level,
                               vec3 offset, skulk_error *error) {
    box3 floors = level_floor_bounds(level);
    borrow_lattice(prepared, host, floors, plan(offset));
    TRY(add_all_but_solid_tree(prepared, level, error));

    if (!host->flat && !box3_is_empty(floors)) keep_to_own_floors(prepared);
    raise_by(prepared, offset.z);
    return SKULK_OK;
}

skulk_status prepared_level_create_on(const prepared_level *host, const skulk_level *level, vec3 offset,
                                      prepared_level **out, skulk_error *error) {
    prepared_level *prepared = create_empty(&host->memory);
    skulk_status status =
        prepared ? prepare_on(prepared, host, level, offset, error) : error_no_memory(error);
    return hand_over(prepared, status, out);
}
