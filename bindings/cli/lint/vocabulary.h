// The names that a behaviour can use, learnt from Skulk's annotations and from the behaviour's own code.
#ifndef SKULK_CLI_LINT_VOCABULARY_H
#define SKULK_CLI_LINT_VOCABULARY_H

#include "cli/loaded_behaviour.h"
#include "cli/name_set.h"

typedef struct vocabulary {
    uint32_t edition; ///< The behaviour's, or EDITION_UNKNOWN.
    name_set agent_methods;
    name_set world_methods;
    name_set builtin_fields; ///< The fields that every agent has.
    name_set own_fields;     ///< The params, and what the code sets.
    name_set fields;         ///< Both of those.
    name_set read_names;     ///< Every name that the code reads after a dot or a colon, or holds as a string.
} vocabulary;

/// Fills a zeroed `vocabulary`. A zeroed `behaviour` stands for an agent that has none. False if memory ran
/// out; free the vocabulary even then.
bool vocabulary_learn(vocabulary *vocabulary, const loaded_behaviour *behaviour, uint32_t world_edition);
/// Frees its sets, and leaves it zeroed.
void vocabulary_free(vocabulary *vocabulary);

/// Adds the name of each function whose declaration in the annotations starts with `prefix`.
void add_annotated_functions(name_set *names, const char *prefix);

#endif
