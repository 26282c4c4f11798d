// Writes values, objects and their contents. Objects are numbered as they are first met, in an order that no
// address decides, so equal states give equal bytes. Contents wait their turn, so nothing recurses deeply.
#include "lua/api/vector.h"
#include "lua/common/check.h"
#include "lua/engine/conditions.h"
#include "lua/guard/patterns.h"
#include "lua/keep/digest.h"
#include "lua/keep/packer.h"

#include <math.h>

// The core takes far less.
enum { MOST_CONDITION_NESTING = 64 };

#define NO_OBJECT UINT32_MAX

// Refusing

static void push_holder(const packer *packer) {
    lua_State *L = packer->L;
    const holder *holder = &packer->holder;
    if (holder->kind == HOLDER_FILE) {
        const census_entry *entry = holder->entry;
        const char *file = outline_file(entry->census->outlines[0]->functions[0].proto);
        if (entry->variable)
            lua_pushfstring(L, "cannot save %s: its local \"%s\"", file, entry->variable);
        else
            lua_pushfstring(L, "cannot save %s: what it returns", file);
    } else if (holder->kind == HOLDER_TRACK && holder->proto) {
        const char *name = sites_local_name(holder->proto, holder->pc, holder->local);
        lua_pushfstring(L, "%s:%d: ", outline_file(holder->proto),
                        luaG_getfuncline(holder->proto, holder->pc));
        lua_pushfstring(L, name ? "the local \"%s\"" : "the call that it waits in", name);
        lua_concat(L, 2);
    } else {
        lua_pushliteral(L, "it");
    }
}

void packer_refuse(packer *packer, const char *what) {
    const holder *holder = &packer->holder;
    if (packer->keeping->is_hash || holder->kind == HOLDER_NONE) return;
    if (holder->kind == HOLDER_FIELD) packer->keeping->culprit_object = holder->index;
    if (holder->kind == HOLDER_TRACK) packer->keeping->culprit_track = holder->index;

    push_holder(packer);
    lua_pushfstring(packer->L, " holds %s", what);
    lua_concat(packer->L, 2);
    lua_error(packer->L);
}

static const char *describe(const packer *packer, const TValue *value) {
    lua_State *L = packer->L;
    if (catalogue_find(packer->catalogue, value) && !ttisfulluserdata(value))
        return "a part of the library that loads code or reaches the system";
    if (ttisLclosure(value)) return "a function that is from no script's file";
    if (ttisfunction(value)) return "a function that is written in C";

    inner_push(L, value);
    const char *what = luaL_testudata(L, -1, LUA_FILEHANDLE) ? "a file handle"
                       : conditions_to_rule(L, -1)           ? "a rule"
                       : conditions_to_condition(L, -1)      ? "a condition that nests too deep"
                                                             : "a userdata";
    lua_pop(L, 1);
    return what;
}

// Strings and numbers

static uint32_t add_string(packer *packer, const TString *string) {
    writer *out = &packer->parts[PART_STRINGS];
    packer_write_number(out, tsslen(string));
    write_raw(out, getstr(string), tsslen(string));
    region_push(packer->region, &packer->strings, string);
    return packer->strings.count;
}

// Lua keeps one copy of each short string, but there may be several of a long one.
static uint32_t number_long_string(packer *packer, const TString *string) {
    size_t length = tsslen(string);
    for (uint64_t key = hash_bytes(getstr(string), length);; key++) {
        map_value *known = region_put(packer->region, &packer->long_string_numbers, digest_key(key));
        if (known->number == 0) known->number = add_string(packer, string);

        const TString *other = packer->strings.items[known->number - 1];
        if (tsslen(other) == length && memcmp(getstr(other), getstr(string), length) == 0)
            return known->number;
    }
}

static uint32_t mention_string(packer *packer, const TString *string) {
    map_value *known = region_put(packer->region, &packer->string_numbers, (uintptr_t)string);
    if (known->number == 0)
        known->number =
            string->tt == LUA_VSHRSTR ? add_string(packer, string) : number_long_string(packer, string);
    return known->number - 1;
}

// Processors disagree on the sign of a NaN.
static void write_float(writer *out, double number) {
    if (isnan(number))
        write_u64(out, 0x7ff8000000000000U);
    else
        write_f64(out, number);
}

static void write_vector(writer *out, const TValue *value) {
    vector_parts parts = vector_take_apart(getudatamem(uvalue(value)));
    write_u8(out, parts.form);
    write_float(out, parts.xyz.x);
    write_float(out, parts.xyz.y);
    write_float(out, parts.xyz.z);
}

