// Pairs functions by where they stand and by what they do, and aligns the marks of each pair.
#include "lua/keep/matching.h"

#include "lua/keep/digest.h"

// The most pairs of marks that are compared: to align one function, and to find alike ones in one file.
enum { MOST_ALIGNED = 1 << 22, MOST_COMPARED = 1 << 25 };

// How deep inside a renamed function its own are still found by their labels.
enum { MOST_ROUNDS = 8 };

// Pairing functions

typedef enum side { OLD, PRESENT, SIDES } side;

typedef struct pairing {
    region *region;
    const outline *outlines[SIDES];
    uint32_t *partners[SIDES];
    uint64_t *paths[SIDES]; // The labels of a function and of all that it is written in.
    sort_item *keys[SIDES];
} pairing;

// What two functions can have in common.
enum { BY_PATH = 1 << 0, BY_PARENT = 1 << 1, BY_SHAPE = 1 << 2, BY_DETAIL = 1 << 3 };

static void pair(const pairing *pairing, uint32_t old, uint32_t present) {
    pairing->partners[OLD][old] = present;
    pairing->partners[PRESENT][present] = old;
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
    bool pairs_in_order = (traits & (BY_PATH | BY_PARENT)) && (traits & (BY_SHAPE | BY_DETAIL));
    bool has_paired = false;

    for (uint32_t i = 0, j = 0; i < old_end && j < present_end;) {
        uint64_t key = old[i].key < present[j].key ? old[i].key : present[j].key;
        uint32_t old_count = count_equal(old, i, old_end, key);
        uint32_t present_count = count_equal(present, j, present_end, key);

        if (old_count == present_count && (old_count == 1 || pairs_in_order)) {
            for (uint32_t k = 0; k < old_count; k++) pair(pairing, old[i + k].index, present[j + k].index);
            has_paired = true;
        }
        i += old_count;
        j += present_count;
    }
    return has_paired;
}

static bool have_same_shape(const mark *a, const mark *b) {
    return a->kind == b->kind && a->shape == b->shape;
}

static uint32_t count_shape(const function_outline *function, const mark *wanted) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < function->mark_count; i++) count += have_same_shape(&function->marks[i], wanted);
    return count;
}

// How many of the old function's marks the present one has too; 0 unless that is most of them. A function
// that stands elsewhere must not have much else either.
static uint32_t likeness(const pairing *pairing, uint32_t old_index, uint32_t present_index) {
    const function_outline *old = &pairing->outlines[OLD]->functions[old_index];
    const function_outline *present = &pairing->outlines[PRESENT]->functions[present_index];
    uint32_t shared = 0;
    for (uint32_t i = 0; i < old->mark_count; i++) shared += count_shape(present, &old->marks[i]) > 0;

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
    // those that have been edited too.
    pair_by(&pairing, BY_PATH | BY_DETAIL);
    pair_by(&pairing, BY_PATH | BY_SHAPE);
    pair_by(&pairing, BY_PATH);
    pair_by(&pairing, BY_DETAIL);
    pair_by(&pairing, BY_SHAPE);
    pair_children(&pairing);
    pair_alike(&pairing);
    pair_children(&pairing);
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
    *made = (matching){old, present, region_take(region, old->count, sizeof *made->successors),
                       region_take(region, old->count, sizeof *made->mark_matches)};

    if (present && !is_unchanged(old, present))
        pair_functions(region, made);
    else
        for (uint32_t i = 0; i < old->count; i++) made->successors[i] = present ? i : MATCH_GONE;
    return made;
}

function_outline *matching_function(const matching *matching, uint32_t old_function) {
    ASSERT(old_function < matching->old->count);
    uint32_t index = matching->successors[old_function];
    return index == MATCH_GONE ? NULL : &matching->present->functions[index];
}

// Aligning marks. This is the heaviest common subsequence, found from both ends, so that every way of
// reaching the best weight can be seen.

// One mark that is just as it was outweighs a few that are only alike.
static uint32_t weight_of(const mark *a, const mark *b) {
    enum { SAME_KIND = 2, SAME_SHAPE = 5, SAME_DETAIL = 16 };
    if (a->kind != b->kind) return 0;
    if (a->shape != b->shape) return SAME_KIND;
    return a->detail == b->detail ? SAME_DETAIL : SAME_SHAPE;
}

