// Takes a guide through the stages of its building, and finds its nodes.
#include "path/guide.h"

#include "path/density.h"

// A table is refused beyond these. A radius makes about six nodes of a square corner, which share their
// labels.
enum { MOST_NODES_WITH_NO_RADIUS = 1 << 16, MOST_TABLE_ARCS = 1 << 23, MOST_VIEWS = 1 << 22 };
#define MOST_TABLE_WORK ((int64_t)1 << 34)
#define MOST_SWEEPING_FOR_TABLE 0x1p32

// Landmarks are refused beyond these.
enum { MOST_LANDMARK_NODES = 1 << 20, MOST_LANDMARK_ARCS = 1 << 24 };
#define MOST_SWEEPING_FOR_LANDMARKS 0x1p33

/// Unless the mesh is small, a face has its views kept only if it is at least this fraction of the floor.
enum { SMALLEST_INDEXED_SHARE = 1 << 14 };
/// The sweeps from one node in so many tell how much room all will need.
enum { SAMPLED_SHARE = 8 };
enum {
    WORK_PER_FACE = 200,
    WORK_PER_SWEEP = 500,
    WORK_PER_VIEW = 15,
    WORK_PER_HUB = 3,
    VIEWS_PER_STEP = 4096
};

static bool is_table(const guide *guide) { return guide->kind != GUIDE_LANDMARKS; }

guide *guide_create(const nav_mesh *mesh, guide_kind kind, const nav_price *prices, uint32_t price_count) {
    const skulk_allocator *memory = &mesh->level->memory;
    guide *guide = memory_zeroed(memory, 1, sizeof *guide);
    if (!guide) return NULL;

    guide->kind = kind;
    guide->scratch.memory = memory;
    if (!graph_init(&guide->graph, mesh, prices, price_count)) {
        guide_destroy(guide);
        return NULL;
    }

    if (kind == GUIDE_TABLE)
        price_table_resolve(&guide->graph.prices, mesh);
    else
        price_table_relax(&guide->graph.prices, mesh->level);
    return guide;
}

static void free_building_state(guide *guide) {
    const skulk_allocator *memory = guide->scratch.memory;
    hub_builder_destroy(guide->hub_builder);
    guide->hub_builder = NULL;
    arc_list_free(memory, &guide->arcs);
    array_free(memory, &guide->unfiled_views);
    array_free(memory, &guide->unfiled_faces);
    hub_ways_free(memory, &guide->ways);
    array_free(memory, &guide->hub_nodes);
    path_scratch_free(&guide->scratch);
}

static void free_contents(guide *guide) {
    const skulk_allocator *memory = guide->scratch.memory;
    free_building_state(guide);
    graph_free(&guide->graph);
    hub_table_free(memory, &guide->table);
    landmarks_free(memory, &guide->landmarks);
    array_free(memory, &guide->distances);
    array_free(memory, &guide->first_distance[HUB_OUTBOUND]);
    array_free(memory, &guide->first_distance[HUB_INBOUND]);
    array_free(memory, &guide->node_slots);
}

void guide_destroy(guide *guide) {
    if (!guide) return;
    free_contents(guide);
    memory_free(guide->scratch.memory, guide);
}

// Finding nodes.

static uint32_t first_slot(const guide *guide, ipoint at) {
    return (uint32_t)random_mix(point_key(at)) & (guide->node_slots.count - 1);
}

static uint32_t next_slot(const guide *guide, uint32_t slot) {
    return (slot + 1) & (guide->node_slots.count - 1);
}

static bool index_nodes(guide *guide) {
    const graph *graph = &guide->graph;
    uint32_t slot_count = 2;
    while (slot_count < 2 * graph->nodes.count) slot_count *= 2;
    if (!fill_to(graph->memory, &guide->node_slots, slot_count, NONE)) return false;

    for (uint32_t id = graph_link_end_count(graph); id < graph->nodes.count; id++) {
        uint32_t slot = first_slot(guide, graph->nodes.items[id].at);
        while (guide->node_slots.items[slot] != NONE) slot = next_slot(guide, slot);
        guide->node_slots.items[slot] = id;
    }
    return true;
}

