// Draws a level, and what moves in it, as an SVG document.
#include "cli/picture.h"

#include "cli/escape.h"
#include "platform/files.h"
#include "session/outcome.h"
#include "session/recording_format.h"

#include <string.h>

// Sizes in pixels.
enum {
    LEVEL_LONG_SIDE = 1000,
    MARGIN = 24,
    PATH_END_RADIUS = 5,
    LEAST_BODY_RADIUS = 2,
    LEGEND_WIDTH = 170,
    LEGEND_ROW_HEIGHT = 22,
    LEGEND_DOT_RADIUS = 6,
    LEGEND_TEXT_INDENT = 20,
    LEGEND_BASELINE = 5 ///< Below the middle of a row.
};
#define PATH_WIDTH 2.5

#define CLEARANCE_OPACITY 0.25

enum { MOST_LEGEND_ITEMS = 40, MOST_TRAIL_BYTES = 64 << 20, LONGEST_ATTRIBUTE_BYTES = 1 << 20 };

static vec2 from_above(const picture *picture, skulk_vec point) {
    skulk_vec z_up = swap_axes(skulk_world_up(picture->world), point);
    return (vec2){z_up.x, z_up.y};
}

static vec2 to_pixels(const picture *picture, skulk_vec point) {
    vec2 offset = vec2_sub(from_above(picture, point), picture->low);
    return (vec2){MARGIN + offset.x * picture->scale, MARGIN + offset.y * picture->scale};
}

static void write_dot(text_buffer *out, vec2 centre, double radius, uint32_t colour) {
    text_format(out, "<circle cx=\"%.2f\" cy=\"%.2f\" r=\"%.2f\" fill=\"#%06x\"/>\n", centre.x, centre.y,
                radius, colour_rgb(colour));
}

void picture_begin(picture *picture, skulk_world *world) {
    skulk_vec low = {0};
    skulk_vec high = {0};
    skulk_world_bounds(world, &low, &high);

    *picture = (struct picture){.world = world};
    picture->low = from_above(picture, low);
    picture->high = from_above(picture, high);
    vec2 size = vec2_sub(picture->high, picture->low);
    picture->scale = LEVEL_LONG_SIDE / fmax(size.x, size.y);
}

void picture_free(picture *picture) {
    for (size_t i = 0; i < picture->trails.count; i++) trail_free(&picture->trails.items[i].trail);
    array_free(NULL, &picture->trails);
    array_free(NULL, &picture->legend);
    array_free(NULL, &picture->bodies);
    palette_clear(&picture->palette);
    text_free(&picture->shapes);
}

// Paths.

static void add_polyline(picture *picture, const skulk_path *path, uint32_t colour, double width,
                         double opacity) {
    text_buffer *out = &picture->shapes;
    text_format(out, "<polyline stroke=\"#%06x\" stroke-width=\"%.2f\" opacity=\"%g\" points=\"",
                colour_rgb(colour), width, opacity);
    for (size_t i = 0; i < path->count; i++)
        svg_write_point(out, i > 0 ? " " : "", to_pixels(picture, path->points[i]));
    text_add(out, "\"/>\n");
}

void picture_add_path(picture *picture, const skulk_path *path, double radius) {
    ASSERT(path->count > 0);
    uint32_t colour = path->complete ? COLOUR_YELLOW : COLOUR_RED;
    if (radius > 0) add_polyline(picture, path, colour, 2 * radius * picture->scale, CLEARANCE_OPACITY);
    add_polyline(picture, path, colour, PATH_WIDTH, 1);

    vec2 start = to_pixels(picture, path->points[0]);
    vec2 end = to_pixels(picture, path->points[path->count - 1]);
    write_dot(&picture->shapes, start, PATH_END_RADIUS, COLOUR_GREEN);
    write_dot(&picture->shapes, end, PATH_END_RADIUS, colour);
}

// Agents.

bool picture_is_full(const picture *picture) { return picture->shapes.length > MOST_TRAIL_BYTES; }

/// What the legend calls the agent's current colour; NULL if it is to be left out.
static const char *legend_label(const skulk_agent_view *agent) {
    if (is_player(agent)) return agent->is_final ? NULL : agent->tag;
    return agent->behaviour ? agent->state : agent->tag;
}

static void add_to_legend(picture *picture, const char *label, uint32_t colour) {
    if (!label || picture->legend.count >= MOST_LEGEND_ITEMS) return;
    for (size_t i = 0; i < picture->legend.count; i++) {
        const legend_item *item = &picture->legend.items[i];
        if (item->colour == colour && strcmp(item->label, label) == 0) return;
    }

    if (!array_push(NULL, &picture->legend, (legend_item){label, colour})) picture->shapes.failed = true;
}

