// Combines the distances of two places from a guide's hubs or landmarks.
#include "path/bound.h"

/// Floats round, weights have hashed bits, a carved mesh rounds its corners anew, and a search moves its ends
/// a few units clear of the walls. These cover all that.
#define RELATIVE_MARGIN 1e-5
#define LEAST_MARGIN 2048.0

enum {
    WORK_PER_CALL = 60,
    WORK_PER_LOCATING = 300,
    WORK_PER_DISTANCE = 2,
    WORK_PER_TRACE = 100,
    WORK_PER_FACE = 25
};

void distance_bound_free(const skulk_allocator *memory, distance_bound *bound) {
    array_free(memory, &bound->of_hub);
    array_free(memory, &bound->target_distances);
    array_free(memory, &bound->point_distances);
    hub_ways_free(memory, &bound->ways);
    bound->is_aimed = false;
}

/// Finds the sides of the nearest point of the guide's mesh, and what walking there from `point` may cost.
static bool locate(guide *guide, path_scratch *scratch, vec3 point, point_sides *sides, double *moved) {
    const graph *graph = &guide->graph;
    mesh_point place;
    scratch->work += WORK_PER_LOCATING;
    if (!mesh_locate(graph->mesh, point, NULL, &place) || graph_bars_face(graph, place.face)) return false;

    vec2 wanted = to_lattice(&graph->mesh->level->lattice, plan(point));
    *moved = vec2_distance(wanted, ipoint_to_vec2(place.at)) * greater(graph_face_cost(graph, place.face), 1);
    scratch->failed |= !graph_find_sides(graph, place, &scratch->fan, sides);
    return !scratch->failed;
}

/// Sets every hub's distance to infinity, and makes room for `hub_count` of them.
static bool clear_hubs(const skulk_allocator *memory, distance_bound *bound, uint32_t hub_count) {
    for (uint32_t i = 0; i < bound->target_distances.count; i++)
        bound->of_hub.items[bound->target_distances.items[i].hub] = INFINITY;
    bound->target_distances.count = 0;

    if (!array_reserve(memory, &bound->of_hub, hub_count)) return false;
    while (bound->of_hub.count < hub_count) bound->of_hub.items[bound->of_hub.count++] = INFINITY;
    return true;
}

void distance_bound_aim(distance_bound *bound, guide *guide, path_scratch *scratch, vec3 target,
                        bound_direction direction, int64_t most_work) {
    ASSERT(guide_is_ready(guide));
    bound->guide = guide;
    bound->direction = direction;
    bound->is_aimed = false;

    uint32_t hub_count = guide->kind == GUIDE_LANDMARKS ? LANDMARK_COUNT : guide->graph.nodes.count;
    scratch->failed |= !clear_hubs(scratch->memory, bound, hub_count);
    double moved;
    if (scratch->failed || !locate(guide, scratch, target, &bound->target, &moved)) return;

    uint32_t side = direction == BOUND_TO_TARGET ? HUB_INBOUND : HUB_OUTBOUND;
    if (!guide_measure(guide, scratch, &bound->ways, &bound->target, side, most_work,
                       &bound->target_distances))
        return;

    for (uint32_t i = 0; i < bound->target_distances.count; i++) {
        hub_distance entry = bound->target_distances.items[i];
        bound->of_hub.items[entry.hub] = entry.distance;
    }
    bound->margin = LEAST_MARGIN + moved + guide->landmarks.margin;
    bound->is_aimed = true;
}

static float distance_by_landmarks(const float *of_hub, const hub_distance *distances) {
    float most = 0;
    for (int i = 0; i < LANDMARK_COUNT; i++) {
        float gap = fabsf(distances[i].distance - of_hub[i]);
        most = gap > most ? gap : most;
    }
    return most;
}

