// Pruned landmark labelling. Nodes are ranked by how many shortest paths pass them. Then each in turn becomes
// a hub: a search from it labels every node that the hubs before it do not already serve as well.
#include "path/hub_builder.h"

enum { SAMPLE_TREES = 24, MOST_LABELS = 1 << 23 };
/// The first searches go over the whole graph. A step takes one only so many nodes further.
enum { NODES_PER_STEP = 1024 };
enum { WORK_PER_NODE = 80, WORK_PER_ARC = 6, WORK_PER_TESTED_LABEL = 2, WORK_PER_PACKED_LABEL = 50 };
enum { WORK_PER_ALLOCATION = 150 };

/// A label while the table is built. Its chain keeps these in the order of their hubs.
typedef struct draft_label {
    uint64_t weight; ///< From its own node.
    unsigned hub : HUB_NODE_BITS;
    unsigned heading : HUB_HEADING_BITS;
    unsigned direction : 1;
    unsigned place : HUB_CHAIN_BITS; ///< Of its node, in the chain.
    uint32_t next; ///< As in a hub_label, but its index is among the drafts of the next node's chain.
} draft_label;

typedef ARRAY(draft_label) draft_array;

typedef enum build_stage { STAGE_RANKING, STAGE_LABELLING, STAGE_SORTING, STAGE_LINKING } build_stage;

/// How far the search from one root has come.
typedef enum root_stage { ROOT_NEW, ROOT_SEARCHING, ROOT_SEARCHED } root_stage;

struct hub_builder {
    const skulk_allocator *memory;
    const graph *graph;
    const arc_list *arcs;
    hub_table *table;
    uint32_t node_count, side_count;

    build_stage stage;
    uint32_t cursor; ///< How far the stage has come.
    int64_t work;    ///< Of the present step.

    root_stage root_stage;
    uint32_t side;           ///< That of the labels which the search is for.
    uint32_t labelled_count; ///< Of its settled nodes.

    dijkstra search;
    index_array settled; ///< The nodes that the last search went on from, nearest first.
    uint32_t *below;     ///< For each node, how many lie beyond it in a sampled tree.
    sort_item *ranking;  ///< The nodes by rank, with room to sort them.
    bool *is_hub;        ///< For each node, whether it has had its turn.

    draft_array *drafts[2]; ///< For each side, by the first node of each chain.
    uint32_t draft_count;
    uint64_t *root_to_hub; ///< For each rank, the weight between it and the root of the search, or UNREACHED.
    uint32_t *source_draft; ///< For each settled node, the draft of its chain's by which its path leaves.

    sort_array order;
    index_array first_position[2]; ///< For each side and chain, into `positions`.
    ARRAY(uint16_t) positions;     ///< For each draft, its index in the run of each direction.
};

static uint32_t place_in_chain(const hub_builder *builder, uint32_t id) {
    return builder->table->nodes.items[id].ahead[HUB_AGAINST_WALLS];
}

static uint32_t chain_of(const hub_builder *builder, uint32_t id) { return id - place_in_chain(builder, id); }

// Chains.

/// Fills `weights` with the weight along the chain from a node to each place of it.
static void weights_along_chain(const hub_builder *builder, uint32_t id,
                                uint64_t weights[HUB_LONGEST_CHAIN]) {
    const hub_node *nodes = builder->table->nodes.items;
    uint32_t chain = chain_of(builder, id);
    uint64_t own = nodes[id].offset;
    for (uint32_t place = 0; place < hub_chain_length(builder->table, chain); place++) {
        uint64_t other = nodes[chain + place].offset;
        weights[place] = other > own ? other - own : own - other;
    }
}

/// Whether the search came to a node from its neighbour in the chain. Its label is then implied.
static bool came_along_chain(const hub_builder *builder, uint32_t id) {
    uint32_t parent = builder->search.visits[id].parent;
    const hub_node *node = &builder->table->nodes.items[id];
    if (parent == id + 1) return node->ahead[HUB_WITH_WALLS] > 0;
    return parent != NONE && parent == id - 1 && node->ahead[HUB_AGAINST_WALLS] > 0;
}

// Searching.