uint32_t guide_find_node(const guide *guide, ipoint at, double height) {
    ASSERT(guide_is_ready(guide));
    const graph *graph = &guide->graph;
    const prepared_level *level = graph->mesh->level;

    uint32_t found = NONE;
    for (uint32_t slot = first_slot(guide, at); guide->node_slots.items[slot] != NONE;
         slot = next_slot(guide, slot)) {
        uint32_t id = guide->node_slots.items[slot];
        if (!same_point(graph->nodes.items[id].at, at)) continue;
        if (level->stacked) {
            double own_height = mesh_point_position(graph->mesh, graph_place(graph, id)).z;
            if (fabs(own_height - height) > level->climb) continue;
        }

        if (found != NONE) return NONE;
        found = id;
    }
    return found;
}

// Anchors.

uint32_t guide_anchor_of(const guide *guide, uint32_t id, double *offset) {
    *offset = 0;
    if (!is_table(guide)) return id;

    const hub_node *nodes = guide->table.nodes.items;
    uint32_t before = nodes[id].ahead[HUB_AGAINST_WALLS];
    uint32_t anchor = id - before + (before + nodes[id].ahead[HUB_WITH_WALLS]) / 2;
    *offset = fabs((double)nodes[id].offset - (double)nodes[anchor].offset) / guide->graph.prices.scale;
    return anchor;
}

range guide_anchor_distances(const guide *guide, uint32_t anchor, uint32_t side) {
    const uint32_t *first = &guide->first_distance[HUB_OUTBOUND].items[anchor];
    if (!guide->table.is_directed) return (range){first[0], first[1] - first[0]};

    // Each anchor's outbound distances are followed by its inbound ones.
    uint32_t middle = guide->first_distance[HUB_INBOUND].items[anchor];
    return side == HUB_OUTBOUND ? (range){first[0], middle - first[0]} : (range){middle, first[1] - middle};
}

static bool measure_by_landmarks(guide *guide, path_scratch *scratch, mesh_point place, int64_t most_work,
                                 hub_distance_array *out) {
    landmark_distances found;
    if (!landmarks_measure(&guide->landmarks, &guide->graph, scratch, place, most_work, &found)) return false;

    scratch->failed |= !array_reserve(scratch->memory, out, (size_t)out->count + LANDMARK_COUNT);
    if (scratch->failed) return false;
    for (uint32_t i = 0; i < LANDMARK_COUNT; i++) out->items[out->count++] = (hub_distance){i, found.from[i]};
    return true;
}

bool guide_measure(guide *guide, path_scratch *scratch, hub_ways *ways, const point_sides *sides,
                   uint32_t side, int64_t most_work, hub_distance_array *out) {
    if (!is_table(guide))
        return sides->count == 1 && measure_by_landmarks(guide, scratch, sides->places[0], most_work, out);

    if (!hub_ways_find(ways, &guide->table, &guide->graph, scratch, sides, side, most_work)) return false;
    scratch->failed |= !array_reserve(scratch->memory, out, (size_t)out->count + ways->hubs.count);
    if (scratch->failed) return false;

    double per_weight = 1 / guide->graph.prices.scale;
    for (uint32_t i = 0; i < ways->hubs.count; i++) {
        uint32_t hub = ways->hubs.items[i];
        double weight = (double)(int64_t)ways->of_hub.items[hub].weight;
        out->items[out->count++] = (hub_distance){hub, (float)(weight * per_weight)};
    }
    scratch->work += WORK_PER_HUB * (int64_t)ways->hubs.count;
    return true;
}

// The stages. Each function takes one step, and BUILD_DONE ends its stage.

static uint32_t most_nodes(const guide *guide) {
    if (!is_table(guide)) return MOST_LANDMARK_NODES;
    return guide->graph.mesh->lattice_radius ? HUB_MOST_NODES : MOST_NODES_WITH_NO_RADIUS;
}

static uint32_t most_arcs(const guide *guide) {
    return is_table(guide) ? MOST_TABLE_ARCS : MOST_LANDMARK_ARCS;
}

static bool reset_graph(graph *graph) { return graph_reset(graph) && graph_place_links(graph); }

static build_status estimate_size(guide *guide) {
    graph *graph = &guide->graph;
    if (!reset_graph(graph)) return BUILD_NO_MEMORY;

    graph_size size = graph_estimate_size(graph, &guide->scratch);
    bool is_small = is_table(guide) && mesh_is_small(graph->mesh);
    if (size.is_wide_open && !is_small) return BUILD_TOO_LARGE;
    if (size.nodes > most_nodes(guide) || size.arcs > most_arcs(guide)) return BUILD_TOO_LARGE;
    if (size.work > (is_table(guide) ? MOST_SWEEPING_FOR_TABLE : MOST_SWEEPING_FOR_LANDMARKS))
        return BUILD_TOO_LARGE;
    if (graph_is_dense(graph, &guide->scratch)) return BUILD_TOO_LARGE;

    // The samples have numbered some nodes out of turn.
    return reset_graph(graph) ? BUILD_DONE : BUILD_NO_MEMORY;
}

