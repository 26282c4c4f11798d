// SVG pictures of a level from above, with a path or with agents' trails.
#ifndef SKULK_CLI_PICTURE_H
#define SKULK_CLI_PICTURE_H

#include "cli/palette.h"
#include "cli/trail.h"

#define PICTURE_OVER_INPUT "--svg would write over \"%s\"; name a file that ends in .svg"

/// One agent's trail since its state last changed.
typedef struct agent_trail {
    uint64_t serial;   ///< 0 until an agent has used this slot.
    const char *state; ///< The world keeps one copy of each name, so this is compared by its address.
    trail trail;
} agent_trail;

typedef struct legend_item {
    const char *label;
    uint32_t colour;
} legend_item;

/// It points to strings that last as long as its world, so it must be saved before that goes. If memory
/// runs out while it is drawn, saving it fails.
typedef struct picture {
    skulk_world *world;
    vec2 low, high;     ///< The corners of the level's box, seen from above.
    double scale;       ///< Pixels to a unit.
    text_buffer shapes; ///< The SVG of all that lies on top of the level.
    palette palette;
    ARRAY(agent_trail) trails; ///< By the agent's slot.
    ARRAY(legend_item) legend;
    ARRAY(skulk_agent) bodies; ///< Room in which to list the world's bodies.
} picture;

/// Starts an empty picture of the world's level.
void picture_begin(picture *picture, skulk_world *world);
/// Frees a picture that has been begun, or is zeroed.
void picture_free(picture *picture);

/// Draws a path, and around it the width of a body of this radius.
void picture_add_path(picture *picture, const skulk_path *path, double radius);
/// Extends each body's trail to where it is now.
void picture_extend_trails(picture *picture);
/// Ends the trails, and draws each body where it is now.
void picture_add_bodies(picture *picture);
/// Whether the trails have reached the limit of their size, and grow no more.
bool picture_is_full(const picture *picture);

/// Writes the level, and all that has been added, to a file.
skulk_status picture_save(const picture *picture, const char *title, const char *path, skulk_error *error);
/// Whether `path`, which may be NULL, has the extension of a file that Skulk reads.
bool picture_would_replace_input(const char *path);

#endif
