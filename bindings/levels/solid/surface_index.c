// The buckets are as small as they can be while their lists stay a few times as long as the triangles are
// many.
#include "levels/solid/surface_index.h"

#include "base/maths.h"

enum { MOST_ENTRIES_PER_TRIANGLE = 8, MOST_BUCKETS_ALONG_SIDE = 4096 };

// A face that rises by more than this for each unit across counts as upright.
#define STEEPEST_RISE 8

plan_box plan_box_around(const skulk_vec *points, size_t count) {
    plan_box box = {points[0].x, points[0].z, points[0].x, points[0].z};
    for (size_t i = 1; i < count; i++)
        box = (plan_box){lesser(box.low_x, points[i].x), lesser(box.low_z, points[i].z),
                         greater(box.high_x, points[i].x), greater(box.high_z, points[i].z)};
    return box;
}

plan_box plan_box_grown(plan_box box, double margin) {
    return (plan_box){box.low_x - margin, box.low_z - margin, box.high_x + margin, box.high_z + margin};
}

static int column_of(const surface_index *index, double x) {
    return (int)clamp((x - index->box.low_x) / index->bucket_side, 0, index->columns - 1);
}

static int row_of(const surface_index *index, double z) {
    return (int)clamp((z - index->box.low_z) / index->bucket_side, 0, index->rows - 1);
}

// Building.

static plan_box triangle_box(const surface_index *index, uint32_t triangle) {
    skulk_vec corners[3];
    surface_index_triangle(index, triangle, corners);
    return plan_box_around(corners, 3);
}

// Sets the size of the buckets, and gives the number of entries that their lists would have.
static uint64_t try_bucket_side(surface_index *index, double side) {
    index->bucket_side = side;
    index->columns = (int)((index->box.high_x - index->box.low_x) / side) + 1;
    index->rows = (int)((index->box.high_z - index->box.low_z) / side) + 1;

    uint64_t count = 0;
    for (uint32_t i = 0; i < index->triangle_count; i++) {
        plan_box box = triangle_box(index, i);
        count += (uint64_t)(column_of(index, box.high_x) - column_of(index, box.low_x) + 1) *
                 (uint64_t)(row_of(index, box.high_z) - row_of(index, box.low_z) + 1);
    }
    return count;
}

static uint64_t choose_buckets(surface_index *index) {
    double width = index->box.high_x - index->box.low_x;
    double depth = index->box.high_z - index->box.low_z;
    double side = greater(sqrt(width) * sqrt(depth / index->triangle_count),
                          greater(width, depth) / lesser(MOST_BUCKETS_ALONG_SIDE, index->triangle_count));
    if (!(side > 0)) side = 1;

    uint64_t count = try_bucket_side(index, side);
    while (count > (uint64_t)MOST_ENTRIES_PER_TRIANGLE * index->triangle_count)
        count = try_bucket_side(index, 2 * index->bucket_side);
    return count;
}

// A counting sort. The first pass counts each bucket's triangles, and the second fills the lists from their
// ends.
static void enter_triangles(surface_index *index, bool is_filling) {
    for (uint32_t i = index->triangle_count; i-- > 0;) {
        plan_box box = triangle_box(index, i);
        for (int row = row_of(index, box.low_z); row <= row_of(index, box.high_z); row++) {
            for (int column = column_of(index, box.low_x); column <= column_of(index, box.high_x); column++) {
                uint32_t *start = &index->starts[row * index->columns + column];
                if (is_filling)
                    index->lists[--*start] = i;
                else
                    ++*start;
            }
        }
    }
}

bool surface_index_build(const skulk_allocator *memory, const face_list *triangles, surface_index *out) {
    *out = (surface_index){triangles->vertices.items, triangles->indices.items,
                           .triangle_count = triangles->indices.count / 3};
    out->box = triangle_box(out, 0);
    for (uint32_t i = 1; i < out->triangle_count; i++) {
        plan_box box = triangle_box(out, i);
        out->box = (plan_box){lesser(box.low_x, out->box.low_x), lesser(box.low_z, out->box.low_z),
                              greater(box.high_x, out->box.high_x), greater(box.high_z, out->box.high_z)};
    }

    uint64_t entry_count = choose_buckets(out);
    size_t bucket_count = (size_t)out->columns * (size_t)out->rows;
    out->starts = memory_zeroed(memory, bucket_count + 1, sizeof *out->starts);
    out->lists = memory_take(memory, (size_t)entry_count, sizeof *out->lists);
    if (!out->starts || !out->lists) return false;

    enter_triangles(out, false);
    for (size_t i = 1; i <= bucket_count; i++) out->starts[i] += out->starts[i - 1];
    enter_triangles(out, true);
    return true;
}

