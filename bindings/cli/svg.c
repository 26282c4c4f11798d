#include "cli/svg.h"

#include "base/maths.h"
#include "cli/quote.h"
#include "platform/files.h"
#include "platform/system.h"
#include "session/outcome.h"

#include <math.h>
#include <string.h>

enum { LONG_SIDE = 1000, MARGIN = 24, LEGEND_WIDTH = 170, LEGEND_ROW = 22, MOST_LEGEND_ITEMS = 40 };
enum { MOST_TRAIL_BYTES = 64 << 20, LONGEST_POLYLINE = 4096 };

/// In pixels: how far a trail may stray from the way that was walked.
#define TOLERANCE 0.05

typedef struct level_layer {
    const picture *drawn;
    text_buffer *out;
} level_layer;

static skulk_vec to_pixels(const picture *drawn, skulk_vec point) {
    point = swap_axes(skulk_world_up(drawn->world), point);
    return (skulk_vec){MARGIN + (point.x - drawn->low.x) * drawn->scale,
                       MARGIN + (point.y - drawn->low.y) * drawn->scale, 0};
}

static void add_point(text_buffer *out, const char *before, skulk_vec pixel) {
    text_format(out, "%s%.2f,%.2f", before, pixel.x, pixel.y);
}

static void add_dot(text_buffer *out, skulk_vec pixel, double radius, uint32_t colour) {
    text_format(out, "<circle cx=\"%.2f\" cy=\"%.2f\" r=\"%.2f\" fill=\"#%06x\"/>\n", pixel.x, pixel.y,
                radius, colour >> 8);
}

void picture_begin(picture *drawn, skulk_world *world) {
    *drawn = (picture){.world = world};
    skulk_world_bounds(world, &drawn->low, &drawn->high);
    drawn->low = swap_axes(skulk_world_up(world), drawn->low);
    drawn->high = swap_axes(skulk_world_up(world), drawn->high);
    drawn->scale = LONG_SIDE / fmax(drawn->high.x - drawn->low.x, drawn->high.y - drawn->low.y);
}

void picture_free(picture *drawn) {
    for (size_t i = 0; i < drawn->trails.count; i++) text_free(&drawn->trails.items[i].points);
    memory_free(NULL, drawn->trails.items);
    memory_free(NULL, drawn->legend.items);
    memory_free(NULL, drawn->bodies.items);
    palette_clear(&drawn->colours);
    text_free(&drawn->shapes);
}

void picture_add_path(picture *drawn, const skulk_path *path, double radius) {
    const double widths[] = {2 * radius * drawn->scale, 2.5}, opacities[] = {0.25, 1};
    uint32_t colour = path->complete ? COLOUR_YELLOW : COLOUR_RED;
    for (int pass = radius > 0 ? 0 : 1; pass < 2; pass++) {
        text_format(&drawn->shapes,
                    "<polyline stroke=\"#%06x\" stroke-width=\"%.2f\" opacity=\"%g\" points=\"", colour >> 8,
                    widths[pass], opacities[pass]);
        for (size_t i = 0; i < path->count; i++)
            add_point(&drawn->shapes, i > 0 ? " " : "", to_pixels(drawn, path->points[i]));
        text_add(&drawn->shapes, "\"/>\n");
    }
    add_dot(&drawn->shapes, to_pixels(drawn, path->points[0]), 5, COLOUR_GREEN);
    add_dot(&drawn->shapes, to_pixels(drawn, path->points[path->count - 1]), 5, colour);
}

static void end_trail(picture *drawn, trail *way) {
    if (way->serial && (way->points.length > 0 || way->last.x != way->kept.x || way->last.y != way->kept.y)) {
        text_format(&drawn->shapes, "<polyline stroke=\"#%06x\" points=\"%s", way->colour >> 8,
                    text_string(&way->points));
        add_point(&drawn->shapes, "", way->kept);
        add_point(&drawn->shapes, " ", way->last);
        text_add(&drawn->shapes, "\"/>\n");
    }
    drawn->shapes.failed |= way->points.failed;
    drawn->is_full |= drawn->shapes.length > MOST_TRAIL_BYTES;
    text_cut(&way->points, 0);
    way->kept = way->last;
}

