// Obstacles as shared records that never change, and lists of them. Moving an obstacle makes a new record
// with the same id. So a list is a snapshot of a level's obstacles, and costs only a pointer for each.
#ifndef SKULK_NAV_OBSTACLE_LIST_H
#define SKULK_NAV_OBSTACLE_LIST_H

#include "mesh/mesh.h"
#include "mesh/obstacle.h"

enum { MOST_OBSTACLES = 1 << 16, MOST_OBSTACLE_POINTS = 1 << 12, MOST_POINTS_OF_ALL_OBSTACLES = 1 << 20 };

typedef struct obstacle_record {
    obstacle obstacle;
    uint32_t users;
    bool touches_ground; ///< It may lie over a floor or a pit of the bare level.
} obstacle_record;

/// Accepts NULL.
static inline bool obstacle_record_stops_feet(const obstacle_record *record) {
    return record && record->obstacle.traits.blocks != BLOCKS_EYES;
}

/// Whether it is carved out of a mesh that has no patches. Accepts NULL.
static inline bool obstacle_record_is_carved(const obstacle_record *record) {
    return obstacle_record_stops_feet(record) && record->touches_ground;
}

/// Makes a record with one user. `bare` is the level's mesh of radius 0 with no obstacles. Fails as
/// check_outline does, with SKULK_LIMIT for too many points, and with SKULK_NO_MEMORY.
skulk_status obstacle_record_create(const nav_mesh *bare, uint64_t id, const vec3 *points, size_t count,
                                    obstacle_traits traits, obstacle_record **out, skulk_error *error);

/// These three accept NULL. The last release frees the record.
obstacle_record *obstacle_record_retain(obstacle_record *record);
void obstacle_record_release(const skulk_allocator *memory, obstacle_record *record);
/// Whether two records have the same id, points and traits, as a saved one and its original have.
bool obstacle_records_are_alike(const obstacle_record *one, const obstacle_record *other);

/// By rising id. A list is one user of each of its records. A zeroed one is empty.
typedef ARRAY(obstacle_record *) obstacle_list;

void obstacle_list_free(const skulk_allocator *memory, obstacle_list *list);
/// Makes `to` hold what `from` does. False, with `to` as it was, if memory runs out.
bool obstacle_list_copy(const skulk_allocator *memory, obstacle_list *to, const obstacle_list *from);

/// The index of the first record whose id is at least `id`; or the count.
uint32_t obstacle_list_position(const obstacle_list *list, uint64_t id);
/// NULL if the list has no such id.
obstacle_record *obstacle_list_find(const obstacle_list *list, uint64_t id);

/// Makes `record` the list's obstacle `id`, or takes that out if `record` is NULL. To add an id, the caller
/// has reserved the room.
void obstacle_list_put(const skulk_allocator *memory, obstacle_list *list, uint64_t id,
                       obstacle_record *record);

typedef struct obstacle_difference {
    uint64_t id;
    obstacle_record *held, *wanted; ///< Either is NULL if its list lacks the id.
} obstacle_difference;

/// Finds the least id above `after` for which two lists are not alike. False if there is none. It takes about
/// a nanosecond for each record that it passes.
bool obstacle_lists_differ(const obstacle_list *held, const obstacle_list *wanted, uint64_t after,
                           obstacle_difference *out);

#endif
