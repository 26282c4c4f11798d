// Checks a scene's geometry, chooses its voxels, and takes it through the steps that find its floor.
#include "levels/solid/solid.h"

#include "base/maths.h"
#include "levels/solid/recast.h"
#include "levels/solid/stitch.h"
#include "levels/solid/triangulate.h"

#include <inttypes.h>

// These limits are listed in docs/limits.md. Recast numbers a row of cells with 16 bits, and heights with 13.
enum { MAX_CELLS_ALONG_SIDE = 60000, MAX_VOXELS_HIGH = 8000, MAX_CELLS_COVERED = 1 << 27 };

// Where the limits allow it, this many voxels are as high as a cell is wide.
enum { VOXELS_PER_CELL = 3 };

// Recast keeps headroom in a byte. Rounding takes a voxel off a doorway and a gap must have one to spare,
// so the headroom is lowered by two: a doorway of just the agent's height must do.
enum { LEAST_HEADROOM = 3, MOST_HEADROOM = UINT8_MAX, HEADROOM_ALLOWANCE = 2 };

// This keeps 0.9 / 0.1 from rounding down to 8, and a slope of just max_slope from being too steep.
#define ROUNDING_SLACK 1e-6

// The host hears of progress in steps of at least this share.
#define PROGRESS_STEP 0.01

// The way that a face's normal points.
typedef enum facing { FACING_UP, FACING_DOWN } facing;

typedef struct floor_finder {
    const level_reader *reader;
    location where;

    face_list triangles;  // The geometry, with its vertices in the space of the voxels.
    uint8_t *is_walkable; // For each of those triangles.
    voxel_scene scene;    // A view of those two.
    skulk_vec origin;     // Where the voxels start, in the level's units and with y up.

    ARRAY(skulk_vec) loose_corners; // Three for each triangle that Recast has given.
    face_list floor;
    double reported_progress;
} floor_finder;

// Checking a host's geometry.

static skulk_status check_faces(const skulk_faces *geometry, skulk_error *error) {
    const uint32_t *indices = geometry->indices;
    for (size_t face = 0; face < geometry->face_count; face++) {
        uint32_t count = face_corner_count(geometry, face);
        if (count < 3 || count > READ_MAX_CORNERS)
            return error_set(error, count < 3 ? SKULK_INVALID : SKULK_LIMIT,
                             "face %zu has %" PRIu32 " corners, and must have 3 to %d", face, count,
                             READ_MAX_CORNERS);

        for (uint32_t k = 0; k < count; k++)
            if (indices[k] >= geometry->vertex_count)
                return error_set(error, SKULK_INVALID,
                                 "face %zu has vertex index %" PRIu32 ", and there are %zu vertices", face,
                                 indices[k], geometry->vertex_count);
        indices += count;
    }
    return SKULK_OK;
}

skulk_status solid_check_geometry(const skulk_faces *geometry, skulk_error *error) {
    bool has_arrays = geometry && geometry->vertices && geometry->indices;
    if (!has_arrays)
        return error_set(error, SKULK_INVALID, "the geometry, its vertices or its indices are null");
    if (geometry->vertex_count > READ_MAX_VERTICES || geometry->face_count > READ_MAX_FACES)
        return error_set(error, SKULK_LIMIT,
                         "the geometry has %zu vertices and %zu faces, and the limits are %d and %d",
                         geometry->vertex_count, geometry->face_count, READ_MAX_VERTICES, READ_MAX_FACES);

    for (size_t i = 0; i < geometry->vertex_count; i++)
        if (!vec3_is_finite(geometry->vertices[i]))
            return error_set(error, SKULK_INVALID, "vertex %zu of the geometry is not finite", i);
    return check_faces(geometry, error);
}

// The space of the voxels.

// These two are rotations, unlike swap_axes, so that faces keep their winding.
static skulk_vec to_y_up(skulk_vec point, skulk_up up) {
    return up == SKULK_UP_Y ? point : (skulk_vec){point.y, point.z, point.x};
}

