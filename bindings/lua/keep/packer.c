// Writes an image: it goes through the roots, and joins the parts.
#include "lua/keep/packer.h"

#include "lua/engine/threads.h"
#include "lua/guard/memory.h"
#include "lua/guard/naming.h"
#include "lua/guard/patterns.h"
#include "lua/keep/jobs.h"

// How many entries an image stores of tables that are as their files made them, in case an edit takes those
// away.
enum { MOST_SPARE_ENTRIES = 4096 };

// What has changed since the files ran

// Running the file again would not give it an object that is from no file, unless that is the host's.
static bool is_foreign(const packer *packer, const TValue *value) {
    if (!contents_is_object(&packer->catalogue->kinds, value) || catalogue_find(packer->catalogue, value))
        return false;
    if (ttislcf(value)) return false;
    if (ttisCclosure(value)) return clCvalue(value)->f == patterns_next_match;
    return !map_find(&packer->host_modules, inner_address(value));
}

static bool holds_foreign(const packer *packer, const census_entry *entry) {
    if (entry->cell) return is_foreign(packer, inner_cell_value(entry->cell));
    if (!ttistable(&entry->value)) return false;

    const Table *table = hvalue(&entry->value);
    table_pair pair;
    for (uint32_t position = 0; inner_next(packer->L, table, &position, &pair.key, &pair.value);)
        if (is_foreign(packer, &pair.key) || is_foreign(packer, &pair.value)) return true;
    return table->metatable && !map_find(&packer->catalogue->by_address, (uintptr_t)table->metatable);
}

static void find_host_modules(packer *packer) {
    lua_State *L = packer->L;
    scripts_push_native(L, "libraries");
    table_pair pair;
    for (uint32_t position = 0; inner_next(L, hvalue(inner_at(L, -1)), &position, &pair.key, &pair.value);)
        if (inner_has_identity(&pair.value))
            region_put(packer->region, &packer->host_modules, inner_address(&pair.value));
    lua_pop(L, 1);
}

static void find_changes(packer *packer) {
    const catalogue *catalogue = packer->catalogue;
    find_host_modules(packer);
    for (uint32_t i = 0; i < catalogue->modules.count; i++) {
        const census *census = catalogue->modules.items[i].census;
        for (const census_entry *entry = census->entries; entry < census->entries + census->entry_count;
             entry++) {
            bool has_changed = census_digest(packer->L, &catalogue->kinds, entry) != entry->digest;
            if (has_changed || holds_foreign(packer, entry))
                region_put(packer->region, &packer->changed, (uintptr_t)entry);
        }
    }
}

// The roots

static void write_fields(packer *packer) {
    const skulk_keeping *keeping = packer->keeping;
    for (uint32_t i = 0; i < keeping->object_count; i++) {
        packer->holder = (holder){.kind = HOLDER_FIELD, .is_data = true, .index = i};
        objects_push(&packer->scripts->objects, packer->L, keeping->objects[i]);
        packer_write_value(packer, &packer->parts[PART_ROOTS], inner_at(packer->L, -1));
        lua_pop(packer->L, 1);
    }
}

static void write_tracks(packer *packer) {
    const skulk_keeping *keeping = packer->keeping;
    for (uint32_t i = 0; i < keeping->track_count; i++) {
        threads_prefetch(keeping->tracks, keeping->track_count, i);
        packer->holder = (holder){.kind = HOLDER_TRACK, .index = i, .local = NO_SOURCE};
        packer_write_track(packer, threads_from_memory(keeping->tracks[i].memory));
    }
}

// A number that a file has worked out may come out otherwise when it runs again, so those are stored too.
static void mention_changes(packer *packer) {
    const catalogue *catalogue = packer->catalogue;
    for (uint32_t i = 0; i < catalogue->modules.count; i++) {
        const census *census = catalogue->modules.items[i].census;
        for (const census_entry *entry = census->entries; entry < census->entries + census->entry_count;
             entry++) {
            const TValue *held = entry->is_variable ? inner_cell_value(entry->cell) : NULL;
            bool is_plain = held && (ttisnumber(held) || ttisboolean(held)) && !packer->keeping->is_hash;
            if (!is_plain && !map_find(&packer->changed, (uintptr_t)entry)) continue;

            packer->holder = (holder){.kind = HOLDER_FILE, .entry = entry};
            packer_mention_entry(packer, entry);
        }
    }
}

