// Writes, reads and checks the labels of a hub table. They are stored as they lie in memory: run after run,
// each with the label that ends it.
#include "path/hub_storage.h"

enum { STORED_LABEL_SIZE = 16 };

void hub_table_write(const hub_table *table, writer *out) {
    write_u32(out, table->labels.count);
    for (uint32_t i = 0; i < table->labels.count; i++) {
        const hub_label *label = &table->labels.items[i];
        write_u64(out, label->weight);
        write_u32(out, label->key);
        write_u32(out, label->next);
    }
}

static bool read_run(hub_table *table, reader *in) {
    for (uint32_t length = 0; length <= HUB_MOST_LABELS_IN_CHAIN; length++) {
        if (table->labels.count == table->labels.capacity) return false;

        hub_label *label = &table->labels.items[table->labels.count++];
        label->weight = read_u64(in);
        label->key = read_u32(in);
        label->next = read_u32(in);
        if (label->key == HUB_END) return true;
    }
    return false;
}

static bool read_runs(hub_table *table, reader *in) {
    for (uint32_t chain = 0; chain < table->nodes.count; chain += hub_chain_length(table, chain))
        for (uint32_t side = 0; side < hub_table_side_count(table); side++)
            for (uint32_t direction = HUB_WITH_WALLS; direction <= HUB_AGAINST_WALLS; direction++) {
                hub_table_begin_run(table, chain, side, direction);
                if (!read_run(table, in)) return false;
            }
    return !in->failed && in->left == 0;
}

typedef struct table_checker {
    const hub_table *table;
    const graph *graph;
    const arc_list *arcs;
    index_array node_of_hub; ///< NONE until a node's own label has been seen.
} table_checker;

/// Where the run after one starts, or the count of labels.
static uint32_t end_of_run(const hub_table *table, uint32_t id, uint32_t side, uint32_t direction) {
    const hub_node *node = &table->nodes.items[id];
    if (direction == HUB_WITH_WALLS) return node->runs[side][HUB_AGAINST_WALLS];
    if (side + 1 < hub_table_side_count(table)) return node->runs[side + 1][HUB_WITH_WALLS];

    uint32_t next_chain = id + node->ahead[HUB_WITH_WALLS] + 1;
    if (next_chain == table->nodes.count) return table->labels.count;
    return table->nodes.items[next_chain].runs[HUB_OUTBOUND][HUB_WITH_WALLS];
}

/// The weight of a label's path from a node of its chain.
static uint64_t weight_from(const hub_table *table, uint32_t id, uint32_t direction, const hub_label *label) {
    uint64_t offset = table->nodes.items[id].offset;
    return direction == HUB_WITH_WALLS ? label->weight - offset : label->weight + offset;
}

/// The weight of the step by which the search from a hub came from `next` to `id`; 0 if there is no such
/// step.
static uint64_t step_weight(const table_checker *checker, uint32_t id, uint32_t next, bool by_link,
                            uint32_t side) {
    if (by_link) {
        bool is_link = id == (next ^ 1) && graph_can_cross_link(checker->graph, next, side == HUB_INBOUND);
        return is_link ? graph_link_weight(checker->graph, next / 2) : 0;
    }

    const arc *arc = arc_list_find(checker->arcs, next, id);
    return arc ? arc->weight : 0;
}

static bool label_is_sound(table_checker *checker, uint32_t chain, uint32_t side, uint32_t direction,
                           const hub_label *label) {
    const hub_table *table = checker->table;
    uint32_t hub = label->key & HUB_NODE_MASK;
    uint32_t last = hub_chain_length(table, chain) - 1;
    if (hub >= table->nodes.count || hub_label_ahead(label) > last) return false;

    uint32_t id =
        chain + (direction == HUB_WITH_WALLS ? last - hub_label_ahead(label) : hub_label_ahead(label));
    uint64_t weight = weight_from(table, id, direction, label);
    if (label->next == HUB_END) {
        uint32_t *owner = &checker->node_of_hub.items[hub];
        if (*owner == NONE) *owner = id;
        return *owner == id && weight == 0;
    }

    uint32_t next = label->next & HUB_NODE_MASK;
    uint32_t next_direction = hub_next_direction(label->next);
    if (next >= table->nodes.count) return false;
    const hub_node *next_node = &table->nodes.items[next];
    uint32_t index = next_node->runs[side][next_direction] + hub_next_index(label->next);
    if (index + 1 >= end_of_run(table, next, side, next_direction)) return false;

    const hub_label *rest = &table->labels.items[index];
    if ((rest->key & HUB_NODE_MASK) != hub || hub_label_ahead(rest) > next_node->ahead[next_direction])
        return false;

    // Each step leaves less weight, so no path goes round in a circle.
    uint64_t step = step_weight(checker, id, next, (label->next & BY_LINK) != 0, side);
    uint64_t rest_weight = weight_from(table, next, next_direction, rest);
    return step > 0 && weight < UNREACHED && rest_weight < weight && weight - rest_weight == step;
}

static bool labels_are_sound(table_checker *checker) {
    const hub_table *table = checker->table;
    for (uint32_t chain = 0; chain < table->nodes.count; chain += hub_chain_length(table, chain))
        for (uint32_t side = 0; side < hub_table_side_count(table); side++)
            for (uint32_t direction = HUB_WITH_WALLS; direction <= HUB_AGAINST_WALLS; direction++) {
                const hub_label *label =
                    &table->labels.items[table->nodes.items[chain].runs[side][direction]];
                for (; label->key != HUB_END; label++)
                    if (!label_is_sound(checker, chain, side, direction, label)) return false;
            }
    return true;
}

stored_table hub_table_read(hub_table *table, const graph *graph, const arc_list *arcs, reader in) {
    ASSERT(!table->labels.items);
    uint32_t count = read_count(&in, STORED_LABEL_SIZE);
    table_checker checker = {table, graph, arcs, {0}};
    table->labels.items = memory_take(graph->memory, count, sizeof(hub_label));
    table->labels.capacity = count;

    stored_table verdict = STORED_TABLE_NO_MEMORY;
    if (table->labels.items && fill_to(graph->memory, &checker.node_of_hub, table->nodes.count, NONE))
        verdict = read_runs(table, &in) && labels_are_sound(&checker) ? STORED_TABLE_FITS
                                                                      : STORED_TABLE_DOES_NOT_FIT;

    array_free(graph->memory, &checker.node_of_hub);
    if (verdict != STORED_TABLE_FITS) array_free(graph->memory, &table->labels);
    return verdict;
}
