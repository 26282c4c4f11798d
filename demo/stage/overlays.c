// Paths, velocities, claims and slots, senses and noises, and ranges.
#include "stage/stage.h"

#include <math.h>
#include <string.h>

/// With more bodies than this in view, only the chosen agent gets cones and rings: the rest would hide them.
enum { MOST_WITH_SENSES = 40, MOST_RINGS = 16 };

#define NOISE_SECONDS 0.8
#define COLOUR_NOISE 0xA8D8FFFFU

typedef struct painter {
    sandbox *app;
    const figure *owner;
    bool is_chosen, has_path;
    point path_end;
    float awareness; ///< That of its most aware sense.
    /// The colours of the states that rings lead to, found beforehand: a drawing callback cannot ask.
    struct {
        const char *state;
        uint32_t colour;
    } rings[MOST_RINGS];
    size_t ring_count;
} painter;

uint32_t colour_of_state(sandbox *app, const figure *owner, const char *state) {
    return state ? palette_colour(&app->log.colours, app_lens(app), &owner->agent, state) : INK_DIM;
}

static void note_ring(void *user, const skulk_range_view *range) {
    painter *painter = user;
    if (!range->go || painter->ring_count == MOST_RINGS) return;
    painter->rings[painter->ring_count].state = name_set_intern(&painter->app->log.texts, range->go);
    painter->rings[painter->ring_count++].colour = colour_of_state(painter->app, painter->owner, range->go);
}

static void note_awareness(void *user, const skulk_sense_view *sense) {
    painter *painter = user;
    painter->awareness = fmaxf(painter->awareness, (float)sense->awareness);
}

static uint32_t colour_of_ring(const painter *painter, const char *state) {
    for (size_t i = 0; state && i < painter->ring_count; i++)
        if (strcmp(painter->rings[i].state, state) == 0) return painter->rings[i].colour;
    return INK_DIM;
}

/// For the parts whose own colour says something, such as how aware a sense is.
static void draw_as_suggested(const painter *painter, point from, point to, const skulk_mark *mark) {
    float width = mark->part == SKULK_PART_AWARENESS ? 2.25F : 1.25F;

    // In a fight there are many of these, which would hide the chosen agent's.
    bool is_plentiful = mark->part & (SKULK_PART_MEMORY | SKULK_PART_POINT | SKULK_PART_SLOT);
    float strength = is_plentiful && !painter->is_chosen ? 0.45F : 1;
    canvas_line(&painter->app->ui.paint, from, to, width, faded(mark->colour, strength));
}

static void draw_line(void *user, const skulk_vec ends[2], const skulk_mark *mark) {
    painter *painter = user;
    canvas *paint = &painter->app->ui.paint;
    point from = camera_project(&painter->app->view, ends[0]),
          to = camera_project(&painter->app->view, ends[1]);
    if (mark->part == SKULK_PART_PATH) {
        canvas_line(paint, from, to, painter->is_chosen ? 2 : 1.25F,
                    faded(painter->owner->colour, painter->is_chosen ? 0.9F : 0.42F));
        painter->has_path = true;
        painter->path_end = to;
    } else if (mark->part == SKULK_PART_RANGE) {
        // Part of each side makes a dashed ring.
        point part = {from.x + (to.x - from.x) * 0.6F, from.y + (to.y - from.y) * 0.6F};
        canvas_line(paint, from, part, 1.25F,
                    faded(colour_of_ring(painter, mark->name), painter->is_chosen ? 0.7F : 0.25F));
    } else if (mark->part == SKULK_PART_SLOT || mark->part == SKULK_PART_QUEUE) {
        canvas_line(paint, from, to, mark->part == SKULK_PART_SLOT ? 2.5F : 1.5F, mark->colour);
    } else if (mark->part == SKULK_PART_CLAIM) {
        canvas_line(paint, from, to, 1.5F, faded(COLOUR_RED, 0.7F));
    } else if (mark->part != SKULK_PART_VELOCITY) {
        draw_as_suggested(painter, from, to, mark);
    } else {
        float length = hypotf(to.x - from.x, to.y - from.y);
        canvas_line(paint, from, to, 1.25F, faded(INK, 0.75F));
        if (length > 10)
            canvas_arrow(paint, to, (point){(to.x - from.x) / length, (to.y - from.y) / length}, 5, INK);
    }
}

