// Pans and zooms, finds a level's floors, and converts between the level and the screen.
#include "stage/camera.h"

#include <skulk/query.h>

#include <math.h>

enum { BINS = 32, BINS_BETWEEN_FLOORS = 4 };

#define FAR 1e28
#define LEAST_FLOOR_SHARE 0.04
#define MARGIN_SIDE 22.0F
#define MARGIN_TOP (HUD_HEIGHT + 12)
#define MARGIN_BOTTOM (KEY_STRIP_HEIGHT + 10)
#define MOST_ZOOM 500.0
#define LEAST_ZOOM 0.25

typedef struct survey {
    const camera *view;
    double area[BINS], total;
} survey;

typedef struct probe {
    skulk_up up;
    skulk_vec at;
} probe;

static double twice_area(skulk_vec a, skulk_vec b, skulk_vec c) {
    return (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y);
}

static void weigh_triangle(void *user, const skulk_vec corners[3], const skulk_mark *mark) {
    survey *survey = user;
    skulk_up up = survey->view->up;
    skulk_vec a = swap_axes(up, corners[0]), b = swap_axes(up, corners[1]), c = swap_axes(up, corners[2]);
    double share =
        ((a.z + b.z + c.z) / 3 - survey->view->low.z) / (survey->view->high.z - survey->view->low.z);
    survey->area[(int)fmin(fmax(share * BINS, 0), BINS - 1)] += fabs(twice_area(a, b, c));
    survey->total += fabs(twice_area(a, b, c));
    (void)mark;
}

/// A floor is a height that has more of the level than those around it; stairs and ramps have too little.
static void find_floors(camera *view, lens lens) {
    survey survey = {.view = view};
    skulk_draw_options options;
    skulk_draw_options_init(&options);
    options.parts = SKULK_PART_FLOOR | SKULK_PART_AREA;
    options.triangle = weigh_triangle;
    options.user = &survey;
    if (view->high.z > view->low.z) lens_draw(lens, &options);

    int last = -1;
    for (int bin = 0; bin < BINS && view->floor_count < MOST_FLOORS; bin++) {
        bool is_peak = survey.area[bin] > LEAST_FLOOR_SHARE * survey.total;
        for (int other = SDL_max(bin - BINS_BETWEEN_FLOORS, 0);
             other <= bin + BINS_BETWEEN_FLOORS && other < BINS; other++)
            is_peak &=
                other < bin ? survey.area[other] < survey.area[bin] : survey.area[other] <= survey.area[bin];
        if (!is_peak) continue;
        double middle = (double)(last + bin + 1) / 2 / BINS;
        if (last >= 0) view->cuts[view->floor_count++] = view->low.z + middle * (view->high.z - view->low.z);
        last = bin;
    }
}

void camera_look_at_level(camera *view, lens lens) {
    *view = (camera){.up = lens_up(lens), .zoom = 1, .is_fitted = true, .floor_count = 1, .cuts = {-FAR}};
    lens_bounds(lens, &view->low, &view->high);
    view->low = swap_axes(view->up, view->low);
    view->high = swap_axes(view->up, view->high);
    find_floors(view, lens);
    view->cuts[view->floor_count] = FAR;
    view->floor = view->floor_count - 1;
}

static double fitting_zoom(const camera *view) {
    return fmin(fmaxf(view->frame.width - 2 * MARGIN_SIDE, 1) / (view->high.x - view->low.x),
                fmaxf(view->frame.height - MARGIN_TOP - MARGIN_BOTTOM, 1) / (view->high.y - view->low.y));
}

