// Saves and loads what changes during play.
#include "base/error.h"
#include "level/level.h"
#include "nav/state.h"

static void radii_write(const nav *nav, writer *out) {
    write_u8(out, (uint8_t)nav->lease_count);
    for (uint32_t i = 0; i < nav->lease_count; i++) {
        write_f64(out, nav->leases[i].radius);
        write_f64(out, nav->leases[i].seconds_left);
    }
}

static void radii_read(nav *nav, reader *in) {
    for (uint32_t left = read_u8(in); left > 0 && read_check(in, nav->lease_count < EXACT_RADII); left--) {
        radius_lease *made = &nav->leases[nav->lease_count++];
        made->radius = read_finite(in);
        made->seconds_left = read_finite(in);
        read_check(in, made->radius > 0 && made->seconds_left > 0 && made->seconds_left <= LEASE_SECONDS);
    }
}

void nav_write(const nav *nav, writer *out) {
    write_u64(out, nav->last_obstacle);
    write_u32(out, nav->obstacles.count);
    for (uint32_t i = 0; i < nav->obstacles.count; i++) {
        const obstacle *shape = &nav->obstacles.items[i];
        write_u64(out, shape->id);
        write_u32(out, shape->point_count);
        for (uint32_t k = 0; k < shape->point_count; k++) write_vec3(out, shape->points[k]);
    }
    write_u32(out, nav->level->names.count);
    for (uint32_t i = 0; i < nav->level->names.count; i++) write_f64(out, nav->name_costs[i]);
    radii_write(nav, out);
}

static skulk_status read_obstacle(nav *nav, reader *in, skulk_error *error) {
    uint64_t id = read_u64(in),
             before = nav->obstacles.count ? nav->obstacles.items[nav->obstacles.count - 1].id : 0;
    uint32_t count = read_count(in, POINT_SIZE);
    if (!read_check(in, id > before && id <= nav->last_obstacle)) return SKULK_OK;
    vec3 *points = memory_take(nav->memory, count, sizeof *points);
    if (!points) return error_no_memory(error);
    for (uint32_t i = 0; i < count; i++) points[i] = read_vec3(in);
    skulk_status status = obstacles_append(nav, id, points, count, error);
    memory_free(nav->memory, points);
    if (status == SKULK_NO_MEMORY) return status;
    read_check(in, status == SKULK_OK);
    return SKULK_OK;
}

skulk_status nav_read(nav *nav, reader *in, skulk_error *error) {
    nav->last_obstacle = read_u64(in);
    read_check(in, nav->last_obstacle < INT64_MAX);
    for (uint32_t left = read_count(in, POINT_SIZE); left > 0 && !in->failed; left--)
        TRY(read_obstacle(nav, in, error));
    read_check(in, read_u32(in) == nav->level->names.count);
    for (uint32_t i = 0; i < nav->level->names.count && !in->failed; i++) {
        nav->name_costs[i] = read_f64(in);
        read_check(in, nav->name_costs[i] >= 0 || nav->name_costs[i] == -1);
    }
    radii_read(nav, in);
    if (in->failed)
        return error_set(error, SKULK_BAD_DATA, "the save's obstacles, costs or radii are damaged");
    return obstacles_carve_all(nav, error);
}