/// NULL if memory ran out.
static agent_trail *trail_in_slot(picture *picture, uint32_t slot) {
    while (picture->trails.count <= slot) {
        if (array_push(NULL, &picture->trails, (agent_trail){0})) continue;
        picture->shapes.failed = true;
        return NULL;
    }
    return &picture->trails.items[slot];
}

static void extend_trail(picture *picture, const skulk_agent_view *agent) {
    agent_trail *current = trail_in_slot(picture, agent->id.slot);
    if (!current) return;

    vec2 position = to_pixels(picture, agent->position);
    if (current->serial == agent->id.serial) {
        if (!picture_is_full(picture)) trail_extend(&current->trail, &picture->shapes, position);
        if (current->state == agent->state) return;
    }

    // A new agent, or a new state, starts a trail in its own colour.
    uint32_t colour = palette_colour(&picture->palette, lens_on(picture->world), agent, agent->state);
    current->serial = agent->id.serial;
    current->state = agent->state;
    trail_restart(&current->trail, &picture->shapes, position, colour);
    add_to_legend(picture, legend_label(agent), colour);
}

static void add_body(picture *picture, const skulk_agent_view *agent) {
    double radius = fmax(agent->radius * picture->scale, LEAST_BODY_RADIUS);
    uint32_t colour = palette_colour(&picture->palette, lens_on(picture->world), agent, agent->state);
    write_dot(&picture->shapes, to_pixels(picture, agent->position), radius, colour);
}

typedef void body_visitor(picture *picture, const skulk_agent_view *agent);

static void visit_bodies(picture *picture, body_visitor *visit) {
    size_t count = 0;
    skulk_world_positions(picture->world, NULL, NULL, 0, &count);
    if (!array_reserve(NULL, &picture->bodies, count)) picture->shapes.failed = true;
    if (count == 0 || picture->shapes.failed) return;
    skulk_world_positions(picture->world, picture->bodies.items, NULL, count, &count);

    for (size_t i = 0; i < count; i++) {
        skulk_agent_view agent;
        skulk_agent_view_init(&agent);
        skulk_status status = skulk_agent_read(picture->world, picture->bodies.items[i], &agent);
        if (status == SKULK_OK) visit(picture, &agent);
    }
}

void picture_extend_trails(picture *picture) { visit_bodies(picture, extend_trail); }

void picture_add_bodies(picture *picture) {
    for (size_t i = 0; i < picture->trails.count; i++)
        trail_flush(&picture->trails.items[i].trail, &picture->shapes);
    visit_bodies(picture, add_body);
}

// The level.

/// Gathers one part of the level as the data of an SVG path, with a line of text for each shape.
typedef struct level_layer {
    const picture *picture;
    text_buffer data;
} level_layer;

static void add_line(void *user, const skulk_vec ends[2], const skulk_mark *mark) {
    (void)mark;
    level_layer *layer = user;
    svg_write_point(&layer->data, "M", to_pixels(layer->picture, ends[0]));
    svg_write_point(&layer->data, " ", to_pixels(layer->picture, ends[1]));
    text_add(&layer->data, "\n");
}

static void add_triangle(void *user, const skulk_vec corners[3], const skulk_mark *mark) {
    (void)mark;
    level_layer *layer = user;
    for (int i = 0; i < 3; i++)
        svg_write_point(&layer->data, i == 0 ? "M" : " ", to_pixels(layer->picture, corners[i]));
    text_add(&layer->data, "z\n");
}

/// Writes the data as one path, so that no seams show between its triangles. Parsers refuse very long
/// attributes, though, so large data is cut into several paths, between its lines.
static void write_path_elements(text_buffer *out, const text_buffer *data, const char *paint,
                                uint32_t colour) {
    for (size_t done = 0; done < data->length;) {
        const char *piece = data->data + done;
        size_t length = data->length - done;
        if (length > LONGEST_ATTRIBUTE_BYTES) length = LONGEST_ATTRIBUTE_BYTES;
        while (piece[length - 1] != '\n') length--;

        text_format(out, "<path %s=\"#%06x\" d=\"%.*s\"/>\n", paint, colour_rgb(colour), (int)length, piece);
        done += length;
    }
}

