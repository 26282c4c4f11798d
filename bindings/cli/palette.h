// The colour of each state, for the sandbox and for SVG alike. A colour is 0xRRGGBBAA.
#ifndef SKULK_CLI_PALETTE_H
#define SKULK_CLI_PALETTE_H

#include "cli/diagram.h"

// The colours of agents.
#define COLOUR_BLUE 0x5AA9F5FFU
#define COLOUR_YELLOW 0xF2CB57FFU
#define COLOUR_RED 0xF0645AFFU
#define COLOUR_GREEN 0x62CE8BFFU
#define COLOUR_ORANGE 0xF59A4AFFU
#define COLOUR_PURPLE 0xB48EF0FFU
#define COLOUR_GREY 0x7C869BFFU
#define COLOUR_WHITE 0xF1F4FAFFU

// The colours of a level.
#define COLOUR_VOID 0x12151CFFU
#define COLOUR_FLOOR 0x2B3242FFU
#define COLOUR_AREA 0x3B4438FFU
#define COLOUR_PIT 0x14293FFFU
#define COLOUR_OBSTACLE 0x6B5238FFU
#define COLOUR_WALL 0x66738FFFU

/// The colour without its alpha, for printing with "#%06x".
static inline unsigned colour_rgb(uint32_t colour) { return colour >> 8; }

/// The colours of one behaviour's states. States with well-known names get their usual colours, such as red
/// for Attack, and the rest get colours that the behaviour has used least.
typedef struct colour_scheme {
    char *behaviour;
    diagram diagram;
    uint32_t *colours; ///< One for each state of `diagram`.
} colour_scheme;

/// A cache of colour schemes. A zeroed one is empty. Clear it when the world or its scripts change.
typedef struct palette {
    ARRAY(colour_scheme *) schemes;
} palette;

/// Frees the schemes, and leaves the palette empty.
void palette_clear(palette *palette);

/// The scheme of a behaviour that is in use, which lasts until the palette is cleared. NULL if there is no
/// such behaviour, or memory ran out.
const colour_scheme *palette_scheme(palette *palette, lens lens, const char *behaviour);

/// The colour of an agent in `state`, which may be NULL. The agent's own field `colours` comes before its
/// behaviour's scheme.
uint32_t palette_colour(palette *palette, lens lens, const skulk_agent_view *agent, const char *state);

/// Whether the agent has the tag "Player".
bool is_player(const skulk_agent_view *agent);

#endif