void surface_index_free(const skulk_allocator *memory, surface_index *index) {
    memory_free(memory, index->starts);
    memory_free(memory, index->lists);
    *index = (surface_index){0};
}

// Searching.

surface_search surface_search_begin(const surface_index *index, plan_box box, int64_t *work) {
    surface_search search = {
        .index = index,
        .box = box,
        .first_column = column_of(index, box.low_x),
        .last_column = column_of(index, box.high_x),
        .first_row = row_of(index, box.low_z),
        .last_row = row_of(index, box.high_z),
        .work = work,
    };
    search.column = search.first_column;
    search.row = search.first_row;
    return search;
}

// A triangle is given from the first bucket that it shares with the search's box.
static bool is_new_match(const surface_search *search) {
    plan_box box = plan_box_around(search->corners, 3);
    if (box.low_x > search->box.high_x || box.high_x < search->box.low_x) return false;
    if (box.low_z > search->box.high_z || box.high_z < search->box.low_z) return false;

    bool is_first_column =
        search->column == search->first_column || search->column == column_of(search->index, box.low_x);
    bool is_first_row = search->row == search->first_row || search->row == row_of(search->index, box.low_z);
    return is_first_column && is_first_row;
}

bool surface_search_next(surface_search *search) {
    const surface_index *index = search->index;
    while (search->row <= search->last_row) {
        const uint32_t *start = &index->starts[search->row * index->columns + search->column];
        while (start[0] + search->next < start[1]) {
            --*search->work;
            search->triangle = index->lists[start[0] + search->next++];
            surface_index_triangle(index, search->triangle, search->corners);
            if (is_new_match(search)) return true;
        }

        --*search->work;
        search->next = 0;
        if (search->column++ == search->last_column) {
            search->column = search->first_column;
            search->row++;
        }
    }
    return false;
}

static skulk_vec difference(skulk_vec a, skulk_vec b) { return (skulk_vec){a.x - b.x, a.y - b.y, a.z - b.z}; }

skulk_vec triangle_normal(skulk_vec a, skulk_vec b, skulk_vec c) {
    skulk_vec u = difference(b, a);
    skulk_vec v = difference(c, a);
    return (skulk_vec){u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
}

bool surface_index_is_top(const surface_index *index, const skulk_vec corners[3]) {
    skulk_vec normal = triangle_normal(corners[0], corners[1], corners[2]);
    double rise = STEEPEST_RISE * (index->is_inside_out ? -normal.y : normal.y);
    return rise > 0 && rise * rise > normal.x * normal.x + normal.z * normal.z;
}

static bool covers(const skulk_vec corners[3], skulk_vec at, double slack) {
    double sign = plan_cross(corners[0], corners[1], corners[2]) < 0 ? 1 : -1;
    for (int k = 0; k < 3; k++) {
        double outside = sign * plan_cross(corners[k], corners[(k + 1) % 3], at);
        if (outside > 0 && outside > slack * plan_distance(corners[k], corners[(k + 1) % 3])) return false;
    }
    return true;
}

double surface_index_top(const surface_index *index, skulk_vec at, double lowest, double highest,
                         double slack, int64_t *work) {
    double top = NAN;
    surface_search search = surface_search_begin(index, plan_box_grown(plan_box_around(&at, 1), slack), work);
    while (surface_search_next(&search)) {
        if (!covers(search.corners, at, slack) || !surface_index_is_top(index, search.corners)) continue;

        double height = plane_height(search.corners, at);
        if (height >= lowest && height <= highest) top = lowest = height;
    }
    return top;
}

// Six times the signed volume of a tetrahedron.
static double volume(skulk_vec a, skulk_vec b, skulk_vec c, skulk_vec d) {
    skulk_vec normal = triangle_normal(a, b, c);
    skulk_vec up = difference(d, a);
    return normal.x * up.x + normal.y * up.y + normal.z * up.z;
}

bool surface_index_blocks(const surface_index *index, skulk_vec from, skulk_vec to, int64_t *work) {
    surface_search search = surface_search_begin(index, plan_box_around((skulk_vec[]){from, to}, 2), work);
    while (surface_search_next(&search)) {
        // The ends must lie on the two sides of its plane, and the line pass all three edges on one hand.
        const skulk_vec *p = search.corners;
        if (volume(p[0], p[1], p[2], from) * volume(p[0], p[1], p[2], to) >= 0) continue;

        double a = volume(from, to, p[0], p[1]);
        double b = volume(from, to, p[1], p[2]);
        double c = volume(from, to, p[2], p[0]);
        if (lesser(a, lesser(b, c)) >= 0 || greater(a, greater(b, c)) <= 0) return true;
    }
    return false;
}
