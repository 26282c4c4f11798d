// The floor under a low ceiling is an area with a name such as "headroom 1.4", which the core bars to any
// taller body.
#include "levels/solid/patches.h"

#include "base/maths.h"
#include "base/phrase.h"

#include <stdlib.h>

// An area reaches this share of a cell past its patch, so that rounding leaves no way between two that touch.
#define OVERLAP_SHARE 0.01

// Patches that are alike are sorted together, since the level counts a run of equal areas as one.
static int compare_patches(const void *a, const void *b) {
    const floor_patch *first = a;
    const floor_patch *second = b;
    if (first->headroom != second->headroom) return first->headroom > second->headroom ? -1 : 1;
    if (first->material != second->material) return first->material < second->material ? -1 : 1;
    return (first->first > second->first) - (first->first < second->first);
}

// Twice the signed area in plan.
static double outline_area(const skulk_vec *points, uint32_t count) {
    double area = 0;
    for (uint32_t i = 2; i < count; i++) area += plan_cross(points[0], points[i - 1], points[i]);
    return area;
}

// Moves `point` by `distance` across the edge from `a` to `b`: outward, if that is of an outline with an area
// above zero.
static skulk_vec pushed_across(skulk_vec point, skulk_vec a, skulk_vec b, double distance) {
    double length = plan_distance(a, b);
    if (length == 0) return point;
    return (skulk_vec){point.x + (b.z - a.z) / length * distance, point.y,
                       point.z + (a.x - b.x) / length * distance};
}

// `outline` has room for the patch's points.
static skulk_status add_area(const level_reader *reader, const baked_floor *floor, floor_patch patch,
                             skulk_vec *outline) {
    const skulk_read_options *options = &reader->options;
    const skulk_vec *points = &floor->patch_points.items[patch.first];
    double area = outline_area(points, patch.count);
    double overlap = OVERLAP_SHARE * options->cell_size;
    if (fabs(area) < overlap * options->cell_size) return SKULK_OK;

    for (uint32_t i = 0; i < patch.count; i++) {
        skulk_vec before = points[(i + patch.count - 1) % patch.count];
        skulk_vec after = points[(i + 1) % patch.count];
        skulk_vec point = pushed_across(points[i], before, points[i], copysign(overlap, area));
        outline[i] = from_y_up(pushed_across(point, points[i], after, copysign(overlap, area)), options->up);
    }

    skulk_material_area material = {.cost = 1};
    if (patch.material > 0) material = options->areas_by_material[patch.material - 1];
    const char *name = material.name ? material.name : material.material;

    phrase headroom = {0};
    if (patch.headroom > 0) {
        phrase_add(&headroom, "headroom %s", DECIMAL(patch.headroom));
        name = headroom.text;
    }
    return skulk_level_add_area(reader->level, name, (skulk_shape){outline, patch.count}, material.cost,
                                reader->error);
}

skulk_status patches_add_areas(const level_reader *reader, location where, baked_floor *floor) {
    if (floor->patches.count == 0) return SKULK_OK;
    qsort(floor->patches.items, floor->patches.count, sizeof *floor->patches.items, compare_patches);

    skulk_vec *outline = memory_take(reader->memory, floor->patch_points.count, sizeof *outline);
    if (!outline) return no_memory_at(reader, where);

    skulk_status status = SKULK_OK;
    for (uint32_t i = 0; i < floor->patches.count && status == SKULK_OK; i++)
        status = add_area(reader, floor, floor->patches.items[i], outline);
    memory_free(reader->memory, outline);
    return reader_locate_error(reader, where, status);
}
