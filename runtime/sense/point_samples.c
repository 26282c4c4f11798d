// Samples the faces and the corners that a field of distances has reached.
#include "sense/point_samples.h"

#include "mesh/walk.h"
#include "planner/work.h"

enum { WORK_PER_GRID_POINT = 15 };

/// A sample beside a corner is this many times as far along the wall as it is from it, if the wall is that
/// long.
static const double ALONG_WALL = 1.5;

mesh_point point_samples_middle_of(const nav_mesh *mesh, uint32_t face) {
    vec2 sum = {0, 0};
    double count = 0;
    uint32_t first = mesh->faces.items[face].edge;
    uint32_t edge = first;
    do {
        sum = vec2_add(sum, ipoint_to_vec2(mesh->edges.items[edge].at));
        count++;
        edge = mesh->edges.items[edge].next;
    } while (edge != first);
    return (mesh_point){nearest_point_in_face(mesh, face, vec2_scale(sum, 1 / count)), face};
}

mesh_point point_samples_step(search_space *space, mesh_point from, vec2 step) {
    tracer tracer = {.mesh = space->mesh};
    bool arrives = mesh_walk(&tracer, &from, vec2_add(ipoint_to_vec2(from.at), step));
    space->work += WORK_PER_TRACED_FACE * (1 + (uint64_t)tracer.faces_crossed);
    if (!arrives) from.face = NONE;
    return from;
}

/// Takes a sample with no face, and leaves it out. False if memory runs out.
static bool add_sample(const point_sampler *sampler, const search_space *space, mesh_point sample,
                       sample_array *out) {
    bool is_of_use = sample.face != NONE && space_allows(space, sample.face) &&
                     ipoint_distance(sample.at, sampler->origin) <= sampler->reach;
    return !is_of_use || array_push(space->memory, out, sample);
}

/// The numbers of the grid's lines along one axis that lie between two positions, and within its reach.
typedef struct line_range {
    int first, last;
} line_range;

static line_range lines_between(const point_sampler *sampler, int32_t origin, int32_t low, int32_t high) {
    double from = greater((double)low - origin, -sampler->reach);
    double to = lesser((double)high - origin, sampler->reach);
    if (from > to) return (line_range){1, 0};
    return (line_range){(int)ceil(from / sampler->spacing), (int)floor(to / sampler->spacing)};
}

static bool sample_face(const point_sampler *sampler, search_space *space, uint32_t face, sample_array *out) {
    ibox box = space->mesh->faces.items[face].box;
    line_range columns = lines_between(sampler, sampler->origin.x, box.low.x, box.high.x);
    line_range rows = lines_between(sampler, sampler->origin.y, box.low.y, box.high.y);

    for (int row = rows.first; row <= rows.last; row++)
        for (int column = columns.first; column <= columns.last; column++) {
            vec2 offset = {column * sampler->spacing, row * sampler->spacing};
            mesh_point sample = {nearest_point(vec2_add(ipoint_to_vec2(sampler->origin), offset)), face};
            space->work += WORK_PER_GRID_POINT;
            if (face_holds(space->mesh, face, sample.at) && !add_sample(sampler, space, sample, out))
                return false;
        }

    space->work += WORK_PER_TRACED_FACE;
    return out->count > 0 || add_sample(sampler, space, point_samples_middle_of(space->mesh, face), out);
}

/// `wall` is the direction of one of the corner's walls, and `away` is 1 if that leads away from the corner.
static bool sample_beside_wall(const point_sampler *sampler, search_space *space, const pivot *corner,
                               ipoint wall, double away, sample_array *out) {
    double length = vec2_length(ipoint_to_vec2(wall));
    vec2 along = vec2_scale(ipoint_to_vec2(wall), 1 / length);
    vec2 outward = vec2_scale((vec2){-along.y, along.x}, sampler->corner_offset);
    vec2 step =
        vec2_add(outward, vec2_scale(along, away * lesser(ALONG_WALL * sampler->corner_offset, length / 2)));
    return add_sample(sampler, space, point_samples_step(space, corner->centre, step), out);
}

bool point_sampler_continue(point_sampler *sampler, distance_field *field, sample_array *out) {
    ASSERT(point_sampler_is_behind(sampler, field));
    search_space *space = &field->space;
    out->count = 0;
    if (sampler->faces_done < field->faces.count)
        return sample_face(sampler, space, field->faces.items[sampler->faces_done++].face, out);

    const pivot *corner = &field->search.pivots.pivots.items[sampler->pivots_done++];
    return !corner->is_corner || (sample_beside_wall(sampler, space, corner, corner->in, -1, out) &&
                                  sample_beside_wall(sampler, space, corner, corner->out, 1, out));
}
