// `skulk graph`: prints the state diagram of a behaviour.
#include "cli/commands.h"

#include "cli/diagram_text.h"
#include "cli/loaded_behaviour.h"

static const char help[] = "Usage: skulk graph BEHAVIOUR [--format dot|mermaid]\n"
                           "\n"
                           "Prints the state diagram of a behaviour's file: nested states, rules with their\n"
                           "conditions, and the states that tracks and handlers name.\n"
                           "\n"
                           "  --format dot       for Graphviz, the default: skulk graph x.lua | dot -Tsvg\n"
                           "  --format mermaid   for Markdown\n";

static int print_graph(const loaded_behaviour *behaviour, bool is_dot) {
    palette palette = {0};
    const colour_scheme *scheme = palette_scheme(&palette, lens_on(behaviour->world), behaviour->name);

    text_buffer out = {0};
    if (!scheme)
        out.failed = true;
    else if (is_dot)
        diagram_write_dot(&out, scheme);
    else
        diagram_write_mermaid(&out, &scheme->diagram);

    int status = EXIT_OK;
    if (out.failed)
        status = console_fault("skulk graph: out of memory");
    else
        console_print("%s", text_string(&out));

    text_free(&out);
    palette_clear(&palette);
    return status;
}

int command_graph(int count, char **words) {
    const char *format = "dot";
    const option_spec options[] = {{"--format", .text = &format}};
    const usage_spec usage = {
        .program = "skulk graph",
        .help = help,
        .options = options,
        .option_count = COUNT_OF(options),
        .min_operands = 1,
        .max_operands = 1,
        .operands = "a behaviour's file",
    };
    int status = EXIT_OK;
    if (!arguments_parse(&usage, &count, words, &status)) return status;

    bool is_dot = text_same_any_case(format, "dot");
    if (!is_dot && !text_same_any_case(format, "mermaid"))
        return usage_error(&usage, "--format takes dot or mermaid, not \"%s\"", format);

    loaded_behaviour behaviour = {0};
    skulk_error error;
    if (behaviour_load_file(&behaviour, words[0], &error) == SKULK_OK)
        status = print_graph(&behaviour, is_dot);
    else
        status = console_fault(error.message);
    loaded_behaviour_free(&behaviour);
    return status;
}
