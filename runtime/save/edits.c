#include "save/edits.h"

#include "base/error.h"
#include "save/file.h"

enum stored_form { STORED_WIDE = 1, STORED_DEEP = 2 };
enum stored_patch { STORED_ABSENT = 0, STORED_BLOCK = 1, STORED_WHOLE = 2, STORED_BY_NAME = 3 };
enum { LEAST_TEXT_SIZE = 4 };

// Writing.

static void write_level(writer *out, const skulk_level *level) {
    // The piece may be shared with other threads, so its own allocator is not called.
    skulk_level borrowed = *level;
    borrowed.memory = *out->memory;

    skulk_bytes baked;
    if (skulk_level_bake(&borrowed, &baked, NULL) != SKULK_OK) {
        out->failed = true;
        return;
    }

    write_u32(out, (uint32_t)baked.size);
    write_raw(out, baked.data, baked.size);
    skulk_bytes_free(&baked);
}

static void write_edit(writer *out, const nav *nav, const patch_plan *plan) {
    const skulk_piece *piece = plan->piece;
    bool is_by_name = piece->name && nav_edits(nav)->source.find;
    write_u8(out, is_by_name ? STORED_BY_NAME : STORED_WHOLE);
    write_u8(out, (uint8_t)plan->kind);
    write_vec3(out, plan->offset);
    for (slot_kind kind = 0; kind < SLOT_KINDS; kind++) write_u32(out, plan->first_slots[kind]);

    write_text(out, piece->name);
    write_u64(out, piece->fingerprint);
    if (!is_by_name) write_level(out, piece->level);
}

void write_patches(writer *out, const nav *nav, const patch_list *patches, const patch_list *known) {
    patch_difference difference = {.id = 0};
    while (patch_lists_differ(patches, known, difference.id, &difference)) {
        const level_patch *patch = difference.held;
        write_u64(out, difference.id);
        if (!patch) {
            write_u8(out, STORED_ABSENT);
        } else if (patch->plan.piece) {
            write_edit(out, nav, &patch->plan);
        } else {
            write_u8(out, STORED_BLOCK);
            write_raw(out, patch->plan.cells, CELLS_PER_BLOCK);
        }
    }
    write_u64(out, 0);
}

static void write_schedule(writer *out, const table_schedule *schedule) {
    write_f64(out, schedule->quiet_seconds);
    write_f64(out, schedule->back_off_seconds);
    write_u8(out, schedule->follows_edit);
    write_u8(out, (uint8_t)schedule->count);
    write_u8(out, (uint8_t)schedule->labelled_count);
    write_u8(out, (uint8_t)schedule->finished_count);

    for (uint32_t i = 0; i < schedule->count; i++) {
        write_f64(out, schedule->tables[i].radius);
        write_u64(out, (uint64_t)schedule->tables[i].work);
    }
}

void write_edits(writer *out, const nav *nav) {
    const level_edits *edits = nav_edits(nav);
    if (!edits->has_had_any) return;

    level_form form = nav_form(nav);
    write_u8(out, (uint8_t)((form.is_wide ? STORED_WIDE : 0) | (form.is_deep ? STORED_DEEP : 0)));
    write_u32(out, edits->link_count);
    write_u32(out, edits->names.texts.count);
    for (uint32_t i = 0; i < edits->names.texts.count; i++) write_text(out, edits->names.texts.items[i]);
    write_patches(out, nav, &edits->patches, &(patch_list){0});
    write_schedule(out, &edits->schedule);
}

// Reading.

/// What a save says of a piece.
typedef struct stored_piece {
    const char *name;
    uint64_t fingerprint;
    reader baked; ///< Empty unless it is whole.
} stored_piece;

static bool is_that_piece(const skulk_piece *piece, const stored_piece *stored) {
    if (!piece || piece->fingerprint != stored->fingerprint) return false;
    return piece->name && stored->name ? strcmp(piece->name, stored->name) == 0 : piece->name == stored->name;
}

static skulk_status unbake_piece(const skulk_allocator *memory, const stored_piece *stored, skulk_piece **out,
                                 skulk_error *error) {
    skulk_level *level;
    TRY(skulk_level_unbake(stored->baked.at, stored->baked.left, memory, &level, error));
    skulk_status status = skulk_piece_create(level, stored->name, out, error);
    skulk_level_destroy(level);
    return status;
}

static skulk_status ask_for_piece(const nav *nav, const stored_piece *stored, skulk_piece **out,
                                  skulk_error *error) {
    if (!stored->name) return error_damaged_nav(error);

    piece_source source = nav_edits(nav)->source;
    skulk_piece *piece = source.find ? source.find(source.user, stored->name) : NULL;
    if (!piece)
        return error_set(error, SKULK_NOT_FOUND, "the save needs the piece \"%s\", and the host gave none",
                         stored->name);
    if (!is_that_piece(piece, stored))
        return error_set(
            error, SKULK_NOT_FOUND,
            "the save needs the piece \"%s\", and the host gave one with other shapes or another name",
            stored->name);

    *out = piece_retain(piece);
    return SKULK_OK;
}

