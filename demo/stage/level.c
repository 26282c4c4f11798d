// Draws the level, floor by floor from the lowest.
#include "stage/stage.h"

#include <math.h>
#include <string.h>

enum { MOST_SHADED_WALLS = 3000 };

#define LEAST_GRID_SPACING 14.0
#define SMOKE 0xC9D2E438U
#define MORTAR 0xC8A474FFU

typedef struct layer {
    sandbox *app;
    float dimming;
    size_t walls;
    bool has_areas;
} layer;

static void fill(void *user, const skulk_vec corners[3], const skulk_mark *mark) {
    layer *layer = user;
    const camera *view = &layer->app->view;
    uint32_t colour = mark->part == SKULK_PART_AREA       ? COLOUR_AREA
                      : mark->part == SKULK_PART_PIT      ? COLOUR_PIT
                      : mark->part == SKULK_PART_OBSTACLE ? COLOUR_OBSTACLE
                                                          : COLOUR_FLOOR;
    point a = camera_project(view, corners[0]), b = camera_project(view, corners[1]),
          c = camera_project(view, corners[2]);
    if (mark->part == SKULK_PART_OUTLINE) colour = SMOKE;
    canvas_triangle(&layer->app->ui.paint, a, b, c,
                    layer->dimming > 0 ? mixed(colour, COLOUR_VOID, layer->dimming) : colour);
    layer->has_areas |= mark->part == SKULK_PART_AREA;
}

static void count_wall(void *user, const skulk_vec ends[2], const skulk_mark *mark) {
    ((layer *)user)->walls++;
    (void)ends;
    (void)mark;
}

/// The shadow is the colour of the void, so it shows only on the floor's side.
static void shade_wall(void *user, const skulk_vec ends[2], const skulk_mark *mark) {
    const layer *layer = user;
    const camera *view = &layer->app->view;
    canvas_glow(&layer->app->ui.paint, camera_project(view, ends[0]), camera_project(view, ends[1]), 7,
                faded(COLOUR_VOID, 0.4F));
    (void)mark;
}

static void draw_link(canvas *paint, point from, point to, uint32_t colour) {
    float length = hypotf(to.x - from.x, to.y - from.y);
    canvas_ring(paint, from, 4, 1.5F, colour);
    if (length < 12) return;
    point way = {(to.x - from.x) / length, (to.y - from.y) / length};
    canvas_line(paint, (point){from.x + way.x * 4, from.y + way.y * 4},
                (point){to.x - way.x * 6, to.y - way.y * 6}, 1.5F, faded(colour, 0.6F));
    canvas_arrow(paint, to, way, 8, colour);
}

static void outline(void *user, const skulk_vec ends[2], const skulk_mark *mark) {
    const layer *layer = user;
    canvas *paint = &layer->app->ui.paint;
    point from = camera_project(&layer->app->view, ends[0]), to = camera_project(&layer->app->view, ends[1]);
    if (mark->part == SKULK_PART_LINK)
        draw_link(paint, from, to, faded(COLOUR_PURPLE, 1 - layer->dimming));
    else if (mark->part == SKULK_PART_MESH)
        canvas_line(paint, from, to, 1, faded(0x4FD0D0FFU, 0.26F * (1 - layer->dimming)));
    else
        canvas_line(paint, from, to, layer->walls > MOST_SHADED_WALLS ? 1 : 1.5F,
                    faded(COLOUR_WALL, 1 - layer->dimming));
}

static void outline_obstacle(void *user, const skulk_vec ends[2], const skulk_mark *mark) {
    const layer *layer = user;
    bool is_smoke = strcmp(mark->name, "smoke") == 0;
    uint32_t colour = is_smoke ? SMOKE : strcmp(mark->name, "breakable") == 0 ? MORTAR : COLOUR_GREEN;
    canvas_line(&layer->app->ui.paint, camera_project(&layer->app->view, ends[0]),
                camera_project(&layer->app->view, ends[1]), 1,
                is_smoke ? colour : faded(colour, 0.8F * (1 - layer->dimming)));
}

/// Lines at a power of two of the level's units. Like shadows, they show only on floors.
static void draw_grid(sandbox *app) {
    const camera *view = &app->view;
    box frame = view->frame;
    double units = exp2(ceil(log2(LEAST_GRID_SPACING / view->zoom))), spacing = units * view->zoom;
    skulk_vec corner = camera_unproject(view, (point){frame.x, frame.y});
    double left = (ceil(corner.x / units) * units - corner.x) * view->zoom;
    double top = (ceil(corner.y / units) * units - corner.y) * view->zoom;
    float thin = 1 / app->ui.paint.scale;
    uint32_t colour = faded(COLOUR_VOID, 0.13F + 0.05F * app->ui.paint.scale);
    for (int i = 0; left + i * spacing < frame.width; i++)
        canvas_box(&app->ui.paint, (box){frame.x + (float)(left + i * spacing), frame.y, thin, frame.height},
                   colour);
    for (int i = 0; top + i * spacing < frame.height; i++)
        canvas_box(&app->ui.paint, (box){frame.x, frame.y + (float)(top + i * spacing), frame.width, thin},
                   colour);
}

static void draw_parts(layer *layer, int floor, uint32_t parts,
                       void (*line)(void *user, const skulk_vec ends[2], const skulk_mark *mark)) {
    skulk_draw_options options = camera_options(&layer->app->view, floor);
    options.parts = parts;
    options.line = line;
    options.triangle = fill;
    options.user = layer;
    lens_draw(app_lens(layer->app), &options);
}

void stage_draw_level(sandbox *app) {
    canvas_box(&app->ui.paint, app->stage, COLOUR_VOID);
    for (int floor = 0; floor <= app->view.floor; floor++) {
        layer layer = {.app = app, .dimming = fminf(0.17F * (float)(app->view.floor - floor), 0.45F)};
        draw_parts(&layer, floor,
                   SKULK_PART_FLOOR | SKULK_PART_AREA | SKULK_PART_PIT | SKULK_PART_OBSTACLE |
                       SKULK_PART_WALL,
                   count_wall);
        if (app->view.floor_count == 1) draw_grid(app);
        if (layer.walls <= MOST_SHADED_WALLS) draw_parts(&layer, floor, SKULK_PART_WALL, shade_wall);
        uint32_t mesh = app->overlays[OVERLAY_MESH] ? SKULK_PART_MESH : 0;
        draw_parts(&layer, floor, SKULK_PART_WALL | SKULK_PART_LINK | mesh, outline);
        draw_parts(&layer, floor, SKULK_PART_OUTLINE, outline_obstacle);
        if (layer.has_areas && app->overlays[OVERLAY_LABELS]) stage_name_areas(app, floor);
    }
}
