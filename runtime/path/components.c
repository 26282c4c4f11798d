// Labels connected components by flood fill.
#include "path/components.h"

void components_free(const skulk_allocator *memory, components *components) {
    array_free(memory, &components->of_face);
    array_free(memory, &components->first_link_end);
    array_free(memory, &components->next_link_end);
    array_free(memory, &components->stack);
    array_free(memory, &components->reached);
    components->are_known = false;
}

static void fill_component(components *components, const graph *graph, uint32_t seed, uint32_t component) {
    const nav_mesh *mesh = graph->mesh;
    uint32_t *of_face = components->of_face.items;
    uint32_t *stack = components->stack.items;
    uint32_t depth = 0;
    stack[depth++] = seed;
    of_face[seed] = component;

    while (depth) {
        uint32_t first = mesh->faces.items[stack[--depth]].edge;
        uint32_t edge = first;
        do {
            uint32_t beyond = graph_across(graph, edge);
            uint32_t face = beyond == NONE ? NONE : mesh->edges.items[beyond].face;
            if (face != NONE && of_face[face] == NONE) {
                of_face[face] = component;
                stack[depth++] = face;
            }
            edge = mesh->edges.items[edge].next;
        } while (edge != first);
    }
}

static uint32_t component_of_link_end(const components *components, const graph *graph, uint32_t end) {
    return components->of_face.items[graph_place(graph, end).face];
}

static bool list_link_ends(components *components, const graph *graph, uint32_t component_count) {
    uint32_t end_count = graph_link_end_count(graph);
    components->first_link_end.count = 0;
    if (!fill_to(graph->memory, &components->first_link_end, component_count, NONE)) return false;
    if (!fill_to(graph->memory, &components->next_link_end, end_count, NONE)) return false;

    for (uint32_t end = 0; end < end_count; end++) {
        if (!graph_can_enter_link(graph, end)) continue;
        uint32_t *first = &components->first_link_end.items[component_of_link_end(components, graph, end)];
        components->next_link_end.items[end] = *first;
        *first = end;
    }
    return true;
}

bool components_find(components *components, const graph *graph) {
    if (components->are_known) return true;

    const nav_mesh *mesh = graph->mesh;
    components->of_face.count = 0;
    if (!fill_to(graph->memory, &components->of_face, mesh->faces.count, NONE)) return false;
    if (!array_reserve(graph->memory, &components->stack, mesh->faces.count)) return false;

    uint32_t count = 0;
    for (uint32_t face = 0; face < mesh->faces.count; face++) {
        if (graph_is_open_floor(graph, face) && components->of_face.items[face] == NONE)
            fill_component(components, graph, face, count++);
    }

    components->reached.count = 0;
    if (!fill_to(graph->memory, &components->reached, count, NONE)) return false;
    components->origin = NONE;
    components->stamp = 0;
    components->are_known = list_link_ends(components, graph, count);
    return components->are_known;
}

bool components_flood_from(components *components, const graph *graph, uint32_t face) {
    bool has_stamps_left = components->stamp < NONE - 1;
    if (!has_stamps_left) components->are_known = false;
    if (!components_find(components, graph)) return false;

    uint32_t origin = components->of_face.items[face];
    ASSERT(origin != NONE);
    if (origin == components->origin) return true;
    components->origin = origin;
    components->last_nearest.face = NONE;

    uint32_t stamp = ++components->stamp;
    uint32_t *stack = components->stack.items;
    uint32_t depth = 0;
    stack[depth++] = origin;
    components->reached.items[origin] = stamp;

    while (depth) {
        uint32_t end = components->first_link_end.items[stack[--depth]];
        for (; end != NONE; end = components->next_link_end.items[end]) {
            uint32_t landing = component_of_link_end(components, graph, end ^ 1);
            if (components->reached.items[landing] != stamp) stack[depth++] = landing;
            components->reached.items[landing] = stamp;
        }
    }
    return true;
}

bool components_reach(const components *components, uint32_t face) {
    ASSERT(components->are_known && components->origin != NONE);
    uint32_t component = components->of_face.items[face];
    return component != NONE && components->reached.items[component] == components->stamp;
}

static bool is_reached(const void *components, uint32_t face) { return components_reach(components, face); }

mesh_point components_nearest(components *components, const graph *graph, mesh_point start, vec3 goal) {
    vec3 last = components->last_goal;
    bool is_same_goal = last.x == goal.x && last.y == goal.y && last.z == goal.z;
    if (is_same_goal && components->last_nearest.face != NONE) return components->last_nearest;

    components->last_goal = goal;
    if (!mesh_locate(graph->mesh, goal, &(face_filter){is_reached, components}, &components->last_nearest))
        components->last_nearest = start;
    return components->last_nearest;
}