static void write_codes(packer *packer) {
    lua_State *L = packer->L;
    lua_rawgeti(L, LUA_REGISTRYINDEX, packer->scripts->functions);
    for (size_t i = 0; i < packer->keeping->code_count; i++) {
        packer->holder = (holder){.kind = HOLDER_NONE};
        lua_rawgetp(L, -1, packer->keeping->codes[i]);
        packer_write_value(packer, &packer->parts[PART_ROOTS], inner_at(L, -1));
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

// The ending

// A cell that no closure in the image has is left out. Whether it is still there is up to the collector.
static void write_open_cells(packer *packer, writer *out) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < packer->open_cells.count; i++)
        count += map_find(&packer->object_numbers, (uintptr_t)packer->open_cells.items[i].cell) != NULL;

    packer_write_number(out, count);
    for (uint32_t i = 0; i < packer->open_cells.count; i++) {
        const open_cell *open = &packer->open_cells.items[i];
        const map_value *known = map_find(&packer->object_numbers, (uintptr_t)open->cell);
        if (!known) continue;
        packer_write_number(out, open->frame);
        packer_write_number(out, open->index);
        packer_write_number(out, known->number - 1);
    }
}

typedef ARRAY(sort_item) number_list;

static void write_ages(packer *packer, writer *out) {
    number_list ages = {0};
    for (uint32_t number = 0; number < packer->objects.count; number++) {
        const packed_object *object = &packer->objects.items[number];
        if (object->cell || object->origin != IMAGE_MADE_IN_PLAY) continue;

        inner_push(packer->L, &object->value);
        region_push(packer->region, &ages, (sort_item){guard_creation_number(packer->L, -1), number});
        lua_pop(packer->L, 1);
    }

    region_sort(packer->region, ages.items, ages.count);
    packer_write_number(out, ages.count);
    for (uint32_t i = 0; i < ages.count; i++) packer_write_number(out, ages.items[i].index);
}

// Puts in the image the objects of files that `tostring` has numbered, in the order of their numbers.
static void mention_shown(packer *packer) {
    lua_State *L = packer->L;
    number_list shown = {0};
    ARRAY(const census_entry *) entries = {0};
    naming_push_numbers(L);

    table_pair pair;
    for (uint32_t position = 0; inner_next(L, hvalue(inner_at(L, -1)), &position, &pair.key, &pair.value);) {
        const census_entry *entry = catalogue_find(packer->catalogue, &pair.key);
        if (!entry || entry->is_private) continue;
        region_push(packer->region, &shown, (sort_item){(uint64_t)ivalue(&pair.value), entries.count});
        region_push(packer->region, &entries, entry);
    }
    lua_pop(L, 1);

    region_sort(packer->region, shown.items, shown.count);
    packer->holder = (holder){.kind = HOLDER_NONE};
    for (uint32_t i = 0; i < shown.count; i++)
        packer_mention_entry(packer, entries.items[shown.items[i].index]);
}

// Writes what the weak table on top has for each of the image's objects, and pops it.
static void write_attachments(packer *packer, writer *out, uint32_t object_count) {
    lua_State *L = packer->L;
    Table *attachments = hvalue(inner_at(L, -1));
    number_list numbers = {0};

    table_pair pair;
    for (uint32_t position = 0; inner_next(L, attachments, &position, &pair.key, &pair.value);) {
        const map_value *known = map_find(&packer->object_numbers, inner_address(&pair.key));
        if (known && known->number <= object_count)
            region_push(packer->region, &numbers, (sort_item){known->number - 1, 0});
    }
    region_sort(packer->region, numbers.items, numbers.count);

    packer->holder = (holder){.kind = HOLDER_NONE};
    packer_write_number(out, numbers.count);
    for (uint32_t i = 0; i < numbers.count; i++) {
        packer_write_number(out, numbers.items[i].key);
        packer_write_value(packer, out,
                           luaH_get(attachments, &packer->objects.items[numbers.items[i].key].value));
    }
    lua_pop(L, 1);
}

