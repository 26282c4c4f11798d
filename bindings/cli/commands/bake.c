// `skulk bake`: stores a level, or the level of a scene, in the baked format.
#include "cli/commands.h"

#include "cli/open.h"
#include "platform/files.h"
#include "platform/system.h"

static const char help[] = "Usage: skulk bake LEVEL -o FILE.skulk\n"
                           "\n"
                           "Stores a level, or a scene's level with its options, as one file that needs no\n"
                           "reader and no baking to load.\n"
                           "\n"
                           "  -o, --output FILE.skulk   where to write it\n";

static skulk_status save_level(const skulk_level *level, const char *path, skulk_error *error) {
    skulk_bytes bytes = {0};
    TRY(skulk_level_bake(level, &bytes, error));
    skulk_status status = system_write_file(path, bytes.data, bytes.size, error);
    skulk_bytes_free(&bytes);
    return status;
}

static skulk_status bake(const char *source, const char *output, skulk_error *error) {
    skulk_scene *scene = NULL;
    TRY(open_level_only(source, &scene, error));
    skulk_status status = save_level(skulk_scene_level(scene), output, error);
    skulk_scene_close(scene);
    return status;
}

int command_bake(int count, char **words) {
    const char *output = NULL;
    const option_spec options[] = {{"--output", "-o", .text = &output}};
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
    if (!output) return usage_error(&usage, "needs -o and the file to write");

    // Levels are read by their extensions. This also keeps a typing mistake from overwriting the source.
    if (!text_same_any_case(file_extension(output), ".skulk"))
        return usage_error(&usage, "the file to write must end in .skulk, which \"%s\" does not", output);

    skulk_error error;
    if (bake(words[0], output, &error) != SKULK_OK) return console_fault(error.message);
    return EXIT_OK;
}
