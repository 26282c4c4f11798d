// Chooses a tile's voxels, and takes its triangles through the steps that find its floor.
#include "levels/solid/tile.h"

#include "base/maths.h"
#include "base/random.h"
#include "base/sort.h"
#include "levels/solid/drape.h"
#include "levels/solid/recast.h"
#include "levels/solid/stitch.h"

// These limits are listed in docs/limits.md. Recast numbers heights with 13 bits, and takes a face's corners
// as floats, which further off cannot tell one cell from the next.
enum { MAX_VOXELS_HIGH = 8000, MAX_CELLS_OF_REACH = 1 << 24 };

// Where the limits allow it, this many voxels are as high as a cell is wide.
enum { VOXELS_PER_CELL = 3 };

// Recast keeps headroom in a byte. Rounding takes a voxel off a doorway and a gap must have one to spare, so
// the headroom is lowered by two: a doorway of just the agent's height must do.
enum { LEAST_HEADROOM = 3, MOST_HEADROOM = UINT8_MAX, HEADROOM_ALLOWANCE = 2 };

// With `lowest_agent`, ceilings are measured up to this many times `agent_height`, in up to so many steps.
enum { TALLEST_AGENT = 2, MOST_CEILING_STEPS = 40 };

// A tile with seams looks this many cells past its sides, to know its ledges there.
enum { BORDER_CELLS = 4 };

// This keeps 0.9 / 0.1 from rounding down to 8, and a slope of just max_slope from being too steep.
#define ROUNDING_SLACK 1e-6

// A vertex that is within this share of a cell of the tile's side is on it.
#define ON_SIDE 0.004

// How far the floor may be from the true surface, as a share of `agent_height`: 0.15 by default. That leaves
// room to stay within 0.2 between vertices that may come no nearer to each other.
#define TOLERANCE_SHARE 0.075

// Laying the floor on the surface may try this many triangles, and so many more for each cell and triangle.
enum { BASE_DRAPE_WORK = 1 << 24, DRAPE_WORK_PER_ITEM = 2000 };

typedef struct tile_baker {
    const skulk_allocator *memory;
    const bake_scene *scene;
    const tile *tile;
    baked_floor *floor;

    index_array triangles;    // Those of the scene that touch the tile.
    ARRAY(skulk_vec) corners; // Three for each of those, in the space of the voxels.
    ARRAY(uint8_t) surfaces;  // For each of those, as a voxel_scene has them.
    voxel_scene voxels;       // A view of the last two.
    skulk_vec origin;         // Where the voxels start.

    ARRAY(skulk_vec) loose_corners; // Three for each triangle that Recast has given.
} tile_baker;

bool is_walkable(const skulk_vec corners[3], double max_slope, bool is_inside_out) {
    skulk_vec normal = triangle_normal(corners[0], corners[1], corners[2]);
    double length = sqrt(normal.x * normal.x + normal.y * normal.y + normal.z * normal.z);

    double least_cosine = fmax(vec2_from_degrees(max_slope).x - ROUNDING_SLACK, 0);
    return (is_inside_out ? -normal.y : normal.y) > least_cosine * length;
}

static bool wants_links(const skulk_read_options *options) {
    return options->max_drop > 0 || options->max_jump > 0;
}

// The space of the voxels.

static skulk_vec to_voxel_space(const tile_baker *baker, skulk_vec point) {
    skulk_vec origin = baker->origin;
    return (skulk_vec){(point.x - origin.x) / baker->tile->cell_x,
                       (point.y - origin.y) / baker->scene->options->cell_size,
                       (point.z - origin.z) / baker->tile->cell_z};
}

// A point on a side gets exactly that side's coordinate, which the next tile has too.
static skulk_vec from_voxel_space(const tile_baker *baker, skulk_vec voxel) {
    const tile *tile = baker->tile;
    skulk_vec origin = baker->origin;
    skulk_vec point = {origin.x + voxel.x * tile->cell_x,
                       origin.y + voxel.y * baker->scene->options->cell_size,
                       origin.z + voxel.z * tile->cell_z};
    if (!tile->has_seams) return point;

    if (voxel.x < BORDER_CELLS + ON_SIDE) point.x = tile->box.low_x;
    if (voxel.z < BORDER_CELLS + ON_SIDE) point.z = tile->box.low_z;
    if (voxel.x > BORDER_CELLS + tile->width - ON_SIDE) point.x = tile->box.high_x;
    if (voxel.z > BORDER_CELLS + tile->depth - ON_SIDE) point.z = tile->box.high_z;
    return point;
}

