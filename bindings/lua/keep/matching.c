// Pairs functions by where they stand and by what they do.
#include "lua/keep/matching.h"

#include "lua/keep/digest.h"

// The most pairs of marks that are compared to find alike functions in one file.
enum { MOST_COMPARED = 1 << 25 };

// How deep inside a renamed function its own are still found by their labels.
enum { MOST_ROUNDS = 8 };

typedef enum side { OLD, PRESENT, SIDES } side;

typedef struct pairing {
    region *region;
    const outline *outlines[SIDES];
    uint32_t *partners[SIDES];
    uint64_t *paths[SIDES]; // The labels of a function and of all that it is written in.
    sort_item *keys[SIDES];
} pairing;

// What two functions can have in common.
enum {
    BY_PATH = 1 << 0,
    BY_PARENT = 1 << 1,
    BY_SHAPE = 1 << 2,
    BY_DETAIL = 1 << 3,
    BY_KINDS = 1 << 4, // The same things are done in the same order, with any arguments.
    BY_HALF = 1 << 5,  // At least half of the old one's marks are still there.
};

// Pairing

static void pair(const pairing *pairing, uint32_t old, uint32_t present) {
    pairing->partners[OLD][old] = present;
    pairing->partners[PRESENT][present] = old;
}

static uint64_t digest_kinds(const function_outline *function) {
    uint64_t digest = 0;
    for (uint32_t i = 0; i < function->mark_count; i++) digest = digest_mix(digest, function->marks[i].kind);
    return digest;
}

static bool has_kept_half(const pairing *pairing, uint32_t old_index, uint32_t present_index) {
    const function_outline *old = &pairing->outlines[OLD]->functions[old_index];
    const function_outline *present = &pairing->outlines[PRESENT]->functions[present_index];
    return !alignment_is_affordable(old, present) ||
           2 * (uint64_t)alignment_count_shared(old, present) >= old->mark_count;
}

// Sorts the functions that have no partner yet by these traits, and gives their count.
static uint32_t list_keys(const pairing *pairing, side side, unsigned traits) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < pairing->outlines[side]->count; i++) {
        const function_outline *function = &pairing->outlines[side]->functions[i];
        uint32_t parents_partner = pairing->partners[side][function->parent];
        if (pairing->partners[side][i] != MATCH_GONE) continue;
        if ((traits & BY_PARENT) && parents_partner == MATCH_GONE) continue;

        uint64_t key = traits & BY_PATH ? pairing->paths[side][i] : 0;
        if (traits & BY_PARENT)
            key = digest_mix(side == OLD ? function->parent : parents_partner, function->label);
        if (traits & BY_SHAPE) key = digest_mix(key, function->shape);
        if (traits & BY_DETAIL) key = digest_mix(key, function->detail);
        if (traits & BY_KINDS) key = digest_mix(key, digest_kinds(function));
        pairing->keys[side][count++] = (sort_item){key, i};
    }
    region_sort(pairing->region, pairing->keys[side], count);
    return count;
}

static uint32_t count_equal(const sort_item *items, uint32_t first, uint32_t end, uint64_t key) {
    uint32_t count = 0;
    while (first + count < end && items[first + count].key == key) count++;
    return count;
}

// Pairs the functions that these traits single out, and gives whether there were any. Several that stand
// together and do the same are paired in order, if there are still as many.
static bool pair_by(const pairing *pairing, unsigned traits) {
    const sort_item *old = pairing->keys[OLD];
    const sort_item *present = pairing->keys[PRESENT];
    uint32_t old_end = list_keys(pairing, OLD, traits);
    uint32_t present_end = list_keys(pairing, PRESENT, traits);
    bool pairs_in_order = (traits & (BY_PATH | BY_PARENT)) && (traits & (BY_SHAPE | BY_DETAIL | BY_KINDS));
    bool has_paired = false;

    for (uint32_t i = 0, j = 0; i < old_end && j < present_end;) {
        uint64_t key = old[i].key < present[j].key ? old[i].key : present[j].key;
        uint32_t old_count = count_equal(old, i, old_end, key);
        uint32_t present_count = count_equal(present, j, present_end, key);

        bool are_partners = old_count == present_count && (old_count == 1 || pairs_in_order);
        if (are_partners && (traits & BY_HALF))
            are_partners = has_kept_half(pairing, old[i].index, present[j].index);

        if (are_partners) {
            for (uint32_t k = 0; k < old_count; k++) pair(pairing, old[i + k].index, present[j + k].index);
            has_paired = true;
        }
        i += old_count;
        j += present_count;
    }
    return has_paired;
}

