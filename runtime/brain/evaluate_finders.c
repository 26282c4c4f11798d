// Evaluates the conditions that find another agent: `near`, `sees` and `aware`.
#include "brain/calls.h"
#include "brain/core_fields.h"
#include "brain/evaluation.h"
#include "brain/fields.h"
#include "brain/internal.h"
#include "brain/lifecycle.h"
#include "brain/values.h"

#include <string.h>

static void add_finding(evaluation *evaluation, const condition_node *node, const agent *found, bool is_seen,
                        node_match *match) {
    finding_list *findings = evaluation->findings;
    ASSERT(findings->count < COUNT_OF(findings->items));

    skulk_agent id = agent_id(evaluation->turn->brain, found);
    findings->items[findings->count++] = (finding){node, id, is_seen};
    match->value = skulk_agent_value(id);
}

// Searches with filters. All who are in range are listed first, since a `where` runs code, which may spawn
// and remove agents, or search the same trees. No slot is freed before the turn next settles.

typedef struct filtered_search {
    turn *turn;
    const nearest_query *query;
    const condition_options *options;
    candidate_list *candidates;
    bool is_urgent;  // An agent that senses only now and then has no second chance in the next step.
    bool is_put_off; // The step has no work left to measure its walks.
} filtered_search;

static bool list_candidates(const filtered_search *search, double *slack) {
    brain *brain = search->turn->brain;
    if (!senses_list_in_range(&brain->sim.senses, search->query, slack)) return false;

    // The second half is room for sorting.
    slot_list in_range = senses_found(&brain->sim.senses);
    candidate_list *candidates = search->candidates;
    if (!array_reserve(brain->memory, candidates, (size_t)in_range.count * 2)) return false;

    candidates->count = in_range.count;
    if (in_range.count > 0)
        memcpy(candidates->items, in_range.items, in_range.count * sizeof *in_range.items);
    return true;
}

// All the filters that run no code, the cheapest first.
static bool may_match(const filtered_search *search, uint32_t slot) {
    const brain *brain = search->turn->brain;
    const agent *other = agent_in_slot(brain, slot);
    if (!other->exists || other->is_final != search->options->is_final) return false;

    uint32_t vacant = search->options->vacant;
    if (vacant != NONE && !occupancy_has_room(brain, other, vacant)) return false;
    return senses_may_match(&brain->sim.senses, search->query, slot);
}

// Keeps the candidates that match and are within the range on foot, in the order of that distance.
static skulk_status rank_by_walk(filtered_search *search) {
    brain *brain = search->turn->brain;
    const agent *agent = search->turn->agent;
    candidate_list *candidates = search->candidates;

    nav_price prices[MOST_PRICES];
    walk_question question = {.walker = agent,
                              .range = search->query->range,
                              .prices = prices,
                              .goal_count = candidates->count,
                              .is_urgent = search->is_urgent};
    skulk_value costs = fields_get(brain, agent, NAME_COSTS, NULL);
    double height = crowd_traits(brain->sim.crowd, agent->slot)->height;
    TRY(core_fields_read_body_costs(brain, &costs, height, prices, &question.price_count));

    vec2 centre = plan(crowd_position(brain->sim.crowd, agent->slot));
    double furthest = question.range;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < candidates->count && !search->is_put_off; i++) {
        uint32_t slot = candidates->items[i].index;
        vec3 position = crowd_position(brain->sim.crowd, slot);
        if (!range_includes(furthest, vec2_distance(centre, plan(position))) || !may_match(search, slot))
            continue;

        double distance;
        TRY(walked_ranges_measure(brain, &question, position, &distance));
        search->is_put_off = isnan(distance);
        if (!range_includes(furthest, distance)) continue;

        // Unless code may yet turn this one down, nobody further off matters.
        candidates->items[kept++] = (sort_item){sort_key(distance), slot};
        if (!search->options->where.function) furthest = distance;
    }

    candidates->count = search->is_put_off ? 0 : kept;
    if (candidates->count > 1) sort_items(candidates->items, candidates->items + kept, kept);
    return SKULK_OK;
}

