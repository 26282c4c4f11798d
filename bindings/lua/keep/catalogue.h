// A catalogue looks things up in several censuses at once. It lasts for one job.
#ifndef SKULK_LUA_KEEP_CATALOGUE_H
#define SKULK_LUA_KEEP_CATALOGUE_H

#include "lua/keep/census.h"

typedef struct catalogued_module {
    census *census;
    bool is_root; ///< As in lib/modules.lua.
} catalogued_module;

typedef struct catalogue {
    region *region;
    userdata_kinds kinds;
    const census *library; ///< May be NULL.
    ARRAY(catalogued_module) modules;
    map by_address, by_name;
    map outlines_by_name, outlines_by_source;
} catalogue;

/// Lists the censuses of the modules in the list on top, which it pops. `library` may be NULL.
catalogue catalogue_create(region *region, const census *library);

/// The same for the modules that are in play, in the order of their names.
catalogue catalogue_of_live_modules(region *region, const census *library);

// Each of these gives NULL if there is none.

static inline census_entry *catalogue_find(const catalogue *catalogue, const TValue *value) {
    return region_find(&catalogue->by_address, inner_address(value));
}

static inline census_entry *catalogue_find_cell(const catalogue *catalogue, const UpVal *cell) {
    return region_find(&catalogue->by_address, (uintptr_t)cell);
}

static inline census_entry *catalogue_find_name(const catalogue *catalogue, uint64_t name) {
    return region_find(&catalogue->by_name, name);
}

static inline outline *catalogue_find_outline(const catalogue *catalogue, uint64_t name) {
    return region_find(&catalogue->outlines_by_name, name);
}

function_outline *catalogue_find_function(const catalogue *catalogue, const Proto *proto);

/// The one cell that all closures of the function have for this upvalue.
UpVal *catalogue_find_variable(const catalogue *catalogue, const function_outline *function, int upvalue);

/// The counterpart of a closure that had this name and this build, and whose function has become `function`.
LClosure *catalogue_find_closure(const catalogue *catalogue, uint64_t name, uint64_t build,
                                 const function_outline *function);

#endif
