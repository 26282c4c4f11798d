// skulk path and skulk bake: the commands that take a level, or the level of a scene.
#include "cli/commands.h"

#include "cli/json.h"
#include "cli/point.h"
#include "cli/svg.h"
#include "platform/files.h"
#include "platform/system.h"
#include "session/outcome.h"

#define MOST_RADIUS 1e9

static const char path_help[] =
    "Usage: skulk path LEVEL X,Y X,Y [--radius R] [--json] [--svg FILE]\n"
    "\n"
    "Prints the shortest path between two points of a level, or of a scene's level.\n"
    "X,Y is a point on the ground; X,Y,Z, in the level's own axes, picks a floor.\n"
    "\n"
    "  --radius R   keep this far from walls; 0 by default\n"
    "  --json       print one JSON object\n"
    "  --svg FILE   draw the level and the path\n";

static const char bake_help[] =
    "Usage: skulk bake LEVEL -o FILE.skulk\n"
    "\n"
    "Stores a level, or a scene's level with its options, as one file that needs no\n"
    "reader and no baking to load.\n"
    "\n"
    "  -o, --output FILE.skulk   where to write it\n";

typedef struct path_request {
    const char *from, *to;
    double radius;
    bool json;
    const char *svg;
} path_request;

static skulk_status open_level(const char *path, skulk_scene **out, skulk_error *error) {
    skulk_scene_options options;
    skulk_scene_options_init(&options);
    options.level_only = true;
    options.watch = 0;
    options.progress = console_progress;
    options.progress_user = "Baking";
    return skulk_scene_open(path, &options, out, error);
}

static void write_json(text_buffer *out, const skulk_path *path) {
    text_add(out, "{\"length\":");
    json_number(out, path->length);
    text_add(out, ",\"cost\":");
    json_number(out, path->cost);
    text_format(out, ",\"complete\":%s,\"points\":[", path->complete ? "true" : "false");
    for (size_t i = 0; i < path->count; i++) {
        if (i > 0) text_add(out, ",");
        json_point(out, path->points[i]);
    }
    text_add(out, "]}\n");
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

static skulk_status find_path(skulk_scene *scene, const path_request *request, skulk_error *error) {
    skulk_world *world = skulk_scene_world(scene);
    picture drawn;
    picture_begin(&drawn, world);
    skulk_path_options options;
    skulk_path_options_init(&options);
    options.radius = request->radius;
    const skulk_path *path = NULL;
    skulk_vec from = {0}, to = {0};
    point_parse(request->from, skulk_world_up(world), &from);
    point_parse(request->to, skulk_world_up(world), &to);
    TRY(world_outcome(world, skulk_world_path(world, from, to, &options, &path), error));

    text_buffer out = {0};
    if (request->json)
        write_json(&out, path);
    else
        write_lines(&out, path, skulk_world_up(world) == SKULK_UP_Z && drawn.low.z == 0 && drawn.high.z == 0);
    skulk_status status = out.failed ? error_no_memory(error) : SKULK_OK;
    if (status == SKULK_OK && request->svg) {
        picture_add_path(&drawn, path, request->radius);
        status = picture_save(&drawn, skulk_scene_title(scene), request->svg, error);
    }
    if (status == SKULK_OK) console_print("%s", text_string(&out));
    picture_free(&drawn);
    text_free(&out);
    return status;
}

int command_path(int count, char **words) {
    path_request request = {0};
    const option_spec options[] = {{"--radius", .number = &request.radius, .most = MOST_RADIUS},
                                   {"--json", .given = &request.json},
                                   {"--svg", .text = &request.svg}};
    const usage_spec usage = {
        "skulk path", path_help, options, COUNT_OF(options), 3, 3, "a level and two points"};
    int status = EXIT_FINE;
    if (!arguments_parse(&usage, &count, words, &status)) return status;
    for (int i = 1; i <= 2; i++)
        if (!point_parse(words[i], SKULK_UP_Z, &(skulk_vec){0}))
            return complain_of_usage(&usage, "\"%s\" is not a point; write X,Y or X,Y,Z, as in 3.5,12",
                                     words[i]);
    if (picture_would_replace_input(request.svg))
        return complain_of_usage(&usage, PICTURE_OVER_INPUT, request.svg);
    request.from = words[1];
    request.to = words[2];

    skulk_scene *scene = NULL;
    skulk_error error;
    if (open_level(words[0], &scene, &error) != SKULK_OK || find_path(scene, &request, &error) != SKULK_OK)
        status = complain(error.message);
    skulk_scene_close(scene);
    return status;
}

int command_bake(int count, char **words) {
    const char *output = NULL;
    const option_spec options[] = {{"--output", "-o", .text = &output}};
    const usage_spec usage = {"skulk bake", bake_help, options, COUNT_OF(options), 1, 1, "a level"};
    int status = EXIT_FINE;
    if (!arguments_parse(&usage, &count, words, &status)) return status;
    if (!output) return complain_of_usage(&usage, "needs -o and the file to write");
    // Levels are read by their extensions. This also keeps a slip from overwriting the source.
    if (!text_same_any_case(file_extension(output), ".skulk"))
        return complain_of_usage(&usage, "the file to write must end in .skulk, which \"%s\" does not",
                                 output);

    skulk_scene *scene = NULL;
    skulk_bytes bytes = {0};
    skulk_error error;
    if (open_level(words[0], &scene, &error) != SKULK_OK ||
        skulk_level_bake(skulk_scene_level(scene), &bytes, &error) != SKULK_OK ||
        system_write_file(output, bytes.data, bytes.size, &error) != SKULK_OK)
        status = complain(error.message);
    skulk_bytes_free(&bytes);
    skulk_scene_close(scene);
    return status;
}
