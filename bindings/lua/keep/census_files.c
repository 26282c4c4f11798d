// Takes the census of a file, breadth first from what it returned.
#include "lua/guard/memory.h"
#include "lua/keep/census.h"
#include "lua/keep/digest.h"

// Steps on the way to an object that are not keys. They go into names, so they keep their numbers.
enum { TO_VALUE = 1, TO_METATABLE, TO_KEY, TO_ITEM, TO_OTHER, TO_USER_VALUE };

// How an entry was first found.
typedef struct finding {
    uint64_t way;   // The names of what it holds start from this.
    uint64_t lists; // From digest_lists.
} finding;

typedef struct file_walk {
    census_draft draft;
    outline *outline;
    ARRAY(const census *) nested;
    ARRAY(finding) findings; // By entry.
    table_contents contents;
} file_walk;

static bool was_made_by_file(const file_walk *walk, uint64_t creation_number) {
    uint32_t low = 0;
    for (uint32_t high = walk->nested.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (walk->nested.items[middle]->last < creation_number)
            low = middle + 1;
        else
            high = middle;
    }

    bool is_of_nested = low < walk->nested.count && walk->nested.items[low]->first <= creation_number;
    return creation_number >= walk->draft.census.first && !is_of_nested;
}

static bool owns_cell(const file_walk *walk, const UpVal *cell) {
    return was_made_by_file(walk, guard_creation_number_at(cell));
}

// A closure of Skulk's own Lua that a file has made.
static bool is_node(const TValue *value) {
    const TString *source = ttisLclosure(value) ? clLvalue(value)->p->source : NULL;
    return source && getstr(source)[0] == '=';
}

// A node of a behaviour tree stands in its list of nodes as a loop does.
static uint64_t digest_node_lists(const file_walk *walk, const LClosure *closure) {
    uint64_t digest = 0;
    for (int i = 0; i < closure->nupvalues; i++) {
        const TValue *held = inner_cell_value(closure->upvals[i]);
        if (!owns_cell(walk, closure->upvals[i]) || !ttistable(held)) continue;

        uint32_t length = contents_list_length(hvalue(held));
        for (uint32_t index = 1; index <= length; index++) {
            const TValue *node = luaH_getint(hvalue(held), index);
            const function_outline *function =
                ttisLclosure(node) ? outline_find(walk->outline, clLvalue(node)->p) : NULL;
            digest = digest_mix(digest, function ? function->label : 0);
        }
    }
    return digest;
}

// What the object's own lists add to each of its names.
static uint64_t digest_lists(const file_walk *walk, const TValue *value) {
    if (ttistable(value)) return contents_list_length(hvalue(value));
    return is_node(value) ? digest_node_lists(walk, clLvalue(value)) : 0;
}

static void add(file_walk *walk, const TValue *value, uint64_t way, const char *variable) {
    lua_State *L = walk->draft.region->L;
    inner_push(L, value);
    bool is_own = was_made_by_file(walk, guard_creation_number(L, -1));
    lua_pop(L, 1);
    if (!is_own) return;

    // An object is measured only once, since any number of tables may hold it.
    const map_value *known = map_find(&walk->draft.by_address, inner_address(value));
    ASSERT(!known || walk->findings.items);
    uint64_t lists = known ? walk->findings.items[known->number - 1].lists : digest_lists(walk, value);
    census_entry *entry = census_enter(&walk->draft, value, NULL, digest_mix(way, lists));
    if (!entry) return;

    entry->variable = variable;
    region_push(walk->draft.region, &walk->findings, (finding){ttistable(value) ? way : entry->name, lists});
}

// A coroutine and a closure of C change in ways that no digest sees, so they get no names.
static void visit(file_walk *walk, const TValue *value, uint64_t way, const char *variable) {
    bool can_be_named = ttistable(value) || ttisLclosure(value) || ttisfulluserdata(value);
    if (can_be_named && contents_is_object(&walk->draft.kinds, value)) add(walk, value, way, variable);
}

static void visit_cell(file_walk *walk, UpVal *cell, uint64_t name, bool is_variable, const char *variable) {
    census_entry *entry = owns_cell(walk, cell) ? census_enter(&walk->draft, NULL, cell, name) : NULL;
    if (!entry) return;

    entry->is_variable = is_variable;
    entry->variable = variable;
    region_push(walk->draft.region, &walk->findings, (finding){entry->name, 0});
}

