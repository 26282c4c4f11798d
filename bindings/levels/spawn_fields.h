// From the properties that a designer has given to a thing, in any editor, to a spawn of the level.
#ifndef SKULK_LEVELS_SPAWN_FIELDS_H
#define SKULK_LEVELS_SPAWN_FIELDS_H

#include "base/arena.h"
#include "levels/reader.h"

/// The entries of a table that is being filled.
typedef struct entry_list {
    skulk_entry *entries;
    size_t count;
    size_t capacity;
} entry_list;

/// Makes an empty list with room for `capacity` entries. Fails with SKULK_NO_MEMORY, reported at `where`.
skulk_status entry_list_make(const level_reader *reader, arena *arena, size_t capacity, location where,
                             entry_list *out);

/// Appends an entry. A table holds no nil, so that is left out.
void entry_list_add(entry_list *list, skulk_value key, skulk_value value);

/// Appends to a sequence, whose keys count from 1.
void entry_list_add_item(entry_list *list, skulk_value value);

/// Appends a field that an editor implies, unless the designer has given one of that name.
void entry_list_add_default(entry_list *list, const char *name, skulk_value value);

static inline skulk_value entry_list_table(entry_list list) { return skulk_table(list.entries, list.count); }

/// The text of the field that has this name in any letter case. NULL if there is none, or it is empty.
const char *entry_list_text(entry_list list, const char *name);

/// The text of the field `behaviour` or `behavior`, in the same way.
const char *entry_list_behaviour(entry_list list);

/// A spawn as an editor has it.
typedef struct placed_spawn {
    location where;
    const char *label; ///< What messages call it, as in `object 7`.
    skulk_vec at;      ///< In the level's axes.
    const char *behaviour, *tag;

    /// Their keys are strings that end in a zero. A point as `facing` is a place to look at.
    entry_list fields;

    /// The direction that the editor has turned it to, in the level's axes; or nil. A field `facing` goes
    /// before it. The fields must have room for one more.
    skulk_value facing;
} placed_spawn;

/// Adds the spawn to the level. A field that no agent could take is left out, with a warning. It changes the
/// list of fields.
skulk_status reader_add_spawn(const level_reader *reader, placed_spawn *placed);

#endif
