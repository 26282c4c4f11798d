// Finds regions by flood fill. The winding numbers of a new region are those of the region that it was
// entered from, changed by the constraints on the edge between the two.
#include "mesh/layers.h"

#include "mesh/patch.h"

enum { WORK_PER_WINDING = 3 };

typedef struct layer_finder {
    const skulk_allocator *memory;
    layering *layering;
    const nav_mesh *mesh;
    const triangulation *triangulation;
} layer_finder;

uint32_t layering_add_run(const skulk_allocator *memory, layering *layering,
                          const prepared_shape_array *shapes) {
    shape_run run = {FIRST_RUN_SHAPE, shapes};
    if (layering->runs.count > 0) {
        const shape_run *last = &layering->runs.items[layering->runs.count - 1];
        run.first = last->first + last->shapes->count;
    }
    return shapes->count < NONE - run.first && array_push(memory, &layering->runs, run) ? run.first : NONE;
}

const prepared_shape *layering_shape_of_run(const layering *layering, uint32_t shape) {
    uint32_t low = 0;
    uint32_t high = layering->runs.count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (layering->runs.items[middle].first <= shape)
            low = middle;
        else
            high = middle;
    }

    const shape_run *run = &array_at(&layering->runs, low);
    return &array_at(run->shapes, shape - run->first);
}

/// The shape of a region's winding number `i`.
static const prepared_shape *covering_shape(const layer_finder *finder, const region *region, uint32_t i) {
    const layering *layering = finder->layering;
    ASSERT(i < region->windings.count);
    return layering_shape(layering, finder->mesh, layering->windings.items[region->windings.first + i].shape);
}

static bool margin_applies_to(const layer_finder *finder, const prepared_shape *margin, uint32_t surface) {
    const layering *layering = finder->layering;
    const index_array *lists =
        layering->is_from_ground ? &layering->ground_margin_surfaces : &finder->mesh->margin_surfaces;

    for (uint32_t i = 0; i < margin->surfaces.count; i++)
        if (lists->items[margin->surfaces.first + i] == surface) return true;
    return false;
}

/// A shape lies over those of lower rank. The level's own have rank 0.
static uint64_t rank_of(const prepared_shape *shape) { return shape->patch ? shape->patch->plan.id : 0; }

/// The highest ranks among the shapes that cover one layer.
typedef struct top_ranks {
    uint64_t floor; ///< Of those on its own surface. It hides the walls, pits and areas under it.
    uint64_t pit;   ///< It hides the walls under it.
    uint64_t area;  ///< Of those that have been applied so far.
} top_ranks;

static top_ranks find_top_ranks(const layer_finder *finder, const region *region, uint32_t surface) {
    top_ranks top = {0};
    for (uint32_t i = 0; finder->layering->runs.count > 0 && i < region->windings.count; i++) {
        const prepared_shape *shape = covering_shape(finder, region, i);
        uint64_t rank = rank_of(shape);
        if (shape->role == ROLE_FLOOR && shape->index == surface && rank > top.floor) top.floor = rank;

        bool is_higher_pit = shape->role == ROLE_PIT && rank > top.pit;
        if (is_higher_pit && shape_reaches_surface(shape, &finder->mesh->level->surfaces.items[surface]))
            top.pit = rank;
    }
    return top;
}

/// Whether a floor takes the place of a layer on another surface. Its rank is at least that of the layer.
static bool floor_displaces(const layer_finder *finder, const prepared_shape *floor, uint32_t loser,
                            uint64_t loser_rank) {
    const prepared_level *level = finder->mesh->level;
    if (floor->index == loser || finder->layering->is_from_ground) return false;
    if (rank_of(floor) > loser_rank) return shape_reaches_surface(floor, &level->surfaces.items[loser]);
    if (!floor->patch) return surface_displaces(level, floor->index, loser);

    // Both are of one piece, which was surveyed alone.
    const patch_plan *plan = &floor->patch->plan;
    uint32_t first = plan->first_slots[SURFACE_SLOTS];
    return plan->piece->alone && surface_displaces(plan->piece->alone, floor->index - first, loser - first);
}

