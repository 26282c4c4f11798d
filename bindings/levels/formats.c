// The table of formats, by extension.
#include "levels/formats.h"

#include "base/phrase.h"
#include "platform/paths.h"
#include "platform/text.h"

static const level_format formats[] = {
    {.extension = ".map", .read = read_grid_file},
    {.extension = ".mesh", .read = read_mesh_file},
    {.extension = ".tmx", .read = read_tiled_file},
    {.extension = ".tmj", .read = read_tiled_file},
    {.extension = ".json", .read = read_tiled_file},
    {.extension = ".ldtk", .read = read_ldtk_file},
    {.extension = ".ldtkl", .read = read_ldtk_level_file},
    {.extension = ".gltf", .read = read_gltf_file, .has_height = true},
    {.extension = ".glb", .read = read_gltf_file, .has_height = true},
    {.extension = ".obj", .read = read_obj_file, .has_height = true},
    {.extension = ".skulk", .read = read_baked_file},
};

static phrase list_extensions(void) {
    const size_t last = COUNT_OF(formats) - 1;

    phrase list = {0};
    for (size_t i = 0; i < last; i++) phrase_add(&list, "%s%s", i > 0 ? ", " : "", formats[i].extension);
    phrase_add(&list, " or %s", formats[last].extension);
    return list;
}

skulk_status find_level_format(const level_reader *reader, const char *path, const level_format **out) {
    if (!path) return error_set(reader->error, SKULK_INVALID, "the level's file name is null");

    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (!text_same_any_case(file_extension(path), formats[i].extension)) continue;
        *out = &formats[i];
        return SKULK_OK;
    }

    phrase extensions = list_extensions();
    return unsupported(reader, whole_file(path), "a level's name must end in %s", extensions.text);
}
