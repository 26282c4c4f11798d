// Loads a script, and runs the checks on it. A new check is called from here.
#include "cli/lint/script.h"

#include "cli/lint/edition.h"

void lint_behaviour(linter *linter) {
    uint32_t world_edition = linter->scene ? linter->scene->edition : EDITION_UNKNOWN;
    if (!vocabulary_learn(&linter->vocabulary, linter->behaviour, world_edition))
        linter->findings->is_out_of_memory = true;
    if (!linter->behaviour->world) return;

    check_states(linter);
    check_fields(linter);
    check_calls(linter);
    check_globals(linter);
    check_waits(linter);
    check_options(linter);
    check_senses(linter);
    check_slots(linter);
    check_events(linter);
    check_edition_names(linter);
    check_reach(linter);
    if (linter->scene) check_tags(linter);
}

static void lint_module(findings *findings, const char *path) {
    loaded_behaviour wrapper = {0};
    skulk_error error;
    if (behaviour_load_module(&wrapper, path, &error) != SKULK_OK) report_message(findings, error.message);
    loaded_behaviour_free(&wrapper);
}

void lint_script(findings *findings, const lua_source *source) {
    loaded_behaviour behaviour = {0};
    skulk_error error;
    bool is_loaded = behaviour_load_file(&behaviour, source->path, &error) == SKULK_OK;
    if (is_loaded) {
        linter linter = {.findings = findings, .behaviour = &behaviour};
        lint_behaviour(&linter);
        vocabulary_free(&linter.vocabulary);
    }
    loaded_behaviour_free(&behaviour);
    if (is_loaded) return;

    // A file that does not load as a behaviour may be a module, unless it is empty or tries to make one.
    bool is_empty = source->first->kind == TOKEN_END;
    if (source->is_behaviour || is_empty)
        report_message(findings, error.message);
    else
        lint_module(findings, source->path);
}
