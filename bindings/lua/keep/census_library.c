// Takes the census of the library. A save may come from anybody, so it can name only what any script can
// reach, and of that nothing that would load code or touch the system.
#include "lua/common/check.h"
#include "lua/common/userdata.h"
#include "lua/engine/scripts.h"
#include "lua/guard/memory.h"
#include "lua/keep/census.h"
#include "lua/keep/digest.h"

// Every function of the first two is restorable. Of the last, only those in `native.restorable` are, with all
// that are written inside them.
static const char *const FILES[MOST_OUTLINES] = {"traversal", "control", "environment"};
enum { WHOLLY_RESTORABLE_FILES = 2 };

// A forged frame of `pairs` or `next` could be given the table behind `_G`.
enum { TRAVERSAL_FILE = 0 };

static const char *const PRIVATE_GLOBALS[] = {"_G",       "debug", "dofile",  "io",      "load",
                                              "loadfile", "os",    "package", "require", NULL};

typedef enum visibility { PUBLIC, PRIVATE, METHODS } visibility;

typedef struct library_walk {
    census_draft draft;
    uint64_t last;
} library_walk;

static function_outline *find_function(const library_walk *walk, const TValue *value) {
    function_outline *function = NULL;
    for (int i = 0; i < MOST_OUTLINES && !function && ttisLclosure(value); i++)
        function = outline_find(walk->draft.census.outlines[i], clLvalue(value)->p);
    return function;
}

// Names the value on top, and all in it, and pops it. A table of METHODS is itself out of scripts' reach.
static void name_top(library_walk *walk, uint64_t name, visibility visibility) {
    region *region = walk->draft.region;
    lua_State *L = region->L;
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    TValue value = *inner_at(L, -1);
    bool is_given =
        contents_is_object(&walk->draft.kinds, &value) && guard_creation_number(L, -1) <= walk->last;

    census_entry *entry = is_given ? census_enter(&walk->draft, &value, NULL, name) : NULL;
    if (entry) entry->is_private = visibility == PRIVATE || (visibility == METHODS && ttistable(&value));

    table_contents contents = {0};
    if (entry && ttistable(&value)) contents_read(region, hvalue(&value), &contents);
    for (uint32_t i = 0; i < contents.list_length; i++) {
        lua_rawgeti(L, -1, (lua_Integer)i + 1);
        name_top(walk, digest_mix(name, i), visibility);
    }
    for (uint32_t i = 0; i < contents.pairs.count; i++) {
        const table_pair *pair = contents_pair(&contents, i);
        if (inner_has_identity(&pair->key)) continue;
        inner_push(L, &pair->value);
        name_top(walk, digest_mix(name, digest_scalar(&pair->key)), visibility);
    }
    lua_pop(L, 1);
}

static void name_native(library_walk *walk, const char *name, visibility visibility) {
    scripts_push_native(walk->draft.region->L, name);
    name_top(walk, digest_text(name), visibility);
}

static void name_globals(library_walk *walk) {
    lua_State *L = walk->draft.region->L;
    scripts_push_native(L, "globals");
    census_enter(&walk->draft, inner_at(L, -1), NULL, digest_text("globals"))->is_private = true;

    table_contents globals = {0};
    contents_read(walk->draft.region, hvalue(inner_at(L, -1)), &globals);
    for (visibility visibility = PUBLIC; visibility <= PRIVATE; visibility++) {
        for (uint32_t i = 0; i < globals.pairs.count; i++) {
            const table_pair *pair = contents_pair(&globals, i);
            if (!ttisstring(&pair->key)) continue;

            const char *name = getstr(tsvalue(&pair->key));
            if (check_is_among(name, PRIVATE_GLOBALS) != (visibility == PRIVATE)) continue;
            inner_push(L, &pair->value);
            name_top(walk, digest_text(name), visibility);
        }
    }
    lua_pop(L, 1);
}

static void name_methods(library_walk *walk) {
    static const char *const types[] = {AGENT_TYPE, OBSTACLE_TYPE, WORLD_TYPE, VECTOR_TYPE, CONDITION_TYPE};
    lua_State *L = walk->draft.region->L;
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        luaL_getmetatable(L, types[i]);
        int metatable = lua_gettop(L);
        if (lua_getfield(L, metatable, "__index") == LUA_TFUNCTION) lua_getupvalue(L, -1, 1);
        name_top(walk, digest_text(types[i]), METHODS);
        lua_settop(L, metatable - 1);
    }
}

// The library's closures use others, and variables, that scripts never see. Each is named where it is
// written.
static void name_hidden(library_walk *walk, const TValue *value) {
    const function_outline *function = find_function(walk, value);
    if (!function) return;

    census_entry *entry =
        census_enter(&walk->draft, value, NULL, digest_mix(function->outline->name, function->label));
    if (entry) entry->is_private = !function->is_restorable;
}

static void walk_closures(library_walk *walk) {
    for (uint32_t index = 0; index < walk->draft.entries.count; index++) {
        TValue value = walk->draft.entries.items[index].value;
        for (int i = 0; ttisCclosure(&value) && i < clCvalue(&value)->nupvalues; i++)
            name_hidden(walk, &clCvalue(&value)->upvalue[i]);

        const function_outline *function = find_function(walk, &value);
        for (int i = 0; function && i < function->proto->sizeupvalues; i++) {
            UpVal *cell = clLvalue(&value)->upvals[i];
            census_entry *entry = census_enter(&walk->draft, NULL, cell, function->variables[i].name);
            if (entry) entry->is_variable = entry->is_private = true;
            name_hidden(walk, inner_cell_value(cell));
        }
    }
}

static void outline_files(library_walk *walk) {
    lua_State *L = walk->draft.region->L;
    census *census = &walk->draft.census;
    scripts_push_native(L, "chunks");
    for (uint32_t i = 0; i < MOST_OUTLINES; i++) {
        lua_getfield(L, -1, FILES[i]);
        outline *outline =
            outline_push(walk->draft.region, -1, digest_key(digest_mix(digest_text(FILES[i]), 0)), true);
        stack_append(L, walk->draft.anchors);
        lua_pop(L, 1);

        census->outlines[census->outline_count++] = outline;
        for (uint32_t f = 1; f < outline->count; f++) {
            outline->functions[f].is_restorable = i < WHOLLY_RESTORABLE_FILES;
            outline->functions[f].denies_frames = i == TRAVERSAL_FILE;
        }
    }
    lua_pop(L, 1);

    scripts_push_native(L, "restorable");
    for (lua_Integer i = 1; lua_rawgeti(L, -1, i) != LUA_TNIL; i++, lua_pop(L, 1))
        find_function(walk, inner_at(L, -1))->is_restorable = true;
    lua_pop(L, 2);

    const outline *last = census->outlines[MOST_OUTLINES - 1];
    for (uint32_t f = 1; f < last->count; f++)
        last->functions[f].is_restorable |= last->functions[last->functions[f].parent].is_restorable;
}

void census_push_of_library(region *region, uint64_t last) {
    library_walk walk = {.draft = census_begin(region), .last = last};
    outline_files(&walk);

    name_globals(&walk);
    name_native(&walk, "skulk", PUBLIC);
    name_native(&walk, "iterators", METHODS);
    name_methods(&walk);
    walk_closures(&walk);
    census_finish(&walk.draft);
}
