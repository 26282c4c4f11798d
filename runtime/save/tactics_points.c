// The section of kept points: a u32 count, and for each of them, by rising slot:
//
// | u32   | The agent that keeps it.          |
// | 3 f64 | The point, in the core's axes.    |
// | u8    | 1 if the agent has been there.    |
#include "brain/internal.h"
#include "save/tactics.h"

enum { KEPT_POINT_SIZE = 29 };

void write_kept_points(writer *out, const brain *brain) {
    const side_table *table = &brain->sim.tactics.kept_points;
    if (table->count == 0) return;

    write_u32(out, table->count);
    for (uint32_t i = 0; i < table->count; i++) {
        const kept_point *point = table->items[i].record;
        write_u32(out, table->items[i].slot);
        write_vec3(out, point->at);
        write_u8(out, point->is_reached);
    }
}

skulk_status restore_kept_points(brain *brain, reader *in) {
    uint32_t count = read_count(in, KEPT_POINT_SIZE);
    for (uint32_t i = 0; i < count; i++) {
        agent *keeper;
        TRY(read_living_agent(brain, in, &keeper));

        kept_point point = {.at = read_vec3(in)};
        point.is_reached = read_u8(in) != 0;
        TRY(check_section(brain, in, keeper->has_body && !keeper->is_final));
        TRY(kept_points_keep(brain, keeper, point));
    }
    return check_section(brain, in, true);
}
