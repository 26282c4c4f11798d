// What the censuses of files and of the library share.
#include "lua/keep/census.h"

#include "lua/keep/digest.h"

census_draft census_begin(region *region) {
    lua_newtable(region->L);
    return (census_draft){
        .region = region, .kinds = contents_find_kinds(region->L), .anchors = lua_gettop(region->L)};
}

// Gives the name that the entry has got.
static uint64_t add_name(census_draft *draft, uint32_t number, uint64_t name) {
    for (name = digest_key(name);; name = digest_key(digest_mix(name, number))) {
        map_value *named = region_put(draft->region, &draft->by_name, name);
        if (named->number == number) return name;
        if (named->number != 0) continue;

        named->number = number;
        region_push(draft->region, &draft->names, (census_name){name, number - 1});
        return name;
    }
}

census_entry *census_enter(census_draft *draft, const TValue *value, UpVal *cell, uint64_t name) {
    lua_State *L = draft->region->L;
    map_value *known =
        region_put(draft->region, &draft->by_address, cell ? (uintptr_t)cell : inner_address(value));
    bool is_new = known->number == 0;
    if (is_new) known->number = draft->entries.count + 1;

    census_entry entry = {.cell = cell, .name = add_name(draft, known->number, name)};
    if (!is_new) return NULL;

    // A cell is anchored by the closure that it was found through.
    setnilvalue(&entry.value);
    if (!cell) {
        entry.value = *value;
        inner_push(L, value);
        stack_append(L, draft->anchors);
    }

    region_push(draft->region, &draft->entries, entry);
    return &draft->entries.items[draft->entries.count - 1];
}

uint64_t census_digest(lua_State *L, const userdata_kinds *kinds, const census_entry *entry) {
    if (entry->cell) return contents_digest_value(kinds, inner_cell_value(entry->cell));
    return ttistable(&entry->value) ? contents_digest_table(L, kinds, hvalue(&entry->value)) : 0;
}

void census_finish(census_draft *draft) {
    lua_State *L = draft->region->L;
    ASSERT(lua_gettop(L) == draft->anchors);
    size_t size = sizeof(census) + draft->entries.count * sizeof(census_entry) +
                  draft->names.count * sizeof(census_name);
    census *made = lua_newuserdatauv(L, size, 1);
    lua_insert(L, -2);
    lua_setiuservalue(L, -2, 1);

    *made = draft->census;
    made->entries = (census_entry *)(made + 1);
    made->entry_count = draft->entries.count;
    made->names = (census_name *)(made->entries + made->entry_count);
    made->name_count = draft->names.count;

    for (uint32_t i = 0; i < made->name_count; i++) made->names[i] = draft->names.items[i];
    for (uint32_t i = 0; i < made->entry_count; i++) {
        census_entry *entry = &made->entries[i];
        *entry = draft->entries.items[i];
        entry->census = made;
        if (made->module) entry->digest = census_digest(L, &draft->kinds, entry);
    }
}
