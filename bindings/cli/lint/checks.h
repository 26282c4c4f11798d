// The checks for mistakes that a behaviour can load with. Each has a file of its own in this folder.
//
// Every check errs toward silence. A host may give an agent any field, so a name is reported only where it
// is near one that is known.
#ifndef SKULK_CLI_LINT_CHECKS_H
#define SKULK_CLI_LINT_CHECKS_H

#include "cli/lint/findings.h"
#include "cli/lint/vocabulary.h"

/// What a scene tells about the behaviours that it spawns.
typedef struct scene_facts {
    const skulk_scene *scene;
    uint32_t edition;
    name_set tags;   ///< Those of its spawns, and of their behaviours.
    name_set fields; ///< The names of the fields that its spawns give.
    name_set counts; ///< Those of them that hold a whole number.
} scene_facts;

/// What a check works on, and where it reports.
typedef struct linter {
    findings *findings;
    const loaded_behaviour *behaviour;
    const scene_facts *scene; ///< NULL if the behaviour is checked by itself.
    vocabulary vocabulary;
} linter;

/// Whether the checks read this one of the behaviour's sources. They read its own file and its modules. A
/// behaviour that it extends is checked by itself, and a library not at all.
static inline bool is_source_checked(const linter *linter, size_t index) {
    const lua_source *source = &linter->behaviour->sources.items[index];
    return index == 0 || (!source->is_behaviour && !source->is_library);
}

typedef void source_check(const linter *linter, const lua_source *source);

/// Runs `check` on each source that is checked.
static inline void check_each_source(const linter *linter, source_check *check) {
    for (size_t i = 0; i < linter->behaviour->sources.count; i++)
        if (is_source_checked(linter, i)) check(linter, &linter->behaviour->sources.items[i]);
}

/// Reports states that code names but that do not exist, and states that nothing leads to.
void check_states(const linter *linter);
/// Reports misspelt fields, and fields that hide a method.
void check_fields(const linter *linter);
/// Reports misspelt calls of the API.
void check_calls(const linter *linter);
/// Reports names that their file never declares.
void check_globals(const linter *linter);
/// Reports waits where nothing can wait, and conditions that are taken for booleans.
void check_waits(const linter *linter);
/// Reports options that a call does not take.
void check_options(const linter *linter);
/// Reports names of senses that the behaviour lacks.
void check_senses(const linter *linter);
/// Reports misspelt names of slots.
void check_slots(const linter *linter);
/// Warns of misspelt names of handlers.
void check_events(const linter *linter);
/// Reports names that need a later edition than the behaviour's.
void check_edition_names(const linter *linter);
/// Warns of a range that bodies of that size can never come within.
void check_reach(const linter *linter);
/// Reports misspelt tags in conditions and senses. It needs a scene.
void check_tags(const linter *linter);

/// Whether a name that looks like the API's may be the script's own: a field may hold a function, and a
/// script may have a table of its own by one of the API's names.
bool may_be_scripts_own(const linter *linter, const token *name);

/// Checks one field that is given a value: in `params`, by an assignment, or at a spawn. `candidates` are
/// the names that it may be a misspelling of.
void check_field_write(const linter *linter, const lua_source *source, uint32_t line, const char *name,
                       const name_set *candidates);

#endif