static skulk_vec from_y_up(skulk_vec point, skulk_up up) {
    return up == SKULK_UP_Y ? point : (skulk_vec){point.z, point.x, point.y};
}

static skulk_vec to_voxel_space(const floor_finder *finder, skulk_vec point) {
    double cell = finder->reader->options.cell_size;
    skulk_vec origin = finder->origin;
    point = to_y_up(point, finder->reader->options.up);
    return (skulk_vec){(point.x - origin.x) / cell, (point.y - origin.y) / cell, (point.z - origin.z) / cell};
}

static skulk_vec from_voxel_space(const floor_finder *finder, skulk_vec point) {
    double cell = finder->reader->options.cell_size;
    skulk_vec origin = finder->origin;
    point = (skulk_vec){origin.x + point.x * cell, origin.y + point.y * cell, origin.z + point.z * cell};
    return from_y_up(point, finder->reader->options.up);
}

// Sets the scene's width and depth, for geometry of this `size`.
static skulk_status choose_cells(floor_finder *finder, skulk_vec size) {
    double cell = finder->reader->options.cell_size;
    double width = floor(size.x / cell) + 1;
    double depth = floor(size.z / cell) + 1;

    bool sides_fit = width <= MAX_CELLS_ALONG_SIDE && depth <= MAX_CELLS_ALONG_SIDE;
    if (!sides_fit || width * depth > RECAST_MAX_CELLS)
        return past_limit(
            finder->reader, finder->where,
            "the level is %s by %s across, which at a cell_size of %s is past the limit of %d cells, or %d "
            "along a side; raise cell_size, and give it in the level's units",
            DECIMAL(size.x), DECIMAL(size.z), DECIMAL(cell), RECAST_MAX_CELLS, MAX_CELLS_ALONG_SIDE);

    finder->scene.width = (int)width;
    finder->scene.depth = (int)depth;
    return SKULK_OK;
}

// Sets the height of the scene's voxels, and what is measured in them.
static skulk_status choose_voxel_height(floor_finder *finder, double level_height) {
    const skulk_read_options *options = &finder->reader->options;
    voxel_scene *scene = &finder->scene;
    double cell = options->cell_size;

    double voxel = fmax(cell / VOXELS_PER_CELL, level_height / MAX_VOXELS_HIGH);
    if (!(voxel <= cell))
        return past_limit(finder->reader, finder->where,
                          "the level is %s high, past the limit of %d times its cell_size of %s",
                          DECIMAL(level_height), MAX_VOXELS_HIGH, DECIMAL(cell));

    voxel = fmax(voxel, options->agent_height / MOST_HEADROOM);
    scene->voxel_height = voxel / cell;
    if (!(scene->voxel_height <= MAX_VOXELS_HIGH))
        return past_limit(finder->reader, finder->where,
                          "a cell_size of %s is too fine for an agent_height of %s", DECIMAL(cell),
                          DECIMAL(options->agent_height));

    double agent_voxels = floor(options->agent_height / voxel + ROUNDING_SLACK);
    double climb_voxels = floor(options->max_climb / voxel + ROUNDING_SLACK);
    scene->headroom = (int)fmax(agent_voxels - HEADROOM_ALLOWANCE, LEAST_HEADROOM);
    scene->climb = (int)fmin(climb_voxels, scene->headroom - 1);
    return SKULK_OK;
}

// Fits the voxels around the vertices that the triangles use.
static skulk_status choose_voxels(floor_finder *finder, const skulk_vec *vertices) {
    const skulk_read_options *options = &finder->reader->options;
    const index_array *indices = &finder->triangles.indices;

    skulk_vec low = {INFINITY, INFINITY, INFINITY};
    skulk_vec high = {-INFINITY, -INFINITY, -INFINITY};
    for (uint32_t i = 0; i < indices->count; i++) {
        skulk_vec point = to_y_up(vertices[indices->items[i]], options->up);
        low = (skulk_vec){fmin(low.x, point.x), fmin(low.y, point.y), fmin(low.z, point.z)};
        high = (skulk_vec){fmax(high.x, point.x), fmax(high.y, point.y), fmax(high.z, point.z)};
    }

    skulk_vec size = {high.x - low.x, high.y - low.y, high.z - low.z};
    TRY(choose_cells(finder, size));
    TRY(choose_voxel_height(finder, size.y));

    // The voxels start half of one lower. Round heights then lie in the middle of a voxel, where no rounding
    // of a float moves them to the next.
    finder->origin = low;
    finder->origin.y -= finder->scene.voxel_height * options->cell_size / 2;
    return SKULK_OK;
}