/// Whether the hubs so far already give a way between a node and the root that is no heavier than the
/// search's.
static bool is_served(hub_builder *builder, const draft_array *all_drafts, uint32_t id) {
    if (builder->is_hub[id]) return true;
    if (came_along_chain(builder, id)) return false;

    uint64_t along[HUB_LONGEST_CHAIN];
    weights_along_chain(builder, id, along);
    const draft_array *drafts = &all_drafts[chain_of(builder, id)];
    uint64_t weight = builder->search.visits[id].weight;

    // The latest hubs are the nearest, and so the likeliest to serve.
    uint32_t left = drafts->count;
    for (; left > 0; left--) {
        const draft_label *draft = &drafts->items[left - 1];
        if (builder->root_to_hub[draft->hub] + draft->weight + along[draft->place] <= weight) break;
    }
    builder->work += WORK_PER_TESTED_LABEL * (int64_t)(drafts->count - left);
    return left > 0;
}

static bool begin_search(hub_builder *builder, uint32_t root) {
    dijkstra_clear(&builder->search);
    builder->settled.count = 0;
    builder->labelled_count = 0;
    builder->root_stage = ROOT_SEARCHING;
    return dijkstra_seed(&builder->search, (arc){.to = root});
}

/// Takes the search from `root` a step further, and lists the nodes in `settled`. It goes no further from a
/// node that `drafts`, if not NULL, already serve.
static bool continue_search(hub_builder *builder, uint32_t root, bool forward, const draft_array *drafts) {
    dijkstra *search = &builder->search;
    for (int i = 0; i < NODES_PER_STEP; i++) {
        uint32_t id = dijkstra_next(search);
        if (id == NONE) {
            builder->root_stage = ROOT_SEARCHED;
            break;
        }

        builder->work += WORK_PER_NODE;
        if (drafts && id != root && is_served(builder, drafts, id)) continue;
        builder->settled.items[builder->settled.count++] = id;

        range arcs = id == root ? arc_list_of_node(builder->arcs, id) : dijkstra_taut_arcs(search, id);
        builder->work += WORK_PER_ARC * (int64_t)arcs.count;
        if (!dijkstra_expand(search, id, arcs, forward)) return false;
    }
    return true;
}

// Ranking.

/// Gives each node credit for the paths that pass it in one shortest-path tree.
static bool sample_tree(hub_builder *builder, uint32_t root) {
    if (builder->root_stage == ROOT_NEW && !begin_search(builder, root)) return false;
    if (!continue_search(builder, root, true, NULL)) return false;
    if (builder->root_stage == ROOT_SEARCHING) return true;

    for (uint32_t i = builder->settled.count; i-- > 1;) {
        uint32_t id = builder->settled.items[i];
        builder->below[builder->search.visits[id].parent & ~BY_LINK] += builder->below[id] + 1;
        // The fourth root keeps the nodes near the tree's own root from taking all the credit.
        builder->ranking[id].key += (uint64_t)(sqrt(sqrt(builder->below[id])) * 16);
        builder->below[id] = 0;
    }
    builder->below[root] = 0;

    builder->root_stage = ROOT_NEW;
    builder->cursor++;
    return true;
}

static void begin_stage(hub_builder *builder, build_stage stage) {
    builder->stage = stage;
    builder->cursor = 0;
}

static build_status rank_nodes(hub_builder *builder) {
    uint32_t count = builder->node_count;
    if (builder->cursor < SAMPLE_TREES && count > 0) {
        uint32_t root = (uint32_t)(random_mix(builder->cursor + 1) % count);
        return sample_tree(builder, root) ? BUILD_GOING_ON : BUILD_NO_MEMORY;
    }

    for (uint32_t i = 0; i < count; i++) builder->ranking[i].key = ~builder->ranking[i].key;
    sort_items(builder->ranking, builder->ranking + count, count);
    begin_stage(builder, STAGE_LABELLING);
    return BUILD_GOING_ON;
}

// Labelling.

