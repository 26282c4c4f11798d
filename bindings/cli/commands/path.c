// `skulk path`: prints the shortest path between two points of a level, or of a scene's level.
#include "cli/commands.h"

#include "cli/json.h"
#include "cli/open.h"
#include "cli/picture.h"
#include "cli/point.h"

#define MOST_RADIUS 1e9

static const char help[] = "Usage: skulk path LEVEL X,Y X,Y [--radius R] [--json] [--svg FILE]\n"
                           "\n"
                           "Prints the shortest path between two points of a level, or of a scene's level.\n"
                           "X,Y is a point on the ground; X,Y,Z, in the level's own axes, picks a floor.\n"
                           "\n"
                           "  --radius R   keep this far from walls; 0 by default\n"
                           "  --json       print one JSON object\n"
                           "  --svg FILE   draw the level and the path\n";

typedef struct path_request {
    const char *level_path;
    const char *from, *to; ///< As typed, since what two numbers mean depends on the level's axes.
    double radius;
    bool as_json;
    const char *svg_path; ///< NULL for no picture.
} path_request;

static void write_json(text_buffer *out, const skulk_path *path) {
    text_add(out, "{\"length\":");
    json_number(out, path->length);
    text_add(out, ",\"cost\":");
    json_number(out, path->cost);
    text_format(out, ",\"complete\":%s", path->complete ? "true" : "false");

    text_add(out, ",\"points\":[");
    for (size_t i = 0; i < path->count; i++) {
        if (i > 0) text_add(out, ",");
        json_point(out, path->points[i]);
    }
    text_add(out, "]}\n");
}

static bool has_flat_level(skulk_world *world) {
    if (skulk_world_up(world) != SKULK_UP_Z) return false;

    skulk_vec low = {0};
    skulk_vec high = {0};
    skulk_world_bounds(world, &low, &high);
    return low.z == 0 && high.z == 0;
}

/// Points come out as the command takes them.
static void write_lines(text_buffer *out, const skulk_path *path, bool is_flat) {
    text_format(out, "length %.4f, cost %.4f, %s\n", path->length, path->cost,
                path->complete ? "complete" : "not complete: it ends at the nearest reachable point");

    for (size_t i = 0; i < path->count; i++) {
        text_format(out, "%.10g,%.10g", path->points[i].x, path->points[i].y);
        if (!is_flat) text_format(out, ",%.10g", path->points[i].z);
        text_add(out, "\n");
    }
}

static skulk_status find_path(skulk_world *world, const path_request *request, const skulk_path **out,
                              skulk_error *error) {
    // Both points have been checked already.
    skulk_vec from = {0};
    skulk_vec to = {0};
    point_parse(request->from, skulk_world_up(world), &from);
    point_parse(request->to, skulk_world_up(world), &to);

    skulk_path_options options;
    skulk_path_options_init(&options);
    options.radius = request->radius;
    return world_outcome(world, skulk_world_path(world, from, to, &options, out), error);
}

static skulk_status draw_path(const skulk_scene *scene, const path_request *request, const skulk_path *path,
                              skulk_error *error) {
    picture picture;
    picture_begin(&picture, skulk_scene_world(scene));
    picture_add_path(&picture, path, request->radius);
    picture_add_bodies(&picture);

    skulk_status status = picture_save(&picture, skulk_scene_title(scene), request->svg_path, error);
    picture_free(&picture);
    return status;
}

static skulk_status print_path(const skulk_scene *scene, const path_request *request, skulk_error *error) {
    skulk_world *world = skulk_scene_world(scene);
    bool is_flat = has_flat_level(world);
    const skulk_path *path = NULL;
    TRY(find_path(world, request, &path, error));

    text_buffer out = {0};
    if (request->as_json)
        write_json(&out, path);
    else
        write_lines(&out, path, is_flat);

    // Nothing is printed unless the picture could be saved too.
    skulk_status status = out.failed ? error_no_memory(error) : SKULK_OK;
    if (status == SKULK_OK && request->svg_path) status = draw_path(scene, request, path, error);
    if (status == SKULK_OK) console_print("%s", text_string(&out));
    text_free(&out);
    return status;
}

static skulk_status serve_request(const path_request *request, skulk_error *error) {
    skulk_scene *scene = NULL;
    TRY(open_level_only(request->level_path, &scene, error));
    skulk_status status = print_path(scene, request, error);
    skulk_scene_close(scene);
    return status;
}

int command_path(int count, char **words) {
    path_request request = {0};
    const option_spec options[] = {
        {"--radius", .number = &request.radius, .max = MOST_RADIUS},
        {"--json", .given = &request.as_json},
        {"--svg", .text = &request.svg_path},
    };
    const usage_spec usage = {
        .program = "skulk path",
        .help = help,
        .options = options,
        .option_count = COUNT_OF(options),
        .min_operands = 3,
        .max_operands = 3,
        .operands = "a level and two points",
    };
    int status = EXIT_OK;
    if (!arguments_parse(&usage, &count, words, &status)) return status;
    request.level_path = words[0];
    request.from = words[1];
    request.to = words[2];

    // Wrong usage is reported before the level is opened, which can take long.
    for (int i = 1; i < count; i++) {
        skulk_vec point;
        if (!point_parse(words[i], SKULK_UP_Z, &point))
            return usage_error(&usage, "\"%s\" is not a point; write X,Y or X,Y,Z, as in 3.5,12", words[i]);
    }
    if (picture_would_replace_input(request.svg_path))
        return usage_error(&usage, PICTURE_OVER_INPUT, request.svg_path);

    skulk_error error;
    if (serve_request(&request, &error) != SKULK_OK) return console_fault(error.message);
    return EXIT_OK;
}
