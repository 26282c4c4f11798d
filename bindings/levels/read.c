// The public calls. They check their arguments, make an empty level, and have the format's reader fill it.
#include "base/maths.h"
#include "levels/formats.h"
#include "levels/solid/solid.h"
#include "platform/files.h"
#include "platform/pool.h"
#include "platform/system.h"

void skulk_read_options_init_sized(skulk_read_options *options, size_t size) {
    const skulk_read_options defaults = {
        .flat_up = SKULK_UP_Z,
        .up = SKULK_UP_Y,
        .cell_size = 0.3,
        .agent_height = 2,
        .max_climb = 0.9,
        .max_slope = 45,
        .edition = 1,
    };
    options_init(options, size, &defaults, sizeof defaults);
}

void(skulk_read_options_init)(skulk_read_options *options) {
    skulk_read_options_init_sized(options, offsetof(skulk_read_options, note));
}

static bool is_axis(skulk_up up) { return up == SKULK_UP_Y || up == SKULK_UP_Z; }

// The tests of numbers are written so that NaN fails them.
static skulk_status check_length(const char *name, double length, skulk_error *error) {
    if (length >= 0 && isfinite(length)) return SKULK_OK;
    return error_set(error, SKULK_INVALID, "%s is %s, and must be 0 or more", name, DECIMAL(length));
}

static skulk_status check_names(const char *option, const char *const *names, size_t count,
                                skulk_error *error) {
    for (size_t i = 0; i < count; i++)
        if (!names || !names[i]) return error_set(error, SKULK_INVALID, "%s[%zu] is null", option, i);
    return SKULK_OK;
}

static skulk_status check_materials(const skulk_read_options *options, skulk_error *error) {
    if (options->material_count > READ_MAX_MATERIALS)
        return error_set(error, SKULK_LIMIT, "areas_by_material has %zu materials, and the limit is %d",
                         options->material_count, READ_MAX_MATERIALS);

    const skulk_material_area *areas = options->areas_by_material;
    for (size_t i = 0; i < options->material_count; i++) {
        if (!areas || !areas[i].material)
            return error_set(error, SKULK_INVALID, "areas_by_material[%zu] has no material", i);
        if (!(areas[i].cost >= 0))
            return error_set(error, SKULK_INVALID, "the cost of \"%.100s\" is %s, and must be 0 or more",
                             areas[i].material, DECIMAL(areas[i].cost));
    }
    return SKULK_OK;
}

static skulk_status check_clip(const skulk_read_options *options, skulk_error *error) {
    if (!options->has_clip) return SKULK_OK;

    vec2 size = vec2_sub(plan(swap_axes(options->up, options->clip_high)),
                         plan(swap_axes(options->up, options->clip_low)));
    if (size.x > 0 && size.y > 0 && isfinite(size.x + size.y)) return SKULK_OK;
    return error_set(error, SKULK_INVALID, "clip is %s by %s, and must be a box with a width and a depth",
                     DECIMAL(size.x), DECIMAL(size.y));
}

static skulk_status check_options(const skulk_read_options *options, skulk_error *error) {
    if (!is_axis(options->up) || !is_axis(options->flat_up))
        return error_set(error, SKULK_INVALID, "up and flat_up must be SKULK_UP_Y or SKULK_UP_Z");

    if (!(options->cell_size > 0 && isfinite(options->cell_size)))
        return error_set(error, SKULK_INVALID, "cell_size is %s, and must be above 0",
                         DECIMAL(options->cell_size));
    if (!(options->agent_height > 0 && isfinite(options->agent_height)))
        return error_set(error, SKULK_INVALID, "agent_height is %s, and must be above 0",
                         DECIMAL(options->agent_height));
    if (!(options->max_slope >= 0 && options->max_slope < 90))
        return error_set(error, SKULK_INVALID, "max_slope is %s, and must be from 0 to under 90 degrees",
                         DECIMAL(options->max_slope));

    if (options->edition < 1 || options->edition > READ_LATEST_EDITION)
        return error_set(error, SKULK_INVALID, "edition is %u, and must be 1 or 2",
                         (unsigned)options->edition);
    if (options->threads > THREAD_POOL_LIMIT)
        return error_set(error, SKULK_LIMIT, "threads is %u, and the limit is %d", (unsigned)options->threads,
                         THREAD_POOL_LIMIT);

    TRY(check_length("max_climb", options->max_climb, error));
    TRY(check_length("max_drop", options->max_drop, error));
    TRY(check_length("max_jump", options->max_jump, error));
    TRY(check_length("lowest_agent", options->lowest_agent, error));
    TRY(check_names("wall_layers", options->wall_layers, options->wall_layer_count, error));
    TRY(check_names("ignore_layers", options->ignore_layers, options->ignore_layer_count, error));
    TRY(check_materials(options, error));
    return check_clip(options, error);
}