// How many of the old function's marks the present one has too; 0 unless that is most of them. A function
// that stands elsewhere must not have much else either.
static uint32_t likeness(const pairing *pairing, uint32_t old_index, uint32_t present_index) {
    const function_outline *old = &pairing->outlines[OLD]->functions[old_index];
    const function_outline *present = &pairing->outlines[PRESENT]->functions[present_index];
    uint32_t shared = alignment_count_shared(old, present);

    bool has_moved = pairing->paths[OLD][old_index] != pairing->paths[PRESENT][present_index];
    if (has_moved && 2 * (uint64_t)shared <= present->mark_count) return 0;
    return 2 * (uint64_t)shared > old->mark_count ? shared : 0;
}

// A function's best partner so far. It is MATCH_UNSURE after a tie.
typedef struct candidate {
    uint32_t index, likeness;
} candidate;

static void offer(candidate *best, uint32_t index, uint32_t likeness) {
    if (likeness >= best->likeness)
        *best = (candidate){likeness > best->likeness ? index : MATCH_UNSURE, likeness};
}

// Pairs the functions that are each most like the other.
static void pair_alike(const pairing *pairing) {
    uint32_t counts[SIDES];
    uint64_t sizes[SIDES] = {0};
    candidate *best[SIDES];
    for (side side = OLD; side < SIDES; side++) {
        counts[side] = list_keys(pairing, side, 0);
        best[side] = region_take(pairing->region, counts[side], sizeof(candidate));
        for (uint32_t i = 0; i < counts[side]; i++)
            sizes[side] += 1 + pairing->outlines[side]->functions[pairing->keys[side][i].index].mark_count;
    }
    if (sizes[OLD] * sizes[PRESENT] > MOST_COMPARED) return;

    for (uint32_t i = 0; i < counts[OLD]; i++) {
        for (uint32_t j = 0; j < counts[PRESENT]; j++) {
            uint32_t score = likeness(pairing, pairing->keys[OLD][i].index, pairing->keys[PRESENT][j].index);
            offer(&best[OLD][i], j, score);
            offer(&best[PRESENT][j], i, score);
        }
    }

    for (uint32_t i = 0; i < counts[OLD]; i++) {
        uint32_t j = best[OLD][i].index;
        if (best[OLD][i].likeness > 0 && j != MATCH_UNSURE && best[PRESENT][j].index == i)
            pair(pairing, pairing->keys[OLD][i].index, pairing->keys[PRESENT][j].index);
    }
}

static void pair_children(const pairing *pairing) {
    for (int round = 0; round < MOST_ROUNDS; round++) {
        bool has_paired = pair_by(pairing, BY_PARENT | BY_DETAIL);
        has_paired |= pair_by(pairing, BY_PARENT | BY_SHAPE);
        has_paired |= pair_by(pairing, BY_PARENT);
        if (!has_paired) return;
    }
}

// Rivals

// Whether the function stands where it stood and does what it did, give or take its numbers.
static bool is_settled(const pairing *pairing, side own, uint32_t index) {
    side other = own == OLD ? PRESENT : OLD;
    uint32_t partner = pairing->partners[own][index];
    return partner != MATCH_GONE && pairing->paths[own][index] == pairing->paths[other][partner] &&
           pairing->outlines[own]->functions[index].shape ==
               pairing->outlines[other]->functions[partner].shape;
}

// Lists in `keys` the functions that are not settled, and gives their count. Adds their marks to `size`.
static uint32_t list_unsettled(const pairing *pairing, side side, uint64_t *size) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < pairing->outlines[side]->count; i++) {
        if (is_settled(pairing, side, i)) continue;
        pairing->keys[side][count++].index = i;
        *size += 1 + pairing->outlines[side]->functions[i].mark_count;
    }
    return count;
}

// A rival has more of the old function than its successor has; or as much, and is new.
static bool has_rival(const pairing *pairing, uint32_t old_index, uint32_t unsettled_count) {
    const function_outline *old = &pairing->outlines[OLD]->functions[old_index];
    uint32_t successor = pairing->partners[OLD][old_index];
    uint32_t kept = alignment_count_shared(old, &pairing->outlines[PRESENT]->functions[successor]);
    if (kept == old->mark_count) return false;

    for (uint32_t i = 0; i < unsettled_count; i++) {
        uint32_t other = pairing->keys[PRESENT][i].index;
        uint32_t shared = other == successor ? 0 : likeness(pairing, old_index, other);
        bool is_new = pairing->partners[PRESENT][other] == MATCH_GONE;
        if (shared > kept || (shared > 0 && shared == kept && is_new)) return true;
    }
    return false;
}

// An edit and a copy look just like a renaming and a newcomer that takes the old name. So a function's
// successor is in doubt if it has a rival, or if there are too many functions to rule that out.
static void find_doubts(const pairing *pairing, bool *is_in_doubt) {
    uint64_t sizes[SIDES] = {0};
    uint32_t old_count = list_unsettled(pairing, OLD, &sizes[OLD]);
    uint32_t present_count = list_unsettled(pairing, PRESENT, &sizes[PRESENT]);
    bool is_affordable = sizes[OLD] * sizes[PRESENT] <= MOST_COMPARED;

    for (uint32_t i = 0; i < old_count; i++) {
        uint32_t old = pairing->keys[OLD][i].index;
        if (pairing->partners[OLD][old] == MATCH_GONE) continue;
        is_in_doubt[old] = !is_affordable || has_rival(pairing, old, present_count);
    }
}

