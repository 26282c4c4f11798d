// Fills the maps of a catalogue.
#include "lua/keep/catalogue.h"

#include "lua/engine/scripts.h"
#include "lua/keep/digest.h"

static void add_census(catalogue *catalogue, const census *census) {
    region *region = catalogue->region;
    for (uint32_t i = 0; i < census->entry_count; i++) {
        census_entry *entry = &census->entries[i];
        uint64_t address = entry->cell ? (uintptr_t)entry->cell : inner_address(&entry->value);
        region_put(region, &catalogue->by_address, address)->pointer = entry;
    }
    for (uint32_t i = 0; i < census->name_count; i++)
        region_put(region, &catalogue->by_name, census->names[i].name)->pointer =
            &census->entries[census->names[i].entry];

    for (uint32_t i = 0; i < census->outline_count; i++) {
        outline *outline = census->outlines[i];
        uint64_t source = (uintptr_t)outline->functions[0].proto->source;
        region_put(region, &catalogue->outlines_by_name, outline->name)->pointer = outline;
        region_put(region, &catalogue->outlines_by_source, digest_key(source))->pointer = outline;
    }
}

catalogue catalogue_create(region *region, const census *library) {
    lua_State *L = region->L;
    catalogue made = {.region = region, .kinds = contents_find_kinds(L), .library = library};
    size_t entry_count = library ? library->entry_count : 0;
    size_t name_count = library ? library->name_count : 0;

    for (lua_Integer index = 1; lua_rawgeti(L, -1, index) != LUA_TNIL; index++) {
        lua_getfield(L, -1, "census");
        lua_getfield(L, -2, "is_root"); // Stack: list, module, census, is_root
        census *census = lua_touserdata(L, -2);
        region_push(region, &made.modules, (catalogued_module){census, lua_toboolean(L, -1)});
        entry_count += census->entry_count;
        name_count += census->name_count;
        lua_pop(L, 3);
    }
    lua_pop(L, 2);

    region_reserve(region, &made.by_address, entry_count);
    region_reserve(region, &made.by_name, name_count);
    if (library) add_census(&made, library);
    for (uint32_t i = 0; i < made.modules.count; i++) add_census(&made, made.modules.items[i].census);
    return made;
}

catalogue catalogue_of_live_modules(region *region, const census *library) {
    scripts_push_native(region->L, "list_modules");
    lua_call(region->L, 0, 1);
    return catalogue_create(region, library);
}

function_outline *catalogue_find_function(const catalogue *catalogue, const Proto *proto) {
    // All functions of a file share the string that names it. So do all the library's files.
    const outline *outline =
        region_find(&catalogue->outlines_by_source, digest_key((uintptr_t)proto->source));
    if (!outline) return NULL;
    if (!outline->is_library) return outline_find(outline, proto);

    function_outline *function = NULL;
    for (uint32_t i = 0; i < catalogue->library->outline_count && !function; i++)
        function = outline_find(catalogue->library->outlines[i], proto);
    return function;
}

UpVal *catalogue_find_variable(const catalogue *catalogue, const function_outline *function, int upvalue) {
    const census_entry *entry = catalogue_find_name(catalogue, function->variables[upvalue].name);
    return entry && entry->is_variable ? entry->cell : NULL;
}

static LClosure *find_closure_by_name(const catalogue *catalogue, uint64_t name, const Proto *proto) {
    const census_entry *entry = catalogue_find_name(catalogue, name);
    bool is_closure = entry && !entry->is_private && ttisLclosure(&entry->value);
    return is_closure && clLvalue(&entry->value)->p == proto ? clLvalue(&entry->value) : NULL;
}

LClosure *catalogue_find_closure(const catalogue *catalogue, uint64_t name, uint64_t build,
                                 const function_outline *function) {
    LClosure *closure = find_closure_by_name(catalogue, name, function->proto);
    if (!closure) closure = find_closure_by_name(catalogue, build, function->proto);
    if (closure) return closure;

    // A function that is written at a file's top level has one closure, wherever that has been put.
    return function->closure_count == 1 && function->parent == 0 ? function->closure : NULL;
}
