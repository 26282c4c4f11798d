// The names by which a designer says what a layer, an object or a value of a grid is for.
#ifndef SKULK_LEVELS_ROLES_H
#define SKULK_LEVELS_ROLES_H

#include <skulk/types.h>

typedef enum level_role { AS_NOTHING, AS_WALL, AS_PIT, AS_AREA, AS_LINK } level_role;

/// Whether nobody can walk where something has this role.
static inline bool role_blocks(level_role role) { return role == AS_WALL || role == AS_PIT; }

/// What a name means in this edition, in any letter case. Edition 1 knows only three names, all for walls.
level_role role_of_name(const char *name, uint32_t edition);

/// "wall", "pit", "area" or "link", for messages.
const char *role_word(level_role role);

/// Whether `name` has `word` in it, in any letter case. `word` is in lower case.
bool name_contains(const char *name, const char *word);

/// Whether a name has a word such as "collision" or "blocked" in it.
bool name_suggests_collision(const char *name);

/// Whether a property says the like of `collision = true` or `walkable = false`.
bool flag_suggests_collision(const char *name, bool value);

/// Whether `name` is one of `count` names, in any letter case.
bool name_is_among(const char *name, const char *const *names, size_t count);

#endif
