#include "cli/palette.h"

#include "platform/text.h"

#include <stdlib.h>
#include <string.h>

typedef struct named_colour {
    const char *name;
    uint32_t colour;
} named_colour;

static const named_colour by_name[] = {
    {"blue", COLOUR_BLUE},   {"yellow", COLOUR_YELLOW}, {"red", COLOUR_RED},
    {"green", COLOUR_GREEN}, {"orange", COLOUR_ORANGE}, {"purple", COLOUR_PURPLE},
    {"grey", COLOUR_GREY},   {"gray", COLOUR_GREY},     {"white", COLOUR_WHITE}};

static const named_colour by_state[] = {
    {"Idle", COLOUR_BLUE},   {"Patrol", COLOUR_BLUE},   {"Chase", COLOUR_YELLOW}, {"Attack", COLOUR_RED},
    {"Rage", COLOUR_ORANGE}, {"Search", COLOUR_PURPLE}, {"Heal", COLOUR_GREEN}};

static const uint32_t spares[] = {COLOUR_BLUE, COLOUR_YELLOW, COLOUR_GREEN, COLOUR_PURPLE, COLOUR_ORANGE,
                                  0x4FD0D0FFU, 0xF08CC0FFU,   COLOUR_RED,   0xB5D56AFFU,   0xC9A98AFFU};

static uint32_t look_up(const named_colour *table, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++)
        if (text_same_any_case(table[i].name, name)) return table[i].colour;
    return 0;
}

/// 0 if `value` is not a colour.
static uint32_t read_colour(skulk_value value) {
    if (value.kind != SKULK_STRING) return 0;
    const char *text = value.as.string.text;
    if (value.as.string.length == 7 && text[0] == '#' && strspn(text + 1, "0123456789abcdefABCDEF") == 6)
        return (uint32_t)strtoul(text + 1, NULL, 16) << 8 | 0xFF;
    return look_up(by_name, COUNT_OF(by_name), text);
}

static void choose_colours(scheme *made) {
    const diagram_state *states = made->chart.states.items;
    size_t count = made->chart.states.count, uses[COUNT_OF(spares)] = {0};
    for (size_t i = 0; i < count; i++) {
        bool is_grey = states[i].is_final || states[i].start != NO_STATE;
        made->colours[i] = is_grey ? COLOUR_GREY : look_up(by_state, COUNT_OF(by_state), states[i].name);
        for (size_t k = 0; k < COUNT_OF(spares); k++) uses[k] += spares[k] == made->colours[i];
    }
    for (size_t i = 0; i < count; i++) {
        if (made->colours[i]) continue;
        size_t rarest = 0;
        for (size_t k = 1; k < COUNT_OF(spares); k++) rarest = uses[k] < uses[rarest] ? k : rarest;
        made->colours[i] = spares[rarest];
        uses[rarest]++;
    }
}

static void free_scheme(scheme *made) {
    diagram_free(&made->chart);
    memory_free(NULL, made->behaviour);
    memory_free(NULL, made->colours);
    memory_free(NULL, made);
}

void palette_clear(palette *colours) {
    for (size_t i = 0; i < colours->schemes.count; i++) free_scheme(colours->schemes.items[i]);
    memory_free(NULL, colours->schemes.items);
    *colours = (palette){0};
}

const scheme *palette_scheme(palette *colours, skulk_world *world, const char *behaviour) {
    if (!behaviour) return NULL;
    for (size_t i = 0; i < colours->schemes.count; i++)
        if (strcmp(colours->schemes.items[i]->behaviour, behaviour) == 0) return colours->schemes.items[i];
    scheme *made = memory_zeroed(NULL, 1, sizeof *made);
    if (!made) return NULL;
    made->behaviour = memory_copy_text(NULL, behaviour);
    if (diagram_read(&made->chart, world, behaviour, NULL) == SKULK_OK)
        made->colours = memory_zeroed(NULL, made->chart.states.count, sizeof *made->colours);
    if (!made->behaviour || !made->colours || !array_push(NULL, &colours->schemes, made)) {
        free_scheme(made);
        return NULL;
    }
    choose_colours(made);
    return made;
}

bool is_player(const skulk_agent_view *agent) { return agent->tag && strcmp(agent->tag, "Player") == 0; }

uint32_t palette_colour(palette *colours, skulk_world *world, const skulk_agent_view *agent,
                        const char *state) {
    skulk_value own = skulk_nil();
    if (state) skulk_agent_get(world, agent->id, "colours", &own);
    uint32_t chosen = state ? read_colour(skulk_value_get(own, state)) : 0;
    if (chosen) return chosen;

    const scheme *known = palette_scheme(colours, world, agent->behaviour);
    size_t index = known ? diagram_find(&known->chart, state) : NO_STATE;
    if (index != NO_STATE && (!is_player(agent) || known->chart.states.items[index].is_final))
        return known->colours[index];
    return is_player(agent) ? COLOUR_WHITE : COLOUR_GREEN;
}