// The whole

static void pair_functions(region *region, matching *matching) {
    pairing pairing = {.region = region, .outlines = {matching->old, matching->present}};
    for (side side = OLD; side < SIDES; side++) {
        const outline *outline = pairing.outlines[side];
        pairing.partners[side] =
            side == OLD ? matching->successors : region_take(region, outline->count, sizeof(uint32_t));
        pairing.paths[side] = region_take(region, outline->count, sizeof(uint64_t));
        pairing.keys[side] = region_take(region, outline->count, sizeof(sort_item));

        for (uint32_t i = 0; i < outline->count; i++) {
            const function_outline *function = &outline->functions[i];
            pairing.partners[side][i] = MATCH_GONE;
            pairing.paths[side][i] = digest_mix(pairing.paths[side][function->parent], function->label);
        }
    }
    pair(&pairing, 0, 0);

    // First come those that stand where they stood, then those that have been moved or renamed, and last
    // those that have been edited too. One that has made way for a stranger is looked for elsewhere first.
    pair_by(&pairing, BY_PATH | BY_DETAIL);
    pair_by(&pairing, BY_PATH | BY_SHAPE);
    pair_by(&pairing, BY_PATH | BY_HALF);
    pair_by(&pairing, BY_DETAIL);
    pair_by(&pairing, BY_PATH);
    pair_by(&pairing, BY_SHAPE);
    pair_children(&pairing);
    pair_alike(&pairing);
    pair_children(&pairing);
    if (pair_by(&pairing, BY_PARENT | BY_KINDS)) pair_children(&pairing);

    find_doubts(&pairing, matching->is_in_doubt);
}

// Notes the labels that functions have now in place of others, which no function has any more.
static void find_new_names(region *region, matching *matching) {
    map old_labels = {0};
    map present_labels = {0};
    for (uint32_t i = 1; i < matching->old->count; i++)
        region_put(region, &old_labels, digest_key(matching->old->functions[i].label));
    for (uint32_t i = 1; i < matching->present->count; i++)
        region_put(region, &present_labels, digest_key(matching->present->functions[i].label));

    for (uint32_t i = 1; i < matching->old->count; i++) {
        const function_outline *successor = matching_function(matching, i);
        if (!successor || map_find(&present_labels, digest_key(matching->old->functions[i].label))) continue;
        if (!map_find(&old_labels, digest_key(successor->label)))
            region_put(region, &matching->new_names, digest_key(successor->label));
    }
}

static bool is_unchanged(const outline *old, const outline *present) {
    if (old->count != present->count) return false;
    for (uint32_t i = 0; i < old->count; i++) {
        const function_outline *a = &old->functions[i];
        const function_outline *b = &present->functions[i];
        if (a->parent != b->parent || a->label != b->label || a->detail != b->detail) return false;
    }
    return true;
}

matching *matching_create(region *region, const outline *old, const outline *present) {
    matching *made = region_take(region, 1, sizeof *made);
    *made = (matching){.old = old,
                       .present = present,
                       .successors = region_take(region, old->count, sizeof *made->successors),
                       .is_in_doubt = region_take(region, old->count, sizeof *made->is_in_doubt),
                       .mark_matches = region_take(region, old->count, sizeof *made->mark_matches)};

    if (present && !is_unchanged(old, present)) {
        pair_functions(region, made);
        find_new_names(region, made);
    } else {
        for (uint32_t i = 0; i < old->count; i++) made->successors[i] = present ? i : MATCH_GONE;
    }
    return made;
}

function_outline *matching_function(const matching *matching, uint32_t old_function) {
    ASSERT(old_function < matching->old->count);
    uint32_t index = matching->successors[old_function];
    return index == MATCH_GONE ? NULL : &matching->present->functions[index];
}

uint32_t matching_call(region *region, matching *matching, uint32_t old_function, uint32_t old_mark) {
    const function_outline *old = &matching->old->functions[old_function];
    const function_outline *present = matching_function(matching, old_function);
    ASSERT(present && old_mark < old->mark_count);

    uint32_t **matches = &matching->mark_matches[old_function];
    if (!*matches) {
        *matches = alignment_match_marks(region, old, present, &matching->new_names);
        if (matching->is_in_doubt[old_function]) alignment_keep_common_start(old, present, *matches);
    }

    uint32_t match = (*matches)[old_mark];
    return match < MATCH_UNSURE && !present->places[match].is_call ? MATCH_GONE : match;
}
