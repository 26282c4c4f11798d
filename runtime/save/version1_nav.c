// Reads the obstacles, costs and radii in a save of version 1.
#include "save/version1_parts.h"

enum { STORED_COST_SIZE = 8, STORED_POINT_SIZE = 24 };

static const double LONGEST_LEASE_SECONDS = 60;
static const double LEVELS_OWN_COST = -1;

static void read_obstacle(reader *in, v1_obstacle *obstacle) {
    obstacle->id = read_u64(in);
    obstacle->outline = v1_begin_list(in, STORED_POINT_SIZE);
    for (uint32_t i = 0; i < obstacle->outline.count; i++) v1_read_point(in);
}

static void read_obstacles(reader *in, v1_nav *nav) {
    nav->last_obstacle_id = read_u64(in);
    read_check(in, nav->last_obstacle_id < INT64_MAX);

    nav->obstacles = v1_begin_list(in, STORED_POINT_SIZE);
    uint64_t previous_id = 0;
    for (uint32_t i = 0; i < nav->obstacles.count && !in->failed; i++) {
        v1_obstacle obstacle;
        read_obstacle(in, &obstacle);
        read_check(in, obstacle.id > previous_id && obstacle.id <= nav->last_obstacle_id);
        previous_id = obstacle.id;
    }
}

static void read_costs(reader *in, v1_nav *nav) {
    nav->costs = v1_begin_list(in, STORED_COST_SIZE);
    for (uint32_t i = 0; i < nav->costs.count; i++) {
        double cost = read_f64(in);
        read_check(in, cost >= 0 || cost == LEVELS_OWN_COST);
    }
}

static void read_leases(reader *in, v1_nav *nav) {
    nav->lease_count = read_u8(in);
    if (!read_check(in, nav->lease_count <= V1_MOST_LEASES)) return;

    for (uint32_t i = 0; i < nav->lease_count; i++) {
        v1_lease *lease = &nav->leases[i];
        lease->radius = read_finite(in);
        lease->seconds_left = read_finite(in);
        read_check(in, lease->radius > 0);
        read_check(in, lease->seconds_left > 0 && lease->seconds_left <= LONGEST_LEASE_SECONDS);
    }
}

void v1_read_nav(reader *in, v1_nav *out) {
    read_obstacles(in, out);
    read_costs(in, out);
    read_leases(in, out);
}

bool v1_next_obstacle(v1_list *list, v1_obstacle *out) {
    if (!v1_take_record(list)) return false;
    read_obstacle(&list->records, out);
    return true;
}

bool v1_next_point(v1_list *list, v1_point *out) {
    if (!v1_take_record(list)) return false;
    *out = v1_read_point(&list->records);
    return true;
}

bool v1_next_cost(v1_list *list, double *out) {
    if (!v1_take_record(list)) return false;
    *out = read_f64(&list->records);
    return true;
}
