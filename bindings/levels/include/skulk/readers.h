/// Reads levels from files: `.map`, `.mesh`, `.tmx`, `.tmj` or `.json`, `.ldtk` or `.ldtkl`, `.obj`,
/// `.gltf` or `.glb`, and `.skulk`. See docs/levels.md.
#ifndef SKULK_READERS_H
#define SKULK_READERS_H

#include <skulk/level.h>

#ifdef __cplusplus
extern "C" {
#endif

/// What a reader has to say about a file that it can read.
typedef enum skulk_note_kind {
    SKULK_NOTE_WARNING = 0, ///< Something was left out, or may not be what the designer meant.
    SKULK_NOTE_DETAIL       ///< What became walls, pits, areas and links, and why.
} skulk_note_kind;

/// Makes the floor that has this material an area. In LDtk, a material is a value of an IntGrid layer.
typedef struct skulk_material_area {
    const char *material;
    const char *name; ///< NULL stands for the material's.
    double cost;      ///< As for skulk_level_add_area.
} skulk_material_area;

/// Fill it with skulk_read_options_init.
typedef struct skulk_read_options {
    size_t size;
    skulk_allocator allocator;
    skulk_files files;

    /// Grids, meshes, Tiled and LDtk: the axis of height, z by default. With y, the file's y becomes z.
    skulk_up flat_up;

    /// Tiled and LDtk: layers to take as walls, besides those that say so themselves. A map without any walls
    /// is refused unless this is set; a list of none will do.
    const char *const *wall_layers;
    size_t wall_layer_count;

    /// Triangles: the axis of height (y by default), the voxel size, the headroom that a floor needs, the
    /// tallest step, and the steepest slope in degrees.
    skulk_up up;
    double cell_size, agent_height, max_climb, max_slope;

    /// Called during a long bake with the share done, from 0 to 1. May be NULL.
    void (*progress)(void *user, double done);
    void *progress_user;

    /// Gets each note as one line, which starts with the file and the line. May be NULL.
    void (*note)(void *user, skulk_note_kind kind, const char *message);
    void *note_user;

    /// 1, the default, or 2, in which Tiled has more names for walls, and has pits, areas and links.
    uint32_t edition;

    /// Triangles: how many threads bake a level of several tiles. 0, the default, is one for each core.
    uint32_t threads;

    /// What to leave out: layers of Tiled, layers and entities of LDtk, nodes of glTF, or objects and groups
    /// of an `.obj`.
    const char *const *ignore_layers;
    size_t ignore_layer_count;

    /// The name of the one level or world of an LDtk project, or the scene of a glTF file, to read. May be
    /// NULL.
    const char *part;

    /// Triangles and LDtk: up to 62 materials that are areas.
    const skulk_material_area *areas_by_material;
    size_t material_count;

    /// Triangles: the deepest drop and the widest gap at which ledges get links, named "drop" and "jump". 0,
    /// the default, makes none.
    double max_drop, max_jump;

    /// Triangles: if above 0, floor is kept down to this headroom, and each body's height decides where it
    /// fits.
    double lowest_agent;

    /// Triangles: with `has_clip`, only the floor between these corners is baked, as seen from above. It
    /// reaches right up to the box's sides, to meet that of the next box.
    bool has_clip;
    skulk_vec clip_low, clip_high;

    /// Triangles: where a bake keeps its tiles, so that the next bake of the scene takes only those that have
    /// changed. Zero the bytes at first, and free them with skulk_bytes_free. May be NULL.
    skulk_bytes *kept_tiles;
} skulk_read_options;

/// Fills in the defaults. NULL is allowed.
SKULK_API void skulk_read_options_init(skulk_read_options *options);
// The struct has grown, so the macro passes its size. The function of that name serves older hosts.
SKULK_API void skulk_read_options_init_sized(skulk_read_options *options, size_t size);
#define skulk_read_options_init(options) skulk_read_options_init_sized(options, sizeof(skulk_read_options))

/// Reads the level at `path`, in the format that its extension names. `options` may be NULL. The message of
/// a failure starts with the file and, where one applies, the line. Free the level with skulk_level_destroy.
SKULK_API skulk_status skulk_level_read(const char *path, const skulk_read_options *options,
                                        skulk_level **out, skulk_error *error);

/// The same for a file that is in memory already. `name` gives its format, stands in messages, and is where
/// the other files that it names are looked for.
SKULK_API skulk_status skulk_level_read_memory(const char *name, const void *data, size_t size,
                                               const skulk_read_options *options, skulk_level **out,
                                               skulk_error *error);

/// Makes a level from a scene's geometry, as from an `.obj` file: finds the floors in it, and keeps it for
/// testing sight. Faces may have any number of corners, and wind anticlockwise as seen from outside.
/// Fails with SKULK_UNSUPPORTED in a build without Recast.
SKULK_API skulk_status skulk_level_read_geometry(const skulk_faces *geometry,
                                                 const skulk_read_options *options, skulk_level **out,
                                                 skulk_error *error);

#ifdef __cplusplus
}
#endif
#endif
