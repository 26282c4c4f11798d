// The verdict of each kind of condition, with its figures.
#include "brain/explain_conditions.h"

#include "brain/agents.h"
#include "brain/awareness.h"
#include "brain/edition.h"
#include "brain/evaluate.h"
#include "brain/internal.h"
#include "brain/values.h"

#include <inttypes.h>
#include <string.h>

// Above this, hundredths no longer fit in an integer.
#define LARGEST_FIGURE 1e15

static truth judged(bool holds) { return holds ? TRUTH_YES : TRUTH_NO; }

// Figures.

void explain_add_figure(phrase *words, double figure) {
    if (!(fabs(figure) < LARGEST_FIGURE)) {
        phrase_add_number(words, figure);
        return;
    }
    int64_t hundredths = (int64_t)round(fabs(figure) * 100);
    phrase_add(words, "%s%" PRId64 ".%02d", figure < 0 ? "-" : "", hundredths / 100, (int)(hundredths % 100));
}

// Adds such as "1.30 > 1.2". Where two decimals would hide the difference, it gives more.
static void add_comparison(phrase *why, double measured, const char *relation, double bound) {
    bool is_close = measured != bound && fabs(measured - bound) < 0.01;
    if (is_close)
        phrase_add_number(why, measured);
    else
        explain_add_figure(why, measured);
    phrase_add(why, " %s %s", relation, DECIMAL(bound));
}

static void add_value(phrase *why, skulk_value value) {
    enum { SHOWN_BYTES = 60 };
    switch (value.kind) {
    case SKULK_NIL: phrase_add(why, "nil"); break;
    case SKULK_BOOLEAN: phrase_add(why, "%s", value.as.boolean ? "true" : "false"); break;
    case SKULK_INTEGER: phrase_add(why, "%" PRId64, value.as.integer); break;
    case SKULK_NUMBER: phrase_add_number(why, value.as.number); break;
    case SKULK_STRING: phrase_add(why, "\"%.*s\"", SHOWN_BYTES, value.as.string.text); break;
    case SKULK_POINT: phrase_add(why, "a point"); break;
    case SKULK_AGENT: phrase_add(why, "#%" PRIu64, value.as.agent.serial); break;
    case SKULK_HANDLE: phrase_add(why, "%s %" PRIu64, value.as.handle.type, value.as.handle.id); break;
    default: phrase_add(why, "a table or another object"); break;
    }
}

// Fields.

static skulk_value read_field(const judged_use *use, uint32_t name) {
    const brain *brain = use->brain;
    return edition_read(brain, edition_of_agent(brain, use->agent), use->agent, name_text(brain, name));
}

static void add_field(const judged_use *use, uint32_t name, phrase *why) {
    const char *field = name_text(use->brain, name);
    phrase_add(why, "%s is ", field ? field : "the field");
    add_value(why, read_field(use, name));
}

static truth judge_threshold(const judged_use *use, const condition_node *node, double bound, phrase *why) {
    double number = skulk_value_number(read_field(use, node->name), NAN);
    if (isnan(number)) {
        add_field(use, node->name, why);
        return TRUTH_NO;
    }

    bool is_below = node->kind == SKULK_WHEN_BELOW;
    bool holds = is_below ? number < bound : number > bound;
    const char *relation = is_below ? (holds ? "<" : ">=") : (holds ? ">" : "<=");
    phrase_add(why, "%s %s %s", DECIMAL(number), relation, DECIMAL(bound));
    return judged(holds);
}

static truth judge_is(const judged_use *use, const condition_node *node, phrase *why) {
    skulk_value value = read_field(use, node->name);
    add_field(use, node->name, why);
    return judged(evaluate_value_is(use->brain, &value, &condition_node_options(node)->value));
}

// Time and tests.

static bool judge_time(const judged_use *use, double since, double seconds, phrase *why) {
    double now = use->brain->sim.time;
    bool is_over = since + seconds <= now + TIME_TOLERANCE;
    explain_add_figure(why, greater(0, now - since));
    phrase_add(why, " s of %s", DECIMAL(seconds));
    return is_over;
}

