// Checks a scene's geometry, has it baked, and gives the level its solids and its floor.
#include "levels/solid/solid.h"

#include "base/maths.h"
#include "levels/solid/advice.h"
#include "levels/solid/ledges.h"
#include "levels/solid/patches.h"
#include "levels/solid/recast.h"
#include "levels/solid/tiling.h"
#include "levels/solid/triangulate.h"

#include <inttypes.h>

// This limit is listed in docs/limits.md. It is the core's.
#define LARGEST_COORDINATE 1e12

typedef struct floor_finder {
    const level_reader *reader;
    location where;
    const solid_geometry *geometry;

    face_list triangles;      // The geometry, with y up.
    ARRAY(uint8_t) materials; // For each of those triangles, if the geometry has any.
    bake_scene scene;         // A view of those two.

    baked_floor floor;
    face_list rough_floor; // As Skulk 0.1.0 made it, with y up. It is empty unless saves may be from then.
} floor_finder;

uint8_t solid_material(const level_reader *reader, const char *name) {
    const skulk_material_area *area = reader_find_material(reader, name);
    return area ? (uint8_t)(area - reader->options.areas_by_material + 1) : 0;
}

bool solid_is_in_clip(const skulk_read_options *options, skulk_vec point) {
    if (!options->has_clip) return true;

    plan_box box = clip_box(options);
    point = to_y_up(point, options->up);
    return point.x >= box.low_x && point.x < box.high_x && point.z >= box.low_z && point.z < box.high_z;
}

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

// The scene.

static skulk_status make_triangles(floor_finder *finder) {
    const level_reader *reader = finder->reader;
    const skulk_faces *faces = &finder->geometry->faces;
    face_list *triangles = &finder->triangles;
    TRY(triangulate_faces(reader, finder->where, faces, triangles));

    TRY(reader_reserve(reader, finder->where, &triangles->vertices, faces->vertex_count));
    for (size_t i = 0; i < faces->vertex_count; i++)
        triangles->vertices.items[triangles->vertices.count++] =
            to_y_up(faces->vertices[i], reader->options.up);

    for (uint32_t i = 0; i < triangles->indices.count; i++) {
        skulk_vec point = triangles->vertices.items[triangles->indices.items[i]];
        double furthest = greater(fabs(point.x), greater(fabs(point.y), fabs(point.z)));
        if (furthest > LARGEST_COORDINATE)
            return past_limit(reader, finder->where, "a face has the coordinate %s, past the limit of %s",
                              DECIMAL(furthest), DECIMAL(LARGEST_COORDINATE));
    }
    return SKULK_OK;
}

static skulk_status give_triangles_materials(floor_finder *finder) {
    const level_reader *reader = finder->reader;
    const solid_geometry *geometry = finder->geometry;
    bool is_used[READ_MAX_MATERIALS + 1] = {false};

    for (size_t face = 0; geometry->materials && face < geometry->faces.face_count; face++) {
        is_used[geometry->materials[face]] = true;
        for (uint32_t k = 2; k < face_corner_count(&geometry->faces, face); k++)
            TRY(reader_push(reader, finder->where, &finder->materials, geometry->materials[face]));
    }
    ASSERT(finder->materials.count == 0 || finder->materials.count == finder->triangles.indices.count / 3);

    for (size_t i = 0; i < reader->options.material_count; i++)
        if (!is_used[i + 1])
            reader_warn(reader, finder->where, "areas_by_material names \"%.100s\", which no face has",
                        reader->options.areas_by_material[i].material);
    return SKULK_OK;
}

static bool has_walkable_face(const floor_finder *finder, bool is_inside_out) {
    const skulk_vec *vertices = finder->triangles.vertices.items;
    const index_array *indices = &finder->triangles.indices;
    for (const uint32_t *at = indices->items; at < indices->items + indices->count; at += 3) {
        skulk_vec corners[] = {vertices[at[0]], vertices[at[1]], vertices[at[2]]};
        if (is_walkable(corners, finder->reader->options.max_slope, is_inside_out)) return true;
    }
    return false;
}

static skulk_status make_scene(floor_finder *finder) {
    const level_reader *reader = finder->reader;
    TRY(make_triangles(finder));
    TRY(give_triangles_materials(finder));

    bake_scene *scene = &finder->scene;
    *scene = (bake_scene){.options = &reader->options, .materials = finder->materials.items};
    if (!surface_index_build(reader->memory, &finder->triangles, &scene->index))
        return no_memory_at(reader, finder->where);

    // Where nothing faces up, the geometry was wound the other way.
    scene->index.is_inside_out = !has_walkable_face(finder, false);
    return SKULK_OK;
}

// Whether the host asks for nothing that Skulk 0.1.0 lacked.
static bool has_only_old_options(const skulk_read_options *options) {
    bool changes_floor = options->has_clip || options->lowest_agent > 0 || options->material_count > 0;
    return !changes_floor && options->ignore_layer_count == 0;
}

// It is no failure here if the floor stays empty.
static skulk_status find_floor(floor_finder *finder) {
    const level_reader *reader = finder->reader;
    if (finder->geometry->faces.face_count == 0) return SKULK_OK;
    TRY(make_scene(finder));

    bool may_have_old_saves = finder->geometry->may_have_old_saves && has_only_old_options(&reader->options);
    return tiling_bake(reader, finder->where, &finder->scene, &finder->floor,
                       may_have_old_saves ? &finder->rough_floor : NULL);
}

static void free_finder(floor_finder *finder) {
    const skulk_allocator *memory = finder->reader->memory;
    face_list_free(memory, &finder->triangles);
    array_free(memory, &finder->materials);
    surface_index_free(memory, &finder->scene.index);
    baked_floor_free(memory, &finder->floor);
    face_list_free(memory, &finder->rough_floor);
}

