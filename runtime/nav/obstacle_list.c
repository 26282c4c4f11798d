// Makes, shares and compares the records of obstacles.
#include "nav/obstacle_list.h"

#include "base/error.h"
#include "level/checks.h"
#include "mesh/locate.h"

#include <string.h>

/// Snap rounding may move an outline this many lattice units.
enum { ROUNDING_MARGIN = 2 };
/// Carving plugs the cracks beside an obstacle, which makes it up to this much larger.
enum { PLUG_MARGIN = 8 };

static uint64_t hash_of(const obstacle *obstacle) {
    uint64_t hash = random_mix(sort_key(obstacle->shape.low));
    hash = random_mix(hash + sort_key(obstacle->shape.high));
    for (uint32_t i = 0; i < obstacle->outline.count; i++)
        hash = random_mix(hash + 1 + point_key(obstacle->outline.items[i]));

    // Each of two breakable obstacles on one spot has to be broken, so neither is a copy.
    bool is_plain = obstacle_traits_are_equal(&obstacle->traits, &PLAIN_OBSTACLE);
    return is_plain ? hash : random_mix(hash + obstacle->id);
}

/// The height of a point of an outline. One that has none is on the lowest floor there.
static double height_of_foot(const nav_mesh *bare, vec3 point) {
    mesh_point floor;
    if (!is_ground(point.z)) return point.z;
    return mesh_locate(bare, point, NULL, &floor) ? mesh_point_position(bare, floor).z
                                                  : bare->level->bounds.low.z;
}

/// Keeps an obstacle that has a `height` to the floors that it stands on or reaches through.
static void limit_height(const nav_mesh *bare, obstacle *obstacle) {
    double lowest = INFINITY;
    double highest = -INFINITY;
    for (uint32_t i = 0; i < obstacle->point_count; i++) {
        double foot = height_of_foot(bare, obstacle->points[i]);
        lowest = lesser(lowest, foot);
        highest = greater(highest, foot);
    }

    const prepared_level *level = bare->level;
    if (level->flat) lowest = highest = level->bounds.low.z;
    const vec3 feet[] = {{0, 0, lowest}, {0, 0, highest}};
    prepared_shape *shape = &obstacle->shape;
    *shape = prepared_shape_of(level, shape->role, feet, COUNT_OF(feet), shape->box);

    // A floor within a step of its top lies on it, as the storey above lies on a door.
    double step = level->climb + PLUG_MARGIN / level->lattice.scale;
    obstacle->bottom = lowest - 2 * step;
    obstacle->top = highest + obstacle->traits.height;
    shape->high = greater(shape->high, obstacle->top - step);
}

static bool fill_obstacle(const nav_mesh *bare, obstacle *obstacle, const vec3 *points, size_t count) {
    const prepared_level *level = bare->level;
    obstacle->points = memory_take(&level->memory, count, sizeof *points);
    if (!obstacle->points) return false;
    for (size_t i = 0; i < count; i++) obstacle->points[i] = points[i];
    obstacle->point_count = (uint32_t)count;

    if (!lattice_outline(&level->memory, &level->lattice, points, count, &obstacle->outline)) return false;
    ibox box = outline_box(obstacle->outline.items, obstacle->outline.count);
    bool stops_every_ray = obstacle->traits.blocks == BLOCKS_ALL && !obstacle_is_screen(obstacle);
    obstacle->shape =
        prepared_shape_of(level, stops_every_ray ? ROLE_OBSTACLE : ROLE_FENCE, points, count, box);
    obstacle->bottom = -INFINITY;
    obstacle->top = INFINITY;
    if (!isinf(obstacle->traits.height)) limit_height(bare, obstacle);

    obstacle->box = box_grown(box, ROUNDING_MARGIN);
    obstacle->convexity = outline_convexity(obstacle->outline.items, obstacle->outline.count);
    obstacle->hash = hash_of(obstacle);
    return true;
}

/// Whether a box lies wholly to the right of one of a face's edges.
static bool is_clear_of_face(const nav_mesh *mesh, uint32_t face, ibox box) {
    uint32_t first = mesh->faces.items[face].edge;
    uint32_t edge = first;
    do {
        ipoint from = mesh->edges.items[edge].at;
        ipoint to = edge_end(mesh, edge);
        ipoint leftmost = {to.y > from.y ? box.low.x : box.high.x, to.x > from.x ? box.high.y : box.low.y};
        if (orient(from, to, leftmost) < 0) return true;
        edge = mesh->edges.items[edge].next;
    } while (edge != first);
    return false;
}

static bool box_touches_ground(const nav_mesh *mesh, ibox box) {
    face_cursor cursor;
    faces_in_box(&cursor, mesh, box);
    for (uint32_t face; (face = next_face(&cursor)) != NONE;)
        if (mesh->faces.items[face].kind != FACE_WALL && !is_clear_of_face(mesh, face, box)) return true;
    return false;
}

