// Builds a hub table. Work is counted in arcs and labels looked at, a few nanoseconds each.
#include "path/hubs.h"

#include "path/heap.h"

enum {
    SAMPLE_TREES = 24,
    MOST_LABELS = 1 << 22,
    MOST_TABLE_WORK = 600000000,
    MOST_SIGHTINGS = 1 << 21,
    /// Nodes have 20 labels each at the least, and more in larger meshes.
    MOST_NODES = MOST_LABELS / 64,
    /// Unless the mesh is small, a face is listed only if it is at least this fraction of the floor.
    SMALLEST_SHARE = 1 << 14,
    WORK_PER_LOOK = 400,
    WORK_PER_SIGHTING = 30,
    WORK_PER_POP = 16,
    /// A step of plain search costs about 50, so queries take four times as long while they pay for a table.
    WORK_PER_SEARCH_STEP = 150
};

static void free_growing(hub_table *table, label_side *side) {
    for (uint32_t i = 0; side->growing && i < table->node_count; i++)
        array_free(table->memory, &side->growing[i]);
    memory_free(table->memory, side->growing);
    side->growing = NULL;
}

static void free_scaffolding(hub_table *table) {
    for (int i = 0; i < 2; i++) free_growing(table, &table->sides[i]);
    memory_free(table->memory, table->ranking);
    memory_free(table->memory, table->visits);
    memory_free(table->memory, table->below);
    table->ranking = NULL;
    table->visits = NULL;
    table->below = NULL;
    array_free(table->memory, &table->touched);
    array_free(table->memory, &table->settled);
    array_free(table->memory, &table->open);
    array_free(table->memory, &table->unfiled);
}

static void empty(hub_table *table) {
    free_scaffolding(table);
    for (int i = 0; i < 2; i++) {
        memory_free(table->memory, table->sides[i].packed);
        memory_free(table->memory, table->sides[i].first);
    }
    memory_free(table->memory, table->to_hub);
    memory_free(table->memory, table->last_arc);
    array_free(table->memory, &table->noted);
    array_free(table->memory, &table->from_goal);
    memory_free(table->memory, table->is_listed);
    memory_free(table->memory, table->sightings);
    memory_free(table->memory, table->first_sighting);
    *table = (hub_table){.memory = table->memory, .stage = TABLE_REFUSED};
}

void hub_table_destroy(hub_table *table) {
    if (!table) return;
    empty(table);
    memory_free(table->memory, table);
}

static void next_stage(hub_table *table, table_stage stage) {
    table->stage = stage;
    table->cursor = 0;
    if (stage == TABLE_READY) free_scaffolding(table);
    if (stage == TABLE_REFUSED) empty(table);
}

static bool start_ranking(const graph *ways, hub_table *table) {
    const skulk_allocator *memory = table->memory;
    uint32_t count = table->node_count = ways->nodes.count;
    table->side_count = 1;
    for (uint32_t end = 0; end < 2 * ways->link_count; end += 2)
        if (can_enter_link(ways, end) != can_enter_link(ways, end + 1)) table->side_count = 2;
    for (uint32_t i = 0; i < table->side_count; i++) {
        table->sides[i].growing = memory_zeroed(memory, count, sizeof(label_array));
        if (!table->sides[i].growing) return false;
    }
    table->to_hub = memory_take(memory, count, sizeof *table->to_hub);
    table->ranking = memory_take(memory, count, 2 * sizeof *table->ranking);
    table->visits = memory_take(memory, count, sizeof *table->visits);
    table->below = memory_zeroed(memory, count, sizeof *table->below);
    if (!table->to_hub || !table->ranking || !table->visits || !table->below ||
        !array_reserve(memory, &table->touched, count) || !array_reserve(memory, &table->settled, count))
        return false;
    for (uint32_t id = 0; id < count; id++) {
        const graph_node *node = &ways->nodes.items[id];
        table->to_hub[id] = table->visits[id].weight = FAR;
        table->ranking[id] = (sort_item){node->arcs.first == NONE ? 0 : 1 + node->arcs.count, id};
    }
    next_stage(table, TABLE_RANKING);
    return true;
}

