#include "base/maths.h"
#include "levels/solid/solid.h"

#include <inttypes.h>
#include <math.h>

// These stand in docs/limits.md. Recast numbers a row of cells with 16 bits, and heights with 13.
enum { MAX_SIDE = 60000, MAX_LAYERS = 8000, MAX_VOXELS = 1 << 27 };
enum { LAYERS_PER_CELL = 3 };

typedef struct bake {
    const reader *reading;
    place whole;
    face_list solid; ///< The geometry as triangles, with its vertices in the space of the voxels.
    uint8_t *walkable;
    voxel_scene scene;
    skulk_vec origin; ///< Of the voxels, with y up.
    LIST(skulk_vec) loose;
    face_list floor;
    double reported;
} bake;

skulk_status solid_check(const skulk_faces *geometry, skulk_error *error) {
    if (!geometry || !geometry->vertices || !geometry->indices)
        return fail_with(error, SKULK_INVALID, "the geometry, its vertices or its indices are null");
    if (geometry->vertex_count > READ_MAX_VERTICES || geometry->face_count > READ_MAX_FACES)
        return fail_with(error, SKULK_LIMIT,
                         "the geometry has %zu vertices and %zu faces, and the limits are %d and %d",
                         geometry->vertex_count, geometry->face_count, READ_MAX_VERTICES, READ_MAX_FACES);
    for (size_t i = 0; i < geometry->vertex_count; i++) {
        skulk_vec p = geometry->vertices[i];
        if (!isfinite(p.x) || !isfinite(p.y) || !isfinite(p.z))
            return fail_with(error, SKULK_INVALID, "vertex %zu of the geometry is not finite", i);
    }
    const uint32_t *index = geometry->indices;
    for (size_t face = 0; face < geometry->face_count; face++) {
        uint32_t count = geometry->sizes ? geometry->sizes[face] : 3;
        if (count < 3 || count > READ_MAX_CORNERS)
            return fail_with(error, count < 3 ? SKULK_INVALID : SKULK_LIMIT,
                             "face %zu has %" PRIu32 " corners, and must have 3 to %d", face, count,
                             READ_MAX_CORNERS);
        for (; count > 0; count--, index++)
            if (*index >= geometry->vertex_count)
                return fail_with(error, SKULK_INVALID,
                                 "face %zu has vertex index %" PRIu32 ", and there are %zu vertices", face,
                                 *index, geometry->vertex_count);
    }
    return SKULK_OK;
}

// Both are rotations, so that faces keep their winding.
static skulk_vec with_y_up(skulk_vec p, skulk_up up) {
    return up == SKULK_UP_Y ? p : (skulk_vec){p.y, p.z, p.x};
}
static skulk_vec from_y_up(skulk_vec p, skulk_up up) {
    return up == SKULK_UP_Y ? p : (skulk_vec){p.z, p.x, p.y};
}

static skulk_status choose_voxels(bake *job, skulk_vec size) {
    const skulk_read_options *options = &job->reading->options;
    double cell = options->cell_size, width = floor(size.x / cell) + 1, depth = floor(size.z / cell) + 1;
    if (!(width <= MAX_SIDE && depth <= MAX_SIDE && width * depth <= RECAST_MAX_CELLS))
        return fail_at(
            job->reading, job->whole, SKULK_LIMIT,
            "the level is %g by %g across, which at a cell_size of %g is past the limit of %d cells, or %d "
            "along a side; raise cell_size, and give it in the level's units",
            size.x, size.z, cell, RECAST_MAX_CELLS, MAX_SIDE);
    double layer = fmax(cell / LAYERS_PER_CELL, size.y / MAX_LAYERS);
    if (!(layer <= cell))
        return fail_at(job->reading, job->whole, SKULK_LIMIT,
                       "the level is %g high, past the limit of %d times its cell_size of %g", size.y,
                       MAX_LAYERS, cell);
    // Recast keeps headroom in a byte. The slack keeps 0.9 / 0.1 from rounding down to 8.
    layer = fmax(layer, options->agent_height / UINT8_MAX);
    job->scene.width = (int)width;
    job->scene.depth = (int)depth;
    job->scene.layer = layer / cell;
    // Rounding takes a voxel off a doorway, and Recast asks for one to spare. One of just the height must do.
    job->scene.headroom = (int)fmax(floor(options->agent_height / layer + 1e-6) - 2, 3);
    job->scene.climb = (int)fmin(floor(options->max_climb / layer + 1e-6), job->scene.headroom - 1);
    if (job->scene.layer <= MAX_LAYERS) return SKULK_OK;
    return fail_at(job->reading, job->whole, SKULK_LIMIT,
                   "a cell_size of %g is too fine for an agent_height of %g", cell, options->agent_height);
}

static skulk_status move_into_voxels(bake *job, const skulk_faces *geometry) {
    const skulk_read_options *options = &job->reading->options;
    skulk_vec low = {INFINITY, INFINITY, INFINITY}, high = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < job->solid.indices.count; i++) {
        skulk_vec p = with_y_up(geometry->vertices[job->solid.indices.items[i]], options->up);
        low = (skulk_vec){fmin(low.x, p.x), fmin(low.y, p.y), fmin(low.z, p.z)};
        high = (skulk_vec){fmax(high.x, p.x), fmax(high.y, p.y), fmax(high.z, p.z)};
    }
    TRY(choose_voxels(job, (skulk_vec){high.x - low.x, high.y - low.y, high.z - low.z}));
    double cell = options->cell_size;
    // Round heights then lie in the middle of a voxel, where no rounding of a float moves them to the next.
    low.y -= job->scene.layer * cell / 2;
    job->origin = low;
    for (size_t i = 0; i < geometry->vertex_count; i++) {
        skulk_vec p = with_y_up(geometry->vertices[i], options->up);
        p = (skulk_vec){(p.x - low.x) / cell, (p.y - low.y) / cell, (p.z - low.z) / cell};
        if (!list_push(job->reading->heap, &job->solid.vertices, p))
            return no_memory_at(job->reading, job->whole);
    }
    job->scene.vertices = job->solid.vertices.items;
    job->scene.indices = job->solid.indices.items;
    job->scene.triangle_count = job->solid.indices.count / 3;
    return SKULK_OK;
}

