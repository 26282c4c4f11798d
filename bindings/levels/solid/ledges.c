// From points along the floor's outline, this looks straight out. The scene's own triangles say where the
// ground falls away, how far, and whether the way is clear. The baked floor says where a body can land.
#include "levels/solid/ledges.h"

#include "base/maths.h"

// The floor ends up to this many cells short of a drop or a wall. Ground is sampled at steps of a share of a
// cell.
#define MOST_SHORTFALL 3.0
#define SAMPLE_SHARE 0.25

// A way must be clear just above a step, and at this share of the headroom.
#define HEAD_SHARE 0.9

// This limit is listed in docs/limits.md.
#define MOST_WORK 4000000000

typedef struct ledge_finder {
    const level_reader *reader;
    location where;
    const surface_index *scene;
    surface_index floor;
    double cell, climb, headroom;
    int64_t work;

    // The point of the outline that is being looked from, and the way out, of length 1.
    skulk_vec edge;
    skulk_vec out;
} ledge_finder;

static skulk_vec point_out(const ledge_finder *finder, double distance, double height) {
    return (skulk_vec){finder->edge.x + finder->out.x * distance, height,
                       finder->edge.z + finder->out.z * distance};
}

// The top of the scene or of the floor at a distance out, from `depth` below the edge to a step above; or
// NaN.
static double top_at(ledge_finder *finder, const surface_index *index, double distance, double depth) {
    double height = finder->edge.y;
    return surface_index_top(index, point_out(finder, distance, 0), height - depth, height + finder->climb, 0,
                             &finder->work);
}

// The first distance out at which the ground has fallen by more than a step; or NaN if there is a wall first.
static double find_brink(ledge_finder *finder) {
    for (int i = 0; i <= MOST_SHORTFALL / SAMPLE_SHARE; i++) {
        double distance = i * SAMPLE_SHARE * finder->cell;
        if (isnan(top_at(finder, finder->scene, distance, finder->climb))) return distance;
    }
    return NAN;
}

// The way runs level from the edge to above the landing, and then down.
static bool is_clear(ledge_finder *finder, skulk_vec landing) {
    double heights[] = {finder->climb + SAMPLE_SHARE * finder->cell, HEAD_SHARE * finder->headroom};
    skulk_vec above = landing;
    for (size_t i = 0; i < COUNT_OF(heights); i++) {
        skulk_vec start = point_out(finder, 0, finder->edge.y + heights[i]);
        above.y = greater(finder->edge.y, landing.y) + heights[i];
        if (surface_index_blocks(finder->scene, start, above, &finder->work)) return false;
    }

    landing.y += heights[0];
    return !surface_index_blocks(finder->scene, above, landing, &finder->work);
}

// Adds a link to the first floor past `distance` that is from `least_depth` to `depth` below the edge, if a
// body can get there.
static skulk_status try_link(ledge_finder *finder, const char *name, double distance, double least_depth,
                             double depth) {
    for (int cells = 1; cells <= MOST_SHORTFALL + 1; cells++) {
        double reach = distance + cells * finder->cell;
        skulk_vec landing = point_out(finder, reach, top_at(finder, &finder->floor, reach, depth));
        if (!(finder->edge.y - landing.y > least_depth)) continue;
        if (!is_clear(finder, landing)) return SKULK_OK;

        const level_reader *reader = finder->reader;
        skulk_link link;
        skulk_link_init(&link);
        link.name = name;
        link.from = from_y_up(finder->edge, reader->options.up);
        link.to = from_y_up(landing, reader->options.up);
        return reader_locate_error(reader, finder->where,
                                   skulk_level_add_link(reader->level, &link, reader->error));
    }
    return SKULK_OK;
}

// The far side of a gap is where the ground comes up by more than a step. It may lie as low as a drop does.
static skulk_status try_jump(ledge_finder *finder, double brink, double depth) {
    double stride = SAMPLE_SHARE * finder->cell;
    double last = top_at(finder, finder->scene, brink, depth + finder->climb);

    // No gap is wider than the scene, however large `max_jump` is.
    plan_box box = plan_box_grown(finder->scene->box, MOST_SHORTFALL * finder->cell);
    double widest = lesser(finder->reader->options.max_jump, box.high_x - box.low_x + box.high_z - box.low_z);

    for (int64_t i = 1; (double)i <= widest / stride + 1 && finder->work > 0; i++) {
        double distance = brink + (double)i * stride;
        double top = top_at(finder, finder->scene, distance, depth + finder->climb);
        bool is_far_side = top >= finder->edge.y - depth && !(top - last <= finder->climb);
        if (is_far_side)
            return try_link(finder, "jump", distance, finder->edge.y - top - finder->climb, depth);
        last = top;
    }
    return SKULK_OK;
}

static skulk_status look_out(ledge_finder *finder) {
    const skulk_read_options *options = &finder->reader->options;

    // The outline is from before the floor was laid on the surface.
    double height = top_at(finder, finder->scene, 0, finder->climb);
    if (!isnan(height)) finder->edge.y = height;

    double brink = find_brink(finder);
    if (isnan(brink)) return SKULK_OK;

    double depth = options->max_drop + SAME_POINT_SHARE * finder->cell;
    if (options->max_drop > finder->climb) TRY(try_link(finder, "drop", brink, finder->climb, depth));
    return options->max_jump > 0 ? try_jump(finder, brink, greater(depth, finder->climb)) : SKULK_OK;
}

// Links are about a body's height apart. An edge that is much shorter than that is a nick in a longer one.
static skulk_status look_along_edge(ledge_finder *finder, skulk_vec a, skulk_vec b, double *since_last) {
    double spacing = greater(finder->reader->options.agent_height, 2 * finder->cell);
    double length = plan_distance(a, b);
    int count = (int)(length / spacing + 0.5);

    *since_last += length;
    if (count == 0 && *since_last >= spacing / 2 && length > 0) count = 1;
    if (count > 0) *since_last = 0;

    for (int i = 0; i < count; i++) {
        finder->edge = point_between(a, b, (i + 0.5) / count);
        finder->out = (skulk_vec){(a.z - b.z) / length, 0, (b.x - a.x) / length};
        TRY(look_out(finder));
        if (finder->work <= 0)
            return past_limit(finder->reader, finder->where,
                              "finding links is past the limit of %lld tests of triangles; lower max_jump",
                              (long long)MOST_WORK);
    }
    return SKULK_OK;
}

skulk_status ledges_add_links(const level_reader *reader, location where, const surface_index *scene,
                              const baked_floor *floor) {
    const skulk_read_options *options = &reader->options;
    double headroom = least_headroom(options);
    ledge_finder finder = {
        .reader = reader,
        .where = where,
        .scene = scene,
        .cell = options->cell_size,
        .climb = lesser(options->max_climb, HEAD_SHARE * headroom) + SAME_POINT_SHARE * options->cell_size,
        .headroom = headroom,
        .work = MOST_WORK,
    };

    skulk_status status = SKULK_OK;
    if (!surface_index_build(reader->memory, &floor->triangles, &finder.floor))
        status = no_memory_at(reader, where);

    double since_last = 0;
    for (uint32_t i = 0; i < floor->outline.count && status == SKULK_OK; i += 2)
        status = look_along_edge(&finder, floor->outline.items[i], floor->outline.items[i + 1], &since_last);
    surface_index_free(reader->memory, &finder.floor);
    return status;
}
