#include "path/landmarks.h"

#include "mesh/walk.h"
#include "path/search.h"

/// How far into its face a place is moved, in lattice units, to be sure which side of a wall it is on.
#define INSET 32.0
#define NO_BEARING ((bearing){.doubt = INFINITY})

enum { CANDIDATES = 64, SLICE_WORK = 1 << 26 };

/// Distances from each landmark, in lattice units; infinite where there is no way.
typedef struct distances {
    float from[LANDMARKS];
} distances;

struct landmarks {
    nav_mesh *bare;
    graph *ways;
    /// The first search only finds a far corner to be the first landmark.
    uint32_t searches_done;
    mesh_point root, places[LANDMARKS];
    /// For each node, by the shortest path that goes on round it. Its true distance is in `ways->bearings`.
    ARRAY(distances) round_nodes;
    double doubt; ///< What rounding can add to a distance.
    arc_array seen;
};

bool landmarks_are_ready(const landmarks *marks) { return marks && marks->searches_done > LANDMARKS; }

void landmarks_destroy(landmarks *marks) {
    if (!marks) return;
    const skulk_allocator *memory = &marks->bare->level->memory;
    graph_destroy(marks->ways);
    mesh_destroy(marks->bare);
    array_free(memory, &marks->round_nodes);
    array_free(memory, &marks->seen);
    memory_free(memory, marks);
}

static landmarks *create(mesh_builder *builder, prepared_level *level) {
    landmarks *marks = memory_zeroed(&level->memory, 1, sizeof *marks);
    if (!marks) return NULL;
    marks->bare = mesh_create_base(builder, level, &(obstacle_array){0});
    if (!marks->bare) {
        memory_free(&level->memory, marks);
        return NULL;
    }
    marks->ways = graph_create_bare(marks->bare);
    nav_spot spot;
    if (marks->ways && nav_random_spot(marks->bare, &(random_stream){0}, &spot) &&
        mesh_point_of_spot(marks->bare, spot, &marks->root))
        return marks;
    landmarks_destroy(marks);
    return NULL;
}

static bearing measure(landmarks *marks, mesh_point where) {
    graph *ways = marks->ways;
    graph_look(ways, where, ALL_THE_WAY, &marks->seen);
    if (ways->failed) return NO_BEARING;
    bearing found = {.doubt = (float)(marks->doubt + 8 * INSET)};
    for (int i = 0; i < LANDMARKS; i++) {
        tracer straight = {.mesh = marks->bare};
        bool in_sight = mesh_trace_between(&straight, marks->places[i], where);
        found.distances[i] = in_sight ? (float)ipoint_distance(where.at, marks->places[i].at) : INFINITY;
    }
    for (uint32_t k = 0; k < marks->seen.count; k++) {
        arc last = marks->seen.items[k];
        float length = (float)((double)last.weight / ways->scale);
        for (int i = 0; i < LANDMARKS && last.to < marks->round_nodes.count; i++) {
            float by_node = marks->round_nodes.items[last.to].from[i] + length;
            found.distances[i] = by_node < found.distances[i] ? by_node : found.distances[i];
        }
    }
    // Every place in a part that no landmark reaches gets the same distance, and so no bound.
    for (int i = 0; i < LANDMARKS; i++)
        if (isinf(found.distances[i])) found.distances[i] = 0;
    return found;
}

/// Of some corners, the furthest from the first `count` landmarks.
static mesh_point furthest_corner(landmarks *marks, uint32_t count) {
    mesh_point best = marks->root;
    double furthest = 0;
    for (uint64_t i = 0; i < CANDIDATES && marks->round_nodes.count; i++) {
        mesh_point corner = node_place(
            marks->ways, (uint32_t)(random_mix(i + (uint64_t)count * CANDIDATES) % marks->round_nodes.count));
        bearing found = measure(marks, corner);
        double nearest = INFINITY;
        for (uint32_t k = 0; k < count; k++) nearest = lesser(nearest, found.distances[k]);
        if (nearest > furthest) best = corner;
        furthest = greater(furthest, nearest);
    }
    return best;
}