/// The label that leads from a settled node back toward the root, which has the rank `hub`.
static draft_label draft_for(const hub_builder *builder, uint32_t id, uint32_t hub) {
    const dijkstra_visit *visit = &builder->search.visits[id];
    draft_label draft = {.weight = visit->weight, .next = HUB_END};
    draft.hub = hub & HUB_NODE_MASK;
    draft.place = place_in_chain(builder, id) & (HUB_LONGEST_CHAIN - 1);
    if (visit->parent == NONE) return draft;

    uint32_t parent = visit->parent & ~BY_LINK;
    bool by_link = (visit->parent & BY_LINK) != 0;
    uint32_t direction_at_parent = HUB_WITH_WALLS;
    if (!by_link) {
        const graph_node *nodes = builder->graph->nodes.items;
        ipoint along = ipoint_sub(nodes[parent].at, nodes[id].at);
        uint16_t leaving =
            node_leaving(&nodes[id], along, visit->weight - builder->search.visits[parent].weight);
        draft.heading = hub_coarse_heading(leaving) & ((1U << HUB_HEADING_BITS) - 1);
        draft.direction = hub_direction(leaving) & 1;
        direction_at_parent = hub_direction((uint16_t)node_heading(&nodes[parent], along));
    }
    draft.next = hub_next(by_link, direction_at_parent, builder->source_draft[parent], parent);
    return draft;
}

/// Gives the next few of the settled nodes their labels. BUILD_DONE once all have them.
static build_status label_settled_nodes(hub_builder *builder, draft_array *all_drafts, uint32_t hub) {
    for (int i = 0; i < NODES_PER_STEP; i++) {
        if (builder->labelled_count == builder->settled.count) return BUILD_DONE;

        uint32_t id = builder->settled.items[builder->labelled_count++];
        if (came_along_chain(builder, id)) {
            builder->source_draft[id] = builder->source_draft[builder->search.visits[id].parent];
            continue;
        }

        draft_array *drafts = &all_drafts[chain_of(builder, id)];
        if (drafts->count == HUB_MOST_LABELS_IN_CHAIN || ++builder->draft_count > MOST_LABELS)
            return BUILD_TOO_LARGE;
        builder->source_draft[id] = drafts->count;
        if (drafts->count == drafts->capacity) builder->work += WORK_PER_ALLOCATION;
        if (!array_push(builder->memory, drafts, draft_for(builder, id, hub))) return BUILD_NO_MEMORY;
        builder->work += WORK_PER_NODE;
    }
    return BUILD_GOING_ON;
}

/// Fills `root_to_hub` from the root's own labels, of the side that its search needs.
static void note_root_labels(hub_builder *builder, const draft_array *own, uint32_t root, uint32_t hub) {
    uint64_t along[HUB_LONGEST_CHAIN];
    weights_along_chain(builder, root, along);
    for (uint32_t i = 0; i < own->count; i++) {
        const draft_label *draft = &own->items[i];
        uint64_t weight = draft->weight + along[draft->place];
        uint64_t *known = &builder->root_to_hub[draft->hub];
        if (draft->hub != hub && weight < *known) *known = weight;
    }
    builder->work += WORK_PER_TESTED_LABEL * 2 * (int64_t)own->count;
}

/// Goes on adding one side's labels for a hub. The outbound ones lead to it, so they come from a search
/// backward. BUILD_DONE once all are there.
static build_status label_side(hub_builder *builder, uint32_t side, uint32_t root, uint32_t hub) {
    const draft_array *own = &builder->drafts[builder->side_count - 1 - side][chain_of(builder, root)];
    if (builder->root_stage == ROOT_NEW) {
        note_root_labels(builder, own, root, hub);
        if (!begin_search(builder, root)) return BUILD_NO_MEMORY;
    }

    if (builder->root_stage == ROOT_SEARCHING) {
        if (!continue_search(builder, root, side == HUB_INBOUND, builder->drafts[side]))
            return BUILD_NO_MEMORY;
        if (builder->root_stage == ROOT_SEARCHING) return BUILD_GOING_ON;
        for (uint32_t i = 0; i < own->count; i++) builder->root_to_hub[own->items[i].hub] = UNREACHED;
    }
    return label_settled_nodes(builder, builder->drafts[side], hub);
}

static build_status start_sorting(hub_builder *builder) {
    // Each hub's own label is in both runs of its chain, and each run has an end.
    size_t most_labels = builder->draft_count + 3 * (size_t)builder->side_count * builder->node_count;
    size_t chain_count = 0;
    for (uint32_t id = 0; id < builder->node_count; id++) chain_count += place_in_chain(builder, id) == 0;
    most_labels -= 2 * (size_t)builder->side_count * (builder->node_count - chain_count);

    hub_table *table = builder->table;
    table->labels.items = memory_take(builder->memory, most_labels, sizeof(hub_label));
    if (!table->labels.items) return BUILD_NO_MEMORY;
    table->labels.capacity = (uint32_t)most_labels;

    if (!array_reserve(builder->memory, &builder->positions, 2 * (size_t)builder->draft_count) ||
        !array_reserve(builder->memory, &builder->order, 2 * (size_t)HUB_MOST_LABELS_IN_CHAIN))
        return BUILD_NO_MEMORY;
    for (uint32_t side = 0; side < builder->side_count; side++)
        if (!fill_to(builder->memory, &builder->first_position[side], builder->node_count, 0))
            return BUILD_NO_MEMORY;

    begin_stage(builder, STAGE_SORTING);
    return BUILD_GOING_ON;
}

