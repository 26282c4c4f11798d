// Pictures of a level from above, with a path or with agents' trails.
#ifndef SKULK_CLI_SVG_H
#define SKULK_CLI_SVG_H

#include "cli/palette.h"
#include "platform/text.h"

#define PICTURE_OVER_INPUT "--svg would write over \"%s\"; name a file that ends in .svg"

/// One agent's way since its state last changed. Points that lie on a straight line are left out.
typedef struct trail {
    uint64_t serial; ///< 0 for none.
    const char *state;
    uint32_t colour;
    skulk_vec kept, last;
    text_buffer points;
} trail;

typedef struct legend_item {
    const char *state;
    uint32_t colour;
} legend_item;

/// Strings of agents last as long as their world, so a picture must be saved before that goes.
typedef struct picture {
    skulk_world *world;
    skulk_vec low, high; ///< The level's box, from above.
    double scale;        ///< Pixels to a unit.
    text_buffer shapes;
    palette colours;
    ARRAY(trail) trails; ///< By the agent's slot.
    ARRAY(legend_item) legend;
    ARRAY(skulk_agent) bodies;
    bool is_full; ///< Trails have reached their limit, and stop there.
} picture;

void picture_begin(picture *drawn, skulk_world *world);
void picture_add_path(picture *drawn, const skulk_path *path, double radius);
/// Extends each body's trail to where it is now.
void picture_trace(picture *drawn);
/// Whether `path`, which may be NULL, has the extension of a file that Skulk reads.
bool picture_would_replace_input(const char *path);
skulk_status picture_save(picture *drawn, const char *title, const char *path, skulk_error *error);
void picture_free(picture *drawn);

#endif