static double doubled_area(const nav_mesh *mesh, uint32_t face) {
    const mesh_edge *edges = mesh->edges.items;
    uint32_t first = mesh->faces.items[face].edge;
    int64_t area = 0;
    for (uint32_t edge = edges[first].next; edge != first; edge = edges[edge].next)
        area += orient(edges[first].at, edges[edge].at, edge_end(mesh, edge));
    return (double)area;
}

static bool choose_indexed_faces(guide *guide) {
    const nav_mesh *mesh = guide->graph.mesh;
    view_index *index = &guide->table.views;
    if (!fill_to(guide->graph.memory, &index->first_view, mesh->faces.count + 1, 0)) return false;
    if (!array_reserve(guide->graph.memory, &index->has_face, mesh->faces.count)) return false;

    double least_area = mesh->nodes.items[MESH_ROOT].floor_area / SMALLEST_INDEXED_SHARE;
    if (mesh_is_small(mesh)) least_area = 0;
    for (uint32_t face = 0; face < mesh->faces.count; face++) {
        bool is_floor = mesh->faces.items[face].kind == FACE_FLOOR;
        index->has_face.items[face] = is_floor && doubled_area(mesh, face) >= least_area;
    }
    index->has_face.count = mesh->faces.count;
    return true;
}

static build_status number_nodes(guide *guide) {
    graph *graph = &guide->graph;
    if (guide->cursor++ == 0) faces_in_box(&guide->faces, graph->mesh, graph->mesh->level->box);
    guide->faces.mesh = graph->mesh; // The mesh may have been replaced by a copy.

    uint32_t face = next_face(&guide->faces);
    if (face == NONE) {
        if (!index_nodes(guide)) return BUILD_NO_MEMORY;
        return !is_table(guide) || choose_indexed_faces(guide) ? BUILD_DONE : BUILD_NO_MEMORY;
    }

    graph_number_nodes(graph, face);
    guide->scratch.work += WORK_PER_FACE;
    if (graph->failed) return BUILD_NO_MEMORY;
    return graph->nodes.count > most_nodes(guide) ? BUILD_TOO_LARGE : BUILD_GOING_ON;
}

/// Of the views from `first` on, keeps and counts those of the indexed faces.
static void keep_indexed_views(guide *guide, uint32_t first) {
    view_index *index = &guide->table.views;
    uint32_t kept = first;
    for (uint32_t i = first; i < guide->unfiled_views.count; i++) {
        uint32_t face = guide->unfiled_faces.items[i];
        if (!index->has_face.items[face]) continue;

        index->first_view.items[face]++;
        guide->unfiled_faces.items[kept] = face;
        guide->unfiled_views.items[kept++] = guide->unfiled_views.items[i];
    }
    guide->unfiled_views.count = kept;
    guide->unfiled_faces.count = kept;
}

/// How many items there may be in the end, if the nodes so far are typical; and some to spare.
static size_t likely_total(const guide *guide, uint32_t count, uint32_t most) {
    return (size_t)lesser(1.5 * count * guide->graph.nodes.count / guide->cursor, most);
}

/// Makes room for all the arcs and views while they are few, since moving them later would take a long step.
static bool make_room_for_sweeps(guide *guide) {
    const skulk_allocator *memory = guide->graph.memory;
    size_t arc_count = likely_total(guide, guide->arcs.arcs.count, most_arcs(guide));
    size_t view_count = likely_total(guide, guide->unfiled_views.count, MOST_VIEWS);
    return array_reserve(memory, &guide->arcs.arcs, arc_count) &&
           array_reserve(memory, &guide->unfiled_views, view_count) &&
           array_reserve(memory, &guide->unfiled_faces, view_count);
}

static build_status find_arcs(guide *guide) {
    if (guide->cursor == guide->graph.nodes.count) return BUILD_DONE;

    bool has_sample = guide->cursor == guide->graph.nodes.count / SAMPLED_SHARE + 1;
    if (has_sample && !make_room_for_sweeps(guide)) return BUILD_NO_MEMORY;

    uint32_t first_view = guide->unfiled_views.count;
    sweep sweep = {0};
    if (is_table(guide))
        sweep = (struct sweep){.views = &guide->unfiled_views, .faces = &guide->unfiled_faces};
    arc_list_add_node(&guide->arcs, &guide->graph, &guide->scratch, guide->cursor++, &sweep);
    guide->scratch.work += WORK_PER_SWEEP;
    if (guide->scratch.failed) return BUILD_NO_MEMORY;

    keep_indexed_views(guide, first_view);
    bool is_too_large = guide->arcs.arcs.count > most_arcs(guide) || guide->unfiled_views.count > MOST_VIEWS;
    return is_too_large ? BUILD_TOO_LARGE : BUILD_GOING_ON;
}