static void extend_trail(picture *drawn, trail *way, skulk_vec to) {
    double ax = way->last.x - way->kept.x, ay = way->last.y - way->kept.y;
    double bx = to.x - way->last.x, by = to.y - way->last.y;
    double step = hypot(bx, by);
    if (step < TOLERANCE) return;
    // How far the last kept point lies from the line that is being walked now.
    if (fabs(ax * by - ay * bx) / step > 10 * TOLERANCE || ax * bx + ay * by < 0) {
        add_point(&way->points, "", way->kept);
        text_add(&way->points, " ");
        way->kept = way->last;
    }
    way->last = to;
    if (way->points.length > LONGEST_POLYLINE) end_trail(drawn, way);
}

static void add_to_legend(picture *drawn, const char *state, uint32_t colour) {
    for (size_t i = 0; i < drawn->legend.count; i++)
        if (drawn->legend.items[i].colour == colour && strcmp(drawn->legend.items[i].state, state) == 0)
            return;
    if (drawn->legend.count < MOST_LEGEND_ITEMS &&
        !array_push(NULL, &drawn->legend, (legend_item){state, colour}))
        drawn->shapes.failed = true;
}

static void trace_agent(picture *drawn, const skulk_agent_view *agent) {
    while (drawn->trails.count <= agent->id.slot) {
        drawn->shapes.failed |= !array_push(NULL, &drawn->trails, (trail){0});
        if (drawn->shapes.failed) return;
    }
    trail *way = &drawn->trails.items[agent->id.slot];
    skulk_vec at = to_pixels(drawn, agent->position);
    if (way->serial == agent->id.serial && !drawn->is_full) extend_trail(drawn, way, at);
    if (way->serial == agent->id.serial && way->state == agent->state) return;

    end_trail(drawn, way);
    way->serial = agent->id.serial;
    way->state = agent->state;
    way->colour = palette_colour(&drawn->colours, drawn->world, agent, agent->state);
    way->kept = way->last = at;
    const char *label = is_player(agent) || !agent->behaviour ? agent->tag : agent->state;
    if (label && !(is_player(agent) && agent->is_final)) add_to_legend(drawn, label, way->colour);
}

static void visit_bodies(picture *drawn, void (*visit)(picture *drawn, const skulk_agent_view *agent)) {
    size_t count = 0;
    skulk_world_positions(drawn->world, NULL, NULL, 0, &count);
    drawn->shapes.failed |= !array_reserve(NULL, &drawn->bodies, count + 1);
    if (drawn->shapes.failed) return;
    skulk_world_positions(drawn->world, drawn->bodies.items, NULL, count, &count);
    for (size_t i = 0; i < count; i++) {
        skulk_agent_view agent;
        skulk_agent_view_init(&agent);
        if (skulk_agent_read(drawn->world, drawn->bodies.items[i], &agent) == SKULK_OK) visit(drawn, &agent);
    }
}

void picture_trace(picture *drawn) { visit_bodies(drawn, trace_agent); }

static void add_body(picture *drawn, const skulk_agent_view *agent) {
    add_dot(&drawn->shapes, to_pixels(drawn, agent->position), fmax(agent->radius * drawn->scale, 2),
            palette_colour(&drawn->colours, drawn->world, agent, agent->state));
}

static void add_line(void *user, const skulk_vec ends[2], const skulk_mark *mark) {
    const level_layer *layer = user;
    (void)mark;
    add_point(layer->out, "M", to_pixels(layer->drawn, ends[0]));
    add_point(layer->out, " ", to_pixels(layer->drawn, ends[1]));
    text_add(layer->out, "\n");
}

static void add_triangle(void *user, const skulk_vec corners[3], const skulk_mark *mark) {
    const level_layer *layer = user;
    (void)mark;
    for (int i = 0; i < 3; i++)
        add_point(layer->out, i == 0 ? "M" : " ", to_pixels(layer->drawn, corners[i]));
    text_add(layer->out, "z\n");
}

