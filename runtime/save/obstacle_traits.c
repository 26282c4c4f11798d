#include "save/obstacle_traits.h"

#include "nav/planning.h"

_Static_assert(BLOCKS_ALL == 0 && BLOCKS_FEET == 1 && BLOCKS_EYES == 2, "these are stored as they are");

void write_obstacle_traits(writer *out, obstacle_traits traits) {
    write_u8(out, (uint8_t)traits.blocks);
    write_f64(out, traits.height);
    write_f64(out, traits.cost);
    write_u64(out, traits.owner);
}

obstacle_traits read_obstacle_traits(reader *in) {
    obstacle_traits traits;
    uint8_t blocks = read_u8(in);
    traits.blocks = (obstacle_blocks)blocks;
    traits.height = read_f64(in);
    traits.cost = read_f64(in);
    traits.owner = read_u64(in);

    bool is_cost = traits.cost >= 0 && traits.cost <= MOST_OBSTACLE_COST && blocks != BLOCKS_EYES;
    bool is_valid = blocks < BLOCKS_KINDS && traits.height > 0 && (is_cost || traits.cost == INFINITY);
    return read_check(in, is_valid) ? traits : PLAIN_OBSTACLE;
}

void write_obstacle_section(writer *out, const nav *nav) {
    const obstacle_list *list = nav_obstacles(nav);
    for (uint32_t i = 0; i < list->count; i++) {
        const obstacle *obstacle = &list->items[i]->obstacle;
        if (obstacle_traits_are_equal(&obstacle->traits, &PLAIN_OBSTACLE)) continue;

        write_u64(out, obstacle->id);
        write_obstacle_traits(out, obstacle->traits);
    }
}

obstacle_traits read_traits_of_obstacle(reader *section, uint64_t id) {
    reader ahead = *section;
    if (ahead.left == 0 || read_u64(&ahead) != id) return PLAIN_OBSTACLE;

    *section = ahead;
    return read_obstacle_traits(section);
}
