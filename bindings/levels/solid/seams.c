// Nothing here depends on where the voxels lie, or on the tile's size. So chunks meet at any offset.
#include "levels/solid/seams.h"

#include "base/maths.h"

#include <stdlib.h>

// A step's ramp reaches this share of a cell to each side of it.
#define RAMP_SHARE 0.0625

// A bend is looked at from this share of a cell to each side. It is a step if the heights there differ by
// more than the steepest slope would explain.
#define PROBE_SHARE (3 * SAME_POINT_SHARE)
#define LEAST_STEP_SHARE (20 * PROBE_SHARE)

// The line in which a side cuts a triangle, with `along` for x and the height for y.
typedef struct section {
    vec2 start, end;
} section;

typedef ARRAY(section) section_array;

static double along_of(const seam *seam, skulk_vec point) { return seam->runs_along_x ? point.x : point.z; }
static double across_of(const seam *seam, skulk_vec point) { return seam->runs_along_x ? point.z : point.x; }

static skulk_vec seam_point(const seam *seam, double along, double height) {
    return seam->runs_along_x ? (skulk_vec){along, height, seam->position}
                              : (skulk_vec){seam->position, height, along};
}

// Finding the bends.

static void extend_section(section *section, const seam *seam, skulk_vec point) {
    vec2 end = {along_of(seam, point), point.y};
    if (end.x < section->start.x) section->start = end;
    if (end.x > section->end.x) section->end = end;
}

// The section is empty if it does not start before it ends.
static section cut_triangle(const seam *seam, const skulk_vec corners[3], double slack) {
    section section = {{INFINITY, 0}, {-INFINITY, 0}};
    for (int k = 0; k < 3; k++) {
        skulk_vec from = corners[k];
        skulk_vec to = corners[(k + 1) % 3];
        double before = across_of(seam, from) - seam->position;
        double after = across_of(seam, to) - seam->position;

        if (fabs(before) <= slack)
            extend_section(&section, seam, from);
        else if (fabs(after) > slack && (before < 0) != (after < 0))
            extend_section(&section, seam, point_between(from, to, before / (before - after)));
    }
    return section;
}

static double section_height(section section, double along) {
    double share = (along - section.start.x) / (section.end.x - section.start.x);
    return section.start.y + (section.end.y - section.start.y) * share;
}

static bool add_bend(const skulk_allocator *memory, seam *seam, ground *ground, vec2 at) {
    if (ground->work < 0) return true;

    double probe = PROBE_SHARE * ground->cell;
    double before = ground_height(ground, seam_point(seam, at.x - probe, at.y));
    double after = ground_height(ground, seam_point(seam, at.x + probe, at.y));
    seam_bend bend = {at.x, at.y, fabs(before - after) > LEAST_STEP_SHARE * ground->cell};
    return array_push(memory, &seam->bends, bend);
}

// `second` starts no earlier than `first`.
static bool add_crossing(const skulk_allocator *memory, seam *seam, ground *ground, section first,
                         section second) {
    double start = second.start.x;
    double end = lesser(first.end.x, second.end.x);
    double gap_at_start = section_height(first, start) - second.start.y;
    double gap_at_end = section_height(first, end) - section_height(second, end);

    double slack = SAME_POINT_SHARE * ground->cell;
    bool do_cross = lesser(gap_at_start, gap_at_end) < -slack && greater(gap_at_start, gap_at_end) > slack;
    if (!do_cross) return true;

    double along = start + (end - start) * gap_at_start / (gap_at_start - gap_at_end);
    return add_bend(memory, seam, ground, (vec2){along, section_height(first, along)});
}

// Every member counts, so that the order is the same with any qsort.
static int compare_pairs(vec2 a, vec2 b) {
    return a.x != b.x ? (a.x > b.x) - (a.x < b.x) : (a.y > b.y) - (a.y < b.y);
}

static int compare_sections(const void *a, const void *b) {
    const section *first = a;
    const section *second = b;
    int order = compare_pairs(first->start, second->start);
    return order != 0 ? order : compare_pairs(first->end, second->end);
}

static int compare_bends(const void *a, const void *b) {
    const seam_bend *first = a;
    const seam_bend *second = b;
    return compare_pairs((vec2){first->along, first->height}, (vec2){second->along, second->height});
}