static void apply_area(const prepared_shape *area, top_ranks *top, layer *layer) {
    uint64_t rank = rank_of(area);
    if (rank < top->area || (rank == top->area && area->index < layer->area)) return;

    top->area = rank;
    layer->area = area->index;
}

/// Changes a layer for one shape that covers its region. The latest kind of face wins, and the latest area.
static void apply_shape(const layer_finder *finder, const prepared_shape *shape, top_ranks *top,
                        layer *layer) {
    const prepared_level *level = finder->mesh->level;
    const surface *surface = &level->surfaces.items[layer->surface];
    bool is_hidden = rank_of(shape) < top->floor;
    face_kind kind = FACE_FLOOR;

    switch (shape->role) {
    case ROLE_FLOOR:
        if (!is_hidden && floor_displaces(finder, shape, layer->surface, top->floor)) kind = FACE_UNUSED;
        if (shape->index == layer->surface && shape->area > layer->area) layer->area = shape->area;
        break;
    case ROLE_WALL_MARGIN:
        spend(finder->layering->work, shape->surfaces.count / 2);
        if (margin_applies_to(finder, shape, layer->surface)) kind = FACE_UNUSED;
        break;
    case ROLE_AREA:
        if (!is_hidden && !level->pits_are_floor && shape_reaches_surface(shape, surface))
            apply_area(shape, top, layer);
        break;
    case ROLE_PIT:
        if (!is_hidden && !level->pits_are_floor && shape_reaches_surface(shape, surface)) kind = FACE_PIT;
        break;
    case ROLE_FENCE:
        if (shape_reaches_surface(shape, surface)) kind = FACE_FENCE;
        break;
    case ROLE_OBSTACLE:
        if (shape_reaches_surface(shape, surface)) kind = FACE_OBSTACLE;
        break;
    case ROLE_WALL:
        if (!is_hidden && rank_of(shape) >= top->pit && shape_reaches_surface(shape, surface))
            kind = FACE_WALL;
        break;
    case ROLE_FREE_SPACE: break;
    }
    if (kind > layer->kind) layer->kind = kind;
}

/// Starts from plain floor on `surface`, and lays on it every shape that covers the region.
static layer make_layer(const layer_finder *finder, const region *region, uint32_t surface) {
    layer layer = {.surface = surface, .area = PLAIN_FLOOR_AREA, .kind = FACE_FLOOR};
    spend(finder->layering->work, WORK_PER_WINDING * (int64_t)region->windings.count);

    top_ranks top = find_top_ranks(finder, region, surface);
    for (uint32_t i = 0; i < region->windings.count; i++)
        apply_shape(finder, covering_shape(finder, region, i), &top, &layer);
    if (layer.kind != FACE_FLOOR) layer.area = PLAIN_FLOOR_AREA;
    return layer;
}

/// Whether one of the layers that the newest region has so far already stands for `shape`. For a pit, that is
/// any layer that it lies on.
static bool has_layer_for(const layer_finder *finder, const region *region, const prepared_shape *shape) {
    const layering *layering = finder->layering;
    const surface *surfaces = finder->mesh->level->surfaces.items;

    for (uint32_t i = region->layers.first; i < layering->layers.count; i++) {
        uint32_t existing = layering->layers.items[i].surface;
        bool stands_for_it = shape->role == ROLE_PIT ? shape_reaches_surface(shape, &surfaces[existing])
                                                     : existing == shape->index;
        if (stands_for_it) return true;
    }
    return false;
}

/// Adds a layer for each surface that a shape with this role puts in the newest region.
static void add_layers(const layer_finder *finder, const region *region, shape_role role) {
    layering *layering = finder->layering;
    for (uint32_t i = 0; i < region->windings.count && !budget_is_overdrawn(layering->work); i++) {
        const prepared_shape *shape = covering_shape(finder, region, i);
        if (shape->role != role) continue;

        double height = finder->mesh->level->surfaces.items[shape->index].low;
        bool is_in_storey = height >= layering->low && height <= layering->high;
        if (!is_in_storey || has_layer_for(finder, region, shape)) continue;

        ASSERT(layering->layers.count < layering->layers.capacity);
        layering->layers.items[layering->layers.count++] = make_layer(finder, region, shape->index);
    }
}