/// Turns each face's count of sightings into the place where they end.
static bool start_filing(const graph *ways, hub_table *table) {
    for (uint32_t face = 0; face < ways->mesh->faces.count; face++)
        table->first_sighting[face + 1] += table->first_sighting[face];
    table->sightings = memory_take(table->memory, table->unfiled.count, sizeof *table->sightings);
    next_stage(table, TABLE_FILING);
    return table->sightings != NULL;
}

static bool file_next(const graph *ways, hub_table *table) {
    if (table->cursor == table->unfiled.count) {
        array_free(table->memory, &table->unfiled);
        return start_ranking(ways, table);
    }
    const sighting *view = &table->unfiled.items[table->cursor++];
    table->sightings[--table->first_sighting[view->face]] = *view;
    table->credit -= 4;
    return true;
}

/// The node that an edge stands for, or NONE. The link ends are numbered after the edges.
static uint32_t node_numbered(graph *ways, uint32_t e) {
    const nav_mesh *mesh = ways->mesh;
    if (e >= mesh->edges.count)
        return ways->nodes.items[e - mesh->edges.count].edge == NONE ? NONE : e - mesh->edges.count;
    uint32_t id = graph_node_at(ways, e);
    return id != NONE && ways->nodes.items[id].edge == e ? id : NONE;
}

static bool start_looking(graph *ways, hub_table *table) {
    const nav_mesh *mesh = ways->mesh;
    graph_forget_arcs(ways);
    table->first_sighting =
        memory_zeroed(table->memory, mesh->faces.count + 1, sizeof *table->first_sighting);
    table->is_listed = memory_zeroed(table->memory, mesh->faces.count, sizeof *table->is_listed);
    if (!table->first_sighting || !table->is_listed) return false;
    for (uint32_t face = 0; face < mesh->faces.count; face++) {
        if (mesh->faces.items[face].kind != FACE_FLOOR) continue;
        uint32_t first = mesh->faces.items[face].edge;
        int64_t area = 0;
        for (uint32_t e = mesh->edges.items[first].next; e != first; e = mesh->edges.items[e].next)
            area += orient(mesh->edges.items[first].at, mesh->edges.items[e].at, edge_end(mesh, e));
        table->is_listed[face] = mesh->faces.count <= SMALL_MESH ||
                                 (double)area >= mesh->nodes.items[0].floor_area / SMALLEST_SHARE;
    }
    return true;
}

static bool find_arcs(graph *ways, hub_table *table) {
    const nav_mesh *mesh = ways->mesh;
    if (table->cursor == 0 && !start_looking(ways, table)) return false;
    if (table->cursor == mesh->edges.count + 2 * ways->link_count) return start_filing(ways, table);
    uint32_t id = node_numbered(ways, table->cursor++), kept = table->unfiled.count;
    table->credit -= 8;
    if (id == NONE) return !ways->failed;
    graph_find_arcs(ways, id, ALL_THE_WAY, &table->unfiled);
    table->credit -= WORK_PER_LOOK + WORK_PER_SIGHTING * (int64_t)(table->unfiled.count - kept);
    for (uint32_t i = kept; i < table->unfiled.count; i++) {
        sighting view = table->unfiled.items[i];
        if (!table->is_listed[view.face]) continue;
        table->first_sighting[view.face]++;
        table->unfiled.items[kept++] = view;
    }
    table->unfiled.count = kept;
    if (ways->nodes.items[id].arcs.count >= LABEL_BY_LINK || ways->arcs.count > MOST_ARCS ||
        kept > MOST_SIGHTINGS || ways->nodes.count > MOST_NODES)
        next_stage(table, TABLE_REFUSED);
    return !ways->failed;
}

static inline void relax(hub_table *table, arc step, uint32_t parent, uint64_t weight) {
    hub_visit *next = &table->visits[step.to];
    weight += step.weight;
    if (weight >= next->weight) return;
    if (next->weight == FAR) table->touched.items[table->touched.count++] = step.to;
    *next = (hub_visit){weight, parent, step.onward};
    heap_push(&table->open, weight, step.to);
}

