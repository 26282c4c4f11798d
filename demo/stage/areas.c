// Writes each area's name in the middle of what is in view of it or, if that lies outside it, on its nearest
// piece.
#include "stage/stage.h"

#include <math.h>
#include <string.h>

enum { MOST_NAMED_AREAS = 16 };

#define LEAST_NAMED_SIZE 900.0F

typedef struct area_label {
    const char *name;
    point middle, at;
    float size, distance;
} area_label;

typedef struct area_labels {
    sandbox *app;
    bool has_middles;
    area_label items[MOST_NAMED_AREAS];
    size_t count;
} area_labels;

static float turn(point a, point b, point c) { return (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y); }

static area_label *label_for(area_labels *labels, const char *name) {
    for (size_t i = 0; i < labels->count; i++)
        if (strcmp(labels->items[i].name, name) == 0) return &labels->items[i];
    if (labels->count == MOST_NAMED_AREAS) return NULL;
    labels->items[labels->count] =
        (area_label){name_set_intern(&labels->app->log.texts, name), .distance = INFINITY};
    return &labels->items[labels->count++];
}

static void take_piece(void *user, const skulk_vec corners[3], const skulk_mark *mark) {
    area_labels *labels = user;
    const camera *view = &labels->app->view;
    point a = camera_project(view, corners[0]), b = camera_project(view, corners[1]),
          c = camera_project(view, corners[2]);
    point centre = {(a.x + b.x + c.x) / 3, (a.y + b.y + c.y) / 3};
    float size = fabsf(turn(a, b, c)) / 2;
    area_label *label = mark->name && size > 0 ? label_for(labels, mark->name) : NULL;
    if (!label) return;
    point middle = label->middle;
    if (!labels->has_middles) {
        label->size += size;
        label->middle.x += (centre.x - middle.x) * size / label->size;
        label->middle.y += (centre.y - middle.y) * size / label->size;
        return;
    }
    bool holds_middle =
        fabsf(turn(middle, b, c)) + fabsf(turn(a, middle, c)) + fabsf(turn(a, b, middle)) <= 2.01F * size;
    float distance = holds_middle ? 0 : hypotf(centre.x - middle.x, centre.y - middle.y);
    if (distance < label->distance) label->at = holds_middle ? middle : centre;
    label->distance = fminf(label->distance, distance);
}

void stage_name_areas(sandbox *app, int floor) {
    area_labels labels = {.app = app};
    skulk_draw_options options = camera_options(&app->view, floor);
    options.parts = SKULK_PART_AREA;
    options.triangle = take_piece;
    options.user = &labels;
    lens_draw(app_lens(app), &options);
    labels.has_middles = true;
    if (labels.count > 0) lens_draw(app_lens(app), &options);
    for (const area_label *label = labels.items; label < labels.items + labels.count; label++)
        if (label->size > LEAST_NAMED_SIZE)
            ui_text_centred(&app->ui, FONT_SMALL, label->at, 120, mixed(COLOUR_AREA, INK, 0.4F), label->name);
}
