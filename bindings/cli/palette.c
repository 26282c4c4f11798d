// Chooses a colour for each state of a behaviour, and caches the choice.
#include "cli/palette.h"

#include "platform/text.h"

#include <stdlib.h>
#include <string.h>

#define COLOUR_CYAN 0x4FD0D0FFU
#define COLOUR_PINK 0xF08CC0FFU
#define COLOUR_LIME 0xB5D56AFFU
#define COLOUR_TAN 0xC9A98AFFU

/// No real colour is 0, since all are opaque.
enum { NO_COLOUR = 0, OPAQUE_ALPHA = 0xFF, RGB_DIGITS = 6 };

typedef struct named_colour {
    const char *name;
    uint32_t colour;
} named_colour;

static const named_colour colour_names[] = {
    {"blue", COLOUR_BLUE},   {"yellow", COLOUR_YELLOW}, {"red", COLOUR_RED},
    {"green", COLOUR_GREEN}, {"orange", COLOUR_ORANGE}, {"purple", COLOUR_PURPLE},
    {"grey", COLOUR_GREY},   {"gray", COLOUR_GREY},     {"white", COLOUR_WHITE}};

static const named_colour well_known_states[] = {
    {"Idle", COLOUR_BLUE},   {"Patrol", COLOUR_BLUE},   {"Chase", COLOUR_YELLOW}, {"Attack", COLOUR_RED},
    {"Rage", COLOUR_ORANGE}, {"Search", COLOUR_PURPLE}, {"Heal", COLOUR_GREEN}};

/// The colours for other states, in the order in which they are given out.
static const uint32_t spare_colours[] = {COLOUR_BLUE,   COLOUR_YELLOW, COLOUR_GREEN, COLOUR_PURPLE,
                                         COLOUR_ORANGE, COLOUR_CYAN,   COLOUR_PINK,  COLOUR_RED,
                                         COLOUR_LIME,   COLOUR_TAN};

static uint32_t find_colour(const named_colour *table, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++)
        if (text_same_any_case(table[i].name, name)) return table[i].colour;
    return NO_COLOUR;
}

static bool is_hex_colour(const char *text, size_t length) {
    if (length != 1 + RGB_DIGITS || text[0] != '#') return false;
    return strspn(text + 1, "0123456789abcdefABCDEF") == RGB_DIGITS;
}

/// Reads "#rrggbb" or a colour's name. Any other value gives NO_COLOUR.
static uint32_t parse_colour(skulk_value value) {
    if (value.kind != SKULK_STRING) return NO_COLOUR;

    const char *text = value.as.string.text;
    if (is_hex_colour(text, value.as.string.length))
        return (uint32_t)strtoul(text + 1, NULL, 16) << 8 | OPAQUE_ALPHA;
    return find_colour(colour_names, COUNT_OF(colour_names), text);
}

static uint32_t usual_colour(const diagram_state *state) {
    bool is_parent = state->start != NO_STATE;
    if (state->is_final || is_parent) return COLOUR_GREY;
    return find_colour(well_known_states, COUNT_OF(well_known_states), state->name);
}

static void choose_colours(colour_scheme *scheme) {
    size_t state_count = scheme->diagram.states.count;
    size_t uses[COUNT_OF(spare_colours)] = {0};

    for (size_t state = 0; state < state_count; state++) {
        scheme->colours[state] = usual_colour(&scheme->diagram.states.items[state]);
        for (size_t spare = 0; spare < COUNT_OF(spare_colours); spare++)
            if (spare_colours[spare] == scheme->colours[state]) uses[spare]++;
    }

    // Each state that is left gets the spare colour that has been used least.
    for (size_t state = 0; state < state_count; state++) {
        if (scheme->colours[state] != NO_COLOUR) continue;

        size_t rarest = 0;
        for (size_t spare = 1; spare < COUNT_OF(spare_colours); spare++)
            if (uses[spare] < uses[rarest]) rarest = spare;
        scheme->colours[state] = spare_colours[rarest];
        uses[rarest]++;
    }
}

/// False on failure. Destroy the scheme even then.
static bool fill_scheme(colour_scheme *scheme, lens lens, const char *behaviour) {
    if (diagram_read(&scheme->diagram, lens, behaviour, NULL) != SKULK_OK) return false;

    scheme->behaviour = memory_copy_text(NULL, behaviour);
    scheme->colours = memory_zeroed(NULL, scheme->diagram.states.count, sizeof *scheme->colours);
    if (!scheme->behaviour || !scheme->colours) return false;

    choose_colours(scheme);
    return true;
}

static void destroy_scheme(colour_scheme *scheme) {
    diagram_free(&scheme->diagram);
    memory_free(NULL, scheme->behaviour);
    memory_free(NULL, scheme->colours);
    memory_free(NULL, scheme);
}

void palette_clear(palette *palette) {
    for (size_t i = 0; i < palette->schemes.count; i++) destroy_scheme(palette->schemes.items[i]);
    array_free(NULL, &palette->schemes);
}

const colour_scheme *palette_scheme(palette *palette, lens lens, const char *behaviour) {
    if (!behaviour) return NULL;
    for (size_t i = 0; i < palette->schemes.count; i++)
        if (strcmp(palette->schemes.items[i]->behaviour, behaviour) == 0) return palette->schemes.items[i];

    colour_scheme *scheme = memory_zeroed(NULL, 1, sizeof *scheme);
    if (!scheme) return NULL;
    if (!fill_scheme(scheme, lens, behaviour) || !array_push(NULL, &palette->schemes, scheme)) {
        destroy_scheme(scheme);
        return NULL;
    }
    return scheme;
}

bool is_player(const skulk_agent_view *agent) { return agent->tag && strcmp(agent->tag, "Player") == 0; }

/// What the agent's field `colours` gives for `state`, or NO_COLOUR. A lone colour, such as a team's, is for
/// every state.
static uint32_t own_colour(lens lens, const skulk_agent_view *agent, const char *state) {
    skulk_value colours = lens_get(lens, agent->id, "colours");
    if (colours.kind == SKULK_STRING) return parse_colour(colours);
    return state ? parse_colour(skulk_value_get(colours, state)) : NO_COLOUR;
}

uint32_t palette_colour(palette *palette, lens lens, const skulk_agent_view *agent, const char *state) {
    uint32_t own = own_colour(lens, agent, state);
    if (own != NO_COLOUR) return own;

    const colour_scheme *scheme = palette_scheme(palette, lens, agent->behaviour);
    size_t index = scheme ? diagram_find(&scheme->diagram, state) : NO_STATE;
    if (index == NO_STATE) return is_player(agent) ? COLOUR_WHITE : COLOUR_GREEN;

    // A player stays white until it reaches a final state.
    if (is_player(agent) && !scheme->diagram.states.items[index].is_final) return COLOUR_WHITE;
    return scheme->colours[index];
}
