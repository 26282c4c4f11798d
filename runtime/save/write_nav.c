// Writes a nav as a v1_nav.
#include "nav/save.h"
#include "save/version1.h"
#include "save/write.h"

_Static_assert((int)NAV_SNAPSHOT_LEASES <= (int)V1_MOST_LEASES, "the reader must accept every lease");

void write_nav(writer *out, const nav *nav) {
    nav_snapshot snapshot = nav_take_snapshot(nav);

    write_u64(out, snapshot.last_obstacle_id);
    write_u32(out, snapshot.obstacle_count);
    for (uint32_t i = 0; i < snapshot.obstacle_count; i++) {
        nav_saved_obstacle obstacle = nav_saved_obstacle_at(nav, i);
        write_u64(out, obstacle.id);
        write_u32(out, obstacle.point_count);
        for (uint32_t k = 0; k < obstacle.point_count; k++) write_vec3(out, obstacle.points[k]);
    }

    write_u32(out, snapshot.cost_count);
    for (uint32_t i = 0; i < snapshot.cost_count; i++) write_f64(out, snapshot.costs[i]);

    write_u8(out, (uint8_t)snapshot.lease_count);
    for (uint32_t i = 0; i < snapshot.lease_count; i++) {
        write_f64(out, snapshot.leases[i].radius);
        write_f64(out, snapshot.leases[i].seconds_left);
    }
}
