// The mistakes that a behaviour can load with. Each check errs toward silence: a host may give any field,
// so a name is reported only where it is near one that is known.
#ifndef SKULK_CLI_LINT_LINT_H
#define SKULK_CLI_LINT_LINT_H

#include "cli/lint/findings.h"
#include "cli/specimen.h"

/// How many tokens a check reads to either side of one, so that a very long line costs no more than its
/// length.
enum { LONGEST_LOOK = 200 };

typedef struct vocabulary {
    name_set methods; ///< An agent's.
    name_set world_methods;
    name_set builtin; ///< The fields that every agent has.
    name_set fields;  ///< Those, the params, and what the code sets.
    name_set read;    ///< Every name that the code reads after a dot, or holds as a string.
} vocabulary;

/// Fills a zeroed `out`. False if memory ran out; free it even then.
bool vocabulary_learn(vocabulary *out, const specimen *loaded);
void vocabulary_free(vocabulary *words);

/// The behaviour's own file and its modules are judged; a behaviour that it extends is checked by itself.
static inline bool is_judged(const specimen *loaded, size_t source) {
    return source == 0 || !loaded->sources.items[source].is_behaviour;
}

void lint_states(findings *found, const specimen *loaded);
void lint_calls(findings *found, const specimen *loaded, const vocabulary *words);
void lint_globals(findings *found, const specimen *loaded, const vocabulary *words);
void lint_waits(findings *found, const specimen *loaded);
/// `tags` are those of a scene's spawns.
void lint_tags(findings *found, const specimen *loaded, const name_set *tags);
void lint_fields(findings *found, const specimen *loaded, const vocabulary *words);
/// Judges a field that is given a value from outside the code: in `params`, or at a spawn.
void lint_given_field(findings *found, const lua_source *source, uint32_t line, const vocabulary *words,
                      const char *name, const name_set *known);

/// Adds each name that follows `declared` in the annotations.
void lint_learn_declared(name_set *out, const char *declared);

/// From the library's build: the LuaCATS annotations are "annotations".
const char *embedded_lua(const char *name, size_t *size);

#endif