/// The caller becomes a user of the plan's piece.
static skulk_status read_edit(reader *in, const skulk_allocator *memory, const nav *nav, bool is_whole,
                              patch_plan *plan, skulk_error *error) {
    uint8_t kind = read_u8(in);
    plan->offset = read_vec3(in);
    for (slot_kind slots = 0; slots < SLOT_KINDS; slots++) plan->first_slots[slots] = read_u32(in);

    stored_piece stored = {.name = NULL};
    stored.name = read_text(in);
    stored.fingerprint = read_u64(in);
    if (is_whole) stored.baked = read_sized(in);

    bool has_offset =
        !is_ground(plan->offset.z) && check_level_point(plan->offset, "offset", 1, NULL) == SKULK_OK;
    if (!read_check(in, kind <= SKULK_EDIT_PIECE && has_offset && plan->id < INT64_MAX))
        return error_damaged_nav(error);
    plan->kind = (skulk_edit_kind)kind;

    skulk_piece *known = nav_known_piece(nav, plan->id);
    if (is_that_piece(known, &stored)) {
        plan->piece = piece_retain(known);
        return SKULK_OK;
    }
    return is_whole ? unbake_piece(memory, &stored, &plan->piece, error)
                    : ask_for_piece(nav, &stored, &plan->piece, error);
}

/// Moving an edit reads its one shape or link.
static bool fits_its_kind(const patch_plan *plan) {
    const skulk_level *level = plan->piece->level;
    if (plan->kind == SKULK_EDIT_PIECE) return true;
    return plan->kind == SKULK_EDIT_LINK ? level->links.count == 1 : level->shapes.count == 1;
}

static bool read_block(reader *in, patch_plan *plan) {
    for (int i = 0; i < CELLS_PER_BLOCK; i++) {
        plan->cells[i] = read_u8(in);
        read_check(in, plan->cells[i] <= SKULK_CELL_PIT);
    }
    return !in->failed;
}

/// `out` becomes NULL for a patch that is absent.
static skulk_status read_patch(reader *in, const skulk_allocator *memory, const nav *nav, uint64_t id,
                               level_patch **out, skulk_error *error) {
    *out = NULL;
    patch_plan plan = {.id = id};
    uint8_t stored = read_u8(in);
    if (!read_check(in, stored <= STORED_BY_NAME)) return error_damaged_nav(error);
    if (stored == STORED_ABSENT) return SKULK_OK;
    if (stored == STORED_BLOCK)
        return read_block(in, &plan) ? nav_restore_patch(nav, &plan, out, error) : error_damaged_nav(error);

    TRY(read_edit(in, memory, nav, stored == STORED_WHOLE, &plan, error));
    skulk_status status =
        fits_its_kind(&plan) ? nav_restore_patch(nav, &plan, out, error) : error_damaged_nav(error);
    skulk_piece_destroy(plan.piece);
    return status;
}

skulk_status read_patches(reader *in, const skulk_allocator *memory, const nav *nav, patch_list *out,
                          skulk_error *error) {
    if (!patch_list_copy(memory, out, &nav_edits(nav)->patches)) return error_no_memory(error);

    uint64_t previous = 0;
    for (uint64_t id = read_u64(in); id != 0; id = read_u64(in)) {
        if (id <= previous || out->count > MOST_EDITS + MOST_CELL_BLOCKS) return error_damaged_nav(error);
        if (!array_reserve(memory, out, (size_t)out->count + 1)) return error_no_memory(error);

        level_patch *patch;
        TRY(read_patch(in, memory, nav, id, &patch, error));
        patch_list_put(memory, out, id, patch);
        patch_release(memory, patch);
        previous = id;
    }
    return in->failed ? error_damaged_nav(error) : nav_check_patches(nav, out, error);
}

static skulk_status restore_schedule(reader *in, nav *nav, skulk_error *error) {
    if (in->left == 0) return SKULK_OK;

    table_schedule schedule = {.quiet_seconds = read_f64(in)};
    schedule.back_off_seconds = read_f64(in);
    schedule.follows_edit = read_u8(in) != 0;
    schedule.count = read_u8(in);
    schedule.labelled_count = read_u8(in);
    schedule.finished_count = read_u8(in);

    for (uint32_t i = 0; i < schedule.count && i < MOST_SCHEDULED_TABLES; i++) {
        schedule.tables[i].radius = read_f64(in);
        schedule.tables[i].work = (int64_t)(read_u64(in) & INT64_MAX);
    }
    return in->failed ? error_damaged_nav(error) : nav_restore_schedule(nav, &schedule, error);
}

static skulk_status restore_history(reader *in, const skulk_allocator *memory, nav *nav, skulk_error *error) {
    TRY(nav_restore_history(nav, read_u32(in), error));
    for (uint32_t left = read_count(in, LEAST_TEXT_SIZE); left > 0; left--)
        TRY(nav_restore_name(nav, read_text(in), error));

    patch_list patches = {0};
    skulk_status status = read_patches(in, memory, nav, &patches, error);
    if (status == SKULK_OK) status = nav_restore_patches(nav, &patches, error);
    patch_list_free(memory, &patches);
    return status == SKULK_OK ? restore_schedule(in, nav, error) : status;
}

skulk_status restore_edits(const skulk_allocator *memory, nav *old, reader section, nav **out,
                           skulk_error *error) {
    if (section.left == 0) return nav_create_successor_in_form(old, NATURAL_FORM, out, error);

    uint8_t flags = read_u8(&section);
    level_form form = {.is_wide = flags & STORED_WIDE, .is_deep = flags & STORED_DEEP};
    TRY(nav_create_successor_in_form(old, form, out, error));

    skulk_status status = restore_history(&section, memory, *out, error);
    bool is_explained = status == SKULK_OK || status == SKULK_NO_MEMORY || status == SKULK_NOT_FOUND;
    return is_explained ? status : error_damaged_nav(error);
}