skulk_status obstacle_record_create(const nav_mesh *bare, uint64_t id, const vec3 *points, size_t count,
                                    obstacle_traits traits, obstacle_record **out, skulk_error *error) {
    const prepared_level *level = bare->level;
    if (count > MOST_OBSTACLE_POINTS)
        return error_set(error, SKULK_LIMIT, "the obstacle has %zu points; the limit is %d", count,
                         MOST_OBSTACLE_POINTS);
    TRY(check_outline(points, count, SKULK_UP_Z, "obstacle", error));

    obstacle_record *record = memory_take(&level->memory, 1, sizeof *record);
    if (!record) return error_no_memory(error);
    *record = (obstacle_record){.obstacle = {.id = id, .traits = traits}, .users = 1};
    if (!fill_obstacle(bare, &record->obstacle, points, count)) {
        obstacle_record_release(&level->memory, record);
        return error_no_memory(error);
    }

    record->touches_ground = box_touches_ground(bare, box_grown(record->obstacle.box, PLUG_MARGIN));
    *out = record;
    return SKULK_OK;
}

obstacle_record *obstacle_record_retain(obstacle_record *record) {
    if (record) record->users++;
    return record;
}

void obstacle_record_release(const skulk_allocator *memory, obstacle_record *record) {
    if (!record) return;
    ASSERT(record->users > 0);
    if (--record->users > 0) return;

    memory_free(memory, record->obstacle.points);
    array_free(memory, &record->obstacle.outline);
    memory_free(memory, record);
}

bool obstacle_records_are_alike(const obstacle_record *one, const obstacle_record *other) {
    if (one == other) return true;
    if (!one || !other) return false;

    const obstacle *a = &one->obstacle;
    const obstacle *b = &other->obstacle;
    if (a->id != b->id || a->point_count != b->point_count) return false;
    if (!obstacle_traits_are_equal(&a->traits, &b->traits)) return false;
    return memcmp(a->points, b->points, a->point_count * sizeof *a->points) == 0;
}

static void release_all(const skulk_allocator *memory, obstacle_list *list) {
    for (uint32_t i = 0; i < list->count; i++) obstacle_record_release(memory, list->items[i]);
    list->count = 0;
}

void obstacle_list_free(const skulk_allocator *memory, obstacle_list *list) {
    release_all(memory, list);
    array_free(memory, list);
}

bool obstacle_list_copy(const skulk_allocator *memory, obstacle_list *to, const obstacle_list *from) {
    ASSERT(to != from);
    if (!array_reserve(memory, to, from->count)) return false;

    release_all(memory, to);
    for (uint32_t i = 0; i < from->count; i++) to->items[i] = obstacle_record_retain(from->items[i]);
    to->count = from->count;
    return true;
}

uint32_t obstacle_list_position(const obstacle_list *list, uint64_t id) {
    uint32_t low = 0;
    uint32_t high = list->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (list->items[middle]->obstacle.id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

obstacle_record *obstacle_list_find(const obstacle_list *list, uint64_t id) {
    uint32_t at = obstacle_list_position(list, id);
    return at < list->count && list->items[at]->obstacle.id == id ? list->items[at] : NULL;
}

void obstacle_list_put(const skulk_allocator *memory, obstacle_list *list, uint64_t id,
                       obstacle_record *record) {
    ASSERT(!record || record->obstacle.id == id);
    uint32_t at = obstacle_list_position(list, id);
    obstacle_record *old = obstacle_list_find(list, id);

    if (record && !old) {
        ASSERT(list->count < list->capacity);
        for (uint32_t i = list->count++; i > at; i--) list->items[i] = list->items[i - 1];
    } else if (old && !record) {
        list->count--;
        for (uint32_t i = at; i < list->count; i++) list->items[i] = list->items[i + 1];
    }

    if (record) list->items[at] = obstacle_record_retain(record);
    obstacle_record_release(memory, old);
}

bool obstacle_lists_differ(const obstacle_list *held, const obstacle_list *wanted, uint64_t after,
                           obstacle_difference *out) {
    uint32_t i = obstacle_list_position(held, after + 1);
    uint32_t k = obstacle_list_position(wanted, after + 1);
    for (; i < held->count && k < wanted->count; i++, k++)
        if (!obstacle_records_are_alike(held->items[i], wanted->items[k])) break;

    obstacle_record *one = i < held->count ? held->items[i] : NULL;
    obstacle_record *other = k < wanted->count ? wanted->items[k] : NULL;
    if (one && (!other || one->obstacle.id <= other->obstacle.id)) {
        bool is_wanted = other && other->obstacle.id == one->obstacle.id;
        *out = (obstacle_difference){one->obstacle.id, one, is_wanted ? other : NULL};
        return true;
    }

    if (other) *out = (obstacle_difference){other->obstacle.id, NULL, other};
    return other != NULL;
}
