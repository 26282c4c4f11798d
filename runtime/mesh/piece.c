// Makes and frees pieces.
#include "mesh/piece.h"

#include "base/error.h"
#include "mesh/build.h"
#include "mesh/mesh.h"

static bool needs_survey(const skulk_piece *piece) {
    const skulk_level *level = piece->level;
    if (!piece_has_floor(piece)) return false;
    if (piece->floor_bounds.low.z != piece->floor_bounds.high.z || level->links.count > 0) return true;

    for (uint32_t i = 0; i < level->shapes.count; i++)
        if (level->shapes.items[i].kind == SHAPE_SOLID) return true;
    return false;
}

/// An end that lies beyond the piece is meant for a neighbour's floor, and stays where it is.
static void drop_link_end(const skulk_piece *piece, const nav_mesh *mesh, vec3 *end) {
    nav_spot spot;
    if (box3_distance_in_plan(piece->floor_bounds, plan(*end)) == 0 && nav_snap(mesh, *end, &spot))
        *end = spot.at;
    else if (is_ground(end->z))
        end->z = piece->floor_bounds.low.z;
}

/// Meshes the piece by itself, and keeps what that shows.
static skulk_status survey(skulk_piece *piece, skulk_error *error) {
    const skulk_allocator *memory = &piece->level->memory;
    TRY(prepared_level_create(memory, piece->level, NATURAL_FORM, &piece->alone, error));
    mesh_builder *builder = mesh_builder_create(memory);
    if (!builder) return error_no_memory(error);

    prepared_level *alone = piece->alone;
    nav_mesh *mesh = mesh_create_base(builder, alone);
    skulk_status status = mesh ? SKULK_OK : mesh_builder_failure(builder, error);
    for (uint32_t i = 0; mesh && i < alone->links.count; i++) {
        drop_link_end(piece, mesh, &alone->links.items[i].from);
        drop_link_end(piece, mesh, &alone->links.items[i].to);
    }

    mesh_destroy(mesh);
    mesh_builder_destroy(builder);
    array_free(memory, &alone->segments);
    array_free(memory, &alone->shapes);
    return status;
}

static skulk_status fill_piece(skulk_piece *piece, const char *name, skulk_error *error) {
    piece->level->has_room = false;
    piece->fingerprint = level_full_fingerprint(piece->level);
    piece->floor_bounds = level_floor_bounds(piece->level);

    if (name) piece->name = memory_copy_text(&piece->level->memory, name);
    if (name && !piece->name) return error_no_memory(error);
    return needs_survey(piece) ? survey(piece, error) : SKULK_OK;
}

skulk_status piece_adopt(skulk_level *level, const char *name, skulk_piece **out, skulk_error *error) {
    ASSERT(level->spawns.count == 0);
    skulk_piece *piece = memory_zeroed(&level->memory, 1, sizeof *piece);
    if (!piece) {
        skulk_level_destroy(level);
        return error_no_memory(error);
    }

    atomic_init(&piece->users, 1);
    piece->level = level;
    skulk_status status = fill_piece(piece, name, error);
    if (status == SKULK_OK)
        *out = piece;
    else
        skulk_piece_destroy(piece);
    return status;
}

skulk_status skulk_piece_create(const skulk_level *level, const char *name, skulk_piece **out,
                                skulk_error *error) {
    if (!level || !out) return error_set(error, SKULK_INVALID, "%s is NULL", level ? "out" : "level");
    *out = NULL;

    skulk_level *copy = level_copy(&level->memory, level);
    return copy ? piece_adopt(copy, name, out, error) : error_no_memory(error);
}

skulk_piece *piece_retain(skulk_piece *piece) {
    if (piece) atomic_fetch_add(&piece->users, 1);
    return piece;
}

void skulk_piece_destroy(skulk_piece *piece) {
    if (!piece || atomic_fetch_sub(&piece->users, 1) > 1) return;

    skulk_allocator memory = piece->level->memory; // A copy, since the level is freed first.
    prepared_level_release(piece->alone);
    skulk_level_destroy(piece->level);
    memory_free(&memory, piece->name);
    memory_free(&memory, piece);
}
