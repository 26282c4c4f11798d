// A census names the objects that a file's run has left: its tables, closures, cells and conditions. Running
// the file again makes them all again, so a save refers to them by name, and holds the contents of only those
// that have changed since. After an edit, the object of the same name is the old one's counterpart.
//
// A name is a digest of the way to the object, from a file-level local or from what the file returned. It
// takes in the length of each list on the way, since a loop that stands in a list cannot go on in a longer
// one.
#ifndef SKULK_LUA_KEEP_CENSUS_H
#define SKULK_LUA_KEEP_CENSUS_H

#include "lua/keep/contents.h"
#include "lua/keep/outline.h"

typedef struct census_entry {
    TValue value; ///< Nil for a cell.
    UpVal *cell;
    uint64_t name;
    uint64_t build;       ///< For a tree's node or a made closure: a second name, from its parts; or 0.
    uint64_t digest;      ///< Of what a table or a cell held when the file had run.
    const char *variable; ///< The file-level local that it was found through, or NULL.
    struct census *census;

    bool is_variable; ///< It is the cell of a variable, which closures get by its name and never from a save.
    bool is_private;  ///< No save may name it.
} census_entry;

/// An object has a name for each way to it.
typedef struct census_name {
    uint64_t name;
    uint32_t entry;
} census_name;

/// Each file of Skulk's own Lua whose closures scripts can hold has an outline in the library's census.
enum { MOST_OUTLINES = 3 };

typedef struct census {
    const char *module;   ///< Its name; NULL for the library.
    uint64_t fingerprint; ///< Of the file's text, and of all that it required.
    uint64_t first, last; ///< The creation numbers of all that was made as it ran.
    bool is_as_saved;     ///< During a load: the save was made with this fingerprint.
    outline *outlines[MOST_OUTLINES];
    uint32_t outline_count;

    census_entry *entries;
    census_name *names;
    uint32_t entry_count, name_count;
} census;

/// A census that is being taken.
typedef struct census_draft {
    region *region;
    userdata_kinds kinds;
    census census;
    ARRAY(census_entry) entries;
    ARRAY(census_name) names;
    map by_address, by_name; ///< Of the entries' numbers, from 1.
    int anchors;             ///< The index in the stack of a list of all that the census keeps alive.
} census_draft;

/// Pushes the draft's list of anchors.
census_draft census_begin(region *region);

/// Gives an object or a cell one more name, or another if that one is taken. Gives its entry if it is new,
/// and else NULL. The entry lasts until the next call.
census_entry *census_enter(census_draft *draft, const TValue *value, UpVal *cell, uint64_t name);

/// Replaces the list of anchors, which must be on top, with a userdata that holds the census.
void census_finish(census_draft *draft);

/// The digest of what the entry's object holds now.
uint64_t census_digest(lua_State *L, const userdata_kinds *kinds, const census_entry *entry);

/// What a file's run has left. The members that are `int` are indices in the stack.
typedef struct file_run {
    int name, text, chunk, value;
    uint64_t first;   ///< The creation number of the first object that it made.
    int nested;       ///< A list of the censuses of the files that ran inside it, in order.
    int requirements; ///< A list of the censuses of those that it required.
} file_run;

/// Pushes the census of a file, in census_files.c.
void census_push_of_file(region *region, const file_run *run);

/// Pushes the census of all that scripts are given, in census_library.c. Objects with a later creation number
/// than `last` are the scripts' own.
void census_push_of_library(region *region, uint64_t last);

#endif