static skulk_status write_level_part(text_buffer *out, const picture *picture, skulk_part part,
                                     uint32_t colour) {
    level_layer layer = {.picture = picture};
    skulk_draw_options options;
    skulk_draw_options_init(&options);
    options.parts = part;
    options.line = add_line;
    options.triangle = add_triangle;
    options.user = &layer;
    skulk_status status = skulk_world_draw(picture->world, &options);

    // If memory ran out, the data may end in the middle of a line.
    bool is_made_of_lines = part == SKULK_PART_WALL || part == SKULK_PART_LINK;
    if (layer.data.failed)
        out->failed = true;
    else
        write_path_elements(out, &layer.data, is_made_of_lines ? "stroke" : "fill", colour);

    text_free(&layer.data);
    return status;
}

// The document.

static void write_head(text_buffer *out, const char *title, double width, double height) {
    text_format(out,
                "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" "
                "viewBox=\"0 0 %.0f %.0f\" fill=\"none\" stroke-width=\"1.5\" stroke-linecap=\"round\" "
                "stroke-linejoin=\"round\" font-family=\"sans-serif\" font-size=\"14\">\n",
                width, height, width, height);

    text_add(out, "<title>");
    escape_text(out, ESCAPE_XML, title);
    text_add(out, "</title>\n");
    text_format(out, "<rect width=\"100%%\" height=\"100%%\" fill=\"#%06x\"/>\n", colour_rgb(COLOUR_VOID));
}

static void write_legend(text_buffer *out, const picture *picture, double left) {
    for (size_t i = 0; i < picture->legend.count; i++) {
        const legend_item *item = &picture->legend.items[i];
        double middle = MARGIN + ((double)i + 0.5) * LEGEND_ROW_HEIGHT;
        write_dot(out, (vec2){left + LEGEND_DOT_RADIUS, middle}, LEGEND_DOT_RADIUS, item->colour);

        text_format(out, "<text x=\"%.0f\" y=\"%.0f\" fill=\"#%06x\">", left + LEGEND_TEXT_INDENT,
                    middle + LEGEND_BASELINE, colour_rgb(COLOUR_WHITE));
        escape_text(out, ESCAPE_XML, item->label);
        text_add(out, "</text>\n");
    }
}

static skulk_status write_document(text_buffer *out, const picture *picture, const char *title) {
    // The legend stands to the right of the level.
    vec2 level_size = vec2_scale(vec2_sub(picture->high, picture->low), picture->scale);
    double legend_left = level_size.x + 2 * MARGIN;
    double legend_width = picture->legend.count > 0 ? LEGEND_WIDTH : 0;
    double legend_height = (double)picture->legend.count * LEGEND_ROW_HEIGHT;
    write_head(out, title, legend_left + legend_width, 2 * MARGIN + fmax(level_size.y, legend_height));

    // Each layer covers those before it.
    TRY(write_level_part(out, picture, SKULK_PART_PIT, COLOUR_PIT));
    TRY(write_level_part(out, picture, SKULK_PART_FLOOR, COLOUR_FLOOR));
    TRY(write_level_part(out, picture, SKULK_PART_AREA, COLOUR_AREA));
    TRY(write_level_part(out, picture, SKULK_PART_OBSTACLE, COLOUR_OBSTACLE));
    TRY(write_level_part(out, picture, SKULK_PART_WALL, COLOUR_WALL));
    TRY(write_level_part(out, picture, SKULK_PART_LINK, COLOUR_PURPLE));
    text_add(out, text_string(&picture->shapes));
    out->failed |= picture->shapes.failed;

    write_legend(out, picture, legend_left);
    text_add(out, "</svg>\n");
    return SKULK_OK;
}

skulk_status picture_save(const picture *picture, const char *title, const char *path, skulk_error *error) {
    text_buffer out = {0};
    skulk_status status = world_outcome(picture->world, write_document(&out, picture, title), error);
    if (status == SKULK_OK && out.failed) status = error_no_memory(error);
    if (status == SKULK_OK) status = system_write_file(path, out.data, out.length, error);

    text_free(&out);
    return status;
}

/// Asks the readers, so that they alone list the formats. They refuse an empty file of a format that they
/// know as bad data, and a file of any other as unsupported.
static bool has_level_extension(const char *path) {
    skulk_level *level = NULL;
    skulk_status status = skulk_level_read_memory(path, "", 0, NULL, &level, NULL);
    skulk_level_destroy(level);
    return status != SKULK_UNSUPPORTED;
}

bool picture_would_replace_input(const char *path) {
    // Scripts, and the tilesets and templates that Tiled's maps refer to.
    static const char *const other_extensions[] = {".lua", ".tsx", ".tsj", ".tx", ".tj"};

    if (!path) return false;
    for (size_t i = 0; i < COUNT_OF(other_extensions); i++)
        if (text_same_any_case(file_extension(path), other_extensions[i])) return true;
    return recording_has_extension(path) || has_level_extension(path);
}
