// Reads what an image says of code, and matches that to the code that is in play.
#include "lua/keep/digest.h"
#include "lua/keep/unpacker.h"

typedef struct saved_file {
    matching *matching;
    const char *name;
} saved_file;

static void read_function_outline(unpacker *unpacker, function_outline *function, uint32_t index) {
    reader *in = &unpacker->in;
    function->parent = unpacker_read_index(unpacker, index > 0 ? index : 1);
    function->label = read_u32(in);
    function->shape = read_u32(in);
    function->detail = read_u32(in);
    function->mark_count = unpacker_read_count(unpacker);

    mark *marks = region_take(unpacker->region, function->mark_count, sizeof *marks);
    for (uint32_t i = 0; i < function->mark_count; i++) {
        marks[i].kind = read_u32(in);
        marks[i].shape = read_u16(in);
        marks[i].detail = read_u16(in);
    }
    function->marks = marks;
}

static saved_file read_outline(unpacker *unpacker, map *names) {
    enum { LEAST_FUNCTION_SIZE = 14 };
    outline *saved = region_take(unpacker->region, 1, sizeof *saved);
    saved->name = read_u64(&unpacker->in);
    const char *file = read_text(&unpacker->in);
    saved->count = unpacker_read_count(unpacker);
    unpacker_check(unpacker, saved->count > 0 && saved->count <= unpacker->in.left / LEAST_FUNCTION_SIZE);

    // Each file is matched once, which bounds the work.
    unpacker_check(unpacker, saved->name != 0 && !map_find(names, saved->name));
    region_put(unpacker->region, names, saved->name);

    saved->functions = region_take(unpacker->region, saved->count, sizeof *saved->functions);
    for (uint32_t i = 0; i < saved->count; i++) read_function_outline(unpacker, &saved->functions[i], i);
    unpacker_check(unpacker, true);

    const outline *present = catalogue_find_outline(&unpacker->catalogue, saved->name);
    return (saved_file){matching_create(unpacker->region, saved, present), file};
}

// `names` are those of the stored cells. Gives NULL if an upvalue has no source.
static const upvalue_source *find_sources(const unpacker *unpacker, const unpacked_function *function,
                                          const uint32_t *names) {
    const function_outline *present = function->present;
    const Proto *proto = present->proto;
    upvalue_source *sources = region_take(unpacker->region, (size_t)proto->sizeupvalues, sizeof *sources);

    for (int i = 0; i < proto->sizeupvalues; i++) {
        upvalue_source *source = &sources[i];
        source->variable = catalogue_find_variable(&unpacker->catalogue, present, i);
        if (source->variable) continue;

        uint32_t name = (uint32_t)digest_string(proto->upvalues[i].name);
        while (source->cell < function->cell_count && names[source->cell] != name) source->cell++;
        if (source->cell == function->cell_count) return NULL;
    }
    return sources;
}

static void read_function(unpacker *unpacker, const saved_file *files, uint32_t file_count, map *known) {
    const saved_file *file = &files[unpacker_read_index(unpacker, file_count)];
    unpacked_function function = {.matching = file->matching, .file = file->name};
    function.index = unpacker_read_index(unpacker, file->matching->old->count);
    function.cell_count = unpacker_read_index(unpacker, MAXUPVAL + 1);

    uint64_t key = (uintptr_t)&file->matching->old->functions[function.index];
    unpacker_check(unpacker, !map_find(known, key));
    region_put(unpacker->region, known, key);

    uint32_t names[MAXUPVAL];
    for (uint32_t i = 0; i < function.cell_count; i++) names[i] = read_u32(&unpacker->in);

    const function_outline *present = matching_function(file->matching, function.index);
    if (present && present->is_restorable) {
        function.present = present;
        function.sources = find_sources(unpacker, &function, names);
    }
    region_push(unpacker->region, &unpacker->functions, function);
}

static void read_site(unpacker *unpacker, map *known) {
    const unpacked_function *function =
        &unpacker->functions.items[unpacker_read_index(unpacker, unpacker->functions.count)];
    const function_outline *old = &function->matching->old->functions[function->index];
    site *saved = region_take(unpacker->region, 1, sizeof *saved);
    saved->mark = unpacker_read_index(unpacker, old->mark_count);
    saved->line = unpacker_read_index(unpacker, UINT32_MAX);
    saved->temporaries = read_u32(&unpacker->in);
    saved->value_count = unpacker_read_index(unpacker, MAXARG_A + 1);
    saved->local_count = unpacker_read_index(unpacker, saved->value_count + 1);

    uint64_t key = (uintptr_t)&old->marks[saved->mark];
    unpacker_check(unpacker, !map_find(known, key));
    region_put(unpacker->region, known, key);

    site_local *locals = region_take(unpacker->region, saved->local_count, sizeof *locals);
    for (uint32_t i = 0; i < saved->local_count; i++) {
        locals[i].name = read_u32(&unpacker->in);
        locals[i].closes = read_u8(&unpacker->in) != 0;
    }
    saved->locals = locals;

    const site_plan *plan =
        sites_plan(unpacker->region, saved, function->matching, function->index, function->file);
    region_push(unpacker->region, &unpacker->sites, plan);
}

void unpacker_read_code(unpacker *unpacker) {
    map names = {0};
    uint32_t file_count = unpacker_read_count(unpacker);
    saved_file *files = region_take(unpacker->region, file_count, sizeof *files);
    for (uint32_t i = 0; i < file_count; i++) files[i] = read_outline(unpacker, &names);

    map known = {0};
    for (uint32_t left = unpacker_read_count(unpacker); left > 0; left--)
        read_function(unpacker, files, file_count, &known);
    for (uint32_t left = unpacker_read_count(unpacker); left > 0; left--) read_site(unpacker, &known);
}
