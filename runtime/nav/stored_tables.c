// Stores a level's hub tables as an extra of the `.skulk` format.
#include "nav/stored_tables.h"

#include "base/error.h"
#include "level/baked_format.h"
#include "nav/radii.h"

/// Raise this whenever a level gets other labels than before. A table of any other version is ignored, since
/// it could settle ties, and count work, otherwise than the table of a peer that built its own.
enum { STORED_TABLES_VERSION = 1 };

/// Each radius has two tables at the most, and radius 0 is always among them.
enum { MOST_BAKED_RADII = 8, MOST_STORED_TABLES = 2 * (MOST_BAKED_RADII + 1) };

// Reading.

static bool load_table(bare_level *bare, double radius, bool is_relaxed, reader labels) {
    bare_mesh *mesh;
    skulk_status status = bare_mesh_acquire(bare, radius, &mesh, NULL);
    if (status != SKULK_OK) return status != SKULK_NO_MEMORY;

    guide **slot = is_relaxed ? &mesh->relaxed_table : &mesh->table;
    stored_table verdict = STORED_TABLE_DOES_NOT_FIT;
    if (!*slot) {
        *slot = guide_create(mesh->mesh, is_relaxed ? GUIDE_RELAXED_TABLE : GUIDE_TABLE, NULL, 0);
        verdict = *slot ? guide_build_from_stored(*slot, labels) : STORED_TABLE_NO_MEMORY;
    }

    if (verdict == STORED_TABLE_FITS) {
        bare_mesh_keep(bare, mesh);
        if (!bare_mesh_find_components(mesh)) verdict = STORED_TABLE_NO_MEMORY;
    }
    bare_mesh_release(bare, mesh);
    return verdict != STORED_TABLE_NO_MEMORY;
}

bool stored_tables_load(bare_level *bare, const skulk_level *level) {
    reader in = {.at = level->path_tables.items, .left = level->path_tables.count};
    if (in.left == 0 || read_u32(&in) != STORED_TABLES_VERSION) return true;
    if (read_u64(&in) != bare->level->fingerprint) return true;

    for (int i = 0; i < MOST_STORED_TABLES && in.left > 0; i++) {
        double radius = read_finite(&in);
        bool is_relaxed = read_u8(&in) != 0;
        reader labels = read_sized(&in);
        if (in.failed || radius < 0) break;
        if (!load_table(bare, radius, is_relaxed, labels)) return false;
    }
    return true;
}

// Writing.

static void write_table(writer *out, const guide *guide) {
    if (!guide_is_ready(guide)) return;

    write_f64(out, guide->graph.mesh->radius);
    write_u8(out, guide->kind == GUIDE_RELAXED_TABLE);
    uint32_t begun = write_begin_sized(out);
    hub_table_write(&guide->table, out);
    write_end_sized(out, begun);
}

static skulk_status build_tables(bare_level *bare, double radius, skulk_error *error) {
    TRY(radii_check(radius, error));

    bare_mesh *mesh;
    TRY(bare_mesh_acquire(bare, radius, &mesh, error));
    bare_mesh_keep(bare, mesh);
    bare_mesh_release(bare, mesh);

    guide_slots slots = bare_level_all_guides(bare, mesh);
    for (uint32_t i = 0; i < slots.count; i++)
        if (slots.items[i].kind != GUIDE_LANDMARKS && !guide_slot_build(slots.items[i], INT64_MAX))
            return error_no_memory(error);
    return SKULK_OK;
}

static skulk_status bake_with_tables(const skulk_level *level, bare_level *bare, const double *radii,
                                     size_t count, skulk_bytes *out, skulk_error *error) {
    TRY(build_tables(bare, 0, error));
    for (size_t i = 0; i < count; i++) TRY(build_tables(bare, radii[i], error));

    writer file = {.memory = &level->memory};
    level_write(level, &file);
    write_raw(&file, BAKED_EXTRA_PATH_TABLES, BAKED_EXTRA_NAME_SIZE);
    uint32_t begun = write_begin_sized(&file);
    write_u32(&file, STORED_TABLES_VERSION);
    write_u64(&file, bare->level->fingerprint);
    for (uint32_t i = 0; i < bare->meshes.count; i++) {
        write_table(&file, bare->meshes.items[i]->table);
        write_table(&file, bare->meshes.items[i]->relaxed_table);
    }
    write_end_sized(&file, begun);
    return writer_finish(&file, out, error);
}

skulk_status skulk_level_bake_prepared(const skulk_level *level, const double *radii, size_t count,
                                       skulk_bytes *out, skulk_error *error) {
    if (!level || !out) return error_set(error, SKULK_INVALID, "%s is NULL", level ? "out" : "level");
    *out = (skulk_bytes){0};
    if (!radii && count > 0) return error_set(error, SKULK_INVALID, "radii is NULL");
    if (count > MOST_BAKED_RADII)
        return error_set(error, SKULK_LIMIT, "%zu radii are to be baked; the limit is %d", count,
                         MOST_BAKED_RADII);

    bare_level *bare;
    TRY(bare_level_create(&level->memory, level, &bare, error));
    skulk_status status = bake_with_tables(level, bare, radii, count, out, error);
    bare_level_release(bare);
    return status;
}