bool explain_held_time(const judged_use *use, const condition_node *node, phrase *why) {
    double since = use->timers[node->timer];
    if (isnan(since)) since = use->brain->sim.time;
    return judge_time(use, since, evaluate_amount(use->brain, use->agent, node), why);
}

static truth judge_test(const judged_use *use, const condition_node *node, phrase *why) {
    uint32_t bit = test_answers_bit(use->first_answer + node->timer);
    bool has_run = !isnan(use->timers[node->timer]);
    if (!has_run || !(use->answers.asked & bit)) {
        phrase_add(why, "%s", has_run ? "its last answer was not kept" : "not asked yet");
        return TRUTH_UNKNOWN;
    }

    bool has_passed = use->answers.passed & bit;
    phrase_add(why, "it last gave %s", has_passed ? "true" : "false");
    return judged(has_passed);
}

// Range and sight.

static bool judge_sight(const judged_use *use, double fov_cosine, body_axis other, phrase *why) {
    uint32_t slot = use->agent->slot;
    if (senses_can_see_axis(use->senses, slot, fov_cosine, other)) return true;

    if (!senses_is_clear_between(use->senses, senses_body_axis(use->senses, slot), other))
        phrase_add(why, "%s",
                   use->senses->host_sight.is_clear ? "the game's sight says no" : "a wall is between");
    else
        phrase_add(why, "outside the field of view");
    return false;
}

// Finds the target, or what the field in `of` holds. If that counts as gone, it says how.
static bool find_subject(const judged_use *use, const condition_node *node, body_axis *out, phrase *why) {
    const brain *brain = use->brain;
    uint32_t field = condition_node_options(node)->of;
    const char *name = field == NONE ? "target" : name_text(brain, field);
    skulk_value value = field != NONE               ? read_field(use, field)
                        : use->agent->target.serial ? skulk_agent_value(use->agent->target)
                                                    : skulk_nil();
    if (value.kind == SKULK_POINT) {
        *out = senses_axis_at(use->senses, use->agent->slot, swap_axes(brain->up, value.as.point));
        return true;
    }

    const agent *other = value.kind == SKULK_AGENT ? agents_find(brain, value.as.agent) : NULL;
    if (value.kind != SKULK_AGENT)
        phrase_add(why, "no %s", name);
    else if (!other || !other->exists)
        phrase_add(why, "the %s is gone", name);
    else if (other->is_final || !other->has_body)
        phrase_add(why, "the %s %s", name, other->is_final ? "is in a final state" : "has no body");
    if (!agent_is_in_play(other) || !other->has_body) return false;

    *out = senses_body_axis(use->senses, other->slot);
    return true;
}

static truth judge_range(const judged_use *use, const condition_node *node, double range, phrase *why) {
    bool wants_in_range = node->kind != SKULK_WHEN_BEYOND;
    body_axis other;
    if (!find_subject(use, node, &other, why)) return judged(!wants_in_range);

    double distance = range_between(senses_body_axis(use->senses, use->agent->slot), other);
    bool is_in_range = range_includes(range, distance);
    bool needs_sight = is_in_range && node->kind == SKULK_WHEN_REACHES;
    if (needs_sight && !judge_sight(use, FOV_COSINE_ALL_ROUND, other, why)) return TRUTH_NO;

    add_comparison(why, distance, is_in_range ? "<=" : ">", range);
    return judged(is_in_range == wants_in_range);
}

static truth judge_visibility(const judged_use *use, const condition_node *node, phrase *why) {
    body_axis other;
    bool is_seen =
        find_subject(use, node, &other, why) && judge_sight(use, use->agent->fov_cosine, other, why);
    if (is_seen) phrase_add(why, "in sight");
    return judged(is_seen == (node->kind == SKULK_WHEN_VISIBLE));
}

static truth judge_inside(const judged_use *use, const condition_node *node, phrase *why) {
    const char *area = senses_area_under(use->senses, use->agent->slot);
    if (area)
        phrase_add(why, "it is in \"%s\"", area);
    else
        phrase_add(why, "it is in no area");
    return judged(area && strcmp(area, name_text(use->brain, node->name)) == 0);
}