/// Keeps the result of a finished search, and picks the next landmark.
static bool finish_search(landmarks *marks) {
    graph *ways = marks->ways;
    if (!array_reserve(ways->memory, &marks->round_nodes, ways->nodes.count)) return false;
    for (; marks->round_nodes.count < ways->nodes.count; marks->round_nodes.count++)
        for (int i = 0; i < LANDMARKS; i++)
            marks->round_nodes.items[marks->round_nodes.count].from[i] = INFINITY;
    uint32_t which = marks->searches_done ? marks->searches_done - 1 : 0;
    for (uint32_t i = which; i < LANDMARKS; i++) marks->places[i] = marks->root;
    marks->searches_done++;
    for (uint32_t id = 0; id < ways->nodes.count; id++) {
        uint64_t weight = search_spread_weight(ways, id);
        marks->round_nodes.items[id].from[which] =
            weight < FAR ? (float)((double)weight / ways->scale) : INFINITY;
        if (weight < FAR) marks->doubt = greater(marks->doubt, 1e-5 * (double)weight / ways->scale);
    }
    if (!landmarks_are_ready(marks)) marks->root = furthest_corner(marks, which + 1);
    return !ways->failed;
}

void landmarks_earn(landmark_cache *cache, mesh_builder *builder, prepared_level *level, uint32_t face_count,
                    uint32_t steps) {
    cache->search_steps += steps;
    if (landmarks_are_ready(cache->marks) || cache->search_steps < 4 * (uint64_t)face_count) return;
    if (!cache->marks) cache->marks = create(builder, level);
    landmarks *marks = cache->marks;
    if (steps > MOST_SLICE_STEPS) steps = MOST_SLICE_STEPS;
    if (marks) marks->ways->work.left = SLICE_WORK;
    if (marks && marks->ways->arcs.count > MOST_ARCS) graph_forget_arcs(marks->ways);
    if (marks &&
        (search_spread(marks->ways, marks->root, steps) ? finish_search(marks) : !marks->ways->failed))
        return;
    landmarks_destroy(marks);
    cache->marks = NULL;
    cache->search_steps = 0;
}

/// A point a little inside a place's face. False if the face is too thin to have one there.
static bool step_inside(const nav_mesh *mesh, mesh_point *where) {
    if (!is_on_edge(mesh, *where)) return true;
    vec2 inward = {0, 0};
    uint32_t first = mesh->faces.items[where->face].edge, e = first;
    do {
        inward = vec2_add(inward, ipoint_to_vec2(ipoint_sub(mesh->edges.items[e].at, where->at)));
        e = mesh->edges.items[e].next;
    } while (e != first);
    where->at = nearest_point(
        vec2_add(ipoint_to_vec2(where->at), vec2_scale(inward, INSET / greater(vec2_length(inward), 1))));
    return face_holds(mesh, where->face, where->at) && !is_on_edge(mesh, *where);
}

/// The node of a bare face that is within `reach` of a place in it, or NONE.
static uint32_t node_near(const landmarks *marks, mesh_point where, double reach) {
    const nav_mesh *bare = marks->bare;
    uint32_t first = bare->faces.items[where.face].edge, e = first;
    do {
        uint32_t id = marks->ways->node_of.items[e];
        if (id < UNCLASSIFIED && squared_distance(ipoint_to_vec2(bare->edges.items[e].at),
                                                  ipoint_to_vec2(where.at)) <= reach * reach)
            return id;
        e = bare->edges.items[e].next;
    } while (e != first);
    return NONE;
}

bearing landmarks_bearing(landmarks *marks, const nav_mesh *mesh, mesh_point where) {
    graph *ways = marks->ways;
    mesh_point bare;
    if (!step_inside(mesh, &where) ||
        !mesh_locate(marks->bare, mesh_point_position(mesh, where), NULL, &bare) ||
        !same_point(bare.at, where.at))
        return NO_BEARING;
    // Most corners of a mesh lie round one of the bare level's, whose bearing they can share.
    uint32_t id = node_near(marks, bare, mesh->lattice_radius + 2 * INSET);
    if (id == NONE || !graph_has_bearings(ways)) return measure(marks, bare);
    if (ways->bearings.items[id].doubt < 0) ways->bearings.items[id] = measure(marks, node_place(ways, id));
    bearing found = ways->bearings.items[id];
    found.doubt += (float)ipoint_distance(bare.at, ways->nodes.items[id].at);
    return found;
}
