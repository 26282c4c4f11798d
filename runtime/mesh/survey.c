// Compares each pair of layers in each triangle of a leaf.
#include "mesh/survey.h"

enum { WORK_PER_PAIR = 16 };

static bool survey_pair(const skulk_allocator *memory, const prepared_level *level, uint32_t a, uint32_t b,
                        const ipoint corners[3], sort_array *collisions) {
    // The surface that a pit lies on by itself has no size, and collides with nothing.
    bool both_have_size = level->surfaces.items[a].size > 0 && level->surfaces.items[b].size > 0;
    if (!both_have_size || !surfaces_collide(level, a, b, corners)) return true;

    uint64_t key = surface_outranks(level, a, b) ? collision_key(a, b) : collision_key(b, a);
    return array_push(memory, collisions, (sort_item){key, 0});
}

bool survey_layers(const skulk_allocator *memory, prepared_level *level, const triangulation *triangulation,
                   const layering *layering, sort_array *collisions) {
    const half_edge *edges = triangulation->half_edges.items;
    const ipoint *points = triangulation->points;
    const layer *layers = layering->layers.items;

    for (uint32_t first = 0; first < triangulation->half_edges.count; first++) {
        // Each triangle is visited once, from the lowest of its half-edges.
        uint32_t second = edges[first].next;
        uint32_t third = edges[second].next;
        bool is_lowest = first <= second && first <= third;
        if (edges[first].is_outside || !is_lowest) continue;

        range own = layering_layers_at(layering, first);
        if (!spend(layering->work, WORK_PER_PAIR * (int64_t)own.count * own.count / 2)) return false;
        if (own.count > 1) level->stacked = true;

        const ipoint corners[3] = {points[edges[first].origin], points[edges[second].origin],
                                   points[edges[third].origin]};
        for (uint32_t i = own.first + 1; i < own.first + own.count; i++)
            for (uint32_t k = own.first; k < i; k++)
                if (!survey_pair(memory, level, layers[i].surface, layers[k].surface, corners, collisions))
                    return false;

        // Many triangles find the same pair, so repeats are dropped before the array has to grow.
        bool is_filling_up = collisions->count > collisions->capacity / 2;
        if (is_filling_up && !sort_array_unique(memory, collisions)) return false;
    }
    return true;
}