// Objects. Each `add_` function gives the number of a new one, or NO_OBJECT if it cannot be stored.

static uint32_t mention_object(packer *packer, const TValue *value);

// `entry` is NULL for one that was made in play.
static uint32_t add(packer *packer, packed_object object, const census_entry *entry) {
    writer *out = &packer->parts[PART_OBJECTS];
    write_u8(out, (uint8_t)(object.kind | object.origin << IMAGE_ORIGIN_SHIFT));
    if (entry) write_u64(out, entry->name);

    object.holder = packer->holder;
    object.holder.is_data = object.holder.is_data && object.kind == IMAGE_TABLE;
    if (object.origin == IMAGE_AS_MADE) object.holder = (holder){.kind = HOLDER_NONE};
    if (object.origin == IMAGE_CHANGED && object.holder.kind == HOLDER_NONE)
        object.holder = (holder){.kind = HOLDER_FILE, .entry = entry};

    uint64_t address = object.cell ? (uintptr_t)object.cell : inner_address(&object.value);
    region_push(packer->region, &packer->objects, object);
    region_put(packer->region, &packer->object_numbers, address)->number = packer->objects.count;
    return packer->objects.count - 1;
}

static uint32_t add_value(packer *packer, const TValue *value, image_kind kind, const census_entry *entry) {
    return add(packer, (packed_object){*value, NULL, kind, entry ? IMAGE_AS_MADE : IMAGE_MADE_IN_PLAY, {0}},
               entry);
}

static uint32_t mention_cell(packer *packer, UpVal *cell) {
    const map_value *known = map_find(&packer->object_numbers, (uintptr_t)cell);
    if (known) return known->number - 1;

    const census_entry *entry = catalogue_find_cell(packer->catalogue, cell);
    packed_object object = {.cell = cell, .kind = IMAGE_CELL};
    if (entry) {
        const TValue *held = inner_cell_value(cell);
        object.origin = ttisnumber(held) || ttisboolean(held) ? IMAGE_PLAIN : IMAGE_AS_MADE;
        if (packer->keeping->is_hash)
            object = (packed_object){.cell = cell, .kind = IMAGE_NAMED, .origin = IMAGE_AS_MADE};
        if (map_find(&packer->changed, (uintptr_t)entry))
            object = (packed_object){.cell = cell, .kind = IMAGE_CELL, .origin = IMAGE_CHANGED};
    }
    return add(packer, object, entry);
}

// A table that a field holds is the game's own, whatever becomes of its file.
static uint32_t add_table(packer *packer, const TValue *value, const census_entry *entry) {
    if (!entry) return add_value(packer, value, IMAGE_TABLE, NULL);
    if (packer->holder.is_data || map_find(&packer->changed, (uintptr_t)entry))
        return add(packer, (packed_object){*value, NULL, IMAGE_TABLE, IMAGE_CHANGED, {0}}, entry);

    uint32_t size = 0;
    table_pair pair;
    for (uint32_t position = 0; size <= packer->spare_left &&
                                inner_next(packer->L, hvalue(value), &position, &pair.key, &pair.value);)
        size++;

    bool is_stored = size < packer->spare_left;
    if (is_stored) packer->spare_left -= size + 1;
    return add_value(packer, value, is_stored ? IMAGE_TABLE : IMAGE_NAMED, entry);
}

static uint32_t add_closure(packer *packer, const TValue *value, const census_entry *entry) {
    const LClosure *closure = clLvalue(value);
    const packed_function *function = packer_mention_function(packer, closure->p);
    if (!packer_is_restorable(function)) {
        if (entry) return add_value(packer, value, IMAGE_NAMED, entry);
        return packer_is_outdated(packer, closure->p) ? add_value(packer, value, IMAGE_LOST_FUNCTION, NULL)
                                                      : NO_OBJECT;
    }

    uint32_t cells[MAXUPVAL];
    uint32_t count = 0;
    for (int i = 0; i < closure->nupvalues; i++)
        if (!catalogue_find_variable(packer->catalogue, function->outline, i))
            cells[count++] = mention_cell(packer, closure->upvals[i]);

    uint32_t number = add_value(packer, value, IMAGE_CLOSURE, entry);
    if (entry) packer_write_number(&packer->parts[PART_OBJECTS], entry->build);
    packer_write_number(&packer->parts[PART_OBJECTS], function->number);
    for (uint32_t i = 0; i < count; i++) packer_write_number(&packer->parts[PART_OBJECTS], cells[i]);
    return number;
}

