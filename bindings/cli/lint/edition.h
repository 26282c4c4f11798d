// Which names of agents belong to which edition, and in which edition a behaviour runs.
#ifndef SKULK_CLI_LINT_EDITION_H
#define SKULK_CLI_LINT_EDITION_H

#include "cli/lint/vocabulary.h"

/// A behaviour that names no edition, and is checked without a scene, may run in a world of either.
enum { EDITION_UNKNOWN = 0 };

/// The edition that the behaviour, or one that it extends, asks for; or else `world_edition`.
uint32_t edition_of_behaviour(const loaded_behaviour *behaviour, uint32_t world_edition);

/// Whether edition 1 lacks this method of agents.
bool edition_is_new_method(const char *name);
/// Whether this is a read-only name of agents that edition 1 lacks.
bool edition_is_new_field(const vocabulary *vocabulary, const char *name);

#endif