static bool is_in_free_space(const layer_finder *finder, const region *region) {
    const shape_winding *windings = &finder->layering->windings.items[region->windings.first];
    for (uint32_t i = 0; i < region->windings.count; i++)
        if (windings[i].number > 0 && covering_shape(finder, region, i)->role == ROLE_FREE_SPACE) return true;
    return false;
}

static bool becomes_face(const nav_mesh *mesh, face_kind kind) {
    if (mesh_is_inflated(mesh)) return kind == FACE_FLOOR;
    // Where floors differ in height, an eye must not see through a wall just because floor lies below it.
    if (kind == FACE_WALL) return !mesh->level->flat;
    return kind != FACE_UNUSED;
}

/// Gives the newest region its layers, from its windings.
static void choose_layers(const layer_finder *finder, region *region) {
    layering *layering = finder->layering;
    const nav_mesh *mesh = finder->mesh;
    region->layers = (range){layering->layers.count, 0};

    bool has_free_space = mesh_is_inflated(mesh) && !mesh->level->stacked && !layering->is_from_ground;
    if (has_free_space && !is_in_free_space(finder, region)) return;

    bool free_space_is_floor = has_free_space && mesh->level->flat;
    add_layers(finder, region, free_space_is_floor ? ROLE_FREE_SPACE : ROLE_FLOOR);
    if (!mesh_is_inflated(mesh)) add_layers(finder, region, ROLE_PIT);

    // Drop the layers that this mesh has no faces for.
    layer *layers = layering->layers.items;
    uint32_t end = region->layers.first;
    for (uint32_t i = region->layers.first; i < layering->layers.count; i++)
        if (becomes_face(mesh, layers[i].kind)) layers[end++] = layers[i];
    layering->layers.count = end;
    region->layers.count = end - region->layers.first;
}

/// Changes a list of `count` windings for crossing one constraint, and returns the new count. The list has
/// room for one more.
static uint32_t cross_constraint(shape_winding *windings, uint32_t count, const edge_constraint *constraint) {
    uint32_t i = 0;
    while (i < count && windings[i].shape != constraint->shape) i++;
    if (i == count) windings[count++] = (shape_winding){constraint->shape, 0};

    windings[i].number += constraint->weight;
    if (windings[i].number == 0) windings[i] = windings[--count];
    return count;
}

/// Adds the region on the left of the half-edge `entry`. `before` is the windings on its right.
static bool add_region(const layer_finder *finder, range before, uint32_t entry) {
    layering *layering = finder->layering;
    const edge_constraint *constraints = finder->triangulation->constraints.items;
    uint32_t first_constraint = finder->triangulation->half_edges.items[entry].constraint;

    // Each constraint can add one winding, and each winding one layer. A constraint searches half the list.
    uint32_t constraint_count = 0;
    for (uint32_t i = first_constraint; i != NONE; i = constraints[i].next) constraint_count++;
    uint32_t most = before.count + constraint_count;
    uint32_t first = layering->windings.count;
    if (!spend(layering->work, (int64_t)most * (WORK_PER_WINDING + (int64_t)constraint_count / 2)))
        return false;
    if (!array_reserve(finder->memory, &layering->windings, (size_t)first + most + 1)) return false;
    if (!array_reserve(finder->memory, &layering->layers, (size_t)layering->layers.count + most))
        return false;

    shape_winding *windings = &layering->windings.items[first];
    uint32_t count = before.count;
    for (uint32_t i = 0; i < count; i++) windings[i] = layering->windings.items[before.first + i];
    for (uint32_t i = first_constraint; i != NONE; i = constraints[i].next)
        count = cross_constraint(windings, count, &constraints[i]);
    ASSERT(count <= most);
    layering->windings.count += count;

    region region = {.windings = {first, count}};
    choose_layers(finder, &region);
    if (budget_is_overdrawn(layering->work)) return false;
    return array_push(finder->memory, &layering->regions, region);
}

