// The formats of level files. To add one, write its reader in a file or a folder of its own, declare it here,
// and give it a row in the table of formats.c.
#ifndef SKULK_LEVELS_FORMATS_H
#define SKULK_LEVELS_FORMATS_H

#include "levels/reader.h"

// Each reader fills `reader->level` from a file that is not empty. On failure it reports where the fault is,
// frees its own memory, and leaves the level for its caller to destroy.

skulk_status read_baked_file(level_reader *reader, source_file file);
skulk_status read_gltf_file(level_reader *reader, source_file file);
skulk_status read_grid_file(level_reader *reader, source_file file);
skulk_status read_ldtk_file(level_reader *reader, source_file file);
skulk_status read_ldtk_level_file(level_reader *reader, source_file file);
skulk_status read_mesh_file(level_reader *reader, source_file file);
skulk_status read_obj_file(level_reader *reader, source_file file);
skulk_status read_tiled_file(level_reader *reader, source_file file);

typedef struct level_format {
    const char *extension;
    skulk_status (*read)(level_reader *reader, source_file file);
    bool has_height; ///< If so, the option `up` gives the level's axis of height. If not, `flat_up` does.
} level_format;

/// Finds the format that the extension of `path` names, in any case, or fails with SKULK_UNSUPPORTED.
skulk_status find_level_format(const level_reader *reader, const char *path, const level_format **out);

#endif