static bool passes_where(const filtered_search *search, uint32_t slot) {
    const skulk_code *where = &search->options->where;
    if (!where->function) return true;

    turn *turn = search->turn;
    skulk_value other = skulk_agent_value(agent_id(turn->brain, agent_in_slot(turn->brain, slot)));
    call call = {
        .view = {.kind = SKULK_CALL_TEST, .value = other}, .agent = turn->agent, .depth = turn->depth};
    calls_run(turn->brain, &call, where);
    return value_is_true(&call.result);
}

static uint32_t find_filtered(filtered_search *search, double *slack) {
    turn *turn = search->turn;
    brain *brain = turn->brain;
    const candidate_list *candidates = search->candidates;
    bool by_path = search->options->by_path;

    skulk_status status = list_candidates(search, slack) ? SKULK_OK : error_no_memory(brain->error);
    if (status == SKULK_OK && by_path && candidates->count > 0) status = rank_by_walk(search);
    if (status != SKULK_OK) lifecycle_fault(brain, turn->agent, brain->error->message);

    for (uint32_t i = 0; i < candidates->count && agent_is_running(turn->agent); i++) {
        uint32_t slot = candidates->items[i].index;
        bool matches = by_path ? agent_in_slot(brain, slot)->exists : may_match(search, slot);
        if (matches && passes_where(search, slot)) return slot;
    }
    return NONE;
}

truth evaluate_nearest(evaluation *evaluation, const condition_node *node, node_match *match) {
    turn *turn = evaluation->turn;
    brain *brain = turn->brain;
    const agent *agent = turn->agent;

    double range = evaluation_watch_amount(turn, node);
    if (!agent->has_body || isnan(range)) return TRUTH_NO;
    if (!evaluation_may_sense(evaluation)) return TRUTH_UNKNOWN;

    const condition_options *options = condition_node_options(node);
    const index_array *tags = &options->tags;
    nearest_query query = {.slot = agent->slot,
                           .tags = tags->count > 0 ? (tag_list){tags->items, tags->count}
                                                   : (tag_list){&node->name, 1},
                           .range = range,
                           .finds_final = options->is_final,
                           .skips_claimed = node->claims,
                           .needs_sight = node->kind == SKULK_WHEN_SEES,
                           .fov_cosine = agent->fov_cosine};
    for (uint32_t i = 0; i < query.tags.count; i++)
        turn->watched_tags |= tag_bit(brain, query.tags.items[i], options->is_final);

    // The agent stays awake while anybody is in range, so no filter has anything to watch.
    double slack = 0;
    filtered_search search = {.turn = turn,
                              .query = &query,
                              .options = options,
                              .candidates = &brain->candidates,
                              .is_urgent = evaluation->is_forced || agent->machine->think_interval > 0};
    bool has_filter = options->where.function || options->by_path || options->vacant != NONE;
    uint32_t slot =
        has_filter ? find_filtered(&search, &slack) : senses_nearest(&brain->sim.senses, &query, &slack);
    if (search.is_put_off) {
        turn_wake_at(turn, NEXT_STEP);
        return TRUTH_UNKNOWN;
    }

    if (slot != NONE) add_finding(evaluation, node, agent_in_slot(brain, slot), query.needs_sight, match);
    return evaluation_answer(evaluation, slot != NONE, slack);
}

truth evaluate_aware(evaluation *evaluation, const condition_node *node, node_match *match) {
    turn *turn = evaluation->turn;
    brain *brain = turn->brain;
    agent *agent = turn->agent;

    // A rule's sense was checked when it was compiled, but a wait's was not.
    const sense_list *senses = &agent_behaviour(brain, agent)->senses;
    if (!sense_list_find(senses, node->name)) {
        phrase problem = {0};
        phrase_add(&problem, ": ");
        sense_list_explain_missing(brain, senses, name_text(brain, node->name), &problem);
        evaluation_fault(turn, node, problem.text);
        return TRUTH_NO;
    }

    double level = evaluation_watch_amount(turn, node);
    agent->machine->watched_fields |= name_bit(brain, node->name);

    const sense_memory *memory = memories_strongest(brain, agent, node->name);
    if (!memory || !(memory->awareness >= level - AWARENESS_TOLERANCE)) return TRUTH_NO;

    add_finding(evaluation, node, memories_subject(brain, memory), memory_is_in_sight(memory), match);
    return TRUTH_YES;
}
