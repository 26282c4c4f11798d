// Captures the start of a recording. replay.c restores it.
#include "world/starts.h"

#include "brain/recording.h"
#include "nav/state.h"
#include "save/save.h"
#include "world/tape.h"
#include "world/world.h"

static void trim(skulk_bytes *bytes) {
    void *trimmed = bytes->size > 0 ? memory_resize(&bytes->allocator, bytes->data, bytes->size, 1) : NULL;
    if (trimmed) bytes->data = trimmed;
}

skulk_bytes start_take_bytes(writer *out) {
    skulk_bytes bytes = {out->bytes.items, out->bytes.count, *out->memory};
    *out = (writer){.memory = out->memory};
    trim(&bytes);
    return bytes;
}

skulk_status start_describe_engine(skulk_world *world, skulk_value *out) {
    *out = skulk_nil();
    if (!recording_has_engine(world->brain)) return SKULK_OK;
    if (!world->recordable.describe)
        return error_set(&world->error, SKULK_UNSUPPORTED, "the world's script engine cannot be recorded");
    return world->recordable.describe(brain_engine(world->brain)->user, out, &world->error);
}

static uint8_t flags_of(const skulk_world *world) {
    uint8_t flags = 0;
    if (world->options.sight) flags |= SETUP_HAS_SIGHT;
    if (world->piece_source) flags |= SETUP_HAS_PIECE_SOURCE;
    if (recording_is_just_loaded(world->brain)) flags |= SETUP_IS_JUST_LOADED;
    return flags;
}

static skulk_status capture_setup(skulk_world *world, skulk_bytes *out) {
    skulk_value description;
    TRY(start_describe_engine(world, &description));

    tape tape = tape_for_writing(&world->options.allocator, world->brain);
    write_u8(&tape.out, (uint8_t)world->options.edition);
    write_u8(&tape.out, flags_of(world));
    tape_value(&tape, &description);

    bool has_failed = tape_has_failed(&tape);
    if (!has_failed) *out = start_take_bytes(&tape.out);
    tape_free(&tape);
    return has_failed ? error_no_memory(&world->error) : SKULK_OK;
}

// A replay has no source to ask for pieces, and no host to hold tombstones. So this save has all of both.
static skulk_status capture_save(skulk_world *world, skulk_bytes *out) {
    nav *nav = brain_nav(world->brain);
    piece_source source = nav_edits(nav)->source;
    nav_set_piece_source(nav, (piece_source){0});
    recording_mark_tombstones(world->brain);

    skulk_status status = save_write(world->brain, world->options.seed, out);
    nav_set_piece_source(nav, source);
    if (status == SKULK_OK) trim(out);
    return status;
}

skulk_status start_capture(skulk_world *world, start *out) {
    *out = (start){0};
    const char *native = recording_find_native_behaviour(world->brain);
    if (native)
        return error_set(&world->error, SKULK_UNSUPPORTED,
                         "the behaviour \"%s\" is written in C, which a recording cannot hold", native);

    TRY(capture_setup(world, &out->setup));
    skulk_status status = capture_save(world, &out->save);
    if (status != SKULK_OK) skulk_bytes_free(&out->setup);
    return status;
}

skulk_status start_bake_level(skulk_world *world, skulk_bytes *out) {
    // The nav's copy lacks the former version, whose saves the host may yet load. It knows the fingerprint.
    const bare_level *natural = brain_nav(world->brain)->natural;
    skulk_level level = *natural->source;
    if (natural->level->former_fingerprint != natural->level->fingerprint)
        level_set_former(&level, (former_level){.hash = natural->level->former_fingerprint});

    if (tape_bake(&world->options.allocator, &level, out) != SKULK_OK) return error_no_memory(&world->error);
    trim(out);
    return SKULK_OK;
}

void start_free(start *start) {
    skulk_bytes_free(&start->setup);
    skulk_bytes_free(&start->save);
}

void start_write(writer *out, const start *start) {
    write_u32(out, (uint32_t)start->setup.size);
    write_raw(out, start->setup.data, start->setup.size);
    write_u32(out, (uint32_t)start->save.size);
    write_raw(out, start->save.data, start->save.size);
}