static bool is_object(const packer *packer, const TValue *value) {
    if (!inner_has_identity(value)) return false;
    userdata_kind kind = contents_kind(&packer->catalogue->kinds, value);
    if (kind != USERDATA_VECTOR) return kind > USERDATA_VECTOR;
    return map_find(packer->key_vectors, inner_address(value)) || catalogue_find(packer->catalogue, value);
}

static uint32_t add_condition(packer *packer, const TValue *value, const census_entry *entry) {
    lua_State *L = packer->L;
    if (packer->nesting == MOST_CONDITION_NESTING) return NO_OBJECT;
    inner_push(L, value);
    int count = conditions_take_apart(L, -1);
    luaL_checkstack(L, LUA_MINSTACK, NULL);

    // All that it is made of comes before it.
    holder outer = packer->holder;
    if (entry) packer->holder = (holder){.kind = HOLDER_NONE};
    packer->nesting++;
    bool is_whole = true;
    for (int i = -count; i < 0 && is_whole; i++) {
        TValue part = *inner_at(L, i);
        if (is_object(packer, &part)) is_whole = mention_object(packer, &part) != NO_OBJECT;
    }
    packer->nesting--;
    packer->holder = outer;

    uint32_t number = NO_OBJECT;
    if (is_whole || entry) number = add_value(packer, value, is_whole ? IMAGE_CONDITION : IMAGE_NAMED, entry);
    if (is_whole) packer_write_number(&packer->parts[PART_OBJECTS], (uint64_t)count);
    for (int i = -count; i < 0 && is_whole; i++)
        packer_write_value(packer, &packer->parts[PART_OBJECTS], inner_at(L, i));

    lua_pop(L, count + 1);
    return number;
}

static uint32_t add_c_closure(packer *packer, const TValue *value) {
    const CClosure *closure = clCvalue(value);
    writer *out = &packer->parts[PART_OBJECTS];
    if (closure->f == image_call_lost_function) return add_value(packer, value, IMAGE_LOST_FUNCTION, NULL);

    bool is_of_host = scripts_is_host_function(closure->f);
    if (!is_of_host && closure->f != patterns_next_match) return NO_OBJECT;

    // The first upvalue of a host's function is its address.
    uint32_t number = add_value(packer, value, is_of_host ? IMAGE_HOST_FUNCTION : IMAGE_MATCHES, NULL);
    for (int i = is_of_host ? 1 : 0; i < closure->nupvalues; i++)
        packer_write_value(packer, out, &closure->upvalue[i]);

    bool lacks_type = is_of_host && closure->nupvalues == 2;
    if (lacks_type) packer_write_number(out, IMAGE_NIL);
    return number;
}

static uint32_t add_object(packer *packer, const TValue *value) {
    const census_entry *entry = catalogue_find(packer->catalogue, value);
    if (entry && entry->is_private) return NO_OBJECT;
    if (entry && !entry->census->module) return add_value(packer, value, IMAGE_NAMED, entry);
    if (ttistable(value)) return add_table(packer, value, entry);
    if (entry && packer->keeping->is_hash) return add_value(packer, value, IMAGE_NAMED, entry);

    if (ttisLclosure(value)) return add_closure(packer, value, entry);
    if (ttisCclosure(value)) return add_c_closure(packer, value);
    if (ttisthread(value)) return add_value(packer, value, IMAGE_COROUTINE, NULL);

    userdata_kind kind = contents_kind(&packer->catalogue->kinds, value);
    if (kind == USERDATA_CONDITION) return add_condition(packer, value, entry);
    if (kind != USERDATA_VECTOR) return entry ? add_value(packer, value, IMAGE_NAMED, entry) : NO_OBJECT;

    uint32_t number = add_value(packer, value, IMAGE_KEY_VECTOR, entry);
    write_vector(&packer->parts[PART_OBJECTS], value);
    return number;
}

static uint32_t mention_object(packer *packer, const TValue *value) {
    const map_value *known = map_find(&packer->object_numbers, inner_address(value));
    uint32_t number = known ? known->number - 1 : add_object(packer, value);
    if (number == NO_OBJECT) packer_refuse(packer, describe(packer, value));
    return number;
}

uint32_t packer_mention_entry(packer *packer, const census_entry *entry) {
    return entry->cell ? mention_cell(packer, entry->cell) : mention_object(packer, &entry->value);
}

// Values

static void write_tagged(writer *out, image_tag tag, uint64_t number) {
    packer_write_number(out, tag);
    packer_write_number(out, number);
}

