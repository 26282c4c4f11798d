// The public calls: they check their arguments, and pick the reader.
#include "levels/reader.h"
#include "levels/solid/solid.h"
#include "platform/files.h"
#include "platform/system.h"
#include "platform/text.h"

#include <math.h>

static skulk_status read_baked_file(reader *reading, source_file file) {
    skulk_level_destroy(reading->level);
    reading->level = NULL;
    skulk_status status =
        skulk_level_unbake(file.text, file.size, reading->heap, &reading->level, reading->error);
    return reader_blame(reading, (place){file.path, 0}, status);
}

typedef struct level_format {
    const char *extension;
    skulk_status (*read)(reader *reading, source_file file);
    bool has_height;
} level_format;

static const level_format formats[] = {
    {".map", read_grid_file, false},    {".mesh", read_mesh_file, false},  {".tmx", read_tiled_file, false},
    {".tmj", read_tiled_file, false},   {".json", read_tiled_file, false}, {".obj", read_obj_file, true},
    {".skulk", read_baked_file, false},
};

void skulk_read_options_init(skulk_read_options *options) {
    if (!options) return;
    *options = (skulk_read_options){.size = sizeof *options,
                                    .flat_up = SKULK_UP_Z,
                                    .up = SKULK_UP_Y,
                                    .cell_size = 0.3,
                                    .agent_height = 2,
                                    .max_climb = 0.9,
                                    .max_slope = 45};
}

static bool is_axis(skulk_up up) { return up == SKULK_UP_Y || up == SKULK_UP_Z; }

static skulk_status check_options(const skulk_read_options *options, skulk_error *error) {
    if (!is_axis(options->up) || !is_axis(options->flat_up))
        return fail_with(error, SKULK_INVALID, "up and flat_up must be SKULK_UP_Y or SKULK_UP_Z");
    if (!(options->cell_size > 0 && isfinite(options->cell_size)))
        return fail_with(error, SKULK_INVALID, "cell_size is %g, and must be above 0", options->cell_size);
    if (!(options->agent_height > 0 && isfinite(options->agent_height)))
        return fail_with(error, SKULK_INVALID, "agent_height is %g, and must be above 0",
                         options->agent_height);
    if (!(options->max_climb >= 0 && isfinite(options->max_climb)))
        return fail_with(error, SKULK_INVALID, "max_climb is %g, and must be 0 or more", options->max_climb);
    if (!(options->max_slope >= 0 && options->max_slope < 90))
        return fail_with(error, SKULK_INVALID, "max_slope is %g, and must be from 0 to under 90 degrees",
                         options->max_slope);
    for (size_t i = 0; i < options->wall_layer_count; i++)
        if (!options->wall_layers || !options->wall_layers[i])
            return fail_with(error, SKULK_INVALID, "wall_layers[%zu] is null", i);
    return SKULK_OK;
}

static skulk_status begin(reader *reading, const skulk_read_options *options, skulk_level **out,
                          skulk_error *error) {
    *reading = (reader){.heap = &reading->options.allocator, .error = error};
    if (!out) return fail_with(error, SKULK_INVALID, "out is null");
    *out = NULL;
    skulk_read_options_init(&reading->options);
    TRY(options_merge(&reading->options, sizeof reading->options, options, "skulk_read_options_init", error));
    return check_options(&reading->options, error);
}

static skulk_status create_level(reader *reading, const char *name, bool has_height) {
    skulk_level_options options;
    skulk_level_options_init(&options);
    options.allocator = *reading->heap;
    options.up = has_height ? reading->options.up : reading->options.flat_up;
    options.max_climb = reading->options.max_climb;
    return reader_blame(reading, (place){name, 0},
                        skulk_level_create(&options, &reading->level, reading->error));
}

static skulk_status finish(const reader *reading, skulk_status status, skulk_level **out) {
    if (status == SKULK_OK)
        *out = reading->level;
    else
        skulk_level_destroy(reading->level);
    return status;
}

static skulk_status find_format(const reader *reading, const char *path, const level_format **out) {
    if (!path) return fail_with(reading->error, SKULK_INVALID, "the level's file name is null");
    for (*out = formats; *out < formats + COUNT_OF(formats); ++*out)
        if (text_same_any_case(file_extension(path), (*out)->extension)) return SKULK_OK;
    return fail_at(reading, ((place){path, 0}), SKULK_UNSUPPORTED,
                   "a level's name must end in .map, .mesh, .tmx, .tmj, .json, .obj or .skulk");
}

static skulk_status read_source(reader *reading, const level_format *format, source_file file) {
    place whole = {file.path, 0};
    if (file.size == 0) return bad_data(reading, whole, "the file is empty");
    if (file.size > READ_MAX_FILE_BYTES)
        return fail_with(reading->error, SKULK_LIMIT, FILE_TOO_LARGE, file.path, READ_MAX_FILE_BYTES);
    TRY(create_level(reading, file.path, format->has_height));
    return format->read(reading, file);
}

skulk_status skulk_level_read(const char *path, const skulk_read_options *options, skulk_level **out,
                              skulk_error *error) {
    reader reading;
    const level_format *format;
    skulk_bytes bytes;
    TRY(begin(&reading, options, out, error));
    TRY(find_format(&reading, path, &format));
    TRY(file_read(&reading.options.files, reading.heap, path, READ_MAX_FILE_BYTES, &bytes, error));
    skulk_status status = read_source(&reading, format, (source_file){path, bytes.data, bytes.size});
    skulk_bytes_free(&bytes);
    return finish(&reading, status, out);
}

skulk_status skulk_level_read_memory(const char *name, const void *data, size_t size,
                                     const skulk_read_options *options, skulk_level **out,
                                     skulk_error *error) {
    reader reading;
    const level_format *format;
    TRY(begin(&reading, options, out, error));
    TRY(find_format(&reading, name, &format));
    if (!data && size > 0) return fail_with(error, SKULK_INVALID, "data is null");
    return finish(&reading, read_source(&reading, format, (source_file){name, data, size}), out);
}

skulk_status skulk_level_read_geometry(const skulk_faces *geometry, const skulk_read_options *options,
                                       skulk_level **out, skulk_error *error) {
    reader reading;
    TRY(begin(&reading, options, out, error));
    TRY(solid_check(geometry, error));
    TRY(create_level(&reading, "geometry", true));
    return finish(&reading, solid_bake(&reading, "geometry", geometry), out);
}
