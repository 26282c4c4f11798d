// Writes what an image says of code. A hash has only which function or call is meant, so that it does not
// depend on lines or comments.
#include "lua/keep/digest.h"
#include "lua/keep/packer.h"

static uint32_t mention_outline(packer *packer, const outline *outline) {
    map_value *known = region_put(packer->region, &packer->outline_numbers, outline->name);
    if (known->number == 0) {
        known->number = packer->outlines.count + 1;
        region_push(packer->region, &packer->outlines, outline);
    }
    return known->number - 1;
}

static void write_function(packer *packer, const function_outline *function) {
    writer *out = &packer->parts[PART_FUNCTIONS];
    const Proto *proto = function->proto;
    packer_write_number(out, mention_outline(packer, function->outline));
    packer_write_number(out, outline_index(function));

    uint32_t cell_count = 0;
    for (int i = 0; i < proto->sizeupvalues; i++)
        cell_count += !catalogue_find_variable(packer->catalogue, function, i);
    packer_write_number(out, cell_count);

    for (int i = 0; i < proto->sizeupvalues; i++)
        if (!catalogue_find_variable(packer->catalogue, function, i))
            write_u32(out, (uint32_t)digest_string(proto->upvalues[i].name));
}

const packed_function *packer_mention_function(packer *packer, const Proto *proto) {
    packed_function *function = region_find(&packer->functions, (uintptr_t)proto);
    if (function) return function;

    function = region_take(packer->region, 1, sizeof *function);
    function->outline = catalogue_find_function(packer->catalogue, proto);
    region_put(packer->region, &packer->functions, (uintptr_t)proto)->pointer = function;
    if (packer_is_restorable(function)) {
        function->number = packer->function_count++;
        write_function(packer, function->outline);
    }
    return function;
}

bool packer_is_outdated(const packer *packer, const Proto *proto) {
    lua_State *L = packer->L;
    if (!proto->source || catalogue_find_function(packer->catalogue, proto)) return false;

    scripts_push_native(L, "files_run");
    bool is_from_file = lua_getfield(L, -1, outline_file(proto)) != LUA_TNIL;
    lua_pop(L, 2);
    return is_from_file;
}

uint32_t packer_mention_site(packer *packer, const Proto *proto, int pc) {
    uint64_t address = (uintptr_t)(proto->code + pc);
    const map_value *known = map_find(&packer->site_numbers, address);
    if (known) return known->number;

    writer *out = &packer->parts[PART_SITES];
    const packed_function *function = packer_mention_function(packer, proto);
    const site *site = sites_describe(packer->region, function->outline, proto, pc);
    packer_write_number(out, function->number);
    packer_write_number(out, site->mark);

    if (!packer->keeping->is_hash) {
        packer_write_number(out, site->line);
        write_u32(out, site->temporaries);
        packer_write_number(out, site->value_count);
        packer_write_number(out, site->local_count);
        for (uint32_t i = 0; i < site->local_count; i++) {
            write_u32(out, site->locals[i].name);
            write_u8(out, site->locals[i].closes);
        }
    }

    region_put(packer->region, &packer->site_numbers, address)->number = packer->site_count;
    return packer->site_count++;
}

void packer_write_modules(packer *packer, writer *out) {
    const catalogue *catalogue = packer->catalogue;
    uint32_t count = catalogue->modules.count;
    sort_item *by_age = region_take(packer->region, count, sizeof *by_age);
    for (uint32_t i = 0; i < count; i++)
        by_age[i] = (sort_item){catalogue->modules.items[i].census->first, i};
    region_sort(packer->region, by_age, count);

    packer_write_number(out, count);
    for (uint32_t i = 0; i < count; i++) {
        const catalogued_module *module = &catalogue->modules.items[by_age[i].index];
        write_text(out, module->census->module);
        write_u64(out, module->census->fingerprint);
        write_u8(out, module->is_root);
    }
}

// The library changes seldom, so it has the marks of only the functions that are in the image.
static void write_function_outline(const packer *packer, writer *out, const function_outline *function) {
    packer_write_number(out, function->parent);
    write_u32(out, function->label);
    write_u32(out, function->shape);
    write_u32(out, function->detail);

    bool has_marks =
        !function->outline->is_library || map_find(&packer->functions, (uintptr_t)function->proto);
    uint32_t count = has_marks ? function->mark_count : 0;
    packer_write_number(out, count);
    for (const mark *mark = function->marks; mark < function->marks + count; mark++)
        write_u64(out, mark->kind | (uint64_t)mark->shape << 32 | (uint64_t)mark->detail << 48);
}

void packer_write_outlines(packer *packer, writer *out) {
    packer_write_number(out, packer->outlines.count);
    for (uint32_t i = 0; i < packer->outlines.count; i++) {
        const outline *outline = packer->outlines.items[i];
        write_u64(out, outline->name);
        if (packer->keeping->is_hash) continue;

        write_text(out, outline->is_library ? NULL : outline_file(outline->functions[0].proto));
        packer_write_number(out, outline->count);
        for (uint32_t f = 0; f < outline->count; f++)
            write_function_outline(packer, out, &outline->functions[f]);
    }
}
