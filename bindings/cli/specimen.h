// One behaviour, loaded into a world of its own and never played, with the files that it is made of.
#ifndef SKULK_CLI_SPECIMEN_H
#define SKULK_CLI_SPECIMEN_H

#include "cli/diagram.h"
#include "cli/source.h"

typedef struct specimen {
    skulk_world *world;
    skulk_scripts *scripts;
    char *name;
    const char *path;      ///< Of the behaviour's own file, where that is known.
    bool has_refused_file; ///< One was there, but too large or unreadable.
    diagram chart;
    ARRAY(lua_source) sources; ///< Its own file comes first.
} specimen;

/// Each fills a zeroed `out`, which must then stay where it is. Free it also on failure. `error` is not NULL.
skulk_status specimen_load(specimen *out, const char *folder, const char *name, skulk_error *error);
skulk_status specimen_load_file(specimen *out, const char *path, skulk_error *error);
/// Loads a behaviour that does nothing but require the file.
skulk_status specimen_load_module(specimen *out, const char *path, skulk_error *error);
void specimen_free(specimen *loaded);

#endif