// Sets the height of the voxels, and what is measured in them.
static skulk_status choose_voxel_height(tile_baker *baker, double tile_height, skulk_error *error) {
    const skulk_read_options *options = baker->scene->options;
    voxel_scene *voxels = &baker->voxels;
    double cell = options->cell_size;

    double voxel = fmax(cell / VOXELS_PER_CELL, tile_height / MAX_VOXELS_HIGH);
    if (!(voxel <= cell))
        return error_set(error, SKULK_LIMIT,
                         "the level is %s high, past the limit of %d times its cell_size of %s",
                         DECIMAL(tile_height), MAX_VOXELS_HIGH, DECIMAL(cell));

    double tallest =
        options->lowest_agent > 0 ? TALLEST_AGENT * options->agent_height : options->agent_height;
    voxel = fmax(voxel, tallest / MOST_HEADROOM);
    voxels->voxel_height = voxel / cell;
    if (!(voxels->voxel_height <= MAX_VOXELS_HIGH))
        return error_set(error, SKULK_LIMIT, "a cell_size of %s is too fine for an agent_height of %s",
                         DECIMAL(cell), DECIMAL(options->agent_height));

    double agent_voxels = floor(least_headroom(options) / voxel + ROUNDING_SLACK);
    double climb_voxels = floor(options->max_climb / voxel + ROUNDING_SLACK);
    voxels->headroom = (int)fmax(agent_voxels - HEADROOM_ALLOWANCE, LEAST_HEADROOM);
    voxels->climb = (int)fmin(climb_voxels, voxels->headroom - 1);

    if (options->lowest_agent > 0) {
        voxels->highest_ceiling = (int)floor(tallest / voxel + ROUNDING_SLACK);
        voxels->ceiling_step = voxels->highest_ceiling / (MOST_CEILING_STEPS + 1) + 1;
    }
    return SKULK_OK;
}

// Lists the triangles in the scene's order, on which Recast's result depends.
static bool list_triangles(tile_baker *baker) {
    plan_box reach = plan_box_grown(baker->tile->box, BORDER_CELLS * baker->scene->options->cell_size);
    ARRAY(uint64_t) found = {0};
    int64_t work = 0;
    bool succeeded = true;
    surface_search search = surface_search_begin(&baker->scene->index, reach, &work);
    while (succeeded && surface_search_next(&search))
        succeeded = array_push(baker->memory, &found, search.triangle);

    succeeded = succeeded && array_reserve(baker->memory, &baker->triangles, found.count);
    if (succeeded && found.count > 0) sort_keys(found.items, found.count);
    for (uint32_t i = 0; succeeded && i < found.count; i++)
        baker->triangles.items[baker->triangles.count++] = (uint32_t)found.items[i];
    array_free(baker->memory, &found);
    return succeeded;
}

// Fits the voxels around the tile's triangles, of which there is at least one.
static skulk_status choose_voxels(tile_baker *baker, skulk_error *error) {
    double low = INFINITY;
    double high = -INFINITY;
    for (uint32_t i = 0; i < baker->triangles.count; i++) {
        skulk_vec corners[3];
        surface_index_triangle(&baker->scene->index, baker->triangles.items[i], corners);
        low = lesser(lesser(low, corners[0].y), lesser(corners[1].y, corners[2].y));
        high = greater(greater(high, corners[0].y), greater(corners[1].y, corners[2].y));
    }
    TRY(choose_voxel_height(baker, high - low, error));

    const tile *tile = baker->tile;
    voxel_scene *voxels = &baker->voxels;
    voxels->border = tile->has_seams ? BORDER_CELLS : 0;
    voxels->width = tile->width + 2 * voxels->border;
    voxels->depth = tile->depth + 2 * voxels->border;
    voxels->is_clipped = tile->is_clipped;

    // The voxels start half of one lower. Round heights then lie in the middle of a voxel, where no rounding
    // of a float moves them to the next.
    baker->origin = (skulk_vec){tile->box.low_x - voxels->border * tile->cell_x,
                                low - voxels->voxel_height * baker->scene->options->cell_size / 2,
                                tile->box.low_z - voxels->border * tile->cell_z};
    return SKULK_OK;
}

static bool fill_voxel_scene(tile_baker *baker) {
    const bake_scene *scene = baker->scene;
    uint32_t count = baker->triangles.count;
    if (!array_reserve(baker->memory, &baker->corners, 3 * (size_t)count)) return false;
    if (!array_reserve(baker->memory, &baker->surfaces, count)) return false;

    for (uint32_t i = 0; i < count; i++) {
        uint32_t triangle = baker->triangles.items[i];
        skulk_vec *corners = &baker->corners.items[3 * (size_t)i];
        surface_index_triangle(&scene->index, triangle, corners);

        uint8_t material = scene->materials ? scene->materials[triangle] : 0;
        bool is_floor = is_walkable(corners, scene->options->max_slope, scene->index.is_inside_out);
        baker->surfaces.items[i] = is_floor ? (uint8_t)(SURFACE_PLAIN + material) : SURFACE_STEEP;
        baker->voxels.has_materials |= material > 0;
        for (int k = 0; k < 3; k++) corners[k] = to_voxel_space(baker, corners[k]);
    }

    baker->voxels.corners = baker->corners.items;
    baker->voxels.surfaces = baker->surfaces.items;
    baker->voxels.triangle_count = count;
    return true;
}