/// Marks the triangles that face `side` (1 for up, -1 for down) within the slope, and says if there are any.
static bool mark_walkable(bake *job, double side, double *voxels) {
    double least = vec2_from_degrees(job->reading->options.max_slope).x - 1e-6;
    bool any = false;
    *voxels = 0;
    for (size_t i = 0; i < job->scene.triangle_count; i++) {
        skulk_vec corners[3];
        scene_triangle(&job->scene, i, corners);
        skulk_vec a = corners[0], b = corners[1], c = corners[2];
        skulk_vec u = {b.x - a.x, b.y - a.y, b.z - a.z}, v = {c.x - a.x, c.y - a.y, c.z - a.z};
        skulk_vec n = {u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
        job->walkable[i] = side * n.y > fmax(least, 0) * sqrt(n.x * n.x + n.y * n.y + n.z * n.z);
        any |= job->walkable[i];
        *voxels += cells_covered(corners);
    }
    return any;
}

static skulk_status no_floor(const bake *job, const char *why) {
    const skulk_read_options *options = &job->reading->options;
    return bad_data(job->reading, job->whole,
                    "the level has no floor: %s (up is \"%c\", max_slope %g, cell_size %g, agent_height %g)",
                    why, options->up == SKULK_UP_Y ? 'y' : 'z', options->max_slope, options->cell_size,
                    options->agent_height);
}

static skulk_status find_walkable(bake *job) {
    job->scene.walkable = job->walkable = heap_take(job->reading->heap, job->scene.triangle_count, 1);
    if (!job->walkable) return no_memory_at(job->reading, job->whole);
    // Where nothing faces up, the geometry was wound the other way.
    double voxels;
    if (!mark_walkable(job, 1, &voxels) && !mark_walkable(job, -1, &voxels))
        return no_floor(job, "no face is level enough to stand on");
    if (voxels <= MAX_VOXELS) return SKULK_OK;
    return fail_at(job->reading, job->whole, SKULK_LIMIT,
                   "the faces cover %.0f cells, and the limit is %d; raise cell_size", voxels, MAX_VOXELS);
}

static bool take_triangle(void *user, const skulk_vec corners[3]) {
    bake *job = user;
    for (int k = 0; k < 3; k++)
        if (!list_push(job->reading->heap, &job->loose, corners[k])) return false;
    return true;
}

static void report_progress(void *user, double done) {
    bake *job = user;
    const skulk_read_options *options = &job->reading->options;
    if (!options->progress || (done < job->reported + 0.01 && done < 1)) return;
    job->reported = done;
    options->progress(options->progress_user, done);
}

#ifndef SKULK_WITH_RECAST
skulk_status recast_find_floor(const voxel_scene *scene, const recast_listener *listener,
                               skulk_error *error) {
    (void)scene;
    (void)listener;
    (void)error;
    return SKULK_UNSUPPORTED;
}
#endif

static skulk_status find_floor(bake *job) {
    const reader *reading = job->reading;
    skulk_status status = recast_find_floor(
        &job->scene, &(recast_listener){take_triangle, report_progress, job}, reading->error);
    if (status == SKULK_UNSUPPORTED)
        return left_out(reading, job->whole, "finding the floor in 3D geometry", "Recast");
    if (status == SKULK_LIMIT) return reader_blame(reading, job->whole, status);
    if (status != SKULK_OK ||
        !solid_stitch(reading->heap, &job->scene, job->loose.items, job->loose.count, &job->floor))
        return no_memory_at(reading, job->whole);
    if (job->floor.indices.count == 0) return no_floor(job, "nowhere is there room to stand, 8 cells square");

    double cell = reading->options.cell_size;
    for (size_t i = 0; i < job->floor.vertices.count; i++) {
        skulk_vec *p = &job->floor.vertices.items[i], low = job->origin;
        *p = from_y_up((skulk_vec){low.x + p->x * cell, low.y + p->y * cell, low.z + p->z * cell},
                       reading->options.up);
    }
    return SKULK_OK;
}

static skulk_status run(bake *job, const skulk_faces *geometry) {
    const reader *reading = job->reading;
    if (geometry->face_count == 0) return no_floor(job, "there are no faces");
    TRY(solid_triangulate(reading, job->whole, geometry, &job->solid));
    TRY(move_into_voxels(job, geometry));
    TRY(find_walkable(job));

    skulk_faces faces = face_list_view(&job->solid);
    faces.vertices = geometry->vertices;
    TRY(reader_blame(reading, job->whole, skulk_level_add_solids(reading->level, &faces, reading->error)));
    TRY(find_floor(job));
    faces = face_list_view(&job->floor);
    TRY(reader_blame(reading, job->whole, skulk_level_add_faces(reading->level, &faces, reading->error)));
    report_progress(job, 1);
    return SKULK_OK;
}

skulk_status solid_bake(const reader *reading, const char *name, const skulk_faces *geometry) {
    bake job = {.reading = reading, .whole = {name, 0}, .reported = -1};
    skulk_status status = run(&job, geometry);
    face_list_free(reading->heap, &job.solid);
    face_list_free(reading->heap, &job.floor);
    heap_free(reading->heap, job.walkable);
    heap_free(reading->heap, job.loose.items);
    return status;
}