static void write_userdata(packer *packer, writer *out, const TValue *value) {
    const void *memory = getudatamem(uvalue(value));
    userdata_kind kind = contents_kind(&packer->catalogue->kinds, value);
    if (kind == USERDATA_AGENT) {
        skulk_agent agent = ((const agent_handle *)memory)->id;
        skulk_engine_mention(packer->scripts->world, agent);
        write_tagged(out, IMAGE_AGENT, agent.serial);
        packer_write_number(out, agent.slot);
    } else if (kind == USERDATA_OBSTACLE) {
        write_tagged(out, IMAGE_OBSTACLE, ((const obstacle_handle *)memory)->id.serial);
    } else if (kind == USERDATA_HANDLE) {
        packer_write_number(out, IMAGE_HANDLE);
        write_u64(out, ((const host_object *)memory)->id);
        write_text(out, ((const host_object *)memory)->type);
    } else if (kind == USERDATA_WORLD) {
        packer_write_number(out, IMAGE_WORLD);
    } else {
        packer_write_number(out, IMAGE_VECTOR);
        write_vector(out, value);
    }
}

void packer_write_value(packer *packer, writer *out, const TValue *value) {
    if (is_object(packer, value)) {
        // `value` may be on a stack that mentioning moves.
        TValue object = *value;
        uint32_t number = mention_object(packer, &object);
        if (number == NO_OBJECT)
            packer_write_number(out, IMAGE_LOST);
        else
            write_tagged(out, IMAGE_OBJECT, number);
    } else if (ttisfulluserdata(value)) {
        write_userdata(packer, out, value);
    } else if (ttisstring(value)) {
        write_tagged(out, IMAGE_STRING, mention_string(packer, tsvalue(value)));
    } else if (ttisinteger(value)) {
        uint64_t bits = (uint64_t)ivalue(value);
        write_tagged(out, IMAGE_INTEGER, ivalue(value) < 0 ? ~(bits << 1) : bits << 1);
    } else if (ttisfloat(value)) {
        packer_write_number(out, IMAGE_FLOAT);
        write_float(out, fltvalue(value));
    } else if (ttislightuserdata(value)) {
        packer_refuse(packer, "a userdata");
        packer_write_number(out, IMAGE_LOST);
    } else {
        packer_write_number(out, ttisnil(value) ? IMAGE_NIL : ttisfalse(value) ? IMAGE_FALSE : IMAGE_TRUE);
    }
}

// Contents

static bool is_weak(lua_State *L, Table *table) { return gfasttm(G(L), table->metatable, TM_MODE) != NULL; }

static void note_key(packer *packer, const TValue *key) {
    bool is_vector = contents_kind(&packer->catalogue->kinds, key) == USERDATA_VECTOR;
    if (!is_vector || is_object(packer, key)) return;

    region_put(packer->region, packer->key_vectors, inner_address(key));
    packer->has_new_key_vector = true;
}

static void write_table(packer *packer, Table *table) {
    writer *out = &packer->parts[PART_CONTENTS];
    bool is_data = packer->holder.is_data;
    TValue metatable;
    setnilvalue(&metatable);
    if (table->metatable) metatable = inner_value_of(table->metatable);

    packer->holder.is_data = false;
    packer_write_value(packer, out, &metatable);
    packer->holder.is_data = is_data;

    // When entries vanish from a weak table does not repeat. The size of an array decides only the length of
    // a list with holes.
    if (packer->keeping->is_hash && is_weak(packer->L, table)) return;
    if (!packer->keeping->is_hash) packer_write_number(out, luaH_realasize(table));

    table_contents *contents = &packer->contents;
    contents_read(packer->region, table, contents);
    packer_write_number(out, contents->list_length);
    packer_write_number(out, contents->pairs.count);
    for (uint32_t index = 1; index <= contents->list_length; index++)
        packer_write_value(packer, out, luaH_getint(table, index));

    for (uint32_t i = 0; i < contents->pairs.count; i++) {
        const table_pair *pair = contents_pair(contents, i);
        note_key(packer, &pair->key);
        packer_write_value(packer, out, &pair->key);
        packer_write_value(packer, out, &pair->value);
    }
}

void packer_write_contents(packer *packer, uint32_t first) {
    for (uint32_t number = first; number < packer->objects.count; number++) {
        packed_object object = packer->objects.items[number];
        packer->holder = object.holder;
        if (object.kind == IMAGE_TABLE) write_table(packer, hvalue(&object.value));
        if (object.kind == IMAGE_CELL)
            packer_write_value(packer, &packer->parts[PART_CONTENTS], inner_cell_value(object.cell));
        if (object.kind == IMAGE_COROUTINE) packer_write_coroutine(packer, thvalue(&object.value));
    }
}
