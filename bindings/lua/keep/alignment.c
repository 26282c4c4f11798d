// Aligns two versions of a function by the heaviest common subsequence of their marks. That is found from
// both ends, so that every way of reaching the best weight can be seen.
#include "lua/keep/alignment.h"

#include "lua/keep/digest.h"

// The most pairs of marks that are compared.
enum { MOST_ALIGNED = 1 << 22 };

// How many of a function's marks are like a given one, in each degree.
typedef struct mark_counts {
    uint32_t of_kind, of_shape, of_detail;
} mark_counts;

// What the edit has done to the marks that are like one of either version.
typedef struct mark_change {
    bool is_surplus;  // The other version has fewer of its shape, so it may have been edited.
    bool is_renamed;  // The other version has none of its kind, and it may be a call under another name.
    bool is_singular; // Each version has just one that is the same in every detail.
    bool is_matched;  // The other version has as many that are the same in every detail.
} mark_change;

typedef struct aligner {
    region *region;
    const function_outline *old, *present;
    mark_change *old_changes, *present_changes; // By mark.
} aligner;

// Comparing marks

static bool have_same_shape(const mark *a, const mark *b) {
    return a->kind == b->kind && a->shape == b->shape;
}

static bool have_same_detail(const mark *a, const mark *b) {
    return have_same_shape(a, b) && a->detail == b->detail;
}

static mark_counts count_marks(const function_outline *function, const mark *wanted) {
    mark_counts counts = {0};
    for (uint32_t i = 0; i < function->mark_count; i++) {
        counts.of_kind += function->marks[i].kind == wanted->kind;
        counts.of_shape += have_same_shape(&function->marks[i], wanted);
        counts.of_detail += have_same_detail(&function->marks[i], wanted);
    }
    return counts;
}

bool alignment_is_affordable(const function_outline *old, const function_outline *present) {
    uint64_t longer = old->mark_count > present->mark_count ? old->mark_count : present->mark_count;
    return longer * longer <= MOST_ALIGNED;
}

uint32_t alignment_count_shared(const function_outline *old, const function_outline *present) {
    uint32_t shared = 0;
    for (uint32_t i = 0; i < old->mark_count; i++)
        shared += count_marks(present, &old->marks[i]).of_shape > 0;
    return shared;
}

static mark_change *find_changes(region *region, const function_outline *own, const function_outline *other) {
    mark_change *changes = region_take(region, own->mark_count, sizeof *changes);
    for (uint32_t i = 0; i < own->mark_count; i++) {
        mark_counts here = count_marks(own, &own->marks[i]);
        mark_counts there = count_marks(other, &own->marks[i]);
        changes[i] = (mark_change){.is_surplus = here.of_shape > there.of_shape,
                                   .is_renamed = there.of_kind == 0,
                                   .is_singular = here.of_detail == 1 && there.of_detail == 1,
                                   .is_matched = here.of_detail == there.of_detail};
    }
    return changes;
}

// One mark that is just as it was outweighs a few that are only alike. A call with other arguments is the old
// one edited, unless either has only come from elsewhere.
static uint32_t weight_of(const aligner *aligner, size_t old_index, size_t present_index) {
    enum { EDITED = 2, RENAMED = 4, SAME_SHAPE = 5, SAME_DETAIL = 16 };
    const mark *before = &aligner->old->marks[old_index];
    const mark *after = &aligner->present->marks[present_index];
    if (have_same_shape(before, after)) return before->detail == after->detail ? SAME_DETAIL : SAME_SHAPE;

    mark_change old_change = aligner->old_changes[old_index];
    mark_change present_change = aligner->present_changes[present_index];
    if (before->kind == after->kind) return old_change.is_surplus && present_change.is_surplus ? EDITED : 0;

    bool is_renamed = old_change.is_renamed && present_change.is_renamed;
    return is_renamed ? RENAMED : 0;
}

// Aligning

static uint32_t best_of(uint32_t skipping_old, uint32_t skipping_present, uint32_t matched) {
    uint32_t best = skipping_old > skipping_present ? skipping_old : skipping_present;
    return best > matched ? best : matched;
}

// Gives, for each old mark and each present one, the best weight of all from those two on.
static const uint32_t *weigh_ends(const aligner *aligner) {
    const function_outline *old = aligner->old;
    const function_outline *present = aligner->present;
    size_t width = (size_t)present->mark_count + 1;
    uint32_t *ends = region_take(aligner->region, (old->mark_count + 1) * width, sizeof *ends);
    for (size_t i = old->mark_count; i-- > 0;) {
        uint32_t *row = ends + i * width;
        for (size_t j = present->mark_count; j-- > 0;)
            row[j] = best_of(row[width + j], row[j + 1], row[width + j + 1] + weight_of(aligner, i, j));
    }
    return ends;
}