static void walk_closure(file_walk *walk, LClosure *closure, uint64_t way, const char *variable) {
    function_outline *function = outline_find(walk->outline, closure->p);
    if (function) {
        function->closure_count++;
        function->closure = closure;
    }

    for (int i = 0; i < closure->nupvalues; i++) {
        const TString *name = closure->p->upvalues[i].name;
        if (function && function->variables[i].is_file_level)
            visit_cell(walk, closure->upvals[i], function->variables[i].name, true,
                       name ? getstr(name) : NULL);
        else
            visit_cell(walk, closure->upvals[i], digest_mix(way, digest_string(name)), false, variable);
    }
}

// An item is counted among those of its own type, so that a new rule in a state's list leaves its tracks
// alone.
static void walk_list(file_walk *walk, Table *table, uint64_t way, const char *variable) {
    uint32_t counts[LUA_NUMTYPES] = {0};
    uint32_t ordinals[LUA_NUMTYPES] = {0};
    uint32_t length = walk->contents.list_length;
    for (uint32_t index = 1; index <= length; index++) counts[ttype(luaH_getint(table, index))]++;

    for (uint32_t index = 1; index <= length; index++) {
        const TValue *item = luaH_getint(table, index);
        int type = ttype(item);
        uint64_t list =
            digest_mix(digest_mix(way, TO_ITEM), (uint64_t)counts[type] * LUA_NUMTYPES + (uint64_t)type);
        visit(walk, item, digest_mix(list, ordinals[type]++), variable);
    }
}

static void walk_table(file_walk *walk, Table *table, uint64_t way, const char *variable) {
    contents_read(walk->draft.region, table, &walk->contents);
    walk_list(walk, table, way, variable);

    for (uint32_t i = 0; i < walk->contents.pairs.count; i++) {
        const table_pair *pair = contents_pair(&walk->contents, i);
        bool is_object = inner_has_identity(&pair->key) || ttislightuserdata(&pair->key);
        uint64_t step = is_object ? digest_mix(TO_OTHER, i) : digest_scalar(&pair->key);
        visit(walk, &pair->value, digest_mix(way, step), variable);

        // As a key, even a vector is found by which object it is.
        uint64_t way_to_key = digest_mix(digest_mix(way, TO_KEY), i);
        if (contents_kind(&walk->draft.kinds, &pair->key) == USERDATA_VECTOR)
            add(walk, &pair->key, way_to_key, variable);
        else
            visit(walk, &pair->key, way_to_key, variable);
    }

    if (!table->metatable) return;
    TValue metatable = inner_value_of(table->metatable);
    visit(walk, &metatable, digest_mix(way, TO_METATABLE), variable);
}

static void walk_entry(file_walk *walk, uint32_t index) {
    ASSERT(walk->findings.items && walk->findings.count == walk->draft.entries.count);
    census_entry entry = walk->draft.entries.items[index];
    uint64_t way = walk->findings.items[index].way;

    if (entry.cell) {
        visit(walk, inner_cell_value(entry.cell), digest_mix(way, TO_VALUE), entry.variable);
    } else if (ttistable(&entry.value)) {
        walk_table(walk, hvalue(&entry.value), way, entry.variable);
    } else if (ttisLclosure(&entry.value)) {
        walk_closure(walk, clLvalue(&entry.value), way, entry.variable);
    } else {
        const Udata *userdata = uvalue(&entry.value);
        for (uint32_t i = 0; i < userdata->nuvalue; i++)
            visit(walk, &userdata->uv[i].uv, digest_mix(digest_mix(way, TO_USER_VALUE), i), entry.variable);
    }
}

// Nodes of behaviour trees

// Numbers do not count, so that a tree is still found after they have been tuned.
static uint64_t build_of_value(const file_walk *walk, const uint64_t *builds, const TValue *value) {
    if (ttisstring(value)) return digest_scalar(value);

    const map_value *known =
        inner_has_identity(value) ? map_find(&walk->draft.by_address, inner_address(value)) : NULL;
    return known ? builds[known->number - 1] : (uint64_t)ttype(value);
}

static uint64_t build_of_entry(const file_walk *walk, const uint64_t *builds, const census_entry *entry) {
    uint64_t build = 0;
    if (ttistable(&entry->value)) {
        uint32_t length = (uint32_t)walk->findings.items[entry - walk->draft.entries.items].lists;
        for (uint32_t index = 1; index <= length; index++)
            build =
                digest_mix(build, build_of_value(walk, builds, luaH_getint(hvalue(&entry->value), index)));
    }
    if (!ttisLclosure(&entry->value)) return build;

    const LClosure *closure = clLvalue(&entry->value);
    const function_outline *function = outline_find(walk->outline, closure->p);
    if (function) return function->shape;

    for (int i = 0; i < closure->nupvalues; i++) {
        build = digest_mix(build, digest_string(closure->p->upvalues[i].name));
        if (owns_cell(walk, closure->upvals[i]))
            build = digest_mix(build, build_of_value(walk, builds, inner_cell_value(closure->upvals[i])));
    }
    return build;
}