/// Clears room for the views, in order. Filing them touches all of that at once, and where it is new to the
/// process, that would take a long step.
static build_status make_room_for_views(guide *guide) {
    if (!is_table(guide)) return BUILD_DONE;

    node_view_array *views = &guide->table.views.views;
    uint32_t count = guide->unfiled_views.count;
    if (!array_reserve(guide->graph.memory, views, count)) return BUILD_NO_MEMORY;

    for (int i = 0; i < VIEWS_PER_STEP && views->count < count; i++) {
        views->items[views->count++] = (node_view){.node = NONE};
        guide->scratch.work += WORK_PER_VIEW;
    }
    return views->count < count ? BUILD_GOING_ON : BUILD_DONE;
}

/// A counting sort by face. Each face's count first becomes the place where its views end.
static build_status file_views(guide *guide) {
    if (!is_table(guide)) return BUILD_DONE;

    view_index *index = &guide->table.views;
    uint32_t count = guide->unfiled_views.count;
    for (uint32_t face = 1; guide->cursor == 0 && face < index->first_view.count; face++)
        index->first_view.items[face] += index->first_view.items[face - 1];

    for (int i = 0; i < VIEWS_PER_STEP && guide->cursor < count; i++, guide->cursor++) {
        uint32_t place = --index->first_view.items[guide->unfiled_faces.items[guide->cursor]];
        index->views.items[place] = guide->unfiled_views.items[guide->cursor];
        guide->scratch.work += WORK_PER_VIEW;
    }
    return guide->cursor < count ? BUILD_GOING_ON : BUILD_DONE;
}

static build_status find_chains(guide *guide) {
    if (!is_table(guide)) return BUILD_DONE;

    array_free(guide->graph.memory, &guide->unfiled_views);
    array_free(guide->graph.memory, &guide->unfiled_faces);
    return hub_table_find_chains(&guide->table, &guide->graph, &guide->arcs) ? BUILD_DONE : BUILD_NO_MEMORY;
}

static build_status label_table(guide *guide) {
    if (!guide->hub_builder)
        guide->hub_builder = hub_builder_create(&guide->graph, &guide->arcs, &guide->table);
    return guide->hub_builder ? hub_builder_step(guide->hub_builder, &guide->scratch.work) : BUILD_NO_MEMORY;
}

static build_status label_nodes(guide *guide) {
    if (is_table(guide)) return label_table(guide);
    return landmarks_step(&guide->landmarks, &guide->graph, &guide->arcs, &guide->scratch);
}

/// Of the distances from `first` on, which are those of the guide's `ways`, drops all that no bound needs.
static void drop_needless_distances(guide *guide, uint32_t side, uint32_t first) {
    hub_distance_array *distances = &guide->distances;
    uint32_t kept = first;
    for (uint32_t i = first; i < distances->count; i++) {
        uint32_t hub = distances->items[i].hub;
        uint32_t id = guide->hub_nodes.items[hub];
        if (id == NONE ||
            !hub_ways_is_needless(&guide->ways, &guide->table, side, hub, id, &guide->scratch.work))
            distances->items[kept++] = distances->items[i];
    }
    distances->count = kept;
}

static build_status measure_anchor(guide *guide) {
    const graph *graph = &guide->graph;
    if (is_table(guide) && guide->listed_count < graph->nodes.count) {
        if (!fill_to(graph->memory, &guide->hub_nodes, graph->nodes.count, NONE)) return BUILD_NO_MEMORY;
        hub_table_note_hub(&guide->table, guide->listed_count++, &guide->hub_nodes, &guide->scratch.work);
        return BUILD_GOING_ON;
    }

    uint32_t id = guide->cursor++;
    double offset;
    bool is_anchor = id < graph->nodes.count && graph_has_place(graph, id);
    is_anchor = is_anchor && guide_anchor_of(guide, id, &offset) == id;

    for (uint32_t side = 0; side < hub_table_side_count(&guide->table); side++) {
        if (!array_push(graph->memory, &guide->first_distance[side], guide->distances.count))
            return BUILD_NO_MEMORY;
        if (!is_anchor) continue;

        uint32_t first = guide->distances.count;
        point_sides own_side = {{graph_place(graph, id)}, 1};
        if (!guide_measure(guide, &guide->scratch, &guide->ways, &own_side, side, 0, &guide->distances))
            return BUILD_NO_MEMORY;
        if (is_table(guide)) drop_needless_distances(guide, side, first);
    }
    return id == graph->nodes.count ? BUILD_DONE : BUILD_GOING_ON;
}

