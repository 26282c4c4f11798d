// `skulk bake`: stores a level, or the level of a scene, in the baked format.
#include "cli/commands.h"

#include "cli/open.h"
#include "platform/files.h"
#include "platform/system.h"

#include <math.h>
#include <stdlib.h>

static const char help[] = "Usage: skulk bake LEVEL -o FILE.skulk [--radii R,R,... | --no-tables]\n"
                           "\n"
                           "Stores a level, or a scene's level with its options, as one file that needs no\n"
                           "reader and no baking to load. It holds the tables that paths are found with.\n"
                           "\n"
                           "  -o, --output FILE.skulk   where to write it\n"
                           "      --radii R,R,...       store tables for bodies of up to 8 radii, besides 0\n"
                           "      --no-tables           store no table, for a smaller file\n";

enum { MOST_RADII = 8 };

typedef struct bake_request {
    const char *output;
    bool has_no_tables;
    double radii[MOST_RADII];
    size_t radius_count;
} bake_request;

static skulk_status save_level(const skulk_level *level, const bake_request *request, skulk_error *error) {
    skulk_bytes bytes = {0};
    if (request->has_no_tables)
        TRY(skulk_level_bake(level, &bytes, error));
    else
        TRY(skulk_level_bake_prepared(level, request->radii, request->radius_count, &bytes, error));

    skulk_status status = system_write_file(request->output, bytes.data, bytes.size, error);
    skulk_bytes_free(&bytes);
    return status;
}

static skulk_status bake(const char *source, const bake_request *request, skulk_error *error) {
    skulk_scene *scene = NULL;
    TRY(open_level_only(source, &scene, error));
    skulk_status status = save_level(skulk_scene_level(scene), request, error);
    skulk_scene_close(scene);
    return status;
}

/// Reads numbers with commas between them. False unless they are up to MOST_RADII radii.
static bool read_radii(const char *text, bake_request *request) {
    for (char *end; request->radius_count < MOST_RADII; text = end + 1) {
        double radius = strtod(text, &end);
        if (end == text || !(radius >= 0 && isfinite(radius))) return false;

        request->radii[request->radius_count++] = radius;
        if (*end != ',') return *end == '\0';
    }
    return false;
}

int command_bake(int count, char **words) {
    bake_request request = {0};
    const char *radii = NULL;
    const option_spec options[] = {{"--output", "-o", .text = &request.output},
                                   {"--radii", .text = &radii},
                                   {"--no-tables", .given = &request.has_no_tables}};
    const usage_spec usage = {
        .program = "skulk bake",
        .help = help,
        .options = options,
        .option_count = COUNT_OF(options),
        .min_operands = 1,
        .max_operands = 1,
        .operands = "a level",
    };
    int status = EXIT_OK;
    if (!arguments_parse(&usage, &count, words, &status)) return status;
    const char *output = request.output;
    if (!output) return usage_error(&usage, "needs -o and the file to write");
    if (radii && request.has_no_tables)
        return usage_error(&usage, "takes --radii or --no-tables, but not both");
    if (radii && !read_radii(radii, &request))
        return usage_error(&usage, "--radii takes up to %d radii, such as 0.4,1, and not \"%s\"", MOST_RADII,
                           radii);

    // Levels are read by their extensions. This also keeps a typing mistake from overwriting the source.
    if (!text_same_any_case(file_extension(output), ".skulk"))
        return usage_error(&usage, "the file to write must end in .skulk, which \"%s\" does not", output);

    skulk_error error;
    if (bake(words[0], &request, &error) != SKULK_OK) return console_fault(error.message);
    return EXIT_OK;
}