// Sets up a reader that has no level yet. It points into itself, so it must not move.
static skulk_status begin_reading(level_reader *reader, const skulk_read_options *options, skulk_level **out,
                                  skulk_error *error) {
    *reader =
        (level_reader){.memory = &reader->options.allocator, .error = error ? error : &reader->spare_error};
    if (!out) return error_set(error, SKULK_INVALID, "out is null");
    *out = NULL;

    skulk_read_options_init(&reader->options);
    TRY(options_read(&reader->options, sizeof reader->options, options, "skulk_read_options_init", error));
    return check_options(&reader->options, error);
}

// Hands the level to the caller or, after a failure, destroys it.
static skulk_status finish_reading(const level_reader *reader, skulk_status status, skulk_level **out) {
    if (status == SKULK_OK)
        *out = reader->level;
    else
        skulk_level_destroy(reader->level);
    return status;
}

static skulk_status read_source(level_reader *reader, const level_format *format, source_file file) {
    if (file.size == 0) return bad_data(reader, whole_file(file.path), "the file is empty");
    if (file.size > READ_MAX_FILE_BYTES)
        return error_set(reader->error, SKULK_LIMIT, FILE_TOO_LARGE, file.path, READ_MAX_FILE_BYTES);

    if (reader->options.has_clip && !format->has_height)
        return fail_at(reader, whole_file(file.path), SKULK_INVALID,
                       "clip is only for 3D geometry, which this is not");

    skulk_up up = format->has_height ? reader->options.up : reader->options.flat_up;
    TRY(reader_create_level(reader, whole_file(file.path), up, &reader->level));
    return format->read(reader, file);
}

skulk_status skulk_level_read(const char *path, const skulk_read_options *options, skulk_level **out,
                              skulk_error *error) {
    level_reader reader;
    const level_format *format;
    TRY(begin_reading(&reader, options, out, error));
    TRY(find_level_format(&reader, path, &format));

    skulk_bytes bytes;
    TRY(file_read(&reader.options.files, reader.memory, path, READ_MAX_FILE_BYTES, &bytes, error));
    skulk_status status = read_source(&reader, format, (source_file){path, bytes.data, bytes.size});
    skulk_bytes_free(&bytes);
    return finish_reading(&reader, status, out);
}

skulk_status skulk_level_read_memory(const char *name, const void *data, size_t size,
                                     const skulk_read_options *options, skulk_level **out,
                                     skulk_error *error) {
    level_reader reader;
    const level_format *format;
    TRY(begin_reading(&reader, options, out, error));
    TRY(find_level_format(&reader, name, &format));
    if (!data && size > 0) return error_set(error, SKULK_INVALID, "data is null");

    skulk_status status = read_source(&reader, format, (source_file){name, data, size});
    return finish_reading(&reader, status, out);
}

skulk_status skulk_level_read_geometry(const skulk_faces *geometry, const skulk_read_options *options,
                                       skulk_level **out, skulk_error *error) {
    level_reader reader;
    TRY(begin_reading(&reader, options, out, error));
    TRY(solid_check_geometry(geometry, error));

    const char *name = "geometry";
    TRY(reader_create_level(&reader, whole_file(name), reader.options.up, &reader.level));
    solid_geometry solid = {.faces = *geometry, .may_have_old_saves = true};
    return finish_reading(&reader, solid_add_geometry(&reader, name, &solid), out);
}
