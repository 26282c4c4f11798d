// Decides whether and where a cell is divided. Both depend only on what is in the cell, so a rebuilt part of
// the tree comes out just as it would in a whole new mesh.
#include "mesh/cell.h"

#include "base/heap_sort.h"
#include "mesh/ground_leaf.h"
#include "mesh/patch_leaf.h"

/// The most corners in a leaf that has obstacles. It is below MOST_TILE_CORNERS, since obstacles move often.
enum { MOST_CARVED_CORNERS = 16, MOST_INFLATED_CARVED_CORNERS = 32 };
/// A radius turns each corner of an obstacle into several, so it counts as this many.
enum { INFLATED_CORNER_WEIGHT = 4 };
/// A cell whose corners lie at no more than this many positions is not divided.
enum { FEW_POSITIONS = 4 };

typedef const obstacle *obstacle_pointer;

static bool has_lower_id(const obstacle_pointer *one, const obstacle_pointer *other) {
    return (*one)->id < (*other)->id;
}

DEFINE_HEAP_SORT(sort_by_id, obstacle_pointer, has_lower_id)

static void find_occluders(const mesh_builder *builder, kd_cell *cell) {
    cell->occluders.count = 0;
    if (cell->obstacles.count == 0) return;

    const obstacle_pointer *obstacles = &builder->obstacle_stack.items[cell->obstacles.first];
    cell->occluders =
        occluders_find(box_grown(cell->box, builder->mesh->lattice_radius), obstacles, cell->obstacles.count);
}

bool cell_list_obstacles(mesh_builder *builder, kd_cell *cell) {
    obstacle_cursor cursor;
    obstacles_in_box(&cursor, builder->overlay.obstacles,
                     box_grown(cell->box, builder->mesh->lattice_radius));

    uint32_t first = builder->obstacle_stack.count;
    for (const obstacle *obstacle; (obstacle = next_obstacle(&cursor)) != NULL;)
        if (!array_push(builder->memory, &builder->obstacle_stack, obstacle)) return false;

    cell->obstacles = (range){first, builder->obstacle_stack.count - first};
    if (cell->obstacles.count > 1) sort_by_id(&builder->obstacle_stack.items[first], cell->obstacles.count);
    find_occluders(builder, cell);
    return true;
}

bool cell_push_half(mesh_builder *builder, const kd_cell *cell, cell_half half, kd_cell *out) {
    ASSERT(out != cell);
    half_plane plane = dividing_plane(cell->box, half);
    out->box = box_within(cell->box, plane);

    uint32_t first = builder->obstacle_stack.count;
    if (!array_reserve(builder->memory, &builder->obstacle_stack, first + cell->obstacles.count))
        return false;
    ibox reach = box_grown(out->box, builder->mesh->lattice_radius);
    for (uint32_t i = 0; i < cell->obstacles.count; i++) {
        const obstacle *obstacle = cell_obstacle(builder, cell, i);
        if (boxes_meet(obstacle->box, reach))
            builder->obstacle_stack.items[builder->obstacle_stack.count++] = obstacle;
    }
    out->obstacles = (range){first, builder->obstacle_stack.count - first};
    find_occluders(builder, out);

    out->segments = cell->segments;
    return segments_clip(builder->memory, &builder->segment_stack, &out->segments, plane,
                         &builder->sort_scratch);
}

void cell_drop_hidden_obstacles(mesh_builder *builder, kd_cell *cell) {
    ASSERT(cell->obstacles.first + cell->obstacles.count == builder->obstacle_stack.count);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < cell->obstacles.count; i++) {
        const obstacle *obstacle = cell_obstacle(builder, cell, i);
        if (!occluders_hide(&cell->occluders, obstacle))
            builder->obstacle_stack.items[cell->obstacles.first + kept++] = obstacle;
    }

    cell->obstacles.count = kept;
    cell->occluders.count = 0;
    builder->obstacle_stack.count = cell->obstacles.first + kept;
}

/// How many of an obstacle's corners are in a cell; none if it is hidden.
static uint32_t count_obstacle_corners(const kd_cell *cell, const obstacle *obstacle) {
    uint32_t corners = 0;
    for (uint32_t i = 0; i < obstacle->outline.count; i++)
        corners += box_holds(cell->box, obstacle->outline.items[i]);
    return corners > 0 && !occluders_hide(&cell->occluders, obstacle) ? corners : 0;
}

uint32_t cell_count_corners(const mesh_builder *builder, const kd_cell *cell, corner_set set,
                            uint32_t enough) {
    uint32_t corners = 0;
    for (uint32_t i = 0; i < cell->segments.count && corners < enough; i++)
        corners += segment_starts_at_corner(&builder->segment_stack.items[cell->segments.first + i]);
    if (set == LEVEL_CORNERS) return corners;

    uint32_t weight = mesh_is_inflated(builder->mesh) ? INFLATED_CORNER_WEIGHT : 1;
    for (uint32_t i = 0; i < cell->obstacles.count && corners < enough; i++)
        corners += weight * count_obstacle_corners(cell, cell_obstacle(builder, cell, i));
    return corners;
}

typedef struct position_set {
    ipoint items[FEW_POSITIONS];
    uint32_t count;
} position_set;

/// False if `at` is new and the set is full.
static bool position_set_add(position_set *set, ipoint at) {
    for (uint32_t i = 0; i < set->count; i++)
        if (same_point(set->items[i], at)) return true;
    if (set->count == FEW_POSITIONS) return false;

    set->items[set->count++] = at;
    return true;
}

/// Whether all the corners lie on top of a few of them, as those of a tower's storeys do. No amount of
/// dividing would part them.
static bool corners_coincide(const mesh_builder *builder, const kd_cell *cell, corner_set set) {
    position_set positions = {.count = 0};
    for (uint32_t i = 0; i < cell->segments.count; i++) {
        const isegment *segment = &builder->segment_stack.items[cell->segments.first + i];
        if (segment_starts_at_corner(segment) && !position_set_add(&positions, segment->from)) return false;
    }
    if (set == LEVEL_CORNERS) return true;

    for (uint32_t i = 0; i < cell->obstacles.count; i++) {
        const ipoint_array *outline = &cell_obstacle(builder, cell, i)->outline;
        for (uint32_t k = 0; k < outline->count; k++) {
            ipoint corner = outline->items[k];
            if (box_holds(cell->box, corner) && !position_set_add(&positions, corner)) return false;
        }
    }
    return true;
}

bool cell_is_crowded(const mesh_builder *builder, const kd_cell *cell, corner_set set) {
    if (!box_can_be_divided(cell->box)) return false;

    uint32_t most = MOST_TILE_CORNERS;
    if (set == ALL_CORNERS && cell->obstacles.count > 0)
        most = mesh_is_inflated(builder->mesh) ? MOST_INFLATED_CARVED_CORNERS : MOST_CARVED_CORNERS;
    uint32_t corners = cell_count_corners(builder, cell, set, most + 1);
    if (corners > most && !corners_coincide(builder, cell, set)) return true;
    if (set == LEVEL_CORNERS || !patches_reach(builder, cell->box)) return false;

    if (mesh_is_inflated(builder->mesh)) return ground_is_crowded(builder, cell->box);
    uint32_t added = patches_count_corners(builder, cell->box, most + 1);
    return added > 0 && corners + added > most;
}