static bool expand(const graph *ways, hub_table *table, uint32_t id, bool forward) {
    hub_visit here = table->visits[id];
    range arcs = here.parent == NONE ? ways->nodes.items[id].arcs : taut_arcs(ways, id, here.onward);
    if (!array_reserve(table->memory, &table->open, (size_t)table->open.count + arcs.count + 1)) return false;
    for (uint32_t i = 0; i < arcs.count; i++) relax(table, ways->arcs.items[arcs.first + i], id, here.weight);
    if (can_cross_link(ways, id, forward))
        relax(table, (arc){graph_link_weight(ways, id / 2), id ^ 1, 0, 0}, id | BY_LINK, here.weight);
    table->credit -= arcs.count;
    return true;
}

/// Whether hubs of higher rank already give a way no heavier than `weight`.
static bool is_covered(hub_table *table, const label_array *labels, uint64_t weight) {
    for (uint32_t i = 0; i < labels->count; i++)
        if (table->to_hub[labels->items[i].hub] + labels->items[i].weight <= weight) {
            table->credit -= i / 2;
            return true;
        }
    table->credit -= labels->count / 2;
    return false;
}

/// Dijkstra's search from `root`, which goes no further where `side`, if not NULL, has the way already.
/// Leaves the nodes that it passed in `settled`, nearest first.
static bool spread(const graph *ways, hub_table *table, uint32_t root, bool forward, const label_side *side) {
    for (uint32_t i = 0; i < table->touched.count; i++) table->visits[table->touched.items[i]].weight = FAR;
    table->touched.count = table->settled.count = 0;
    if (!array_reserve(table->memory, &table->open, 1)) return false;
    relax(table, (arc){0, root, 0, 0}, NONE, 0);
    while (table->open.count) {
        sort_item top = heap_pop(&table->open);
        table->credit -= WORK_PER_POP;
        if (top.key != table->visits[top.index].weight ||
            (side && top.index != root && is_covered(table, &side->growing[top.index], top.key)))
            continue;
        table->settled.items[table->settled.count++] = top.index;
        if (!expand(ways, table, top.index, forward)) return false;
    }
    return true;
}

/// Nodes rank by how many shortest paths pass them, in a sample of trees.
static bool rank_nodes(const graph *ways, hub_table *table) {
    if (table->cursor == SAMPLE_TREES || table->node_count == 0) {
        for (uint32_t i = 0; i < table->node_count; i++) table->ranking[i].key = ~table->ranking[i].key;
        sort_items(table->ranking, table->ranking + table->node_count, table->node_count);
        next_stage(table, TABLE_LABELLING);
        return true;
    }
    uint32_t root = (uint32_t)(random_mix(++table->cursor) % table->node_count);
    if (ways->nodes.items[root].arcs.first == NONE) return true;
    if (!spread(ways, table, root, true, NULL)) return false;
    for (uint32_t i = table->settled.count; i-- > 1;) {
        uint32_t id = table->settled.items[i];
        table->below[table->visits[id].parent & ~BY_LINK] += table->below[id] + 1;
        table->ranking[id].key += (uint64_t)(sqrt(sqrt(table->below[id])) * 16);
        table->below[id] = 0;
    }
    table->below[root] = 0;
    return true;
}

/// The label that leads from a settled node back toward the root.
static bool label_for(const graph *ways, hub_table *table, uint32_t id, label *out) {
    hub_visit here = table->visits[id];
    *out = (label){here.weight, table->cursor, here.parent == NONE ? LABEL_AT_HUB : LABEL_BY_LINK, 0};
    if (here.parent & BY_LINK) return true;
    range arcs = ways->nodes.items[id].arcs;
    table->credit -= 8 + arcs.count / 4;
    for (uint32_t i = 0; i < arcs.count; i++) {
        const arc *back = &ways->arcs.items[arcs.first + i];
        if (back->to != here.parent) continue;
        out->step = (uint16_t)i;
        out->leaving = back->leaving;
        return true;
    }
    return false;
}

/// Side 0 has the ways to the hubs, so it is filled by searching backward.
static bool label_from(const graph *ways, hub_table *table, uint32_t hub, uint32_t which) {
    label_side *side = &table->sides[which];
    const label_array *own = &table->sides[table->side_count - 1 - which].growing[hub];
    for (uint32_t i = 0; i < own->count; i++)
        if (own->items[i].hub != table->cursor) table->to_hub[own->items[i].hub] = own->items[i].weight;
    bool done = spread(ways, table, hub, which == 1, side);
    for (uint32_t i = 0; i < own->count; i++) table->to_hub[own->items[i].hub] = FAR;
    for (uint32_t i = 0; done && i < table->settled.count; i++) {
        label made;
        if (!label_for(ways, table, table->settled.items[i], &made) ||
            ++side->count > MOST_LABELS / table->side_count) {
            next_stage(table, TABLE_REFUSED);
            break;
        }
        done = array_push(table->memory, &side->growing[table->settled.items[i]], made);
    }
    return done;
}