// Finding another agent.

static bool has_wanted_tag(const condition_node *node, const agent *other) {
    const index_array *tags = &condition_node_options(node)->tags;
    return tags->count == 0 ? other->tag == node->name : index_array_has(tags, other->tag);
}

// Whether one who is in range passes all the filters that need neither code nor a path.
static bool judge_candidate(const judged_use *use, const condition_node *node, const agent *other,
                            phrase *why) {
    uint32_t claimant = senses_claimant(use->senses, other->slot);
    if (node->claims && claimant != NONE && claimant != use->agent->slot) {
        phrase_add(why, "claimed by #%" PRIu64, agent_in_slot(use->brain, claimant)->serial);
        return false;
    }

    uint32_t vacant = condition_node_options(node)->vacant;
    if (vacant != NONE && !occupancy_has_room(use->brain, other, vacant)) {
        phrase_add(why, "its \"%s\" is full", name_text(use->brain, vacant));
        return false;
    }

    if (node->kind != SKULK_WHEN_SEES) return true;
    return judge_sight(use, use->agent->fov_cosine, senses_body_axis(use->senses, other->slot), why);
}

typedef struct nearest {
    const agent *agent; // NULL for nobody.
    double distance;
} nearest;

// The senses' trees would have to be brought up to date, so this looks at every agent.
static void find_nearest(const judged_use *use, const condition_node *node, double range, nearest *tagged,
                         nearest *matching) {
    body_axis own = senses_body_axis(use->senses, use->agent->slot);
    *tagged = *matching = (nearest){NULL, INFINITY};

    for (uint32_t slot = 0; slot < use->brain->sim.slots.count; slot++) {
        const agent *other = agent_in_slot(use->brain, slot);
        if (!other || other == use->agent || !has_wanted_tag(node, other)) continue;
        if (!other->exists || !other->has_body || other->is_final != condition_node_options(node)->is_final)
            continue;

        nearest found = {other, range_between(own, senses_body_axis(use->senses, slot))};
        if (found.distance < tagged->distance) *tagged = found;
        if (found.distance >= matching->distance || !range_includes(range, found.distance)) continue;

        phrase unused = {0};
        if (judge_candidate(use, node, other, &unused)) *matching = found;
    }
}

static truth judge_finder(const judged_use *use, const condition_node *node, double range, phrase *why) {
    const condition_options *options = condition_node_options(node);
    nearest tagged;
    nearest matching;
    find_nearest(use, node, range, &tagged, &matching);
    if (!tagged.agent) {
        phrase_add(why, "nobody %s has that tag", options->is_final ? "in a final state" : "in play");
        return TRUTH_NO;
    }

    nearest shown = matching.agent ? matching : tagged;
    bool is_in_range = range_includes(range, shown.distance);
    phrase_add(why, "#%" PRIu64 ": ", shown.agent->serial);
    if (matching.agent || !is_in_range)
        add_comparison(why, shown.distance, is_in_range ? "<=" : ">", range);
    else
        judge_candidate(use, node, shown.agent, why);
    if (!matching.agent) return TRUTH_NO;

    if (!options->by_path && !options->where.function) return TRUTH_YES;
    phrase_add(why, ", and %s decides", options->where.function ? "`where`" : "the way on foot");
    return TRUTH_UNKNOWN;
}

// Senses.

static nearest find_nearest_sensed(const judged_use *use, const sense *sense) {
    body_axis own = senses_body_axis(use->senses, use->agent->slot);
    nearest best = {NULL, INFINITY};

    for (uint32_t slot = 0; slot < use->brain->sim.slots.count; slot++) {
        const agent *other = agent_in_slot(use->brain, slot);
        if (!agent_is_in_play(other) || other == use->agent || !other->has_body) continue;
        if (!index_array_has(&sense->tags, other->tag)) continue;

        double distance = range_between(own, senses_body_axis(use->senses, slot));
        if (distance < best.distance) best = (nearest){other, distance};
    }
    return best;
}