static float distance_by_hubs(const float *of_hub, const hub_distance *distances, uint32_t count) {
    // Four running minima do not wait for each other.
    enum { LANES = 4 };
    float least[LANES] = {INFINITY, INFINITY, INFINITY, INFINITY};
    uint32_t i = 0;
    for (; i + LANES <= count; i += LANES)
        for (uint32_t lane = 0; lane < LANES; lane++) {
            float whole = distances[i + lane].distance + of_hub[distances[i + lane].hub];
            least[lane] = whole < least[lane] ? whole : least[lane];
        }

    for (; i < count; i++) {
        float whole = distances[i].distance + of_hub[distances[i].hub];
        least[0] = whole < least[0] ? whole : least[0];
    }
    return (float)lesser(lesser(least[0], least[1]), lesser(least[2], least[3]));
}

/// The cost of the straight walk between a place and the target, or infinity.
static double straight_cost(const distance_bound *bound, path_scratch *scratch, mesh_point place) {
    const graph *graph = &bound->guide->graph;
    double least = INFINITY;
    for (uint32_t i = 0; i < bound->target.count; i++) {
        mesh_point target = bound->target.places[i];
        tracer tracer = price_table_tracer(&graph->prices, graph->mesh);
        if (mesh_trace_between(&tracer, place, target))
            least = lesser(least, tracer.sums_cost ? tracer.cost : ipoint_distance(place.at, target.at));
        scratch->work += WORK_PER_TRACE + WORK_PER_FACE * (int64_t)tracer.faces_crossed;
    }
    return least;
}

double distance_bound_of_measured(const distance_bound *bound, path_scratch *scratch, mesh_point place,
                                  const hub_distance *distances, uint32_t count, double at_least) {
    if (!bound->is_aimed) return 0;
    scratch->work += WORK_PER_CALL + WORK_PER_DISTANCE * (int64_t)count;

    double distance;
    if (bound->guide->kind == GUIDE_LANDMARKS) {
        if (count < LANDMARK_COUNT) return 0;
        distance = distance_by_landmarks(bound->of_hub.items, distances);
    } else {
        // Hubs serve only paths that bend.
        distance = distance_by_hubs(bound->of_hub.items, distances, count);
        double span = ipoint_distance(place.at, bound->target.places[0].at);
        bool may_be_in_sight = at_least <= span || !bound->guide->graph.prices.is_uniform;
        if (may_be_in_sight) distance = lesser(distance, straight_cost(bound, scratch, place));
    }
    return greater(distance * (1 - RELATIVE_MARGIN) - bound->margin, 0);
}

double distance_bound_of_node(const distance_bound *bound, path_scratch *scratch, uint32_t id,
                              double at_least) {
    if (!bound->is_aimed) return 0;

    const guide *guide = bound->guide;
    double offset;
    uint32_t anchor = guide_anchor_of(guide, id, &offset);
    range own = guide_anchor_distances(guide, anchor, distance_bound_side(bound));
    const hub_distance *distances = own.count > 0 ? &guide->distances.items[own.first] : NULL;

    mesh_point place = graph_place(&guide->graph, anchor);
    return greater(
        distance_bound_of_measured(bound, scratch, place, distances, own.count, at_least - offset) - offset,
        0);
}

double distance_bound_of_point(distance_bound *bound, path_scratch *scratch, vec3 point, int64_t most_work) {
    point_sides sides;
    double moved;
    if (!bound->is_aimed || !locate(bound->guide, scratch, point, &sides, &moved)) return 0;

    hub_distance_array *distances = &bound->point_distances;
    distances->count = 0;
    uint32_t side = distance_bound_side(bound);
    if (!guide_measure(bound->guide, scratch, &bound->ways, &sides, side, most_work, distances)) return 0;

    double least = INFINITY;
    for (uint32_t i = 0; i < sides.count; i++)
        least = lesser(least, distance_bound_of_measured(bound, scratch, sides.places[i], distances->items,
                                                         distances->count, 0));
    return greater(least - moved, 0);
}

double prices_least_ratio(const price_table *prices, const price_table *of_guide,
                          const prepared_level *level) {
    double ratio = 1;
    for (uint32_t area = 0; area < level->areas.count; area++)
        if (prices->area_costs[area] < of_guide->area_costs[area])
            ratio = lesser(ratio, prices->area_costs[area] / of_guide->area_costs[area]);

    for (uint32_t link = 0; link < level->links.count; link++)
        if (isinf(of_guide->link_costs[link]) && !isinf(prices->link_costs[link])) return 0;
    return ratio;
}