// Only a face that `clip` cuts can reach so far.
static skulk_status check_reach(const tile_baker *baker, skulk_error *error) {
    for (size_t i = 0; i < 3 * baker->voxels.triangle_count; i++) {
        skulk_vec corner = baker->voxels.corners[i];
        double cells = greater(fabs(corner.x), fabs(corner.z));
        if (cells > MAX_CELLS_OF_REACH)
            return error_set(
                error, SKULK_LIMIT,
                "a face reaches %.0f cells from clip, past the limit of %d; cut it into smaller ones", cells,
                MAX_CELLS_OF_REACH);
    }
    return SKULK_OK;
}

// Finding the floor.

#ifdef SKULK_WITH_RECAST

static bool add_loose_triangle(void *user, const skulk_vec corners[3]) {
    tile_baker *baker = user;
    for (int k = 0; k < 3; k++)
        if (!array_push(baker->memory, &baker->loose_corners, corners[k])) return false;
    return true;
}

static bool begin_patch(void *user, int material, int ceiling) {
    tile_baker *baker = user;
    double headroom = ceiling * baker->voxels.voxel_height * baker->scene->options->cell_size;
    floor_patch patch = {(uint32_t)material, headroom, baker->floor->patch_points.count, 0};
    return array_push(baker->memory, &baker->floor->patches, patch);
}

static bool add_patch_point(void *user, skulk_vec point) {
    tile_baker *baker = user;
    baked_floor *floor = baker->floor;
    array_at(&floor->patches, floor->patches.count - 1).count++;
    return array_push(baker->memory, &floor->patch_points, from_voxel_space(baker, point));
}

static void pass_on_progress(void *user, double done) {
    const tile *tile = ((const tile_baker *)user)->tile;
    if (tile->progress) tile->progress(tile->progress_user, done);
}

static skulk_status run_recast(tile_baker *baker, skulk_error *error) {
    recast_listener listener = {add_loose_triangle, begin_patch, add_patch_point, pass_on_progress, baker};
    return recast_find_floor(&baker->voxels, &listener, error);
}

#else

static skulk_status run_recast(tile_baker *baker, skulk_error *error) {
    (void)baker;
    return error_set(error, SKULK_UNSUPPORTED,
                     "finding the floor in 3D geometry needs Recast, which this Skulk was built without");
}

#endif

static bool list_outline(const tile_baker *baker, const floor_mesh *mesh, const seams *seams) {
    for (uint32_t edge = 0; edge < mesh->twins.count; edge++) {
        skulk_vec a = edge_start(mesh, edge);
        skulk_vec b = edge_end(mesh, edge);
        if (mesh->twins.items[edge] != EDGE_OPEN || seam_through(seams, a, b)) continue;

        if (!array_push(baker->memory, &baker->floor->outline, a)) return false;
        if (!array_push(baker->memory, &baker->floor->outline, b)) return false;
    }
    return true;
}

static bool lay_on_surface(const tile_baker *baker) {
    const skulk_read_options *options = baker->scene->options;
    const voxel_scene *voxels = &baker->voxels;
    double cell = options->cell_size;
    ground ground = {
        .scene = &baker->scene->index,
        .cell = cell,
        .step = greater((voxels->climb + 0.5) * voxels->voxel_height, 1) * cell,
        .tolerance = greater(TOLERANCE_SHARE * options->agent_height, cell / VOXELS_PER_CELL / 2),
        .work = BASE_DRAPE_WORK +
                DRAPE_WORK_PER_ITEM * ((int64_t)voxels->width * voxels->depth + baker->triangles.count),
    };

    seams seams = {0};
    floor_mesh mesh = {0};
    bool succeeded = !baker->tile->has_seams || seams_find(baker->memory, &ground, baker->tile->box, &seams);
    succeeded = succeeded && floor_mesh_init(&mesh, baker->memory, &baker->floor->triangles);

    // The outline is taken while its edges are still long.
    succeeded = succeeded && (!wants_links(options) || list_outline(baker, &mesh, &seams));
    succeeded = succeeded && drape_floor(&mesh, &ground, &seams);

    floor_mesh_free(&mesh);
    seams_free(baker->memory, &seams);
    return succeeded;
}

