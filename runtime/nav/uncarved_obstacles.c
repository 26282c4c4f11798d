#include "nav/uncarved_obstacles.h"

void uncarved_obstacles_free(uncarved_obstacles *uncarved, const skulk_allocator *memory) {
    obstacle_graph_destroy(uncarved->obstacle_graph);
    obstacle_list_free(memory, &uncarved->known);
    obstacle_tree_free(memory, &uncarved->left_out);
    *uncarved = (uncarved_obstacles){0};
}

static void take_out(uncarved_obstacles *uncarved, const skulk_allocator *memory,
                     const obstacle_record *record) {
    uint64_t id = record->obstacle.id;
    if (obstacle_record_is_carved(record) && !obstacle_graph_remove(uncarved->obstacle_graph, id))
        obstacle_tree_remove(&uncarved->left_out, &record->obstacle);
    obstacle_list_put(memory, &uncarved->known, id, NULL);
}

/// There is room in the list and in the tree.
static void put_in(uncarved_obstacles *uncarved, path_scratch *scratch, obstacle_record *record) {
    if (obstacle_record_is_carved(record) &&
        !obstacle_graph_add(uncarved->obstacle_graph, scratch, &record->obstacle))
        obstacle_tree_add(&uncarved->left_out, &record->obstacle);
    obstacle_list_put(scratch->memory, &uncarved->known, record->obstacle.id, record);
}

static bool take_differences(uncarved_obstacles *uncarved, path_scratch *scratch,
                             const obstacle_list *wanted) {
    const skulk_allocator *memory = scratch->memory;
    if (!array_reserve(memory, &uncarved->known, wanted->count)) return false;
    if (!obstacle_tree_reserve(memory, &uncarved->left_out, wanted->count)) return false;

    // All that go are taken out first, so that there is room for those that come.
    obstacle_difference difference = {.id = 0};
    while (obstacle_lists_differ(&uncarved->known, wanted, difference.id, &difference))
        if (difference.held) take_out(uncarved, memory, difference.held);

    difference.id = 0;
    while (!scratch->failed && obstacle_lists_differ(&uncarved->known, wanted, difference.id, &difference))
        put_in(uncarved, scratch, difference.wanted);
    return !scratch->failed;
}

bool uncarved_obstacles_catch_up(uncarved_obstacles *uncarved, const nav_mesh *bare, path_scratch *scratch,
                                 const obstacle_list *obstacles, uint64_t version) {
    ASSERT(obstacles->count <= MOST_GROWN_SHAPES);
    if (uncarved->version == version && version != 0) return true;

    if (!uncarved->obstacle_graph) uncarved->obstacle_graph = obstacle_graph_create(bare);
    uncarved->version = version;
    if (uncarved->obstacle_graph && take_differences(uncarved, scratch, obstacles)) return true;

    uncarved_obstacles_free(uncarved, scratch->memory);
    return false;
}