// The whole

// Fields come first, so that a table that one holds is known to be data when it is first met.
static void write_parts(packer *packer) {
    writer *ending = &packer->parts[PART_ENDING];
    bool is_hash = packer->keeping->is_hash;
    find_changes(packer);
    write_fields(packer);
    packer_write_contents(packer, 0);

    uint32_t written = packer->objects.count;
    write_tracks(packer);
    mention_changes(packer);
    packer_write_contents(packer, written);

    written = packer->objects.count;
    write_codes(packer);
    if (!is_hash) mention_shown(packer);
    packer_write_contents(packer, written);
    packer_write_number(ending, guard_of(packer->L)->named_count);

    if (!is_hash) {
        written = packer->objects.count;
        naming_push_numbers(packer->L);
        write_attachments(packer, ending, written);
        scripts_push_native(packer->L, "orders");
        write_attachments(packer, ending, written);
        packer_write_contents(packer, written);
        write_ages(packer, ending);
    }
    write_open_cells(packer, ending);
}

static void append_part(packer *packer, image_part part) {
    const writer *from = &packer->parts[part];
    write_raw(&packer->parts[PART_WHOLE], from->bytes.items, from->bytes.count);
    packer->parts[PART_WHOLE].failed |= from->failed;
}

static void append_list(packer *packer, image_part part, uint32_t count) {
    packer_write_number(&packer->parts[PART_WHOLE], count);
    append_part(packer, part);
}

static void join_parts(packer *packer) {
    writer *whole = &packer->parts[PART_WHOLE];
    if (!packer->keeping->is_hash) packer_write_modules(packer, whole);
    append_list(packer, PART_STRINGS, packer->strings.count);
    packer_write_outlines(packer, whole);
    append_list(packer, PART_FUNCTIONS, packer->function_count);
    append_list(packer, PART_SITES, packer->site_count);
    append_list(packer, PART_OBJECTS, packer->objects.count);
    for (image_part part = PART_CONTENTS; part < PART_WHOLE; part++) append_part(packer, part);
    if (whole->failed) stack_raise_no_memory(packer->L);
}

typedef struct packing {
    skulk_keeping *keeping;
    writer parts[PART_COUNT];
} packing;

static void run_pack(region *region, const census *library, void *context) {
    packing *packing = context;
    catalogue catalogue = catalogue_of_live_modules(region, library);
    map key_vectors = {0};

    packer packer;
    do {
        for (int part = 0; part < PART_COUNT; part++) packing->parts[part].bytes.count = 0;
        packer = (struct packer){.L = region->L,
                                 .region = region,
                                 .scripts = scripts_of(region->L),
                                 .keeping = packing->keeping,
                                 .catalogue = &catalogue,
                                 .parts = packing->parts,
                                 .key_vectors = &key_vectors,
                                 .spare_left = packing->keeping->is_hash ? 0 : MOST_SPARE_ENTRIES};
        write_parts(&packer);
    } while (packer.has_new_key_vector);
    join_parts(&packer);
}

skulk_status image_pack(void *user, skulk_keeping *keeping, skulk_error *error) {
    skulk_scripts *scripts = user;
    packing packing = {.keeping = keeping};
    for (int part = 0; part < PART_COUNT; part++) packing.parts[part].memory = &scripts->memory;

    skulk_status status = jobs_run(scripts, run_pack, &packing, error);
    for (int part = 0; part < PART_WHOLE; part++) array_free(&scripts->memory, &packing.parts[part].bytes);

    // The core frees the bytes, also after a failure.
    const writer *whole = &packing.parts[PART_WHOLE];
    keeping->bytes = (skulk_bytes){whole->bytes.items, whole->bytes.count, scripts->memory};
    if (status != SKULK_BAD_DATA) return status;

    error->status = SKULK_INVALID;
    return SKULK_INVALID;
}
