// Decides whether and where a cell is divided. Both depend only on what is in the cell, so a rebuilt part of
// the tree comes out just as it would in a whole new mesh.
#include "mesh/cell.h"

#include "base/heap_sort.h"
#include "geometry/clip.h"

/// The most corners in a leaf without obstacles, and in one with some. Large leaves make large faces, which
/// are fast to search. Small leaves are fast to rebuild.
enum { MOST_TILE_CORNERS = 96, MOST_CARVED_CORNERS = 16, MOST_INFLATED_CARVED_CORNERS = 32 };
/// A radius turns each corner of an obstacle into several, so it counts as this many.
enum { INFLATED_CORNER_WEIGHT = 4 };
/// A cell whose longer side is no more than this many lattice units is never divided.
enum { SMALLEST_LEAF = 256 };
/// Nor is one whose corners lie at no more than this many positions.
enum { FEW_POSITIONS = 4 };

/// Where a cell is divided, as a fraction of its longer side.
#define NEARLY_HALF 0.4913706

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
    obstacles_in_box(&cursor, builder->obstacles, box_grown(cell->box, builder->mesh->lattice_radius));

    uint32_t first = builder->obstacle_stack.count;
    for (const obstacle *obstacle; (obstacle = next_obstacle(&cursor)) != NULL;)
        if (!array_push(builder->memory, &builder->obstacle_stack, obstacle)) return false;

    cell->obstacles = (range){first, builder->obstacle_stack.count - first};
    if (cell->obstacles.count > 1) sort_by_id(&builder->obstacle_stack.items[first], cell->obstacles.count);
    find_occluders(builder, cell);
    return true;
}

/// The line is odd and off centre, to keep well clear of round numbers. A cut through a segment is rounded,
/// and one a unit from the tip of a wall could blunt that tip, and so open a gap of no width.
static half_plane dividing_plane(ibox box, cell_half half) {
    ipoint size = ipoint_sub(box.high, box.low);
    bool bounds_y = size.y > size.x;
    int32_t low = bounds_y ? box.low.y : box.low.x;
    int32_t length = bounds_y ? size.y : size.x;

    int32_t line = low + (int32_t)(length * NEARLY_HALF);
    if (line % 2 == 0) line++;
    ASSERT(line > low && line < low + length);
    return (half_plane){.bounds_y = bounds_y, .keeps_greater = half == HIGH_HALF, .line = line};
}

static ibox box_within(ibox box, half_plane plane) {
    ipoint *corner = plane.keeps_greater ? &box.low : &box.high;
    if (plane.bounds_y)
        corner->y = plane.line;
    else
        corner->x = plane.line;
    return box;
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
    ipoint size = ipoint_sub(cell->box.high, cell->box.low);
    if (imax(size.x, size.y) <= SMALLEST_LEAF) return false;

    uint32_t most = MOST_TILE_CORNERS;
    if (set == ALL_CORNERS && cell->obstacles.count > 0)
        most = mesh_is_inflated(builder->mesh) ? MOST_INFLATED_CARVED_CORNERS : MOST_CARVED_CORNERS;
    if (cell_count_corners(builder, cell, set, most + 1) <= most) return false;

    return !corners_coincide(builder, cell, set);
}
