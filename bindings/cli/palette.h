// The colour of each state, as 0xRRGGBBAA, for the sandbox and for SVG alike.
#ifndef SKULK_CLI_PALETTE_H
#define SKULK_CLI_PALETTE_H

#include "cli/diagram.h"

#define COLOUR_BLUE 0x5AA9F5FFU
#define COLOUR_YELLOW 0xF2CB57FFU
#define COLOUR_RED 0xF0645AFFU
#define COLOUR_GREEN 0x62CE8BFFU
#define COLOUR_ORANGE 0xF59A4AFFU
#define COLOUR_PURPLE 0xB48EF0FFU
#define COLOUR_GREY 0x7C869BFFU
#define COLOUR_WHITE 0xF1F4FAFFU

#define COLOUR_VOID 0x12151CFFU
#define COLOUR_FLOOR 0x2B3242FFU
#define COLOUR_AREA 0x3B4438FFU
#define COLOUR_PIT 0x14293FFFU
#define COLOUR_OBSTACLE 0x6B5238FFU
#define COLOUR_WALL 0x66738FFFU

/// What has been worked out about one behaviour.
typedef struct scheme {
    char *behaviour;
    diagram chart;
    uint32_t *colours; ///< For each state of `chart`.
} scheme;

/// A zeroed one is empty. Clear it when the world or its scripts change.
typedef struct palette {
    ARRAY(scheme *) schemes;
} palette;

void palette_clear(palette *colours);

/// For a behaviour that is in use. NULL if there is none, or memory ran out.
const scheme *palette_scheme(palette *colours, skulk_world *world, const char *behaviour);

/// The agent's own `colours` come first. Then states with well-known names get their usual colours, such as
/// red for Attack, and the rest get colours that the behaviour has not used yet.
uint32_t palette_colour(palette *colours, skulk_world *world, const skulk_agent_view *agent,
                        const char *state);

bool is_player(const skulk_agent_view *agent);

#endif
