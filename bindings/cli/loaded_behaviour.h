// One behaviour, loaded into a world of its own and never played, with the files that it is made of.
//
// Each way of loading fills a zeroed `behaviour`, which must then stay where it is, and must be freed also
// on failure. `error` may not be NULL.
#ifndef SKULK_CLI_LOADED_BEHAVIOUR_H
#define SKULK_CLI_LOADED_BEHAVIOUR_H

#include "cli/diagram.h"
#include "cli/lua_source.h"

typedef struct loaded_behaviour {
    skulk_world *world;
    skulk_scripts *scripts; ///< The world owns them.
    char *name;
    const char *path; ///< The caller's path of the behaviour's own file; NULL if it was found by name.
    bool has_unreadable_file; ///< A file was on the disk, but too large or unreadable.
    diagram diagram;
    ARRAY(lua_source) sources; ///< In the order in which they were read, so its own file comes first.
} loaded_behaviour;

/// Loads the behaviour `name` from a folder of scripts, as a scene would.
skulk_status behaviour_load_by_name(loaded_behaviour *behaviour, const char *folder, const char *name,
                                    skulk_error *error);
/// Loads the behaviour in a file. `path` must outlast it.
skulk_status behaviour_load_file(loaded_behaviour *behaviour, const char *path, skulk_error *error);
/// Loads a behaviour that does nothing but require the module in a file. `path` must outlast it.
skulk_status behaviour_load_module(loaded_behaviour *behaviour, const char *path, skulk_error *error);

/// Frees all that it owns, and leaves it zeroed.
void loaded_behaviour_free(loaded_behaviour *behaviour);

#endif