static void align(const aligner *aligner, uint32_t *matches) {
    const function_outline *old = aligner->old;
    const function_outline *present = aligner->present;
    size_t width = (size_t)present->mark_count + 1;
    const uint32_t *ends = weigh_ends(aligner);
    uint32_t *starts = region_take(aligner->region, width, sizeof *starts);

    for (size_t i = 0; i < old->mark_count; i++) {
        // `starts` has the best weight of all before this mark and before each present one.
        const uint32_t *later = ends + (i + 1) * width;
        uint32_t match = MATCH_GONE;
        bool can_be_skipped = starts[width - 1] == ends[0];
        uint32_t diagonal = starts[0];

        for (size_t j = 0; j < present->mark_count; j++) {
            uint32_t weight = weight_of(aligner, i, j);
            can_be_skipped = can_be_skipped || diagonal + later[j] == ends[0];
            if (weight > 0 && diagonal + weight + later[j + 1] == ends[0])
                match = match == MATCH_GONE ? (uint32_t)j : MATCH_UNSURE;

            uint32_t above = starts[j + 1];
            starts[j + 1] = best_of(above, starts[j], diagonal + weight);
            diagonal = above;
        }

        matches[i] = match != MATCH_GONE && can_be_skipped ? MATCH_UNSURE : match;
    }
}

// Moved lines

// Whether all the marks of this one's shape are still there with their numbers, so that none can have been
// tuned into another.
static bool is_shape_intact(const aligner *aligner, const mark *wanted) {
    for (uint32_t i = 0; i < aligner->old->mark_count; i++)
        if (have_same_shape(&aligner->old->marks[i], wanted) && !aligner->old_changes[i].is_matched)
            return false;
    return true;
}

// A mark that is like no other is itself, wherever it has been put.
static void follow_moved_marks(const aligner *aligner, uint32_t *matches) {
    for (uint32_t i = 0; i < aligner->old->mark_count; i++) {
        const mark *moved = &aligner->old->marks[i];
        if (!aligner->old_changes[i].is_singular || !is_shape_intact(aligner, moved)) continue;
        if (matches[i] < MATCH_UNSURE) continue;

        for (uint32_t j = 0; j < aligner->present->mark_count; j++)
            if (have_same_detail(moved, &aligner->present->marks[j])) matches[i] = j;
    }
}

// The whole

// If no mark has gained or lost a number, the same ones have only been put in another order.
static bool has_other_numbers(const aligner *aligner) {
    for (uint32_t i = 0; i < aligner->old->mark_count; i++)
        if (!aligner->old_changes[i].is_matched) return true;
    return false;
}

static uint32_t *match_in_place(uint32_t *matches, uint32_t count, bool is_sure) {
    for (uint32_t i = 0; i < count; i++) matches[i] = is_sure ? i : MATCH_UNSURE;
    return matches;
}

uint32_t *alignment_match_marks(region *region, const function_outline *old, const function_outline *present,
                                const map *new_names) {
    uint32_t *matches = region_take(region, old->mark_count, sizeof *matches);
    bool is_same = old->detail == present->detail && old->mark_count == present->mark_count;
    bool has_same_shape = old->shape == present->shape && old->mark_count == present->mark_count;
    if (is_same || !alignment_is_affordable(old, present))
        return match_in_place(matches, old->mark_count, has_same_shape);

    // Where only numbers have been tuned, one may now be what its neighbour was, and that means nothing.
    aligner aligner = {region, old, present, find_changes(region, old, present),
                       find_changes(region, present, old)};
    if (has_same_shape && has_other_numbers(&aligner)) return match_in_place(matches, old->mark_count, true);

    for (uint32_t j = 0; j < present->mark_count; j++) {
        const mark_place *place = &present->places[j];
        if (!place->is_call || !map_find(new_names, digest_key(place->callee_label)))
            aligner.present_changes[j].is_renamed = false;
    }

    align(&aligner, matches);
    follow_moved_marks(&aligner, matches);
    return matches;
}

void alignment_keep_common_start(const function_outline *old, const function_outline *present,
                                 uint32_t *matches) {
    uint32_t common = 0;
    while (common < old->mark_count && common < present->mark_count &&
           have_same_shape(&old->marks[common], &present->marks[common]))
        common++;

    for (uint32_t i = 0; i < old->mark_count; i++) {
        bool is_in_place = i < common && matches[i] == i;
        if (!is_in_place && matches[i] != MATCH_GONE) matches[i] = MATCH_UNSURE;
    }
}