/// Gives the newest region every triangle that can be reached from `entry` without crossing a constraint, and
/// notes the half-edges beyond its constraints.
static void fill_region(layering *layering, const half_edge *edges, uint32_t entry) {
    uint32_t *region_of = layering->region_of.items;
    layering->same_region.items[0] = entry;
    layering->same_region.count = 1;

    while (layering->same_region.count > 0) {
        uint32_t edge = layering->same_region.items[--layering->same_region.count];
        if (region_of[edge] != NONE) continue;

        for (int side = 0; side < 3; side++, edge = edges[edge].next) {
            region_of[edge] = layering->regions.count - 1;
            uint32_t twin = half_edge_twin(edge);
            if (edges[twin].is_outside || region_of[twin] != NONE) continue;

            bool is_constrained = edges[edge].constraint != NONE;
            index_array *stack = is_constrained ? &layering->other_regions : &layering->same_region;
            ASSERT(stack->count < stack->capacity);
            stack->items[stack->count++] = twin;
        }
    }
}

/// A half-edge on the bottom of the box, whose triangle is inside.
static uint32_t bottom_edge(const triangulation *triangulation, ibox box) {
    const half_edge *edges = triangulation->half_edges.items;
    for (uint32_t edge = 0;; edge++) {
        ASSERT(edge < triangulation->half_edges.count);
        const half_edge *twin = &edges[half_edge_twin(edge)];
        bool is_on_bottom = triangulation->points[edges[edge].origin].y == box.low.y &&
                            triangulation->points[twin->origin].y == box.low.y;
        if (is_on_bottom && twin->is_outside) return edge;
    }
}

/// Empties a layering, and makes room for `edge_count` half-edges.
static bool reset(const skulk_allocator *memory, layering *layering, uint32_t edge_count) {
    if (!array_reserve(memory, &layering->region_of, edge_count)) return false;
    if (!array_reserve(memory, &layering->same_region, edge_count)) return false;
    if (!array_reserve(memory, &layering->other_regions, edge_count)) return false;

    for (uint32_t edge = 0; edge < edge_count; edge++) layering->region_of.items[edge] = NONE;
    layering->regions.count = 0;
    layering->windings.count = 0;
    layering->layers.count = 0;
    layering->other_regions.count = 0;
    return true;
}

bool layering_find(const skulk_allocator *memory, layering *layering, const nav_mesh *mesh,
                   const triangulation *triangulation, ibox box) {
    if (!reset(memory, layering, triangulation->half_edges.count)) return false;
    layer_finder finder = {memory, layering, mesh, triangulation};
    const half_edge *edges = triangulation->half_edges.items;
    const uint32_t *region_of = layering->region_of.items;

    // Clipping leaves every winding number zero below the box, so the count starts on its bottom.
    uint32_t bottom = bottom_edge(triangulation, box);
    if (!add_region(&finder, (range){0, 0}, bottom)) return false;
    fill_region(layering, edges, bottom);

    while (layering->other_regions.count > 0) {
        uint32_t entry = layering->other_regions.items[--layering->other_regions.count];
        if (region_of[entry] != NONE) continue;

        uint32_t previous = region_of[half_edge_twin(entry)];
        ASSERT(previous != NONE);
        if (!add_region(&finder, layering->regions.items[previous].windings, entry)) return false;
        fill_region(layering, edges, entry);
    }
    return true;
}

void layering_free(const skulk_allocator *memory, layering *layering) {
    array_free(memory, &layering->obstacle_shapes);
    array_free(memory, &layering->runs);
    array_free(memory, &layering->ground_shapes);
    array_free(memory, &layering->ground_margin_surfaces);
    array_free(memory, &layering->region_of);
    array_free(memory, &layering->regions);
    array_free(memory, &layering->windings);
    array_free(memory, &layering->layers);
    array_free(memory, &layering->same_region);
    array_free(memory, &layering->other_regions);
}