static uint32_t best_of(uint32_t skipping_old, uint32_t skipping_present, uint32_t matched) {
    uint32_t best = skipping_old > skipping_present ? skipping_old : skipping_present;
    return best > matched ? best : matched;
}

// Gives, for each old mark and each present one, the best weight of all from those two on.
static const uint32_t *weigh_ends(region *region, const function_outline *old,
                                  const function_outline *present) {
    size_t width = (size_t)present->mark_count + 1;
    uint32_t *ends = region_take(region, (old->mark_count + 1) * width, sizeof *ends);
    for (size_t i = old->mark_count; i-- > 0;) {
        uint32_t *row = ends + i * width;
        for (size_t j = present->mark_count; j-- > 0;)
            row[j] = best_of(row[width + j], row[j + 1],
                             row[width + j + 1] + weight_of(&old->marks[i], &present->marks[j]));
    }
    return ends;
}

// A call with other arguments is the old one edited, unless either has only come from elsewhere.
static bool is_edit_of(const function_outline *old, const mark *before, const function_outline *present,
                       const mark *after) {
    if (have_same_shape(before, after)) return true;
    return count_shape(present, before) < count_shape(old, before) &&
           count_shape(old, after) < count_shape(present, after);
}

static void align(region *region, const function_outline *old, const function_outline *present,
                  uint32_t *matches) {
    size_t width = (size_t)present->mark_count + 1;
    const uint32_t *ends = weigh_ends(region, old, present);
    uint32_t *starts = region_take(region, width, sizeof *starts);

    for (size_t i = 0; i < old->mark_count; i++) {
        // `starts` has the best weight of all before this mark and before each present one.
        const uint32_t *later = ends + (i + 1) * width;
        uint32_t match = MATCH_GONE;
        bool can_be_skipped = starts[width - 1] == ends[0];
        uint32_t diagonal = starts[0];

        for (size_t j = 0; j < present->mark_count; j++) {
            uint32_t weight = weight_of(&old->marks[i], &present->marks[j]);
            can_be_skipped = can_be_skipped || diagonal + later[j] == ends[0];
            if (weight > 0 && diagonal + weight + later[j + 1] == ends[0])
                match = match == MATCH_GONE ? (uint32_t)j : MATCH_UNSURE;

            uint32_t above = starts[j + 1];
            starts[j + 1] = best_of(above, starts[j], diagonal + weight);
            diagonal = above;
        }

        if (match != MATCH_GONE && can_be_skipped) match = MATCH_UNSURE;
        if (match < MATCH_UNSURE && !is_edit_of(old, &old->marks[i], present, &present->marks[match]))
            match = MATCH_GONE;
        matches[i] = match;
    }
}

static uint32_t *match_marks(region *region, const function_outline *old, const function_outline *present) {
    uint32_t *matches = region_take(region, old->mark_count, sizeof *matches);
    bool is_same = old->detail == present->detail && old->mark_count == present->mark_count;
    bool has_same_shape = old->shape == present->shape && old->mark_count == present->mark_count;
    uint64_t longer = old->mark_count > present->mark_count ? old->mark_count : present->mark_count;

    if (!is_same && longer * longer <= MOST_ALIGNED)
        align(region, old, present, matches);
    else
        for (uint32_t i = 0; i < old->mark_count; i++) matches[i] = has_same_shape ? i : MATCH_UNSURE;
    return matches;
}

uint32_t matching_call(region *region, matching *matching, uint32_t old_function, uint32_t old_mark) {
    const function_outline *old = &matching->old->functions[old_function];
    const function_outline *present = matching_function(matching, old_function);
    ASSERT(present && old_mark < old->mark_count);

    uint32_t **matches = &matching->mark_matches[old_function];
    if (!*matches) *matches = match_marks(region, old, present);

    uint32_t match = (*matches)[old_mark];
    return match < MATCH_UNSURE && !present->places[match].is_call ? MATCH_GONE : match;
}
