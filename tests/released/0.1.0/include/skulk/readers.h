/// Reads levels from files: `.map`, `.mesh`, `.tmx`, `.tmj` or `.json`, `.obj` and `.skulk`. See
/// docs/levels.md.
#ifndef SKULK_READERS_H
#define SKULK_READERS_H

#include <skulk/level.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Fill it with skulk_read_options_init.
typedef struct skulk_read_options {
    size_t size;
    skulk_allocator allocator;
    skulk_files files;

    /// Grids, meshes and Tiled maps: the axis of height, z by default. With y, the file's y becomes z.
    skulk_up flat_up;

    /// Tiled: layers to take as walls, besides those that say so themselves. A map without any walls is
    /// refused unless this is set; a list of none will do.
    const char *const *wall_layers;
    size_t wall_layer_count;

    /// Triangles: the axis of height (y by default), the voxel size, the headroom that a floor needs, the
    /// tallest step, and the steepest slope in degrees.
    skulk_up up;
    double cell_size, agent_height, max_climb, max_slope;

    /// Called during a long bake with the share done, from 0 to 1. May be NULL.
    void (*progress)(void *user, double done);
    void *progress_user;
} skulk_read_options;

/// Fills in the defaults. NULL is allowed.
SKULK_API void skulk_read_options_init(skulk_read_options *options);

/// Reads the level at `path`, in the format that its extension names. `options` may be NULL. The message of
/// a failure starts with the file and, where one applies, the line. Free the level with skulk_level_destroy.
SKULK_API skulk_status skulk_level_read(const char *path, const skulk_read_options *options,
                                        skulk_level **out, skulk_error *error);

/// The same for a file that is in memory already. `name` gives its format, stands in messages, and is where
/// the tilesets and templates that it names are looked for.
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