/// Each part is one path, so that no seams show between its triangles. Parsers refuse very long attributes,
/// though, so a large one is cut into several.
static skulk_status add_level_part(const picture *drawn, text_buffer *out, skulk_part part, uint32_t colour) {
    text_buffer data = {0};
    level_layer layer = {drawn, &data};
    skulk_draw_options options;
    skulk_draw_options_init(&options);
    options.parts = part;
    options.line = add_line;
    options.triangle = add_triangle;
    options.user = &layer;
    skulk_status status = skulk_world_draw(drawn->world, &options);

    const char *paint = part == SKULK_PART_WALL || part == SKULK_PART_LINK ? "stroke" : "fill";
    for (size_t done = 0, length = 0; done < data.length; done += length) {
        length = data.length - done < (1 << 20) ? data.length - done : 1 << 20;
        while (data.data[done + length - 1] != '\n') length--;
        text_format(out, "<path %s=\"#%06x\" d=\"%.*s\"/>\n", paint, colour >> 8, (int)length,
                    data.data + done);
    }
    out->failed |= data.failed;
    text_free(&data);
    return status;
}

static skulk_status write_document(const picture *drawn, const char *title, text_buffer *out) {
    double right = (drawn->high.x - drawn->low.x) * drawn->scale + 2 * MARGIN;
    double width = right + (drawn->legend.count > 0 ? LEGEND_WIDTH : 0);
    double height = 2 * MARGIN + fmax((drawn->high.y - drawn->low.y) * drawn->scale,
                                      (double)drawn->legend.count * LEGEND_ROW);
    text_format(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" viewBox=\"0 0 %.0f %.0f\" "
        "fill=\"none\" stroke-width=\"1.5\" stroke-linecap=\"round\" stroke-linejoin=\"round\" "
        "font-family=\"sans-serif\" font-size=\"14\">\n<title>",
        width, height, width, height);
    quote(out, QUOTE_XML, title);
    text_format(out, "</title>\n<rect width=\"100%%\" height=\"100%%\" fill=\"#%06x\"/>\n", COLOUR_VOID >> 8);
    TRY(add_level_part(drawn, out, SKULK_PART_PIT, COLOUR_PIT));
    TRY(add_level_part(drawn, out, SKULK_PART_FLOOR, COLOUR_FLOOR));
    TRY(add_level_part(drawn, out, SKULK_PART_AREA, COLOUR_AREA));
    TRY(add_level_part(drawn, out, SKULK_PART_OBSTACLE, COLOUR_OBSTACLE));
    TRY(add_level_part(drawn, out, SKULK_PART_WALL, COLOUR_WALL));
    TRY(add_level_part(drawn, out, SKULK_PART_LINK, COLOUR_PURPLE));
    text_add(out, text_string(&drawn->shapes));
    for (size_t i = 0; i < drawn->legend.count; i++) {
        double y = MARGIN + ((double)i + 0.5) * LEGEND_ROW;
        add_dot(out, (skulk_vec){right + 6, y, 0}, 6, drawn->legend.items[i].colour);
        text_format(out, "<text x=\"%.0f\" y=\"%.0f\" fill=\"#%06x\">", right + 20, y + 5, COLOUR_WHITE >> 8);
        quote(out, QUOTE_XML, drawn->legend.items[i].state);
        text_add(out, "</text>\n");
    }
    text_add(out, "</svg>\n");
    return SKULK_OK;
}

bool picture_would_replace_input(const char *path) {
    static const char *const inputs[] = {".lua", ".map", ".mesh", ".tmx", ".tmj",   ".json", ".tsx",
                                         ".tsj", ".tx",  ".tj",   ".obj", ".skulk", ".skrec"};
    for (size_t i = 0; path && i < COUNT_OF(inputs); i++)
        if (text_same_any_case(file_extension(path), inputs[i])) return true;
    return false;
}

skulk_status picture_save(picture *drawn, const char *title, const char *path, skulk_error *error) {
    for (size_t i = 0; i < drawn->trails.count; i++) end_trail(drawn, &drawn->trails.items[i]);
    visit_bodies(drawn, add_body);
    text_buffer out = {0};
    skulk_status status = world_outcome(drawn->world, write_document(drawn, title, &out), error);
    if (status == SKULK_OK && (out.failed || drawn->shapes.failed)) status = error_no_memory(error);
    if (status == SKULK_OK) status = system_write_file(path, out.data, out.length, error);
    text_free(&out);
    return status;
}