static void draw_sight(void *user, const skulk_vec corners[3], const skulk_mark *mark) {
    const painter *painter = user;
    const camera *view = &painter->app->view;
    canvas *paint = &painter->app->ui.paint;
    point left = camera_project(view, corners[1]), right = camera_project(view, corners[2]);

    // A cone matters most until it has found somebody, and those of a whole squad would hide the fight.
    uint32_t colour =
        faded(painter->owner->colour, painter->is_chosen ? 0.16F : 0.09F - 0.07F * painter->awareness);
    canvas_triangle(paint, camera_project(view, corners[0]), left, right, colour);
    canvas_line(paint, left, right, 1, colour);
    (void)mark;
}

static uint32_t parts_for(const sandbox *app, bool is_chosen) {
    const bool *on = app->overlays;
    uint32_t parts = 0;
    if (on[OVERLAY_PATHS]) parts |= SKULK_PART_PATH;
    if (on[OVERLAY_VELOCITIES]) parts |= SKULK_PART_VELOCITY;
    if (on[OVERLAY_CLAIMS]) parts |= SKULK_PART_CLAIM | SKULK_PART_SLOT | SKULK_PART_QUEUE;
    if (on[OVERLAY_SENSES]) parts |= SKULK_PART_AWARENESS;
    if (!is_chosen && app->dots.count > MOST_WITH_SENSES) return parts;

    if (on[OVERLAY_SENSES]) parts |= SKULK_PART_SIGHT | SKULK_PART_MEMORY;
    if (on[OVERLAY_CLAIMS]) parts |= SKULK_PART_POINT;
    if (on[OVERLAY_CLAIMS] && is_chosen) parts |= SKULK_PART_WEIGHED;
    if (on[OVERLAY_RANGES] && (is_chosen || !app->chosen)) parts |= SKULK_PART_RANGE;
    return parts;
}

/// A wave runs out from each noise to the edge of its reach, and fades there.
static void draw_noise(void *user, const skulk_noise_view *noise) {
    sandbox *app = user;
    if (noise->age >= NOISE_SECONDS || !stage_shows_height(app, noise->position)) return;

    float progress = (float)(noise->age / NOISE_SECONDS);
    float spread = sqrtf(fminf(2 * progress, 1));
    point centre = camera_project(&app->view, noise->position);
    canvas_ring(&app->ui.paint, centre, stage_scale(app, noise->radius) * spread, 1.25F,
                faded(COLOUR_NOISE, 0.3F * (1 - progress)));
    canvas_disc(&app->ui.paint, centre, 3, faded(COLOUR_NOISE, 1 - progress));
}

void stage_draw_overlays(sandbox *app) {
    if (app->overlays[OVERLAY_SENSES]) lens_noises(app_lens(app), draw_noise, app);

    skulk_draw_options options;
    skulk_draw_options_init(&options);
    options.line = draw_line;
    options.triangle = draw_sight;
    options.agent_count = 1;
    for (size_t i = 0; i < app->figures.count; i++) {
        const figure *owner = &app->figures.items[i];
        painter painter = {.app = app, .owner = owner, .is_chosen = owner->agent.id.serial == app->chosen};
        options.parts = parts_for(app, painter.is_chosen);
        options.agents = &owner->agent.id;
        options.user = &painter;
        if (options.parts & SKULK_PART_RANGE)
            lens_ranges(app_lens(app), owner->agent.id, note_ring, &painter);
        if (options.parts & SKULK_PART_SIGHT)
            lens_senses(app_lens(app), owner->agent.id, note_awareness, &painter);
        if (options.parts) lens_draw(app_lens(app), &options);
        if (painter.has_path)
            canvas_disc(&app->ui.paint, painter.path_end, 2.5F,
                        faded(owner->colour, painter.is_chosen ? 1 : 0.6F));
    }
}