static skulk_status make_scene(floor_finder *finder, const skulk_faces *geometry) {
    face_list *triangles = &finder->triangles;
    TRY(triangulate_faces(finder->reader, finder->where, geometry, triangles));
    TRY(choose_voxels(finder, geometry->vertices));

    TRY(reader_reserve(finder->reader, finder->where, &triangles->vertices, geometry->vertex_count));
    for (size_t i = 0; i < geometry->vertex_count; i++)
        triangles->vertices.items[triangles->vertices.count++] =
            to_voxel_space(finder, geometry->vertices[i]);

    finder->scene.vertices = triangles->vertices.items;
    finder->scene.indices = triangles->indices.items;
    finder->scene.triangle_count = triangles->indices.count / 3;
    return SKULK_OK;
}

// Finding the floor.

static skulk_status no_floor(const floor_finder *finder, const char *reason) {
    const skulk_read_options *options = &finder->reader->options;
    return bad_data(finder->reader, finder->where,
                    "the level has no floor: %s (up is \"%c\", max_slope %s, cell_size %s, agent_height %s)",
                    reason, options->up == SKULK_UP_Y ? 'y' : 'z', DECIMAL(options->max_slope),
                    DECIMAL(options->cell_size), DECIMAL(options->agent_height));
}

// The normal's length is twice the triangle's area.
static skulk_vec triangle_normal(skulk_vec a, skulk_vec b, skulk_vec c) {
    skulk_vec u = {b.x - a.x, b.y - a.y, b.z - a.z};
    skulk_vec v = {c.x - a.x, c.y - a.y, c.z - a.z};
    return (skulk_vec){u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
}

// Marks the triangles that face one way to within the steepest slope, and returns whether there are any.
static bool mark_triangles_facing(floor_finder *finder, facing facing) {
    double least_cosine = fmax(vec2_from_degrees(finder->reader->options.max_slope).x - ROUNDING_SLACK, 0);

    bool found_any = false;
    for (size_t i = 0; i < finder->scene.triangle_count; i++) {
        skulk_vec corners[3];
        voxel_scene_triangle(&finder->scene, i, corners);
        skulk_vec normal = triangle_normal(corners[0], corners[1], corners[2]);
        double length = sqrt(normal.x * normal.x + normal.y * normal.y + normal.z * normal.z);

        double rise = facing == FACING_UP ? normal.y : -normal.y;
        finder->is_walkable[i] = rise > least_cosine * length;
        found_any |= finder->is_walkable[i];
    }
    return found_any;
}

static skulk_status mark_walkable(floor_finder *finder) {
    finder->is_walkable = memory_zeroed(finder->reader->memory, finder->scene.triangle_count, 1);
    if (!finder->is_walkable) return no_memory_at(finder->reader, finder->where);
    finder->scene.is_walkable = finder->is_walkable;

    // Where nothing faces up, the geometry was wound the other way.
    if (mark_triangles_facing(finder, FACING_UP)) return SKULK_OK;
    if (mark_triangles_facing(finder, FACING_DOWN)) return SKULK_OK;
    return no_floor(finder, "no face is level enough to stand on");
}

static skulk_status check_cells_covered(const floor_finder *finder) {
    double cell_count = 0;
    for (size_t i = 0; i < finder->scene.triangle_count; i++) {
        skulk_vec corners[3];
        voxel_scene_triangle(&finder->scene, i, corners);
        cell_count += cells_covered(corners);
    }

    if (cell_count <= MAX_CELLS_COVERED) return SKULK_OK;
    return past_limit(finder->reader, finder->where,
                      "the faces cover %.0f cells, and the limit is %d; raise cell_size", cell_count,
                      MAX_CELLS_COVERED);
}

static void report_progress(void *user, double done) {
    floor_finder *finder = user;
    const skulk_read_options *options = &finder->reader->options;
    bool is_small_step = done < finder->reported_progress + PROGRESS_STEP && done < 1;
    if (!options->progress || is_small_step) return;

    finder->reported_progress = done;
    options->progress(options->progress_user, done);
}

#ifdef SKULK_WITH_RECAST

static bool add_loose_triangle(void *user, const skulk_vec corners[3]) {
    floor_finder *finder = user;
    for (int k = 0; k < 3; k++)
        if (!array_push(finder->reader->memory, &finder->loose_corners, corners[k])) return false;
    return true;
}

static skulk_status run_recast(floor_finder *finder) {
    recast_listener listener = {add_loose_triangle, report_progress, finder};
    skulk_status status = recast_find_floor(&finder->scene, &listener, finder->reader->error);
    if (status == SKULK_NO_MEMORY) return no_memory_at(finder->reader, finder->where);
    return reader_locate_error(finder->reader, finder->where, status);
}

#else

static skulk_status run_recast(floor_finder *finder) {
    return missing_library(finder->reader, finder->where, "finding the floor in 3D geometry", "Recast");
}

#endif

static skulk_status add_floor(floor_finder *finder) {
    const level_reader *reader = finder->reader;
    face_list *floor = &finder->floor;
    TRY(run_recast(finder));

    const skulk_vec *corners = finder->loose_corners.items;
    if (!stitch_floor(reader->memory, &finder->scene, corners, finder->loose_corners.count, floor))
        return no_memory_at(reader, finder->where);

    _Static_assert(RECAST_SMALLEST_ISLAND_SIDE == 8, "the message gives this number");
    if (floor->indices.count == 0) return no_floor(finder, "nowhere is there room to stand, 8 cells square");

    for (uint32_t i = 0; i < floor->vertices.count; i++)
        floor->vertices.items[i] = from_voxel_space(finder, floor->vertices.items[i]);

    skulk_faces faces = face_list_view(floor);
    skulk_status status = skulk_level_add_faces(reader->level, &faces, reader->error);
    return reader_locate_error(reader, finder->where, status);
}

// The solids are the triangles, with the vertices as they were given.
static skulk_status add_solids(const floor_finder *finder, const skulk_faces *geometry) {
    skulk_faces faces = face_list_view(&finder->triangles);
    ASSERT(faces.vertex_count == geometry->vertex_count);
    faces.vertices = geometry->vertices;

    skulk_status status = skulk_level_add_solids(finder->reader->level, &faces, finder->reader->error);
    return reader_locate_error(finder->reader, finder->where, status);
}

static skulk_status add_geometry(floor_finder *finder, const skulk_faces *geometry) {
    if (geometry->face_count == 0) return no_floor(finder, "there are no faces");

    TRY(make_scene(finder, geometry));
    TRY(mark_walkable(finder));
    TRY(check_cells_covered(finder));

    TRY(add_solids(finder, geometry));
    TRY(add_floor(finder));
    report_progress(finder, 1);
    return SKULK_OK;
}

skulk_status solid_add_geometry(const level_reader *reader, const char *name, const skulk_faces *geometry) {
    // The progress starts below zero, so that the first report is passed on.
    floor_finder finder = {.reader = reader, .where = whole_file(name), .reported_progress = -1};
    skulk_status status = add_geometry(&finder, geometry);

    face_list_free(reader->memory, &finder.triangles);
    memory_free(reader->memory, finder.is_walkable);
    array_free(reader->memory, &finder.loose_corners);
    face_list_free(reader->memory, &finder.floor);
    return status;
}
