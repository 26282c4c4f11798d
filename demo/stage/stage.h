// The stage is the part of the window that shows the level.
#ifndef SKULK_DEMO_STAGE_H
#define SKULK_DEMO_STAGE_H

#include "app.h"

#define HIT_DAMAGE 10

/// With more bodies than this in view, only the chosen agent gets a label.
enum { MOST_WITH_LABELS = 150 };

/// What a body covers, for keeping other things off it.
static inline box figure_box(const figure *body) {
    return box_inset((box){body->at.x, body->at.y, 0, 0}, -0.8F * body->radius);
}

/// Whether the point is on the floor that is shown, or below it.
static inline bool stage_shows_height(const sandbox *app, skulk_vec at) {
    return swap_axes(app->view.up, at).z <= app->view.cuts[app->view.floor + 1];
}

/// A length in the level as one on the screen, kept small enough to draw.
static inline float stage_scale(const sandbox *app, double length) {
    return (float)SDL_min(length * app->view.zoom, 1e6);
}

void stage_draw(sandbox *app);
void stage_draw_level(sandbox *app);
void stage_name_areas(sandbox *app, int floor);
void stage_draw_overlays(sandbox *app);
void stage_draw_sketches(sandbox *app);
void stage_draw_labels(sandbox *app);
/// The colour that `owner` would have in `state`, which may be NULL.
uint32_t colour_of_state(sandbox *app, const figure *owner, const char *state);

// census.c
/// Fills `ids` and `positions` with every body.
void stage_list_bodies(sandbox *app);
/// Fills `dots`, `figures` and `tallies`.
void stage_take_census(sandbox *app);

// pointer.c
/// What a press at the pointer would take hold of.
hover_target stage_find_hovered(sandbox *app);
/// The point of the level that is under the pointer, on the highest floor that is shown.
skulk_vec stage_under_pointer(sandbox *app);
void stage_take_pointer(sandbox *app);
/// Uses a tool at the pointer.
void stage_place(sandbox *app, tool_kind tool);
/// The width of a new obstacle.
double stage_obstacle_width(const sandbox *app);

// building.c
void building_take_key(sandbox *app, SDL_Keycode key);

// keys.c
void stage_take_key(sandbox *app);

// hero.c
/// False if the hero still plays by itself.
bool hero_is_controlled(const sandbox *app);
/// A level that was opened without a scene gets its hero from the first click.
bool hero_is_wanted(const sandbox *app);
void hero_walk_to_pointer(sandbox *app);
void hero_attack(sandbox *app);
/// Sends the hero an event, whose data is the point under the pointer.
void hero_send_pointer(sandbox *app, const char *event);
void hero_after_step(sandbox *app);
void stage_hit(sandbox *app, uint64_t serial);

// abilities.c
enum { MOST_ABILITIES = 4, ABILITY_NAME_SIZE = 256 };

typedef struct ability {
    const char *key;
    char event[ABILITY_NAME_SIZE];
} ability;

/// Gives how many the hero has.
size_t abilities_list(sandbox *app, ability out[MOST_ABILITIES]);
/// Does nothing if the hero has no ability of that index.
void abilities_use(sandbox *app, size_t index);
void abilities_take_key(sandbox *app, SDL_Keycode key);

// effects.c
void stage_draw_effects(sandbox *app);

#endif