static build_status take_step(guide *guide) {
    switch (guide->stage) {
    case GUIDE_ESTIMATING_SIZE: return estimate_size(guide);
    case GUIDE_NUMBERING_NODES: return number_nodes(guide);
    case GUIDE_FINDING_ARCS: return find_arcs(guide);
    case GUIDE_MAKING_ROOM_FOR_VIEWS: return make_room_for_views(guide);
    case GUIDE_FILING_VIEWS: return file_views(guide);
    case GUIDE_FINDING_CHAINS: return find_chains(guide);
    case GUIDE_LABELLING: return label_nodes(guide);
    default: return measure_anchor(guide);
    }
}

static void begin_next_stage(guide *guide) {
    guide->stage++;
    guide->cursor = 0;
    if (guide->stage == GUIDE_MEASURING_ANCHORS) guide->work_for_labels = guide->scratch.work;
    guide->scratch.work += guide_work_between_stages(guide->graph.mesh);
    if (guide->stage == GUIDE_MEASURING_ANCHORS || guide->stage == GUIDE_READY) free_building_state(guide);
}

/// Builds for about `work`, but not into the stage `end`. False if memory runs out.
static bool build_until(guide *guide, guide_stage end, int64_t work) {
    int64_t work_before = guide->scratch.work;
    while (guide->stage < end && guide->scratch.work - work_before < work) {
        build_status status = take_step(guide);
        if (status == BUILD_NO_MEMORY || guide->scratch.failed) return false;

        // A table whose labels may be in use is not refused any more.
        bool is_too_slow =
            is_table(guide) && !guide_has_labels(guide) && guide->scratch.work > MOST_TABLE_WORK;
        if (status == BUILD_TOO_LARGE || is_too_slow) {
            free_contents(guide);
            guide->stage = GUIDE_REFUSED;
        } else if (status == BUILD_DONE) {
            begin_next_stage(guide);
        }
    }
    return true;
}

bool guide_build(guide *guide, int64_t work) { return build_until(guide, GUIDE_READY, work); }

bool guide_build_labels(guide *guide, int64_t work) {
    return build_until(guide, GUIDE_MEASURING_ANCHORS, work);
}

stored_table guide_build_from_stored(guide *guide, reader labels) {
    ASSERT(is_table(guide) && guide->stage == GUIDE_ESTIMATING_SIZE);
    if (!build_until(guide, GUIDE_LABELLING, INT64_MAX)) return STORED_TABLE_NO_MEMORY;
    if (guide->stage != GUIDE_LABELLING) return STORED_TABLE_DOES_NOT_FIT;

    stored_table verdict = hub_table_read(&guide->table, &guide->graph, &guide->arcs, labels);
    if (verdict != STORED_TABLE_FITS) return verdict;

    begin_next_stage(guide);
    return guide_build(guide, INT64_MAX) ? STORED_TABLE_FITS : STORED_TABLE_NO_MEMORY;
}

double guide_progress(const guide *guide) {
    // About where the longer stages start, as shares of the whole time.
    const double labelling = 0.15;
    const double measuring = 0.9;

    double share_of_nodes = guide->cursor / (guide->graph.nodes.count + 1.0);
    switch (guide->stage) {
    case GUIDE_ESTIMATING_SIZE:
    case GUIDE_NUMBERING_NODES: return 0;
    case GUIDE_FINDING_ARCS: return labelling * share_of_nodes;
    case GUIDE_MAKING_ROOM_FOR_VIEWS:
    case GUIDE_FILING_VIEWS:
    case GUIDE_FINDING_CHAINS: return labelling;
    case GUIDE_LABELLING: {
        double share = guide->landmarks.searches_done / (LANDMARK_COUNT + 1.0);
        if (guide->hub_builder) share = hub_builder_progress(guide->hub_builder);
        return labelling + (measuring - labelling) * share;
    }
    case GUIDE_MEASURING_ANCHORS: return measuring + (1 - measuring) * share_of_nodes;
    default: return 1;
    }
}