static build_status add_next_hub(hub_builder *builder) {
    if (builder->cursor == builder->node_count) return start_sorting(builder);

    uint32_t hub = builder->cursor;
    uint32_t root = builder->ranking[hub].index;
    build_status status = label_side(builder, builder->side, root, hub);
    if (status != BUILD_DONE) return status;

    builder->root_stage = ROOT_NEW;
    if (++builder->side < builder->side_count) return BUILD_GOING_ON;

    builder->side = 0;
    builder->is_hub[root] = true;
    builder->cursor++;
    return BUILD_GOING_ON;
}

// Packing.

/// Appends a chain's run for one side and direction to the table. Each label's `next` is still a draft's.
static void append_run(hub_builder *builder, uint32_t chain, uint32_t side, uint32_t direction) {
    hub_table *table = builder->table;
    const hub_node *nodes = &table->nodes.items[chain];
    const draft_array *drafts = &builder->drafts[side][chain];

    sort_item *order = builder->order.items;
    uint32_t count = 0;
    for (uint32_t i = 0; i < drafts->count; i++) {
        const draft_label *draft = &drafts->items[i];
        if (draft->direction != direction && draft->next != HUB_END) continue;
        order[count++] =
            (sort_item){hub_key(nodes[draft->place].ahead[direction], draft->heading, draft->hub), i};
    }
    sort_items(order, order + count, count);

    hub_table_begin_run(table, chain, side, direction);
    ASSERT(table->labels.count + count < table->labels.capacity);
    uint16_t *positions = &builder->positions.items[builder->first_position[side].items[chain]];
    for (uint32_t i = 0; i < count; i++) {
        const draft_label *draft = &drafts->items[order[i].index];
        uint64_t offset = nodes[draft->place].offset;
        uint64_t weight = direction == HUB_WITH_WALLS ? draft->weight + offset : draft->weight - offset;
        table->labels.items[table->labels.count++] = (hub_label){weight, (uint32_t)order[i].key, draft->next};
        positions[2 * order[i].index + direction] = (uint16_t)i;
    }
    table->labels.items[table->labels.count++] = (hub_label){0, HUB_END, HUB_END};
}

static build_status sort_next_chain(hub_builder *builder) {
    if (builder->cursor == builder->node_count) {
        begin_stage(builder, STAGE_LINKING);
        return BUILD_GOING_ON;
    }

    uint32_t chain = builder->cursor;
    builder->cursor += hub_chain_length(builder->table, chain);
    for (uint32_t side = 0; side < builder->side_count; side++) {
        draft_array *drafts = &builder->drafts[side][chain];
        builder->first_position[side].items[chain] = builder->positions.count;
        for (uint32_t i = 0; i < 2 * drafts->count; i++)
            builder->positions.items[builder->positions.count++] = 0;

        append_run(builder, chain, side, HUB_WITH_WALLS);
        append_run(builder, chain, side, HUB_AGAINST_WALLS);
        builder->work += WORK_PER_PACKED_LABEL * (int64_t)drafts->count;
        array_free(builder->memory, drafts);
    }
    return BUILD_GOING_ON;
}

/// Points each label of a run at the next one's place in the table, now that all have theirs.
static void link_run(hub_builder *builder, uint32_t side, hub_label *label) {
    for (; label->key != HUB_END; label++) {
        builder->work += WORK_PER_PACKED_LABEL;
        if (label->next == HUB_END) continue;

        uint32_t id = label->next & HUB_NODE_MASK;
        uint32_t direction = hub_next_direction(label->next);
        uint32_t first = builder->first_position[side].items[chain_of(builder, id)];
        uint32_t index = builder->positions.items[first + 2 * hub_next_index(label->next) + direction];
        label->next = hub_next((label->next & BY_LINK) != 0, direction, index, id);
    }
}