static bool find_bends(const skulk_allocator *memory, ground *ground, plan_box line, seam *seam,
                       section_array *sections) {
    double slack = SAME_POINT_SHARE * ground->cell;
    surface_search search =
        surface_search_begin(ground->scene, plan_box_grown(line, ground->cell), &ground->work);
    while (surface_search_next(&search)) {
        section section = cut_triangle(seam, search.corners, slack);
        bool is_surface =
            section.start.x < section.end.x && surface_index_is_top(ground->scene, search.corners);
        if (is_surface && !array_push(memory, sections, section)) return false;
    }
    if (sections->count == 0) return true;
    qsort(sections->items, sections->count, sizeof *sections->items, compare_sections);

    const section *end = sections->items + sections->count;
    for (const section *one = sections->items; one < end; one++) {
        if (!add_bend(memory, seam, ground, one->start) || !add_bend(memory, seam, ground, one->end))
            return false;
        for (const section *other = one + 1; other < end && other->start.x < one->end.x && ground->work-- > 0;
             other++)
            if (!add_crossing(memory, seam, ground, *one, *other)) return false;
    }

    if (seam->bends.count > 0)
        qsort(seam->bends.items, seam->bends.count, sizeof *seam->bends.items, compare_bends);
    return true;
}

bool seams_find(const skulk_allocator *memory, ground *ground, plan_box box, seams *out) {
    const plan_box lines[] = {
        {box.low_x, box.low_z, box.high_x, box.low_z},
        {box.low_x, box.high_z, box.high_x, box.high_z},
        {box.low_x, box.low_z, box.low_x, box.high_z},
        {box.high_x, box.low_z, box.high_x, box.high_z},
    };
    *out = (seams){.count = COUNT_OF(lines)};

    section_array sections = {0};
    bool succeeded = true;
    for (int i = 0; i < out->count && succeeded; i++) {
        seam *seam = &out->sides[i];
        seam->runs_along_x = i < 2;
        seam->position = seam->runs_along_x ? lines[i].low_z : lines[i].low_x;
        sections.count = 0;
        succeeded = find_bends(memory, ground, lines[i], seam, &sections);
    }
    array_free(memory, &sections);
    return succeeded;
}

void seams_free(const skulk_allocator *memory, seams *seams) {
    for (int i = 0; i < seams->count; i++) array_free(memory, &seams->sides[i].bends);
}

// Using them.

const seam *seam_through(const seams *seams, skulk_vec a, skulk_vec b) {
    for (const seam *seam = seams->sides; seam < seams->sides + seams->count; seam++)
        if (across_of(seam, a) == seam->position && across_of(seam, b) == seam->position) return seam;
    return NULL;
}

// The index of the first bend that is not before `along`.
static uint32_t first_bend_from(const seam *seam, double along) {
    uint32_t low = 0;
    uint32_t high = seam->bends.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (seam->bends.items[middle].along < along)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Each tile comes with its own rough idea of the height. A second look, from the surface that the first has
// found, leaves less of that in the answer.
static double settled_height(ground *ground, skulk_vec at) {
    at.y = ground_height(ground, at);
    return isnan(at.y) ? at.y : ground_height(ground, at);
}

double seam_height(const seam *seam, ground *ground, skulk_vec at) {
    double along = along_of(seam, at);
    double ramp = RAMP_SHARE * ground->cell;
    double height = settled_height(ground, at);

    for (uint32_t i = first_bend_from(seam, along - ramp); i < seam->bends.count && ground->work-- > 0; i++) {
        seam_bend bend = seam->bends.items[i];
        if (bend.along >= along + ramp) break;
        if (!bend.is_step || !(fabs(bend.height - height) <= ground->step)) continue;

        double before = ground_height(ground, seam_point(seam, bend.along - ramp, bend.height));
        double after = ground_height(ground, seam_point(seam, bend.along + ramp, bend.height));
        if (!isnan(before + after))
            return before + (after - before) * (along - bend.along + ramp) / (2 * ramp);
    }
    return height;
}

bool seam_find_missing(const seam *seam, ground *ground, skulk_vec a, skulk_vec b, skulk_vec *out) {
    double ramp = RAMP_SHARE * ground->cell;
    double start = along_of(seam, a);
    double end = along_of(seam, b);
    double middle = (start + end) / 2;

    // A vertex is wanted if it is nearer to the middle than any so far, and the edge does not pass through
    // it.
    double slack = SAME_POINT_SHARE * ground->cell;
    double nearest = fabs(end - start) / 2 - slack;
    bool has_found = false;
    for (uint32_t i = first_bend_from(seam, middle - nearest - ramp);
         i < seam->bends.count && ground->work-- > 0; i++) {
        seam_bend bend = seam->bends.items[i];
        if (bend.along > middle + nearest + ramp) break;

        // A plain bend needs one vertex, at side 0. A step needs one at each end of its ramp, at -1 and 1.
        for (int side = -bend.is_step; side <= bend.is_step; side += 2) {
            double along = bend.along + side * ramp;
            if (fabs(along - middle) >= nearest) continue;

            double on_edge = a.y + (b.y - a.y) * (along - start) / (end - start);
            double height = seam_height(seam, ground, seam_point(seam, along, on_edge));
            if (!(fabs(height - on_edge) > slack)) continue;

            *out = seam_point(seam, along, height);
            nearest = fabs(along - middle);
            has_found = true;
        }
    }
    return has_found;
}