static bool start_packing(hub_table *table) {
    for (uint32_t i = 0; i < table->side_count; i++) {
        label_side *side = &table->sides[i];
        side->packed = memory_take(table->memory, side->count, sizeof *side->packed);
        side->first = memory_zeroed(table->memory, table->node_count + 1, sizeof *side->first);
        if (!side->packed || !side->first) return false;
    }
    table->goal.face = NONE;
    table->last_arc = memory_zeroed(table->memory, table->node_count, sizeof *table->last_arc);
    next_stage(table, TABLE_PACKING);
    return table->last_arc && array_reserve(table->memory, &table->noted, table->node_count + 1);
}

static bool label_next(const graph *ways, hub_table *table) {
    if (table->cursor == table->node_count) return start_packing(table);
    uint32_t hub = table->ranking[table->cursor].index;
    for (uint32_t i = 0; i < table->side_count && ways->nodes.items[hub].arcs.first != NONE; i++)
        if (!label_from(ways, table, hub, i)) return false;
    table->cursor++;
    return true;
}

static void pack_next(hub_table *table) {
    if (table->cursor == table->node_count) {
        next_stage(table, TABLE_READY);
        return;
    }
    uint32_t id = table->cursor++;
    for (uint32_t which = 0; which < table->side_count; which++) {
        label_side *side = &table->sides[which];
        label_array *labels = &side->growing[id];
        sort_item *order = table->ranking;
        for (uint32_t i = 0; i < labels->count; i++)
            order[i] =
                (sort_item){labels->items[i].step == LABEL_AT_HUB ? 0 : 1U + labels->items[i].leaving, i};
        sort_items(order, order + labels->count, labels->count);
        for (uint32_t i = 0; i < labels->count; i++)
            side->packed[side->first[id] + i] = labels->items[order[i].index];
        side->first[id + 1] = side->first[id] + labels->count;
        table->credit -= 8 * (int64_t)labels->count + 8;
        array_free(table->memory, labels);
    }
}

bool hub_table_build(graph *ways, uint64_t work) {
    if (!ways->table) ways->table = memory_zeroed(ways->memory, 1, sizeof *ways->table);
    hub_table *table = ways->table;
    if (!table) return false;
    if (table->stage >= TABLE_READY) return true;
    table->memory = ways->memory;
    int64_t spare = MOST_TABLE_WORK - table->given, more = work < (uint64_t)spare ? (int64_t)work : spare;
    table->given += more;
    table->credit += more;
    bool going = true;
    while (going && table->credit > 0 && table->stage < TABLE_READY) {
        switch (table->stage) {
        case TABLE_FINDING_ARCS: going = find_arcs(ways, table); break;
        case TABLE_FILING: going = file_next(ways, table); break;
        case TABLE_RANKING: going = rank_nodes(ways, table); break;
        case TABLE_LABELLING: going = label_next(ways, table); break;
        default: pack_next(table); break;
        }
    }
    if (going && table->stage < TABLE_READY && table->given == MOST_TABLE_WORK)
        next_stage(table, TABLE_REFUSED);
    if (going) return true;
    hub_table_destroy(table);
    ways->table = NULL;
    ways->effort = 0;
    return false;
}

void hub_table_earn(graph *ways, uint32_t steps) {
    // A mesh that keeps changing waits ever longer before it tries again.
    ways->effort += steps;
    uint32_t doublings = ways->wasted_tables < 8 ? ways->wasted_tables : 8;
    if (ways->effort > (uint64_t)ways->mesh->faces.count << doublings)
        (void)hub_table_build(ways, (uint64_t)(steps < MOST_SLICE_STEPS ? steps : MOST_SLICE_STEPS) *
                                        WORK_PER_SEARCH_STEP);
}