static build_status link_next_chain(hub_builder *builder) {
    if (builder->cursor == builder->node_count) return BUILD_DONE;

    hub_table *table = builder->table;
    const hub_node *node = &table->nodes.items[builder->cursor];
    builder->cursor += hub_chain_length(builder->table, builder->cursor);
    for (uint32_t side = 0; side < builder->side_count; side++) {
        link_run(builder, side, &table->labels.items[node->runs[side][HUB_WITH_WALLS]]);
        link_run(builder, side, &table->labels.items[node->runs[side][HUB_AGAINST_WALLS]]);
    }
    return BUILD_GOING_ON;
}

// The builder.

static bool allocate(hub_builder *builder) {
    const skulk_allocator *memory = builder->memory;
    uint32_t count = builder->node_count;
    for (uint32_t side = 0; side < builder->side_count; side++) {
        builder->drafts[side] = memory_zeroed(memory, count, sizeof(draft_array));
        if (!builder->drafts[side]) return false;
    }

    builder->below = memory_zeroed(memory, count, sizeof *builder->below);
    builder->ranking = memory_take(memory, count, 2 * sizeof *builder->ranking);
    builder->is_hub = memory_zeroed(memory, count, sizeof *builder->is_hub);
    builder->root_to_hub = memory_take(memory, count, sizeof *builder->root_to_hub);
    builder->source_draft = memory_take(memory, count, sizeof *builder->source_draft);
    if (!builder->below || !builder->ranking || !builder->is_hub) return false;
    if (!builder->root_to_hub || !builder->source_draft) return false;

    return dijkstra_init(&builder->search, builder->graph, builder->arcs) &&
           array_reserve(memory, &builder->settled, count);
}

hub_builder *hub_builder_create(const graph *graph, const arc_list *arcs, hub_table *table) {
    ASSERT(table->nodes.count == graph->nodes.count);
    hub_builder *builder = memory_zeroed(graph->memory, 1, sizeof *builder);
    if (!builder) return NULL;

    builder->memory = graph->memory;
    builder->graph = graph;
    builder->arcs = arcs;
    builder->table = table;
    builder->node_count = graph->nodes.count;
    builder->side_count = hub_table_side_count(table);
    if (!allocate(builder)) {
        hub_builder_destroy(builder);
        return NULL;
    }

    for (uint32_t id = 0; id < builder->node_count; id++) {
        builder->root_to_hub[id] = UNREACHED;
        builder->ranking[id] = (sort_item){arc_list_of_node(arcs, id).count, id};
    }
    return builder;
}

void hub_builder_destroy(hub_builder *builder) {
    if (!builder) return;

    const skulk_allocator *memory = builder->memory;
    for (uint32_t side = 0; side < builder->side_count; side++) {
        for (uint32_t id = 0; builder->drafts[side] && id < builder->node_count; id++)
            array_free(memory, &builder->drafts[side][id]);
        memory_free(memory, builder->drafts[side]);
        array_free(memory, &builder->first_position[side]);
    }

    dijkstra_free(memory, &builder->search);
    array_free(memory, &builder->settled);
    array_free(memory, &builder->order);
    array_free(memory, &builder->positions);
    memory_free(memory, builder->below);
    memory_free(memory, builder->ranking);
    memory_free(memory, builder->is_hub);
    memory_free(memory, builder->root_to_hub);
    memory_free(memory, builder->source_draft);
    memory_free(memory, builder);
}

build_status hub_builder_step(hub_builder *builder, int64_t *work) {
    builder->work = WORK_PER_NODE;
    build_status status;
    switch (builder->stage) {
    case STAGE_RANKING: status = rank_nodes(builder); break;
    case STAGE_LABELLING: status = add_next_hub(builder); break;
    case STAGE_SORTING: status = sort_next_chain(builder); break;
    default: status = link_next_chain(builder); break;
    }
    *work += builder->work;
    return status;
}

double hub_builder_progress(const hub_builder *builder) {
    double share = builder->cursor / greater(builder->node_count, 1);
    switch (builder->stage) {
    case STAGE_RANKING: return 0.1 * builder->cursor / SAMPLE_TREES;
    // The first hubs have by far the largest searches.
    case STAGE_LABELLING: return 0.1 + 0.75 * sqrt(sqrt(share));
    case STAGE_SORTING: return 0.85 + 0.1 * share;
    default: return 0.95 + 0.05 * share;
    }
}