// For a closure that one of the file's functions has made, such as `attack("slam", 2)`: that function's
// label, and the numbers and strings that it was given. It is 0 for all else.
static uint64_t build_of_made_closure(const file_walk *walk, const TValue *value) {
    const LClosure *closure = ttisLclosure(value) ? clLvalue(value) : NULL;
    const function_outline *function = closure ? outline_find(walk->outline, closure->p) : NULL;
    if (!function || function->parent == 0) return 0;

    uint64_t build = digest_mix(walk->outline->functions[function->parent].label, function->label);
    for (int i = 0; i < closure->nupvalues; i++) {
        const TValue *held = inner_cell_value(closure->upvals[i]);
        if (!function->variables[i].is_file_level && (ttisstring(held) || ttisnumber(held)))
            build = digest_mix(build, digest_scalar(held));
    }
    return digest_key(build);
}

// A tree or a made closure that has been moved, or whose state has been renamed, is found by what it is made
// of, unless another is made of the same. The parts of a node come after it among the entries.
static void name_nodes_by_build(file_walk *walk) {
    census_draft *draft = &walk->draft;
    uint64_t *builds = region_take(draft->region, draft->entries.count, sizeof *builds);
    map counts = {0};
    for (uint32_t index = draft->entries.count; index-- > 0;) {
        census_entry *entry = &draft->entries.items[index];
        builds[index] = build_of_entry(walk, builds, entry);
        uint64_t build =
            is_node(&entry->value) ? digest_key(builds[index]) : build_of_made_closure(walk, &entry->value);
        if (!build) continue;

        entry->build = digest_key(digest_mix(walk->outline->name, build));
        region_put(draft->region, &counts, entry->build)->number++;
    }

    for (uint32_t index = 0; index < draft->entries.count; index++) {
        census_entry *entry = &draft->entries.items[index];
        if (entry->build && map_find(&counts, entry->build)->number > 1) entry->build = 0;
        if (entry->build) census_enter(draft, &entry->value, NULL, entry->build);
    }
}

// The whole

static const census *census_in_list(lua_State *L, int list, lua_Unsigned index) {
    lua_rawgeti(L, list, (lua_Integer)index);
    const census *found = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return found;
}

// A checkout on Windows may have other ends of lines and a byte order mark, and is still the same text.
static uint64_t fingerprint_of(lua_State *L, const file_run *run) {
    size_t size;
    const char *text = lua_tolstring(L, run->text, &size);
    uint64_t fingerprint = 0;
    size_t start = size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    for (size_t i = start; i < size; i++)
        if (text[i] != '\r') fingerprint = (fingerprint ^ (unsigned char)text[i]) * 0x100000001b3U + 1;

    for (lua_Unsigned index = lua_rawlen(L, run->requirements); index > 0; index--)
        fingerprint = digest_mix(fingerprint, census_in_list(L, run->requirements, index)->fingerprint);
    return fingerprint;
}

void census_push_of_file(region *region, const file_run *run) {
    lua_State *L = region->L;
    uint64_t last = guard_of(L)->heap.created_count;
    file_walk walk = {.draft = census_begin(region)};
    for (lua_Unsigned index = 1; index <= lua_rawlen(L, run->nested); index++)
        region_push(region, &walk.nested, census_in_list(L, run->nested, index));

    const char *module = lua_tostring(L, run->name);
    lua_pushvalue(L, run->name);
    stack_append(L, walk.draft.anchors);
    walk.outline = outline_push(region, run->chunk, digest_key(digest_text(module)), false);
    stack_append(L, walk.draft.anchors);

    walk.draft.census = (census){.module = module,
                                 .fingerprint = fingerprint_of(L, run),
                                 .first = run->first,
                                 .last = last,
                                 .outlines = {walk.outline},
                                 .outline_count = 1};

    // The file's own closure gives _ENV its name, also if no function uses that yet.
    walk_closure(&walk, clLvalue(inner_at(L, run->chunk)), 0, NULL);
    visit(&walk, inner_at(L, run->value), digest_mix(walk.outline->name, TO_VALUE), NULL);
    for (uint32_t index = 0; index < walk.draft.entries.count; index++) walk_entry(&walk, index);
    name_nodes_by_build(&walk);
    census_finish(&walk.draft);
}