static skulk_status bake(tile_baker *baker, skulk_error *error) {
    const tile *tile = baker->tile;
    if (!list_triangles(baker)) return SKULK_NO_MEMORY;
    if (baker->triangles.count == 0) return SKULK_OK;

    TRY(choose_voxels(baker, error));
    if (!fill_voxel_scene(baker)) return SKULK_NO_MEMORY;
    TRY(check_reach(baker, error));
    TRY(run_recast(baker, error));

    face_list *floor = &baker->floor->triangles;
    if (!stitch_floor(baker->memory, &baker->voxels, baker->loose_corners.items, baker->loose_corners.count,
                      floor))
        return SKULK_NO_MEMORY;
    for (uint32_t i = 0; i < floor->vertices.count; i++)
        floor->vertices.items[i] = from_voxel_space(baker, floor->vertices.items[i]);

    if (tile->rough_floor && !face_list_append(baker->memory, tile->rough_floor, face_list_view(floor)))
        return SKULK_NO_MEMORY;
    return floor->indices.count == 0 || lay_on_surface(baker) ? SKULK_OK : SKULK_NO_MEMORY;
}

skulk_status tile_bake(const skulk_allocator *memory, const bake_scene *scene, const tile *tile,
                       baked_floor *out, skulk_error *error) {
    tile_baker baker = {.memory = memory, .scene = scene, .tile = tile, .floor = out};
    skulk_status status = bake(&baker, error);

    array_free(memory, &baker.triangles);
    array_free(memory, &baker.corners);
    array_free(memory, &baker.surfaces);
    array_free(memory, &baker.loose_corners);
    return status;
}

// Fingerprints.

static uint64_t hash_numbers(uint64_t hash, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) hash = random_mix(hash ^ sort_key(numbers[i])) + 1;
    return hash;
}

static uint64_t hash_settings(const bake_scene *scene, const tile *tile) {
    const skulk_read_options *options = scene->options;
    const double of_scene[] = {options->cell_size,        options->agent_height, options->max_climb,
                               options->max_slope,        options->lowest_agent, wants_links(options),
                               scene->index.is_inside_out};

    const double of_tile[] = {
        tile->box.low_x, tile->box.low_z, tile->box.high_x, tile->box.high_z, tile->width,
        tile->depth,     tile->cell_x,    tile->cell_z,     tile->has_seams,  tile->rough_floor != NULL};

    uint64_t hash = hash_numbers(0, of_scene, COUNT_OF(of_scene));
    hash = hash_numbers(hash, of_tile, COUNT_OF(of_tile));
    for (int side = 0; side < SIDE_COUNT; side++)
        hash = hash_numbers(hash, &(double){tile->is_clipped[side]}, 1);
    return hash;
}

bool tile_fingerprint(const skulk_allocator *memory, const bake_scene *scene, const tile *tile,
                      uint64_t *out) {
    tile_baker baker = {.memory = memory, .scene = scene, .tile = tile};
    bool is_listed = list_triangles(&baker);

    *out = hash_settings(scene, tile);
    for (uint32_t i = 0; i < baker.triangles.count; i++) {
        uint32_t triangle = baker.triangles.items[i];
        double material = scene->materials ? scene->materials[triangle] : 0;
        *out = hash_numbers(*out, &material, 1);

        skulk_vec corners[3];
        surface_index_triangle(&scene->index, triangle, corners);
        for (int k = 0; k < 3; k++)
            *out = hash_numbers(*out, (double[]){corners[k].x, corners[k].y, corners[k].z}, 3);
    }

    array_free(memory, &baker.triangles);
    return is_listed;
}

// Baked floors.

bool baked_floor_append(const skulk_allocator *memory, baked_floor *floor, const baked_floor *more) {
    for (uint32_t i = 0; i < more->patches.count; i++) {
        floor_patch patch = more->patches.items[i];
        patch.first += floor->patch_points.count;
        if (!array_push(memory, &floor->patches, patch)) return false;
    }

    for (uint32_t i = 0; i < more->patch_points.count; i++)
        if (!array_push(memory, &floor->patch_points, more->patch_points.items[i])) return false;
    for (uint32_t i = 0; i < more->outline.count; i++)
        if (!array_push(memory, &floor->outline, more->outline.items[i])) return false;
    return face_list_append(memory, &floor->triangles, face_list_view(&more->triangles));
}

void baked_floor_free(const skulk_allocator *memory, baked_floor *floor) {
    face_list_free(memory, &floor->triangles);
    array_free(memory, &floor->patches);
    array_free(memory, &floor->patch_points);
    array_free(memory, &floor->outline);
}