static bool are_same(skulk_vec a, skulk_vec b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

static void follow_level(camera *view, lens lens) {
    skulk_up up = lens_up(lens);
    skulk_vec low, high;
    if (lens_bounds(lens, &low, &high) != SKULK_OK) return;

    bool has_same_box = are_same(swap_axes(up, low), view->low) && are_same(swap_axes(up, high), view->high);
    if (up == view->up && has_same_box) return;

    camera before = *view;
    camera_look_at_level(view, lens);
    view->x = before.x;
    view->y = before.y;
    view->zoom = before.zoom;
    view->is_fitted = before.is_fitted;
}

void camera_frame(camera *view, lens lens, box frame) {
    follow_level(view, lens);
    view->frame = frame;
    if (!view->is_fitted) return;
    view->zoom = fitting_zoom(view);
    view->x = (view->low.x + view->high.x) / 2;
    view->y = (view->low.y + view->high.y) / 2 - (MARGIN_TOP - MARGIN_BOTTOM) / 2 / view->zoom;
}

void camera_pan(camera *view, float right, float down) {
    view->x += right / view->zoom;
    view->y += down / view->zoom;
    view->is_fitted = false;
}

void camera_zoom(camera *view, point fixed, double factor) {
    point middle = box_centre(view->frame);
    camera_pan(view, fixed.x - middle.x, fixed.y - middle.y);
    view->zoom =
        fmin(fmax(view->zoom * factor, LEAST_ZOOM * fitting_zoom(view)), MOST_ZOOM * fitting_zoom(view));
    camera_pan(view, middle.x - fixed.x, middle.y - fixed.y);
}

void camera_pick_floor(camera *view, int by) {
    view->floor = SDL_clamp(view->floor + by, 0, view->floor_count - 1);
}

point camera_project(const camera *view, skulk_vec at) {
    point middle = box_centre(view->frame);
    at = swap_axes(view->up, at);
    // A range may be as large as a script likes; a float must still hold its ring.
    double x = (at.x - view->x) * view->zoom, y = (at.y - view->y) * view->zoom;
    return (point){middle.x + (float)SDL_clamp(x, -1e9, 1e9), middle.y + (float)SDL_clamp(y, -1e9, 1e9)};
}

skulk_vec camera_unproject(const camera *view, point at) {
    point middle = box_centre(view->frame);
    return (skulk_vec){view->x + (at.x - middle.x) / view->zoom, view->y + (at.y - middle.y) / view->zoom,
                       SKULK_GROUND};
}

static void probe_triangle(void *user, const skulk_vec corners[3], const skulk_mark *mark) {
    probe *probe = user;
    skulk_vec a = swap_axes(probe->up, corners[0]), b = swap_axes(probe->up, corners[1]),
              c = swap_axes(probe->up, corners[2]);
    double whole = twice_area(a, b, c);
    if (whole == 0) return;
    double u = twice_area(probe->at, b, c) / whole, v = twice_area(a, probe->at, c) / whole;
    if (u >= 0 && v >= 0 && u + v <= 1)
        probe->at.z = fmax(probe->at.z, u * a.z + v * b.z + (1 - u - v) * c.z);
    (void)mark;
}

skulk_vec camera_pick(const camera *view, lens lens, skulk_vec at) {
    probe probe = {view->up, {at.x, at.y, SKULK_GROUND}};
    skulk_draw_options options;
    skulk_draw_options_init(&options);
    options.parts = SKULK_PART_FLOOR | SKULK_PART_AREA;
    options.low = swap_axes(view->up, (skulk_vec){at.x, at.y, -FAR});
    options.high = swap_axes(view->up, (skulk_vec){at.x, at.y, view->cuts[view->floor + 1]});
    options.triangle = probe_triangle;
    options.user = &probe;
    if (view->high.z > view->low.z) lens_draw(lens, &options);
    return swap_axes(view->up, probe.at);
}

skulk_draw_options camera_options(const camera *view, int floor) {
    box around = box_inset(view->frame, -MARGIN_SIDE);
    skulk_vec low = camera_unproject(view, (point){around.x, around.y});
    skulk_vec high = camera_unproject(view, (point){around.x + around.width, around.y + around.height});
    low.z = view->cuts[floor];
    high.z = view->cuts[floor + 1];
    skulk_draw_options options;
    skulk_draw_options_init(&options);
    options.low = swap_axes(view->up, low);
    options.high = swap_axes(view->up, high);
    return options;
}