// Adds why the sense does not see the nearest agent that it looks for.
static void explain_unseen(const judged_use *use, const sense *sense, phrase *why) {
    nearest other = find_nearest_sensed(use, sense);
    if (!other.agent) {
        phrase_add(why, "; nobody in play has the sense's tags");
        return;
    }

    // A sense that only hears has no range. One whose number is missing faults its agent.
    double range = awareness_number(use->brain, use->agent, sense, SENSE_SIGHT);
    double fov = awareness_number(use->brain, use->agent, sense, SENSE_FOV);
    if (!(range > 0) || isnan(fov)) return;

    phrase_add(why, "; #%" PRIu64 ": ", other.agent->serial);
    if (!range_includes(range, other.distance))
        add_comparison(why, other.distance, ">", range);
    else if (judge_sight(use, senses_fov_cosine(fov), senses_body_axis(use->senses, other.agent->slot), why))
        phrase_add(why, "in sight, but %s", sense->scale == NONE ? "not noticed yet" : "`scale` decides");
}

static truth judge_aware(const judged_use *use, const condition_node *node, double level, phrase *why) {
    const sense_memory *memory = memories_strongest(use->brain, use->agent, node->name);
    if (!memory) {
        const sense *sense = sense_list_find(&agent_behaviour(use->brain, use->agent)->senses, node->name);
        phrase_add(why, "aware of nobody");
        if (sense && use->agent->has_body) explain_unseen(use, sense, why);
        return TRUTH_NO;
    }

    bool holds = memory->awareness >= level - AWARENESS_TOLERANCE;
    phrase_add(why, "#%" PRIu64 ": ", memory->serial);
    add_comparison(why, memory->awareness, holds ? ">=" : "<", level);
    return judged(holds);
}

// The whole.

truth explain_condition(const judged_use *use, const condition_node *node, phrase *why) {
    ASSERT(node->size == 1);
    double amount = evaluate_amount(use->brain, use->agent, node);
    if (node->field != NONE && isnan(amount)) {
        add_field(use, node->field, why);
        return TRUTH_NO;
    }

    if (!use->agent->has_body && condition_needs_body(node)) {
        phrase_add(why, "it has no body");
        return judged(node->kind == SKULK_WHEN_BEYOND || node->kind == SKULK_WHEN_HIDDEN);
    }

    switch ((skulk_when)node->kind) {
    case SKULK_WHEN_AFTER: return judged(judge_time(use, use->since, amount, why));
    case SKULK_WHEN_NEAR:
    case SKULK_WHEN_SEES: return judge_finder(use, node, amount, why);
    case SKULK_WHEN_AWARE: return judge_aware(use, node, amount, why);
    case SKULK_WHEN_WITHIN:
    case SKULK_WHEN_BEYOND:
    case SKULK_WHEN_REACHES: return judge_range(use, node, amount, why);
    case SKULK_WHEN_HIDDEN:
    case SKULK_WHEN_VISIBLE: return judge_visibility(use, node, why);
    case SKULK_WHEN_INSIDE: return judge_inside(use, node, why);
    case SKULK_WHEN_BELOW:
    case SKULK_WHEN_ABOVE: return judge_threshold(use, node, amount, why);
    case SKULK_WHEN_IS: return judge_is(use, node, why);
    case SKULK_WHEN_TEST: return judge_test(use, node, why);

    // A message lasts only for the step that delivers it.
    case SKULK_WHEN_EVENT: phrase_add(why, "no such event has come"); break;
    case SKULK_WHEN_HEARS: phrase_add(why, "no such noise is heard"); break;

    // explain.c judges those that have parts, and no node has the last kind.
    case SKULK_WHEN_ANY:
    case SKULK_WHEN_ALL:
    case SKULK_WHEN_HELD:
    case SKULK_WHEN_NOT:
    case SKULK_WHEN_WITH_OPTIONS: break;
    }
    return TRUTH_NO;
}