// A scene with no floor.

static bool finds_floor_with(const void *user, const skulk_read_options *options) {
    const floor_finder *failed = user;
    level_reader reader = {
        .options = *options, .memory = failed->reader->memory, .error = &reader.spare_error};
    reader.options.note = NULL;
    reader.options.progress = NULL;
    reader.options.kept_tiles = NULL;

    floor_finder finder = {.reader = &reader, .where = failed->where, .geometry = failed->geometry};
    bool has_floor = find_floor(&finder) == SKULK_OK && finder.floor.triangles.indices.count > 0;
    free_finder(&finder);
    return has_floor;
}

static skulk_status refuse_without_floor(const floor_finder *finder) {
    const skulk_read_options *options = &finder->reader->options;
    if (finder->geometry->faces.face_count == 0)
        return bad_data(finder->reader, finder->where, "the level has no floor: there are no faces");

    bool has_level_face = !finder->scene.index.is_inside_out || has_walkable_face(finder, true);
    plan_box box = options->has_clip ? clip_box(options) : finder->scene.index.box;
    phrase advice = advise_on_floor(options, greater(box.high_x - box.low_x, box.high_z - box.low_z),
                                    finds_floor_with, finder);

    _Static_assert(RECAST_SMALLEST_ISLAND_SIDE == 8, "the message gives this number");
    return bad_data(
        finder->reader, finder->where,
        "the level has no floor%s: %s (up is \"%c\", max_slope %s, cell_size %s, agent_height %s)%s",
        options->has_clip ? " in clip" : "",
        has_level_face ? "nowhere is there room to stand, 8 cells square"
                       : "no face is level enough to stand on",
        options->up == SKULK_UP_Y ? 'y' : 'z', DECIMAL(options->max_slope), DECIMAL(options->cell_size),
        DECIMAL(options->agent_height), advice.text);
}

// The level.

static skulk_status add_triangles_as_solids(const floor_finder *finder, skulk_level *level,
                                            const uint32_t *indices, size_t count) {
    const skulk_faces *given = &finder->geometry->faces;
    skulk_faces faces = {given->vertices, given->vertex_count, indices, NULL, count};
    return reader_locate_error(finder->reader, finder->where,
                               skulk_level_add_solids(level, &faces, finder->reader->error));
}

// The solids are the triangles, with the vertices as they were given. A chunk has those that touch its box.
static skulk_status add_solids(const floor_finder *finder, skulk_level *level) {
    const level_reader *reader = finder->reader;
    const index_array *all = &finder->triangles.indices;
    if (!reader->options.has_clip) return add_triangles_as_solids(finder, level, all->items, all->count / 3);

    face_list touching = {0};
    int64_t work = 0;
    bool is_listed = true;
    surface_search search = surface_search_begin(&finder->scene.index, clip_box(&reader->options), &work);
    while (is_listed && surface_search_next(&search)) {
        const uint32_t *corners = &all->items[3 * (size_t)search.triangle];
        is_listed = face_list_add_triangle(reader->memory, &touching, corners[0], corners[1], corners[2]);
    }

    skulk_status status = is_listed ? SKULK_OK : no_memory_at(reader, finder->where);
    if (is_listed && touching.indices.count > 0)
        status = add_triangles_as_solids(finder, level, touching.indices.items, touching.indices.count / 3);
    face_list_free(reader->memory, &touching);
    return status;
}

// It turns the floor to the level's axes.
static skulk_status add_solids_and_floor(const floor_finder *finder, skulk_level *level, face_list *floor) {
    const level_reader *reader = finder->reader;
    TRY(add_solids(finder, level));

    for (uint32_t i = 0; i < floor->vertices.count; i++)
        floor->vertices.items[i] = from_y_up(floor->vertices.items[i], reader->options.up);
    skulk_faces faces = face_list_view(floor);
    return reader_locate_error(reader, finder->where, skulk_level_add_faces(level, &faces, reader->error));
}

static skulk_status accept_old_saves(floor_finder *finder) {
    const level_reader *reader = finder->reader;
    level_reader older;
    TRY(reader_fork(reader, finder->where, &older));

    skulk_status status = add_solids_and_floor(finder, older.level, &finder->rough_floor);
    if (status == SKULK_OK)
        status = reader_locate_error(reader, finder->where,
                                     skulk_level_accept_saves_of(reader->level, older.level, reader->error));
    skulk_level_destroy(older.level);
    return status;
}

static skulk_status add_geometry(floor_finder *finder) {
    const level_reader *reader = finder->reader;
    const skulk_read_options *options = &reader->options;
    TRY(find_floor(finder));
    if (finder->floor.triangles.indices.count == 0) return refuse_without_floor(finder);

    if (finder->floor.outline.count > 0)
        TRY(ledges_add_links(reader, finder->where, &finder->scene.index, &finder->floor));
    TRY(add_solids_and_floor(finder, reader->level, &finder->floor.triangles));
    TRY(patches_add_areas(reader, finder->where, &finder->floor));
    if (finder->rough_floor.indices.count > 0) TRY(accept_old_saves(finder));

    if (options->progress) options->progress(options->progress_user, 1);
    return SKULK_OK;
}

skulk_status solid_add_geometry(const level_reader *reader, const char *name,
                                const solid_geometry *geometry) {
    floor_finder finder = {.reader = reader, .where = whole_file(name), .geometry = geometry};
    skulk_status status = add_geometry(&finder);
    free_finder(&finder);
    return status;
}
